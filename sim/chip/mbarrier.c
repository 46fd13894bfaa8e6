#include "sim/chip/mbarrier.h"

#include "sim/chip/observation.h"
#include "sim/chip/warp_pool.h"

typedef struct {
    uint8_t *mbarrier;
    WgMbarrierSignal signal;
} LateSignal;

typedef struct {
    const uint8_t *mbarriers[WG_LANES];
    uint32_t lanes;
    uint32_t parities; /* the lanes that wait for the end of an odd phase */
    uint64_t earliest;
    uint8_t slot, predicate, board;
} Check;

uint8_t *wg_mbarrier_locate(const WgGrid *grid, const WgResidentBlock *block, uint32_t address) {
    if (block == NULL) {
        return NULL;
    }
    const uint64_t offset = address - (block->rank << WG_SHARED_RANK_SHIFT) - grid->shared_first;
    return offset % sizeof(uint64_t) == 0 && offset + sizeof(uint64_t) <= grid->shared_span
               ? block->shared + offset
               : NULL;
}

/* Writes the check's predicate, and returns the lanes for which it failed. */
static uint32_t evaluate(WgSm *sm, const Check *check) {
    uint32_t parities = 0;
    WG_FOR_BITS_IN(lane, check->lanes) {
        parities |= (uint32_t)wg_mbarrier_parity(wg_mbarrier_load(check->mbarriers[lane])) << lane;
    }
    const uint32_t passed = (parities ^ check->parities) & check->lanes;
    uint32_t *predicate = &sm->warps[check->slot].state.predicates[check->predicate];
    if (check->predicate != WG_PT) {
        *predicate = (*predicate & ~check->lanes) | passed;
    }
    WG_FOR_BITS_IN(lane, sm->observer != NULL ? passed : 0) {
        const WgResidentWarp *warp = &sm->warps[check->slot];
        WG_TELL_OF_BLOCK(sm, warp->block, pass_mbarrier, wg_warp_number(warp),
                         (uint32_t)(check->mbarriers[lane] - sm->blocks[warp->block].shared));
    }
    return check->lanes & ~passed;
}

static void resume(WgSm *sm, const Check *check, uint64_t cycle) {
    evaluate(sm, check);
    sm->waits.suspended &= ~(UINT64_C(1) << check->slot);
    wg_warp_answer(sm, wg_ticket(check->slot, check->board), WG_MAX(cycle, check->earliest));
}

static void time_out(WgSm *sm, const WgEvent *event) {
    resume(sm, WG_PAYLOAD(const Check, event), event->cycle + 1);
}

/* Each warp's check goes through the data path again, so they wake one after another. */
static void wake(WgSm *sm, const uint8_t *mbarrier, uint64_t ended_at) {
    uint64_t cycle = ended_at;
    WG_FOR_BITS_IN(slot, sm->waits.suspended) {
        WgMbarrierWait *wait = &sm->waits.by_slot[slot];
        if (wait->mbarrier == mbarrier) {
            const Check check = *WG_PAYLOAD(const Check, wait->time_out);
            wg_agenda_cancel(sm, wait->time_out);
            resume(sm, &check, cycle + sm->machine->mbarrier_wake_latency);
            cycle += sm->machine->mbarrier_check_interval;
            wg_lsu_occupy(&sm->lsu, sm->machine->mbarrier_check_interval, ended_at);
        }
    }
}

uint64_t wg_mbarrier_signal(WgSm *sm, uint8_t *mbarrier, WgMbarrierSignal signal, uint64_t cycle) {
    const uint64_t before = wg_mbarrier_load(mbarrier), after = wg_mbarrier_after(before, signal);
    wg_mbarrier_store(mbarrier, after);
    sm->waits.failing = sm->waits.failures = sm->waits.judged = 0;
    if (wg_mbarrier_parity(before) != wg_mbarrier_parity(after)) {
        if (sm->observer != NULL) {
            wg_observe_phase_end(sm, mbarrier);
        }
        wake(sm, mbarrier, cycle);
    }
    return before;
}

static void signal_late(WgSm *sm, const WgEvent *event) {
    const LateSignal *late = WG_PAYLOAD(const LateSignal, event);
    wg_mbarrier_signal(sm, late->mbarrier, late->signal, event->cycle);
}

void wg_mbarrier_signal_at(WgSm *sm, uint32_t place, uint8_t *mbarrier, WgMbarrierSignal signal,
                           uint64_t cycle) {
    WgEvent *event = wg_agenda_add(sm, place, signal_late);
    if (event != NULL) {
        *WG_PAYLOAD(LateSignal, event) = (LateSignal){mbarrier, signal};
        wg_agenda_schedule(sm, event, cycle);
    }
}

void wg_mbarrier_check(WgSm *sm, WgResidentWarp *warp, const WgAccess *access,
                       uint8_t *const host[WG_LANES], uint64_t cycle) {
    const WgInstruction *in = access->instruction;
    const uint64_t member = UINT64_C(1) << warp->place.slot;
    /* A warp has one suspension at a time, and none while other lanes of it could run and arrive.
     */
    const bool may_suspend = (in->system.async & WG_ASYNC_SUSPEND) != 0 &&
                             (sm->waits.suspended & member) == 0 && warp->state.runnable == 0;
    /* Making room may signal, so it comes before the check. */
    if (may_suspend && !wg_agenda_make_room(sm)) {
        return;
    }
    Check check = {.lanes = access->lanes,
                   .earliest = cycle,
                   .slot = (uint8_t)warp->place.slot,
                   .predicate = in->predicate_results[0],
                   .board = in->control.write_scoreboard};
    for (uint32_t lane = 0; lane < WG_LANES; lane++) {
        check.mbarriers[lane] = host[lane];
        check.parities |= access->data[0][lane] >> 31 << lane;
    }
    const uint32_t failed = evaluate(sm, &check);
    wg_scoreboard_hold(&warp->boards, check.board, WG_STALL_LONG_SCOREBOARD, cycle);
    if (failed == 0) {
        sm->waits.failing &= ~member;
        return;
    }
    WgMbarrierWait *wait = &sm->waits.by_slot[check.slot];
    wait->in_a_row = (sm->waits.failing & member) != 0 ? wait->in_a_row + 1 : 1;
    wait->number = ++sm->waits.failures;
    sm->waits.failing |= member;
    if ((sm->waits.suspended & member) == 0) {
        wait->mbarrier = host[wg_first_lane(failed)];
        wait->pc = warp->issued_pc;
    }
    if (may_suspend) {
        wait->time_out = wg_agenda_add(sm, warp->block, time_out);
        *WG_PAYLOAD(Check, wait->time_out) = check;
        wg_agenda_schedule(sm, wait->time_out, cycle + sm->machine->mbarrier_suspension);
        wg_scoreboard_await(&warp->boards, check.board, WG_STALL_LONG_SCOREBOARD);
        sm->waits.suspended |= member;
    }
}
