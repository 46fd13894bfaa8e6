/* When each of an SM's warps can issue, and why it could not.
 *
 * A warp is offered with the cycle from which nothing of its own holds it back, and the pipe that
 * it needs. Then only that pipe and its sub-core's dispatcher can. Nothing is polled: a survey that
 * finds no warp says when the next could.
 *
 * Surveys are much of the model's time. So a cycle is kept as a tick, one byte that counts from the
 * start of a window, and all the SM's warps fit one or two of the host's vectors. */
#ifndef WG_CHIP_READINESS_H
#define WG_CHIP_READINESS_H

#include "sim/api/host.h"
#include "sim/chip/scheduler.h"
#include "sim/isa/instruction.h"
#include "sim/isa/vector.h"

/* A sub-core has as many seats for its units as for its warps: the pipes, and the dispatcher, which
 * register banks hold. */
enum { WG_DISPATCHER = WG_PIPE_COUNT };

enum { WG_WINDOW_TICKS = 254, WG_LATER = UINT8_MAX };

/* How a warp has spent the cycles since it was ready; the rest went to other warps. */
typedef struct {
    uint32_t pipe_busy, dispatcher_busy;
} WgIssueDelay;

/* A cycle for each seat. One beyond the window has the tick WG_LATER, and is listed in full. */
typedef struct {
    _Alignas(WG_HOST_LINE_BYTES) uint8_t ticks[WG_SEATS];
    uint64_t listed; /* a set of seats */
    uint64_t cycles[WG_SEATS];
} WgSeatTimes;

typedef struct {
    WgSeatTimes free;                                          /* of units */
    WgIssueDelay earlier[WG_SEATS];                            /* delays before this window */
    _Alignas(WG_HOST_LINE_BYTES) uint8_t pipe_ticks[WG_SEATS]; /* and within it, of ready warps */
    uint8_t dispatcher_ticks[WG_SEATS];
    uint8_t pipes[WG_SEATS];
    uint64_t window;   /* its first cycle */
    uint32_t counted;  /* the ticks that delays cover */
    WgSeatTimes ready; /* a warp that is not offered is later, and not listed */
} WgReadiness;

void wg_readiness_init(WgReadiness *readiness);

static inline uint64_t wg_cycle_of(const WgReadiness *readiness, const WgSeatTimes *times,
                                   uint32_t seat) {
    return times->ticks[seat] < WG_LATER ? readiness->window + times->ticks[seat]
                                         : times->cycles[seat];
}

static inline uint64_t wg_unit_free_at(const WgReadiness *readiness, uint32_t subcore,
                                       uint32_t unit) {
    return wg_cycle_of(readiness, &readiness->free, wg_seat(subcore, unit));
}

/* Sets any cycle. One before the window counts as its start. */
void wg_set_cycle(const WgReadiness *readiness, WgSeatTimes *times, uint32_t seat, uint64_t cycle);

/* A vector that is read after a store to part of it waits until that store has left the core. So
 * a byte is changed by writing its whole vector. */
WG_WIDE_INLINE void wg_set_seat(uint8_t bytes[WG_SEATS], uint32_t seat, uint32_t value) {
#ifdef WG_VECTOR_BYTES
    uint8_t *own = bytes + (WG_VECTOR_BYTES < WG_SEATS ? seat & (0U - WG_VECTOR_BYTES) : 0);
    wg_vector_store(own, wg_bytes_with(wg_vector_load(own), seat % WG_VECTOR_BYTES, value));
#else
    bytes[seat] = (uint8_t)value;
#endif
}

/* The same as wg_set_cycle for a seat that is not listed. */
WG_WIDE_INLINE void wg_set_cycle_quickly(const WgReadiness *readiness, WgSeatTimes *times,
                                         uint32_t seat, uint64_t cycle) {
    const uint64_t tick = cycle - readiness->window;
    if (__builtin_expect(tick < WG_LATER, 1)) {
        wg_set_seat(times->ticks, seat, (uint32_t)tick);
    } else {
        wg_set_cycle(readiness, times, seat, cycle);
    }
}

/* `cycle` must lie after the latest survey. */
WG_WIDE_INLINE void wg_offer(WgReadiness *readiness, uint32_t seat, WgPipe pipe, uint64_t cycle) {
    wg_set_seat(readiness->pipes, seat, pipe);
    wg_set_cycle_quickly(readiness, &readiness->ready, seat, cycle);
}

/* Of a warp that issues after it has `waited`. Before the next survey it must be offered again, or
 * withdrawn. */
WG_INLINE WgIssueDelay wg_take_delay(WgReadiness *readiness, uint32_t seat, uint64_t waited) {
    const WgIssueDelay earlier = readiness->earlier[seat];
    const uint32_t pipe_busy = earlier.pipe_busy + readiness->pipe_ticks[seat];
    const uint32_t dispatcher_busy = earlier.dispatcher_busy + readiness->dispatcher_ticks[seat];
    readiness->earlier[seat] = (WgIssueDelay){0};
    /* A cycle in which both were busy counts once. */
    return (WgIssueDelay){pipe_busy, (uint32_t)WG_MIN(dispatcher_busy, waited - pipe_busy)};
}

WG_WIDE_INLINE void wg_withdraw(WgReadiness *readiness, uint32_t seat) {
    wg_set_seat(readiness->ready.ticks, seat, WG_LATER);
}

/* Keeps a unit busy from after the surveyed cycle, `now`, until just before `until`. */
WG_WIDE_INLINE void wg_hold(WgReadiness *readiness, uint32_t seat, uint64_t now, uint64_t until) {
    if (until > now + 1 && until > wg_cycle_of(readiness, &readiness->free, seat)) {
        wg_set_cycle_quickly(readiness, &readiness->free, seat, until);
    }
}

/* Of some candidates' places in one line: holds their pipe in the surveyed cycle too, and returns
 * those that do not need it. */
uint64_t wg_close_pipe(WgReadiness *readiness, const WgSchedulers *schedulers, WgPipe pipe,
                       uint64_t candidates, uint64_t until);

/* The set of seats whose warps are ready by a tick, or before any cycle. */
uint64_t wg_seats_ready_by(const WgReadiness *readiness, uint32_t tick);
uint64_t wg_seats_ready_before(const WgReadiness *readiness, uint64_t cycle);

/* The first cycle in which a warp may issue, as its units stand; UINT64_MAX if none is offered. */
uint64_t wg_readiness_next_cycle(const WgReadiness *readiness);

/* Starts the window at `cycle`, which lies after the latest survey. */
void wg_move_window(WgReadiness *readiness, uint64_t cycle);

#endif
