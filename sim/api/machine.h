/* A machine: the figures that make the model one particular GPU. See docs/machines.md.
 *
 * A file line reads `key = VALUE UNIT (source)`; the unit and the source may be left out. The
 * [topology] section lists SM ids under gpc0, gpc1, ... and under `lone`. */
#ifndef WG_API_MACHINE_H
#define WG_API_MACHINE_H

#include "sim/api/base.h"
#include "sim/api/machine_figures.h"
#include "sim/api/status.h"
#include "sim/api/topology.h"

/* In the order of the choices in the table. */
typedef enum { WG_PATH_DOORBELL, WG_PATH_GSP } WgLaunchPath;
typedef enum { WG_POLICY_HARDWARE, WG_POLICY_OLDEST, WG_POLICY_ROUND_ROBIN } WgPolicy;

#define WG_FIGURE_ID(section, key, ...) WG_FIGURE_##section##_##key,
typedef enum {
    WG_MACHINE_FIGURES(WG_FIGURE_ID, WG_FIGURE_ID, WG_FIGURE_ID, WG_FIGURE_ID) WG_FIGURE_COUNT
} WgFigureId;
#undef WG_FIGURE_ID

#define WG_TEXT_MEMBER(section, key, ...) char section##_##key[WG_NAME_SIZE];
#define WG_WHOLE_MEMBER(section, key, ...) uint32_t section##_##key;
#define WG_REAL_MEMBER(section, key, ...) double section##_##key;
typedef struct {
    WG_MACHINE_FIGURES(WG_TEXT_MEMBER, WG_WHOLE_MEMBER, WG_REAL_MEMBER, WG_WHOLE_MEMBER)
    WgTopology topology;
    char sources[WG_FIGURE_COUNT][WG_NAME_SIZE]; /* where each figure came from */
    char topology_source[WG_NAME_SIZE];
} WgMachine;
#undef WG_TEXT_MEMBER
#undef WG_WHOLE_MEMBER
#undef WG_REAL_MEMBER

/* Loads a shipped machine by name ("h100"), or a file by path. Every figure must be there, unless
 * `chip.base` names a shipped machine to take the rest from. A file that is silent on
 * `chip.validated` is not validated. */
WgStatus wg_machine_load(WgMachine *machine, const char *name_or_path, WgError *error);

/* `origin` names the text in messages. */
WgStatus wg_machine_parse(WgMachine *machine, const char *text, const char *origin, WgError *error);

/* The source of a figure that wg_machine_set was given none for. */
#define WG_OVERRIDE_SOURCE "set for this run"

/* Applies "section.key=value", with the value as a file would give it. */
WgStatus wg_machine_set(WgMachine *machine, const char *assignment, WgError *error);

/* Refuses figures that contradict each other. The model calls it before it starts. */
WgStatus wg_machine_check(const WgMachine *machine, WgError *error);

/* The machine as a file that parses back to the same figures. The caller frees *text. */
WgStatus wg_machine_format(const WgMachine *machine, char **text, WgError *error);

#endif
