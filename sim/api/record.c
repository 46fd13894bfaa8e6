#include "sim/api/record.h"

#include "sim/api/capture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// NOLINTBEGIN(bugprone-macro-parentheses): a type takes none
#define ADDER(list, count, Element, name)                                 \
    Element *wg_record_add_##name(WgRecord *record) {                     \
        Element *all = wg_grow(record->list, record->count, sizeof *all); \
        if (all == NULL) {                                                \
            return NULL;                                                  \
        }                                                                 \
        record->list = all;                                               \
        return &all[record->count++];                                     \
    }
// NOLINTEND(bugprone-macro-parentheses)
ADDER(kernels, kernel_count, WgKernelRecord, kernel)
ADDER(activities, activity_count, WgActivity, activity)
WG_RECORD_LISTS(ADDER)

WgStatus wg_record_note_dependency(WgRecord *record, WgDependency dependency, WgError *error) {
    WgDependency *added = wg_record_add_dependency(record);
    if (added == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    *added = dependency;
    return WG_OK;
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

bool wg_has_timeline(const WgRecord *record) {
    return strcmp(record->timer, "none") != 0;
}

void wg_record_free(WgRecord *record) {
    for (size_t i = 0; i < record->kernel_count; i++) {
        free(record->kernels[i].blocks);
        free(record->kernels[i].warps);
    }
    free(record->kernels);
    free(record->activities);
#define FREE_LIST(list, ...) free(record->list);
    WG_RECORD_LISTS(FREE_LIST)
    free(record->machine);
    wg_capture_free(record->capture);
    *record = (WgRecord){0};
}
