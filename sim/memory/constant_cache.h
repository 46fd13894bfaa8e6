/* An SM's constant cache. Every launch finds it empty. */
#ifndef WG_MEMORY_CONSTANT_CACHE_H
#define WG_MEMORY_CONSTANT_CACHE_H

#include "sim/api/counters.h"
#include "sim/api/machine.h"
#include "sim/memory/cache.h"

enum { WG_CONSTANT_LINE_BYTES = 64, WG_RECENT_CONSTANTS = 4 };

/* Most kernels read the same few lines, so those are found without the tags. The tags hear of
 * their uses, in order, before any other line's. */
typedef struct {
    WgCache tags;
    uint32_t recent_lines[WG_RECENT_CONSTANTS]; /* counted from 1 */
    uint64_t filled_at[WG_RECENT_CONSTANTS];
    uint64_t used_at[WG_RECENT_CONSTANTS]; /* by the count of uses */
    uint64_t uses, uses_heard;
} WgConstantCache;

void wg_constant_cache_reset(WgConstantCache *cache);

/* Brings a line among the recent ones, and returns its place there. */
uint32_t wg_constant_recall(WgConstantCache *cache, const WgMachine *machine, uint32_t line,
                            uint64_t now, WgCounters *counters);

/* The cycle at which the constant at `offset` is in the cache: `now` on a hit. */
WG_INLINE uint64_t wg_constant_fetch(WgConstantCache *cache, const WgMachine *machine,
                                     uint32_t offset, uint64_t now, WgCounters *counters) {
    const uint32_t line = offset / WG_CONSTANT_LINE_BYTES;
    uint32_t found = 0;
#pragma GCC unroll 4
    for (uint32_t i = 0; i < WG_RECENT_CONSTANTS; i++) {
        found |= (uint32_t)(cache->recent_lines[i] == line + 1) << i;
    }
    const uint32_t place = found != 0 ? (uint32_t)__builtin_ctz(found)
                                      : wg_constant_recall(cache, machine, line, now, counters);
    cache->used_at[place] = ++cache->uses;
    return WG_MAX(now, cache->filled_at[place]);
}

#endif
