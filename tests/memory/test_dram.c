/* DRAM's rows and refreshes. */
#include "tests/memory/support/rig.h"
#include "tests/support/suite.h"

START_TEST(a_write_to_a_closed_row_takes_longer_and_so_does_its_completion) {
    build("dram.channels=1 dram.bandwidth=1 dram.row_miss=100 dram.turnaround=50");
    const WgDramPlace place = wg_dram_place(&l2.map, BASE);
    WgTraffic traffic = {0};
    wg_dram_write(&l2.dram, place, 1, _i == 0 ? 0 : 1, 0, &traffic);
    ck_assert_uint_eq(wg_dram_read(&l2.dram, place, 1, 0, &traffic),
                      (_i == 0 ? 125 : 100 + 125 + 50) + 400);
}

START_TEST(a_read_waits_out_its_channels_refresh) {
    build("dram.channels=1 dram.refresh=320 dram.refresh_share=10 l2.partitions=1");
    ck_assert_uint_eq(load(0, BASE, 1), 320 + 600);
    now = 3200 - EPOCH;
    ck_assert_uint_eq(load(0, BASE + 1, 1), 600);
    now = 2 * 3200 + 160;
    ck_assert_uint_eq(load(0, BASE + 2, 1), 160 + 600);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_write_to_a_closed_row_takes_longer_and_so_does_its_completion, 0,
                        2);
    tcase_add_test(tests, a_read_waits_out_its_channels_refresh);
}
