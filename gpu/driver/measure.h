/* A whole measurement: one plain pass of the program, then timed passes, then probed ones. */
#ifndef WG_DRIVER_MEASURE_H
#define WG_DRIVER_MEASURE_H

#include "gpu/driver/cuda.h"
#include "gpu/driver/cupti.h"
#include "gpu/driver/gpu.h"

/* wg_gpu_run with the libraries given. `cupti` may be NULL. */
WgStatus wg_measure(const WgCuda *cuda, const WgCupti *cupti, const WgGpuOptions *options,
                    WgProgram program, WgRecord *record, WgError *error);

#endif
