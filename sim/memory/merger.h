/* In front of L2: reads from one GPC for the same sectors share one visit to a slice, and one
 * reply.
 *
 * A read can be joined until l2.merge_window after its slice has the data, by up to
 * l2.merge_count - 1 others. One for other sectors of the line ends that. A volatile read
 * joins none, and none joins it. */
#ifndef WG_MEMORY_MERGER_H
#define WG_MEMORY_MERGER_H

#include "sim/api/base.h"

#include <stdbool.h>

enum { WG_MERGER_LINES = 1024 };

typedef struct {
    uint64_t served; /* when its reply reaches the GPC, less l2.latency */
    uint32_t line;   /* its low bits, as in a cache's tags */
    uint8_t sectors;
    uint8_t room; /* for others to join */
} WgMerged;

/* The latest read that went on to a slice, for each of a few places. */
typedef struct {
    WgMerged latest[WG_MERGER_LINES];
} WgMerger;

static inline WgMerged *wg_merger_place(WgMerger *merger, uint64_t line) {
    return &merger->latest[(line ^ line / WG_MERGER_LINES) % WG_MERGER_LINES];
}

#endif
