/* Reads a whole machine file. */
#include "sim/api/embedded.h"
#include "sim/api/machine_entry.h"

#include <errno.h>
#include <ini.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define SHIPPED_FOLDER "sim/machines/"
#define BASE_KEY "chip.base"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"

enum { MAX_FILE_BYTES = 1 << 20 };

typedef struct {
    WgMachine *machine;
    const char *unread;
    char line[WG_MAX_ENTRY_SIZE];
    bool is_cut;
    uint32_t line_number;
    uint32_t line_of_entry[WG_ENTRY_COUNT]; /* 0 until it is seen */
    char base[WG_NAME_SIZE];                /* the shipped machine that supplies the rest */
    uint32_t line_of_base;
    WgStatus status;
    WgError *error;
} Parser;

/* Makes plain spaces of the no-break ones that text copied from a web page has, and drops the
 * indentation, which inih would take to continue the line before. */
static void tidy_spaces(char *line) {
    char *kept = line;
    for (const char *next = line; *next != '\0'; next++) {
        char letter = *next;
        if (strncmp(next, NO_BREAK_SPACE, 2) == 0) {
            letter = ' ';
            next++;
        }
        if (kept > line || (letter != ' ' && letter != '\t')) {
            *kept++ = letter;
        }
    }
    *kept = '\0';
}

/* inih's reader. */
static char *read_line(char *buffer, int size, void *context) {
    Parser *parser = context;
    if (parser->status != WG_OK || *parser->unread == '\0') {
        return NULL;
    }
    const char *start = parser->unread;
    const size_t length = strcspn(start, "\r\n");
    const char *end = start + length;
    wg_copy_text(parser->line, WG_MIN(length + 1, sizeof parser->line), start);
    parser->is_cut = length >= sizeof parser->line;
    tidy_spaces(parser->line);
    parser->unread = end + (*end == '\0' ? 0 : 1) + (strncmp(end, "\r\n", 2) == 0 ? 1 : 0);
    parser->line_number++;
    wg_copy_text(buffer, (size_t)size - 2, parser->line);
    return buffer;
}

static WgStatus take_base(Parser *parser, const char *value) {
    WG_REQUIRE(parser->line_of_base == 0, parser->error,
               BASE_KEY " was already set on line %u; remove one of the two", parser->line_of_base);
    parser->line_of_base = parser->line_number;
    value += strspn(value, " \t");
    wg_copy_text(parser->base, WG_MIN(sizeof parser->base, strcspn(value, " \t(#;") + 1), value);
    return WG_OK;
}

static WgStatus take_entry(Parser *parser, const char *section, const char *key) {
    WgError *error = parser->error;
    if (parser->is_cut) {
        return WG_FAIL(error, WG_BAD_INPUT, "the line is too long; use fewer than %d characters",
                       WG_MAX_ENTRY_SIZE);
    }
    section += strspn(section, " \t");
    if (section[0] == '\0') {
        return WG_FAIL(error, WG_BAD_INPUT, "%s is in no section; put a [section] line above it",
                       key);
    }
    size_t section_length = strlen(section);
    while (strchr(" \t", section[section_length - 1]) != NULL) {
        section_length--;
    }
    char name[WG_TEXT_SIZE];
    snprintf(name, sizeof name, "%.*s.%s", (int)section_length, section, key);
    /* inih's own copy of the value ends at 200 characters, or at a semicolon in the source. */
    const char *value = parser->line + strcspn(parser->line, "=:") + 1;
    if (strcasecmp(name, BASE_KEY) == 0) {
        return take_base(parser, value);
    }
    uint32_t entry = 0;
    WG_TRY(wg_entry_find(name, &entry, error));
    if (parser->line_of_entry[entry] != 0) {
        return WG_FAIL(error, WG_BAD_INPUT, "%s was already set on line %u; remove one of the two",
                       name, parser->line_of_entry[entry]);
    }
    parser->line_of_entry[entry] = parser->line_number;
    return wg_entry_set(parser->machine, entry, value, false, error);
}

