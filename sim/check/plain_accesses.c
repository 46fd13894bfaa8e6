#include "sim/check/plain_accesses.h"

#include "sim/api/host.h"
#include "sim/check/order.h"

#include <string.h>

/* What decides whether an earlier access comes before a warp's. */
typedef struct {
    const WgObservedLaunch *launch;
    const WgTick *clock;
    uint32_t first_serial, cluster_warps;
    WgTick settled;
} Order;

/* A stamp in two parts, so that the host never reads back a copy that it has just changed. */
typedef struct {
    uint32_t thread;
    uint64_t rest;
} Mark;

/* Lanes that follow each other, and so do their words. */
typedef struct {
    uint32_t lane, lanes;
    uint32_t word, lane_words;
    Mark mark; /* of its first lane */
} Run;

WG_INLINE Mark mark_of(const WgStamp *stamp) {
    Mark mark = {.thread = stamp->thread};
    memcpy(&mark.rest, (const uint8_t *)stamp + offsetof(WgStamp, tick), sizeof mark.rest);
    return mark;
}

WG_INLINE void put_mark(WgStamp *stamp, uint32_t thread, uint64_t rest) {
    stamp->thread = thread;
    memcpy((uint8_t *)stamp + offsetof(WgStamp, tick), &rest, sizeof rest);
}

WG_INLINE bool is_before(const Order *order, const WgStamp *stamp, uint32_t value) {
    const uint32_t warp = stamp->thread / WG_LANES - order->first_serial;
    return stamp->tick <= order->settled ||
           (stamp->releases == WG_SCOPE_NONE && warp < order->cluster_warps &&
            stamp->tick <= order->clock[wg_entry_for(order->launch, *stamp, value, warp)]);
}

/* Neighbouring words mostly have their stamps from one instruction, so `known` keeps the latest
 * that came before. Zeroed, it is no access at all. */
WG_INLINE bool is_known_before(const Order *order, const WgStamp *stamp, uint32_t value,
                               Mark *known) {
    const Mark mark = mark_of(stamp);
    if (mark.rest == known->rest && (mark.thread ^ known->thread) < WG_LANES) {
        return true;
    }
    if (!is_before(order, stamp, value)) {
        return false;
    }
    *known = stamp->manner != WG_BY_SIGNALLED_WRITE ? mark : *known;
    return true;
}

WG_INLINE bool is_own(const WgStamp *stamp, uint32_t thread) {
    return stamp->thread == thread && stamp->manner < WG_BY_COPY && !stamp->is_repeated &&
           stamp->releases == WG_SCOPE_NONE;
}

/* Whether none of the run's words has any of those bits in its state. */
WG_INLINE bool lacks_state(const WgShadow *shadow, Run run, uint8_t bits) {
    if (shadow->states == NULL) {
        return shadow->common_state == WG_WRITTEN;
    }
    const uint8_t *states = shadow->states + run.word, *end = states + run.lanes * run.lane_words;
    uint64_t found = 0;
    for (uint64_t eight; end - states >= 8; states += 8, found |= eight) {
        memcpy(&eight, states, sizeof eight);
    }
    while (states < end) {
        found |= *states++;
    }
    return (found & bits * UINT64_C(0x0101010101010101)) == 0;
}

static bool list_read(WgShadow *shadow, Run run) {
    const uint32_t count = shadow->run_count;
    WgReadRun *runs = count < WG_MOST_READ_RUNS ? wg_grow(shadow->runs, count, sizeof *runs) : NULL;
    if (runs != NULL) {
        put_mark(&runs[count].stamp, run.mark.thread, run.mark.rest);
        runs[count].first_word = (uint16_t)run.word;
        runs[count].lanes = (uint8_t)run.lanes;
        runs[count].lane_words = (uint8_t)run.lane_words;
        shadow->run_count++;
        shadow->runs = runs;
    }
    return runs != NULL;
}

