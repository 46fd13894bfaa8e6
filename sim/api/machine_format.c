/* Writes a machine as a file. */
#include "sim/api/machine_entry.h"

#include <stdlib.h>
#include <string.h>

static void print_source(FILE *stream, const char *source, bool even_if_empty) {
    if (source[0] != '\0' || even_if_empty) {
        fprintf(stream, " (%s)", source);
    }
    fputc('\n', stream);
}

static void print_sms(FILE *stream, const WgTopology *topology, uint32_t gpc) {
    for (uint32_t sm = 0; sm < topology->sm_count; sm++) {
        if (topology->gpc_of_sm[sm] == gpc) {
            fprintf(stream, " %u", sm);
        }
    }
}

static void print_topology(FILE *stream, const WgMachine *machine) {
    const WgTopology *topology = &machine->topology;
    fputs("\n[topology]\n# The SM ids of each GPC\n", stream);
    for (uint32_t gpc = 0; gpc < topology->gpc_count; gpc++) {
        fprintf(stream, "gpc%u =", gpc);
        print_sms(stream, topology, gpc);
        print_source(stream, gpc == 0 ? machine->topology_source : "", false);
    }
    fputs("# Pairs of SMs whose GPC cannot be told\nlone =", stream);
    print_sms(stream, topology, WG_GPC_UNKNOWN);
    print_source(stream, topology->gpc_count == 0 ? machine->topology_source : "", false);
}

static void print_figure(FILE *stream, const WgMachine *machine, uint32_t id) {
    const WgFigure *figure = &wg_figures[id];
    fprintf(stream, "# %s", figure->help);
    if (figure->kind == WG_KIND_CHOICE) {
        fprintf(stream, ": %s", figure->unit);
    }
    fprintf(stream, "\n%s = ", figure->key);
    wg_figure_print(stream, machine, figure);
    /* Without a source behind it, a name's own parentheses would be read as one. */
    const bool has_parentheses =
        figure->kind == WG_KIND_TEXT && strchr((const char *)machine + figure->offset, ')') != NULL;
    print_source(stream, machine->sources[id], has_parentheses);
}

WgStatus wg_machine_format(const WgMachine *machine, char **text, WgError *error) {
    size_t size = 0;
    *text = NULL;
    FILE *stream = open_memstream(text, &size);
    if (stream == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    fputs("# A Warpglass machine file. Each line reads: key = VALUE UNIT (source)\n", stream);
    uint32_t sections = 0;
    for (uint32_t id = 0; id < WG_FIGURE_COUNT; id++) {
        if (id == 0 || strcmp(wg_figures[id].section, wg_figures[id - 1].section) != 0) {
            if (++sections == 2) {
                print_topology(stream, machine);
            }
            fprintf(stream, "\n[%s]\n", wg_figures[id].section);
        }
        print_figure(stream, machine, id);
    }
    const bool is_whole = ferror(stream) == 0;
    if (fclose(stream) != 0 || !is_whole) {
        free(*text);
        *text = NULL;
        return WG_OUT_OF_MEMORY(error);
    }
    return WG_OK;
}
