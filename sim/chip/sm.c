#include "sim/chip/sm.h"

#include "sim/chip/warp_pool.h"

#include <string.h>

_Static_assert((int)WG_SIDE_WARPS == WG_MAX_SM_WARPS, "each slot has side rows");

/* Warps mostly take 16, 32 or 64 rows, and without these gaps one register of them all would
 * compete for the same few sets of the host's cache. */
static uint32_t host_row(uint32_t row) {
    return row + row / 16;
}

/* A wide operand at a warp's last register stays inside the spare rows. */
static size_t rows_of_subcore(const WgMachine *machine) {
    return host_row(machine->registers_rows) + WG_WIDEST_OPERAND;
}

WgRow *wg_sm_rows(const WgSm *sm, const WgAllotment *allotment, uint32_t warp) {
    const uint32_t subcore = allotment->slots[warp] % WG_SUBCORES;
    return (WgRow *)(sm->warps + WG_MAX_SM_WARPS) + subcore * rows_of_subcore(sm->machine) +
           host_row(allotment->first_rows[warp]);
}

size_t wg_sm_warp_bytes(const WgMachine *machine) {
    return WG_MAX_SM_WARPS * sizeof(WgResidentWarp) +
           WG_SUBCORES * rows_of_subcore(machine) * sizeof(WgRow);
}

size_t wg_sm_room_bytes(const WgMachine *machine) {
    return wg_sm_warp_bytes(machine) + wg_l1_table_bytes(machine) +
           wg_constant_table_bytes(machine);
}

/* Code may use reserved bytes that this machine does not count. */
static uint32_t shared_storage(const WgMachine *machine) {
    return machine->shared_size + WG_MAX_SM_BLOCKS * 2 * WG_RESERVED_SHARED;
}

/* The host's vectors may read a row beyond the storage. */
static size_t shared_bytes(const WgMachine *machine) {
    return wg_round_up(shared_storage(machine) + sizeof(WgRow), WG_HOST_LINE_BYTES);
}

size_t wg_sm_annex_bytes(const WgMachine *machine) {
    return sizeof(WgSmAnnex) + shared_bytes(machine) + wg_l1_queue_bytes(machine);
}

void wg_sm_init(WgSm *sm, uint32_t id, const WgMachine *machine, const WgSpaceMap *global,
                uint8_t *room, WgSmAnnex *annex) {
    const uint32_t intervals[WG_PIPE_COUNT] = {
        [WG_PIPE_INT32] = machine->pipes_int32, [WG_PIPE_IMAD] = machine->pipes_imad,
        [WG_PIPE_FP32] = machine->pipes_fp32,   [WG_PIPE_FP64] = machine->pipes_fp64,
        [WG_PIPE_SFU] = machine->pipes_sfu,     [WG_PIPE_UNIFORM] = machine->pipes_uniform};
    memcpy(sm->pipe_intervals, intervals, sizeof intervals);
    for (uint32_t pipe = 0; pipe < WG_PIPE_COUNT; pipe++) {
        sm->pipe_holds[pipe][false] = intervals[pipe] > 1 ? intervals[pipe] : 0;
        sm->pipe_holds[pipe][true] = 2 * intervals[pipe];
    }
    sm->id = id;
    sm->machine = sm->lsu.machine = machine;
    sm->global = global;
    sm->warps = (WgResidentWarp *)room;
    sm->next_issue = sm->agenda.next_cycle = UINT64_MAX;
    sm->address_unit.cycles_per_unit = machine->constant_interval;
    for (uint32_t i = 0; i < WG_SUBCORES; i++) {
        wg_register_file_init(&sm->register_files[i], machine);
    }
    wg_allocator_init(&sm->allocator, machine, shared_storage(machine));
    sm->annex = annex;
    sm->shared_memory = annex->shared_memory;
    sm->agenda.heap = annex->appointments;
    sm->agenda.events = annex->events;
    sm->tma.queue = annex->copies;
    uint8_t *tags = room + wg_sm_warp_bytes(machine);
    wg_l1_init(&sm->l1, machine, tags, annex->shared_memory + shared_bytes(machine));
    wg_constant_caches_init(&sm->constants, machine, tags + wg_l1_table_bytes(machine));
}

