/* The coalescer: from a warp's addresses to the 32-byte sectors of 128-byte lines that it needs. */
#ifndef WG_MEMORY_COALESCER_H
#define WG_MEMORY_COALESCER_H

#include "sim/api/base.h"
#include "sim/api/counters.h"

enum { WG_LINE_BYTES = 128, WG_LINE_SECTORS = WG_LINE_BYTES / WG_SECTOR_BYTES, WG_WHOLE_LINE = 15 };

typedef struct {
    uint32_t line_count, sector_count;
    uint64_t lines[WG_LANES];  /* address / WG_LINE_BYTES, in the order first touched */
    uint8_t sectors[WG_LANES]; /* a bit for each sector of the line */
} WgFootprint;

/* Whether these are a whole warp's addresses, rising in equal steps of at most a sector. */
bool wg_is_dense(const uint64_t addresses[WG_LANES], uint32_t lanes);

/* A hash, by which a set of 64 bits rules out most lines that it was not given. */
static inline uint64_t wg_bit_of_line(uint64_t line) {
    return UINT64_C(1) << (line * UINT64_C(0x9e3779b97f4a7c15) >> 58);
}

/* Accesses are aligned to their size, so each lies in one sector. */
void wg_coalesce(const uint64_t addresses[WG_LANES], uint32_t lanes, WgFootprint *footprint);

/* How a write or an atomic meets one line. Zeroed, it writes whole sectors. */
typedef struct {
    union {
        uint32_t words; /* those of its partial sectors that a write fills */
        struct {
            uint8_t least_turns; /* that an atomic takes of its SM's port, each a sector's */
            uint8_t extra_turns; /* that it takes of L2's unit, beyond one a sector */
        };
    };
    uint8_t partial;       /* the sectors that need a mask: a write leaves some of their bytes */
    uint8_t extra_sectors; /* of second operands */
    bool is_float, has_result;
} WgWriteForm;

enum { WG_SECTOR_WORDS = WG_SECTOR_BYTES / 4 };

/* Those of a set of a line's words that lie in one sector. */
static inline uint8_t wg_words_in_sector(uint32_t words, uint32_t sector) {
    return (uint8_t)(words >> sector * WG_SECTOR_WORDS);
}

/* Fills in a write's zeroed form for each line. */
void wg_find_partial(const uint64_t addresses[WG_LANES], uint32_t lanes, uint32_t bytes,
                     const WgFootprint *footprint, WgWriteForm forms[WG_LANES]);

/* Of two writes to one line, sent as one. */
WgWriteForm wg_join_forms(uint8_t sectors, WgWriteForm form, uint8_t other_sectors,
                          WgWriteForm other);

static inline uint32_t wg_count_sectors(uint32_t sectors) {
    /* Each digit is the count for its position. */
    return UINT64_C(0x4332322132212110) >> 4 * (sectors & WG_WHOLE_LINE) & 0xf;
}

/* A write that leaves bytes out has to carry a mask as well, and so has an atomic of several lanes.
 */
static inline uint32_t wg_write_bytes(uint32_t sectors, WgWriteForm form) {
    return (wg_count_sectors(sectors) + form.extra_sectors + (form.partial != 0)) * WG_SECTOR_BYTES;
}

#endif
