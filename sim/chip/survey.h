/* Looking at all of an SM's warps at once: in the host's vectors, or else in plain loops. */
#ifndef WG_CHIP_SURVEY_H
#define WG_CHIP_SURVEY_H

#include "sim/chip/readiness.h"
#include "sim/isa/vector.h"

#include <string.h>

/* Moves `*tick` on to the first in which a warp can issue, and gives the places of the candidates
 * then. If that is not before `end` it gives none, and the tick may be too soon.
 * `lines` is from wg_list_lines. */
WG_WIDE_INLINE uint64_t wg_survey(WgReadiness *readiness, const uint8_t lines[WG_SEATS],
                                  uint32_t *tick, uint32_t end);

#ifdef WG_VECTOR_BYTES

enum { WG_SEAT_VECTORS = WG_SEATS / WG_VECTOR_BYTES };

#define WG_OF_SEATS(array) wg_vector_load((array) + (size_t)v * WG_VECTOR_BYTES)

/* A warp that was not ready at the last survey starts from 0. */
WG_WIDE_INLINE void wg_count_busy(uint8_t *ticks, WgVector ready, WgVector free, WgVector counted,
                                  WgVector until) {
    const WgVector before = wg_bytes_if_below(ready, counted, wg_vector_load(ticks));
    const WgVector since = wg_bytes_excess(wg_bytes_min(free, until), wg_bytes_max(ready, counted));
    wg_vector_store(ticks, wg_bytes_add(before, since));
}

WG_WIDE_INLINE uint64_t wg_survey(WgReadiness *readiness, const uint8_t lines[WG_SEATS],
                                  uint32_t *tick, uint32_t end) {
    WgVector pipes[WG_SEAT_VECTORS], dispatchers[WG_SEAT_VECTORS], able[WG_SEAT_VECTORS];
    uint64_t candidates = 0;
    WG_EACH_VECTOR(WG_SEAT_VECTORS) {
        const WgVector free_ticks = WG_OF_SEATS(readiness->free.ticks);
        pipes[v] = wg_bytes_look_up(free_ticks, WG_OF_SEATS(readiness->pipes));
        dispatchers[v] = wg_bytes_look_up(free_ticks, wg_bytes_of(WG_DISPATCHER));
        able[v] = wg_bytes_look_up(wg_bytes_max(wg_bytes_max(pipes[v], dispatchers[v]),
                                                WG_OF_SEATS(readiness->ready.ticks)),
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
        const WgVector ready = WG_OF_SEATS(readiness->ready.ticks);
        const WgVector counted = wg_bytes_of(readiness->counted);
        wg_count_busy(readiness->pipe_ticks + first, ready, pipes[v], counted, until);
        wg_count_busy(readiness->dispatcher_ticks + first, ready, dispatchers[v], counted, until);
    }
    readiness->counted = *tick + 1;
    return candidates;
}

#undef WG_OF_SEATS

#else

WG_INLINE void wg_count_busy(uint8_t *ticks, uint32_t ready, uint32_t free, uint32_t counted,
                             uint32_t until) {
    const uint32_t from = WG_MAX(ready, counted), end = WG_MIN(free, until);
    *ticks = (uint8_t)((*ticks & (0U - (ready < counted))) + WG_MAX(end, from) - from);
}

WG_INLINE uint32_t wg_next_ready_tick(const WgReadiness *readiness, uint32_t tick) {
    uint8_t gap = (uint8_t)(WG_LATER - 1 - tick); /* a tick that has passed wraps round past it */
    for (uint32_t seat = 0; seat < WG_SEATS; seat++) {
        const uint8_t own = (uint8_t)(readiness->ready.ticks[seat] - (uint8_t)(tick + 1));
        gap = WG_MIN(gap, own);
    }
    return tick + 1 + gap;
}

WG_INLINE uint64_t wg_survey(WgReadiness *readiness, const uint8_t lines[WG_SEATS], uint32_t *tick,
                             uint32_t end) {
    while (*tick < end) {
        uint64_t candidates = 0;
        uint32_t next = WG_LATER;
        const uint32_t counted = readiness->counted, until = *tick + 1;
        WG_FOR_BITS_IN(seat, wg_seats_ready_by(readiness, *tick)) {
            const uint32_t first = seat / WG_SUBCORE_WARPS * WG_SUBCORE_WARPS;
            const uint32_t pipe = readiness->free.ticks[first + readiness->pipes[seat]];
            const uint32_t dispatcher = readiness->free.ticks[first + WG_DISPATCHER];
            const uint32_t ready = readiness->ready.ticks[seat], able = WG_MAX(pipe, dispatcher);
            wg_count_busy(&readiness->pipe_ticks[seat], ready, pipe, counted, until);
            wg_count_busy(&readiness->dispatcher_ticks[seat], ready, dispatcher, counted, until);
            candidates |= (uint64_t)(able < until) << lines[seat];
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

/* Gives the seat at each place. The plain loops take each seat's place instead. */
WG_INLINE void wg_list_lines(uint8_t lines[WG_SEATS], const WgSchedulers *schedulers) {
#ifdef WG_VECTOR_BYTES
    memcpy(lines, schedulers->seats, sizeof schedulers->seats);
#else
    for (uint32_t place = 0; place < WG_SEATS; place++) {
        lines[schedulers->seats[place]] = (uint8_t)place;
    }
#endif
}

#endif
