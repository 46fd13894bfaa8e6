#include "sim/api/record.h"

#include "sim/api/capture.h"

#include <stdio.h>
#include <stdlib.h>

WgKernelRecord *wg_record_add_kernel(WgRecord *record) {
    WgKernelRecord *kernels = wg_grow(record->kernels, record->kernel_count, sizeof *kernels);
    if (kernels == NULL) {
        return NULL;
    }
    record->kernels = kernels;
    return &kernels[record->kernel_count++];
}

WgActivity *wg_record_add_activity(WgRecord *record) {
    WgActivity *all = wg_grow(record->activities, record->activity_count, sizeof *all);
    if (all == NULL) {
        return NULL;
    }
    record->activities = all;
    return &all[record->activity_count++];
}

void wg_kernel_describe(WgKernelRecord *kernel, const WgLaunch *launch) {
    wg_copy_text(kernel->name, sizeof kernel->name, launch->kernel);
    kernel->grid = launch->grid;
    kernel->block = launch->block;
    kernel->cluster = launch->cluster;
    kernel->warps_per_block = (uint32_t)wg_divide_up(wg_volume(launch->block), WG_LANES);
}

WgStatus wg_record_reserve_placement(WgRecord *record, size_t index, WgError *error) {
    WgKernelRecord *kernel = &record->kernels[index];
    const uint64_t room = WG_MAX_RECORDED_WARPS - record->reserved_warps;
    const uint64_t blocks = WG_MIN(wg_volume(kernel->grid), room / kernel->warps_per_block);
    if (blocks < wg_volume(kernel->grid)) {
        snprintf(kernel->placement_note, sizeof kernel->placement_note,
                 "only the first %u blocks are placed: a record keeps at most %d warps",
                 (uint32_t)blocks, WG_MAX_RECORDED_WARPS);
    }
    if (blocks == 0) {
        return WG_OK;
    }
    kernel->blocks = calloc(blocks, sizeof *kernel->blocks);
    kernel->warps = calloc(blocks * kernel->warps_per_block, sizeof *kernel->warps);
    if (kernel->blocks == NULL || kernel->warps == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    kernel->placed_blocks = (uint32_t)blocks;
    record->reserved_warps += blocks * kernel->warps_per_block;
    return WG_OK;
}

void wg_record_free(WgRecord *record) {
    for (size_t i = 0; i < record->kernel_count; i++) {
        free(record->kernels[i].blocks);
        free(record->kernels[i].warps);
    }
    free(record->kernels);
    free(record->activities);
    free(record->machine);
    wg_capture_free(record->capture);
    *record = (WgRecord){0};
}
