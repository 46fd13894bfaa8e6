#include "sim/memory/cache.h"

#include "sim/api/base.h"
#include "sim/api/large_pages.h"

#include <string.h>

/* An order has four bits for each way. It is stored relative to this, so that 0 is one. */
#define FIRST_ORDER UINT64_C(0xfedcba9876543210)
#define EACH_PLACE UINT64_C(0x1111111111111111)
_Static_assert(WG_CACHE_WAYS == 16, "an order fills a word");

static size_t bytes_for(uint32_t sets) {
    return wg_round_up(sets * (sizeof(WgCacheSet) + sizeof(uint64_t)), WG_HOST_LINE_BYTES);
}

static uint32_t sets_for(uint64_t lines) {
    return (uint32_t)WG_MAX(lines / WG_CACHE_WAYS, 1);
}

size_t wg_cache_bytes(uint64_t lines) {
    return bytes_for(sets_for(lines));
}

void wg_cache_lodge(WgCache *cache, uint64_t lines, void *room) {
    const uint32_t sets = sets_for(lines);
    *cache = (WgCache){.sets = room,
                       .orders = (uint64_t *)((WgCacheSet *)room + sets),
                       .set_count = sets,
                       .most_sets = sets};
}

WgStatus wg_cache_create(WgCache *cache, uint64_t lines, WgError *error) {
    void *room = wg_large_map(wg_cache_bytes(lines));
    *cache = (WgCache){0};
    if (room == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    wg_cache_lodge(cache, lines, room);
    return WG_OK;
}

void wg_cache_free(WgCache *cache) {
    wg_host_unmap(cache->sets, bytes_for(cache->most_sets));
    *cache = (WgCache){0};
}

void wg_cache_reset(WgCache *cache, uint64_t lines) {
    if (cache->is_used) {
        memset(cache->orders, 0, cache->set_count * sizeof *cache->orders);
        memset(cache->sets, 0, cache->set_count * sizeof *cache->sets);
    }
    cache->is_used = false;
    cache->set_count = WG_MIN(sets_for(lines), cache->most_sets);
}

static uint32_t tag_of(uint64_t line) {
    return (uint32_t)line | UINT32_C(1) << 31;
}

typedef uint32_t Quarter __attribute__((vector_size(16)));
typedef uint64_t Halves __attribute__((vector_size(16)));

WG_INLINE Quarter match_four(const WgCacheSet *set, uint32_t first_way, uint32_t tag) {
    Quarter tags;
    memcpy(&tags, &set->tags[first_way], sizeof tags);
    return (Quarter)(tags == tag) & (WG_CACHE_WAYS - first_way - (Quarter){0, 1, 2, 3});
}

/* WG_CACHE_WAYS if no way has the tag. It has no branch to mispredict. */
WG_INLINE uint32_t way_of(const WgCacheSet *set, uint32_t tag) {
    const Halves halves = (Halves)(match_four(set, 0, tag) | match_four(set, 4, tag) |
                                   match_four(set, 8, tag) | match_four(set, 12, tag));
    const uint64_t found = halves[0] | halves[1];
    return WG_CACHE_WAYS - (uint32_t)(found | found >> 32);
}

WgCacheLine *wg_cache_find_in(const WgCache *cache, uint32_t index, uint64_t line) {
    WgCacheSet *set = &cache->sets[index];
    const uint32_t way = way_of(set, tag_of(line));
    return way < WG_CACHE_WAYS ? &set->lines[way] : NULL;
}

WgCacheLine *wg_cache_find(const WgCache *cache, uint64_t line) {
    return wg_cache_find_in(cache, wg_cache_set(cache, line), line);
}

static uint64_t bring_to_front(uint64_t order, uint32_t way) {
    const uint64_t others = order ^ way * EACH_PLACE;
    const uint64_t found = (others - EACH_PLACE) & ~others & EACH_PLACE << 3;
    const uint64_t moved = found ^ (found - 1); /* the way's place, and those before it */
    return (order & ~moved) | (order << 4 & moved) | way;
}

static WgEviction eviction_of(const WgCacheSet *set, uint32_t way) {
    return (WgEviction){wg_tagged_bits(set->tags[way]), set->lines[way].dirty,
                        set->lines[way].partial};
}

WgCacheLine *wg_cache_use_in(WgCache *cache, uint32_t index, uint64_t line, WgEviction *evicted) {
    const uint64_t order = cache->orders[index] ^ FIRST_ORDER;
    WgCacheSet *set = &cache->sets[index];
    uint32_t way = way_of(set, tag_of(line));
    *evicted = (WgEviction){0};
    if (way == WG_CACHE_WAYS) {
        way = (uint32_t)(order >> 60);
        *evicted = eviction_of(set, way);
        set->tags[way] = tag_of(line);
        set->lines[way] = (WgCacheLine){0};
    }
    cache->orders[index] = bring_to_front(order, way) ^ FIRST_ORDER;
    return &set->lines[way];
}

WgCacheLine *wg_cache_use(WgCache *cache, uint64_t line, WgEviction *evicted) {
    cache->is_used = true;
    return wg_cache_use_in(cache, wg_cache_set(cache, line), line, evicted);
}

WgCacheLine *wg_cache_receive(WgCache *cache, uint32_t index, uint64_t line) {
    WgCacheSet *set = &cache->sets[index];
    const uint32_t last = (uint32_t)((cache->orders[index] ^ FIRST_ORDER) >> 60);
    if (set->tags[last] != 0 && !set->lines[last].is_copied &&
        way_of(set, tag_of(line)) == WG_CACHE_WAYS) {
        set->tags[last] = tag_of(line);
        set->lines[last] = (WgCacheLine){0};
        return &set->lines[last];
    }
    WgEviction written_back;
    WgCacheLine *held = wg_cache_use_in(cache, index, line, &written_back);
    *held = (WgCacheLine){.is_copied = true};
    return held;
}

WgEviction wg_cache_clean(WgCache *cache, uint32_t index, uint32_t most) {
    WgCacheSet *set = &cache->sets[index];
    uint32_t count = 0;
#pragma GCC unroll 16
    for (uint32_t way = 0; way < WG_CACHE_WAYS; way++) {
        count += set->lines[way].dirty != 0;
    }
    if (count <= most) {
        return (WgEviction){0};
    }
    uint64_t order = cache->orders[index] ^ FIRST_ORDER;
    while (set->lines[order >> 60].dirty == 0) {
        order <<= 4;
    }
    const uint32_t way = (uint32_t)(order >> 60);
    const WgEviction cleaned = eviction_of(set, way);
    set->lines[way].dirty = set->lines[way].partial = 0;
    return cleaned;
}

void wg_cache_forget(WgCache *cache, uint32_t index, uint64_t line) {
    WgCacheSet *set = &cache->sets[index];
    const uint32_t way = way_of(set, tag_of(line));
    if (way < WG_CACHE_WAYS) {
        const uint64_t order = bring_to_front(cache->orders[index] ^ FIRST_ORDER, way);
        cache->orders[index] = (order >> 4 | order << 60) ^ FIRST_ORDER;
        set->tags[way] = 0;
        set->lines[way] = (WgCacheLine){0};
    }
}

void wg_cache_forget_range(WgCache *cache, uint64_t first, uint64_t count) {
    for (uint32_t index = 0; index < cache->set_count; index++) {
        for (uint32_t way = 0; way < WG_CACHE_WAYS; way++) {
            const uint32_t tag = cache->sets[index].tags[way];
            if (tag != 0 && wg_tagged_bits(tag - first) < count) {
                wg_cache_forget(cache, index, tag);
            }
        }
    }
}
