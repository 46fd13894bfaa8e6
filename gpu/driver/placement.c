#include "gpu/driver/placement.h"

#include <stdlib.h>

static uint64_t start_of(const WgProbeSample *sample) {
    return sample->end_ns - (uint32_t)((uint32_t)sample->end_ns - sample->start_ns_low);
}

static void fill_block(WgKernelRecord *kernel, uint32_t index, const WgProbeSample *samples,
                       uint64_t origin) {
    const size_t first = (size_t)index * kernel->warps_per_block;
    WgBlockSpan block = {.start_ns = UINT64_MAX, .sm = samples[first].sm};
    for (size_t i = first; i < first + kernel->warps_per_block; i++) {
        const WgWarpSpan warp = {start_of(&samples[i]) - origin, samples[i].end_ns - origin,
                                 samples[i].slot};
        kernel->warps[i] = warp;
        block.start_ns = WG_MIN(block.start_ns, warp.start_ns);
        block.end_ns = WG_MAX(block.end_ns, warp.end_ns);
    }
    kernel->blocks[index] = block;
}

void wg_placement_fill(WgKernelRecord *kernel, const WgProbeSample *samples) {
    uint64_t origin = UINT64_MAX;
    for (size_t i = 0; i < (size_t)kernel->placed_blocks * kernel->warps_per_block; i++) {
        if (samples[i].end_ns == 0) {
            wg_placement_drop(kernel, "a warp exited inside a device function, past the probe");
            return;
        }
        origin = WG_MIN(origin, start_of(&samples[i]));
    }
    for (uint32_t block = 0; block < kernel->placed_blocks; block++) {
        fill_block(kernel, block, samples, origin);
    }
}

void wg_placement_drop(WgKernelRecord *kernel, const char *reason) {
    free(kernel->blocks);
    free(kernel->warps);
    kernel->blocks = NULL;
    kernel->warps = NULL;
    kernel->placed_blocks = 0;
    kernel->probed_duration_ns = 0;
    wg_copy_text(kernel->placement_note, sizeof kernel->placement_note, reason);
}

void wg_placement_drop_all(WgRecord *record, const char *reason) {
    for (size_t i = 0; i < record->kernel_count; i++) {
        wg_placement_drop(&record->kernels[i], reason);
    }
}

void wg_placement_drop_kernels(WgRecord *record, size_t kept) {
    while (record->kernel_count > kept) {
        wg_placement_drop(&record->kernels[--record->kernel_count], "");
    }
}
