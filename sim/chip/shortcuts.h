/* Plain loads and stores, straight from a warp's registers in the host's vectors.
 *
 * sm_memory.c takes any access, by way of an address and a host pointer for each lane. A shortcut
 * keeps 32-bit offsets into one piece of memory instead. It leaves all that is unusual, and every
 * fault, to the long way, before it has changed anything. Both ways book the same costs. */
#ifndef WG_CHIP_SHORTCUTS_H
#define WG_CHIP_SHORTCUTS_H

#include "sim/chip/effects.h"
#include "sim/chip/sm_l1.h"
#include "sim/chip/sm_memory.h"
#include "sim/chip/warp_pool.h"
#include "sim/isa/lanes.h"
#include "sim/memory/bank_memo.h"

#ifndef WG_VECTOR_BYTES

#define WG_HAS_SHORTCUT(in) false
#define try_shortcut(sm, warp, run, memo) false
#define take_shortcut(sm, warp, run, memo) ((void)0)

#else

#define WG_HAS_SHORTCUT(in) ((in)->shortcut != WG_SHORTCUT_NONE)

/* The farthest that a global access may reach from its first lane. */
enum { LONGEST_REACH = 1 << 29, MOST_COUNTED_LINES = 8 };

/* An access's lanes and the bytes of each, which the usual ones have as constants. */
typedef struct {
    uint32_t lanes, size;
} Form;

/* Opens the body of a shortcut, which is compiled apart for a whole warp's single words. */
#define SHORTCUT(name)                                                                             \
    WG_WIDE_INLINE bool name##_as(WgSm *sm, WgResidentWarp *warp, const WgExecution *run,          \
                                  WgBankMemo *memo, Form form);                                    \
    WG_WIDE __attribute__((noinline)) static bool name##_any(                                      \
        WgSm *sm, WgResidentWarp *warp, const WgExecution *run, WgBankMemo *memo) {                \
        return name##_as(sm, warp, run, memo, (Form){run->lanes, run->instruction->system.bytes}); \
    }                                                                                              \
    WG_WIDE __attribute__((noinline)) static bool name(WgSm *sm, WgResidentWarp *warp,             \
                                                       const WgExecution *run, WgBankMemo *memo) { \
        return run->lanes == WG_ALL_LANES && run->instruction->system.bytes == 4                   \
                   ? name##_as(sm, warp, run, memo, (Form){WG_ALL_LANES, 4})                       \
                   : name##_any(sm, warp, run, memo);                                              \
    }                                                                                              \
    WG_WIDE_INLINE bool name##_as(WgSm *sm, WgResidentWarp *warp, const WgExecution *run,          \
                                  WgBankMemo *memo, Form form)

/* Where an access's lanes lie. Each is aligned and within bounds. */
typedef struct {
    WgVectorRow offsets;
    const uint32_t *listed; /* the same, to be read one by one */
    uint8_t *bytes;
    uint32_t readable; /* how many the host may read */
    uint32_t lanes, size;
} Spread;

WG_INLINE uint32_t last_lane(uint32_t lanes) {
    return 31 - (uint32_t)__builtin_clz(lanes);
}

WG_WIDE_INLINE WgVectorRow moved_by(WgVectorRow row, uint32_t distance) {
    WG_EACH_VECTOR(WG_ROW_VECTORS) {
        row.of[v] += distance;
    }
    return row;
}

/* Whether any lane lies beyond `last`, or is misaligned: a turn puts those bits on top. */
WG_WIDE_INLINE bool strays(const Spread *spread, uint32_t last) {
    const uint32_t shift = wg_first_lane(spread->size);
    WgVectorRow turned = spread->offsets;
    WG_EACH_VECTOR(WG_ROW_VECTORS) {
        turned.of[v] = turned.of[v] >> shift | turned.of[v] << (32 - shift);
    }
    return (wg_row_above(turned, wg_row_of(last >> shift)) & spread->lanes) != 0;
}

/* Whether each lane's bytes lie where a row of neighbours would put them. */
WG_WIDE_INLINE bool is_in_order(const Spread *spread) {
    static const WgRow numbers = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                                  16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
    const uint32_t first = wg_first_lane(spread->lanes), shift = wg_first_lane(spread->size);
    WgVectorRow expected = wg_row_load(numbers);
    WG_EACH_VECTOR(WG_ROW_VECTORS) {
        expected.of[v] = (expected.of[v] << shift) + (spread->listed[first] - (first << shift));
    }
    return (spread->lanes & ~wg_row_equal(spread->offsets, expected)) == 0;
}

