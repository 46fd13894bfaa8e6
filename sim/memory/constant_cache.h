/* An SM's constant caches: one in each sub-core for what instructions read at once, and one that
 * they share for constant loads. Their misses take turns on the way to the GPC's cache.
 *
 * A launch finds them all empty, but for its own bank in the GPC's. As with code, each SM has a
 * copy of that cache here, and its misses take nothing from the bandwidth of L2. */
#ifndef WG_MEMORY_CONSTANT_CACHE_H
#define WG_MEMORY_CONSTANT_CACHE_H

#include "sim/api/counters.h"
#include "sim/api/host.h"
#include "sim/api/machine.h"
#include "sim/memory/link.h"

enum { WG_CONSTANT_LINE_BYTES = 64, WG_CONSTANT_WAYS = 4, WG_LEAVING_CONSTANTS = 16 };

/* A sub-core's cache has that sub-core's number. */
enum { WG_SHARED_CONSTANTS = WG_SUBCORES, WG_CONSTANT_CACHES };

typedef struct {
    uint32_t lines[WG_CONSTANT_WAYS];   /* counted from 1 */
    uint32_t used_at[WG_CONSTANT_WAYS]; /* by the count of uses */
    uint64_t filled_at[WG_CONSTANT_WAYS];
} WgConstantSet;

typedef struct {
    uint64_t filled_at;
    uint32_t line; /* counted from 1 */
} WgGpcConstants;

/* A line that lost its way, and stays until the one that took it arrives. */
typedef struct {
    uint64_t filled_at, until;
    uint32_t line, cache;
} WgLeavingConstants;

typedef struct {
    const WgMachine *machine;
    WgConstantSet *sets; /* each cache's first, then each one's second, and so on */
    WgGpcConstants *gpc_lines;
    WgLeavingConstants *leaving; /* a ring of the latest, one for each warp that may wait */
    uint32_t set_count, uses, leaving_count, most_leaving;
    bool has_gpc_lines;
    WgLink fills, gpc_share;
} WgConstantCaches;

size_t wg_constant_table_bytes(const WgMachine *machine);

/* They borrow zeroed memory of that size. */
void wg_constant_caches_init(WgConstantCaches *caches, const WgMachine *machine, void *tables);

/* For a launch with so many blocks at once, and so many warps on this SM. Its SMs are taken to miss
 * alike, so each has an even share of its GPC's fills. */
void wg_constant_caches_reset(WgConstantCaches *caches, uint64_t blocks, uint32_t warps);

typedef struct {
    uint32_t cache;
    uint32_t address;   /* with its bank above the offset */
    uint64_t issued_at; /* of its instruction */
    uint64_t cycle;     /* of its own turn */
} WgConstantRead;

/* As the next, for a line that its set lacks. */
uint64_t wg_constant_miss(WgConstantCaches *caches, WgConstantSet *set, WgConstantRead read,
                          WgCounters *counters);

/* The cycle at which the constant is in the cache: the read's own on a hit. */
WG_INLINE uint64_t wg_constant_fetch(WgConstantCaches *caches, WgConstantRead read,
                                     WgCounters *counters) {
    const uint32_t line = read.address / WG_CONSTANT_LINE_BYTES;
    const size_t index = wg_remainder(line, caches->set_count);
    WgConstantSet *set = &caches->sets[index * WG_CONSTANT_CACHES + read.cache];
    uint32_t found = 0;
#pragma GCC unroll 4
    for (uint32_t way = 0; way < WG_CONSTANT_WAYS; way++) {
        found |= (uint32_t)(set->lines[way] == line + 1) << way;
    }
    if (found == 0) {
        return wg_constant_miss(caches, set, read, counters);
    }
    const uint32_t way = (uint32_t)__builtin_ctz(found);
    set->used_at[way] = ++caches->uses;
    return WG_MAX(read.cycle, set->filled_at[way]);
}

#endif
