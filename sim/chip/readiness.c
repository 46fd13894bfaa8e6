#include "sim/chip/readiness.h"

#include <string.h>

_Static_assert((int)WG_DISPATCHER < WG_SUBCORE_WARPS, "each unit has a seat");

void wg_readiness_init(WgReadiness *readiness) {
    *readiness = (WgReadiness){0};
    memset(readiness->ready_ticks, WG_LATER, sizeof readiness->ready_ticks);
    memset(readiness->ready_at, UINT8_MAX, sizeof readiness->ready_at);
}

uint32_t wg_close_pipe(WgReadiness *readiness, const WgScheduler *scheduler, uint32_t subcore,
                       WgPipe pipe, uint32_t candidates, uint64_t until) {
    const uint32_t unit = wg_seat(subcore, pipe);
    readiness->free_at[unit] = WG_MAX(readiness->free_at[unit], until);
    readiness->free_ticks[unit] = wg_tick_of(readiness, readiness->free_at[unit]);
    WG_FOR_BITS_IN(place, candidates) {
        const uint32_t seat = wg_seat(subcore, scheduler->line[place]);
        if (readiness->pipes[seat] == pipe) {
            readiness->pipe_ticks[seat]++;
            candidates &= ~(1U << place);
        }
    }
    return candidates;
}

static uint64_t free_at_for(const WgReadiness *readiness, uint32_t seat, uint32_t unit) {
    return readiness->free_at[wg_seat(seat / WG_SUBCORE_WARPS, unit)];
}

uint64_t wg_readiness_next_cycle(const WgReadiness *readiness, uint64_t offered_seats) {
    uint64_t next = UINT64_MAX;
    WG_FOR_BITS_IN(seat, offered_seats) {
        const uint64_t pipe = free_at_for(readiness, seat, readiness->pipes[seat]);
        const uint64_t dispatcher = free_at_for(readiness, seat, WG_DISPATCHER);
        const uint64_t units = WG_MAX(pipe, dispatcher);
        const uint64_t able = WG_MAX(readiness->ready_at[seat], units);
        next = WG_MIN(next, able);
    }
    return next;
}

static uint32_t busy_between(uint64_t free_at, uint64_t from, uint64_t until) {
    const uint64_t end = WG_MIN(free_at, until);
    return (uint32_t)(WG_MAX(end, from) - from);
}

void wg_readiness_carry_delays(WgReadiness *readiness, uint64_t seats, uint64_t cycle) {
    WG_FOR_BITS_IN(seat, seats) {
        const uint64_t from =
            WG_MAX(readiness->ready_at[seat], readiness->window + readiness->counted);
        WgIssueDelay *earlier = &readiness->earlier[seat];
        earlier->pipe_busy +=
            readiness->pipe_ticks[seat] +
            busy_between(free_at_for(readiness, seat, readiness->pipes[seat]), from, cycle);
        earlier->dispatcher_busy +=
            readiness->dispatcher_ticks[seat] +
            busy_between(free_at_for(readiness, seat, WG_DISPATCHER), from, cycle);
        readiness->pipe_ticks[seat] = readiness->dispatcher_ticks[seat] = 0;
    }
}