static int handle_entry(void *context, const char *section, const char *key, const char *value) {
    (void)value;
    Parser *parser = context;
    parser->status = take_entry(parser, section, key);
    return parser->status == WG_OK;
}

/* The text of the shipped machine of that name, or NULL with all their names in `names`. */
static const char *find_shipped(const char *name, char *names, size_t size) {
    const size_t folder = strlen(SHIPPED_FOLDER);
    for (const WgEmbeddedFile *file = wg_embedded_files; file->path != NULL; file++) {
        if (strncmp(file->path, SHIPPED_FOLDER, folder) != 0) {
            continue;
        }
        const char *shipped = file->path + folder;
        const size_t length = strcspn(shipped, ".");
        if (strlen(name) == length && strncasecmp(name, shipped, length) == 0) {
            return file->text;
        }
        wg_append_text(names, size, "%s%.*s", names[0] == '\0' ? "" : ", ", (int)length, shipped);
    }
    return NULL;
}

/* Stored files and records may lack these, and then take the H100's. */
static const WgFigureId optional_figures[] = {WG_FIGURE_sm_warp_upkeep,
                                              WG_FIGURE_sm_rejoin_latency,
                                              WG_FIGURE_sm_uniform_latency,
                                              WG_FIGURE_l2_line_share,
                                              WG_FIGURE_tlb_page,
                                              WG_FIGURE_tlb_entries,
                                              WG_FIGURE_tlb_miss_latency,
                                              WG_FIGURE_tlb_gpc_misses,
                                              WG_FIGURE_l2_dirty_share,
                                              WG_FIGURE_sm_block_start_interval,
                                              WG_FIGURE_sm_search_latency,
                                              WG_FIGURE_lsu_other_interval,
                                              WG_FIGURE_lsu_barrier_flush,
                                              WG_FIGURE_l1_write_in_flight,
                                              WG_FIGURE_l2_settling,
                                              WG_FIGURE_l2_contention,
                                              WG_FIGURE_l2_read_after_write,
                                              WG_FIGURE_constant_subcore_miss,
                                              WG_FIGURE_constant_l2_latency,
                                              WG_FIGURE_constant_fill_interval,
                                              WG_FIGURE_constant_gpc_interval};

static bool is_optional(uint32_t id) {
    bool is = id == WG_FIGURE_chip_validated;
    for (size_t i = 0; i < WG_COUNT(optional_figures); i++) {
        is |= id == optional_figures[i];
    }
    return is;
}

static WgStatus check_complete(const Parser *parser, const char *origin, WgError *error) {
    for (uint32_t id = 0; id < WG_FIGURE_COUNT; id++) {
        const WgFigure *figure = &wg_figures[id];
        if (parser->line_of_entry[id] == 0 && !is_optional(id)) {
            return WG_FAIL(error, WG_BAD_INPUT,
                           "%s:%u: the file ends without %s.%s; add \"%s = ...\" under [%s]",
                           origin, WG_MAX(parser->line_number, 1U), figure->section, figure->key,
                           figure->key, figure->section);
        }
    }
    return WG_OK;
}

