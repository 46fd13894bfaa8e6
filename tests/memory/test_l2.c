/* L2: its partitions' copies, its slices and links, and what it writes back. */
#include "tests/memory/support/rig.h"
#include "tests/support/machines.h"
#include "tests/support/suite.h"

START_TEST(a_copy_goes_home_and_a_write_stays_in_the_near_partition_too) {
    build("");
    const uint64_t far = line_at_home(1);
    wg_l2_receive_copy(&l2, far * WG_LINE_BYTES, WG_LINE_BYTES, WG_ALL_SHARDS);
    ck_assert_uint_eq(load(0, far, 1), 300);
    wg_l2_receive_copy(&l2, far * WG_LINE_BYTES, WG_LINE_BYTES, WG_ALL_SHARDS);
    ck_assert_uint_eq(load(0, far, 2), 300);
    send_line(0, WG_REQUEST_WRITE, far);
    ck_assert_uint_eq(finish(now), 300);
    ck_assert_uint_eq(load(1, far, 4), 200);
    ck_assert_uint_eq(account.counters.counts[WG_COUNTER_DRAM_READ_BYTES], 0);
}

/* Which reads are far on an H200, for a line that both partitions have read or neither has. SM 0
 * changes its first sector, and then SM 0 or 2 reads. */
static const struct {
    bool is_shared;
    WgRequestKind kind;
    uint8_t partial;
    uint32_t home, reader;
    uint8_t sector;
    uint64_t cycles;
} changes[] = {
    {true, WG_REQUEST_WRITE, 1, 0, 2, 2, 300},  {true, WG_REQUEST_WRITE, 0, 0, 2, 1, 300},
    {true, WG_REQUEST_WRITE, 1, 1, 0, 1, 200},  {true, WG_REQUEST_WRITE, 0, 1, 0, 2, 200},
    {true, WG_REQUEST_ATOMIC, 0, 0, 2, 2, 300}, {true, WG_REQUEST_ATOMIC, 0, 1, 0, 2, 300},
    {false, WG_REQUEST_WRITE, 1, 1, 0, 1, 300}, {false, WG_REQUEST_WRITE, 0, 1, 0, 1, 200},
    {false, WG_REQUEST_WRITE, 0, 1, 0, 2, 300}};

START_TEST(a_copy_outlives_only_the_writes_that_pass_through_it) {
    build("");
    const uint64_t line = line_at_home(changes[_i].home);
    wg_l2_receive_copy(&l2, line * WG_LINE_BYTES, WG_LINE_BYTES, WG_ALL_SHARDS);
    for (uint32_t sm = 0; changes[_i].is_shared && sm <= 2; sm += 2) {
        load(sm, line, WG_WHOLE_LINE);
        wg_l1_invalidate(&l1s[sm]);
    }
    wg_l1_send(&l1s[0], &(WgFootprint){1, 0, {line}, {1}},
               (WgRequest){.cycle = now,
                           .kind = (uint8_t)changes[_i].kind,
                           .form.partial = changes[_i].partial});
    finish(now);
    ck_assert_uint_eq(load(changes[_i].reader, line, changes[_i].sector), changes[_i].cycles);
}

START_TEST(a_far_read_brings_its_whole_burst_near) {
    build("");
    const uint64_t far = line_at_home(1);
    wg_l2_receive_copy(&l2, far * WG_LINE_BYTES, WG_LINE_BYTES, WG_ALL_SHARDS);
    ck_assert_uint_eq(load(0, far, 1), 300);
    ck_assert_uint_eq(load(0, far, 2), 200);
    ck_assert_uint_eq(load(0, far, 4), 300);
}

/* A short range is looked up line by line, and a long one by a look at every set. */
START_TEST(released_memory_leaves_both_partitions_unwritten) {
    build("l2.size=1024");
    const uint64_t lines = _i == 0 ? 64 : 1024;
    wg_l2_receive_fill(&l2, (uint64_t)(BASE - 1) * WG_LINE_BYTES, (lines + 2) * WG_LINE_BYTES,
                       WG_ALL_SHARDS);
    wg_l2_release(&l2, (uint64_t)BASE * WG_LINE_BYTES, lines * WG_LINE_BYTES - 1);
    for (uint64_t line = BASE - 1; line <= BASE + lines; line++) {
        for (uint32_t i = 0; i < 2; i++) {
            const WgCache *tags = &l2.partitions[i].tags;
            ck_assert((wg_cache_find_in(tags, wg_l2_place(&l2.map, line).set, line) == NULL) ==
                      (line >= BASE && line < BASE + lines));
        }
    }
}

