/* Finds an entry by name, and sets it from "VALUE UNIT (source)". */
#include "sim/api/machine_entry.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static void name_entry(uint32_t entry, char name[WG_NAME_SIZE]) {
    if (entry < WG_FIGURE_COUNT) {
        snprintf(name, WG_NAME_SIZE, "%s.%s", wg_figures[entry].section, wg_figures[entry].key);
    } else if (entry < WG_ENTRY_LONE) {
        snprintf(name, WG_NAME_SIZE, "topology.gpc%u", entry - WG_ENTRY_FIRST_GPC);
    } else {
        wg_copy_text(name, WG_NAME_SIZE, "topology.lone");
    }
}

/* Each line of a machine file searches, so a figure's name is not spelt out for it. */
static bool is_named(uint32_t entry, const char *name) {
    if (entry >= WG_FIGURE_COUNT) {
        char known[WG_NAME_SIZE];
        name_entry(entry, known);
        return strcasecmp(name, known) == 0;
    }
    const WgFigure *figure = &wg_figures[entry];
    if (tolower((unsigned char)name[0]) != figure->section[0]) {
        return false;
    }
    const size_t length = strlen(figure->section);
    return strncasecmp(name, figure->section, length) == 0 && name[length] == '.' &&
           strcasecmp(name + length + 1, figure->key) == 0;
}

/* Levenshtein's distance. `known` is in lower case and shorter than WG_NAME_SIZE. */
static size_t edit_distance(const char *typed, const char *known) {
    const size_t length = strlen(known);
    size_t row[WG_NAME_SIZE] = {0};
    for (size_t column = 0; column <= length; column++) {
        row[column] = column;
    }
    for (; *typed != '\0'; typed++) {
        size_t diagonal = row[0]++;
        for (size_t column = 1; column <= length; column++) {
            const bool differs = tolower((unsigned char)*typed) != known[column - 1];
            const size_t replacing = diagonal + (differs ? 1 : 0);
            diagonal = row[column];
            row[column] = WG_MIN(replacing, WG_MIN(row[column], row[column - 1]) + 1);
        }
    }
    return row[length];
}

WgStatus wg_entry_find(const char *name, uint32_t *entry, WgError *error) {
    char known[WG_NAME_SIZE];
    for (*entry = 0; *entry < WG_ENTRY_COUNT; ++*entry) {
        if (is_named(*entry, name)) {
            return WG_OK;
        }
    }
    char nearest[WG_NAME_SIZE] = "";
    size_t least = SIZE_MAX;
    for (uint32_t other = 0; other < WG_ENTRY_COUNT; other++) {
        name_entry(other, known);
        /* A key typed without its section is compared without one. */
        const size_t distance =
            edit_distance(name, known + (strchr(name, '.') == NULL ? strcspn(known, ".") + 1 : 0));
        if (distance < least) {
            least = distance;
            wg_copy_text(nearest, sizeof nearest, known);
        }
    }
    return WG_FAIL(error, WG_BAD_INPUT, "unknown machine key %s; the nearest is %s", name, nearest);
}

static char *trim(char *text) {
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1])) {
        text[--length] = '\0';
    }
    return text + strspn(text, " \t");
}

/* Cuts off a comment and the closing "(source)", and points *source at the latter, if any. */
static WgStatus split_source(char *text, const char **source, WgError *error) {
    char *opening = NULL;
    int32_t depth = 0;
    for (char *at = text; *at != '\0' && depth >= 0; at++) {
        if (depth == 0 && (*at == ';' || *at == '#')) {
            *at = '\0';
            break;
        }
        if (*at == '(' && depth++ == 0) {
            opening = at;
        }
        depth -= *at == ')' ? 1 : 0;
    }
    if (depth != 0) {
        return WG_FAIL(error, WG_BAD_INPUT, "unpaired parenthesis; write VALUE UNIT (source)");
    }
    if (opening != NULL) {
        char *last = opening + strlen(trim(opening)) - 1;
        if (*last == ')') {
            *opening = *last = '\0';
            *source = trim(opening + 1);
        }
    }
    if (strlen(*source) >= WG_NAME_SIZE) {
        return WG_FAIL(error, WG_BAD_INPUT, "the source is too long; use at most %d characters",
                       WG_NAME_SIZE - 1);
    }
    return WG_OK;
}

WgStatus wg_entry_set(WgMachine *machine, uint32_t entry, const char *text, bool is_override,
                      WgError *error) {
    char value[WG_MAX_ENTRY_SIZE];
    if (strlen(text) >= sizeof value || strpbrk(text, "\r\n") != NULL) {
        return WG_FAIL(error, WG_BAD_INPUT, "a value must be one line of fewer than %d characters",
                       WG_MAX_ENTRY_SIZE);
    }
    wg_copy_text(value, sizeof value, text);
    const char *source = is_override ? WG_OVERRIDE_SOURCE : "";
    WG_TRY(split_source(value, &source, error));

    if (entry < WG_FIGURE_COUNT) {
        WG_TRY(wg_figure_parse(machine, &wg_figures[entry], trim(value), error));
        strncpy(machine->sources[entry], source, WG_NAME_SIZE - 1);
        return WG_OK;
    }
    const uint32_t gpc = entry == WG_ENTRY_LONE ? WG_GPC_UNKNOWN : entry - WG_ENTRY_FIRST_GPC;
    WG_TRY(wg_topology_parse(&machine->topology, (uint8_t)gpc, value, is_override, error));
    if (source[0] != '\0') {
        strncpy(machine->topology_source, source, WG_NAME_SIZE - 1);
    }
    return WG_OK;
}

WgStatus wg_machine_set(WgMachine *machine, const char *assignment, WgError *error) {
    const char *equals = strchr(assignment, '=');
    if (equals == NULL) {
        return WG_FAIL(error, WG_BAD_INPUT,
                       "\"%s\" sets no machine figure; write section.key=value", assignment);
    }
    char name[WG_NAME_SIZE];
    wg_copy_text(name, WG_MIN(sizeof name, (size_t)(equals - assignment) + 1), assignment);
    uint32_t entry = 0;
    WG_TRY(wg_entry_find(trim(name), &entry, error));
    return wg_entry_set(machine, entry, equals + 1, true, error);
}
