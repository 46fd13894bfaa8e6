/* L1, the crossbar, L2 and DRAM together: how latencies add up, and what bounds a stream. */
#include "tests/memory/support/rig.h"
#include "tests/support/suite.h"

START_TEST(each_level_adds_its_latency) {
    build("");
    const uint64_t near = line_at_home(0), far = line_at_home(1);
    ck_assert_uint_eq(load(0, near, 1), 200 + 400);
    ck_assert_uint_eq(load(0, near, 1), 30);
    ck_assert_uint_eq(load(1, near, 1), 200);
    ck_assert_uint_eq(load(2, near, 1), 200 + 100);
    ck_assert_uint_eq(load(0, far, 1), 200 + 100 + 400);
    ck_assert_uint_eq(load(1, far, 1), 200);
    wg_l1_invalidate(&l1s[0]);
    ck_assert_uint_eq(load(0, near, 1), 200);
}

START_TEST(a_hit_on_data_that_is_on_its_way_waits_for_it) {
    build("l2.merge_count=1");
    const uint64_t line = line_at_home(0);
    start_load(0, line, 1);
    start_load(0, line, 1);
    advance();
    answered_at = 0;
    start_load(0, line, 1);
    ck_assert_uint_eq(answered_at, 600);
    answered_at = 0;
    start_load(1, line, 1);
    ck_assert_uint_eq(finish(0), 600);
    ck_assert_uint_eq(account.counters.counts[WG_COUNTER_L2_READ_SECTORS], 2);
    ck_assert_uint_eq(account.counters.counts[WG_COUNTER_DRAM_READ_BYTES], 64);
}

/* Streams lines from SM 0, waiting whenever its queue is full, and returns the bytes a cycle. */
static double stream(WgRequestKind kind, uint64_t lines) {
    const uint64_t start = now;
    for (uint64_t i = 0; i < lines; i++) {
        while (wg_l1_is_full(&l1s[0])) {
            advance();
        }
        send_line(0, kind, BASE + i);
    }
    return (double)lines * WG_LINE_BYTES / (double)finish(start);
}

static const struct {
    const char *settings;
    WgRequestKind kind;
    double bytes_per_cycle;
} bottlenecks[] = {
    {"crossbar.read_bandwidth=20", WG_REQUEST_READ, 20},
    {"crossbar.write_bandwidth=10", WG_REQUEST_WRITE, 10},
    /* A line's address takes as much of the way out as a sector would. */
    {"crossbar.write_bandwidth=4", WG_REQUEST_READ, 4.0 * WG_LINE_SECTORS},
    {"crossbar.gpc_read_bandwidth=15", WG_REQUEST_READ, 15},
    {"crossbar.gpc_write_bandwidth=12", WG_REQUEST_WRITE, 12},
    {"l2.partitions=1 l2.bandwidth=40", WG_REQUEST_READ, 40},
    {"l2.partitions=1 l2.bandwidth=40 l2.line_share=50", WG_REQUEST_READ, 20},
    /* Half of the lines cross, in one of the link's two directions. */
    {"l2.link_bandwidth=30", WG_REQUEST_READ, 30},
    {"dram.bandwidth=25", WG_REQUEST_READ, 25},
    {"dram.bandwidth=25 dram.refresh=5000 dram.refresh_share=20", WG_REQUEST_READ, 25},
    /* A small L2 soon has to write each line back. */
    {"dram.bandwidth=25 l2.size=64", WG_REQUEST_WRITE, 25},
    {"l2.partitions=1 l1.in_flight=60", WG_REQUEST_READ, 60.0 * WG_LINE_BYTES / 600},
    {"l2.partitions=1 l1.in_flight=60 l1.write_in_flight=20", WG_REQUEST_READ,
     60.0 * WG_LINE_BYTES / 600},
    {"l2.partitions=1 l1.in_flight=60 l1.write_in_flight=20", WG_REQUEST_WRITE,
     20.0 * WG_LINE_BYTES / 200},
};

START_TEST(the_narrowest_part_sets_the_bandwidth) {
    build(bottlenecks[_i].settings);
    const double expected = bottlenecks[_i].bytes_per_cycle;
    ck_assert_double_eq_tol(stream(bottlenecks[_i].kind, 40000), expected, 0.03 * expected);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, each_level_adds_its_latency);
    tcase_add_test(tests, a_hit_on_data_that_is_on_its_way_waits_for_it);
    tcase_add_loop_test(tests, the_narrowest_part_sets_the_bandwidth, 0, WG_COUNT(bottlenecks));
}
