#include "workloads/host.h"

enum { STRIDE, OFFSET, N, BLOCKS, BLOCK };

static WgStatus run_coalescing(WgWorkloadRun *run, WgError *error) {
    const uint32_t stride = run->values[STRIDE], offset = run->values[OFFSET], n = run->values[N];
    WgBuffer in, out;
    WG_TRY(wg_input(run, (uint64_t)(n - 1) * stride + offset + 1, WG_FILL_WORDS, &in, error));
    WG_TRY(wg_output(run, (uint64_t)run->values[BLOCKS] * run->values[BLOCK], &out, error));

    WgLaunch launch = wg_linear_launch(run, "coalescing", run->values[BLOCKS], run->values[BLOCK]);
    wg_push_address(&launch, in.address);
    wg_push_address(&launch, out.address);
    wg_push_u32(&launch, n);
    wg_push_u32(&launch, stride);
    wg_push_u32(&launch, offset);
    WG_TRY(wg_launch(run->device, &launch, error));

    for (uint32_t i = 0; i < n; i++) {
        out.words[i % out.count] += in.words[i * stride + offset];
    }
    return wg_check(run, &out, error);
}

const WgWorkload wg_workload_coalescing = {
    .name = "coalescing",
    .summary = "Reads the same number of words at a wider and wider stride",
    .parameters = {[STRIDE] = {"stride", 16, 0, 4096, "Words between the reads of two lanes"},
                   [OFFSET] = {"offset", 0, 0, 4096, "Words before the first read"},
                   [N] = {"n", 1 << 20, 1, WG_MAX_ELEMENTS, "Words to read"},
                   [BLOCKS] = WG_BLOCKS_PARAMETER(512),
                   [BLOCK] = WG_BLOCK_PARAMETER(256)},
    .variants = {"stride=1", "stride=1 offset=1", "stride=2", "stride=8", "stride=32"},
    .run = run_coalescing,
};
