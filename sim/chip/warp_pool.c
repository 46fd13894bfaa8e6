#include "sim/chip/warp_pool.h"

#include "sim/chip/diagnosis.h"
#include "sim/chip/observation.h"
#include "sim/chip/warm_up.h"

void wg_block_settle(WgSm *sm, uint32_t place, uint64_t cycle) {
    WgResidentBlock *block = &sm->blocks[place];
    block->ended_at = WG_MAX(block->ended_at, cycle);
    if (block->unfinished_warps == 0 && block->events == 0) {
        sm->ended_blocks |= 1U << place;
    }
}

static void end_warp(WgSm *sm, WgResidentWarp *warp) {
    const uint64_t end = warp->boards.charged_until;
    warp->awaiting = WG_AWAITS_NOTHING;
    wg_counters_of(warp)->counts[WG_COUNTER_WARP_CYCLES] += end - warp->boards.started_at;
    sm->blocks[warp->block].unfinished_warps--;
    wg_block_settle(sm, warp->block, end);
}

static void drain(WgSm *sm, WgResidentWarp *warp) {
    WgScoreboards *boards = &warp->boards;
    if (boards->unanswered_set != 0) {
        warp->awaiting = WG_AWAITS_ANSWER;
        return;
    }
    uint64_t until = 0;
    for (uint32_t board = 0; board <= WG_NO_SCOREBOARD; board++) {
        until = WG_MAX(until, boards->clear_at[board]);
    }
    wg_charge(boards, WG_STALL_DRAIN, until, wg_counters_of(warp));
    end_warp(sm, warp);
}

WG_INLINE void go_on(WgSm *sm, WgResidentWarp *warp) {
    const uint32_t slot = wg_slot_of(sm, warp);
    /* A live session begins once the first warps have started. */
    const bool may_be_watched = sm->watch != NULL || warp->fetched_line == UINT32_MAX;
    if (!sm->is_timed) {
        if (wg_warp_await_boards(warp, &warp->code[warp->state.pc], false)) {
            sm->runnable_slots |= UINT64_C(1) << slot;
            sm->next_issue = 0;
        }
    } else if (wg_warp_await_instruction(sm, warp, wg_seat_of_slot(slot),
                                         &warp->code[warp->state.pc], may_be_watched)) {
        sm->next_issue = WG_MIN(sm->next_issue, warp->boards.charged_until);
    }
}

void wg_warp_proceed(WgSm *sm, WgResidentWarp *warp) {
    if (warp->state.live != 0) {
        go_on(sm, warp);
    } else {
        drain(sm, warp);
    }
}

void wg_warp_answer(WgSm *sm, uint16_t ticket, uint64_t cycle) {
    if (ticket >= WG_FIRST_EVENT_TICKET) {
        wg_agenda_schedule(sm, &sm->agenda.events[ticket - WG_FIRST_EVENT_TICKET], cycle);
        return;
    }
    WgResidentWarp *warp = &sm->warps[wg_ticket_slot(ticket)];
    wg_scoreboard_answer(&warp->boards, ticket % (WG_NO_SCOREBOARD + 1), cycle);
    if (warp->awaiting == WG_AWAITS_ANSWER) {
        wg_warp_proceed(sm, warp);
    }
}

/* A barrier holds up only the first instruction after it that is no plain arithmetic. What comes
 * before that starts sooner here, by as long as it takes, but not before the last arrival. */
static uint64_t head_start(const WgResidentWarp *warp, uint64_t most) {
    const WgInstruction *in = &warp->code[warp->issued_pc];
    uint64_t cycles = 0;
    for (in++; in->needs == WG_NEEDS_LANES && in->pipe != WG_PIPE_SFU && cycles < most; in++) {
        cycles += in->fixed_stall;
    }
    return WG_MIN(cycles, most);
}

/* Barriers are counted in the address unit. Returns when this turn there starts. */
static uint64_t take_barrier_turn(WgSm *sm, uint64_t now, uint32_t cycles) {
    const uint64_t start = wg_link_book(&sm->address_unit, now, 0);
    sm->address_unit.free_at += cycles;
    return start;
}

static void release_from_barrier(WgSm *sm, uint64_t slots, uint64_t now) {
    if (slots == 0) {
        return;
    }
    const uint64_t cycle = take_barrier_turn(sm, now, sm->machine->sm_barrier_interval / 2) +
                           sm->machine->sm_barrier_latency;
    wg_lsu_flush(&sm->lsu, now);
    uint32_t threads = 0, agreeing = 0;
    WG_FOR_BITS_IN(slot, slots) {
        threads += sm->warps[slot].state.vote.threads;
        agreeing += sm->warps[slot].state.vote.agreeing;
    }
    WG_FOR_BITS_IN(slot, slots) {
        WgResidentWarp *warp = &sm->warps[slot];
        warp->state.vote.threads = threads;
        warp->state.vote.agreeing = agreeing;
        wg_charge_quickly(&warp->boards, WG_STALL_BARRIER,
                          cycle - head_start(warp, cycle - now - 1), wg_counters_of(warp),
                          sm->watch != NULL);
        if (sm->observer != NULL) {
            WG_TELL_OF_BLOCK(sm, warp->block, pass_barrier, wg_warp_number(warp),
                             warp->state.vote.id);
        }
        wg_warp_pass_barrier(&warp->state);
        go_on(sm, warp);
        if (sm->is_timed) {
            wg_prefetch_operands(warp, &warp->code[warp->state.pc]);
        }
    }
}