/* Lanes mostly lie within a vector's length of the first, and then one load serves them all. */
WG_WIDE_INLINE void load_lanes(const Spread *spread, WgRow *rows) {
    const uint32_t words = spread->size / 4;
    WG_EACH_VECTOR(WG_ROW_VECTORS) {
        const uint32_t lanes = wg_vector_share(spread->lanes, v);
        if (lanes == 0) {
            continue;
        }
        const uint32_t first = spread->listed[v * WG_VECTOR_LANES + wg_first_lane(lanes)];
        const WgVector apart = spread->offsets.of[v] - first;
        const bool is_close =
            (wg_vector_above(apart, wg_vector_of(WG_VECTOR_BYTES - 1)) & lanes) == 0 &&
            first + WG_VECTOR_BYTES + spread->size - 4 <= spread->readable;
        uint32_t word = 0;
        do {
            const uint8_t *from = spread->bytes + (size_t)4 * word;
            uint32_t *to = rows[word] + v * WG_VECTOR_LANES;
            const WgVector values =
                is_close ? wg_vector_permute(wg_vector_load(from + first), apart >> 2)
                         : wg_vector_gather(from, spread->offsets.of[v], lanes);
            wg_vector_store(to, spread->lanes == WG_ALL_LANES
                                    ? values
                                    : wg_vector_choose(lanes, values, wg_vector_load(to)));
        } while (++word < words);
    }
}

WG_WIDE_INLINE WgBankCost bank_cost(const WgSm *sm, const Spread *spread, WgBankMemo *memo) {
    const uint32_t lanes = spread->lanes, first = spread->listed[wg_first_lane(lanes)];
    const uint32_t place =
        wg_bank_memo_place(spread->listed[last_lane(lanes)] - first, lanes, spread->size);
    const WgVectorRow pattern = moved_by(spread->offsets, 0 - first);
    if (memo->bytes[place] != spread->size || memo->lanes[place] != lanes ||
        (lanes & ~wg_row_equal(pattern, wg_row_load(memo->patterns[place]))) != 0) {
        wg_row_store(memo->patterns[place], pattern, WG_ALL_LANES);
        wg_bank_memo_fill(memo, place, spread->listed, lanes, spread->size,
                          sm->machine->shared_banks);
    }
    return memo->costs[place];
}

/* What an address adds to each lane's register, less where the block's shared memory starts. */
WG_INLINE uint32_t common_offset(const WgResidentBlock *block, const WgResidentWarp *warp,
                                 const WgAddressOperand *address) {
    const uint32_t common = (uint32_t)address->offset - block->shared_start;
    return address->uniform_base.kind == WG_UNIFORM
               ? common + warp->state.uniforms[address->uniform_base.index]
               : common;
}

WG_WIDE_INLINE bool find_shared(const WgSm *sm, const WgResidentWarp *warp, const WgExecution *run,
                                Form form, bool loads, WgRow listed, Spread *spread) {
    const WgAddressOperand *address = &run->instruction->address;
    const WgResidentBlock *block = &sm->blocks[warp->block];
    const uint32_t size = form.size, needed = loads ? 1 : size;
    const uint32_t common = common_offset(block, warp, address);
    WgVectorRow offsets = address->lane_base.kind == WG_REGISTER
                              ? wg_row_load(warp->state.registers[address->lane_base.index])
                              : wg_row_of(0);
    WG_EACH_VECTOR(WG_ROW_VECTORS) {
        offsets.of[v] = (offsets.of[v] << address->shift) + common;
    }
    wg_row_store(listed, offsets, WG_ALL_LANES);
    *spread = (Spread){offsets, listed, block->shared, UINT32_MAX, form.lanes, size};
    return needed <= block->shared_span && !strays(spread, block->shared_span - needed);
}

WG_WIDE_INLINE void book_shared(WgSm *sm, WgResidentWarp *warp, const WgExecution *run,
                                const Spread *spread, WgBankMemo *memo) {
    wg_counters_of(warp)->counts[WG_COUNTER_SHARED_REQUESTS]++;
    if (memo != NULL) {
        wg_sm_book_shared(sm, warp, run->instruction, bank_cost(sm, spread, memo), run->cycle);
    }
}

