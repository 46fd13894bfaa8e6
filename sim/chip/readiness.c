#include "sim/chip/readiness.h"

#include <string.h>

_Static_assert((int)WG_DISPATCHER < WG_SUBCORE_WARPS, "each unit has a seat");

void wg_readiness_init(WgReadiness *readiness) {
    *readiness = (WgReadiness){0};
    memset(readiness->ready.ticks, WG_LATER, sizeof readiness->ready.ticks);
}

void wg_set_cycle(const WgReadiness *readiness, WgSeatTimes *times, uint32_t seat, uint64_t cycle) {
    const uint64_t tick = WG_MAX(cycle, readiness->window) - readiness->window;
    times->ticks[seat] = (uint8_t)WG_MIN(tick, WG_LATER);
    times->cycles[seat] = cycle;
    times->listed = (times->listed & ~(UINT64_C(1) << seat)) | (uint64_t)(tick >= WG_LATER) << seat;
}

uint64_t wg_close_pipe(WgReadiness *readiness, const WgSchedulers *schedulers, WgPipe pipe,
                       uint64_t candidates, uint64_t until) {
    const uint32_t unit = wg_seat((uint32_t)__builtin_ctzll(candidates) / WG_SUBCORE_WARPS, pipe);
    if (wg_cycle_of(readiness, &readiness->free, unit) >= until) {
        return candidates;
    }
    wg_set_cycle(readiness, &readiness->free, unit, until);
    WG_FOR_BITS_IN(place, candidates) {
        const uint32_t seat = schedulers->seats[place];
        if (readiness->pipes[seat] == pipe) {
            readiness->pipe_ticks[seat]++;
            candidates &= ~(UINT64_C(1) << place);
        }
    }
    return candidates;
}

uint64_t wg_seats_ready_by(const WgReadiness *readiness, uint32_t tick) {
    uint8_t is_ready[WG_SEATS];
    for (uint32_t seat = 0; seat < WG_SEATS; seat++) {
        is_ready[seat] = readiness->ready.ticks[seat] <= (uint8_t)tick;
    }
    uint64_t seats = 0;
#pragma GCC unroll 8
    for (uint32_t first = 0; first < WG_SEATS; first += 8) {
        uint64_t eight;
        memcpy(&eight, &is_ready[first], sizeof eight);
        seats |= eight * UINT64_C(0x0102040810204080) >> 56 << first; /* gathers their bits */
    }
    return seats;
}

uint64_t wg_seats_ready_before(const WgReadiness *readiness, uint64_t cycle) {
    if (cycle <= readiness->window) {
        return 0;
    }
    const uint64_t ticks = cycle - readiness->window;
    uint64_t seats = wg_seats_ready_by(readiness, (uint32_t)WG_MIN(ticks, WG_LATER) - 1);
    WG_FOR_BITS_IN(seat, readiness->ready.listed) {
        seats |= (uint64_t)(readiness->ready.cycles[seat] < cycle) << seat;
    }
    return seats;
}

static uint64_t free_at_for(const WgReadiness *readiness, uint32_t seat, uint32_t unit) {
    return wg_unit_free_at(readiness, seat / WG_SUBCORE_WARPS, unit);
}

uint64_t wg_readiness_next_cycle(const WgReadiness *readiness) {
    uint64_t next = UINT64_MAX;
    WG_FOR_BITS_IN(seat, wg_seats_ready_by(readiness, WG_LATER - 1) | readiness->ready.listed) {
        const uint64_t ready = wg_cycle_of(readiness, &readiness->ready, seat);
        if (ready < next) {
            const uint64_t pipe = free_at_for(readiness, seat, readiness->pipes[seat]);
            const uint64_t dispatcher = free_at_for(readiness, seat, WG_DISPATCHER);
            const uint64_t able = WG_MAX(ready, WG_MAX(pipe, dispatcher));
            next = WG_MIN(next, able);
        }
    }
    return next;
}

static uint32_t busy_between(uint64_t free_at, uint64_t from, uint64_t until) {
    const uint64_t end = WG_MIN(free_at, until);
    return (uint32_t)(WG_MAX(end, from) - from);
}

static void carry_delay(WgReadiness *readiness, uint32_t seat, uint64_t until) {
    const uint64_t ready = wg_cycle_of(readiness, &readiness->ready, seat);
    const uint64_t from = WG_MAX(ready, readiness->window + readiness->counted);
    const uint32_t was_ready = ready < from;
    WgIssueDelay *earlier = &readiness->earlier[seat];
    earlier->pipe_busy +=
        was_ready * readiness->pipe_ticks[seat] +
        busy_between(free_at_for(readiness, seat, readiness->pipes[seat]), from, until);
    earlier->dispatcher_busy +=
        was_ready * readiness->dispatcher_ticks[seat] +
        busy_between(free_at_for(readiness, seat, WG_DISPATCHER), from, until);
}

static void move_times(const WgReadiness *readiness, WgSeatTimes *times, uint8_t passed) {
    for (uint32_t seat = 0; seat < WG_SEATS; seat++) {
        const uint8_t tick = times->ticks[seat], later = tick == WG_LATER ? WG_LATER : 0;
        times->ticks[seat] = (uint8_t)(WG_MAX(tick, passed) - passed) | later;
    }
    WG_FOR_BITS_IN(seat, times->listed) {
        wg_set_cycle(readiness, times, seat, times->cycles[seat]);
    }
}

void wg_move_window(WgReadiness *readiness, uint64_t cycle) {
    WG_FOR_BITS_IN(seat, wg_seats_ready_before(readiness, cycle)) {
        carry_delay(readiness, seat, cycle);
    }
    const uint8_t passed = (uint8_t)WG_MIN(cycle - readiness->window, WG_LATER);
    readiness->window = cycle;
    readiness->counted = 0;
    move_times(readiness, &readiness->ready, passed);
    move_times(readiness, &readiness->free, passed);
}
