/* In front of L2: reads from one GPC for the same sectors share one visit to a slice, and one
 * reply.
 *
 * A read can be joined until l2.merge_window after its slice has the data, by up to
 * l2.merge_count - 1 others. One for other sectors of the line ends that. A volatile read
 * joins none, and none joins it. */
#ifndef WG_MEMORY_MERGER_H
#define WG_MEMORY_MERGER_H

#include "sim/api/host.h"
#include "sim/memory/address_map.h"

#include <stdbool.h>

enum { WG_MERGER_LINES = 2048 };

typedef struct {
    uint64_t served; /* when its reply sets out for the GPC, less l2.latency */
    uint32_t line;   /* its low bits, as in a cache's tags */
    uint8_t sectors;
    uint8_t room; /* for others to join */
} WgMerged;

/* The latest read that went on to a slice, for each of a few places. */
typedef struct {
    _Alignas(WG_HOST_LINE_BYTES) WgMerged latest[WG_MERGER_LINES];
} WgMerger;

/* Each shard of L2 has this many of them, a power of two. */
static inline uint32_t wg_merger_share(uint32_t shards) {
    return 1U << (31 - __builtin_clz(WG_MERGER_LINES / shards));
}

static inline WgMerged *wg_merger_place(WgMerger *merger, uint32_t share, WgL2Place place) {
    return &merger->latest[place.shard * share + (place.set & (share - 1))];
}

#endif