START_TEST(the_slices_of_a_run_have_eight_links) {
    build("");
    for (uint64_t first = BASE; first < BASE + 4096; first += WG_HOME_RUN_LINES) {
        uint32_t links = 0;
        for (uint64_t line = first; line < first + WG_HOME_RUN_LINES; line++) {
            links |= 1U << wg_l2_place(&l2.map, line).slice / WG_LINK_SLICES;
        }
        ck_assert_int_eq(__builtin_popcount(links), 8);
    }
}

START_TEST(half_of_an_h100s_sms_lie_beside_each_partition) {
    const WgMachine *machine = h100_with("");
    uint32_t second = 0;
    for (uint32_t sm = 0; sm < machine->topology.sm_count; sm++) {
        second += wg_partition_near(machine, sm);
    }
    ck_assert_uint_eq(second, 66);
    for (uint32_t lone = 124; lone < 132; lone++) {
        ck_assert_uint_eq(wg_partition_near(machine, lone), wg_partition_near(machine, 0));
    }
}

/* Two neighbouring lines share a slice. */
START_TEST(a_write_to_a_copy_that_is_being_filled_holds_its_slice) {
    build("");
    const uint64_t far = line_at_home(1);
    wg_l2_receive_copy(&l2, far * WG_LINE_BYTES, 2 * WG_LINE_BYTES, WG_ALL_SHARDS);
    load(1, far + 1, 1);
    start_load(1, far, 1);
    advance();
    if (_i == 1) {
        wg_l1_send(&l1s[0], &(WgFootprint){1, 0, {far}, {2}},
                   (WgRequest){.cycle = now, .kind = WG_REQUEST_WRITE, .ticket = WG_NO_TICKET});
    }
    answered_at = 0;
    ck_assert_uint_eq(load(0, far + 1, 1), _i == 1 ? 100 - EPOCH + 200 : 200);
}

/* SM 2 writes a line of SM 0's partition, and then one of the two does. */
static const struct {
    const char *settings;
    uint32_t writer;
    bool is_held_up;
} rivals[] = {{"l2.settling=2000 l2.contention=900", 0, true},
              {"l2.settling=2000 l2.contention=900", 2, false},
              {"l2.settling=100 l2.contention=900", 0, false}};

START_TEST(a_line_that_changes_hands_too_soon_holds_its_slice) {
    build(rivals[_i].settings);
    const uint64_t line = line_at_home(0);
    wg_l2_receive_copy(&l2, line * WG_LINE_BYTES, 2 * WG_LINE_BYTES, WG_ALL_SHARDS);
    advance();
    send_line(2, WG_REQUEST_WRITE, line);
    finish(now);
    const uint64_t written_at = now - now % WG_TICK_CYCLES;
    send_line(rivals[_i].writer, WG_REQUEST_WRITE, line);
    finish(now);
    const uint64_t wait = rivals[_i].is_held_up ? written_at + 900 - now : 0;
    ck_assert_uint_eq(load(0, line + 1, 1), 200 + wait);
}

START_TEST(a_fill_is_no_change_of_hands) {
    build("l2.settling=2000 l2.contention=900");
    const uint64_t line = line_at_home(0);
    load(0, line, 1);
    send_line(2, WG_REQUEST_WRITE, line);
    finish(now);
    ck_assert_uint_eq(load(1, line, 1), 200);
    ck_assert_uint_eq(account.counters.counts[WG_COUNTER_L2_READ_REQUESTS], 2);
}

static void keep_one_set(void) {
    wg_cache_reset(&l2.partitions[0].tags, WG_CACHE_WAYS);
    l2.map = wg_address_map(l2.machine, 1);
}