void wg_sm_free(WgSm *sm) {
    wg_mailbox_free(&sm->mailbox);
}

static uint64_t carve_out_for(const WgGrid *grid) {
    return (uint64_t)grid->occupancy.blocks_per_sm * grid->occupancy.shared_bytes_per_block;
}

/* How many sizes below the largest the carve-out that holds these bytes lies. */
static uint64_t steps_down(const WgMachine *machine, uint64_t bytes) {
    const uint64_t least = WG_MIN(machine->shared_carve_step, machine->shared_size);
    return (machine->shared_size - WG_MAX(bytes, least)) / machine->shared_carve_step;
}

uint32_t wg_sm_room(const WgSm *sm, const WgTenant *tenant) {
    /* A grid wants the carve-out for its full occupancy, and only an empty SM takes a larger one.
     */
    if (sm->resident_blocks != 0 && steps_down(sm->machine, carve_out_for(tenant->grid)) <
                                        steps_down(sm->machine, sm->carve_out)) {
        return 0;
    }
    const uint32_t room = wg_allocator_room(&sm->allocator, &tenant->grid->demand);
    const uint32_t own = (uint32_t)__builtin_popcount(tenant->used_stacks);
    return WG_MIN(room, tenant->grid->occupancy.blocks_per_sm - own);
}

/* A grid finds the caches empty. */
static void begin_grid(WgSm *sm, WgTenant *tenant) {
    const uint64_t wanted = carve_out_for(tenant->grid);
    const bool is_idle = sm->resident_blocks == 0;
    tenant->has_begun = true;
    if (is_idle) {
        wg_schedulers_init(&sm->schedulers, sm->machine->scheduler_policy);
        wg_readiness_init(&sm->readiness);
        sm->next_issue = UINT64_MAX;
    }
    if (is_idle || wanted > sm->carve_out) {
        sm->carve_out = wanted;
        wg_l1_reset(&sm->l1, wanted);
    } else {
        wg_l1_invalidate(&sm->l1);
    }
    const WgGrid *grid = tenant->grid;
    const uint32_t sms = sm->machine->topology.sm_count, blocks = wg_most_resident(grid, sms);
    wg_constant_caches_reset(&sm->constants, blocks,
                             (uint32_t)wg_divide_up(blocks, sms) * grid->demand.warps);
    wg_tma_forget_maps(&sm->tma);
}

static void start_warp(WgSm *sm, uint32_t place, uint32_t number, uint64_t cycle) {
    const WgResidentBlock *block = &sm->blocks[place];
    const WgGrid *grid = block->tenant->grid;
    const uint32_t slot = block->allotment.slots[number], first_thread = number * WG_LANES;
    const uint32_t threads = WG_MIN((uint32_t)wg_volume(grid->block) - first_thread, WG_LANES);
    WgResidentWarp *warp = &sm->warps[slot];
    warp->tenant = block->tenant;
    warp->block = place;
    warp->code = grid->code;
    warp->issued_pc = warp->cluster_arrivals = 0;
    warp->fetched_line = UINT32_MAX;
    warp->issued_until = cycle;
    warp->place = (WgWarpPlace){grid->block, block->index, first_thread, sm->id, slot, block->rank};
    warp->boards = (WgScoreboards){.started_at = cycle, .charged_until = cycle};
    WgRow *const own = wg_sm_rows(sm, &block->allotment, number);
    WgRow *const pooled = wg_pooled_rows(sm, slot);
    wg_warp_start(&warp->state, pooled != NULL ? pooled : own, &sm->annex->side[0][slot],
                  WG_ALL_LANES >> (WG_LANES - threads));
    warp->products = (WgProductGroups){0};
    if (sm->is_timed) {
        wg_schedulers_admit(&sm->schedulers, wg_seat_of_slot(slot), place);
    }
    wg_warp_proceed(sm, warp);
}

