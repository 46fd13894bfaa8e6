/* The schedulers' sets of places, against their rules written out warp by warp. */
#include "sim/chip/scheduler.h"
#include "tests/support/suite.h"

enum { BLOCKS = 6, NONE = WG_SEATS };

static struct {
    bool is_live, is_due;
    uint32_t block;
    uint64_t birth;
} warps[WG_SEATS];

static struct {
    uint32_t seat;
    bool yielded;
} latest[WG_SUBCORES];

static WgSchedulers schedulers;

static bool has(uint64_t seats, uint32_t seat) {
    return seat < NONE && (seats >> seat & 1) != 0;
}

static uint32_t oldest(uint64_t seats) {
    uint32_t found = NONE;
    WG_FOR_BITS_IN(seat, seats) {
        found = found == NONE || warps[seat].birth < warps[found].birth ? seat : found;
    }
    return found;
}

static uint32_t by_the_rules(WgPolicy policy, uint32_t subcore, uint64_t seats) {
    const uint32_t last = latest[subcore].seat;
    if (policy == WG_POLICY_HARDWARE && has(seats, last) && !latest[subcore].yielded) {
        return last;
    }
    const uint64_t later = last < NONE ? seats & UINT64_MAX << 1 << last : 0;
    if (policy == WG_POLICY_ROUND_ROBIN && later != 0) {
        return (uint32_t)__builtin_ctzll(later);
    }
    if (has(seats, last) && latest[subcore].yielded && seats != UINT64_C(1) << last) {
        seats &= ~(UINT64_C(1) << last);
    }
    if (policy == WG_POLICY_ROUND_ROBIN) {
        return (uint32_t)__builtin_ctzll(seats);
    }
    const uint32_t first = oldest(seats);
    uint64_t due = 0;
    WG_FOR_BITS_IN(seat, seats) {
        due |= (uint64_t)(warps[seat].is_due && warps[seat].block == warps[first].block) << seat;
    }
    return policy == WG_POLICY_HARDWARE && due != 0 ? oldest(due) : first;
}

static void issue(uint32_t chosen, bool yields) {
    latest[chosen / WG_SUBCORE_WARPS].seat = chosen;
    latest[chosen / WG_SUBCORE_WARPS].yielded = yields;
    WG_FOR_BITS_IN(seat, wg_line_of(chosen)) {
        if (warps[seat].block == warps[chosen].block) {
            warps[seat].is_due = warps[seat].birth > warps[chosen].birth;
        }
    }
}

/* A new block of that number takes those of `wanted` that are free. */
static void replace_block(uint32_t block, uint64_t wanted, uint64_t *births) {
    for (uint32_t seat = 0; seat < WG_SEATS; seat++) {
        warps[seat].is_live &= warps[seat].block != block;
    }
    WG_FOR_BITS_IN(seat, wanted) {
        if (!warps[seat].is_live) {
            warps[seat].is_live = true;
            warps[seat].is_due = false;
            warps[seat].block = block;
            warps[seat].birth = ++*births;
            wg_schedulers_admit(&schedulers, seat, block);
        }
    }
}

static void run_cycle(WgPolicy policy, uint64_t ready, uint64_t yielding) {
    uint64_t seats = 0, places = 0, expected = 0, chosen = 0;
    for (uint32_t place = 0; place < WG_SEATS; place++) {
        const uint32_t seat = schedulers.seats[place];
        const uint64_t is_candidate = warps[seat].is_live && has(ready, seat);
        seats |= is_candidate << seat;
        places |= is_candidate << place;
    }
    for (uint32_t subcore = 0; subcore < WG_SUBCORES; subcore++) {
        const uint64_t own = seats & wg_line_of(wg_seat(subcore, 0));
        expected |= own != 0 ? UINT64_C(1) << by_the_rules(policy, subcore, own) : 0;
    }
    const uint64_t preferred = wg_schedulers_prefer(&schedulers, places);
    WG_FOR_BITS_IN(place, preferred) {
        chosen |= UINT64_C(1) << schedulers.seats[place];
        issue(schedulers.seats[place], has(yielding, place));
    }
    ck_assert_uint_eq(chosen, expected);
    wg_schedulers_note(&schedulers, preferred, preferred & yielding);
}

/* Each member is there by one chance in 2^`halvings`. */
static uint64_t random_set(uint64_t *seed, uint64_t halvings) {
    uint64_t set = UINT64_MAX;
    while (halvings-- > 0) {
        set &= wg_random(seed);
    }
    return set;
}

START_TEST(each_policy_chooses_by_its_rules_as_blocks_come_and_go) {
    static const WgPolicy policies[] = {WG_POLICY_HARDWARE, WG_POLICY_OLDEST,
                                        WG_POLICY_ROUND_ROBIN};
    uint64_t seed = 11, births = 0;
    wg_schedulers_init(&schedulers, policies[_i]);
    for (uint32_t subcore = 0; subcore < WG_SUBCORES; subcore++) {
        latest[subcore].seat = NONE;
        ck_assert_uint_eq(wg_schedulers_last_slot(&schedulers, subcore), NONE);
    }
    for (uint32_t cycle = 0; cycle < 20000; cycle++) {
        if (cycle % 16 == 0) {
            const uint32_t block = (uint32_t)(wg_random(&seed) % BLOCKS);
            replace_block(block, random_set(&seed, wg_random(&seed) % 4), &births);
        }
        const uint64_t ready = random_set(&seed, wg_random(&seed) % 4);
        run_cycle(policies[_i], ready, wg_random(&seed));
    }
    for (uint32_t subcore = 0; subcore < WG_SUBCORES; subcore++) {
        ck_assert_uint_eq(wg_schedulers_last_slot(&schedulers, subcore),
                          wg_slot_of_seat(latest[subcore].seat));
    }
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, each_policy_chooses_by_its_rules_as_blocks_come_and_go, 0, 3);
}
