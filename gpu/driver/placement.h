/* Turns the probe's samples into a kernel's block and warp spans. */
#ifndef WG_DRIVER_PLACEMENT_H
#define WG_DRIVER_PLACEMENT_H

#include "gpu/driver/probe_ptx.h"
#include "sim/api/record.h"

#define WG_UNPROBED_NOTE "the run was made without the probe"

/* Takes one sample for each warp that the kernel has reserved. If any is missing, the placement is
 * dropped. */
void wg_placement_fill(WgKernelRecord *kernel, const WgProbeSample *samples);

void wg_placement_drop(WgKernelRecord *kernel, const char *reason);
void wg_placement_drop_all(WgRecord *record, const char *reason);

/* Takes the kernels past the first `kept` out of the record, with their placement. */
void wg_placement_drop_kernels(WgRecord *record, size_t kept);

#endif
