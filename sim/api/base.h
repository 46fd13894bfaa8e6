/* Small helpers that every folder needs. */
#ifndef WG_API_BASE_H
#define WG_API_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WG_VERSION "0.1.0"
#define WG_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define WG_MIN(a, b) ((a) < (b) ? (a) : (b))
#define WG_MAX(a, b) ((a) > (b) ? (a) : (b))
#define WG_HASH_SEED UINT64_C(0xcbf29ce484222325)

/* For the hottest paths, and for helpers that must take on their caller's vector width. */
#define WG_INLINE static inline __attribute__((always_inline))

/* Loops `bit` over the positions of the set bits of `bits`, lowest first. */
#define WG_FOR_BITS_IN(bit, bits)                                                              \
    for (uint64_t bit##_rest = (bits); bit##_rest != 0; bit##_rest &= bit##_rest - 1)          \
        for (uint32_t bit = (uint32_t)__builtin_ctzll(bit##_rest), bit##_once = 1; bit##_once; \
             bit##_once = 0)

enum {
    WG_LANES = 32,
    WG_SUBCORES = 4,
    WG_BLOCK_BARRIERS = 16,
    WG_BANK_BYTES = 1 << 16, /* of constants */
    WG_NAME_SIZE = 128,
    WG_TEXT_SIZE = 256,
    WG_SYMBOL_SIZE = 2048
};

typedef uint64_t WgAddress; /* as a kernel sees it */

typedef struct {
    uint32_t x, y, z;
} WgDim3;

static inline uint64_t wg_volume(WgDim3 size) {
    return (uint64_t)size.x * size.y * size.z;
}

/* Counts along x first, then y. */
static inline uint64_t wg_linear_index(WgDim3 size, WgDim3 index) {
    return index.x + size.x * (index.y + (uint64_t)size.y * index.z);
}

/* The number in the grid of the cluster that a block belongs to. */
static inline uint64_t wg_cluster_number(WgDim3 grid, WgDim3 cluster, WgDim3 block) {
    return wg_linear_index((WgDim3){grid.x / cluster.x, grid.y / cluster.y, grid.z / cluster.z},
                           (WgDim3){block.x / cluster.x, block.y / cluster.y, block.z / cluster.z});
}

static inline uint64_t wg_divide_up(uint64_t value, uint64_t unit) {
    return (value + unit - 1) / unit;
}

static inline uint64_t wg_round_up(uint64_t value, uint64_t unit) {
    return wg_divide_up(value, unit) * unit;
}

/* `value % count`, without a division where that is a power of two, as a cache's mostly is. */
static inline uint32_t wg_remainder(uint32_t value, uint32_t count) {
    return (count & (count - 1)) == 0 ? value & (count - 1) : value % count;
}

/* 64-bit FNV-1a. Start from WG_HASH_SEED, and pass a result back in to continue it. */
uint64_t wg_hash(uint64_t hash, const void *bytes, size_t size);

/* SplitMix64: the next number of the sequence that `state` was seeded with. */
static inline uint64_t wg_random(uint64_t *state) {
    uint64_t mixed = *state += UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ (mixed >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    mixed = (mixed ^ (mixed >> 27)) * UINT64_C(0x94d049bb133111eb);
    return mixed ^ (mixed >> 31);
}

/* Seconds on a clock that never goes back. */
double wg_wall_seconds(void);

/* Copies as much of `text` as fits, and always terminates it. */
void wg_copy_text(char *destination, size_t size, const char *text);

/* Adds as much as fits to the text that is there. */
void wg_append_text(char *text, size_t size, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
#define WG_APPEND(array, ...) wg_append_text((array), sizeof(array), __VA_ARGS__)

/* Makes room for element `count` of a heap array that only this function has allocated. Returns
 * the array, or NULL with `items` intact. The new element is zeroed. */
void *wg_grow(void *items, size_t count, size_t item_size);

#endif
