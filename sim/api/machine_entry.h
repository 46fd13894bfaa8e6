/* One `key = value` entry of a machine file: what the machine_*.c files share. */
#ifndef WG_API_MACHINE_ENTRY_H
#define WG_API_MACHINE_ENTRY_H

#include "sim/api/machine.h"

#include <stdio.h>

typedef enum { WG_KIND_TEXT, WG_KIND_WHOLE, WG_KIND_REAL, WG_KIND_CHOICE } WgFigureKind;

typedef struct {
    const char *section, *key;
    WgFigureKind kind;
    size_t offset;    /* in WgMachine */
    const char *unit; /* for a choice, its "a|b" list */
    double lowest, highest;
    const char *help;
} WgFigure;

extern const WgFigure wg_figures[WG_FIGURE_COUNT];

/* Entries are numbered: the figures, then topology.gpc0 and its followers, then topology.lone. */
enum {
    WG_ENTRY_FIRST_GPC = WG_FIGURE_COUNT,
    WG_ENTRY_LONE = WG_ENTRY_FIRST_GPC + WG_MAX_GPCS,
    WG_ENTRY_COUNT,
    WG_MAX_ENTRY_SIZE = 4096,
};

/* Marks an SM id below sm_count that no topology entry lists. wg_machine_check refuses it. */
enum { WG_GPC_UNLISTED = 254 };

/* Finds "section.key" in any letter case. A failure names the nearest known key. */
WgStatus wg_entry_find(const char *name, uint32_t *entry, WgError *error);

/* Sets an entry from "VALUE UNIT (source)". In a file, an SM may be listed only once; an override
 * moves it, and is its own source if it names none. A failure leaves the machine as it was. */
WgStatus wg_entry_set(WgMachine *machine, uint32_t entry, const char *text, bool is_override,
                      WgError *error);

/* `value` has no source and no spaces around it. */
WgStatus wg_figure_parse(WgMachine *machine, const WgFigure *figure, const char *value,
                         WgError *error);
WgStatus wg_figure_check(const WgMachine *machine, const WgFigure *figure, WgError *error);
void wg_figure_copy(WgMachine *to, const WgMachine *from, const WgFigure *figure);
void wg_figure_print(FILE *stream, const WgMachine *machine, const WgFigure *figure);

/* `gpc` is a GPC's number, or WG_GPC_UNKNOWN for the lone pairs. */
WgStatus wg_topology_parse(WgTopology *topology, uint8_t gpc, const char *list, bool may_move,
                           WgError *error);

#endif
