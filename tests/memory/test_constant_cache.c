/* Which constant reads miss, and for how long. */
#include "sim/isa/constant_bank.h"
#include "sim/memory/constant_cache.h"
#include "tests/support/machines.h"
#include "tests/support/suite.h"

#include <stdlib.h>

#define FIGURES                                                                  \
    "constant.miss_latency=70 constant.subcore_miss=50 constant.l2_latency=200 " \
    "fetch.gpc_interval=20 "

enum { LOAD_MISS = 70, OPERAND_MISS = 50, FROM_L2 = 200, FILL_INTERVAL = 10, LONG_AFTER = 1000 };
enum { LINE = WG_CONSTANT_LINE_BYTES, TABLE = 3 * WG_BANK_BYTES };

static WgConstantCaches caches;
static WgCounters counters;
static uint64_t now;

static void start(const char *settings) {
    const WgMachine *machine = h100_with(settings);
    free(caches.sets);
    wg_constant_caches_init(&caches, machine, calloc(1, wg_constant_table_bytes(machine)));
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
        wg_constant_caches_reset(&caches);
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
    tcase_add_loop_test(tests, a_set_keeps_the_lines_that_were_used_last, 0, 2);
}
