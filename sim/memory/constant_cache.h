/* An SM's constant cache. Every launch finds it empty. */
#ifndef WG_MEMORY_CONSTANT_CACHE_H
#define WG_MEMORY_CONSTANT_CACHE_H

#include "sim/api/counters.h"
#include "sim/api/machine.h"
#include "sim/memory/cache.h"

enum { WG_CONSTANT_LINE_BYTES = 64 };

/* The cycle at which the constant at `offset` is in the cache: `now` on a hit. */
uint64_t wg_constant_fetch(WgCache *cache, const WgMachine *machine, uint32_t offset, uint64_t now,
                           WgCounters *counters);

#endif
