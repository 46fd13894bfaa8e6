#include "workloads/host.h"

enum { PATHS, GROUP, STEPS, BLOCKS, BLOCK };
enum { MIXES_PER_STEP = 4 };

static uint32_t walk(uint32_t value, uint32_t path, uint32_t steps) {
    for (uint32_t i = 0; i < steps * MIXES_PER_STEP; i++) {
        value = (value ^ (value >> 15)) * (0x9e3779b1U + 2 * path);
    }
    return value;
}

static WgStatus run_divergence(WgWorkloadRun *run, WgError *error) {
    const uint32_t paths = run->values[PATHS], group = run->values[GROUP];
    const uint32_t steps = run->values[STEPS], block = run->values[BLOCK];
    WgBuffer seeds, out;
    WG_TRY(wg_input(run, block, WG_FILL_WORDS, &seeds, error));
    WG_TRY(wg_output(run, (uint64_t)run->values[BLOCKS] * block, &out, error));

    WgLaunch launch = wg_linear_launch(run, "divergence", run->values[BLOCKS], block);
    wg_push_address(&launch, seeds.address);
    wg_push_address(&launch, out.address);
    wg_push_u32(&launch, paths);
    wg_push_u32(&launch, group);
    wg_push_u32(&launch, steps);
    WG_TRY(wg_launch(run->device, &launch, error));

    for (uint32_t i = 0; i < block; i++) {
        wg_expect_in_every_block(&out, block, i, walk(seeds.words[i], i / group % paths, steps));
    }
    return wg_check(run, &out, error);
}

const WgWorkload wg_workload_divergence = {
    .name = "divergence",
    .summary = "Sends the lanes of a warp down different branches",
    .parameters = {[PATHS] = {"paths", 4, 1, 8, "Different branches"},
                   [GROUP] = {"group", 1, 1, 1024, "Neighbouring threads that branch alike"},
                   [STEPS] = {"steps", 64, 0, 1 << 20, "Loop turns in each branch"},
                   [BLOCKS] = WG_BLOCKS_PARAMETER(264),
                   [BLOCK] = WG_BLOCK_PARAMETER(256)},
    .variants = {"paths=1", "paths=2", "paths=8", "group=32"},
    .run = run_divergence,
};
