/* An SM's cycle: each sub-core chooses a warp, executes its instruction, and books its cost. A file
 * for each width of the host's vectors includes it. */
#ifndef WG_CHIP_ISSUE_H
#define WG_CHIP_ISSUE_H

#include "sim/chip/diagnosis.h"
#include "sim/chip/effects.h"
#include "sim/chip/shortcuts.h"
#include "sim/chip/survey.h"
#include "sim/chip/warm_up.h"
#include "sim/chip/watch.h"

/* What an instruction that no lane runs does, in place of its needs. */
enum { IDLES = WG_NEEDS_ALL + 1, PADS };

/* What lasts while an SM runs. */
typedef struct {
    WgExecution run; /* whose cycle is the present one */
    WgBankMemo memo;
    _Alignas(WG_HOST_LINE_BYTES) uint8_t lines[WG_SEATS];
    uint64_t epoch_end;
    WgWarmUp *next;
} Shift;

WG_INLINE void charge_delay(WgSm *sm, WgResidentWarp *warp, const WgInstruction *in, uint32_t seat,
                            uint64_t now) {
    const uint64_t waited = now - warp->boards.charged_until;
    const WgIssueDelay delay = wg_take_delay(&sm->readiness, seat, waited);
    WgTally *tallies = warp->tenant->tallies;
    uint64_t *stall_cycles = wg_counters_of(warp)->stall_cycles;
    stall_cycles[in->throttle] += delay.pipe_busy;
    stall_cycles[WG_STALL_DISPATCH_STALL] += delay.dispatcher_busy;
    stall_cycles[WG_STALL_NOT_SELECTED] += waited - delay.pipe_busy - delay.dispatcher_busy;
    if (tallies != NULL) {
        const uint64_t cycles = now + 1 - warp->issued_until;
        tallies[warp->issued_pc].cycles_after += cycles;
        tallies[warp->state.pc].cycles_before += cycles;
        tallies[warp->state.pc].issues++;
    }
    warp->issued_until = now + 1;
    warp->issued_pc = warp->state.pc;
    /* These cycles are counted with the instruction's work. */
    warp->boards.charged_until = now + in->fixed_stall;
}

/* What a slow instruction or a special function takes beside its pipe and the banks. */
WG_WIDE_INLINE void occupy_more(WgSm *sm, uint32_t subcore, const WgInstruction *in, uint64_t now) {
    if (in->is_slow) {
        const bool reads_at_once = (in->bank_turns[0] | in->bank_turns[1]) < 2;
        wg_hold(&sm->readiness, wg_seat(subcore, WG_DISPATCHER), now,
                now + sm->pipe_holds[in->pipe][true] - reads_at_once);
    }
    if (in->pipe == WG_PIPE_SFU) {
        wg_hold(&sm->readiness, wg_seat(subcore, WG_DISPATCHER), now,
                now + sm->machine->pipes_sfu_dispatch);
        wg_lsu_send_other(&sm->lsu, subcore, now);
    }
}

WG_WIDE_INLINE void occupy_units(WgSm *sm, uint32_t subcore, WgResidentWarp *warp,
                                 const WgInstruction *in, uint64_t now) {
    const uint32_t first_seat = wg_seat(subcore, 0);
    wg_set_cycle_quickly(&sm->readiness, &sm->readiness.free, first_seat + in->pipe,
                         now + sm->pipe_holds[in->pipe][in->is_slow]);
    if (__builtin_expect(in->occupies_more, 0)) {
        occupy_more(sm, subcore, in, now);
    }
    const uint32_t lost = wg_register_file_read(&sm->register_files[subcore], warp->state.registers,
                                                in, now, wg_counters_of(warp));
    if (__builtin_expect(lost != 0 || sm->tensor_queue.free_at > now, 0)) {
        uint32_t dispatch = 1 + lost;
        if (sm->tensor_queue.free_at > now && in->pipe <= WG_PIPE_SFU) {
            dispatch = WG_MAX(dispatch, sm->tensor_queue.issue_interval);
        }
        wg_hold(&sm->readiness, first_seat + WG_DISPATCHER, now, now + dispatch);
    }
}

