/* An SM's cycle: each sub-core chooses a warp, executes its instruction, and books its cost. A file
 * for each width of the host's vectors includes it. */
#ifndef WG_CHIP_ISSUE_H
#define WG_CHIP_ISSUE_H

#include "sim/chip/diagnosis.h"
#include "sim/chip/effects.h"
#include "sim/chip/shortcuts.h"
#include "sim/chip/survey.h"
#include "sim/chip/watch.h"

/* One cycle of one sub-core. `is_watched` is a constant. */
typedef struct {
    WgSm *sm;
    uint32_t subcore;
    WgExecution *run;
    WgBankMemo *memo;
    uint64_t now;
    bool is_watched;
} Turn;

WG_INLINE void charge_delay(Turn turn, WgResidentWarp *warp, const WgInstruction *in,
                            WgIssueDelay delay) {
    WgTally *tallies = warp->tenant->tallies;
    uint64_t *stall_cycles = wg_counters_of(warp)->stall_cycles;
    stall_cycles[wg_throttle_of(in->pipe)] += delay.pipe_busy;
    stall_cycles[WG_STALL_DISPATCH_STALL] += delay.dispatcher_busy;
    stall_cycles[WG_STALL_NOT_SELECTED] +=
        turn.now - warp->boards.charged_until - delay.pipe_busy - delay.dispatcher_busy;
    if (tallies != NULL) {
        const uint64_t cycles = turn.now + 1 - warp->issued_until;
        tallies[warp->issued_pc].cycles_after += cycles;
        tallies[warp->state.pc].cycles_before += cycles;
        tallies[warp->state.pc].issues++;
    }
    warp->issued_until = turn.now + 1;
}

WG_INLINE void charge_issue(Turn turn, WgResidentWarp *warp, const WgInstruction *in) {
    WgCounters *counters = wg_counters_of(warp);
    /* A warp that yields sits out the next cycle, even if no other is ready. */
    const uint32_t stall = WG_MAX(in->control.stall, 1U + in->control.yield);
    if (turn.is_watched) {
        warp->boards.charged_until = turn.now;
        wg_charge(&warp->boards, WG_STALL_SELECTED, turn.now + 1, counters);
        wg_charge(&warp->boards, WG_STALL_WAIT, turn.now + stall, counters);
    } else {
        counters->stall_cycles[WG_STALL_SELECTED]++;
        counters->stall_cycles[WG_STALL_WAIT] += stall - 1;
        warp->boards.charged_until = turn.now + stall;
    }
}

WG_INLINE void charge_branch(Turn turn, WgResidentWarp *warp) {
    const WgExecution *run = turn.run;
    const WgMachine *machine = turn.sm->machine;
    if (run->jumped | run->switched | run->diverged) {
        const uint32_t jump = run->jumped || run->switched ? machine->sm_branch_latency : 0;
        const uint32_t change = run->switched || run->diverged ? machine->sm_switch_latency : 0;
        wg_charge_quickly(&warp->boards, WG_STALL_BRANCH_RESOLVING,
                          warp->boards.charged_until + jump + change, wg_counters_of(warp),
                          turn.is_watched);
        wg_counters_of(warp)->counts[WG_COUNTER_DIVERGENT_BRANCHES] += run->diverged;
    }
}

WG_INLINE void occupy_units(Turn turn, WgResidentWarp *warp, const WgInstruction *in) {
    WgSm *sm = turn.sm;
    WgSubcore *subcore = &sm->subcores[turn.subcore];
    subcore->scheduler.last_yielded = in->control.yield;
    uint32_t dispatch = 1;
    if (in->read_count > 0) {
        dispatch = in->is_slow +
                   (uint32_t)(wg_register_file_read(&subcore->registers, warp->state.registers, in,
                                                    turn.now, wg_counters_of(warp)) -
                              turn.now);
    } else if (in->pipe == WG_PIPE_SFU) {
        dispatch = sm->machine->pipes_sfu_dispatch;
    }
    if (sm->tensor_queue.free_at > turn.now && in->pipe <= WG_PIPE_SFU) {
        dispatch = WG_MAX(dispatch, sm->tensor_queue.issue_interval);
    }
    wg_occupy(&sm->readiness, wg_seat(turn.subcore, in->pipe), turn.now,
              sm->pipe_intervals[in->pipe] << in->is_slow);
    wg_occupy(&sm->readiness, wg_seat(turn.subcore, WG_DISPATCHER), turn.now, dispatch);
}

