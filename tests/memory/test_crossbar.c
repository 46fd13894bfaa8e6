/* What lies between L1 and L2: the TLB, merged reads, distances and fences. */
#include "tests/memory/support/rig.h"
#include "tests/support/suite.h"

enum { MIB_LINES = (1 << 20) / WG_LINE_BYTES };

START_TEST(a_page_that_displaces_another_from_the_tlb_takes_longer) {
    build("tlb.page=1 tlb.entries=2 tlb.miss_latency=7 l2.partitions=1");
    const uint64_t pages[] = {0, 1, 0, 2, 0, 1}, added[] = {0, 0, 0, 7, 0, 7};
    for (uint64_t i = 0; i < WG_COUNT(pages); i++) {
        ck_assert_uint_eq(load(0, BASE + pages[i] * MIB_LINES + i, 1), 600 + added[i]);
    }
    ck_assert_uint_eq(load(1, BASE + 3 * MIB_LINES, 1), 600);
}

/* SMs 0 and 1 lie in one GPC, and SM 2 in another. */
START_TEST(a_gpcs_tlb_misses_take_turns) {
    build("tlb.page=1 tlb.entries=1 tlb.miss_latency=0 tlb.gpc_misses=0.01 l2.partitions=1");
    for (uint64_t page = 0; page < 3; page++) {
        start_load(0, BASE + page * MIB_LINES, 1);
        start_load(1 + (uint32_t)_i, BASE + page * MIB_LINES + 1, 1);
    }
    wg_l2_receive_copy(&l2, (uint64_t)BASE * WG_LINE_BYTES, 3 << 20, WG_ALL_SHARDS);
    ck_assert_uint_eq(finish(0), (_i == 0 ? 3 : 1) * 100 + 200);
}

/* SM 0 reads one sector, and then another SM does, several times. SM 1 is in the same GPC. */
static const struct {
    uint32_t sm, reads;
    uint8_t sectors;
    uint64_t later, sectors_read;
} rereads[] = {{1, 1, 1, 32, 1}, {1, 1, 1, 48, 2}, {2, 1, 1, 0, 2},
               {1, 3, 1, 0, 1},  {1, 4, 1, 0, 2},  {1, 2, 3, 0, 5}};

START_TEST(a_gpcs_like_reads_share_a_reply_for_a_while) {
    build("l2.merge_window=48 l2.merge_count=4 l2.partitions=1");
    wg_l2_receive_copy(&l2, (uint64_t)BASE * WG_LINE_BYTES, WG_LINE_BYTES, WG_ALL_SHARDS);
    start_read(0, BASE, 1, 0);
    for (uint32_t i = 0; i < rereads[_i].reads; i++) {
        start_read(rereads[_i].sm, BASE, rereads[_i].sectors, rereads[_i].later);
    }
    ck_assert_uint_eq(finish(now), rereads[_i].later + 200);
    ck_assert_uint_eq(account.counters.counts[WG_COUNTER_L2_READ_SECTORS],
                      rereads[_i].sectors_read);
}

START_TEST(volatile_reads_share_no_reply) {
    build("l2.merge_window=48 l2.merge_count=4 l2.partitions=1");
    for (uint32_t sm = 0; sm < 2; sm++) {
        wg_l1_send(&l1s[sm], &(WgFootprint){1, 0, {BASE}, {1}},
                   (WgRequest){.kind = WG_REQUEST_READ, .is_volatile = sm == (uint32_t)_i});
    }
    finish(0);
    ck_assert_uint_eq(account.counters.counts[WG_COUNTER_L2_READ_SECTORS], _i < 2 ? 2 : 1);
}

START_TEST(pairs_of_sms_lie_at_different_distances) {
    build("l2.sm_spread=80 l2.partitions=1 dram.latency=0");
    const uint64_t first = load(0, BASE, 1), other = load(2, BASE, 1);
    ck_assert_uint_eq(load(1, BASE + 99, 1), first);
    ck_assert(other != first && WG_MIN(first, other) >= 160 && WG_MAX(first, other) <= 240);
}

START_TEST(slices_lie_at_different_distances) {
    build("l2.latency_spread=80 l2.far_latency=0 dram.latency=0");
    uint64_t least = UINT64_MAX, most = 0, sum = 0;
    for (uint64_t line = 0; line < 2000; line++) {
        const uint64_t cycles = load(0, line, 1);
        least = WG_MIN(least, cycles);
        most = WG_MAX(most, cycles);
        sum += cycles;
    }
    ck_assert(least == 160 && most == 240);
    ck_assert_double_eq_tol((double)sum / 2000, 200, 2);
}

START_TEST(a_fence_waits_for_earlier_writes_and_atomics_take_turns) {
    build("l2.atomic_interval=3");
    const uint64_t line = line_at_home(0);
    wg_l2_receive_copy(&l2, line * WG_LINE_BYTES, WG_LINE_BYTES, WG_ALL_SHARDS);
    send_line(0, WG_REQUEST_FENCE, 0);
    ck_assert_uint_eq(finish(now), 500);
    for (uint32_t i = 0; i < 11; i++) {
        send_line(0, WG_REQUEST_ATOMIC, line);
    }
    send_line(0, WG_REQUEST_FENCE, 0);
    ck_assert_uint_eq(finish(now), 10 * 32 * 3 + 500);
}

/* SM 0's writes take a slow way out of its GPC. Its own read waits for them, and SM 1's does not.
 */
START_TEST(a_read_follows_its_own_sms_writes) {
    enum { WRITES = 11, EACH = 64 };
    build("crossbar.gpc_write_bandwidth=2 l2.partitions=1 dram.latency=0");
    for (uint32_t i = 1; i <= WRITES; i++) {
        wg_l1_send(&l1s[0], &(WgFootprint){1, 0, {BASE + i}, {WG_WHOLE_LINE}},
                   (WgRequest){.kind = WG_REQUEST_WRITE, .ticket = WG_NO_TICKET});
    }
    start_load((uint32_t)_i, BASE, 1);
    finish(0);
    ck_assert_uint_eq(answered_at, 200 + (_i == 0 ? (WRITES - 1) * EACH : 0));
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_page_that_displaces_another_from_the_tlb_takes_longer);
    tcase_add_loop_test(tests, a_gpcs_tlb_misses_take_turns, 0, 2);
    tcase_add_loop_test(tests, a_gpcs_like_reads_share_a_reply_for_a_while, 0, WG_COUNT(rereads));
    tcase_add_loop_test(tests, volatile_reads_share_no_reply, 0, 3);
    tcase_add_test(tests, pairs_of_sms_lie_at_different_distances);
    tcase_add_test(tests, slices_lie_at_different_distances);
    tcase_add_loop_test(tests, a_read_follows_its_own_sms_writes, 0, 2);
    tcase_add_test(tests, a_fence_waits_for_earlier_writes_and_atomics_take_turns);
}
