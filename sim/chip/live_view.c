/* Reading a live session's state into views. */
#include "sim/chip/live_async.h"
#include "sim/chip/live_session.h"
#include "sim/chip/shared_atomic.h"
#include "sim/memory/banks.h"

#include <string.h>

_Static_assert((int)WG_VIEW_SLOTS == WG_MAX_SM_WARPS && (int)WG_VIEW_BLOCKS == WG_MAX_SM_BLOCKS &&
                   (int)WG_VIEW_PIPES == WG_PIPE_COUNT &&
                   (int)WG_VIEW_SCOREBOARDS == WG_SCOREBOARDS &&
                   (int)WG_VIEW_BARRIERS == WG_BLOCK_BARRIERS,
               "views have room for all that an SM holds");

const char *wg_live_pipe_name(uint32_t pipe) {
#define NAME(id, name) name,
    static const char *const names[] = {WG_PIPES(NAME)};
    return names[pipe];
}

uint64_t wg_live_finished_blocks(const WgLive *live) {
    const WgChip *chip = live->chip;
    uint64_t finished = live->dispatch->finished_blocks;
    for (const WgSm *sm = chip->sms; sm < chip->sms + chip->sm_count; sm++) {
        WG_FOR_BITS_IN(place, sm->ended_blocks) {
            finished += wg_is_watched(sm, place) &&
                        wg_block_has_ended(&sm->blocks[place], wg_live_now(live));
        }
    }
    return finished;
}

void wg_live_chip(const WgLive *live, WgChipView *view) {
    const WgChip *chip = live->chip;
    memset(view, 0, sizeof *view);
    view->cycle = live->cycle;
    view->is_at_end = live->cycle == live->last_cycle;
    view->total_blocks = wg_volume(live->grid->size);
    view->started_blocks = live->dispatch->finished_blocks;
    view->finished_blocks = wg_live_finished_blocks(live);
    view->counters = wg_dispatch_counters(live->dispatch);
    for (const WgSm *sm = chip->sms; sm < chip->sms + chip->sm_count; sm++) {
        WG_FOR_BITS_IN(place, sm->resident_blocks) {
            view->started_blocks +=
                wg_is_watched(sm, place) && sm->blocks[place].started_at <= wg_live_now(live);
        }
    }
}

static bool is_running(const WgSm *sm, uint32_t place, uint64_t now) {
    const WgResidentBlock *block = &sm->blocks[place];
    return (sm->resident_blocks >> place & 1) != 0 && wg_is_watched(sm, place) &&
           block->started_at <= now && !wg_block_has_ended(block, now);
}

static bool issues_now(const WgSm *sm, uint32_t slot, uint64_t now) {
    return slot < WG_MAX_SM_WARPS && sm->watch->slots[slot].issued_until == now + 1;
}

static uint32_t issuing_slot(const WgSm *sm, uint32_t subcore, uint64_t now) {
    const uint32_t slot = wg_schedulers_last_slot(&sm->schedulers, subcore);
    return issues_now(sm, slot, now) ? slot : WG_ANY;
}

/* Of the waits that have been charged, the one that covers `now`. */
static WgStall charged_stall(const WgScoreboards *boards, uint64_t now) {
    WgStall found = WG_STALL_WAIT;
    uint64_t soonest = UINT64_MAX;
    for (uint32_t stall = 0; stall < WG_STALL_COUNT; stall++) {
        if (boards->wait_ends[stall] > now && boards->wait_ends[stall] < soonest) {
            soonest = boards->wait_ends[stall];
            found = stall;
        }
    }
    return found;
}

/* Why a ready warp does not issue. A pipe that took an instruction in this cycle was free in it. */
static WgStall scheduler_stall(const WgSm *sm, const WgResidentWarp *warp, uint64_t now) {
    const uint32_t subcore = warp->place.slot % WG_SUBCORES, other = issuing_slot(sm, subcore, now);
    const WgInstruction *next = &warp->code[warp->state.pc];
    const WgPipe pipe = next->pipe;
    const bool is_busy = wg_unit_free_at(&sm->readiness, subcore, pipe) > now;
    if (other == WG_ANY) {
        return is_busy ? next->throttle : WG_STALL_DISPATCH_STALL;
    }
    const bool was_taken =
        wg_grid_of(sm, &sm->warps[other])->code[sm->watch->slots[other].pc].pipe == pipe;
    return is_busy && !was_taken ? next->throttle : WG_STALL_NOT_SELECTED;
}

