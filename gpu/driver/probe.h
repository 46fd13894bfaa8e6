/* The placement probe on the card: probed modules, their sample buffer, and their launches.
 *
 * In a probed pass a twin replaces its module for every launch and every variable. A launch that
 * cannot be placed still runs the twin, with no room for samples. The twin of a module whose
 * kernels launch kernels has the tree probe instead. */
#ifndef WG_DRIVER_PROBE_H
#define WG_DRIVER_PROBE_H

#include "gpu/driver/module.h"
#include "gpu/driver/probe_ptx.h"
#include "sim/api/record.h"

typedef struct {
    WgGpuModule code;
    char absence[WG_TEXT_SIZE]; /* why the module has no twin; else empty */
    bool follows_trees;
    uint32_t row_offset; /* among the arguments, if it does */
    WgCubin untouched;   /* then a view of its module's, which outlives it */
} WgTwin;

typedef struct {
    const WgCard *card;
    WgRecord *record;
    size_t twin_count;
    WgTwin *twins;        /* one for each of the program's modules */
    size_t *first_sample; /* of each reserved kernel, then the total */
    size_t capacity;      /* in samples */
    WgAddress samples;
    WgRecord trees; /* of the pass that was last read, for wg_record_adopt_trees */
} WgProbe;

/* Reserves the placement of the record's kernels. If it has none yet, there is room for as many
 * warps as a record keeps. Close the probe whatever the status. */
WgStatus wg_probe_open(WgProbe *probe, const WgCard *card, WgRecord *record, WgError *error);

/* Reserves the placement of the record's kernel `index`, after all before it. */
WgStatus wg_probe_reserve(WgProbe *probe, size_t index, WgError *error);

/* Adds the twin of the program's next module, or the reason why there can be none. */
WgStatus wg_probe_add_module(WgProbe *probe, const WgGpuModule *untouched, WgContextId context,
                             WgError *error);

/* NULL if the module has none. */
WgGpuModule *wg_probe_twin(const WgProbe *probe, size_t module);

/* Call before a pass, so that nothing comes between the program's own copies and kernels. */
WgStatus wg_probe_clear(const WgProbe *probe, WgError *error);

/* Turns the launch of the record's kernel `index` into a prepared launch of its twin, at the same
 * occupancy. Where that cannot be had, the record says why it has no placement. */
WgStatus wg_probe_divert(const WgProbe *probe, size_t index, WgGpuKernel *kernel, WgLaunch *launch,
                         WgError *error);

/* Writes the last pass's placement and durations into the record, and keeps its trees. */
WgStatus wg_probe_read(WgProbe *probe, const double *durations_ns, WgError *error);

/* Returns `status` if that is a failure already. */
WgStatus wg_probe_close(WgProbe *probe, WgStatus status, WgError *error);

#endif
