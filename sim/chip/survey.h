/* Looking at all of an SM's warps at once: in the host's vectors, or else in plain loops. */
#ifndef WG_CHIP_SURVEY_H
#define WG_CHIP_SURVEY_H

#include "sim/chip/readiness.h"
#include "sim/isa/vector.h"

#include <string.h>

/* The set of seats whose warps are ready by a tick. */
WG_WIDE_INLINE uint64_t wg_seats_ready(const WgReadiness *readiness, uint32_t tick);

/* Moves `*tick` on to the first in which a warp can issue, and gives each sub-core's candidates
 * then, in 16 bits. If that is not before `end` it gives none, and the tick may be too soon.
 * `lines` holds those of the four schedulers. */
WG_WIDE_INLINE uint64_t wg_survey(WgReadiness *readiness, const uint8_t lines[WG_SEATS],
                                  uint32_t *tick, uint32_t end);

#ifdef WG_VECTOR_BYTES

enum { WG_SEAT_VECTORS = WG_SEATS / WG_VECTOR_BYTES };

#define WG_OF_SEATS(array) wg_vector_load((array) + (size_t)v * WG_VECTOR_BYTES)

WG_WIDE_INLINE uint64_t wg_seats_ready(const WgReadiness *readiness, uint32_t tick) {
    uint64_t seats = 0;
    WG_EACH_VECTOR(WG_SEAT_VECTORS) {
        seats |= wg_bytes_at_most(WG_OF_SEATS(readiness->ready_ticks), wg_bytes_of(tick))
                 << v * WG_VECTOR_BYTES;
    }
    return seats;
}

WG_WIDE_INLINE void wg_count_busy(uint8_t *ticks, WgVector free_at, WgVector from, WgVector until) {
    wg_vector_store(ticks, wg_bytes_add(wg_vector_load(ticks),
                                        wg_bytes_excess(wg_bytes_min(free_at, until), from)));
}

WG_WIDE_INLINE uint64_t wg_survey(WgReadiness *readiness, const uint8_t lines[WG_SEATS],
                                  uint32_t *tick, uint32_t end) {
    WgVector pipes[WG_SEAT_VECTORS], dispatchers[WG_SEAT_VECTORS], able[WG_SEAT_VECTORS];
    uint64_t candidates = 0;
    WG_EACH_VECTOR(WG_SEAT_VECTORS) {
        const WgVector free_ticks = WG_OF_SEATS(readiness->free_ticks);
        pipes[v] = wg_bytes_look_up(free_ticks, WG_OF_SEATS(readiness->pipes));
        dispatchers[v] = wg_bytes_look_up(free_ticks, wg_bytes_of(WG_DISPATCHER));
        able[v] = wg_bytes_look_up(wg_bytes_max(wg_bytes_max(pipes[v], dispatchers[v]),
                                                WG_OF_SEATS(readiness->ready_ticks)),
                                   WG_OF_SEATS(lines));
        candidates |= wg_bytes_at_most(able[v], wg_bytes_of(*tick)) << v * WG_VECTOR_BYTES;
    }
    if (candidates == 0) {
        *tick = wg_bytes_least(wg_bytes_min(able[0], able[WG_SEAT_VECTORS - 1]));
        WG_EACH_VECTOR(WG_SEAT_VECTORS) {
            candidates |= wg_bytes_at_most(able[v], wg_bytes_of(*tick)) << v * WG_VECTOR_BYTES;
        }
    }
    if (*tick >= end) {
        return 0;
    }
    WG_EACH_VECTOR(WG_SEAT_VECTORS) {
        const size_t first = (size_t)v * WG_VECTOR_BYTES;
        const WgVector until = wg_bytes_of(*tick + 1);
        const WgVector from =
            wg_bytes_max(WG_OF_SEATS(readiness->ready_ticks), wg_bytes_of(readiness->counted));
        wg_count_busy(readiness->pipe_ticks + first, pipes[v], from, until);
        wg_count_busy(readiness->dispatcher_ticks + first, dispatchers[v], from, until);
    }
    readiness->counted = *tick + 1;
    return candidates;
}

#undef WG_OF_SEATS

#else

WG_INLINE uint64_t wg_seats_ready(const WgReadiness *readiness, uint32_t tick) {
    uint8_t is_ready[WG_SEATS];
    for (uint32_t seat = 0; seat < WG_SEATS; seat++) {
        is_ready[seat] = readiness->ready_ticks[seat] <= (uint8_t)tick;
    }
    uint64_t seats = 0;
    for (uint32_t first = 0; first < WG_SEATS; first += 8) {
        uint64_t eight;
        memcpy(&eight, &is_ready[first], sizeof eight);
        seats |= eight * UINT64_C(0x0102040810204080) >> 56 << first; /* gathers their bits */
    }
    return seats;
}