/* Stamping a word again, as the closer look may, changes nothing. */
WG_INLINE bool stamp_read(WgStamp *latest, WgStamp *others, size_t word, Mark mark,
                          WgTick settled) {
    if ((latest[word].thread ^ mark.thread) >= WG_LANES && latest[word].tick > settled) {
        if (others == NULL) {
            return false;
        }
        const Mark earlier = mark_of(&latest[word]);
        put_mark(&others[word], earlier.thread, earlier.rest);
    }
    put_mark(&latest[word], mark.thread, mark.rest);
    return true;
}

WG_INLINE bool pass_read(const Order *order, WgShadow *shadow, Run run, Mark *known) {
    const uint32_t words = run.lanes * run.lane_words;
    if (!lacks_state(shadow, run, UINT8_MAX)) {
        return false;
    }
    if (shadow->writes != NULL) {
        const WgWrite *writes = shadow->writes + run.word;
        for (const WgWrite *write = writes; write < writes + words; write++) {
            if (!is_known_before(order, &write->stamp, write->value, known)) {
                return false;
            }
        }
    }
    if (shadow->reads[0] == NULL) {
        return list_read(shadow, run);
    }
    WgStamp *latest = shadow->reads[0] + run.word;
    WgStamp *others = shadow->reads[1] != NULL ? shadow->reads[1] + run.word : NULL;
    const WgTick settled = order->settled;
    for (uint32_t i = 0; i < words; i++) {
        if (!stamp_read(latest, others, i,
                        (Mark){run.mark.thread + i / run.lane_words, run.mark.rest}, settled)) {
            return false;
        }
    }
    return true;
}

WG_INLINE bool may_write(const Order *order, const WgShadow *shadow, Run run, Mark *known) {
    const uint32_t words = run.lanes * run.lane_words;
    if (shadow->writes == NULL || shadow->run_count > 0 || !lacks_state(shadow, run, WG_OUTSIDE)) {
        return false;
    }
    const WgWrite *writes = shadow->writes + run.word;
    for (uint32_t i = 0; i < words; i++) {
        if (!is_known_before(order, &writes[i].stamp, writes[i].value, known) &&
            !is_own(&writes[i].stamp, run.mark.thread + i / run.lane_words)) {
            return false;
        }
    }
    for (size_t table = 0; table < WG_COUNT(shadow->reads) && shadow->reads[table] != NULL;
         table++) {
        const WgStamp *reads = shadow->reads[table] + run.word;
        for (uint32_t i = 0; i < words; i++) {
            if (!is_known_before(order, &reads[i], 0, known) &&
                !is_own(&reads[i], run.mark.thread + i / run.lane_words)) {
                return false;
            }
        }
    }
    return true;
}

WG_INLINE bool pass_write(const Order *order, WgShadow *shadow, Run run, const WgRow *values,
                          Mark *known) {
    const uint32_t words = run.lanes * run.lane_words;
    if (!may_write(order, shadow, run, known)) {
        return false;
    }
    WgWrite *writes = shadow->writes + run.word;
    for (uint32_t i = 0; i < words; i++) {
        put_mark(&writes[i].stamp, run.mark.thread + i / run.lane_words, run.mark.rest);
        writes[i].value =
            values != NULL ? values[i % run.lane_words][run.lane + i / run.lane_words] : 0;
    }
    if (shadow->states != NULL) {
        memset(shadow->states + run.word, WG_WRITTEN, words);
    }
    return true;
}

/* A read of less than a word says which bytes it was of. */
static uint64_t narrowed(WgStamp stamp, WgAddress address, uint32_t bytes) {
    stamp.bytes = ((1U << bytes) - 1) << address % WG_WORD_BYTES & WG_WHOLE_WORD;
    return mark_of(&stamp).rest;
}

