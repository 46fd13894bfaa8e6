/* An SM's round in a functional run: each warp in turn runs until it has to wait. A file for each
 * width of the host's vectors includes it. */
#ifndef WG_CHIP_UNTIMED_H
#define WG_CHIP_UNTIMED_H

#include "sim/chip/diagnosis.h"
#include "sim/chip/effects.h"
#include "sim/chip/observation.h"
#include "sim/chip/shortcuts.h"
#include "sim/chip/warm_up.h"

enum { PREFETCHED_ROWS = 16 };

/* Returns whether the warp simply goes on. */
WG_INLINE bool finish_untimed(WgSm *sm, WgResidentWarp *warp, WgExecution *run) {
    const uint32_t only_take_time = 1U << WG_EFFECT_NONE | 1U << WG_EFFECT_SPECIAL |
                                    1U << WG_EFFECT_CONSTANT | 1U << WG_EFFECT_UNIFORM_CONSTANT |
                                    1U << WG_EFFECT_SHUFFLE | 1U << WG_EFFECT_FLOW;
    const WgEffect effect = run->instruction->effect;
    if (run->diverged) {
        wg_counters_of(warp)->counts[WG_COUNTER_DIVERGENT_BRANCHES]++;
    }
    if (run->trap != WG_TRAP_NONE) {
        wg_sm_fail_trap(sm, warp, run);
    } else if ((only_take_time >> effect & 1) == 0 &&
               (effect != WG_EFFECT_BARRIER || warp->state.active != 0)) {
        wg_apply_effect(sm, warp, run);
    }
    return wg_simply_goes_on(warp, run);
}

/* Accounts for a straight run of instructions, up to just before `end`. */
WG_WIDE_INLINE void settle(WgResidentWarp *warp, const WgInstruction *first,
                           const WgInstruction *end) {
    WgPackedWork *work = &warp->tenant->work;
    const uint64_t common = end->common_before - first->common_before;
    work->common += common;
    work->rare += end->rare_before - first->rare_before;
    work->lanes += (uint16_t)common * (uint64_t)__builtin_popcount(warp->state.active);
    warp->boards.charged_until += end->clock_before - first->clock_before;
}

/* Runs at most `budget` instructions, for as long as none needs the warp's PC or clock, and returns
 * how many. It stops after one that traps. */
WG_WIDE_INLINE uint32_t run_freely(WgSm *sm, WgResidentWarp *warp, WgExecution *run,
                                   uint32_t budget, bool is_observed) {
    const WgInstruction *in = &warp->code[warp->state.pc], *first = in;
    uint32_t left = budget;
    do {
        if (is_observed && !in->is_unobserved) {
            break;
        }
        const uint32_t lanes = warp->state.active & wg_condition(&warp->state, in->guard);
        run->instruction = in;
        run->lanes = lanes;
        if (lanes == 0) {
            in++;
        } else if (in->needs == WG_NEEDS_LANES) {
            warp->tenant->work.lanes += in->work.lanes * (uint32_t)__builtin_popcount(lanes);
            in++->handler(run);
        } else if (in->needs == WG_NEEDS_SHORTCUT) {
            if (!try_shortcut(sm, warp, run, NULL)) {
                break;
            }
            in++;
        } else if (in->needs == WG_NEEDS_LAUNCH) {
            in->handler(run);
            warp->tenant->work.lanes += in++->work.lanes * (uint32_t)__builtin_popcount(lanes);
            if (run->trap != WG_TRAP_NONE) {
                left--;
                break;
            }
        } else if (in->needs == WG_NEEDS_TARGET && lanes == warp->state.active) {
            settle(warp, first, in + 1);
            first = in = &warp->code[in->target];
        } else {
            break;
        }
    } while (--left > 0 && (warp->boards.unanswered_set & in->control.wait_mask) == 0);
    settle(warp, first, in);
    warp->state.pc = (uint32_t)(in - warp->code);
    warp->issued_pc = (uint32_t)(run->instruction - warp->code);
    if (run->trap != WG_TRAP_NONE) {
        run->cycle = warp->boards.charged_until - wg_untimed_cycles(run->instruction);
        wg_sm_fail_trap(sm, warp, run);
    }
    return budget - left;
}

