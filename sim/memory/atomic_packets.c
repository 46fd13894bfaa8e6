#include "sim/memory/atomic_packets.h"

/* An answered packet takes the SM's port for at least this many sectors' time. */
enum { ONE_LANES_TURNS = 2, NARROW_TURNS = 3, WIDE_TURNS = 5 };

enum { HALF_LINE_WORDS = 2 * WG_SECTOR_WORDS };

/* The words that a packet must not have yet, to take a lane at this one. */
static uint32_t obstacles_to(WgAtomicKind kind, uint32_t word) {
    const uint32_t first_half = (1U << HALF_LINE_WORDS) - 1;
    const uint32_t other_half = word < HALF_LINE_WORDS ? ~first_half : first_half;
    return 1U << word | (kind.compares ? other_half : 0);
}

/* `words` is the set of those in the line at which the packet has a lane. */
static WgWriteForm form_of(WgAtomicKind kind, uint32_t words, uint8_t sectors) {
    const bool is_lone = (words & (words - 1)) == 0;
    WgWriteForm form = {.partial = is_lone ? 0 : sectors,
                        .is_float = kind.is_float,
                        .has_result = kind.is_answered};
    if (kind.compares && !is_lone) {
        form.extra_sectors = (uint8_t)wg_count_sectors(sectors);
    }
    if (kind.is_answered) {
        form.least_turns = is_lone ? ONE_LANES_TURNS : kind.bytes > 4 ? WIDE_TURNS : NARROW_TURNS;
    }
    /* L2 adds only two doubles of a sector at full rate. */
    uint32_t crowded = 0;
    WG_FOR_BITS_IN(sector, kind.is_double ? sectors : 0) {
        crowded += __builtin_popcount(wg_words_in_sector(words, sector)) > 2;
    }
    form.extra_turns = (uint8_t)(form.extra_sectors + (crowded + 1) / 2);
    return form;
}

void wg_pack_atomic(const uint64_t addresses[WG_LANES], uint32_t lanes, WgAtomicKind kind,
                    WgAtomicPackets *packets) {
    WgFootprint *footprint = &packets->footprint;
    uint32_t words[WG_LANES], count = 0;
    uint64_t seen = 0; /* a bit for each line met, by its hash */
    WG_FOR_BITS_IN(lane, lanes) {
        const uint64_t line = addresses[lane] / WG_LINE_BYTES, bit = wg_bit_of_line(line);
        const uint32_t word = addresses[lane] % WG_LINE_BYTES / 4;
        const uint32_t obstacles = obstacles_to(kind, word);
        uint32_t i = (seen & bit) != 0 ? 0 : count;
        while (i < count && (footprint->lines[i] != line || (words[i] & obstacles) != 0)) {
            i++;
        }
        if (i == count) {
            footprint->lines[count++] = line;
            words[i] = footprint->sectors[i] = 0;
        }
        seen |= bit;
        words[i] |= 1U << word;
        footprint->sectors[i] |= (uint8_t)(1U << word / WG_SECTOR_WORDS);
    }
    footprint->line_count = count;
    footprint->sector_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        footprint->sector_count += wg_count_sectors(footprint->sectors[i]);
        packets->forms[i] = form_of(kind, words[i], footprint->sectors[i]);
    }
}
