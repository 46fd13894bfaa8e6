#include "sim/check/touch.h"

#include "sim/check/order.h"

#include <stdlib.h>

enum { SWAP_REACH = 64 }; /* instructions */

/* A shadow, and where its first byte is. */
typedef struct {
    WgShadow *shadow;
    WgWhere where;
} Area;

static bool is_strong(WgStamp stamp) {
    return stamp.manner == WG_STRONG || stamp.manner == WG_STRONG_IN_BLOCK;
}

/* The load before a loop of compare-and-swaps is only a guess, which the swap puts right. */
static bool is_guess(const WgChecker *checker, WgStamp stamp) {
    const WgLinkedCode *code = wg_record_of(checker, stamp)->launch->facts.code;
    const size_t end =
        stamp.writes ? 0 : WG_MIN(code->joined.line_count, (size_t)stamp.pc + SWAP_REACH);
    for (size_t pc = stamp.pc; pc < end && code->instructions[pc].effect != WG_EFFECT_BARRIER;
         pc++) {
        const WgInstruction *in = &code->instructions[pc];
        if (in->modifiers.function == WG_FUNCTION_COMPARE_SWAP ||
            (in->system.flags & WG_SYSTEM_TRY) != 0) {
            return true;
        }
    }
    return false;
}

static bool may_overlap(const WgChecker *checker, WgStamp a, WgStamp b, WgSpace space) {
    if (is_strong(a) && is_strong(b)) {
        return (a.manner == WG_STRONG && b.manner == WG_STRONG) ||
               wg_record_of(checker, a) == wg_record_of(checker, b);
    }
    /* Machine code does not tell a volatile access to shared memory from a plain one. */
    if (space == WG_SPACE_SHARED && (a.releases != WG_SCOPE_NONE || b.releases != WG_SCOPE_NONE)) {
        return true;
    }
    return (is_strong(a) && is_guess(checker, b)) || (is_strong(b) && is_guess(checker, a));
}

static WgWhere where_in(const Area *area, uint32_t offset) {
    WgWhere where = area->where;
    where.address += offset;
    return where;
}

static void judge_fully(const WgTouch *touch, const Area *area, uint32_t word, WgStamp earlier,
                        uint32_t value, WgStamp later) {
    const WgObservedBlock *block = touch->warp->block;
    WgChecker *checker = block->launch->checker;
    if (!wg_comes_before(earlier, value, block, touch->warp->clock) &&
        !may_overlap(checker, earlier, later, area->where.space)) {
        wg_report_conflict(checker, (WgParty){.stamp = earlier}, wg_party_of(touch->warp, later),
                           where_in(area, word * WG_WORD_BYTES));
    }
}

static inline void judge(const WgTouch *touch, const Area *area, uint32_t word, WgStamp earlier,
                         uint32_t value, WgStamp later) {
    if (!wg_comes_before_in_cluster(earlier, value, touch->warp->block, touch->warp->clock)) {
        judge_fully(touch, area, word, earlier, value, later);
    }
}

/* The cheap part of the test, which settles most. */
static inline bool may_conflict(const WgStamp *earlier, WgStamp later, WgTick settled) {
    return earlier->tick > settled && (earlier->bytes & later.bytes) != 0 &&
           (earlier->thread != later.thread || earlier->manner >= WG_BY_COPY);
}

static inline bool make_table(const WgTouch *touch, const WgShadow *shadow, WgStamp **table) {
    if (*table == NULL) {
        *table =
            wg_needed(touch->warp->block->launch->checker, calloc(shadow->words, sizeof **table));
    }
    return *table != NULL;
}

static inline void read_word(const WgTouch *touch, const Area *area, uint32_t word, WgStamp stamp,
                             WgTick settled) {
    WgShadow *shadow = area->shadow;
    const WgWrite *write = shadow->writes != NULL ? &shadow->writes[word] : NULL;
    if (write != NULL && write->stamp.tick > settled) {
        if (write->stamp.releases != WG_SCOPE_NONE &&
            (is_strong(stamp) || area->where.space == WG_SPACE_SHARED)) {
            wg_acquire_flag(touch->warp, write->stamp);
        }
        if (!write->stamp.is_repeated && may_conflict(&write->stamp, stamp, settled)) {
            judge(touch, area, word, write->stamp, write->value, stamp);
        }
    }
    WgStamp *latest = &shadow->reads[0][word];
    if (latest->tick > settled && (latest->thread ^ stamp.thread) >= WG_LANES &&
        make_table(touch, shadow, &shadow->reads[1])) {
        shadow->reads[1][word] = *latest;
    }
    *latest = stamp;
}