WG_INLINE void charge_branch(WgSm *sm, WgResidentWarp *warp, const WgExecution *run,
                             bool is_watched) {
    const bool rejoins = run->instruction->opcode == WG_OP_BSYNC;
    /* With ||, GCC reads all three as one word, which has to wait for the stores to its bytes. */
    if ((run->jumped | run->switched | run->diverged | rejoins) != 0) {
        wg_charge_quickly(&warp->boards, WG_STALL_BRANCH_RESOLVING,
                          warp->boards.charged_until + wg_resolve_flow(sm, run),
                          wg_counters_of(warp), is_watched);
        wg_counters_of(warp)->counts[WG_COUNTER_DIVERGENT_BRANCHES] += run->diverged;
    }
}

WG_INLINE void run_handler(WgSm *sm, WgResidentWarp *warp, WgExecution *run) {
    run->environment = &wg_grid_of(sm, warp)->environment;
    run->place = &warp->place;
    run->jumped = run->diverged = run->switched = run->searched = false;
    if (run->lanes != 0) {
        run->instruction->handler(run);
    }
}

/* After its handler. Returns whether the warp simply goes on. */
WG_WIDE_INLINE bool take_effect(WgSm *sm, WgResidentWarp *warp, WgExecution *run, bool is_watched) {
    const WgInstruction *in = run->instruction;
    charge_branch(sm, warp, run, is_watched);
    if (run->trap != WG_TRAP_NONE) {
        wg_sm_fail_trap(sm, warp, run);
    } else if (in->effect == WG_EFFECT_NONE || in->effect == WG_EFFECT_FLOW) {
        wg_hold_for_pipe(sm, warp, in, run->cycle);
    } else if (in->effect != WG_EFFECT_BARRIER || warp->state.active != 0) {
        wg_apply_effect(sm, warp, run);
    }
    return wg_simply_goes_on(warp, run);
}

/* Returns the warp's next instruction, or NULL if it has more to wait for. */
WG_WIDE_INLINE const WgInstruction *execute(WgSm *sm, WgResidentWarp *warp, const WgInstruction *in,
                                            Shift *shift, bool is_watched) {
    WgExecution *run = &shift->run;
    const uint32_t active = warp->state.active, live = warp->state.live;
    const uint32_t lanes = active & wg_condition(&warp->state, in->guard);
    wg_work_add(&warp->tenant->work, &in->work, active, lanes);
    warp->state.pc++;
    run->warp = &warp->state;
    run->instruction = in;
    run->lanes = lanes;
    if (is_watched) {
        warp->boards.wait_ends[WG_STALL_SELECTED] = run->cycle + 1;
        warp->boards.wait_ends[WG_STALL_WAIT] = warp->boards.charged_until;
        run_handler(sm, warp, run);
        wg_watch_issue(sm->watch, warp, run, active, live);
    }
    const uint32_t idle = in->effect == WG_EFFECT_ACCESS ? PADS : IDLES;
    const uint32_t needs = is_watched && in->needs == WG_NEEDS_LANES ? WG_NEEDS_ALL : in->needs;
    switch (lanes != 0 ? needs : idle) {
    case IDLES:
        if (in->control.write_scoreboard != WG_NO_SCOREBOARD) {
            wg_hold_in_vain(sm, warp, in, run->cycle);
        }
        break;
    case PADS:
        wg_sm_pad(sm, warp, in, run->cycle);
        break;
    case WG_NEEDS_LANES:
        in->handler(run);
        wg_hold_for_pipe(sm, warp, in, run->cycle);
        break;
    case WG_NEEDS_SHORTCUT:
        take_shortcut(sm, warp, run, &shift->memo);
        break;
    case WG_NEEDS_TARGET:
        if (!is_watched && lanes == active) {
            warp->state.pc = in->target;
            wg_charge_quickly(&warp->boards, WG_STALL_BRANCH_RESOLVING,
                              warp->boards.charged_until + sm->machine->sm_branch_latency,
                              wg_counters_of(warp), false);
            wg_hold_for_pipe(sm, warp, in, run->cycle);
            return &warp->code[in->target];
        }
        /* fall through */
    case WG_NEEDS_LAUNCH:
    case WG_NEEDS_ALL:
        if (!is_watched) {
            run_handler(sm, warp, run);
        }
        return take_effect(sm, warp, run, is_watched) ? &warp->code[warp->state.pc] : NULL;
    default:
        __builtin_unreachable();
    }
    return in + 1;
}

/* A cycle's sets of places. */
typedef struct {
    uint64_t candidates, issuing, yielding;
} Ballot;

