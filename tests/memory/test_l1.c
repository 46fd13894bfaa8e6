/* L1: its room, its queue of misses and the joining of writes. */
#include "tests/memory/support/rig.h"
#include "tests/support/suite.h"

START_TEST(l1_fetches_sectors_and_dram_whole_bursts) {
    build("");
    const uint64_t line = line_at_home(0);
    load(0, line, 1);
    ck_assert_uint_eq(account.counters.counts[WG_COUNTER_DRAM_READ_BYTES], 64);
    ck_assert_uint_eq(load(0, line, 2), 200);
    ck_assert_uint_eq(load(0, line, 7), 600);
    ck_assert_uint_eq(account.counters.counts[WG_COUNTER_LOAD_SECTOR_HITS], 2);
    ck_assert_uint_eq(account.counters.counts[WG_COUNTER_L2_READ_SECTORS], 3);
    ck_assert_uint_eq(account.counters.counts[WG_COUNTER_L2_READ_HITS], 1);
}

static WgWriter writer;

/* Half of a line's first sector, at `cycle` from now. Returns when L1 can go on. */
static uint64_t store_half(uint64_t line, uint32_t half, uint64_t cycle) {
    const WgWriteForm form = {.words = 0xfU << 4 * half, .partial = 1};
    return wg_l1_store(&l1s[0], writer, &(WgFootprint){1, 0, {line}, {1}}, now + cycle, &form);
}

START_TEST(a_partial_write_joins_a_recent_one_and_is_completed_from_dram) {
    build("l1.write_window=2 l2.size=64");
    const uint64_t lines[] = {1, 2, 1, 3, 2, 1}, *counts = account.counters.counts;
    for (size_t i = 0; i < WG_COUNT(lines); i++) {
        store_half(lines[i], 0, 1);
    }
    finish(now);
    ck_assert_uint_eq(counts[WG_COUNTER_L2_WRITE_SECTORS], 5);
    for (uint64_t line = 4; line < 4096; line++) {
        send_line(0, WG_REQUEST_WRITE, line);
        finish(now);
    }
    /* Lines 1 and 2 were written twice. */
    ck_assert_uint_eq(counts[WG_COUNTER_DRAM_READ_BYTES], WG_SECTOR_BYTES);
}

/* Line 1 is written twice, with stores to line 2 between. */
static const struct {
    uint32_t between;
    uint64_t pause;
    bool has_fence, joins;
} rewrites[] = {{1, 10, .joins = true},
                {1, 11, .joins = false},
                {1, 0, .has_fence = true},
                {3, 0, .joins = true},
                {4, 0, .joins = false}};

START_TEST(a_pause_a_fence_or_other_stores_keep_two_writes_apart) {
    build("l1.write_window=4 l1.write_idle=10");
    const WgRequest *first = &l1s[0].queue[l1s[0].length];
    store_half(1, 0, 1);
    for (uint32_t i = 0; i < rewrites[_i].between; i++) {
        store_half(2, 0, 1);
    }
    if (rewrites[_i].has_fence) {
        send_line(0, WG_REQUEST_FENCE, 0);
    }
    const uint32_t length = l1s[0].length;
    store_half(1, 1, 1 + rewrites[_i].pause);
    ck_assert_uint_eq(l1s[0].length, length + !rewrites[_i].joins);
    ck_assert_uint_eq(first->form.partial, !rewrites[_i].joins);
}

/* Line 1 is written twice. Between, its own sub-core writes other lines, and so does another. */
static const struct {
    uint32_t own, others, rivals;
    bool is_narrow, joins;
} turns[] = {{3, 0, .is_narrow = true, .joins = true},
             {4, 0, .is_narrow = true},
             {1, 7, .rivals = 0},
             {1, 7, .rivals = 3, .joins = true},
             {2, 0, .rivals = 3},
             {3, 0, .rivals = 1, .joins = true}};

