#include "workloads/host.h"

#include <math.h>
#include <string.h>

enum { BLOCKS, BLOCK, SHARED, STEPS };
enum { FMAS_PER_STEP = 16 };

static uint32_t chain_bits(float seed, uint32_t steps) {
    float value = seed;
    for (uint32_t i = 0; i < steps * FMAS_PER_STEP; i++) {
        value = fmaf(value, 0.9999F, seed);
    }
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static WgStatus run_wave_tail(WgWorkloadRun *run, WgError *error) {
    const uint32_t block = run->values[BLOCK], steps = run->values[STEPS];
    WgBuffer seeds, out;
    WG_TRY(wg_input(run, block, WG_FILL_FLOATS, &seeds, error));
    WG_TRY(wg_output(run, (uint64_t)run->values[BLOCKS] * block, &out, error));

    WgLaunch launch = wg_linear_launch(run, "wave_tail", run->values[BLOCKS], block);
    launch.dynamic_shared_bytes = run->values[SHARED];
    wg_push_address(&launch, seeds.address);
    wg_push_address(&launch, out.address);
    wg_push_u32(&launch, steps);
    WG_TRY(wg_launch(run->device, &launch, error));

    for (uint32_t i = 0; i < block; i++) {
        wg_expect_in_every_block(&out, block, i, chain_bits(seeds.floats[i], steps));
    }
    return wg_check(run, &out, error);
}

const WgWorkload wg_workload_wave_tail = {
    .name = "wave_tail",
    .summary = "Runs equal blocks in waves, with a last wave that is nearly empty",
    .parameters = {[BLOCKS] = WG_BLOCKS_PARAMETER(560),
                   [BLOCK] = WG_BLOCK_PARAMETER(128),
                   [SHARED] = {"shared", 102400, 0, 1 << 24,
                               "Shared bytes that a block claims, which sets the size of a wave"},
                   [STEPS] = {"steps", 100, 0, 1 << 20, "Loop turns, of 16 dependent FMAs each"}},
    .variants = {"blocks=132", "blocks=264", "blocks=265", "blocks=528"},
    .run = run_wave_tail,
};
