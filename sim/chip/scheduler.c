#include "sim/chip/scheduler.h"

#include <string.h>

void wg_schedulers_init(WgSchedulers *schedulers, WgPolicy policy) {
    *schedulers = (WgSchedulers){.leaders = UINT64_MAX,
                                 .stays = policy == WG_POLICY_HARDWARE ? UINT64_MAX : 0,
                                 .rotates = policy == WG_POLICY_ROUND_ROBIN ? UINT64_MAX : 0,
                                 .policy = policy};
    schedulers->keeps = schedulers->stays;
    for (uint32_t place = 0; place < WG_SEATS; place++) {
        schedulers->seats[place] = (uint8_t)place;
    }
}

/* The set once `place` has gone to the end of its line, and those behind it have moved up. */
static uint64_t rotated(uint64_t set, uint32_t place) {
    const uint64_t moved = wg_line_of(place) & UINT64_MAX << place;
    return (set & ~moved) | (set >> 1 & moved & moved >> 1) |
           (set >> place & 1) << (place | (WG_SUBCORE_WARPS - 1));
}

static void set_leaders(WgSchedulers *schedulers, uint64_t leaders) {
    uint64_t followers = ~leaders;
    schedulers->leaders = leaders;
    for (uint32_t step = 0; step < WG_PEER_STEPS; step++) {
        schedulers->followers[step] = followers;
        followers &= followers << (1U << step);
    }
}

void wg_schedulers_admit(WgSchedulers *schedulers, uint32_t seat, uint32_t block) {
    if (schedulers->policy == WG_POLICY_ROUND_ROBIN) {
        return;
    }
    const uint32_t subcore = seat / WG_SUBCORE_WARPS, end = seat | (WG_SUBCORE_WARPS - 1);
    uint8_t *own = memchr(&schedulers->seats[wg_seat(subcore, 0)], (int)seat, WG_SUBCORE_WARPS);
    const uint32_t place = (uint32_t)(own - schedulers->seats);
    memmove(own, own + 1, end - place);
    schedulers->seats[end] = (uint8_t)seat;

    const uint64_t youngest = UINT64_C(1) << end;
    const uint64_t heir = (schedulers->leaders & UINT64_C(1) << place) << 1;
    const bool leads = schedulers->policy != WG_POLICY_HARDWARE || place == end ||
                       schedulers->youngest_blocks[subcore] != block;
    set_leaders(schedulers,
                (rotated(schedulers->leaders | heir, place) & ~youngest) | (leads ? youngest : 0));
    schedulers->youngest_blocks[subcore] = (uint8_t)block;
    schedulers->due = rotated(schedulers->due, place) & ~youngest;
    schedulers->last = rotated(schedulers->last, place);
    schedulers->yielded = rotated(schedulers->yielded, place);
    schedulers->favoured = rotated(schedulers->favoured, place);
}

uint32_t wg_schedulers_last_slot(const WgSchedulers *schedulers, uint32_t subcore) {
    const uint64_t last = schedulers->last & wg_line_of(wg_seat(subcore, 0));
    return last != 0 ? wg_slot_of_seat(schedulers->seats[__builtin_ctzll(last)]) : WG_SEATS;
}
