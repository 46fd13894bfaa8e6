#include "sim/api/record_table.h"

#include "sim/api/capture.h"
#include "sim/api/printable.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HASH_DIGITS = 16 };

static const struct {
    int storage;
    const char *declaration;
} column_types[] = {
    [WG_COLUMN_U32] = {SQLITE_INTEGER, "INTEGER"},   [WG_COLUMN_U64] = {SQLITE_INTEGER, "INTEGER"},
    [WG_COLUMN_INDEX] = {SQLITE_INTEGER, "INTEGER"}, [WG_COLUMN_GPC] = {SQLITE_INTEGER, "INTEGER"},
    [WG_COLUMN_REAL] = {SQLITE_FLOAT, "REAL"},       [WG_COLUMN_HASH] = {SQLITE_TEXT, "TEXT"},
    [WG_COLUMN_ENUM] = {SQLITE_TEXT, "TEXT"},        [WG_COLUMN_TEXT] = {SQLITE_TEXT, "TEXT"},
    [WG_COLUMN_STRING] = {SQLITE_TEXT, "TEXT"},      [WG_COLUMN_BLOB] = {SQLITE_BLOB, "BLOB"},
};

void wg_database_out_of_memory(WgDatabase *database) {
    database->status = WG_OUT_OF_MEMORY(&database->cause);
}

static bool succeeds(WgDatabase *database, int result) {
    if (database->status == WG_OK && result == SQLITE_NOMEM) {
        wg_database_out_of_memory(database);
    } else if (database->status == WG_OK && result != SQLITE_OK && result != SQLITE_ROW &&
               result != SQLITE_DONE) {
        database->status =
            WG_FAIL(&database->cause, WG_BAD_INPUT, "%s", sqlite3_errmsg(database->connection));
    }
    return database->status == WG_OK;
}

bool wg_database_require(WgDatabase *database, bool holds, const char *cause) {
    if (database->status == WG_OK && !holds) {
        database->status = WG_FAIL(&database->cause, WG_BAD_INPUT, "%s, row %" PRId64 ": %s",
                                   database->table->name, database->row, cause);
    }
    return holds && database->status == WG_OK;
}

void wg_database_open(WgDatabase *database, const char *path, int flags) {
    *database = (WgDatabase){0};
    /* SQLite gives names such as ":memory:" and "file:..." a meaning of their own. */
    char *plain_path = sqlite3_mprintf("%s%s", path[0] == '/' ? "" : "./", path);
    if (plain_path == NULL) {
        wg_database_out_of_memory(database);
        return;
    }
    succeeds(database, sqlite3_open_v2(plain_path, &database->connection, flags, NULL));
    sqlite3_free(plain_path);
}

void wg_database_close(WgDatabase *database) {
    sqlite3_finalize(database->statement);
    sqlite3_close(database->connection);
    database->statement = NULL;
    database->connection = NULL;
}

static bool prepare(WgDatabase *database, const char *sql) {
    sqlite3_finalize(database->statement);
    database->statement = NULL;
    return database->status == WG_OK &&
           succeeds(database,
                    sqlite3_prepare_v2(database->connection, sql, -1, &database->statement, NULL));
}

/* Frees `builder`. */
static bool prepare_built(WgDatabase *database, sqlite3_str *builder) {
    char *sql = sqlite3_str_finish(builder);
    if (sql == NULL) {
        wg_database_out_of_memory(database);
    }
    const bool is_prepared = prepare(database, sql);
    sqlite3_free(sql);
    return is_prepared;
}

void wg_database_execute(WgDatabase *database, const char *sql) {
    if (database->status == WG_OK) {
        succeeds(database, sqlite3_exec(database->connection, sql, NULL, NULL, NULL));
    }
}

int64_t wg_database_number(WgDatabase *database, const char *sql) {
    if (prepare(database, sql) && succeeds(database, sqlite3_step(database->statement))) {
        return sqlite3_column_int64(database->statement, 0);
    }
    return 0;
}