SHORTCUT(load_any_shared) {
    _Alignas(WG_VECTOR_BYTES) WgRow listed;
    Spread spread;
    if (!find_shared(sm, warp, run, form, true, listed, &spread)) {
        return false;
    }
    load_lanes(&spread, &warp->state.registers[run->instruction->destination.index]);
    book_shared(sm, warp, run, &spread, memo);
    return true;
}

WG_WIDE __attribute__((noinline)) static bool book_one_pass(WgSm *sm, WgResidentWarp *warp,
                                                            const WgExecution *run) {
    wg_sm_book_shared(sm, warp, run->instruction, (WgBankCost){.passes = 1}, run->cycle);
    return true;
}

/* The commonest of all, in the fewest steps: a whole warp's words, within one turn of the banks. */
WG_WIDE static bool load_shared(WgSm *sm, WgResidentWarp *warp, const WgExecution *run,
                                WgBankMemo *memo) {
    const WgInstruction *in = run->instruction;
    const WgAddressOperand *address = &in->address;
    if (run->lanes != WG_ALL_LANES || in->system.bytes != 4 ||
        address->lane_base.kind != WG_REGISTER) {
        return load_any_shared(sm, warp, run, memo);
    }
    const WgResidentBlock *block = &sm->blocks[warp->block];
    const uint32_t *bases = warp->state.registers[address->lane_base.index];
    const uint32_t first = (bases[0] << address->shift) + common_offset(block, warp, address);
    const uint32_t last = WG_MIN(sizeof(WgRow) - 1, block->shared_span - 1 - first);
    WgVectorRow words = moved_by(wg_row_load(bases), 0 - bases[0]);
    WG_EACH_VECTOR(WG_ROW_VECTORS) {
        words.of[v] <<= address->shift;
        words.of[v] = words.of[v] >> 2 | words.of[v] << 30;
    }
    if (first >= block->shared_span || first % 4 != 0 || sm->machine->shared_banks < WG_LANES ||
        wg_row_above(words, wg_row_of(last / 4)) != 0) {
        return load_any_shared(sm, warp, run, memo);
    }
    const WgVectorRow row = wg_row_load((const uint32_t *)(block->shared + first));
    WG_EACH_VECTOR(WG_ROW_VECTORS) {
        words.of[v] = wg_row_look_up(row, words.of[v]);
    }
    wg_row_store(warp->state.registers[in->destination.index], words, WG_ALL_LANES);
    wg_counters_of(warp)->counts[WG_COUNTER_SHARED_REQUESTS]++;
    return memo == NULL || book_one_pass(sm, warp, run);
}

/* Lane by lane, so that the last of several on one address wins. */
WG_WIDE_INLINE void store_lanes(const WgExecution *run, const Spread *spread, uint8_t *bytes,
                                uint32_t skipped) {
    for (uint32_t word = 0; word < spread->size / 4; word++) {
        WgRow scratch;
        const uint32_t *values =
            wg_read_word(run->warp, &run->instruction->sources[0], word, scratch);
        WG_FOR_BITS_IN(lane, spread->lanes) {
            memcpy(bytes + (spread->listed[lane] - skipped + 4 * word), &values[lane], 4);
        }
    }
}

SHORTCUT(store_shared) {
    _Alignas(WG_VECTOR_BYTES) WgRow listed, scratch;
    Spread spread;
    if (!find_shared(sm, warp, run, form, false, listed, &spread)) {
        return false;
    }
    if (spread.size == 4 && (spread.lanes & 1) != 0 && is_in_order(&spread)) {
        const uint32_t *values = wg_read_word(run->warp, &run->instruction->sources[0], 0, scratch);
        wg_row_store((uint32_t *)(spread.bytes + listed[0]), wg_row_load(values), spread.lanes);
    } else {
        store_lanes(run, &spread, spread.bytes, 0);
    }
    book_shared(sm, warp, run, &spread, memo);
    return true;
}

/* Offsets count from `start`, within the first lane's allocation. Lanes must agree on the upper
 * word of their register pair, so that the lower ones' differences are the addresses'. */
