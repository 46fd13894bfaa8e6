#include "sim/memory/coalescer.h"

void wg_coalesce(const uint64_t addresses[WG_LANES], uint32_t lanes, WgFootprint *footprint) {
    uint32_t count = 0, index = 0;
    uint64_t highest = 0;
    WG_FOR_BITS_IN(lane, lanes) {
        const uint64_t line = addresses[lane] / WG_LINE_BYTES;
        if (count == 0 || footprint->lines[index] != line) {
            /* Rising addresses, the common case, need no search. */
            index = line > highest ? count : 0;
            while (index < count && footprint->lines[index] != line) {
                index++;
            }
            if (index == count) {
                footprint->lines[count] = line;
                footprint->sectors[count++] = 0;
                highest = WG_MAX(highest, line);
            }
        }
        footprint->sectors[index] |=
            (uint8_t)(1U << addresses[lane] / WG_SECTOR_BYTES % WG_LINE_SECTORS);
    }
    footprint->line_count = count;
    footprint->sector_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        footprint->sector_count += wg_count_sectors(footprint->sectors[i]);
    }
}

uint32_t wg_most_on_one_address(const uint64_t addresses[WG_LANES], uint32_t lanes) {
    uint32_t most = 0;
    WG_FOR_BITS_IN(lane, lanes) {
        uint32_t sharers = 0;
        WG_FOR_BITS_IN(other, lanes >> lane << lane) {
            sharers += addresses[other] == addresses[lane];
        }
        most = WG_MAX(most, sharers);
    }
    return most;
}