void wg_table_create(WgDatabase *database, const WgTable *table) {
    sqlite3_str *create = sqlite3_str_new(NULL);
    sqlite3_str *insert = sqlite3_str_new(NULL);
    sqlite3_str_appendf(create, "CREATE TABLE %s (%s INTEGER PRIMARY KEY", table->name, table->key);
    sqlite3_str_appendf(insert, "INSERT INTO %s VALUES (?", table->name);
    for (size_t i = 0; i < table->column_count; i++) {
        const WgColumn *column = &table->columns[i];
        sqlite3_str_appendf(create, ", %s %s", column->name,
                            column_types[column->type].declaration);
        sqlite3_str_appendall(insert, ", ?");
    }
    sqlite3_str_appendall(create, ")");
    sqlite3_str_appendall(insert, ")");
    if (prepare_built(database, create)) {
        succeeds(database, sqlite3_step(database->statement));
    }
    prepare_built(database, insert);
    database->table = table;
    database->row = 0;
}

static int bind_text(sqlite3_stmt *statement, int index, const char *text) {
    return sqlite3_bind_text(statement, index, text, -1, SQLITE_TRANSIENT);
}

static int bind_member(sqlite3_stmt *statement, int index, const WgColumn *column,
                       const void *member) {
    char digits[HASH_DIGITS + 1];
    switch (column->type) {
    case WG_COLUMN_U32:
        return sqlite3_bind_int64(statement, index, *(const uint32_t *)member);
    case WG_COLUMN_U64:
        return sqlite3_bind_int64(statement, index, *(const int64_t *)member);
    case WG_COLUMN_INDEX:
        return *(const uint32_t *)member == WG_NONE
                   ? sqlite3_bind_null(statement, index)
                   : sqlite3_bind_int64(statement, index, *(const uint32_t *)member);
    case WG_COLUMN_GPC:
        return *(const uint8_t *)member == WG_GPC_UNKNOWN
                   ? sqlite3_bind_null(statement, index)
                   : sqlite3_bind_int(statement, index, *(const uint8_t *)member);
    case WG_COLUMN_REAL:
        return sqlite3_bind_double(statement, index, *(const double *)member);
    case WG_COLUMN_HASH:
        snprintf(digits, sizeof digits, "%016" PRIx64, *(const uint64_t *)member);
        return bind_text(statement, index, digits);
    case WG_COLUMN_ENUM:
        return bind_text(statement, index, column->choices[*(const uint32_t *)member]);
    case WG_COLUMN_TEXT:
        return bind_text(statement, index, member);
    case WG_COLUMN_STRING:
        return bind_text(statement, index, *(char *const *)member);
    default:
        return sqlite3_bind_blob64(statement, index, ((const WgBlob *)member)->bytes,
                                   ((const WgBlob *)member)->size, SQLITE_STATIC);
    }
}

static const void *member_of(const void *row, const WgColumn *column) {
    return (const char *)row + column->offset;
}

/* Whether the reader will take this member back. */
static bool is_storable(const WgColumn *column, const void *member) {
    if (column->type == WG_COLUMN_REAL) {
        return isfinite(*(const double *)member) && *(const double *)member >= 0;
    }
    return column->type != WG_COLUMN_U64 || *(const uint64_t *)member <= INT64_MAX;
}

static bool require_column(WgDatabase *database, const WgColumn *column, bool is_sound) {
    char cause[WG_NAME_SIZE] = "";
    if (!is_sound) {
        snprintf(cause, sizeof cause, "%s has an impossible value", column->name);
    }
    return wg_database_require(database, is_sound, cause);
}

void wg_table_put(WgDatabase *database, const void *row) {
    sqlite3_stmt *statement = database->statement;
    for (size_t i = 0; i < database->table->column_count; i++) {
        const WgColumn *column = &database->table->columns[i];
        const void *member = member_of(row, column);
        if (!require_column(database, column, is_storable(column, member)) ||
            !succeeds(database, bind_member(statement, (int)i + 2, column, member))) {
            return;
        }
    }
    sqlite3_bind_int64(statement, 1, database->row++);
    succeeds(database, sqlite3_step(statement));
    sqlite3_reset(statement);
}

static bool is_choice(const WgColumn *column, uint32_t value) {
    uint32_t count = 0;
    while (column->choices[count] != NULL) {
        count++;
    }
    return value < count;
}

bool wg_table_vet(const WgTable *table, void *row) {
    bool is_sound = true;
    for (const WgColumn *column = table->columns; column < table->columns + table->column_count;
         column++) {
        void *member = (char *)row + column->offset;
        if (column->type == WG_COLUMN_TEXT) {
            ((char *)member)[column->size - 1] = '\0';
            wg_make_printable(member);
        }
        is_sound &= column->type == WG_COLUMN_ENUM ? is_choice(column, *(uint32_t *)member)
                                                   : is_storable(column, member);
    }
    return is_sound;
}