WG_WIDE_INLINE bool find_global(const WgSm *sm, const WgResidentWarp *warp, const WgExecution *run,
                                Form form, WgRow listed, Spread *spread, WgAddress *start) {
    const WgAddressOperand *address = &run->instruction->address;
    const uint32_t size = form.size, first = wg_first_lane(form.lanes);
    const uint32_t *lows = warp->state.registers[address->lane_base.index];
    const uint32_t *highs = warp->state.registers[address->lane_base.index + 1];
    const WgAddress anchor = wg_wide_address(&warp->state, address, first);
    const WgAllocation *allocation = wg_space_nearest(sm->global, anchor);
    if ((anchor & (size - 1)) != 0 || !wg_allocation_holds(allocation, anchor, size) ||
        (form.lanes & ~wg_row_equal(wg_row_load(highs), wg_row_of(highs[first]))) != 0) {
        return false;
    }
    const uint64_t within = anchor - allocation->base;
    const uint32_t before =
        (uint32_t)WG_MIN(WG_MIN(within, lows[first]), LONGEST_REACH) & (0U - size);
    const uint32_t after =
        (uint32_t)WG_MIN(WG_MIN(allocation->size - size - within, ~lows[first]), LONGEST_REACH);
    const WgVectorRow offsets = moved_by(wg_row_load(lows), before - lows[first]);
    wg_row_store(listed, offsets, WG_ALL_LANES);
    *start = anchor - before;
    *spread =
        (Spread){offsets,    listed, allocation->bytes + (within - before), before + after + size,
                 form.lanes, size};
    return !strays(spread, before + after);
}

WG_WIDE_INLINE void coalesce(const Spread *spread, WgAddress start, WgFootprint *footprint) {
    const uint32_t skew = start % WG_LINE_BYTES;
    WgVectorRow lines = moved_by(spread->offsets, skew);
    const uint32_t odd = wg_row_share_bits(lines, wg_row_of(WG_SECTOR_BYTES));
    const uint32_t upper = wg_row_share_bits(lines, wg_row_of(2 * WG_SECTOR_BYTES));
    WG_EACH_VECTOR(WG_ROW_VECTORS) {
        lines.of[v] /= WG_LINE_BYTES;
    }
    uint32_t rest = spread->lanes, count = 0, sector_count = 0;
    for (; rest != 0 && count < MOST_COUNTED_LINES; count++) {
        const uint32_t line = (spread->listed[wg_first_lane(rest)] + skew) / WG_LINE_BYTES;
        const uint32_t in_line = rest & wg_row_equal(lines, wg_row_of(line));
        const uint32_t low = in_line & ~upper, high = in_line & upper;
        const uint32_t sectors = (uint32_t)((low & ~odd) != 0) | (uint32_t)((low & odd) != 0) << 1 |
                                 (uint32_t)((high & ~odd) != 0) << 2 |
                                 (uint32_t)((high & odd) != 0) << 3;
        footprint->lines[count] = start / WG_LINE_BYTES + line;
        footprint->sectors[count] = (uint8_t)sectors;
        sector_count += (uint32_t)__builtin_popcount(sectors);
        rest &= ~in_line;
    }
    footprint->line_count = count;
    footprint->sector_count = sector_count;
    if (rest != 0) {
        uint64_t addresses[WG_LANES];
        WG_EACH_LANE {
            addresses[lane] = start + spread->listed[lane];
        }
        wg_coalesce(addresses, spread->lanes, footprint);
    }
}

WG_WIDE_INLINE bool may_meet_mail(const WgMailbox *box, const Spread *spread, WgAddress start) {
    if (box->highest < start || box->lowest >= start + spread->readable) {
        return false;
    }
    WgVector lowest = wg_vector_of(UINT32_MAX), inverted_highest = lowest;
    WG_EACH_VECTOR(WG_ROW_VECTORS) {
        const uint32_t lanes = wg_vector_share(spread->lanes, v);
        const WgVector offsets = spread->offsets.of[v];
        lowest = wg_vector_choose(lanes, wg_vector_min(lowest, offsets), lowest);
        inverted_highest =
            wg_vector_choose(lanes, wg_vector_min(inverted_highest, ~offsets), inverted_highest);
    }
    return wg_mailbox_may_write(box, start + wg_vector_least(lowest),
                                start + ~wg_vector_least(inverted_highest) + spread->size - 1);
}

