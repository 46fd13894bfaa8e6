#include "sim/memory/constant_cache.h"

void wg_constant_cache_reset(WgConstantCache *cache) {
    wg_cache_reset(&cache->tags, UINT32_MAX);
    *cache = (WgConstantCache){.tags = cache->tags};
}

/* The place that was used first since a count of uses; past the last if none was. */
static uint32_t first_used_from(const WgConstantCache *cache, uint64_t uses) {
    uint32_t first = WG_RECENT_CONSTANTS;
    for (uint32_t i = 0; i < WG_RECENT_CONSTANTS; i++) {
        if (cache->used_at[i] >= uses &&
            (first == WG_RECENT_CONSTANTS || cache->used_at[i] < cache->used_at[first])) {
            first = i;
        }
    }
    return first;
}

uint32_t wg_constant_recall(WgConstantCache *cache, const WgMachine *machine, uint32_t line,
                            uint64_t now, WgCounters *counters) {
    WgEviction clean;
    while (cache->uses_heard < cache->uses) {
        const uint32_t next = first_used_from(cache, cache->uses_heard + 1);
        wg_cache_use(&cache->tags, cache->recent_lines[next] - 1, &clean);
        cache->uses_heard = cache->used_at[next];
    }
    WgCacheLine *held = wg_cache_use(&cache->tags, line, &clean);
    if (held->present == 0) {
        held->present = 1;
        held->filled_at = now + machine->constant_miss_latency;
        counters->counts[WG_COUNTER_CONSTANT_MISSES]++;
    }
    const uint32_t place = first_used_from(cache, 0);
    cache->recent_lines[place] = line + 1;
    cache->filled_at[place] = held->filled_at;
    cache->uses_heard = cache->uses + 1;
    return place;
}