WG_INLINE uint8_t wg_ticks_between(uint32_t from, uint32_t until) {
    return (uint8_t)(WG_MAX(until, from) - from);
}

WG_INLINE uint32_t wg_next_ready_tick(const WgReadiness *readiness, uint32_t tick) {
    uint8_t gap = (uint8_t)(WG_LATER - 1 - tick); /* a tick that has passed wraps round past it */
    for (uint32_t seat = 0; seat < WG_SEATS; seat++) {
        const uint8_t own = (uint8_t)(readiness->ready_ticks[seat] - (uint8_t)(tick + 1));
        gap = WG_MIN(gap, own);
    }
    return tick + 1 + gap;
}

WG_INLINE uint64_t wg_survey(WgReadiness *readiness, const uint8_t lines[WG_SEATS], uint32_t *tick,
                             uint32_t end) {
    while (*tick < end) {
        uint64_t candidates = 0;
        uint32_t next = WG_LATER;
        const uint32_t until = *tick + 1;
        WG_FOR_BITS_IN(seat, wg_seats_ready(readiness, *tick)) {
            const uint32_t first = seat / WG_SUBCORE_WARPS * WG_SUBCORE_WARPS;
            const uint32_t pipe = readiness->free_ticks[first + readiness->pipes[seat]];
            const uint32_t dispatcher = readiness->free_ticks[first + WG_DISPATCHER];
            const uint32_t from = WG_MAX(readiness->ready_ticks[seat], readiness->counted);
            const uint32_t able = WG_MAX(pipe, dispatcher);
            readiness->pipe_ticks[seat] += wg_ticks_between(from, WG_MIN(pipe, until));
            readiness->dispatcher_ticks[seat] += wg_ticks_between(from, WG_MIN(dispatcher, until));
            candidates |= (uint64_t)(able < until) << (first + lines[seat]);
            next = WG_MIN(next, able);
        }
        readiness->counted = until;
        if (candidates != 0) {
            return candidates;
        }
        const uint32_t next_ready = wg_next_ready_tick(readiness, *tick);
        *tick = WG_MIN(next, next_ready);
    }
    return 0;
}

#endif

/* Puts a scheduler's line into `lines`. The plain loops take each warp's place instead. */
WG_INLINE void wg_list_line(uint8_t lines[WG_SEATS], uint32_t subcore,
                            const WgScheduler *scheduler) {
#ifdef WG_VECTOR_BYTES
    memcpy(&lines[wg_seat(subcore, 0)], scheduler->line, sizeof scheduler->line);
#else
    for (uint32_t place = 0; place < WG_SUBCORE_WARPS; place++) {
        lines[wg_seat(subcore, scheduler->line[place])] = (uint8_t)place;
    }
#endif
}

/* The set of seats whose warps are ready before `cycle`, which may lie beyond the window. */
WG_WIDE_INLINE uint64_t wg_seats_ready_before(const WgReadiness *readiness, uint64_t cycle) {
    uint64_t seats = 0;
#ifdef WG_VECTOR_BYTES
    for (uint32_t seat = 0; seat < WG_SEATS; seat += WG_VECTOR_LANES / 2) {
        seats |= (uint64_t)wg_pairs_below(wg_vector_load(&readiness->ready_at[seat]), cycle)
                 << seat;
    }
#else
    for (uint32_t seat = 0; seat < WG_SEATS; seat++) {
        seats |= (uint64_t)(readiness->ready_at[seat] < cycle) << seat;
    }
#endif
    return seats;
}

/* Starts the window at `cycle`, which lies after the latest survey. */
WG_WIDE_INLINE void wg_move_window(WgReadiness *readiness, uint64_t cycle) {
    wg_readiness_carry_delays(readiness, wg_seats_ready_before(readiness, cycle), cycle);
    for (uint32_t seat = 0; seat < WG_SEATS; seat++) {
        const uint64_t ready = WG_MAX(readiness->ready_at[seat], cycle) - cycle;
        const uint64_t free = WG_MAX(readiness->free_at[seat], cycle) - cycle;
        readiness->ready_ticks[seat] = (uint8_t)WG_MIN(ready, WG_LATER);
        readiness->free_ticks[seat] = (uint8_t)WG_MIN(free, WG_LATER);
    }
    readiness->window = cycle;
    readiness->counted = 0;
}

#endif
