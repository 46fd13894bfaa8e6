#include "sim/chip/returns.h"

static uint64_t start_of(uint64_t span) {
    return span * WG_RETURN_SPAN_CYCLES;
}

static uint8_t *booked_in(WgReturns *returns, uint64_t span) {
    return &returns->booked[span % WG_RETURN_SPANS];
}

void wg_returns_catch_up(WgReturns *returns, uint64_t now) {
    const uint64_t present = now / WG_RETURN_SPAN_CYCLES;
    const uint64_t begun = WG_MIN(present + 1, returns->end);
    for (uint64_t span = returns->uncounted; span < begun; span++) {
        returns->busy_until =
            WG_MAX(returns->busy_until, start_of(span)) + *booked_in(returns, span);
    }
    for (uint64_t span = returns->first; span < WG_MIN(present, returns->end); span++) {
        *booked_in(returns, span) = 0;
    }
    returns->first = WG_MAX(returns->first, present);
    returns->uncounted = returns->first + 1;
    returns->due_at = returns->uncounted < returns->end ? start_of(returns->uncounted) : UINT64_MAX;
}

static void note_full(WgReturns *returns, uint64_t span) {
    returns->full_from = span == returns->full_to ? returns->full_from : span;
    returns->full_to = span + 1;
}

uint64_t wg_returns_book(WgReturns *returns, uint64_t now, uint64_t start, uint32_t passes) {
    if (now >= start_of(returns->uncounted)) {
        wg_returns_catch_up(returns, now);
    }
    uint64_t last = start + passes - 1, span = start / WG_RETURN_SPAN_CYCLES;
    for (; passes > 0; span++) {
        span = span >= returns->full_from && span < returns->full_to ? returns->full_to : span;
        if (span >= returns->first + WG_RETURN_SPANS) {
            /* Beyond the calendar, only the path's rate is kept. */
            returns->busy_until = WG_MAX(returns->busy_until, now) + passes;
            return WG_MAX(last, start_of(span));
        }
        uint8_t *booked = booked_in(returns, span);
        const uint32_t taken = WG_MIN(passes, WG_RETURN_SPAN_CYCLES - (uint32_t)*booked);
        *booked = (uint8_t)(*booked + taken);
        passes -= taken;
        last = WG_MAX(last, start_of(span) + *booked - 1);
        returns->end = WG_MAX(returns->end, span + 1);
        if (*booked == WG_RETURN_SPAN_CYCLES) {
            note_full(returns, span);
        }
        if (span < returns->uncounted) {
            returns->busy_until = WG_MAX(returns->busy_until, now) + taken;
        } else {
            returns->due_at = start_of(returns->uncounted);
        }
    }
    return last;
}