/* Passes lanes for as long as they lie in the shadow, which starts at `base`. */
WG_INLINE uint32_t pass_runs(const Order *order, WgShadow *shadow, const WgPlainAccess *access,
                             uint32_t rest, WgAddress base, uint32_t bytes, bool writes) {
    const uint64_t *addresses = access->addresses;
    const Mark mark = mark_of(&access->stamp);
    Mark known = {0};
    while (rest != 0) {
        uint32_t lane = wg_first_lane(rest);
        const uint32_t last = lane + (uint32_t)__builtin_ctzll(~(uint64_t)(rest >> lane)) - 1;
        const WgAddress address = addresses[lane];
        const uint64_t word = (address - base) / WG_WORD_BYTES;
        /* Of neighbours that read one address, the last stands for all. */
        while (!writes && lane < last && addresses[lane + 1] == address) {
            lane++;
        }
        Run run = {lane,
                   1,
                   (uint32_t)word,
                   (uint32_t)wg_divide_up(bytes, WG_WORD_BYTES),
                   {mark.thread + lane, mark.rest}};
        if ((address & (bytes - 1)) != 0 || word + run.lane_words > shadow->words) {
            return rest;
        }
        if (bytes < WG_WORD_BYTES) {
            run.mark.rest = narrowed(access->stamp, address, bytes);
        } else if (lane < last && addresses[lane + 1] == address + bytes) {
            const uint32_t most =
                WG_MIN(last + 1 - lane, (shadow->words - run.word) / run.lane_words);
            while (run.lanes < most && addresses[lane + run.lanes] == address + run.lanes * bytes) {
                run.lanes++;
            }
        }
        const bool has_passed =
            writes           ? pass_write(order, shadow, run, access->values, &known)
            : run.lanes == 1 ? pass_read(order, shadow,
                                         (Run){lane, 1, run.word, run.lane_words, run.mark}, &known)
                             : pass_read(order, shadow, run, &known);
        if (!has_passed) {
            return rest;
        }
        rest &= (uint32_t)(UINT64_MAX << (lane + run.lanes));
    }
    return 0;
}

/* The same for reads of single words that make no runs. */
WG_INLINE uint32_t pass_scattered(const Order *order, const WgShadow tables,
                                  const WgPlainAccess *access, uint32_t rest, WgAddress base) {
    const uint64_t *addresses = access->addresses;
    const Mark mark = mark_of(&access->stamp);
    Mark known = {0};
    for (; rest != 0; rest &= rest - 1) {
        const uint32_t lane = wg_first_lane(rest);
        const uint64_t offset = addresses[lane] - base;
        const uint64_t word = offset / WG_WORD_BYTES | offset << 62; /* far, if misaligned */
        if (word >= tables.words || wg_state_of(&tables, (uint32_t)word) != WG_WRITTEN ||
            (tables.writes != NULL && !is_known_before(order, &tables.writes[word].stamp,
                                                       tables.writes[word].value, &known)) ||
            !stamp_read(tables.reads[0], tables.reads[1], word,
                        (Mark){mark.thread + lane, mark.rest}, order->settled)) {
            break;
        }
    }
    return rest;
}

static bool is_scattered(const WgPlainAccess *access, uint32_t lanes) {
    const uint32_t lane = WG_MIN(wg_first_lane(lanes), WG_LANES - 2);
    return access->addresses[lane + 1] - access->addresses[lane] > WG_WORD_BYTES;
}