START_TEST(the_oldest_dirty_line_is_written_back_early_and_stays) {
    build("l2.partitions=1 l2.dirty_share=25");
    keep_one_set();
    const uint64_t *written = &account.counters.counts[WG_COUNTER_DRAM_WRITE_BYTES];
    const uint64_t lines[] = {0, 1, 2, 3, 0, 4};
    for (uint32_t i = 0; i < WG_COUNT(lines); i++) {
        ck_assert_uint_eq(*written, 0);
        send_line(0, _i == 0 ? WG_REQUEST_WRITE : WG_REQUEST_ATOMIC, BASE + lines[i]);
        finish(now);
    }
    ck_assert_uint_eq(*written, WG_LINE_BYTES);
    for (uint64_t line = 0; line <= 4; line++) {
        ck_assert((wg_cache_find(&l2.partitions[0].tags, BASE + line)->dirty == 0) == (line == 1));
    }
    ck_assert_uint_eq(load(0, BASE + 1, 1), 200);
}

/* L2 has one set here, of 16 lines. */
START_TEST(a_copy_takes_only_one_way_from_lines_that_kernels_have_used) {
    build("l2.partitions=1");
    keep_one_set();
    for (uint64_t line = 0; line < WG_CACHE_WAYS; line++) {
        if (_i == 0) {
            wg_l2_receive_copy(&l2, line * WG_LINE_BYTES, WG_LINE_BYTES, WG_ALL_SHARDS);
        } else {
            load(0, line, 1);
        }
    }
    wg_l2_receive_copy(&l2, BASE * WG_LINE_BYTES, 4 * WG_LINE_BYTES, WG_ALL_SHARDS);
    const WgCache *tags = &l2.partitions[0].tags;
    for (uint64_t i = 0; i < 4; i++) {
        ck_assert((wg_cache_find(tags, BASE + i) != NULL) == (_i == 0 || i == 3));
        ck_assert((wg_cache_find(tags, i) != NULL) == (_i == 1 && i > 0));
    }
}

static const struct {
    WgRequestKind kind;
    uint8_t sectors, partial;
    uint64_t bytes;
} crossings[] = {{WG_REQUEST_ATOMIC, 1, 0, 48},  {WG_REQUEST_WRITE, 1, 0, 56},
                 {WG_REQUEST_WRITE, 1, 1, 64},   {WG_REQUEST_WRITE, 3, 3, 104},
                 {WG_REQUEST_WRITE, 15, 0, 128}, {WG_REQUEST_WRITE, 15, 15, 184}};

START_TEST(small_writes_and_reductions_take_more_of_the_link_than_their_size) {
    /* Each of the 40 links moves a byte a cycle. */
    build("l2.link_bandwidth=40 l2.atomic_interval=0 dram.latency=0");
    const WgRequest request = {.kind = crossings[_i].kind, .form.partial = crossings[_i].partial};
    for (uint32_t i = 0; i < 11; i++) {
        wg_l1_send(&l1s[0], &(WgFootprint){1, 0, {line_at_home(1)}, {crossings[_i].sectors}},
                   request);
    }
    ck_assert_uint_eq(finish(0), 10 * crossings[_i].bytes + 200 + 100);
}

START_TEST(a_kib_lies_in_two_slices_and_four_in_eight) {
    build("l2.partitions=1 l2.atomic_interval=100");
    const uint32_t lines = _i == 0 ? 8 : 32;
    wg_l2_receive_copy(&l2, (uint64_t)BASE * WG_LINE_BYTES, (uint64_t)lines * WG_LINE_BYTES,
                       WG_ALL_SHARDS);
    for (uint32_t i = 0; i < lines; i++) {
        wg_l1_send(&l1s[0], &(WgFootprint){1, 0, {BASE + i}, {1}},
                   (WgRequest){.kind = WG_REQUEST_ATOMIC});
    }
    ck_assert_uint_eq(finish(0), 3 * 100 + 200);
}