WG_INLINE void prefetch_tags(const WgSm *sm, const WgFootprint *footprint, const WgBankMemo *memo) {
    for (uint32_t i = 0; memo != NULL && i < footprint->line_count; i++) {
        wg_cache_prefetch(&sm->l1.tags, footprint->lines[i]);
    }
}

WG_WIDE_INLINE void book_global(WgSm *sm, WgResidentWarp *warp, const WgExecution *run,
                                WgAccessKind kind, const Spread *spread,
                                const WgFootprint *footprint, WgBankMemo *memo) {
    wg_count_global(wg_counters_of(warp)->counts, kind, footprint);
    if (memo != NULL) {
        const uint32_t bank_passes =
            wg_takes_one_pass(footprint, spread->size) ? 1 : bank_cost(sm, spread, memo).passes;
        wg_sm_book_plain(sm, warp, run, kind, footprint, bank_passes);
    }
}

SHORTCUT(load_global) {
    _Alignas(WG_VECTOR_BYTES) WgRow listed;
    Spread spread;
    WgAddress start;
    WgFootprint footprint;
    if (!find_global(sm, warp, run, form, listed, &spread, &start) ||
        may_meet_mail(&sm->mailbox, &spread, start)) {
        return false;
    }
    coalesce(&spread, start, &footprint);
    prefetch_tags(sm, &footprint, memo);
    /* The next warp, or this one's next turn of a loop, mostly reads on from here. */
    wg_prefetch(spread.bytes + listed[last_lane(spread.lanes)] + spread.size, sizeof(WgRow));
    load_lanes(&spread, &warp->state.registers[run->instruction->destination.index]);
    book_global(sm, warp, run, WG_LOAD, &spread, &footprint, memo);
    return true;
}

/* Only whole sectors of neighbouring lanes, which go by mail as one stretch. */
SHORTCUT(store_global) {
    _Alignas(WG_VECTOR_BYTES) WgRow listed, scratch;
    Spread spread;
    WgAddress start;
    WgFootprint footprint;
    const uint32_t lanes = form.lanes;
    if ((lanes & (lanes + 1)) != 0 || !find_global(sm, warp, run, form, listed, &spread, &start) ||
        !is_in_order(&spread)) {
        return false;
    }
    const uint32_t size = (uint32_t)__builtin_popcount(lanes) * spread.size;
    if (((start + listed[0]) | size) % WG_SECTOR_BYTES != 0) {
        return false;
    }
    coalesce(&spread, start, &footprint);
    prefetch_tags(sm, &footprint, memo);
    WgMail *mail = wg_warp_post(sm, warp, WG_MAIL_STRETCH, run->cycle);
    if (mail == NULL) {
        return true;
    }
    wg_mailbox_address_stretch(&sm->mailbox, mail, start + listed[0], spread.bytes + listed[0],
                               size);
    if (spread.size == 4) {
        memcpy(mail->stretch.bytes,
               wg_read_word(run->warp, &run->instruction->sources[0], 0, scratch), sizeof(WgRow));
    } else {
        store_lanes(run, &spread, mail->stretch.bytes, listed[0]);
    }
    book_global(sm, warp, run, WG_STORE, &spread, &footprint, memo);
    return true;
}

/* Does all that the instruction's handler and its effect would, or else nothing. A functional run
 * has no memo. */
WG_INLINE bool try_shortcut(WgSm *sm, WgResidentWarp *warp, const WgExecution *run,
                            WgBankMemo *memo) {
    static bool (*const shortcuts[])(WgSm *, WgResidentWarp *, const WgExecution *,
                                     WgBankMemo *) = {[WG_SHORTCUT_SHARED_LOAD] = load_shared,
                                                      [WG_SHORTCUT_SHARED_STORE] = store_shared,
                                                      [WG_SHORTCUT_GLOBAL_LOAD] = load_global,
                                                      [WG_SHORTCUT_GLOBAL_STORE] = store_global};
    return shortcuts[run->instruction->shortcut](sm, warp, run, memo);
}

WG_INLINE void take_shortcut(WgSm *sm, WgResidentWarp *warp, WgExecution *run, WgBankMemo *memo) {
    if (!try_shortcut(sm, warp, run, memo)) {
        run->instruction->handler(run);
        wg_apply_effect(sm, warp, run);
    }
}

#endif
#endif
