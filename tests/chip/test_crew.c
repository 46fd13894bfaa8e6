/* The host threads, with chores that only count. */
#include "sim/chip/crew.h"
#include "tests/support/suite.h"

#include <sched.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ITEMS = 37, ROUNDS = 200 };

static uint32_t times_done[ITEMS], hand_of[ITEMS];
static _Atomic uint32_t arrivals;

static bool is_even(const void *context, uint32_t item) {
    (void)context;
    return item % 2 == 0;
}

static void count(const void *context, WgPiece piece) {
    (void)context;
    times_done[piece.item]++;
    hand_of[piece.item] = piece.hand;
}

/* It ends only if all the items are at work at once. */
static void meet(const void *context, WgPiece piece) {
    count(context, piece);
    arrivals++;
    while (arrivals < *(const uint32_t *)context) {
        sched_yield();
    }
}

static bool does_each_needed_item_once(WgCrew *crew) {
    bool is_right = true;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        const uint32_t items = round % (ITEMS + 1);
        bool was_long = round % 3 != 0;
        memset(times_done, 0, sizeof times_done);
        wg_crew_do(crew, &(WgChore){is_even, count, NULL, items, round % (items + 1)}, &was_long);
        for (uint32_t item = 0; item < ITEMS; item++) {
            is_right &= times_done[item] == (item < items && item % 2 == 0) &&
                        hand_of[item] < wg_crew_hands(crew);
        }
    }
    return is_right;
}

START_TEST(each_needed_item_is_done_once) {
    const uint32_t hands[] = {0, 1, 2, 7, 4096};
    WgCrew *crew = wg_crew_create(hands[_i]);
    ck_assert(does_each_needed_item_once(crew));
    wg_crew_free(crew);
}

static uint32_t promised[WG_MOST_HANDS];
static _Atomic uint32_t kept_promises, broken_promises;

static void keep_promises(const void *context, WgPiece piece) {
    count(context, piece);
    const bool was_promised = promised[piece.hand] != WG_NO_ITEM;
    kept_promises += was_promised;
    broken_promises +=
        was_promised != piece.was_next || (was_promised && promised[piece.hand] != piece.item);
    promised[piece.hand] = piece.next;
}

START_TEST(a_hand_goes_on_to_the_item_that_it_names) {
    WgCrew *crew = wg_crew_create((uint32_t)_i);
    promised[0] = promised[1] = WG_NO_ITEM;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        bool was_long = true;
        wg_crew_do(crew, &(WgChore){NULL, keep_promises, NULL, ITEMS, round % 3}, &was_long);
    }
    wg_crew_free(crew);
    ck_assert_uint_eq(broken_promises, 0);
    ck_assert_uint_ge(kept_promises, ROUNDS);
    for (uint32_t item = 0; item < ITEMS; item++) {
        ck_assert_uint_eq(times_done[item], ROUNDS);
    }
}

START_TEST(a_long_chore_has_all_hands_at_once) {
    const uint32_t hands = 3;
    bool was_long = true;
    WgCrew *crew = wg_crew_create(hands);
    wg_crew_do(crew, &(WgChore){NULL, meet, &hands, hands, (uint32_t)_i}, &was_long);
    ck_assert_uint_eq(1U << hand_of[0] | 1U << hand_of[1] | 1U << hand_of[2], 7);
    wg_crew_free(crew);
}

enum { LONG_ITEMS = 9 };
static _Atomic uint32_t hands_past_long_items, late_long_items;

static void note_order(const void *context, WgPiece piece) {
    count(context, piece);
    if (piece.item >= LONG_ITEMS) {
        hands_past_long_items |= 1U << piece.hand;
    } else {
        late_long_items += hands_past_long_items >> piece.hand & 1;
    }
}

/* The others must not put off the long items of a hand that has yet to start. Each round has a new
 * crew, since a hand that is still looking through the last chore may meet a short item first. */
START_TEST(long_items_come_before_a_hands_own) {
    for (uint32_t round = 0; round < ROUNDS; round++) {
        WgCrew *crew = wg_crew_create(4);
        bool was_long = true;
        hands_past_long_items = 0;
        wg_crew_do(crew, &(WgChore){NULL, note_order, NULL, ITEMS, LONG_ITEMS}, &was_long);
        wg_crew_free(crew);
    }
    ck_assert_uint_eq(late_long_items, 0);
    ck_assert_uint_eq(times_done[LONG_ITEMS - 1], ROUNDS);
}

enum { PARTS = 23 };

typedef struct {
    _Atomic uint32_t next_part;
    uint32_t times_done[PARTS];
} Parts;

static void do_parts(void *context) {
    Parts *parts = context;
    for (uint32_t part; (part = atomic_fetch_add(&parts->next_part, 1)) < PARTS;) {
        sched_yield();
        parts->times_done[part]++;
    }
}

/* Counts the item only if all of its favour's parts are done, once, when the asking returns. */
static void ask_favour(const void *context, WgPiece piece) {
    Parts parts = {0};
    wg_crew_ask(*(WgCrew *const *)context, piece.hand, (WgFavour){do_parts, &parts});
    bool is_done = true;
    for (uint32_t part = 0; part < PARTS; part++) {
        is_done &= parts.times_done[part] == 1;
    }
    times_done[piece.item] += is_done;
}

START_TEST(a_favour_is_done_when_the_asking_returns) {
    WgCrew *crew = wg_crew_create(1 + 3 * (uint32_t)_i);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        bool was_long = true;
        wg_crew_do(crew, &(WgChore){NULL, ask_favour, &crew, 3, 0}, &was_long);
    }
    wg_crew_free(crew);
    ck_assert_uint_eq(times_done[0] + times_done[1] + times_done[2], 3 * ROUNDS);
}

static void await_helper(void *context) {
    (void)context;
    atomic_fetch_add(&arrivals, 1);
    while (arrivals < 2) {
        sched_yield();
    }
}

/* The first item lasts until the other's favour has begun, which only a second hand can end. */
static void ask_at_last_item(const void *context, WgPiece piece) {
    if (piece.item == 1) {
        wg_crew_ask(*(WgCrew *const *)context, piece.hand, (WgFavour){await_helper, NULL});
    }
    while (arrivals == 0) {
        sched_yield();
    }
}

START_TEST(a_hand_without_items_joins_in_a_favour) {
    WgCrew *crew = wg_crew_create(2);
    bool was_long = true;
    wg_crew_do(crew, &(WgChore){NULL, ask_at_last_item, &crew, 2, 0}, &was_long);
    wg_crew_free(crew);
    ck_assert_uint_eq(arrivals, 2);
}

START_TEST(a_forked_child_goes_on_alone) {
    WgCrew *crew = wg_crew_create(4);
    ck_assert(does_each_needed_item_once(crew));
    const pid_t child = fork();
    if (child == 0) {
        const bool is_right = does_each_needed_item_once(crew);
        wg_crew_free(crew);
        _exit(is_right ? 0 : 1);
    }
    int status = -1;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
    wg_crew_free(crew);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, each_needed_item_is_done_once, 0, 5);
    tcase_add_loop_test(tests, a_hand_goes_on_to_the_item_that_it_names, 1, 3);
    tcase_add_loop_test(tests, a_long_chore_has_all_hands_at_once, 0, 4);
    tcase_add_test(tests, long_items_come_before_a_hands_own);
    tcase_add_loop_test(tests, a_favour_is_done_when_the_asking_returns, 0, 3);
    tcase_add_test(tests, a_hand_without_items_joins_in_a_favour);
    tcase_add_test(tests, a_forked_child_goes_on_alone);
}