void wg_table_select(WgDatabase *database, const WgTable *table) {
    sqlite3_str *select = sqlite3_str_new(NULL);
    sqlite3_str_appendf(select, "SELECT %s", table->key);
    for (size_t i = 0; i < table->column_count; i++) {
        sqlite3_str_appendf(select, ", %s", table->columns[i].name);
    }
    sqlite3_str_appendf(select, " FROM %s ORDER BY %s", table->name, table->key);
    prepare_built(database, select);
    database->table = table;
    database->row = -1;
}

bool wg_table_next(WgDatabase *database) {
    if (database->status != WG_OK) {
        return false;
    }
    database->row++;
    const int result = sqlite3_step(database->statement);
    return succeeds(database, result) && result == SQLITE_ROW &&
           wg_database_require(database,
                               sqlite3_column_int64(database->statement, 0) == database->row,
                               "it is missing");
}

static bool read_integer(int64_t value, WgColumnType type, void *member) {
    if (type == WG_COLUMN_GPC) {
        *(uint8_t *)member = (uint8_t)value;
        return value >= 0 && value < WG_MAX_GPCS;
    }
    if (type == WG_COLUMN_U32 || type == WG_COLUMN_INDEX) {
        *(uint32_t *)member = (uint32_t)value;
        return value >= 0 && value <= UINT32_MAX;
    }
    *(uint64_t *)member = (uint64_t)value;
    return value >= 0;
}

static bool read_text(WgDatabase *database, const char *text, const WgColumn *column,
                      void *member) {
    switch (column->type) {
    case WG_COLUMN_HASH:
        *(uint64_t *)member = strtoull(text, NULL, 16);
        return strlen(text) == HASH_DIGITS && strspn(text, "0123456789abcdef") == HASH_DIGITS;
    case WG_COLUMN_ENUM:
        for (uint32_t i = 0; column->choices[i] != NULL; i++) {
            if (strcmp(text, column->choices[i]) == 0) {
                *(uint32_t *)member = i;
                return true;
            }
        }
        return false;
    case WG_COLUMN_TEXT:
        wg_copy_text(member, column->size, text);
        wg_make_printable(member);
        return strlen(text) < column->size;
    default:
        *(char **)member = strdup(text);
        if (*(char **)member == NULL) {
            wg_database_out_of_memory(database);
        }
        return true;
    }
}

static void read_blob(WgDatabase *database, int index, WgBlob *blob) {
    const void *bytes = sqlite3_column_blob(database->statement, index);
    blob->size = (uint64_t)sqlite3_column_bytes(database->statement, index);
    if (blob->size == 0) {
        return;
    }
    blob->bytes = malloc(blob->size);
    if (blob->bytes == NULL || bytes == NULL) {
        wg_database_out_of_memory(database);
        return;
    }
    memcpy(blob->bytes, bytes, blob->size);
}

static bool read_member(WgDatabase *database, int index, const WgColumn *column, void *member) {
    sqlite3_stmt *statement = database->statement;
    const int storage = sqlite3_column_type(statement, index);
    if (storage == SQLITE_NULL && column->type == WG_COLUMN_INDEX) {
        *(uint32_t *)member = WG_NONE;
        return true;
    }
    if (storage == SQLITE_NULL && column->type == WG_COLUMN_GPC) {
        *(uint8_t *)member = WG_GPC_UNKNOWN;
        return true;
    }
    if (storage != column_types[column->type].storage) {
        return storage == SQLITE_NULL &&
               (column->type == WG_COLUMN_STRING || column->type == WG_COLUMN_BLOB);
    }
    switch (storage) {
    case SQLITE_INTEGER:
        return read_integer(sqlite3_column_int64(statement, index), column->type, member);
    case SQLITE_FLOAT:
        *(double *)member = sqlite3_column_double(statement, index);
        return is_storable(column, member);
    case SQLITE_BLOB:
        read_blob(database, index, member);
        return true;
    default: {
        const char *text = (const char *)sqlite3_column_text(statement, index);
        return text != NULL && read_text(database, text, column, member);
    }
    }
}

bool wg_table_get(WgDatabase *database, void *row) {
    for (size_t i = 0; i < database->table->column_count && database->status == WG_OK; i++) {
        const WgColumn *column = &database->table->columns[i];
        void *member = (char *)row + column->offset;
        require_column(database, column, read_member(database, (int)i + 1, column, member));
    }
    return database->status == WG_OK;
}