/* Returns whether the warp simply goes on. */
WG_WIDE_INLINE bool execute(Turn turn, WgResidentWarp *warp, const WgInstruction *in) {
    WgSm *sm = turn.sm;
    WgExecution *run = turn.run;
    const uint32_t active = warp->state.active, live = warp->state.live;
    warp->issued_pc = warp->state.pc;
    run->warp = &warp->state;
    run->instruction = in;
    run->environment = &wg_grid_of(sm, warp)->environment;
    run->place = &warp->place;
    run->cycle = turn.now;
    const uint32_t lanes = wg_begin_execution(run, &warp->state, in);
    const bool has_shortcut = WG_HAS_SHORTCUT(in);
    if (lanes != 0 && (turn.is_watched || !has_shortcut)) {
        in->handler(run);
    }
    if (turn.is_watched) {
        wg_watch_issue(sm->watch, warp, run, active, live);
    }
    occupy_units(turn, warp, in);
    wg_count_work(wg_counters_of(warp)->counts, in, active, lanes);
    charge_issue(turn, warp, in);
    if (lanes == 0) {
        if (in->effect == WG_EFFECT_ACCESS) {
            wg_sm_pad(sm, warp, in, turn.now);
        }
        return true;
    }
    if (has_shortcut) {
        take_shortcut(sm, warp, run, turn.memo);
        return true;
    }
    if (in->effect == WG_EFFECT_NONE && run->trap == WG_TRAP_NONE) {
        wg_hold_for_pipe(sm, warp, in, turn.now);
        return true;
    }
    charge_branch(turn, warp);
    if (run->trap != WG_TRAP_NONE) {
        wg_sm_fail_trap(sm, warp, run);
    } else if (in->effect == WG_EFFECT_FLOW) {
        wg_hold_for_pipe(sm, warp, in, turn.now);
    } else if (in->effect != WG_EFFECT_BARRIER || warp->state.active != 0) {
        wg_apply_effect(sm, warp, run);
    }
    return wg_simply_goes_on(warp, run);
}

WG_WIDE_INLINE void take_turn(Turn turn, uint32_t candidates, uint64_t epoch_end) {
    WgSm *sm = turn.sm;
    WgScheduler *scheduler = &sm->subcores[turn.subcore].scheduler;
    if (__builtin_expect(wg_l1_is_full(&sm->l1), 0)) {
        candidates = wg_close_pipe(&sm->readiness, scheduler, turn.subcore, WG_PIPE_GLOBAL,
                                   candidates, epoch_end);
        if (candidates == 0) {
            return;
        }
    }
    const uint32_t chosen = wg_scheduler_choose(scheduler, candidates);
    const uint32_t seat = wg_seat(turn.subcore, chosen);
    WgResidentWarp *warp = &sm->warps[chosen * WG_SUBCORES + turn.subcore];
    const WgInstruction *in = &warp->code[warp->state.pc];
    charge_delay(turn, warp, in, wg_withdraw(&sm->readiness, seat, turn.now));
    if (execute(turn, warp, in)) {
        wg_warp_await_instruction(sm, warp, seat, turn.is_watched);
    } else {
        wg_await_others(sm, warp, turn.run);
    }
}

WG_INLINE const WgResidentWarp *warp_in_seat(const WgSm *sm, uint32_t seat) {
    return &sm->warps[seat % WG_SUBCORE_WARPS * WG_SUBCORES + seat / WG_SUBCORE_WARPS];
}

