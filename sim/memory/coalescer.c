#include "sim/memory/coalescer.h"

#include <string.h>

bool wg_is_dense(const uint64_t addresses[WG_LANES], uint32_t lanes) {
    if (lanes != UINT32_MAX) {
        return false;
    }
    const uint64_t step = addresses[1] - addresses[0];
    if (step > WG_SECTOR_BYTES || addresses[WG_LANES - 1] - addresses[0] != (WG_LANES - 1) * step) {
        return false;
    }
    uint64_t differing = 0, expected = addresses[0];
    for (uint32_t lane = 0; lane < WG_LANES; lane++, expected += step) {
        differing |= addresses[lane] ^ expected;
    }
    return differing == 0 && addresses[0] <= addresses[WG_LANES - 1];
}

static void cover_sectors(uint64_t first, uint64_t last, WgFootprint *footprint) {
    const uint32_t count = (uint32_t)(last - first + 1);
    uint64_t sectors = ((UINT64_C(1) << count) - 1) << first % WG_LINE_SECTORS;
    uint32_t lines = 0;
    for (; sectors != 0; sectors >>= WG_LINE_SECTORS, lines++) {
        footprint->lines[lines] = first / WG_LINE_SECTORS + lines;
        footprint->sectors[lines] = sectors & WG_WHOLE_LINE;
    }
    footprint->line_count = lines;
    footprint->sector_count = count;
}

void wg_coalesce(const uint64_t addresses[WG_LANES], uint32_t lanes, WgFootprint *footprint) {
    if (wg_is_dense(addresses, lanes)) {
        cover_sectors(addresses[0] / WG_SECTOR_BYTES, addresses[WG_LANES - 1] / WG_SECTOR_BYTES,
                      footprint);
        return;
    }
    uint32_t count = 0, index = 0;
    uint64_t seen = 0; /* a bit for each line, by a hash, which spares most searches */
    WG_FOR_BITS_IN(lane, lanes) {
        const uint64_t line = addresses[lane] / WG_LINE_BYTES;
        if (count == 0 || footprint->lines[index] != line) {
            const uint64_t bit = wg_bit_of_line(line);
            index = (seen & bit) == 0 ? count : 0;
            seen |= bit;
            while (index < count && footprint->lines[index] != line) {
                index++;
            }
            if (index == count) {
                footprint->lines[count] = line;
                footprint->sectors[count++] = 0;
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

/* The search starts at `index`, where the lane before was found. */
static uint32_t index_of(const WgFootprint *footprint, uint64_t address, uint32_t index) {
    while (footprint->lines[index] != address / WG_LINE_BYTES) {
        index = index + 1 == footprint->line_count ? 0 : index + 1;
    }
    return index;
}

void wg_find_partial(const uint64_t addresses[WG_LANES], uint32_t lanes, uint32_t bytes,
                     const WgFootprint *footprint, WgWriteForm forms[WG_LANES]) {
    const bool fills_all =
        (uint32_t)__builtin_popcount(lanes) * bytes == footprint->sector_count * WG_SECTOR_BYTES;
    uint32_t written[WG_LANES][WG_LINE_SECTORS], index = 0;
    if (fills_all) {
        return;
    }
    memset(written, 0, footprint->line_count * sizeof *written);
    WG_FOR_BITS_IN(lane, lanes) {
        index = index_of(footprint, addresses[lane], index);
        written[index][addresses[lane] / WG_SECTOR_BYTES % WG_LINE_SECTORS] |=
            ((1U << bytes) - 1) << addresses[lane] % WG_SECTOR_BYTES;
        forms[index].words |= ((1U << bytes / 4) - 1) << addresses[lane] % WG_LINE_BYTES / 4;
    }
    for (uint32_t i = 0; i < footprint->line_count; i++) {
        WG_FOR_BITS_IN(sector, footprint->sectors[i]) {
            forms[i].partial |= (uint8_t)((written[i][sector] != UINT32_MAX) << sector);
        }
    }
}

WgWriteForm wg_join_forms(uint8_t sectors, WgWriteForm form, uint8_t other_sectors,
                          WgWriteForm other) {
    uint32_t whole = (uint32_t)((sectors & ~form.partial) | (other_sectors & ~other.partial));
    form.words |= other.words;
    for (uint32_t sector = 0; sector < WG_LINE_SECTORS; sector++) {
        whole |= (uint32_t)(wg_words_in_sector(form.words, sector) == UINT8_MAX) << sector;
    }
    form.partial = (uint8_t)((form.partial | other.partial) & ~whole);
    return form;
}
