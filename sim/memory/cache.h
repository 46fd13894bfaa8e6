/* The tags of a sectored, set-associative cache that replaces its least recently used line.
 *
 * It holds no data, which always lives in the address space, so it affects time alone. Tags
 * keep 31 bits of a line's number, which tell lines apart within 256 GiB. */
#ifndef WG_MEMORY_CACHE_H
#define WG_MEMORY_CACHE_H

#include "sim/api/host.h"
#include "sim/api/status.h"

#include <stdbool.h>
#include <stdint.h>

enum { WG_CACHE_WAYS = 16 };

typedef struct {
    /* When the sectors in `filling` arrive. In L2, once they have, when it last changed hands. */
    uint64_t filled_at;
    uint8_t present, dirty, filling; /* sets of sectors; `present` includes `filling` */
    uint8_t partial;                 /* dirty sectors whose other bytes only DRAM has */
    bool is_copied; /* a copy from the host brought it, and nothing else has used it */
    bool is_shared; /* in L2: the other partition may have a copy */
    uint8_t unsent; /* fills whose time of arrival is not yet known */
} WgCacheLine;

typedef struct {
    uint32_t tags[WG_CACHE_WAYS]; /* 0 for none */
    WgCacheLine lines[WG_CACHE_WAYS];
} WgCacheSet;

typedef struct {
    WgCacheSet *sets;
    uint64_t *orders; /* for each set, its ways from the latest used on, packed */
    uint32_t set_count, most_sets;
    bool is_used;
} WgCache;

/* What had to leave to make room. */
typedef struct {
    uint64_t line;
    uint8_t dirty, partial;
} WgEviction;

WgStatus wg_cache_create(WgCache *cache, uint64_t lines, WgError *error);
void wg_cache_free(WgCache *cache);

/* The memory that a cache of that many lines takes, from its `sets` on. */
size_t wg_cache_bytes(uint64_t lines);

/* Makes a cache in zeroed `room` of that size, which it borrows. It is not to be freed. */
void wg_cache_lodge(WgCache *cache, uint64_t lines, void *room);

/* Empties the cache, and limits it to `lines`, or to the size that it was created with. */
void wg_cache_reset(WgCache *cache, uint64_t lines);

/* NULL if the line is absent. This does not count as a use. */
WgCacheLine *wg_cache_find(const WgCache *cache, uint64_t line);

/* The same for a line whose set is known. */
WgCacheLine *wg_cache_find_in(const WgCache *cache, uint32_t index, uint64_t line);

/* Uses the line, first making room for it, with no sectors, if it is absent. */
WgCacheLine *wg_cache_use(WgCache *cache, uint64_t line, WgEviction *evicted);

/* The same for an owner that chooses the sets itself. The functions that take an `index` change
 * nothing but that set, so wg_cache_reset does not learn that there is anything to empty. */
WgCacheLine *wg_cache_use_in(WgCache *cache, uint32_t index, uint64_t line, WgEviction *evicted);

/* The same for a copy, which takes the place of what others have used only as the next to leave.
 * So in a full cache a long copy's lines replace each other. */
WgCacheLine *wg_cache_receive(WgCache *cache, uint32_t index, uint64_t line);

/* Empties the way that holds a line, if one does, and makes it the next to be taken. */
void wg_cache_forget(WgCache *cache, uint32_t index, uint64_t line);

/* The same for all of `count` lines from `first` on, dirty or not. It looks at every set. */
void wg_cache_forget_range(WgCache *cache, uint64_t first, uint64_t count);

/* If more than `most` of a set's lines are dirty, cleans the one that was used longest ago, and
 * returns what has to be written back. */
WgEviction wg_cache_clean(WgCache *cache, uint32_t index, uint32_t most);

static inline uint32_t wg_tagged_bits(uint64_t line) {
    return (uint32_t)line & INT32_MAX;
}

/* Scatters neighbouring numbers. */
static inline uint32_t wg_scatter(uint64_t number) {
    uint32_t mixed = (uint32_t)number * 0x9e3779b1U;
    mixed = (mixed ^ mixed >> 15) * 0x85ebca6bU;
    return mixed ^ mixed >> 13;
}

/* Deals lines out over `count` places: any contiguous range evenly, and any stride without bias,
 * since each run of `count` lines starts at a place of its own. */
static inline uint32_t wg_interleave(uint64_t line, uint32_t count) {
    const uint32_t run = (uint32_t)line / count, within = (uint32_t)line % count;
    const uint32_t place = within + (uint32_t)((uint64_t)wg_scatter(run) * count >> 32);
    return place < count ? place : place - count;
}

static inline uint32_t wg_cache_set(const WgCache *cache, uint64_t line) {
    return wg_interleave(line, cache->set_count);
}

/* These have the host fetch what a use will need. A chip's tags outgrow its cache. */
static inline void wg_cache_prefetch_set(const WgCache *cache, uint32_t index) {
    wg_prefetch(&cache->orders[index], sizeof *cache->orders);
    wg_prefetch(&cache->sets[index], sizeof *cache->sets);
}

static inline void wg_cache_prefetch(const WgCache *cache, uint64_t line) {
    wg_cache_prefetch_set(cache, wg_cache_set(cache, line));
}

/* A line's home among L2's partitions or the dies changes every 4 KiB. */
enum { WG_HOME_RUN_LINES = 32 };

static inline uint32_t wg_home_among(uint64_t line, uint32_t count) {
    return wg_interleave(wg_tagged_bits(line) / WG_HOME_RUN_LINES, count);
}

#endif
