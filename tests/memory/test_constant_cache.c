/* Which constant reads miss, and for how long. */
#include "sim/memory/constant_cache.h"
#include "tests/support/machines.h"
#include "tests/support/suite.h"

#include <stdlib.h>

#define FIGURES                                                                  \
    "constant.miss_latency=70 constant.subcore_miss=50 constant.l2_latency=200 " \
    "constant.fill_interval=10 constant.gpc_interval=2 "

enum { LOAD_MISS = 70, OPERAND_MISS = 50, FROM_L2 = 200, FILL_INTERVAL = 10, LONG_AFTER = 1000 };
enum { LINE = WG_CONSTANT_LINE_BYTES, TABLE = 3 * WG_BANK_BYTES };

static WgConstantCaches caches;
static WgCounters counters;
static uint64_t now;

static void start(const char *settings) {
    const WgMachine *machine = h100_with(settings);
    free(caches.sets);
    wg_constant_caches_init(&caches, machine, calloc(1, wg_constant_table_bytes(machine)));
    wg_constant_caches_reset(&caches, 1, 1);
    counters = (WgCounters){0};
}

static uint64_t wait_now(uint32_t cache, uint32_t address) {
    return wg_constant_fetch(&caches, (WgConstantRead){cache, address, now, now}, &counters) - now;
}

/* Once all earlier fills are done. */
static uint64_t wait_later(uint32_t cache, uint32_t address) {
    now += LONG_AFTER;
    return wait_now(cache, address);
}

START_TEST(each_subcore_and_the_loads_miss_for_themselves) {
    start(FIGURES);
    for (uint32_t cache = 0; cache < WG_CONSTANT_CACHES; cache++) {
        ck_assert_uint_eq(wait_later(cache, 0),
                          cache == WG_SHARED_CONSTANTS ? LOAD_MISS : OPERAND_MISS);
        ck_assert_uint_eq(wait_later(cache, LINE - 4), 0);
    }
    ck_assert_uint_eq(counters.counts[WG_COUNTER_CONSTANT_MISSES], WG_CONSTANT_CACHES);
}

START_TEST(every_launch_fetches_a_table_from_l2_four_lines_at_a_time) {
    start(FIGURES);
    for (uint32_t launch = 0; launch < 2; launch++) {
        ck_assert_uint_eq(wait_later(WG_SHARED_CONSTANTS, TABLE), FROM_L2 + LOAD_MISS);
        ck_assert_uint_eq(wait_later(0, TABLE + 3 * LINE), OPERAND_MISS);
        ck_assert_uint_eq(wait_later(0, TABLE + 4 * LINE), FROM_L2 + OPERAND_MISS);
        wg_constant_caches_reset(&caches, 1, 1);
    }
}

START_TEST(misses_take_turns_and_readers_of_one_line_share_its_fill) {
    start(FIGURES);
    ck_assert_uint_eq(wait_later(0, 0), OPERAND_MISS);
    ck_assert_uint_eq(wait_now(1, 0), FILL_INTERVAL + OPERAND_MISS);
    now += 5;
    ck_assert_uint_eq(wait_now(0, 4), OPERAND_MISS - 5);
    ck_assert_uint_eq(counters.counts[WG_COUNTER_CONSTANT_MISSES], 2);
}

/* The H100 has 132 SMs in eight GPCs. */
START_TEST(a_long_run_of_misses_gets_the_sms_share_of_its_gpc) {
    static const struct {
        uint32_t blocks, interval;
    } launches[] = {{8, FILL_INTERVAL}, {80, 20}, {132, 33}, {5000, 33}};
    start(FIGURES);
    wg_constant_caches_reset(&caches, launches[_i].blocks, 1);
    uint64_t waits[40];
    for (uint32_t line = 0; line < WG_COUNT(waits); line++) {
        waits[line] = wait_now(0, line * LINE);
    }
    ck_assert_uint_eq(waits[1] - waits[0], FILL_INTERVAL);
    ck_assert_uint_eq(waits[39] - waits[38], launches[_i].interval);
}

START_TEST(a_line_stays_until_the_one_that_displaces_it_arrives) {
    start(FIGURES "constant.size=256");
    for (uint32_t line = 0; line <= WG_CONSTANT_WAYS; line++) {
        wait_later(0, line * LINE);
    }
    now += _i == 0 ? OPERAND_MISS - 1 : OPERAND_MISS;
    ck_assert_uint_eq(wait_now(0, 0), _i == 0 ? 0 : OPERAND_MISS);
}

/* A line is there if fewer others of its set than there are ways were read since it last was. */
START_TEST(a_set_keeps_the_lines_that_were_used_last) {
    enum { LINES = 64 };
    const uint32_t sets = _i == 0 ? 8 : 3;
    start(_i == 0 ? FIGURES "constant.size=2048" : FIGURES "constant.size=768");
    uint32_t used_at[LINES] = {0};
    uint64_t seed = 1;
    for (uint32_t use = 1; use < 5000; use++) {
        const uint32_t line = (uint32_t)(wg_random(&seed) % LINES);
        uint32_t newer = 0;
        for (uint32_t other = line % sets; other < LINES; other += sets) {
            newer += used_at[other] > used_at[line];
        }
        const bool is_held = used_at[line] != 0 && newer < WG_CONSTANT_WAYS;
        ck_assert_uint_eq(wait_later(2, line * LINE), is_held ? 0 : OPERAND_MISS);
        used_at[line] = use;
    }
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, each_subcore_and_the_loads_miss_for_themselves);
    tcase_add_test(tests, every_launch_fetches_a_table_from_l2_four_lines_at_a_time);
    tcase_add_test(tests, misses_take_turns_and_readers_of_one_line_share_its_fill);
    tcase_add_loop_test(tests, a_long_run_of_misses_gets_the_sms_share_of_its_gpc, 0, 4);
    tcase_add_loop_test(tests, a_line_stays_until_the_one_that_displaces_it_arrives, 0, 2);
    tcase_add_loop_test(tests, a_set_keeps_the_lines_that_were_used_last, 0, 2);
}