/* Runs any one instruction, and returns whether the warp simply goes on. */
WG_WIDE_INLINE bool take_step(WgSm *sm, WgResidentWarp *warp, WgExecution *run,
                              const WgInstruction *in, bool is_observed) {
    const uint32_t active = warp->state.active;
    warp->issued_pc = warp->state.pc;
    run->instruction = in;
    run->cycle = warp->boards.charged_until;
    warp->boards.charged_until += wg_untimed_cycles(in);
    const uint32_t lanes = wg_begin_execution(run, &warp->state, in);
    wg_work_add(&warp->tenant->work, &in->work, active, lanes);
    if (lanes != 0 && (is_observed || !WG_HAS_SHORTCUT(in))) {
        in->handler(run);
    }
    if (is_observed) {
        WG_TELL_OF_BLOCK(sm, warp->block, execute, run);
    }
    if (lanes != 0 && WG_HAS_SHORTCUT(in)) {
        take_shortcut(sm, warp, run, NULL);
        return true;
    }
    return lanes == 0 || finish_untimed(sm, warp, run);
}

WG_INLINE bool can_go_on(const WgSm *sm, const WgResidentWarp *warp, uint32_t budget) {
    return budget > 0 && sm->fault.status == WG_OK &&
           (warp->boards.unanswered_set & wg_boards_awaited_by(&warp->code[warp->state.pc])) == 0;
}

/* Runs a warp until it has to wait, and returns what is left of `budget`. Its clock only moves on,
 * so that a loop that watches it ends. */
WG_WIDE_INLINE uint32_t run_warp(WgSm *sm, WgResidentWarp *warp, WgExecution *run, uint32_t budget,
                                 bool is_observed) {
    run->warp = &warp->state;
    run->environment = &wg_grid_of(sm, warp)->environment;
    run->place = &warp->place;
    run->cycle = warp->boards.charged_until;
    do {
        if (!is_observed || warp->code[warp->state.pc].is_unobserved) {
            budget -= run_freely(sm, warp, run, budget, is_observed);
            if (!can_go_on(sm, warp, budget)) {
                break;
            }
        }
        budget--;
        if (!take_step(sm, warp, run, &warp->code[warp->state.pc], is_observed)) {
            wg_await_others(sm, warp, run);
            return budget;
        }
    } while (can_go_on(sm, warp, budget));
    wg_warp_proceed(sm, warp);
    return budget;
}

/* Since its last round, other SMs have pushed them out of the host's cache. */
WG_INLINE void prefetch_registers(const WgResidentWarp *warp) {
    const uint32_t rows = WG_MIN(warp->tenant->grid->kernel->registers, PREFETCHED_ROWS);
    for (uint32_t row = 0; row < rows; row++) {
        wg_prefetch(warp->state.registers[row], sizeof(WgRow));
    }
}

/* Warps that pass a barrier go on in the same round, while the SM is in the host's cache. */
WG_WIDE_INLINE void run_round(WgSm *sm, uint32_t instructions, bool is_cold, bool is_observed) {
    WgExecution run;
    run.trap = WG_TRAP_NONE;
    wg_agenda_run_untimed(sm, sm->runnable_slots == 0);
    WG_FOR_BITS_IN(slot, is_cold ? sm->runnable_slots : 0) {
        wg_prefetch_warp(&sm->warps[slot]);
    }
    uint32_t spent[WG_MAX_SM_WARPS] = {0};
    uint64_t unspent = UINT64_MAX, later = UINT64_MAX,
             unseen = is_cold ? UINT64_MAX : 0; /* sets of slots */
    while ((sm->runnable_slots & unspent) != 0 && sm->fault.status == WG_OK) {
        const uint64_t able = sm->runnable_slots & unspent;
        const uint32_t slot = (uint32_t)__builtin_ctzll((able & later) != 0 ? able & later : able);
        later = UINT64_MAX << 1 << slot;
        sm->runnable_slots &= ~(UINT64_C(1) << slot);
        if ((able & later & unseen) != 0) {
            const uint32_t next = (uint32_t)__builtin_ctzll(able & later & unseen);
            unseen &= ~(UINT64_C(1) << next);
            prefetch_registers(&sm->warps[next]);
        }
        spent[slot] = instructions -
                      run_warp(sm, &sm->warps[slot], &run, instructions - spent[slot], is_observed);
        unspent &= ~((uint64_t)(spent[slot] == instructions) << slot);
    }
    sm->next_issue = sm->runnable_slots != 0 ? 0 : UINT64_MAX;
}

WG_WIDE static void run_untimed(WgSm *sm, uint32_t instructions, bool is_cold) {
    if (sm->observer != NULL) {
        run_round(sm, instructions, is_cold, true);
    } else {
        run_round(sm, instructions, is_cold, false);
    }
}

#endif
