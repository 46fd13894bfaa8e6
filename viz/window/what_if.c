#include "viz/window/what_if.h"

#include "sim/api/machine_entry.h"
#include "viz/window/viewer.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PAGE_ROWS = 10 };

static const WgFigure *figure_of(const WgWhatIf *panel, uint32_t number) {
    return number < panel->parameter_count ? NULL : &wg_figures[number - panel->parameter_count];
}

static WgText name_of(const WgWhatIf *panel, uint32_t number) {
    const WgFigure *figure = figure_of(panel, number);
    return figure == NULL ? wg_format("%s", panel->parameters[number].name)
                          : wg_format("%s.%s", figure->section, figure->key);
}

static WgText say_figure(const WgMachine *machine, const WgFigure *figure) {
    WgText value = {""};
    FILE *stream = fmemopen(value.text, sizeof value.text - 1, "w");
    if (stream != NULL) {
        wg_figure_print(stream, machine, figure);
        fclose(stream);
    }
    return value;
}

/* Names and the claim of validation change nothing in a run. */
static bool is_tunable(const WgFigure *figure) {
    return figure->kind != WG_KIND_TEXT && figure != &wg_figures[WG_FIGURE_chip_validated];
}

static void list_rows(WgWhatIf *panel) {
    panel->row_count = panel->focus = panel->top_row = 0;
    for (uint32_t number = 0; number < panel->parameter_count + WG_FIGURE_COUNT; number++) {
        const WgFigure *figure = figure_of(panel, number);
        if ((figure == NULL || is_tunable(figure)) &&
            strstr(name_of(panel, number).text, panel->filter) != NULL) {
            panel->rows[panel->row_count++] = number;
        }
    }
}

void wg_what_if_open(WgViewer *viewer) {
    const WgRecord *record = &viewer->scene.sides[0].record;
    const size_t entry = wg_viewer_shows_built_in(viewer)
                             ? wg_catalog_find(&viewer->catalog, record->workload, NULL)
                             : WG_NO_ENTRY;
    if (!viewer->scene.has_machine || (entry == WG_NO_ENTRY && record->capture == NULL)) {
        wg_viewer_remark(viewer, "Only a model's run of a built-in or a capture can run again.");
        return;
    }
    WgWhatIf *panel = &viewer->what_if;
    *panel = (WgWhatIf){.is_open = true, .machine = viewer->scene.machine};
    if (entry != WG_NO_ENTRY) {
        panel->parameter_count = viewer->catalog.entries[entry].declared_count;
    }
    for (size_t i = 0; i < panel->parameter_count; i++) {
        panel->parameters[i] = viewer->catalog.entries[entry].declared[i];
        panel->values[i] = wg_parameter_value(&panel->parameters[i], record->parameters);
    }
    list_rows(panel);
    viewer->playing = false;
}

WgWhatIfRow wg_what_if_row(const WgViewer *viewer, int32_t row) {
    const WgWhatIf *panel = &viewer->what_if;
    const uint32_t number = panel->rows[row];
    const WgFigure *figure = figure_of(panel, number);
    WgWhatIfRow shown;
    wg_copy_text(shown.name, sizeof shown.name, name_of(panel, number).text);
    if (figure != NULL) {
        wg_copy_text(shown.help, sizeof shown.help, figure->help);
        wg_copy_text(shown.value, sizeof shown.value, say_figure(&panel->machine, figure).text);
        wg_copy_text(shown.before, sizeof shown.before,
                     say_figure(&viewer->scene.machine, figure).text);
        return shown;
    }
    const WgCatalogParameter *parameter = &panel->parameters[number];
    wg_copy_text(shown.help, sizeof shown.help, parameter->help);
    snprintf(shown.value, sizeof shown.value, "%" PRId64, panel->values[number]);
    snprintf(shown.before, sizeof shown.before, "%" PRId64,
             wg_parameter_value(parameter, viewer->scene.sides[0].record.parameters));
    return shown;
}

static WgStatus set_value(WgWhatIf *panel, const char *text, WgError *error) {
    const uint32_t number = panel->rows[panel->focus];
    if (figure_of(panel, number) != NULL) {
        return wg_machine_set(&panel->machine,
                              wg_format("%s=%s", name_of(panel, number).text, text).text, error);
    }
    const WgCatalogParameter *parameter = &panel->parameters[number];
    char *end = NULL;
    const int64_t value = strtoll(text, &end, 10);
    WG_REQUIRE(*end == '\0' && value >= parameter->lowest && value <= parameter->highest, error,
               "%s cannot be %s; use a whole number from %" PRId64 " to %" PRId64, parameter->name,
               text, parameter->lowest, parameter->highest);
    panel->values[number] = value;
    return WG_OK;
}

static bool take_typed(WgWhatIf *panel) {
    panel->refusal.message[0] = '\0';
    const bool is_taken =
        panel->typed[0] == '\0' || set_value(panel, panel->typed, &panel->refusal) == WG_OK;
    panel->typed[0] = '\0';
    return is_taken;
}

void wg_what_if_focus(WgViewer *viewer, int32_t row) {
    WgWhatIf *panel = &viewer->what_if;
    if (take_typed(panel)) {
        panel->focus = WG_CLAMP(row, 0, panel->row_count - 1);
        panel->focus_moved = true;
    }
}

/* `choices` is "a|b|c". */
static WgText neighbouring_choice(const char *choices, const char *present, int32_t direction) {
    WgText list = wg_format("%s", choices);
    const char *names[WG_NAME_SIZE] = {present};
    int32_t count = 0;
    int32_t index = 0;
    char *rest = NULL;
    for (char *name = strtok_r(list.text, "|", &rest); name != NULL && count < WG_NAME_SIZE;
         name = strtok_r(NULL, "|", &rest)) {
        index = strcmp(name, present) == 0 ? count : index;
        names[count++] = name;
    }
    return wg_format("%s", names[(index + count + direction) % WG_MAX(count, 1)]);
}

