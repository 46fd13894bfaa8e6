/* How an SM's resident warps wait and wake. No warp is ever polled: each waits either for a known
 * cycle in its scheduler, or for one of these calls. */
#ifndef WG_CHIP_WARP_POOL_H
#define WG_CHIP_WARP_POOL_H

#include "sim/chip/sm.h"

/* Waits for the scoreboards of the warp's next instruction and offers it to its scheduler. A warp
 * that has exited waits for all of them, and ends. */
void wg_warp_proceed(WgSm *sm, WgResidentWarp *warp);

static inline uint32_t wg_boards_awaited_by(const WgInstruction *instruction) {
    return instruction->control.wait_mask | 1U << WG_FENCE_SCOREBOARD;
}

/* Charges the wait for the scoreboards of the next instruction. False if one is unanswered. */
WG_INLINE bool wg_warp_await_boards(WgResidentWarp *warp, const WgInstruction *next,
                                    bool is_watched) {
    WgScoreboards *boards = &warp->boards;
    if ((boards->unanswered_set & wg_boards_awaited_by(next)) != 0) {
        warp->awaiting = WG_AWAITS_ANSWER;
        return false;
    }
    if (next->control.wait_mask != 0 ||
        boards->clear_at[WG_FENCE_SCOREBOARD] > boards->charged_until) {
        const uint32_t board = wg_last_to_clear(boards, next->control.wait_mask);
        wg_charge_quickly(boards, boards->reasons[board], boards->clear_at[board],
                          wg_counters_of(warp), is_watched);
    }
    warp->awaiting = WG_AWAITS_SCHEDULER;
    return true;
}

/* The same as wg_warp_proceed, in a timed run, for a warp that has not exited. Returns whether it
 * was offered. The caller brings the SM's next issue up to date. */
WG_WIDE_INLINE bool wg_warp_await_instruction(WgSm *sm, WgResidentWarp *warp, uint32_t seat,
                                              const WgInstruction *next, bool is_watched) {
    if (!wg_warp_await_boards(warp, next, is_watched)) {
        return false;
    }
    const uint32_t line = warp->state.pc / WG_FETCH_LINE_INSTRUCTIONS;
    if (line != warp->fetched_line) {
        const uint32_t named = wg_fetch_line(warp->tenant->code_hash, warp->state.pc);
        warp->fetched_line = line;
        wg_charge_quickly(&warp->boards, WG_STALL_NO_INSTRUCTION,
                          wg_fetch_code(&sm->fetch, sm->machine, named, warp->issued_until),
                          wg_counters_of(warp), is_watched);
    }
    wg_offer(&sm->readiness, seat, next->pipe, warp->boards.charged_until);
    return true;
}

/* It is in the warp's place too, on a line that the host may not have at hand. */
WG_INLINE uint32_t wg_slot_of(const WgSm *sm, const WgResidentWarp *warp) {
    return (uint32_t)(warp - sm->warps);
}

/* A ticket names a warp's scoreboard while the answer to it is on its way. */
static inline uint16_t wg_ticket(uint32_t slot, uint32_t board) {
    return (uint16_t)(slot * (WG_NO_SCOREBOARD + 1) + board);
}

static inline uint32_t wg_ticket_slot(uint16_t ticket) {
    return ticket / (WG_NO_SCOREBOARD + 1U);
}

/* The ticket may also be an event's. */
void wg_warp_answer(WgSm *sm, uint16_t ticket, uint64_t cycle);

/* One of a block's warps or events is over at `cycle`. If it was the last, so is the block. */
void wg_block_settle(WgSm *sm, uint32_t place, uint64_t cycle);

/* A warp reaches a block barrier at `now`, or its last lane exits. */
void wg_warp_arrive(WgSm *sm, WgResidentWarp *warp, bool waits, uint64_t now);
void wg_warp_exit(WgSm *sm, WgResidentWarp *warp, uint64_t now);

/* The two halves of the cluster barrier. */
void wg_warp_cluster_arrive(WgSm *sm, WgResidentWarp *warp, uint64_t now);
void wg_warp_cluster_wait(WgSm *sm, WgResidentWarp *warp);

/* Tells a block that its cluster's barrier opens at `cycle`. */
void wg_block_cluster_release(WgSm *sm, uint32_t place, uint64_t cycle);

/* Posts mail from the warp's latest instruction. NULL, with the SM stopped, if out of memory. */
WgMail *wg_warp_post(WgSm *sm, const WgResidentWarp *warp, WgMailKind kind, uint64_t cycle);

#endif
