/* A warp's scoreboards, and its account of where each of its cycles went.
 *
 * Every cycle before `charged_until` has been charged to exactly one stall reason. A wait is
 * charged as soon as its end is known, so that is also when the warp can next issue. */
#ifndef WG_CHIP_SCOREBOARD_H
#define WG_CHIP_SCOREBOARD_H

#include "sim/api/base.h"
#include "sim/api/counters.h"
#include "sim/isa/instruction.h"

/* Beside the six that code names, one holds every instruction behind a fence. The last,
 * WG_NO_SCOREBOARD, takes what code does not wait for, and holds only the warp's end. */
enum { WG_FENCE_SCOREBOARD = WG_SCOREBOARDS, WG_ALL_SCOREBOARDS = 0xff };

/* What each issue uses comes last, next to the rest of its warp's. */
typedef struct {
    uint64_t wait_ends[WG_STALL_COUNT]; /* of the latest charge to each reason */
    uint64_t started_at;
    uint64_t returned_at;                      /* the last pass of its latest load that missed */
    uint32_t unanswered[WG_NO_SCOREBOARD + 1]; /* holds whose end is not known yet */
    uint64_t clear_at[WG_NO_SCOREBOARD + 1];
    uint64_t charged_until;
    uint8_t reasons[WG_NO_SCOREBOARD + 1];
    uint8_t unanswered_set;
} WgScoreboards;

static inline void wg_charge(WgScoreboards *boards, WgStall reason, uint64_t until,
                             WgCounters *counters) {
    if (until > boards->charged_until) {
        counters->stall_cycles[reason] += until - boards->charged_until;
        boards->charged_until = boards->wait_ends[reason] = until;
    }
}

/* The same without a branch, where only a live session would ask when the wait ends. */
WG_INLINE void wg_charge_quickly(WgScoreboards *boards, WgStall reason, uint64_t until,
                                 WgCounters *counters, bool is_watched) {
    if (is_watched) {
        wg_charge(boards, reason, until, counters);
        return;
    }
    until = WG_MAX(until, boards->charged_until);
    counters->stall_cycles[reason] += until - boards->charged_until;
    boards->charged_until = until;
}

static inline bool wg_scoreboard_is_set(const WgScoreboards *boards, uint32_t board, uint64_t now) {
    return boards->unanswered[board] != 0 || boards->clear_at[board] > now;
}

static inline void wg_scoreboard_hold(WgScoreboards *boards, uint32_t board, WgStall reason,
                                      uint64_t until) {
    if (until > boards->clear_at[board]) {
        boards->clear_at[board] = until;
        if ((boards->unanswered_set >> board & 1) == 0) {
            boards->reasons[board] = (uint8_t)reason;
        }
    }
}

/* Holds until wg_scoreboard_answer says when. */
void wg_scoreboard_await(WgScoreboards *boards, uint32_t board, WgStall reason);
void wg_scoreboard_answer(WgScoreboards *boards, uint32_t board, uint64_t cycle);

/* Of a set of scoreboards that are all answered, the last to clear: the one that a warp is really
 * waiting for. The fence's is always among them. */
WG_INLINE uint32_t wg_last_to_clear(const WgScoreboards *boards, uint32_t set) {
    uint64_t latest = boards->clear_at[WG_FENCE_SCOREBOARD] * 8 + 7 - WG_FENCE_SCOREBOARD;
    WG_FOR_BITS_IN(board, set) {
        const uint64_t key = boards->clear_at[board] * 8 + 7 - board; /* the first wins a tie */
        latest = WG_MAX(latest, key);
    }
    return ~(uint32_t)latest % 8;
}

#endif