/* What was measured on the base is only an estimate for another card, and never validates it. */
static void inherit(const Parser *parser, const WgMachine *base) {
    WgMachine *machine = parser->machine;
    char source[WG_NAME_SIZE];
    snprintf(source, sizeof source, "estimate: taken from %.64s", parser->base);
    for (uint32_t id = 0; id < WG_FIGURE_COUNT; id++) {
        if (parser->line_of_entry[id] == 0 && id != WG_FIGURE_chip_validated) {
            wg_figure_copy(machine, base, &wg_figures[id]);
            strncpy(machine->sources[id], source, WG_NAME_SIZE);
        }
    }
    if (machine->topology.sm_count == 0) {
        machine->topology = base->topology;
        strncpy(machine->topology_source, source, WG_NAME_SIZE);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): only shipped machines are bases, and they form no ring */
static WgStatus complete_from_base(const Parser *parser, const char *origin, WgError *error) {
    char names[WG_TEXT_SIZE] = "";
    const char *text = find_shipped(parser->base, names, sizeof names);
    WG_REQUIRE(text != NULL, error, "%s:%u: " BASE_KEY " cannot be \"%s\"; use one of: %s", origin,
               parser->line_of_base, parser->base, names);
    WgMachine base;
    WG_TRY(wg_machine_parse(&base, text, parser->base, error));
    inherit(parser, &base);
    return WG_OK;
}

/* NOLINTNEXTLINE(misc-no-recursion): the H100's file lacks nothing */
static WgStatus complete_by_itself(Parser *parser, const char *origin, WgError *error) {
    WG_TRY(check_complete(parser, origin, error));
    for (size_t i = 0; i < WG_COUNT(optional_figures); i++) {
        if (parser->line_of_entry[optional_figures[i]] == 0 &&
            parser->machine->topology.sm_count > 0) {
            wg_copy_text(parser->base, sizeof parser->base, "h100");
            return complete_from_base(parser, origin, error);
        }
    }
    return WG_OK;
}

/* NOLINTNEXTLINE(misc-no-recursion): see complete_from_base */
WgStatus wg_machine_parse(WgMachine *machine, const char *text, const char *origin,
                          WgError *error) {
    memset(machine, 0, sizeof *machine);
    const size_t mark = strlen(BYTE_ORDER_MARK);
    Parser parser = {.machine = machine, .error = error};
    parser.unread = text + (strncmp(text, BYTE_ORDER_MARK, mark) == 0 ? mark : 0);

    const int first_bad_line = ini_parse_stream(read_line, &parser, handle_entry, &parser);
    if (first_bad_line < 0) {
        return WG_OUT_OF_MEMORY(error);
    }
    if (first_bad_line == 0) {
        return parser.line_of_base != 0 ? complete_from_base(&parser, origin, error)
                                        : complete_by_itself(&parser, origin, error);
    }
    if (parser.status == WG_OK || (uint32_t)first_bad_line != parser.line_number) {
        wg_error_set(error, "expected [section], key = value, or a comment that starts with #");
    }
    wg_error_prefix(error, "%s:%d", origin, first_bad_line);
    return WG_BAD_INPUT;
}

static WgStatus parse_stream(WgMachine *machine, FILE *file, const char *path, WgError *error) {
    char *text = calloc(MAX_FILE_BYTES + 1, 1);
    if (text == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    const size_t size = fread(text, 1, MAX_FILE_BYTES, file);
    WgStatus status = WG_BAD_INPUT;
    if (ferror(file) != 0) {
        wg_error_set(error, "cannot read %s: %s; give a machine file", path, strerror(errno));
    } else if (size == MAX_FILE_BYTES || strlen(text) != size) {
        wg_error_set(error, "%s is no machine file; give UTF-8 text of less than 1 MiB", path);
    } else {
        status = wg_machine_parse(machine, text, path, error);
    }
    free(text);
    return status;
}

WgStatus wg_machine_load(WgMachine *machine, const char *name_or_path, WgError *error) {
    char names[WG_TEXT_SIZE] = "";
    const char *shipped = find_shipped(name_or_path, names, sizeof names);
    if (shipped != NULL) {
        return wg_machine_parse(machine, shipped, name_or_path, error);
    }
    FILE *file = fopen(name_or_path, "rb");
    if (file == NULL) {
        return WG_FAIL(error, WG_BAD_INPUT,
                       "cannot open machine %s: %s; give a machine file's path, or one of: %s",
                       name_or_path, strerror(errno), names);
    }
    const WgStatus status = parse_stream(machine, file, name_or_path, error);
    fclose(file);
    return status;
}
