/* The card for one pass of a program that is a process of its own. */
#ifndef WG_DRIVER_SINGLE_PASS_H
#define WG_DRIVER_SINGLE_PASS_H

#include "gpu/driver/cuda.h"
#include "gpu/driver/cupti.h"
#include "gpu/driver/gpu.h"

/* wg_gpu_open with the libraries given, which are copied. `cupti` may be NULL. */
WgStatus wg_single_pass_open(const WgCuda *cuda, const WgCupti *cupti, WgGpuPass pass,
                             WgRecord *record, WgDevice **device, WgError *error);

#endif
