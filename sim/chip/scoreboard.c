#include "sim/chip/scoreboard.h"

void wg_scoreboard_hold(WgScoreboards *boards, uint32_t board, WgStall reason, uint64_t until) {
    if (until > boards->clear_at[board]) {
        boards->clear_at[board] = until;
        if (boards->unanswered[board] == 0) {
            boards->reasons[board] = (uint8_t)reason;
        }
    }
}

void wg_scoreboard_await(WgScoreboards *boards, uint32_t board, WgStall reason) {
    boards->unanswered[board]++;
    boards->unanswered_set |= (uint8_t)(1U << board);
    boards->reasons[board] = (uint8_t)reason;
}

void wg_scoreboard_answer(WgScoreboards *boards, uint32_t board, uint64_t cycle) {
    boards->clear_at[board] = WG_MAX(boards->clear_at[board], cycle);
    if (--boards->unanswered[board] == 0) {
        boards->unanswered_set &= (uint8_t) ~(1U << board);
    }
}

bool wg_scoreboards_wait(WgScoreboards *boards, uint32_t set, bool is_draining,
                         WgCounters *counters) {
    if ((boards->unanswered_set & set) != 0) {
        return false;
    }
    /* The last to clear is the one that the warp is really waiting for. */
    uint64_t until = 0;
    WgStall reason = WG_STALL_DRAIN;
    WG_FOR_BITS_IN(board, set) {
        if (boards->clear_at[board] > until) {
            until = boards->clear_at[board];
            reason = boards->reasons[board];
        }
    }
    wg_charge(boards, is_draining ? WG_STALL_DRAIN : reason, until, counters);
    return true;
}