static void write_word(WgTouch *touch, const Area *area, uint32_t word, WgStamp stamp,
                       uint32_t value, WgTick settled) {
    WgShadow *shadow = area->shadow;
    WgWrite *write = &shadow->writes[word];
    const WgStamp earlier = write->stamp;
    if (earlier.tick > settled) {
        /* Threads that all store one value do no harm, in whatever order. */
        if (stamp.has_value && earlier.has_value && stamp.bytes == earlier.bytes &&
            value == write->value && stamp.releases == WG_SCOPE_NONE &&
            (earlier.thread != stamp.thread || earlier.is_repeated) &&
            !wg_comes_before(earlier, value, touch->warp->block, touch->warp->clock)) {
            write->stamp.is_repeated = true;
            return;
        }
        if (earlier.releases != WG_SCOPE_NONE && is_strong(stamp)) {
            wg_acquire_flag(touch->warp, earlier);
            stamp.releases = WG_MAX(stamp.releases, earlier.releases) & 3;
        }
        if (may_conflict(&earlier, stamp, settled)) {
            judge(touch, area, word, earlier, write->value, stamp);
        }
    }
    for (uint32_t i = 0; i < WG_COUNT(shadow->reads) && shadow->reads[i] != NULL; i++) {
        WgStamp *read = &shadow->reads[i][word];
        if (may_conflict(read, stamp, settled)) {
            judge(touch, area, word, *read, 0, stamp);
        }
    }
    touch->released = WG_MAX(touch->released, (WgScope)stamp.releases);
    *write = (WgWrite){stamp, value};
}

static uint32_t value_of(const WgTouch *touch, uint32_t row, uint32_t first, uint32_t bytes) {
    if (!touch->stamp.has_value) {
        return touch->mbarrier_entry;
    }
    return bytes < WG_WORD_BYTES
               ? (touch->values[0] & ((1U << 8 * bytes) - 1)) << first % WG_WORD_BYTES * 8
               : touch->values[(size_t)row * WG_LANES];
}

/* The compiler widens loads over padding, so one byte with a value is enough. It makes a 16-bit
 * atomic of a load and a swap of the whole word, which may hang over an allocation's end. */
static void check_states(const WgTouch *touch, const Area *area, uint32_t first, uint32_t end) {
    WgChecker *checker = touch->warp->block->launch->checker;
    uint32_t with_value = 0, outside = 0, inside = 0;
    for (uint32_t word = first / WG_WORD_BYTES; word * WG_WORD_BYTES < end; word++) {
        const uint32_t bytes = wg_bytes_within(word, first, end);
        const uint32_t state = wg_state_of(area->shadow, word);
        with_value |= bytes & ~state;
        outside |= bytes & state >> 4;
        inside |= bytes & ~(state >> 4);
    }
    const bool may_hang_over = inside != 0 && end - first == WG_WORD_BYTES;
    if (outside != 0 && !(may_hang_over && ((touch->stamp.writes && !touch->stamp.has_value) ||
                                            is_guess(checker, touch->stamp)))) {
        wg_report_trespass(checker, wg_party_of(touch->warp, touch->stamp),
                           where_in(area, first).address, end - first,
                           wg_is_freed(area->shadow, first));
    } else if (touch->needs_value && with_value == 0) {
        wg_report_unwritten(checker, wg_party_of(touch->warp, touch->stamp), where_in(area, first));
    }
}

static bool give_values(WgShadow *shadow, uint32_t first, uint32_t end) {
    if (shadow->states == NULL) {
        return shadow->common_state != WG_UNWRITTEN ||
               wg_shadow_mark(shadow, first, end, WG_WRITTEN);
    }
    for (uint32_t word = first / WG_WORD_BYTES; word * WG_WORD_BYTES < end; word++) {
        const uint32_t state = shadow->states[word];
        shadow->states[word] =
            (uint8_t)(state & ~(wg_bytes_within(word, first, end) & ~(state >> 4)));
    }
    return true;
}

static void touch_area(WgTouch *touch, const Area *area, uint32_t first, uint32_t bytes) {
    WgShadow *shadow = area->shadow;
    const WgObservedLaunch *launch = touch->warp->block->launch;
    const uint32_t end = WG_MIN(first + bytes, shadow->words * WG_WORD_BYTES),
                   first_word = first / WG_WORD_BYTES;
    WgStamp stamp = touch->stamp;
    stamp.bytes = wg_bytes_within(first_word, first, end) & WG_WHOLE_WORD;
    check_states(touch, area, first, end);
    if ((!stamp.writes || shadow->run_count > 0) && !wg_shadow_table_reads(shadow)) {
        launch->checker->verdict.is_given_up = true;
        return;
    }
    if (!stamp.writes) {
        for (uint32_t word = first_word; word * WG_WORD_BYTES < end; word++) {
            read_word(touch, area, word, stamp, launch->work.settled);
        }
        return;
    }
    if (!wg_shadow_table_writes(shadow) || !give_values(shadow, first, end)) {
        launch->checker->verdict.is_given_up = true;
        return;
    }
    for (uint32_t word = first_word; word * WG_WORD_BYTES < end; word++) {
        write_word(touch, area, word, stamp, value_of(touch, word - first_word, first, bytes),
                   launch->work.settled);
    }
}

