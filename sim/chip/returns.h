/* The data path's passes for loads that missed L1, which it takes only once their data is there.
 *
 * Answers are learnt ahead of their time and out of order, so they book a calendar of short spans.
 * They wait for each other, and instructions that issue later wait for them. */
#ifndef WG_CHIP_RETURNS_H
#define WG_CHIP_RETURNS_H

#include "sim/api/base.h"

enum { WG_RETURN_SPAN_CYCLES = 16, WG_RETURN_SPANS = 512 };

/* Zeroed, it is empty. Spans are numbered from cycle 0. */
typedef struct {
    uint64_t due_at;     /* wg_returns_catch_up has nothing to do before this */
    uint64_t busy_until; /* with the passes of spans that have begun, and of other instructions */
    uint64_t first, end; /* the spans that may have passes booked */
    uint64_t uncounted;  /* the first span that is not in `busy_until` */
    uint64_t full_from, full_to;     /* a run of spans that have no room */
    uint8_t booked[WG_RETURN_SPANS]; /* a ring */
} WgReturns;

/* Books passes from `start` on, which is not before `now`, and returns the cycle of the last. */
uint64_t wg_returns_book(WgReturns *returns, uint64_t now, uint64_t start, uint32_t passes);

/* Counts the spans that have begun. */
void wg_returns_catch_up(WgReturns *returns, uint64_t now);

/* When the path is through with all that has come so far. */
WG_INLINE uint64_t wg_returns_busy_until(WgReturns *returns, uint64_t now) {
    if (now >= returns->due_at) {
        wg_returns_catch_up(returns, now);
    }
    return WG_MAX(returns->busy_until, now);
}

#endif
