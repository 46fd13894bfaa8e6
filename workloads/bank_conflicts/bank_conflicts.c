#include "workloads/host.h"

enum { STRIDE, STEPS, BLOCKS, BLOCK };
enum { WORDS = 2048, READS_PER_STEP = 8 };

static WgStatus run_bank_conflicts(WgWorkloadRun *run, WgError *error) {
    const uint32_t stride = run->values[STRIDE], steps = run->values[STEPS];
    const uint32_t block = run->values[BLOCK];
    WgBuffer in, out;
    WG_TRY(wg_input(run, WORDS + READS_PER_STEP, WG_FILL_WORDS, &in, error));
    WG_TRY(wg_output(run, (uint64_t)run->values[BLOCKS] * block, &out, error));

    WgLaunch launch = wg_linear_launch(run, "bank_conflicts", run->values[BLOCKS], block);
    wg_push_address(&launch, in.address);
    wg_push_address(&launch, out.address);
    wg_push_u32(&launch, stride);
    wg_push_u32(&launch, steps);
    WG_TRY(wg_launch(run->device, &launch, error));

    for (uint32_t i = 0; i < block; i++) {
        uint32_t sum = 0;
        for (uint32_t step = 0; step < steps; step++) {
            for (uint32_t k = 0; k < READS_PER_STEP; k++) {
                sum += in.words[(i * stride + step) % WORDS + k];
            }
        }
        wg_expect_in_every_block(&out, block, i, sum);
    }
    return wg_check(run, &out, error);
}

const WgWorkload wg_workload_bank_conflicts = {
    .name = "bank_conflicts",
    .summary = "Reads shared memory at strides that do and do not collide in its banks",
    .parameters = {[STRIDE] = {"stride", 4, 0, 4096, "Words between the reads of two lanes"},
                   [STEPS] = {"steps", 64, 0, 1 << 20, "Loop turns, of eight reads each"},
                   [BLOCKS] = WG_BLOCKS_PARAMETER(264),
                   [BLOCK] = WG_BLOCK_PARAMETER(256)},
    .variants = {"stride=0", "stride=1", "stride=2", "stride=32", "stride=33"},
    .run = run_bank_conflicts,
};
