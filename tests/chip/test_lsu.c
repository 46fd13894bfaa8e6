/* The load/store unit's queues, by themselves. */
#include "sim/chip/lsu.h"
#include "tests/support/machines.h"
#include "tests/support/suite.h"

static WgLsu lsu_with(const char *settings) {
    return (WgLsu){.machine = h100_with(settings)};
}

/* One more is being served. */
START_TEST(subcores_have_their_own_places_and_share_the_rest) {
    const uint32_t subcores = _i == 0 ? 1 : WG_SUBCORES;
    WgLsu lsu = lsu_with("lsu.queue=3 lsu.common_queue=5 lsu.subcore_interval=1");
    uint32_t taken = 0;
    for (; wg_lsu_room_at(&lsu, taken % subcores) < 100; taken++) {
        wg_lsu_enqueue(&lsu, taken % subcores, (WgLsuWork){.passes = 1000}, 0);
    }
    ck_assert_uint_eq(taken, subcores * 3 + 5 + 1);
}

START_TEST(an_instruction_gives_up_its_operands_as_it_leaves_its_subcore) {
    WgLsu lsu = lsu_with("lsu.queue=3 lsu.common_queue=1 lsu.subcore_interval=1");
    wg_lsu_enqueue(&lsu, 0, (WgLsuWork){.passes = 100}, 0);
    wg_lsu_enqueue(&lsu, 0, (WgLsuWork){.passes = 100}, 0);
    const WgLsuTimes times = wg_lsu_enqueue(&lsu, 0, (WgLsuWork){.passes = 100}, 0);
    ck_assert(times.left == 100 && times.last_pass == 299);
}

START_TEST(lookups_hold_up_only_what_needs_the_tags) {
    WgLsu lsu = lsu_with("");
    ck_assert_uint_eq(wg_lsu_enqueue(&lsu, 0, (WgLsuWork){.passes = 1, .lookups = 8}, 0).last_pass,
                      7);
    ck_assert_uint_eq(wg_lsu_enqueue(&lsu, 1, (WgLsuWork){.passes = 1}, 0).last_pass, 1);
    ck_assert_uint_eq(wg_lsu_enqueue(&lsu, 2, (WgLsuWork){.passes = 1, .lookups = 1}, 0).last_pass,
                      8);
}

START_TEST(only_subcores_that_wait_for_the_common_queue_are_rivals) {
    WgLsu lsu = lsu_with("lsu.common_queue=1");
    for (uint32_t subcore = 0; subcore < WG_SUBCORES; subcore++) {
        wg_lsu_enqueue(&lsu, subcore, (WgLsuWork){.passes = 100}, 0);
    }
    ck_assert_uint_eq(wg_lsu_rivals(&lsu, 1, 0), 0);
    ck_assert_uint_eq(wg_lsu_rivals(&lsu, 3, 99), 1);
    ck_assert_uint_eq(wg_lsu_rivals(&lsu, 3, 100), 0);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, only_subcores_that_wait_for_the_common_queue_are_rivals);
    tcase_add_loop_test(tests, subcores_have_their_own_places_and_share_the_rest, 0, 2);
    tcase_add_test(tests, an_instruction_gives_up_its_operands_as_it_leaves_its_subcore);
    tcase_add_test(tests, lookups_hold_up_only_what_needs_the_tags);
}