static void note_visit(const WgTouch *touch, WgObservedBlock *owner) {
    const WgObservedLaunch *launch = owner->launch;
    if (owner->running_warps == 0) {
        owner->has_late_visit = true;
        wg_report_late_visit(launch->checker, wg_party_of(touch->warp, touch->stamp));
        return;
    }
    if (owner->visits == NULL) {
        owner->visits =
            wg_needed(launch->checker, calloc(launch->cluster_warps, sizeof *owner->visits));
    }
    if (owner->visits != NULL) {
        owner->visits[touch->warp->number] = wg_party_of(touch->warp, touch->stamp);
    }
}

void wg_touch_shared(WgTouch *touch, WgObservedBlock *owner, uint32_t offset, uint32_t bytes) {
    if (owner == NULL || offset >= owner->launch->facts.shared_span) {
        return;
    }
    const WgLaunchFacts *facts = &owner->launch->facts;
    const Area area = {&owner->shared,
                       {WG_SPACE_SHARED, owner != touch->warp->block,
                        (WgAddress)facts->shared_first - facts->shared_data_offset}};
    if (area.where.is_remote && touch->stamp.manner < WG_BY_COPY) {
        note_visit(touch, owner);
    }
    touch_area(touch, &area, offset, bytes);
}

void wg_touch_global(WgTouch *touch, WgAddress address, uint32_t bytes) {
    const WgObservedLaunch *launch = touch->warp->block->launch;
    WgChecker *checker = launch->checker;
    WgPage *page = wg_needed(checker, wg_page_at(&checker->global, address));
    if (page == NULL) {
        return;
    }
    const uint32_t offset = address % WG_PAGE_BYTES;
    const Area area = {&page->shadow, {.space = WG_SPACE_GLOBAL, .address = address - offset}};
    if (wg_is_pooled_for(page, launch->work.mark)) {
        wg_report_trespass(checker, wg_party_of(touch->warp, touch->stamp), address, bytes, true);
        return;
    }
    for (WgAccessKind kind = touch->stamp.writes ? WG_LOAD : WG_STORE; kind <= WG_STORE; kind++) {
        const WgTransfer *transfer = &page->transfers[kind];
        if (transfer->work.begun > launch->work.settled && offset < transfer->end &&
            transfer->first < offset + bytes && !wg_may_be_flag(touch->stamp) &&
            !wg_work_comes_before(transfer->work, launch, touch->warp->clock)) {
            wg_report_conflict(checker,
                               (WgParty){.stamp.writes = kind == WG_STORE, .transfer = transfer},
                               wg_party_of(touch->warp, touch->stamp), where_in(&area, offset));
        }
    }
    touch_area(touch, &area, offset, bytes);
}

void wg_touch_local(WgTouch *touch, uint32_t address, uint32_t bytes) {
    WgCheckedWarp *warp = touch->warp;
    const WgObservedLaunch *launch = warp->block->launch;
    const uint32_t stack = launch->facts.stack_bytes, first = address - (WG_STACK_TOP - stack);
    if (first >= stack || first % bytes != 0 || warp->has_called_out) {
        return;
    }
    if (warp->written_stack == NULL &&
        (warp->written_stack =
             wg_needed(launch->checker, calloc(stack / WG_WORD_BYTES, WG_LANES))) == NULL) {
        return;
    }
    uint32_t found = 0;
    for (uint32_t word = first / WG_WORD_BYTES; word * WG_WORD_BYTES < first + bytes; word++) {
        uint8_t *written = &warp->written_stack[word * WG_LANES + touch->stamp.thread % WG_LANES];
        const uint32_t touched = wg_bytes_within(word, first, first + bytes);
        found |= *written & touched;
        *written |= (uint8_t)(touch->stamp.writes ? touched : 0);
    }
    if (touch->needs_value && found == 0) {
        wg_report_unwritten(launch->checker, wg_party_of(warp, touch->stamp),
                            (WgWhere){.space = WG_SPACE_LOCAL, .address = address});
    }
}
