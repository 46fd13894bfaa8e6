/* Adds the placement probe to every kernel of a module's PTX.
 *
 * At entry a warp only reads the timer. When lanes leave, it stores one WgProbeSample, and the last
 * to leave overwrite the others. Each kernel gains three parameters: the samples' address (u64),
 * how many there is room for (u32), and the warps in a block (u32). */
#ifndef WG_DRIVER_PROBE_PTX_H
#define WG_DRIVER_PROBE_PTX_H

#include "gpu/toolchain/cubin.h"

typedef struct {
    uint64_t end_ns;       /* %globaltimer; 0 if the warp never wrote */
    uint32_t start_ns_low; /* its low word at entry, which is enough for a warp of under 4 s */
    uint16_t slot, sm;
} WgProbeSample;

/* False for a kernel that is left as it is, since its parameters leave no room. */
bool wg_probe_fits(const WgCubinKernel *kernel);

/* `untouched` describes the same PTX as assembled; it bounds the probed kernels' registers so that
 * no fewer blocks fit an SM. The caller frees `probed`. */
WgStatus wg_probe_ptx(const char *ptx, const WgCubin *untouched, WgBytes *probed, WgError *error);

#endif