static WgStall stall_now(const WgSm *sm, const WgResidentWarp *warp, uint64_t now) {
    const WgScoreboards *boards = &warp->boards;
    if (now < boards->charged_until) {
        return charged_stall(boards, now);
    }
    if (warp->state.live == 0) {
        return WG_STALL_DRAIN;
    }
    if (warp->awaiting == WG_AWAITS_SCHEDULER) {
        return scheduler_stall(sm, warp, now);
    }
    if (warp->awaiting == WG_AWAITS_ANSWER) {
        const uint32_t awaited = wg_grid_of(sm, warp)->code[warp->state.pc].control.wait_mask |
                                 1U << WG_FENCE_SCOREBOARD;
        return boards->reasons[__builtin_ctz(awaited & boards->unanswered_set)];
    }
    if (warp->awaiting == WG_AWAITS_REGISTERS) {
        return WG_STALL_SLEEPING;
    }
    return warp->awaiting == WG_AWAITS_WARPGROUP ? WG_STALL_GMMA : WG_STALL_BARRIER;
}

/* Of the scoreboards that hold the warp for this reason, the last to clear tells. */
static uint32_t holder_of(const WgSm *sm, const WgResidentWarp *warp, WgStall stall, uint64_t now) {
    const WgScoreboards *boards = &warp->boards;
    uint32_t holder = WG_ANY;
    uint64_t latest = now;
    WG_FOR_BITS_IN(board, wg_grid_of(sm, warp)->code[warp->state.pc].control.wait_mask |
                              1U << WG_FENCE_SCOREBOARD) {
        const uint64_t end = boards->unanswered[board] != 0 ? UINT64_MAX : boards->clear_at[board];
        if (end > latest && boards->reasons[board] == stall) {
            latest = end;
            holder = board == WG_FENCE_SCOREBOARD
                         ? warp->issued_pc
                         : sm->watch->slots[warp->place.slot].set_by[board];
        }
    }
    return holder;
}

static void view_slot(const WgSm *sm, uint32_t slot, uint64_t now, WgSlotView *view) {
    const WgResidentWarp *warp = &sm->warps[slot];
    const uint32_t number = warp->place.first_thread / WG_LANES;
    if (!is_running(sm, warp->block, now) || warp->boards.started_at > now ||
        warp->boards.started_at < sm->blocks[warp->block].started_at ||
        sm->blocks[warp->block].allotment.slots[number] != slot) {
        return;
    }
    const WgSlotNotes *notes = &sm->watch->slots[slot];
    const WgWarp *state = &warp->state;
    const bool issues = issues_now(sm, slot, now);
    view->is_resident = true;
    view->block = warp->block;
    view->number = number;
    view->first_row = sm->blocks[warp->block].allotment.first_rows[number];
    view->has_ended = warp->awaiting == WG_AWAITS_NOTHING && warp->boards.charged_until <= now;
    view->stall = stall_now(sm, warp, now);
    view->held_by = state->active == 0 ? WG_ANY : holder_of(sm, warp, view->stall, now);
    /* A warp at a barrier shows that barrier, rather than what comes after it. */
    view->pc = issues || state->active == 0 || view->stall == WG_STALL_BARRIER ? warp->issued_pc
                                                                               : state->pc;
    view->active = issues ? notes->active : state->active | state->at_barrier;
    view->live = issues ? notes->live : state->live;
}

