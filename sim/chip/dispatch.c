#include "sim/chip/dispatch.h"

#include "sim/chip/dependent_launch.h"

#include <stdlib.h>

WgStatus wg_dispatch_create(WgDispatch *dispatch, WgChip *chip, const WgGrid *grid,
                            const WgKernelRecord *kernel, WgError *error) {
    *dispatch = (WgDispatch){.chip = chip,
                             .grid = grid,
                             .kernel = kernel,
                             .tenants = calloc(chip->sm_count, sizeof(WgTenant)),
                             .origin = UINT64_MAX};
    if (dispatch->tenants == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    for (uint32_t id = 0; id < chip->sm_count; id++) {
        dispatch->tenants[id].grid = grid;
        dispatch->tenants[id].code_hash = grid->decoded->hash;
        dispatch->tenants[id].dispatch = dispatch;
    }
    wg_gigathread_init(&dispatch->engine, chip->machine,
                       wg_volume(grid->size) / grid->cluster_blocks, grid->cluster_blocks, 0);
    return WG_OK;
}

WgStatus wg_dispatch_profile(WgDispatch *dispatch, WgError *error) {
    return wg_profiler_start(&dispatch->profiler, dispatch->grid,
                             wg_crew_hands(dispatch->chip->crew), error);
}

void wg_dispatch_free(WgDispatch *dispatch) {
    wg_profiler_free(&dispatch->profiler);
    free(dispatch->tenants);
    dispatch->tenants = NULL;
}

/* `number` is the resident cluster's that it becomes. */
static void seat_cluster(WgDispatch *dispatch, const WgPlacement *placement, uint32_t number,
                         uint64_t cycle) {
    const WgGrid *grid = dispatch->grid;
    WgChip *chip = dispatch->chip;
    WgCluster *cluster = &chip->clusters[number];
    *cluster = (WgCluster){
        .barrier = {.live_warps = grid->cluster_blocks * grid->occupancy.warps_per_block},
        .resident_ranks = (1U << grid->cluster_blocks) - 1};
    for (uint32_t rank = 0; rank < grid->cluster_blocks; rank++) {
        const uint16_t sm = cluster->sms[rank] = placement->sms[rank];
        cluster->places[rank] = (uint8_t)wg_sm_start_block(
            &chip->sms[sm], &dispatch->tenants[sm], wg_grid_block(grid, placement->cluster, rank),
            number, rank, WG_MAX(cycle, dispatch->origin));
    }
}

static void start_cluster(WgDispatch *dispatch, const WgPlacement *placement, uint64_t cycle) {
    WgChip *chip = dispatch->chip;
    dispatch->origin = dispatch->origin == UINT64_MAX ? cycle : dispatch->origin;
    seat_cluster(dispatch, placement, chip->unused_clusters[--chip->unused_count], cycle);
}

static uint8_t room_on(const WgDispatch *dispatch, uint32_t sm) {
    return (uint8_t)wg_sm_room(&dispatch->chip->sms[sm], &dispatch->tenants[sm]);
}

void wg_dispatch_wave(WgDispatch *dispatch, uint64_t cycle) {
    WgChip *chip = dispatch->chip;
    for (uint32_t sm = 0; sm < chip->sm_count; sm++) {
        dispatch->engine.room[sm] = room_on(dispatch, sm);
    }
    dispatch->engine.first_gpc = chip->first_gpc;
    const uint32_t count = wg_gigathread_wave(&dispatch->engine, chip->wave);
    for (uint32_t i = 0; i < count; i++) {
        start_cluster(dispatch, &chip->wave[i], cycle);
    }
}

static void note_refill(WgChip *chip, uint32_t sm) {
    const WgTopology *topology = &chip->machine->topology;
    if (topology->gpc_of_sm[sm] != WG_GPC_UNKNOWN) {
        chip->first_gpc = (topology->gpc_of_sm[sm] + 1U) % topology->gpc_count;
    }
}

void wg_dispatch_refill(WgDispatch *dispatch, uint32_t sm, uint64_t cycle) {
    WgPlacement placement;
    dispatch->engine.room[sm] = room_on(dispatch, sm);
    while (wg_gigathread_refill(&dispatch->engine, sm, &placement)) {
        start_cluster(dispatch, &placement, cycle);
        note_refill(dispatch->chip, sm);
    }
}

static uint64_t nanoseconds(const WgDispatch *dispatch, uint64_t cycle) {
    return (cycle - dispatch->origin) * 1000 / dispatch->chip->clock_mhz;
}

void wg_dispatch_record(const WgSm *sm, WgResidentBlock *block) {
    const WgDispatch *dispatch = block->tenant->dispatch;
    const WgKernelRecord *kernel = dispatch->kernel;
    const uint64_t number = wg_linear_index(dispatch->grid->size, block->index);
    if (block->is_recorded || number >= kernel->placed_blocks) {
        return;
    }
    block->is_recorded = true;
    kernel->blocks[number] = (WgBlockSpan){nanoseconds(dispatch, block->started_at),
                                           nanoseconds(dispatch, block->ended_at), sm->id};
    for (uint32_t i = 0; i < kernel->warps_per_block; i++) {
        const WgResidentWarp *warp = &sm->warps[block->allotment.slots[i]];
        kernel->warps[number * kernel->warps_per_block + i] = (WgWarpSpan){
            nanoseconds(dispatch, warp->boards.started_at),
            nanoseconds(dispatch, warp->boards.charged_until), block->allotment.slots[i]};
    }
}

static void count_end(WgDispatch *dispatch, WgResidentBlock *block, uint64_t heard) {
    wg_block_let_go(block, block->ended_at);
    dispatch->finished_blocks++;
    dispatch->last_end = WG_MAX(dispatch->last_end, block->ended_at);
    dispatch->last_heard = heard;
}

void wg_dispatch_retire(WgDispatch *dispatch, WgSm *sm, uint32_t place, uint64_t heard) {
    WgChip *chip = dispatch->chip;
    WgResidentBlock *block = &sm->blocks[place];
    WgCluster *cluster = &chip->clusters[block->cluster];
    wg_dispatch_record(sm, block);
    cluster->resident_ranks &= ~(1U << block->rank);
    if (cluster->resident_ranks == 0) {
        chip->unused_clusters[chip->unused_count++] = block->cluster;
    }
    count_end(dispatch, block, heard);
    wg_sm_retire_block(sm, place);
}

bool wg_dispatch_fills(const WgDispatch *dispatch, uint32_t sm) {
    const WgGrid *grid = dispatch->grid;
    return grid->cluster_blocks == 1 &&
           (uint32_t)__builtin_popcount(dispatch->tenants[sm].used_stacks) ==
               grid->occupancy.blocks_per_sm;
}

uint64_t wg_dispatch_name_heir(WgDispatch *dispatch, WgSm *sm, uint32_t place, uint64_t heard) {
    count_end(dispatch, &sm->blocks[place], heard);
    note_refill(dispatch->chip, sm->id);
    return dispatch->engine.next_cluster++;
}

void wg_dispatch_hand_down(WgDispatch *dispatch, WgSm *sm, uint32_t place, uint64_t heir,
                           uint64_t cycle) {
    const uint32_t number = sm->blocks[place].cluster;
    wg_dispatch_record(sm, &sm->blocks[place]);
    wg_sm_retire_block(sm, place);
    seat_cluster(dispatch, &(WgPlacement){.cluster = heir, .sms = {(uint16_t)sm->id}}, number,
                 cycle);
}

bool wg_dispatch_is_over(const WgDispatch *dispatch) {
    bool is_over = dispatch->finished_blocks == wg_volume(dispatch->grid->size);
    for (uint32_t id = 0; is_over && id < dispatch->chip->sm_count; id++) {
        is_over = dispatch->tenants[id].account.unsent == 0;
    }
    return is_over;
}

uint64_t wg_dispatch_end(const WgDispatch *dispatch) {
    uint64_t end = dispatch->last_heard;
    for (uint32_t id = 0; id < dispatch->chip->sm_count; id++) {
        end = WG_MAX(end, dispatch->tenants[id].account.writes_taken);
    }
    return end;
}

WgCounters wg_dispatch_counters(const WgDispatch *dispatch) {
    WgCounters total = {0};
    for (uint32_t id = 0; id < dispatch->chip->sm_count; id++) {
        const WgTenant *tenant = &dispatch->tenants[id];
        for (uint32_t i = 0; tenant->has_begun && i < WG_COUNTER_COUNT; i++) {
            total.counts[i] += tenant->account.counters.counts[i];
        }
        for (uint32_t i = 0; tenant->has_begun && i < WG_STALL_COUNT; i++) {
            total.stall_cycles[i] += tenant->account.counters.stall_cycles[i];
        }
    }
    return total;
}