START_TEST(a_fill_leaves_dirty_lines_in_both_partitions) {
    build("l2.size=64");
    wg_l2_receive_fill(&l2, line_at_home(1) * WG_LINE_BYTES, WG_LINE_BYTES, WG_ALL_SHARDS);
    ck_assert_uint_eq(load(0, line_at_home(1), 1), 200);
    for (uint64_t line = 0; line < 2048; line++) {
        load(0, line, 1);
    }
    ck_assert_uint_eq(account.counters.counts[WG_COUNTER_DRAM_WRITE_BYTES], WG_LINE_BYTES);
}

START_TEST(evicting_what_a_copy_left_writes_nothing_back) {
    build("l2.size=64");
    wg_l2_receive_copy(&l2, 0, 1 << 20, WG_ALL_SHARDS);
    for (uint64_t line = 0; line < 2048; line++) {
        load(0, line, 1);
    }
    ck_assert_uint_gt(account.counters.counts[WG_COUNTER_DRAM_READ_BYTES], 0);
    ck_assert_uint_eq(account.counters.counts[WG_COUNTER_DRAM_WRITE_BYTES], 0);
}

/* Measured on an H100 80GB HBM3, less the 7 cycles of the chase's address instruction. The
 * machine's latencies come from the first and last rows; the others show L2's two partitions
 * filling up. */
static const struct {
    uint32_t megabytes;
    double cycles;
} chases[] = {{16, 284 - 7}, {32, 528 - 7}, {48, 614 - 7}, {64, 685 - 7}};

START_TEST(a_pointer_chase_slows_with_its_size_as_on_an_h100) {
    WgError error;
    const WgMachine *machine = h100_with("");
    const uint64_t lines = ((uint64_t)chases[_i].megabytes << 20) / WG_LINE_BYTES;
    ASSERT_OK(wg_l2_create(&l2, machine, &error));
    uint64_t lap_start = 0;
    for (uint64_t step = 0; step < 3 * lines; step++) {
        lap_start = step % lines == 0 ? now : lap_start;
        const uint64_t line = BASE + step % lines;
        const WgL2Request request = {.line = line,
                                     .place = wg_l2_place(&l2.map, line),
                                     .sectors = 1,
                                     .now = now,
                                     .traffic = &(WgTraffic){0}};
        now = wg_l2_read(&l2, &request) + machine->l2_latency;
    }
    ck_assert_double_eq_tol((double)(now - lap_start) / (double)lines, chases[_i].cycles,
                            0.05 * chases[_i].cycles);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_far_read_brings_its_whole_burst_near);
    tcase_add_loop_test(tests, released_memory_leaves_both_partitions_unwritten, 0, 2);
    tcase_add_test(tests, the_slices_of_a_run_have_eight_links);
    tcase_add_test(tests, half_of_an_h100s_sms_lie_beside_each_partition);
    tcase_add_test(tests, a_copy_goes_home_and_a_write_stays_in_the_near_partition_too);
    tcase_add_loop_test(tests, a_copy_outlives_only_the_writes_that_pass_through_it, 0,
                        WG_COUNT(changes));
    tcase_add_loop_test(tests, a_line_that_changes_hands_too_soon_holds_its_slice, 0,
                        WG_COUNT(rivals));
    tcase_add_test(tests, a_fill_is_no_change_of_hands);
    tcase_add_loop_test(tests, a_write_to_a_copy_that_is_being_filled_holds_its_slice, 0, 2);
    tcase_add_loop_test(tests, the_oldest_dirty_line_is_written_back_early_and_stays, 0, 2);
    tcase_add_loop_test(tests, a_copy_takes_only_one_way_from_lines_that_kernels_have_used, 0, 2);
    tcase_add_loop_test(tests, small_writes_and_reductions_take_more_of_the_link_than_their_size, 0,
                        WG_COUNT(crossings));
    tcase_add_loop_test(tests, a_kib_lies_in_two_slices_and_four_in_eight, 0, 2);
    tcase_add_test(tests, a_fill_leaves_dirty_lines_in_both_partitions);
    tcase_add_test(tests, evicting_what_a_copy_left_writes_nothing_back);
    tcase_add_loop_test(tests, a_pointer_chase_slows_with_its_size_as_on_an_h100, 0,
                        WG_COUNT(chases));
}