static void view_block(const WgLive *live, const WgSm *sm, uint32_t place, WgBlockView *view) {
    const WgResidentBlock *block = &sm->blocks[place];
    const WgDim3 grid = live->grid->size, index = block->index;
    view->is_resident = true;
    view->index = index;
    view->number = wg_linear_index(grid, index);
    view->started_at = block->started_at - live->dispatch->origin;
    view->shared_offset = block->allotment.shared_offset;
    for (uint32_t id = 0; id < WG_BLOCK_BARRIERS; id++) {
        const WgBarrier *barrier = &block->barriers.barriers[id];
        view->barriers[id] =
            (WgBarrierView){barrier->arrived, barrier->expected != 0 ? barrier->expected
                                                                     : block->barriers.live_warps};
    }
    view->cluster = wg_cluster_number(grid, live->grid->cluster, index);
    view->rank = block->rank;
    /* A block hears of a release before it takes effect. */
    view->cluster_phases = block->cluster_phases - (block->cluster_released_at > wg_live_now(live));
    view->cluster_barrier.expected = block->barriers.live_warps;
    for (uint32_t i = 0; i < live->grid->occupancy.warps_per_block; i++) {
        const WgResidentWarp *warp = &sm->warps[block->allotment.slots[i]];
        view->cluster_barrier.arrived +=
            warp->state.live != 0 && warp->cluster_arrivals > view->cluster_phases;
    }
}

static void view_subcore(const WgSm *sm, uint32_t subcore, uint64_t now, WgSubcoreView *view) {
    view->issuing_slot = issuing_slot(sm, subcore, now);
    for (uint32_t pipe = 0; pipe < WG_PIPE_COUNT; pipe++) {
        view->is_pipe_busy[pipe] = wg_unit_free_at(&sm->readiness, subcore, pipe) > now;
    }
    view->is_pipe_busy[WG_PIPE_TENSOR] |= sm->tensor_queue.free_at > now;
    if (view->issuing_slot != WG_ANY) {
        view->is_pipe_busy[wg_grid_of(sm, &sm->warps[view->issuing_slot])
                               ->code[sm->watch->slots[view->issuing_slot].pc]
                               .pipe] = true;
    }
    for (uint32_t i = 0; i < sm->machine->lsu_queue; i++) {
        view->queued_accesses += sm->lsu.queues[subcore].left_at[i] > now;
    }
}

void wg_live_sm(const WgLive *live, uint32_t sm, WgSmView *view) {
    memset(view, 0, sizeof *view);
    if (sm >= live->chip->sm_count) {
        return;
    }
    const WgSm *seen = &live->chip->sms[sm];
    const uint64_t now = wg_live_now(live);
    for (uint32_t slot = 0; slot < WG_MAX_SM_WARPS; slot++) {
        view_slot(seen, slot, now, &view->slots[slot]);
    }
    for (uint32_t place = 0; place < WG_MAX_SM_BLOCKS; place++) {
        if (is_running(seen, place, now)) {
            view_block(live, seen, place, &view->blocks[place]);
        }
    }
    for (uint32_t subcore = 0; subcore < WG_SUBCORES; subcore++) {
        view_subcore(seen, subcore, now, &view->subcores[subcore]);
    }
    wg_live_async(seen, now, view);
    view->waiting_requests = seen->l1.length;
    view->counters = live->dispatch->tenants[sm].account.counters;
    memcpy(view->remote_bytes, seen->watch->remote_bytes, sizeof view->remote_bytes);
}

static void view_access(const WgLive *live, const WgAccessView *noted, WgAccessView *view) {
    memcpy(view, noted, sizeof *view);
    view->cycle -= live->dispatch->origin;
    if (view->is_shared && view->is_atomic &&
        wg_shared_atomic_takes_turns(&live->dispatch->grid->code[view->pc])) {
        uint32_t firsts;
        view->passes = wg_bank_atomic_schedule(view->addresses, view->lanes, view->bytes,
                                               live->machine.shared_banks, view->pass_of, &firsts)
                           .passes;
        return;
    }
    if (view->is_shared) {
        view->passes = wg_bank_schedule(view->addresses, view->lanes, view->bytes,
                                        live->machine.shared_banks, view->pass_of)
                           .passes;
        return;
    }
    if (view->is_constant) {
        return;
    }
    WgFootprint footprint;
    wg_coalesce(view->addresses, view->lanes, &footprint);
    view->sectors = footprint.sector_count;
    view->lines = footprint.line_count;
}

