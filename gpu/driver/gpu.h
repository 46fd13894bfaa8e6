/* A real GPU, as a device: the one header of gpu/driver that other folders include. */
#ifndef WG_DRIVER_GPU_H
#define WG_DRIVER_GPU_H

#include "sim/api/record.h"

/* Zeroed options time the program and probe its placement. */
typedef struct {
    bool functional;   /* run it once, with no timer and no probe, as a profiler needs */
    bool no_placement; /* time it, but leave the probe out */
    bool event_timer;  /* time with events even where there is CUPTI */
    uint32_t repeats;  /* timed runs of the whole program; 0 for the default */
} WgGpuOptions;

/* Runs `program` on the first CUDA device, as a WgRunner does. With no GPU, driver or toolkit it
 * gives WG_UNAVAILABLE. */
WgStatus wg_gpu_run(const WgGpuOptions *options, WgProgram program, WgRecord *record,
                    WgError *error);

/* `options` must outlive the runner. */
WgRunner wg_gpu_runner(WgGpuOptions *options);

/* One thing that the real-GPU backend or the listings need. */
typedef struct {
    const char *name;    /* "nvcc", "ptxas", "nvdisasm", "cuobjdump", "driver", "card", "CUPTI" */
    const char *purpose; /* what it is needed for */
    bool found;
    char detail[sizeof(WgError)]; /* its version and place; else why not, and how to get it */
} WgGpuPart;

enum { WG_GPU_PART_COUNT = 7 };

/* Looks for each part, and runs nothing on the card. */
void wg_gpu_inspect(WgGpuPart parts[WG_GPU_PART_COUNT]);

#endif