void wg_warp_arrive(WgSm *sm, WgResidentWarp *warp, bool waits, uint64_t now) {
    const WgBarrierVote *vote = &warp->state.vote;
    const uint32_t expected_warps = (uint32_t)wg_divide_up(vote->expected_threads, WG_LANES);
    if (waits) {
        warp->awaiting = WG_AWAITS_BLOCK_BARRIER;
    }
    take_barrier_turn(sm, now, sm->machine->sm_barrier_interval);
    const uint64_t released =
        wg_barrier_arrive(&sm->blocks[warp->block].barriers, vote->id, expected_warps,
                          (uint64_t)waits << wg_slot_of(sm, warp));
    release_from_barrier(sm, released, now);
}

/* A block that is a whole cluster needs no other SM to hear of it. */
static void signal_cluster(WgSm *sm, const WgResidentWarp *warp, WgMailKind kind, uint64_t cycle) {
    WgClusterBarrier *barrier = &sm->blocks[warp->block].lone_barrier;
    if (wg_grid_of(sm, warp)->cluster_blocks > 1) {
        wg_warp_post(sm, warp, kind, cycle);
    } else if (wg_cluster_signal(barrier, kind == WG_MAIL_CLUSTER_EXIT, warp->cluster_arrivals,
                                 cycle)) {
        wg_block_cluster_release(sm, warp->block,
                                 barrier->last_event + sm->machine->cluster_barrier_latency);
    }
}

void wg_warp_exit(WgSm *sm, WgResidentWarp *warp, uint64_t now) {
    WgBlockBarriers *barriers = &sm->blocks[warp->block].barriers;
    release_from_barrier(sm, wg_barrier_exit(barriers), now);
    if (barriers->live_warps == 0) {
        wg_link_book(&sm->address_unit, now,
                     wg_grid_of(sm, warp)->demand.warps * sm->machine->sm_warp_upkeep);
    }
    if (wg_grid_of(sm, warp)->uses_cluster_barrier) {
        signal_cluster(sm, warp, WG_MAIL_CLUSTER_EXIT, now);
    }
    wg_warp_proceed(sm, warp);
}

void wg_warp_cluster_arrive(WgSm *sm, WgResidentWarp *warp, uint64_t now) {
    if (warp->cluster_arrivals > sm->blocks[warp->block].cluster_phases) {
        wg_sm_fail(sm, warp, warp->issued_pc, now, WG_CAUSE_ILLEGAL_INSTRUCTION,
                   "it arrives at the cluster barrier twice in one phase; wait in between, and "
                   "arrive with the whole warp");
        return;
    }
    warp->cluster_arrivals++;
    const uint64_t turn = take_barrier_turn(sm, now, sm->machine->sm_barrier_interval);
    signal_cluster(sm, warp, WG_MAIL_CLUSTER_ARRIVE, turn);
}

void wg_warp_cluster_wait(WgSm *sm, WgResidentWarp *warp) {
    const WgResidentBlock *block = &sm->blocks[warp->block];
    if (warp->cluster_arrivals > block->cluster_phases) {
        warp->awaiting = WG_AWAITS_CLUSTER_BARRIER;
        return;
    }
    wg_charge(&warp->boards, WG_STALL_BARRIER, block->cluster_released_at, wg_counters_of(warp));
    wg_warp_proceed(sm, warp);
}

void wg_block_cluster_release(WgSm *sm, uint32_t place, uint64_t cycle) {
    WgResidentBlock *block = &sm->blocks[place];
    block->cluster_phases++;
    block->cluster_released_at = cycle;
    for (uint32_t number = 0; number < block->tenant->grid->demand.warps; number++) {
        WgResidentWarp *warp = &sm->warps[block->allotment.slots[number]];
        if (warp->awaiting == WG_AWAITS_CLUSTER_BARRIER) {
            wg_warp_cluster_wait(sm, warp);
        }
    }
}

WgMail *wg_warp_post(WgSm *sm, const WgResidentWarp *warp, WgMailKind kind, uint64_t cycle) {
    WgMail *mail = wg_mailbox_add(&sm->mailbox, kind, wg_slot_of(sm, warp), warp->issued_pc, cycle);
    if (mail == NULL) {
        sm->fault.status = WG_OUT_OF_MEMORY(&sm->fault.error);
    }
    return mail;
}
