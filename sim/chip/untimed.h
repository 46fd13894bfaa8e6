/* An SM's round in a functional run: each warp in turn runs until it has to wait. A file for each
 * width of the host's vectors includes it. */
#ifndef WG_CHIP_UNTIMED_H
#define WG_CHIP_UNTIMED_H

#include "sim/chip/diagnosis.h"
#include "sim/chip/effects.h"
#include "sim/chip/observation.h"
#include "sim/chip/shortcuts.h"

/* Returns whether the warp simply goes on. */
WG_INLINE bool finish_untimed(WgSm *sm, WgResidentWarp *warp, WgExecution *run) {
    const uint32_t only_take_time = 1U << WG_EFFECT_NONE | 1U << WG_EFFECT_SPECIAL |
                                    1U << WG_EFFECT_CONSTANT | 1U << WG_EFFECT_UNIFORM_CONSTANT |
                                    1U << WG_EFFECT_SHUFFLE | 1U << WG_EFFECT_FLOW;
    const WgEffect effect = run->instruction->effect;
    wg_counters_of(warp)->counts[WG_COUNTER_DIVERGENT_BRANCHES] += run->diverged;
    if (run->trap != WG_TRAP_NONE) {
        wg_sm_fail_trap(sm, warp, run);
    } else if ((only_take_time >> effect & 1) == 0 &&
               (effect != WG_EFFECT_BARRIER || warp->state.active != 0)) {
        wg_apply_effect(sm, warp, run);
    }
    return wg_simply_goes_on(warp, run);
}

/* Runs a warp until it has to wait, and returns what is left of `budget`. Its clock only moves on,
 * so that a loop that watches it ends. */
WG_WIDE_INLINE uint32_t run_warp(WgSm *sm, WgResidentWarp *warp, WgExecution *run, uint32_t budget,
                                 bool is_observed) {
    WgScoreboards *boards = &warp->boards;
    uint64_t *counts = wg_counters_of(warp)->counts;
    const WgInstruction *in = &warp->code[warp->state.pc];
    run->warp = &warp->state;
    run->environment = &wg_grid_of(sm, warp)->environment;
    run->place = &warp->place;
    do {
        const uint32_t active = warp->state.active;
        warp->issued_pc = warp->state.pc;
        run->instruction = in;
        run->cycle = boards->charged_until;
        boards->charged_until += in->control.stall + 1U;
        budget--;
        const uint32_t lanes = wg_begin_execution(run, &warp->state, in);
        wg_count_work(counts, in, active, lanes);
        if (lanes != 0 && (is_observed || !WG_HAS_SHORTCUT(in))) {
            in->handler(run);
        }
        if (is_observed) {
            WG_TELL_OF_BLOCK(sm, warp->block, execute, run);
        }
        if (lanes == 0 || (in->effect <= WG_EFFECT_SHUFFLE && run->trap == WG_TRAP_NONE)) {
            in++;
            continue;
        }
        if (WG_HAS_SHORTCUT(in)) {
            take_shortcut(sm, warp, run, NULL);
        } else if (!finish_untimed(sm, warp, run)) {
            wg_await_others(sm, warp, run);
            return budget;
        }
        if (sm->fault.status != WG_OK) {
            break;
        }
        in = &warp->code[warp->state.pc];
    } while (budget > 0 && (boards->unanswered_set & wg_boards_awaited_by(in)) == 0);
    wg_warp_proceed(sm, warp);
    return budget;
}

/* Warps that pass a barrier go on in the same round, while the SM is in the host's cache. */
WG_WIDE_INLINE void run_round(WgSm *sm, uint32_t instructions, bool is_observed) {
    WgExecution run;
    run.trap = WG_TRAP_NONE;
    wg_agenda_run_untimed(sm, sm->runnable_slots == 0);
    uint32_t spent[WG_MAX_SM_WARPS] = {0};
    uint64_t unspent = UINT64_MAX, later = UINT64_MAX; /* sets of slots */
    while ((sm->runnable_slots & unspent) != 0 && sm->fault.status == WG_OK) {
        const uint64_t able = sm->runnable_slots & unspent;
        const uint32_t slot = (uint32_t)__builtin_ctzll((able & later) != 0 ? able & later : able);
        later = UINT64_MAX << 1 << slot;
        sm->runnable_slots &= ~(UINT64_C(1) << slot);
        spent[slot] = instructions -
                      run_warp(sm, &sm->warps[slot], &run, instructions - spent[slot], is_observed);
        unspent &= ~((uint64_t)(spent[slot] == instructions) << slot);
    }
    sm->next_issue = sm->runnable_slots != 0 ? 0 : UINT64_MAX;
}

WG_WIDE static void run_untimed(WgSm *sm, uint32_t instructions) {
    if (sm->observer != NULL) {
        run_round(sm, instructions, true);
    } else {
        run_round(sm, instructions, false);
    }
}

#endif