/* The usual sizes get loops of their own. */
static uint32_t pass_shadow(const Order *order, WgShadow *shadow, const WgPlainAccess *access,
                            uint32_t rest, WgAddress base) {
    const Order own = *order;
    const bool writes = access->stamp.writes;
    switch (access->bytes) {
    case WG_WORD_BYTES:
        if (!writes && shadow->reads[0] != NULL && is_scattered(access, rest)) {
            return pass_scattered(&own, *shadow, access, rest, base);
        }
        return writes ? pass_runs(&own, shadow, access, rest, base, WG_WORD_BYTES, true)
                      : pass_runs(&own, shadow, access, rest, base, WG_WORD_BYTES, false);
    case 4 * WG_WORD_BYTES:
        return writes ? pass_runs(&own, shadow, access, rest, base, 4 * WG_WORD_BYTES, true)
                      : pass_runs(&own, shadow, access, rest, base, 4 * WG_WORD_BYTES, false);
    default:
        return writes && access->bytes < WG_WORD_BYTES
                   ? rest
                   : pass_runs(&own, shadow, access, rest, base, access->bytes, writes);
    }
}

/* Has the host fetch the stamps of scattered lanes all at once. */
static void prefetch_stamps(WgPages *pages, const uint64_t *addresses, uint32_t lanes) {
    WG_FOR_BITS_IN(lane, lanes) {
        const WgPage *page = wg_page_at(pages, addresses[lane]);
        const uint64_t word = addresses[lane] % WG_PAGE_BYTES / WG_WORD_BYTES;
        for (size_t i = 0; page != NULL && i < WG_COUNT(page->shadow.reads); i++) {
            if (page->shadow.reads[i] != NULL) {
                wg_prefetch(&page->shadow.reads[i][word], sizeof(WgStamp));
            }
        }
    }
}

static bool follows_transfer(const Order *order, const WgTransfer *transfer) {
    return transfer->work.begun <= order->settled ||
           wg_work_comes_before(transfer->work, order->launch, order->clock);
}

static uint32_t pass_pages(const Order *order, const WgPlainAccess *access, uint32_t rest) {
    const WgObservedLaunch *launch = order->launch;
    if ((access->addresses[0] ^ access->addresses[1]) >= WG_PAGE_BYTES) {
        prefetch_stamps(&launch->checker->global, access->addresses, rest);
    }
    for (uint32_t before = 0; rest != 0 && rest != before;) {
        const WgAddress address = access->addresses[wg_first_lane(rest)];
        WgPage *page = wg_page_at(&launch->checker->global, address);
        if (page == NULL || wg_is_pooled_for(page, launch->work.mark) ||
            !follows_transfer(order, &page->transfers[WG_STORE]) ||
            (access->stamp.writes && !follows_transfer(order, &page->transfers[WG_LOAD]))) {
            break;
        }
        before = rest;
        rest = pass_shadow(order, &page->shadow, access, rest, address - address % WG_PAGE_BYTES);
    }
    return rest;
}

static uint32_t pass_space(WgCheckedWarp *warp, const WgPlainAccess *access, uint32_t lanes) {
    WgObservedBlock *block = warp->block;
    const WgObservedLaunch *launch = block->launch;
    const Order order = {launch, warp->clock, block->cluster->first_serial, launch->cluster_warps,
                         launch->work.settled};
    if (access->space == WG_SPACE_SHARED &&
        (access->stamp.writes || block->shared.reads[0] != NULL)) {
        return pass_shadow(&order, &block->shared, access, lanes,
                           ((WgAddress)block->rank << WG_SHARED_RANK_SHIFT) +
                               launch->facts.shared_first);
    }
    return access->space == WG_SPACE_GLOBAL ? pass_pages(&order, access, lanes) : lanes;
}

uint32_t wg_pass_plain_lanes(WgCheckedWarp *warp, const WgPlainAccess *access, uint32_t lanes) {
    const uint32_t half = WG_LANES / 2;
    const uint64_t *addresses = access->addresses;
    /* Where both halves of a warp read the same, the second stands for both. */
    if (!access->stamp.writes && lanes == WG_ALL_LANES && addresses[0] == addresses[half] &&
        memcmp(addresses, addresses + half, half * sizeof *addresses) == 0) {
        return pass_space(warp, access, lanes << half) == 0 ? 0 : lanes;
    }
    return lanes != 0 ? pass_space(warp, access, lanes) : 0;
}