/* L1 may have filled since the survey. Returns the choice that replaces `place`, if any. */
WG_WIDE_INLINE uint64_t avoid_l1(WgSm *sm, const Shift *shift, uint64_t place, Ballot *ballot) {
    const uint64_t own = ballot->candidates & wg_line_of((uint32_t)__builtin_ctzll(place));
    const uint64_t other =
        wg_schedulers_prefer(&sm->schedulers, wg_close_pipe(&sm->readiness, &sm->schedulers,
                                                            WG_PIPE_GLOBAL, own, shift->epoch_end));
    ballot->issuing ^= place ^ other;
    return other;
}

/* `place` is a set of one. */
WG_WIDE_INLINE void take_turn(WgSm *sm, Shift *shift, uint64_t place, Ballot *ballot,
                              bool is_watched) {
    if (__builtin_expect(wg_l1_is_full(&sm->l1), 0)) {
        place = avoid_l1(sm, shift, place, ballot);
        if (place == 0) {
            return;
        }
    }
    const uint32_t seat = sm->schedulers.seats[__builtin_ctzll(place)];
    WgResidentWarp *warp = &sm->warps[wg_slot_of_seat(seat)];
    wg_prefetch(warp->state.predicates, 1);
    const WgInstruction *in = &warp->code[warp->state.pc];
    const uint64_t now = shift->run.cycle;
    charge_delay(sm, warp, in, seat, now);
    ballot->yielding |= place * in->control.yield;
    occupy_units(sm, seat / WG_SUBCORE_WARPS, warp, in, now);
    const WgInstruction *next = execute(sm, warp, in, shift, is_watched);
    if (next == NULL) {
        wg_withdraw(&sm->readiness, seat);
        wg_await_others(sm, warp, &shift->run);
    } else if (wg_warp_await_instruction(sm, warp, seat, next, is_watched)) {
        wg_prefetch_operands(warp, next);
        if (next->shortcut >= WG_SHORTCUT_GLOBAL_LOAD) {
            wg_warm_up_for_access(sm, warp, next);
        }
    } else {
        wg_withdraw(&sm->readiness, seat);
    }
}

WG_WIDE_INLINE void run_cycle(WgSm *sm, Shift *shift, uint64_t candidates, bool is_watched) {
    uint64_t places = wg_schedulers_prefer(&sm->schedulers, candidates);
    Ballot ballot = {candidates, places, 0};
    do {
        take_turn(sm, shift, places & (0 - places), &ballot, is_watched);
        places &= places - 1;
    } while (places != 0);
    wg_schedulers_note(&sm->schedulers, ballot.issuing, ballot.yielding);
}

/* Issues from `first` on, until the window ends, an event is due, or `until` comes. Returns a cycle
 * before which nothing more can issue. */
WG_WIDE_INLINE uint64_t run_window(WgSm *sm, Shift *shift, uint64_t first, uint64_t until,
                                   bool is_watched) {
    WgReadiness *readiness = &sm->readiness;
    const uint64_t last = WG_MIN(until, readiness->window + WG_WINDOW_TICKS);
    uint32_t tick = (uint32_t)(first - readiness->window);
    for (; sm->fault.status == WG_OK; tick++) {
        const uint64_t window = readiness->window;
        const uint64_t end = WG_MIN(last, WG_MAX(sm->agenda.next_cycle, window));
        const uint64_t candidates =
            wg_survey(readiness, shift->lines, &tick, (uint32_t)(end - window));
        if (candidates == 0) {
            break;
        }
        shift->run.cycle = window + tick;
        run_cycle(sm, shift, candidates, is_watched);
        if (shift->next->sm != NULL) {
            wg_warm_up_step(shift->next);
        }
    }
    return tick < WG_LATER ? readiness->window + tick : wg_readiness_next_cycle(readiness);
}

WG_WIDE_INLINE void run_cycles(WgSm *sm, uint64_t until, uint64_t epoch_end, WgWarmUp *next,
                               bool is_watched) {
    Shift shift;
    WgReadiness *readiness = &sm->readiness;
    shift.run.trap = WG_TRAP_NONE;
    shift.epoch_end = epoch_end;
    shift.next = next;
    wg_bank_memo_clear(&shift.memo);
    wg_list_lines(shift.lines, &sm->schedulers);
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
        sm->next_issue = run_window(sm, &shift, first, until, is_watched);
    }
}

WG_WIDE static void run_timed(WgSm *sm, uint64_t until, uint64_t epoch_end, WgWarmUp *next) {
    if (sm->watch != NULL) {
        run_cycles(sm, until, epoch_end, next, true);
    } else {
        run_cycles(sm, until, epoch_end, next, false);
    }
}

#endif
