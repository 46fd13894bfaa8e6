#include "sim/memory/banks.h"

#include "sim/memory/coalescer.h"

/* An aligned wide access covers neighbouring banks together, so it counts as one wider bank. */
static uint32_t passes_for_group(const uint64_t addresses[WG_LANES], uint32_t lanes,
                                 uint32_t width_shift, uint32_t banks, uint32_t first_pass,
                                 uint8_t pass_of[WG_LANES]) {
    uint8_t depth[WG_MAX_BANKS] = {0};
    uint32_t words[WG_MAX_BANKS][WG_LANES];
    uint32_t deepest = 1;
    WG_FOR_BITS_IN(lane, lanes) {
        const uint32_t word = (uint32_t)(addresses[lane] >> width_shift);
        const uint32_t bank = wg_remainder(word, banks);
        uint32_t level = 0;
        while (level < depth[bank] && words[bank][level] != word) {
            level++;
        }
        pass_of[lane] = (uint8_t)(first_pass + level);
        if (level == depth[bank]) {
            words[bank][depth[bank]++] = word;
            deepest = WG_MAX(deepest, level + 1);
        }
    }
    return deepest;
}

WG_INLINE bool lanes_pair_up(const uint64_t addresses[WG_LANES], uint32_t lanes,
                             uint32_t distance) {
    if (lanes == UINT32_MAX && addresses[0] == addresses[distance]) {
        uint64_t differing = 0;
#pragma GCC unroll 32
        for (uint32_t lane = 0; lane < WG_LANES; lane++) {
            differing |= (lane & distance) == 0 ? addresses[lane] ^ addresses[lane + distance] : 0;
        }
        return differing == 0;
    }
    WG_FOR_BITS_IN(lane, lanes) {
        const uint32_t partner = lane ^ distance;
        if ((lanes >> partner & 1) != 0 && addresses[lane] != addresses[partner]) {
            return false;
        }
    }
    return true;
}

/* Words that all lie within one turn of the banks cannot collide, which spares most searches. */
static bool lie_within(const uint64_t addresses[WG_LANES], uint32_t bytes) {
    uint32_t differing = 0;
    for (uint32_t lane = 0; lane < WG_LANES; lane++) {
        differing |= (uint32_t)(addresses[lane] ^ addresses[0]);
    }
    return differing < bytes;
}

static uint32_t group_of(uint32_t lanes, uint32_t first, uint32_t size) {
    return lanes & UINT32_MAX >> (WG_LANES - size) << first;
}

static WgBankCost find_cost(const uint64_t addresses[WG_LANES], uint32_t lanes,
                            uint32_t access_bytes, uint32_t banks, bool is_compact,
                            uint8_t pass_of[WG_LANES]) {
    const uint32_t width = WG_MAX(access_bytes, 4), words = width / 4;
    uint32_t group_size = WG_LANES / words;
    if (words > 1 && (lanes_pair_up(addresses, lanes, 1) || lanes_pair_up(addresses, lanes, 2))) {
        group_size *= 2;
    }
    WgBankCost cost = {0};
    for (uint32_t first = 0; first < WG_LANES; first += group_size) {
        const uint32_t group = group_of(lanes, first, group_size);
        if (group != 0) {
            const uint32_t passes =
                is_compact ? 1
                           : passes_for_group(addresses, group, (uint32_t)__builtin_ctz(width),
                                              WG_MAX(banks / words, 1), cost.passes, pass_of);
            cost.passes += passes;
            cost.conflicts += passes - 1;
        }
    }
    return cost;
}

WgBankCost wg_bank_cost(const uint64_t addresses[WG_LANES], uint32_t lanes, uint32_t access_bytes,
                        uint32_t banks) {
    /* Nor can lanes that follow each other, since a pass takes at most a turn of them. */
    const bool is_compact =
        lie_within(addresses, 4 * banks) || (banks >= WG_LANES && wg_is_dense(addresses, lanes) &&
                                             addresses[1] - addresses[0] == access_bytes);
    if (is_compact && access_bytes <= 4) {
        return (WgBankCost){.passes = lanes != 0};
    }
    uint8_t unused[WG_LANES];
    return find_cost(addresses, lanes, access_bytes, banks, is_compact, unused);
}

WgBankCost wg_bank_schedule(const uint64_t addresses[WG_LANES], uint32_t lanes,
                            uint32_t access_bytes, uint32_t banks, uint8_t pass_of[WG_LANES]) {
    return find_cost(addresses, lanes, access_bytes, banks, false, pass_of);
}

WgBankCost wg_bank_atomic_schedule(const uint64_t addresses[WG_LANES], uint32_t lanes,
                                   uint32_t access_bytes, uint32_t banks, uint8_t pass_of[WG_LANES],
                                   uint32_t *firsts) {
    const uint32_t width = WG_MAX(access_bytes, 4), words = width / 4,
                   group_size = WG_LANES / words;
    const uint32_t wide_banks = WG_MAX(banks / words, 1);
    WgBankCost cost = {0};
    *firsts = 0;
    for (uint32_t first = 0; first < WG_LANES; first += group_size) {
        uint8_t depth[WG_MAX_BANKS] = {0};
        uint32_t deepest = 0;
        WG_FOR_BITS_IN(lane, group_of(lanes, first, group_size)) {
            const uint32_t level = ++depth[(uint32_t)addresses[lane] / width % wide_banks];
            pass_of[lane] = (uint8_t)(cost.passes + level - 1);
            *firsts |= (uint32_t)(level == 1) << lane;
            deepest = WG_MAX(deepest, level);
        }
        cost.passes += deepest;
        cost.conflicts += deepest - (deepest > 0);
    }
    return cost;
}