START_TEST(narrow_stores_count_twice_and_waiting_sub_cores_take_turns) {
    build("l1.write_window=8");
    writer.is_narrow = turns[_i].is_narrow;
    store_half(1, 0, 1);
    for (uint32_t i = 0; i < turns[_i].own + turns[_i].others; i++) {
        writer.subcore = i >= turns[_i].own;
        store_half(2 + i, 0, 1);
    }
    const uint32_t length = l1s[0].length;
    writer.subcore = 0;
    writer.rivals = turns[_i].rivals;
    store_half(1, 1, 1);
    ck_assert_uint_eq(l1s[0].length, length + !turns[_i].joins);
}

static const struct {
    uint64_t written_line, pause, extra;
} hazards[] = {{BASE, 20, 70}, {BASE, 21, 0}, {BASE + 1, 0, 0}};

START_TEST(a_read_right_behind_a_write_to_its_line_waits_at_the_slice) {
    build("l2.partitions=1 l1.write_idle=10 l2.read_after_write=70");
    wg_l2_receive_copy(&l2, (uint64_t)BASE * WG_LINE_BYTES, 2 * WG_LINE_BYTES, WG_ALL_SHARDS);
    store_half(hazards[_i].written_line, 0, 32 - hazards[_i].pause);
    start_read(0, BASE, 2, 32);
    ck_assert_uint_eq(finish(32), 200 + hazards[_i].extra);
}

/* Each takes two cycles of the port, with its mask. */
START_TEST(stores_wait_for_the_port_once_the_buffer_is_full) {
    build("l1.write_window=4 crossbar.write_bandwidth=32");
    for (uint64_t line = 1; line <= 10; line++) {
        const uint64_t room_at = store_half(line, 0, 100);
        ck_assert_uint_eq(room_at, 100 + 2 * line - 2 * 4);
    }
}

START_TEST(the_load_store_units_queues_take_what_a_full_miss_queue_cannot) {
    build("l1.miss_queue=8 l1.in_flight=5 lsu.queue=2 lsu.common_queue=3");
    uint32_t sent = 0;
    for (; !wg_l1_is_full(&l1s[0]); sent++) {
        send_line(0, WG_REQUEST_READ, sent);
    }
    ck_assert_uint_eq(sent, 8 + 5 + WG_SUBCORES * 2 + 3);
}

START_TEST(a_full_miss_queue_has_room_once_an_earlier_request_is_answered) {
    build("l1.miss_queue=2 l1.in_flight=2 l2.partitions=1");
    for (uint64_t i = 0; i < 2; i++) {
        start_read(0, BASE + i, 1, i * EPOCH);
    }
    advance();
    advance();
    const uint64_t room_at[] = {0, 600, 600 + EPOCH};
    for (uint64_t i = 0; i < WG_COUNT(room_at); i++) {
        start_read(0, BASE + 2 + i, 1, 0);
        ck_assert_uint_eq(wg_l1_room_at(&l1s[0]), room_at[i]);
    }
}

START_TEST(shared_memory_takes_its_room_from_l1) {
    build("l1.size=262144");
    for (uint64_t shared = 0; shared <= 200 << 10; shared += 200 << 10) {
        wg_l1_reset(&l1s[0], shared);
        for (uint64_t i = 0; i < 1024; i++) {
            load(0, BASE + i, 1);
        }
        ck_assert_uint_eq(load(0, BASE, 1), shared == 0 ? 30 : 200);
    }
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, narrow_stores_count_twice_and_waiting_sub_cores_take_turns, 0,
                        WG_COUNT(turns));
    tcase_add_loop_test(tests, a_read_right_behind_a_write_to_its_line_waits_at_the_slice, 0,
                        WG_COUNT(hazards));
    tcase_add_test(tests, l1_fetches_sectors_and_dram_whole_bursts);
    tcase_add_test(tests, a_partial_write_joins_a_recent_one_and_is_completed_from_dram);
    tcase_add_loop_test(tests, a_pause_a_fence_or_other_stores_keep_two_writes_apart, 0,
                        WG_COUNT(rewrites));
    tcase_add_test(tests, stores_wait_for_the_port_once_the_buffer_is_full);
    tcase_add_test(tests, the_load_store_units_queues_take_what_a_full_miss_queue_cannot);
    tcase_add_test(tests, a_full_miss_queue_has_room_once_an_earlier_request_is_answered);
    tcase_add_test(tests, shared_memory_takes_its_room_from_l1);
}
