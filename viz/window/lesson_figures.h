/* The figures that a lesson may quote, taken from a run. docs/lessons.md lists them. */
#ifndef WG_WINDOW_LESSON_FIGURES_H
#define WG_WINDOW_LESSON_FIGURES_H

#include "sim/api/machine.h"
#include "viz/report/format.h"

typedef enum {
    WG_AS_COUNT,
    WG_AS_REAL,
    WG_AS_FACTOR,
    WG_AS_SHARE,
    WG_AS_TIME,
    WG_AS_BYTES
} WgNotation;

// clang-format off
#define WG_LESSON_FIGURES(X) \
    X(duration, TIME) X(cycles, COUNT) X(blocks, COUNT) X(threads, COUNT) X(warps, COUNT) \
    X(cluster, COUNT) X(registers, COUNT) X(shared, BYTES) X(sms, COUNT) \
    X(blocks_per_sm, COUNT) X(warps_per_sm, COUNT) X(occupancy, SHARE) \
    X(wave, COUNT) X(waves, REAL) X(last_wave, COUNT) \
    X(used_sms, COUNT) X(first_sm, COUNT) X(round_robin, SHARE) X(split_clusters, COUNT) \
    X(rows, COUNT) X(busy_warps, REAL) X(idle, SHARE) X(overhead, SHARE) \
    X(launch_path, TIME) X(gsp_time, TIME) \
    X(instructions, COUNT) X(lanes, REAL) X(issue_rate, REAL) \
    X(sectors, REAL) X(bytes_used, SHARE) X(passes, REAL) \
    X(loaded, BYTES) X(l1_hits, SHARE) X(l2_read, BYTES) X(dram_read, BYTES) X(remote, BYTES)
// clang-format on

/* A figure that the run does not give is NAN. */
#define WG_FIGURE_MEMBER(name, notation) double name;
typedef struct {
    WG_LESSON_FIGURES(WG_FIGURE_MEMBER)
    bool is_known, has_counters;
    WgCounters counters;
} WgSideFigures;
#undef WG_FIGURE_MEMBER

/* Small enough to keep after the records have gone. Zeroed, nothing is known. */
typedef struct {
    WgSideFigures model, measured;
    WgMachine machine;
    WgText measured_source;
} WgRunFigures;

/* Of the first kernel. `measured` may be NULL, and counts only if it is a GPU's run of the same
 * work. Fails unless the model timed the kernel. */
WgStatus wg_take_figures(const WgRecord *model, const WgRecord *measured, WgRunFigures *figures,
                         WgError *error);

typedef struct {
    double value;
    WgNotation notation;
} WgQuantity;

/* `name` has no "before." or "measured." in front. Fails if there is no such figure. */
WgStatus wg_look_up_figure(const WgRunFigures *figures, bool is_measured, const char *name,
                           WgQuantity *quantity, WgError *error);

WgText wg_say_quantity(WgQuantity quantity);

#endif