static WgText scaled(const WgWhatIf *panel, const char *present, int32_t direction) {
    const uint32_t number = panel->rows[panel->focus];
    const WgFigure *figure = figure_of(panel, number);
    const double lowest =
        figure != NULL ? figure->lowest : (double)panel->parameters[number].lowest;
    const double highest =
        figure != NULL ? figure->highest : (double)panel->parameters[number].highest;
    const double old = strtod(present, NULL);
    double value = old == 0 && direction > 0 ? 1 : ldexp(old, direction);
    value = figure != NULL && figure->kind == WG_KIND_REAL ? value : floor(value);
    return wg_format("%.15g", WG_CLAMP(value, lowest, highest));
}

void wg_what_if_nudge(WgViewer *viewer, int32_t direction) {
    WgWhatIf *panel = &viewer->what_if;
    if (panel->row_count == 0 || !take_typed(panel)) {
        return;
    }
    const WgFigure *figure = figure_of(panel, panel->rows[panel->focus]);
    const WgWhatIfRow row = wg_what_if_row(viewer, panel->focus);
    const WgText value = figure != NULL && figure->kind == WG_KIND_CHOICE
                             ? neighbouring_choice(figure->unit, row.value, direction)
                             : scaled(panel, row.value, direction);
    set_value(panel, value.text, &panel->refusal);
}

void wg_what_if_run(WgViewer *viewer) {
    WgWhatIf *panel = &viewer->what_if;
    if (!take_typed(panel) || wg_machine_check(&panel->machine, &panel->refusal) != WG_OK) {
        return;
    }
    WgText settings = {""};
    for (size_t i = 0; i < panel->parameter_count; i++) {
        settings = wg_format("%s%s%s=%" PRId64, settings.text, i == 0 ? "" : " ",
                             panel->parameters[i].name, panel->values[i]);
    }
    panel->is_open = false;
    wg_viewer_rerun(viewer, settings.text, &panel->machine);
}

static void append(char *text, size_t size, char character) {
    const size_t length = strlen(text);
    if (length + 1 < size) {
        text[length] = character;
        text[length + 1] = '\0';
    }
}

/* A letter narrows the list, and a digit goes into the value. */
static void type(WgWhatIf *panel, char character) {
    if (isalpha((unsigned char)character) || character == '_') {
        if (take_typed(panel)) {
            append(panel->filter, sizeof panel->filter, (char)tolower((unsigned char)character));
            list_rows(panel);
        }
    } else if ((isdigit((unsigned char)character) || character == '.') && panel->row_count > 0) {
        append(panel->typed, sizeof panel->typed, character);
    }
}

static void erase(WgWhatIf *panel) {
    if (panel->typed[0] != '\0') {
        panel->typed[strlen(panel->typed) - 1] = '\0';
    } else if (panel->filter[0] != '\0') {
        panel->filter[strlen(panel->filter) - 1] = '\0';
        list_rows(panel);
    }
}

void wg_what_if_key(WgViewer *viewer, const char *key) {
    static const struct {
        const char *key;
        int32_t rows;
    } moves[] = {{"Up", -1}, {"Down", 1}, {"PageUp", -PAGE_ROWS}, {"PageDown", PAGE_ROWS}};
    WgWhatIf *panel = &viewer->what_if;
    for (size_t i = 0; i < WG_COUNT(moves); i++) {
        if (strcmp(key, moves[i].key) == 0) {
            wg_what_if_focus(viewer, panel->focus + moves[i].rows);
        }
    }
    if (strcmp(key, "Left") == 0 || strcmp(key, "Right") == 0) {
        wg_what_if_nudge(viewer, key[0] == 'L' ? -1 : 1);
    } else if (strcmp(key, "Return") == 0) {
        wg_what_if_run(viewer);
    } else if (strcmp(key, "Escape") == 0) {
        panel->is_open = false;
    } else if (strcmp(key, "Backspace") == 0) {
        erase(panel);
    } else if (strlen(key) == 1) {
        type(panel, key[0]);
    }
}

WgText wg_say_changes(const WgRecord *from, const WgRecord *to) {
    WgText changes = {""};
    const WgText old = wg_format(" %s ", from->parameters);
    WgText settings = wg_format("%s", to->parameters);
    char *rest = NULL;
    for (char *word = strtok_r(settings.text, " ", &rest); word != NULL;
         word = strtok_r(NULL, " ", &rest)) {
        if (strstr(old.text, wg_format(" %s ", word).text) == NULL) {
            changes = wg_format("%s, %s", changes.text, word);
        }
    }
    WgMachine machines[2];
    WgError ignored;
    const bool has_machines =
        from->machine != NULL && to->machine != NULL &&
        wg_machine_parse(&machines[0], from->machine, "", &ignored) == WG_OK &&
        wg_machine_parse(&machines[1], to->machine, "", &ignored) == WG_OK;
    for (size_t i = 0; has_machines && i < WG_FIGURE_COUNT; i++) {
        const WgFigure *figure = &wg_figures[i];
        const WgText value = say_figure(&machines[1], figure);
        if (strcmp(say_figure(&machines[0], figure).text, value.text) != 0) {
            changes =
                wg_format("%s, %s.%s=%s", changes.text, figure->section, figure->key, value.text);
        }
    }
    return wg_format("%s", changes.text[0] == '\0' ? "the same settings" : changes.text + 2);
}
