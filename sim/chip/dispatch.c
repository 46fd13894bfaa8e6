#include "sim/chip/dispatch.h"

#include <stdlib.h>

static void start_cluster(WgDispatch *dispatch, const WgPlacement *placement, uint64_t cycle) {
    const WgGrid *grid = dispatch->grid;
    const uint32_t number = dispatch->unused_clusters[--dispatch->unused_count];
    WgCluster *cluster = &dispatch->clusters[number];
    *cluster = (WgCluster){
        .barrier = {.live_warps = grid->cluster_blocks * grid->occupancy.warps_per_block},
        .resident_ranks = (1U << grid->cluster_blocks) - 1};
    for (uint32_t rank = 0; rank < grid->cluster_blocks; rank++) {
        cluster->sms[rank] = placement->sms[rank];
        cluster->places[rank] = (uint8_t)wg_sm_start_block(
            &dispatch->chip->sms[placement->sms[rank]],
            wg_grid_block(grid, placement->cluster, rank), number, rank, cycle);
    }
}

WgStatus wg_dispatch_start(WgDispatch *dispatch, WgChip *chip, const WgGrid *grid,
                           WgKernelRecord *kernel, WgError *error) {
    const uint32_t capacity = wg_most_resident(grid, chip->sm_count);
    *dispatch =
        (WgDispatch){.chip = chip,
                     .grid = grid,
                     .kernel = kernel,
                     .origin = chip->cycle,
                     .engine_port = {.cycles_per_unit = chip->machine->gigathread_block_interval},
                     .clusters = calloc(capacity, sizeof(WgCluster)),
                     .unused_clusters = calloc(capacity, sizeof(uint32_t)),
                     .ends = calloc(capacity, sizeof(WgBlockEnd))};
    WgPlacement *wave = calloc(capacity + 1, sizeof *wave);
    if (wave == NULL || dispatch->clusters == NULL || dispatch->unused_clusters == NULL ||
        dispatch->ends == NULL) {
        free(wave);
        return WG_OUT_OF_MEMORY(error);
    }
    for (uint32_t i = 0; i < capacity; i++) {
        dispatch->unused_clusters[dispatch->unused_count++] = i;
    }
    wg_gigathread_init(&dispatch->engine, chip->machine,
                       wg_volume(grid->size) / grid->cluster_blocks, grid->cluster_blocks,
                       grid->occupancy.blocks_per_sm);
    const uint32_t count = wg_gigathread_first_wave(&dispatch->engine, wave);
    for (uint32_t i = 0; i < count; i++) {
        start_cluster(dispatch, &wave[i], dispatch->origin);
    }
    free(wave);
    return WG_OK;
}

void wg_dispatch_free(WgDispatch *dispatch) {
    free(dispatch->clusters);
    free(dispatch->unused_clusters);
    free(dispatch->ends);
}

static uint64_t nanoseconds(const WgDispatch *dispatch, uint64_t cycle) {
    return (cycle - dispatch->origin) * 1000 / dispatch->chip->machine->chip_clock;
}

static void record_block(const WgDispatch *dispatch, const WgSm *sm, const WgResidentBlock *block) {
    WgKernelRecord *kernel = dispatch->kernel;
    const uint64_t number = wg_linear_index(dispatch->grid->size, block->index);
    if (number >= kernel->placed_blocks) {
        return;
    }
    kernel->blocks[number] = (WgBlockSpan){nanoseconds(dispatch, block->started_at),
                                           nanoseconds(dispatch, block->ended_at), sm->id};
    for (uint32_t i = 0; i < kernel->warps_per_block; i++) {
        const WgResidentWarp *warp = &sm->warps[block->allotment.slots[i]];
        kernel->warps[number * kernel->warps_per_block + i] =
            (WgWarpSpan){nanoseconds(dispatch, warp->started_at),
                         nanoseconds(dispatch, warp->boards.charged_until), warp->place.slot};
    }
}

static void replace_block(WgDispatch *dispatch, WgBlockEnd end) {
    WgSm *sm = &dispatch->chip->sms[end.sm];
    const WgResidentBlock *block = &sm->blocks[end.place];
    WgCluster *cluster = &dispatch->clusters[block->cluster];
    record_block(dispatch, sm, block);
    cluster->resident_ranks &= ~(1U << block->rank);
    if (cluster->resident_ranks == 0) {
        dispatch->unused_clusters[dispatch->unused_count++] = block->cluster;
    }
    wg_sm_retire_block(sm, end.place);
    dispatch->finished_blocks++;
    /* The engine hears of one block's end at a time, whether or not another is waiting. */
    const uint64_t turn = wg_link_book(&dispatch->engine_port, end.cycle, 1);
    dispatch->last_end = WG_MAX(dispatch->last_end, end.cycle);
    dispatch->last_heard = turn;

    WgPlacement placement;
    if (wg_gigathread_refill(&dispatch->engine, end.sm, &placement)) {
        start_cluster(dispatch, &placement, turn + sm->machine->gigathread_refill_latency);
    }
}

static int compare_ends(const void *left, const void *right) {
    const WgBlockEnd *a = left, *b = right;
    if (a->cycle != b->cycle) {
        return a->cycle < b->cycle ? -1 : 1;
    }
    return (int)(a->sm * WG_MAX_SM_BLOCKS + a->place) - (int)(b->sm * WG_MAX_SM_BLOCKS + b->place);
}

uint64_t wg_dispatch_replace(WgDispatch *dispatch, uint64_t until) {
    uint64_t next_end = UINT64_MAX;
    size_t count = 0;
    for (uint32_t id = 0; id < dispatch->chip->sm_count; id++) {
        const WgSm *sm = &dispatch->chip->sms[id];
        WG_FOR_BITS_IN(place, sm->ended_blocks) {
            const uint64_t cycle = sm->blocks[place].ended_at;
            if (cycle < until) {
                dispatch->ends[count++] = (WgBlockEnd){cycle, id, place};
            } else {
                next_end = WG_MIN(next_end, cycle);
            }
        }
    }
    qsort(dispatch->ends, count, sizeof *dispatch->ends, compare_ends);
    for (size_t i = 0; i < count; i++) {
        replace_block(dispatch, dispatch->ends[i]);
    }
    return next_end;
}
