/* When loads that miss L1 take the data path, and in which order they come back. */
#include "sim/chip/lsu.h"
#include "tests/support/assembly.h"
#include "tests/support/machines.h"
#include "tests/support/suite.h"

#include <stdio.h>

enum { CALENDAR_CYCLES = WG_RETURN_SPANS * WG_RETURN_SPAN_CYCLES };

START_TEST(answers_of_one_moment_wait_for_each_other_and_not_for_later_ones) {
    WgReturns returns = {0};
    ck_assert_uint_eq(wg_returns_book(&returns, 0, 800, 32), 831);
    ck_assert_uint_eq(wg_returns_book(&returns, 0, 800, 32), 863);
    ck_assert_uint_eq(wg_returns_book(&returns, 0, 403, 4), 406);
}

START_TEST(an_instruction_waits_only_for_answers_that_have_come) {
    WgLsu lsu = {.machine = h100_with("")};
    wg_returns_book(&lsu.returns, 0, 800, WG_RETURN_SPAN_CYCLES);
    ck_assert_uint_eq(wg_lsu_enqueue(&lsu, 0, (WgLsuWork){.passes = 1}, 700).last_pass, 700);
    ck_assert_uint_eq(wg_lsu_enqueue(&lsu, 0, (WgLsuWork){.passes = 1}, 800).last_pass,
                      800 + WG_RETURN_SPAN_CYCLES);
}

START_TEST(the_calendar_is_empty_when_it_comes_round_again) {
    WgReturns returns = {0};
    for (uint64_t now = 0; now < 3 * (uint64_t)CALENDAR_CYCLES; now += 64) {
        ck_assert_uint_eq(wg_returns_book(&returns, now, now + 320, 64), now + 320 + 63);
    }
}

/* The second round's backlog outgrows the calendar. */
START_TEST(no_pass_is_lost_or_taken_before_its_data_is_there) {
    WgReturns returns = {0};
    uint64_t random = 1, passes = 0, now = 0;
    for (uint32_t i = 0; i < 2000; i++, now += wg_random(&random) % (_i == 0 ? 24 : 4)) {
        const uint64_t start = now + wg_random(&random) % 1000;
        const uint32_t count = 1 + (uint32_t)(wg_random(&random) % WG_LANES);
        ck_assert_uint_ge(wg_returns_book(&returns, now, start, count), start + count - 1);
        passes += count;
    }
    wg_returns_catch_up(&returns, now + CALENDAR_CYCLES);
    ck_assert_uint_ge(returns.busy_until, passes);
}

enum { FAR_LATENCY = 1000 };

static uint32_t cycles_of(const char *before, const char *timed, uint32_t times) {
    static Kernel kernel = {.settings = "l1.latency=33 l2.latency=250 l2.far_latency=1000"};
    static char code[4096], body[2048];
    body[0] = '\0';
    for (uint32_t i = 0; i < times; i++) {
        strncat(body, timed, sizeof body - strlen(body) - 1);
    }
    snprintf(code, sizeof code, PROLOGUE "%s" TIMED("%s"), before, body);
    kernel.code = code;
    must_run(&kernel);
    return kernel.data[0];
}

/* Each takes 16 passes, of which none overlaps the wait for the one fill. */
START_TEST(a_burst_that_waits_for_a_fill_takes_its_passes_afterwards) {
#define SPREAD "LOP3.LUT R8, R0, 0xf, RZ, 0xc0, !PT | s9\nIMAD.WIDE R8, R8, 0x80, R2 | s9\n"
    const char *load = "LDG.E R10, [R8.64] | w0\n";
    ck_assert_uint_ge(cycles_of(SPREAD, load, 8), 250 + 7 * 16);
}

/* Of the first page of the data that is so. */
static uint32_t offset_of_line(bool is_far) {
    for (uint32_t offset = 0; offset < DATA_WORDS * 4; offset += 4096) {
        char load[64];
        snprintf(load, sizeof load, "LDG.E R10, [R4.64+0x%x] | w0\n", offset);
        if ((cycles_of("", load, 1) > FAR_LATENCY) == is_far) {
            return offset;
        }
    }
    ck_abort_msg("all of the data is in one partition");
}

START_TEST(a_warps_miss_waits_for_its_earlier_one_and_a_hit_does_not) {
    const uint32_t near = offset_of_line(false);
    char before[256], load[64];
    snprintf(before, sizeof before,
             "LDG.E R9, [R4.64+0x%x] | w0\nNOP | m0\nLDG.E R11, [R4.64+0x%x] | s9\n", near,
             offset_of_line(true));
    snprintf(load, sizeof load, "LDG.E R10, [R4.64+0x%x] | w0\n", near);
    ck_assert_uint_eq(cycles_of(before, load, 1), 33);
    snprintf(load, sizeof load, "LDG.E R10, [R4.64+0x%x] | w0\n", near + 128);
    ck_assert_uint_lt(cycles_of("", load, 1), FAR_LATENCY);
    ck_assert_uint_gt(cycles_of(before, load, 1), FAR_LATENCY);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, answers_of_one_moment_wait_for_each_other_and_not_for_later_ones);
    tcase_add_test(tests, an_instruction_waits_only_for_answers_that_have_come);
    tcase_add_test(tests, the_calendar_is_empty_when_it_comes_round_again);
    tcase_add_loop_test(tests, no_pass_is_lost_or_taken_before_its_data_is_there, 0, 2);
    tcase_add_test(tests, a_burst_that_waits_for_a_fill_takes_its_passes_afterwards);
    tcase_add_test(tests, a_warps_miss_waits_for_its_earlier_one_and_a_hit_does_not);
}
