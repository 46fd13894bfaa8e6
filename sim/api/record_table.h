/* Moves C structs in and out of a record's SQLite tables, led by a description of their columns.
 *
 * A database keeps its first failure and does nothing after it, so callers check only once. */
#ifndef WG_API_RECORD_TABLE_H
#define WG_API_RECORD_TABLE_H

#include "sim/api/record.h"

#include <sqlite3.h>

typedef enum {
    WG_COLUMN_U32,
    WG_COLUMN_U64,
    WG_COLUMN_INDEX,  /* a uint32_t; WG_NONE is NULL */
    WG_COLUMN_GPC,    /* a uint8_t; WG_GPC_UNKNOWN is NULL */
    WG_COLUMN_REAL,   /* a finite double that is not negative */
    WG_COLUMN_HASH,   /* a uint64_t, as 16 hexadecimal digits */
    WG_COLUMN_ENUM,   /* an enum, by name */
    WG_COLUMN_TEXT,   /* a char array */
    WG_COLUMN_STRING, /* a char pointer, on the heap or NULL */
    WG_COLUMN_BLOB,   /* a WgBlob */
} WgColumnType;

typedef struct {
    const char *name;
    WgColumnType type;
    size_t offset, size;
    const char *const *choices; /* an enum's names; ends with NULL */
} WgColumn;

typedef struct {
    const char *name;
    const char *key; /* the first column, which counts the rows from 0 */
    const WgColumn *columns;
    size_t column_count;
} WgTable;

typedef struct {
    sqlite3 *connection;
    sqlite3_stmt *statement;
    const WgTable *table;
    int64_t row;
    WgStatus status;
    WgError cause;
} WgDatabase;

void wg_database_open(WgDatabase *database, const char *path, int flags);
void wg_database_close(WgDatabase *database);
void wg_database_execute(WgDatabase *database, const char *sql);

/* The first value that `sql` gives; 0 after a failure. */
int64_t wg_database_number(WgDatabase *database, const char *sql);

/* Returns false, having failed the database with "TABLE, row N: cause", unless `holds`. */
bool wg_database_require(WgDatabase *database, bool holds, const char *cause);
void wg_database_out_of_memory(WgDatabase *database);

void wg_table_create(WgDatabase *database, const WgTable *table);
void wg_table_put(WgDatabase *database, const void *row);

/* For a row that has not come through a database: makes its texts fit to print, and says whether a
 * database could hold the rest. It follows no pointer. */
bool wg_table_vet(const WgTable *table, void *row);

void wg_table_select(WgDatabase *database, const WgTable *table);
/* Steps to the next row; false past the last. */
bool wg_table_next(WgDatabase *database);
/* Fills in the columns' members. The caller frees their strings and blobs whatever it returns. */
bool wg_table_get(WgDatabase *database, void *row);

#endif