/* Since its last epoch, other SMs have pushed this one out of the host's cache. */
WG_WIDE_INLINE void prefetch_warps(const WgSm *sm, uint64_t until) {
    wg_prefetch(&sm->readiness, sizeof sm->readiness + sizeof sm->subcores);
    const uint64_t due = wg_seats_ready_before(&sm->readiness, until);
    WG_FOR_BITS_IN(seat, due) {
        wg_prefetch_warp(warp_in_seat(sm, seat));
    }
    WG_FOR_BITS_IN(seat, due) {
        const WgResidentWarp *warp = warp_in_seat(sm, seat);
        wg_prefetch_operands(warp, &warp->code[warp->state.pc]);
    }
}

/* Issues from `first` on, until the window ends, an event is due, or `until` comes. Returns a cycle
 * before which nothing more can issue. */
WG_WIDE_INLINE uint64_t run_window(Turn turn, const uint8_t lines[WG_SEATS], uint64_t first,
                                   uint64_t until, uint64_t epoch_end) {
    WgSm *sm = turn.sm;
    WgReadiness *readiness = &sm->readiness;
    const uint64_t window = readiness->window, last = WG_MIN(until, window + WG_WINDOW_TICKS);
    uint32_t tick = (uint32_t)(first - window);
    for (; sm->fault.status == WG_OK; tick++) {
        const uint64_t end = WG_MIN(last, WG_MAX(sm->agenda.next_cycle, window));
        uint64_t candidates = wg_survey(readiness, lines, &tick, (uint32_t)(end - window));
        if (candidates == 0) {
            break;
        }
        turn.now = window + tick;
        do {
            const uint32_t shift = (uint32_t)__builtin_ctzll(candidates) & (0U - WG_SUBCORE_WARPS);
            const uint32_t own = (uint16_t)(candidates >> shift);
            candidates ^= (uint64_t)own << shift;
            turn.subcore = shift / WG_SUBCORE_WARPS;
            take_turn(turn, own, epoch_end);
        } while (candidates != 0);
    }
    return tick < WG_LATER
               ? window + tick
               : wg_readiness_next_cycle(readiness, wg_seats_ready_before(readiness, UINT64_MAX));
}

WG_WIDE_INLINE void run_cycles(WgSm *sm, uint64_t until, uint64_t epoch_end, bool is_watched) {
    WgExecution run;
    WgBankMemo memo;
    _Alignas(WG_HOST_LINE_BYTES) uint8_t lines[WG_SEATS];
    WgReadiness *readiness = &sm->readiness;
    run.trap = WG_TRAP_NONE;
    wg_bank_memo_clear(&memo);
    prefetch_warps(sm, until);
    for (uint32_t index = 0; index < WG_SUBCORES; index++) {
        wg_list_line(lines, index, &sm->subcores[index].scheduler);
    }
    for (uint64_t now = wg_sm_next_cycle(sm); now < until && sm->fault.status == WG_OK;
         now = wg_sm_next_cycle(sm)) {
        if (sm->agenda.next_cycle == now) {
            wg_agenda_run(sm, now);
        }
        const uint64_t first = WG_MAX(sm->next_issue, readiness->window + readiness->counted);
        if (first >= WG_MIN(until, sm->agenda.next_cycle)) {
            sm->next_issue = first;
            continue;
        }
        if (first - readiness->window >= WG_WINDOW_TICKS) {
            wg_move_window(readiness, first);
        }
        sm->next_issue =
            run_window((Turn){sm, 0, &run, &memo, 0, is_watched}, lines, first, until, epoch_end);
    }
}

WG_WIDE static void run_timed(WgSm *sm, uint64_t until, uint64_t epoch_end) {
    if (sm->watch != NULL) {
        run_cycles(sm, until, epoch_end, true);
    } else {
        run_cycles(sm, until, epoch_end, false);
    }
}

#endif
