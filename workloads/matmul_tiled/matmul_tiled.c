#include "workloads/matmul.h"

#include <stdio.h>

enum { N, TILE };

static WgStatus run_matmul_tiled(WgWorkloadRun *run, WgError *error) {
    const uint32_t tile = run->values[TILE];
    if (tile != 8 && tile != 16 && tile != 32) {
        return WG_FAIL(error, WG_BAD_INPUT, "tile cannot be %u; give 8, 16 or 32", tile);
    }
    char kernel[WG_NAME_SIZE];
    snprintf(kernel, sizeof kernel, "matmul_tiled_%u", tile);
    return wg_run_matmul(run, kernel, run->values[N], (WgDim3){tile, tile, 1}, error);
}

const WgWorkload wg_workload_matmul_tiled = {
    .name = "matmul_tiled",
    .summary = "Multiplies two matrices through tiles in shared memory",
    .parameters = {[N] = WG_MATMUL_SIZE_PARAMETER,
                   [TILE] = {"tile", 16, 8, 32, "The side of a tile: 8, 16 or 32"}},
    .variants = {"n=128", "n=256", "tile=8", "tile=32"},
    .run = run_matmul_tiled,
};
