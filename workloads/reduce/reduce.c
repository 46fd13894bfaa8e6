#include "workloads/host.h"

enum { N, BLOCKS, BLOCK };

static WgStatus run_reduce(WgWorkloadRun *run, WgError *error) {
    const uint32_t n = run->values[N], blocks = run->values[BLOCKS], block = run->values[BLOCK];
    if (block % WG_LANES != 0) {
        return WG_FAIL(error, WG_BAD_INPUT,
                       "block cannot be %u: shuffles need whole warps; give a multiple of 32",
                       block);
    }
    WgBuffer values, total;
    WG_TRY(wg_input(run, n, WG_FILL_WORDS, &values, error));
    WG_TRY(wg_output(run, 1, &total, error));
    WG_TRY(wg_send(run, &total, error));

    WgLaunch launch = wg_linear_launch(run, "reduce", blocks, block);
    wg_push_address(&launch, values.address);
    wg_push_address(&launch, total.address);
    wg_push_u32(&launch, n);
    WG_TRY(wg_launch(run->device, &launch, error));

    for (uint32_t i = 0; i < n; i++) {
        total.words[0] += values.words[i];
    }
    return wg_check(run, &total, error);
}

const WgWorkload wg_workload_reduce = {
    .name = "reduce",
    .summary = "Sums an array with warp shuffles and an atomic for each block",
    .parameters = {[N] = {"n", 10000000, 1, WG_MAX_ELEMENTS, "Elements to sum"},
                   [BLOCKS] = WG_BLOCKS_PARAMETER(1056),
                   [BLOCK] = WG_BLOCK_PARAMETER(256)},
    .variants = {"blocks=132", "n=1048576", "n=1048576 blocks=4096 block=32",
                 "n=33554432 blocks=528"},
    .run = run_reduce,
};
