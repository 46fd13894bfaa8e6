#include "sim/memory/constant_cache.h"

uint64_t wg_constant_fetch(WgCache *cache, const WgMachine *machine, uint32_t offset, uint64_t now,
                           WgCounters *counters) {
    WgEviction clean;
    WgCacheLine *line = wg_cache_use(cache, offset / WG_CONSTANT_LINE_BYTES, &clean);
    if (line->present == 0) {
        line->present = 1;
        line->filled_at = now + machine->constant_miss_latency;
        counters->counts[WG_COUNTER_CONSTANT_MISSES]++;
    }
    return WG_MAX(now, line->filled_at);
}