void wg_sm_start_warps(WgSm *sm) {
    const WgMachine *machine = sm->machine;
    for (uint32_t i = 0; i < sm->starting_count; i++) {
        const WgResidentBlock *block = &sm->blocks[sm->starting[i]];
        for (uint32_t number = 0; number < block->tenant->grid->demand.warps; number++) {
            wg_prefetch(&sm->warps[block->allotment.slots[number]],
                        offsetof(WgResidentWarp, state.lane_pc));
        }
    }
    for (uint32_t i = 0; i < sm->starting_count; i++) {
        const WgResidentBlock *block = &sm->blocks[sm->starting[i]];
        for (uint32_t number = 0; number < block->tenant->grid->demand.warps; number++) {
            start_warp(sm, sm->starting[i], number,
                       block->started_at + (uint64_t)number * machine->sm_warp_start_interval);
        }
    }
    sm->starting_count = 0;
}

uint32_t wg_sm_start_block(WgSm *sm, WgTenant *tenant, WgDim3 index, uint32_t cluster,
                           uint32_t rank, uint64_t cycle) {
    if (!tenant->has_begun || carve_out_for(tenant->grid) > sm->carve_out) {
        begin_grid(sm, tenant);
    }
    if (index.x == 0 && index.y == 0 && index.z == 0) {
        wg_sm_start_warps(sm);
        wg_fetch_preload(&sm->fetch, sm->machine, wg_fetch_line(tenant->grid->decoded->hash, 0),
                         cycle);
    }
    const uint32_t warps = tenant->grid->demand.warps;
    const uint32_t stack = (uint32_t)__builtin_ctz(~tenant->used_stacks);
    const WgAllotment allotment = wg_allocator_take(&sm->allocator, &tenant->grid->demand);
    tenant->used_stacks |= 1U << stack;
    sm->next_warp_start = WG_MAX(sm->next_warp_start, cycle);
    sm->resident_blocks |= 1U << allotment.place;
    sm->blocks[allotment.place] = (WgResidentBlock){
        .tenant = tenant,
        .stack = stack,
        .index = index,
        .cluster = cluster,
        .rank = rank,
        .allotment = allotment,
        .shared = sm->shared_memory + allotment.shared_offset,
        .shared_start = (rank << WG_SHARED_RANK_SHIFT) + tenant->grid->shared_first,
        .shared_span = tenant->grid->shared_span,
        .unfinished_warps = warps,
        .started_at = sm->next_warp_start,
        .lone_barrier = {.live_warps = warps},
        .barriers = {.live_warps = warps}};
    if (tenant->grid->observed != NULL) {
        sm->blocks[allotment.place].observed =
            sm->observer->ops->start_block(tenant->grid->observed, index, rank);
    }
    sm->next_warp_start += sm->machine->sm_block_start_interval +
                           (uint64_t)warps * sm->machine->sm_warp_start_interval;
    sm->starting[sm->starting_count++] = (uint8_t)allotment.place;
    sm->next_issue = sm->is_timed ? sm->next_issue : 0;
    return allotment.place;
}

void wg_sm_retire_block(WgSm *sm, uint32_t place) {
    const WgResidentBlock *block = &sm->blocks[place];
    WgTenant *tenant = block->tenant;
    uint64_t active_since = UINT64_MAX;
    if (block->observed != NULL) {
        sm->observer->ops->end_block(block->observed);
    }
    WG_FOR_BITS_IN(resident, sm->resident_blocks) {
        if (sm->blocks[resident].tenant == tenant) {
            active_since = WG_MIN(active_since, sm->blocks[resident].started_at);
        }
    }
    active_since = WG_MAX(active_since, tenant->counted_active_until);
    if (block->ended_at > active_since) {
        tenant->account.counters.counts[WG_COUNTER_SM_ACTIVE_CYCLES] +=
            block->ended_at - active_since;
        tenant->counted_active_until = block->ended_at;
    }
    tenant->used_stacks &= ~(1U << block->stack);
    const WgMachine *machine = sm->machine;
    const double releasing =
        (block->tenant->grid->demand.warps - 1) * machine->gigathread_warp_release;
    sm->next_warp_start =
        WG_MAX(sm->next_warp_start,
               block->ended_at + machine->gigathread_refill_latency + (uint64_t)releasing);
    wg_allocator_return(&sm->allocator, &tenant->grid->demand, &block->allotment);
    sm->resident_blocks &= ~(1U << place);
    sm->ended_blocks &= ~(1U << place);
}