static void view_scoreboards(const WgLive *live, const WgScoreboards *boards,
                             const WgSlotNotes *notes, WgWarpView *view) {
    for (uint32_t board = 0; board < WG_SCOREBOARDS; board++) {
        if (!wg_scoreboard_is_set(boards, board, wg_live_now(live))) {
            continue;
        }
        WgScoreboardView *seen = &view->scoreboards[board];
        seen->is_set = true;
        seen->clear_at = boards->unanswered[board] != 0
                             ? WG_THE_END
                             : boards->clear_at[board] - live->dispatch->origin;
        seen->reason = boards->reasons[board];
        seen->set_by = notes->set_by[board];
        for (size_t i = 0; i < WG_COUNT(view->pending_registers); i++) {
            view->pending_registers[i] |= notes->guarded[board][i];
        }
    }
}

void wg_live_warp(const WgLive *live, uint32_t sm, uint32_t slot, WgWarpView *view) {
    memset(view, 0, sizeof *view);
    if (sm >= live->chip->sm_count || slot >= WG_MAX_SM_WARPS) {
        return;
    }
    const WgSm *seen = &live->chip->sms[sm];
    view_slot(seen, slot, wg_live_now(live), &view->slot);
    if (!view->slot.is_resident) {
        return;
    }
    const WgResidentWarp *warp = &seen->warps[slot];
    const WgWarp *state = &warp->state;
    const WgSlotNotes *notes = &seen->watch->slots[slot];
    WG_FOR_BITS_IN(lane, view->slot.live) {
        view->lane_pcs[lane] = (view->slot.active >> lane & 1) != 0 ? view->slot.pc
                               : (state->active >> lane & 1) != 0   ? state->pc
                                                                    : wg_parked_pc(state, lane);
    }
    memcpy(view->registers, state->registers, live->code.registers * sizeof(WgRow));
    memcpy(view->uniforms, state->uniforms, sizeof view->uniforms);
    memcpy(view->predicates, state->predicates, sizeof view->predicates);
    const WgInstruction *latest = &live->grid->code[warp->issued_pc];
    const bool has_written =
        notes->issued_until > warp->boards.started_at && latest->destination.kind == WG_REGISTER;
    view->written_register = has_written ? latest->destination.index : WG_ANY;
    view->written_count = has_written ? wg_result_words(latest) : 0;
    if (notes->issued_until > warp->boards.started_at) {
        memcpy(view->pending_registers, notes->unguarded, sizeof view->pending_registers);
    }
    view_scoreboards(live, &warp->boards, notes, view);
    wg_live_groups(warp, wg_live_now(live), view);
    if (notes->access.lanes != 0 && notes->access.cycle >= warp->boards.started_at) {
        view_access(live, &notes->access, &view->last_access);
    }
}

static bool find_waiting_warp(const WgLive *live, uint32_t *sm, uint32_t *slot) {
    const WgChip *chip = live->chip;
    for (*sm = 0; *sm < chip->sm_count; ++*sm) {
        for (*slot = 0; *slot < WG_MAX_SM_WARPS; ++*slot) {
            WgSlotView view = {0};
            view_slot(&chip->sms[*sm], *slot, wg_live_now(live), &view);
            if (view.is_resident && !view.has_ended) {
                return true;
            }
        }
    }
    return false;
}

bool wg_live_failed_warp(const WgLive *live, uint32_t *sm, uint32_t *slot) {
    const WgChip *chip = live->chip;
    if (live->failure.status == WG_OK || live->cycle != live->last_cycle) {
        return false;
    }
    for (*sm = 0; *sm < chip->sm_count; ++*sm) {
        if (chip->sms[*sm].fault.status != WG_OK) {
            *slot = chip->sms[*sm].watch->latest_slot;
            return true;
        }
    }
    return find_waiting_warp(live, sm, slot);
}
