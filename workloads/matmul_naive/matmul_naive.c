#include "workloads/matmul.h"

enum { N, BLOCK_X, BLOCK_Y };

static WgStatus run_matmul_naive(WgWorkloadRun *run, WgError *error) {
    const WgDim3 block = {run->values[BLOCK_X], run->values[BLOCK_Y], 1};
    return wg_run_matmul(run, "matmul_naive", run->values[N], block, error);
}

const WgWorkload wg_workload_matmul_naive = {
    .name = "matmul_naive",
    .summary = "Multiplies two matrices straight from global memory",
    .parameters = {[N] = WG_MATMUL_SIZE_PARAMETER,
                   [BLOCK_X] = {"block_x", 16, 1, 1024, "Columns in a block"},
                   [BLOCK_Y] = {"block_y", 16, 1, 1024, "Rows in a block"}},
    .variants = {"n=128", "n=256", "n=256 block_x=32 block_y=32", "n=256 block_x=1 block_y=256"},
    .run = run_matmul_naive,
};
