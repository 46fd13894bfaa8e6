/* When each of an SM's warps can issue, and why it could not.
 *
 * A warp is offered with the cycle from which nothing of its own holds it back, and the pipe that
 * it needs. Then only that pipe and its sub-core's dispatcher can. Nothing is polled: a survey that
 * finds no warp says when the next could.
 *
 * Surveys are much of the model's time. So each cycle is also kept as a tick, one byte that counts
 * from the start of a window, and all the SM's warps fit one or two of the host's vectors. */
#ifndef WG_CHIP_READINESS_H
#define WG_CHIP_READINESS_H

#include "sim/api/counters.h"
#include "sim/api/host.h"
#include "sim/chip/scheduler.h"
#include "sim/isa/instruction.h"

/* A sub-core has 16 seats for its warps, and as many for its units: the pipes, and the dispatcher,
 * which register banks hold. */
enum { WG_SEATS = WG_SUBCORES * WG_SUBCORE_WARPS, WG_DISPATCHER = WG_PIPE_COUNT };

enum { WG_WINDOW_TICKS = 254, WG_LATER = UINT8_MAX };

/* How a warp has spent the cycles since it was ready; the rest went to other warps. */
typedef struct {
    uint32_t pipe_busy, dispatcher_busy;
} WgIssueDelay;

typedef struct {
    _Alignas(WG_HOST_LINE_BYTES) uint8_t ready_ticks[WG_SEATS];
    uint8_t pipes[WG_SEATS];
    uint8_t free_ticks[WG_SEATS];
    uint8_t pipe_ticks[WG_SEATS], dispatcher_ticks[WG_SEATS]; /* a delay, within this window */
    uint64_t window;                                          /* its first cycle */
    uint32_t counted;                                         /* the ticks that delays cover */
    uint64_t ready_at[WG_SEATS]; /* UINT64_MAX for a warp that is not offered */
    uint64_t free_at[WG_SEATS];
    WgIssueDelay earlier[WG_SEATS];
} WgReadiness;

WG_INLINE uint32_t wg_seat(uint32_t subcore, uint32_t warp_or_unit) {
    return subcore * WG_SUBCORE_WARPS + warp_or_unit;
}

/* What waiting for a busy pipe is charged to. */
WG_INLINE WgStall wg_throttle_of(WgPipe pipe) {
    const uint64_t other = (uint64_t)(WG_STALL_MIO_THROTTLE - WG_STALL_MATH_PIPE_THROTTLE);
    const uint64_t global = (uint64_t)(WG_STALL_LG_THROTTLE - WG_STALL_MATH_PIPE_THROTTLE);
    const uint64_t digits =
        other << 4 * WG_PIPE_SFU | other << 4 * WG_PIPE_MEMORY | global << 4 * WG_PIPE_GLOBAL;
    return WG_STALL_MATH_PIPE_THROTTLE + (digits >> 4 * pipe & 15);
}

void wg_readiness_init(WgReadiness *readiness);

WG_INLINE uint8_t wg_tick_of(const WgReadiness *readiness, uint64_t cycle) {
    const uint64_t since = WG_MAX(cycle, readiness->window) - readiness->window;
    return (uint8_t)WG_MIN(since, WG_LATER);
}

/* `cycle` must lie after the latest survey. */
WG_INLINE void wg_offer(WgReadiness *readiness, uint32_t seat, WgPipe pipe, uint64_t cycle) {
    const uint8_t tick = wg_tick_of(readiness, cycle);
    readiness->ready_at[seat] = cycle;
    readiness->ready_ticks[seat] = tick;
    readiness->pipes[seat] = (uint8_t)pipe;
}

/* Takes a warp that issues `now`. */
WG_INLINE WgIssueDelay wg_withdraw(WgReadiness *readiness, uint32_t seat, uint64_t now) {
    const WgIssueDelay earlier = readiness->earlier[seat];
    const uint32_t pipe_busy = earlier.pipe_busy + readiness->pipe_ticks[seat];
    const uint32_t dispatcher_busy = earlier.dispatcher_busy + readiness->dispatcher_ticks[seat];
    const uint64_t rest = now - readiness->ready_at[seat] - pipe_busy;
    readiness->earlier[seat] = (WgIssueDelay){0};
    readiness->pipe_ticks[seat] = readiness->dispatcher_ticks[seat] = 0;
    readiness->ready_at[seat] = UINT64_MAX;
    readiness->ready_ticks[seat] = WG_LATER;
    /* A cycle in which both were busy counts once. */
    return (WgIssueDelay){pipe_busy, (uint32_t)WG_MIN(dispatcher_busy, rest)};
}

/* Keeps a unit that is free in the surveyed cycle, `now`, from the next `cycles - 1`. */
WG_INLINE void wg_occupy(WgReadiness *readiness, uint32_t seat, uint64_t now, uint32_t cycles) {
    const uint64_t free_at = now + (cycles > 1 ? cycles : 0);
    const uint64_t tick = free_at - readiness->window;
    readiness->free_at[seat] = free_at;
    readiness->free_ticks[seat] = (uint8_t)WG_MIN(tick, WG_LATER);
}

/* Keeps any unit busy from after the surveyed cycle, `now`, until just before `until`. */
WG_INLINE void wg_hold(WgReadiness *readiness, uint32_t seat, uint64_t now, uint64_t until) {
    const uint64_t before = readiness->free_at[seat], wanted = until > now + 1 ? until : 0;
    const uint8_t tick = wg_tick_of(readiness, WG_MAX(before, wanted));
    readiness->free_at[seat] = WG_MAX(before, wanted);
    readiness->free_ticks[seat] = tick;
}

/* Holds a pipe in the surveyed cycle too, and returns the candidates that do not need it. */
uint32_t wg_close_pipe(WgReadiness *readiness, const WgScheduler *scheduler, uint32_t subcore,
                       WgPipe pipe, uint32_t candidates, uint64_t until);

/* The first cycle in which a warp may issue, as its units stand; UINT64_MAX if none is offered. */
uint64_t wg_readiness_next_cycle(const WgReadiness *readiness, uint64_t offered_seats);

/* Adds to `earlier` all that those warps' delays have come to before `cycle`. */
void wg_readiness_carry_delays(WgReadiness *readiness, uint64_t seats, uint64_t cycle);

#endif
