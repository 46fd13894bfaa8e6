/* A real GPU, as a device: the one header of gpu/driver that other folders include. */
#ifndef WG_DRIVER_GPU_H
#define WG_DRIVER_GPU_H

#include "sim/api/record.h"

/* Zeroed options time the program and probe its placement. */
typedef struct {
    bool functional;   /* run it once, with no timer and no probe, as a profiler needs */
    bool no_placement; /* time it, but leave the probe out */
    uint32_t repeats;  /* timed runs of the whole program; 0 for the default */
} WgGpuOptions;

/* Runs `program` on the first CUDA device, as a WgRunner does. With no GPU, driver or toolkit it
 * gives WG_UNAVAILABLE. */
WgStatus wg_gpu_run(const WgGpuOptions *options, WgProgram program, WgRecord *record,
                    WgError *error);

/* `options` must outlive the runner. */
WgRunner wg_gpu_runner(WgGpuOptions *options);

#endif
