/* The host side that both matrix multiplications share. */
#ifndef WG_WORKLOADS_MATMUL_H
#define WG_WORKLOADS_MATMUL_H

#include "workloads/host.h"

#define WG_MATMUL_SIZE_PARAMETER \
    { "n", 384, 1, 4096, "Rows and columns of each matrix" }

/* Runs kernel(a, b, c, n) with a thread for each element of c, and checks c. */
WgStatus wg_run_matmul(WgWorkloadRun *run, const char *kernel, uint32_t n, WgDim3 block,
                       WgError *error);

#endif
