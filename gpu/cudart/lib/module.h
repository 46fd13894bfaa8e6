/* The code, kernels and variables that a program registers before main. A module is read and loaded
 * when one of them is first used, so a program pays only for the code that it runs. */
#ifndef WG_CUDART_MODULE_H
#define WG_CUDART_MODULE_H

#include "gpu/cudart/lib/memory.h"
#include "gpu/toolchain/cubin.h"

typedef struct {
    const WgCubin *cubin;
    const WgCubinKernel *kernel;
    WgModuleId module;

    /* What cudaFuncSetAttribute sets. */
    uint32_t max_dynamic_shared_bytes;
    int32_t carveout, cluster_policy;
    bool needs_cluster, allows_large_clusters;
    WgDim3 cluster;
} WgFunction;

/* By the address of its host stub, which also serves as its cudaKernel_t. */
cudaError_t wg_function_find(const void *stub, WgFunction **function);

/* By the address of its host shadow, or a managed variable's own. */
cudaError_t wg_variable_find(const void *shadow, WgVariable *variable);

/* After a reset, modules are loaded anew. Those whose managed variables the host has used cannot
 * wait for their next use, which the runtime would not see; they are revived at the next call. */
void wg_modules_unload(void);
void wg_modules_revive(void);

/* Once the device is closed. */
void wg_modules_free(void);

#endif
