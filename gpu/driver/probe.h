/* The placement probe on the card: probed modules, their sample buffer, and their launches. */
#ifndef WG_DRIVER_PROBE_H
#define WG_DRIVER_PROBE_H

#include "gpu/driver/module.h"
#include "gpu/driver/probe_ptx.h"
#include "sim/api/record.h"

typedef struct {
    const WgCard *card;
    WgRecord *record;
    size_t module_count;
    WgGpuModule *modules; /* the probed twin of each of the program's */
    size_t *first_sample; /* of each kernel of the record, then the total */
    WgAddress samples;
} WgProbe;

/* Reserves the placement of the record's kernels. Close the probe whatever the status. */
WgStatus wg_probe_open(WgProbe *probe, const WgCard *card, WgRecord *record, WgError *error);

/* Adds the twin of the program's next module. */
WgStatus wg_probe_add_module(WgProbe *probe, const WgGpuModule *untouched, WgError *error);

/* Call before a pass, so that nothing comes between the program's own copies and kernels. */
WgStatus wg_probe_clear(const WgProbe *probe, WgError *error);

/* Turns the launch of the record's kernel `index` into a prepared launch of its twin, at the same
 * occupancy. Where that cannot be had, it leaves the launch and says why in the record. */
WgStatus wg_probe_divert(const WgProbe *probe, size_t index, WgGpuKernel *kernel, WgLaunch *launch,
                         WgError *error);

/* Writes the last pass's placement and durations into the record. */
WgStatus wg_probe_read(const WgProbe *probe, const double *durations_ns, WgError *error);

/* Returns `status` if that is a failure already. */
WgStatus wg_probe_close(WgProbe *probe, WgStatus status, WgError *error);

#endif
