#include "workloads/host.h"

#include <stdio.h>

enum { HELD, SHARED, BLOCKS, BLOCK, STEPS };
enum { TABLE_WORDS = 1 << 18, ROUNDS = 2 };

static uint32_t warp_result(const WgBuffer *table, uint32_t position, uint32_t held,
                            uint32_t steps) {
    uint32_t factors[ROUNDS];
    for (uint32_t round = 0; round < ROUNDS; round++) {
        for (uint32_t step = 0; step < steps; step++) {
            position += table->words[position % TABLE_WORDS];
        }
        factors[round] = position;
    }
    uint32_t sum = 0;
    for (uint32_t i = 0; i < held; i++) {
        uint32_t value = i;
        for (uint32_t round = 0; round < ROUNDS; round++) {
            value = value * factors[round] + i;
        }
        sum += value;
    }
    return sum;
}

static WgStatus run_occupancy(WgWorkloadRun *run, WgError *error) {
    const uint32_t held = run->values[HELD], steps = run->values[STEPS];
    if (held != 16 && held != 48 && held != 112 && held != 240) {
        return WG_FAIL(error, WG_BAD_INPUT, "held cannot be %u; give 16, 48, 112 or 240", held);
    }
    WgBuffer table, out;
    WG_TRY(wg_input(run, TABLE_WORDS, WG_FILL_WORDS, &table, error));
    WG_TRY(wg_output(run, (uint64_t)run->values[BLOCKS] * run->values[BLOCK], &out, error));

    char kernel[WG_NAME_SIZE];
    snprintf(kernel, sizeof kernel, "occupancy_%u", held);
    WgLaunch launch = wg_linear_launch(run, kernel, run->values[BLOCKS], run->values[BLOCK]);
    launch.dynamic_shared_bytes = run->values[SHARED];
    wg_push_address(&launch, table.address);
    wg_push_address(&launch, out.address);
    wg_push_u32(&launch, TABLE_WORDS - 1);
    wg_push_u32(&launch, ROUNDS);
    wg_push_u32(&launch, steps);
    WG_TRY(wg_launch(run->device, &launch, error));

    uint32_t sum = 0;
    for (uint32_t thread = 0; thread < out.count; thread++) {
        if (thread % WG_LANES == 0) {
            sum = warp_result(&table, thread / WG_LANES, held, steps);
        }
        out.words[thread] = sum + thread;
    }
    return wg_check(run, &out, error);
}

const WgWorkload wg_workload_occupancy = {
    .name = "occupancy",
    .summary = "Waits on memory while registers or shared memory limit the resident warps",
    .parameters = {[HELD] = {"held", 48, 16, 240,
                             "Values that a thread keeps in registers: 16, 48, 112 or 240"},
                   [SHARED] = {"shared", 0, 0, 1 << 24, "Shared bytes that a block claims"},
                   [BLOCKS] = WG_BLOCKS_PARAMETER(1056),
                   [BLOCK] = WG_BLOCK_PARAMETER(256),
                   [STEPS] = {"steps", 24, 0, 1 << 20, "Dependent loads in each of two rounds"}},
    .variants = {"held=16", "held=112", "held=240", "held=16 shared=102400"},
    .run = run_occupancy,
};
