/* L1, the crossbar, L2 and DRAM: latency, bandwidth and back-pressure, with no SM in front. */
#include "sim/memory/constant_cache.h"
#include "sim/memory/crossbar.h"
#include "tests/support/machines.h"
#include "tests/support/suite.h"

#include <stdio.h>

/* At 1000 MHz, a GB/s is a byte a cycle. */
#define FIGURES                                                                                    \
    "chip.clock=1000 l1.latency=30 l2.latency=200 l2.far_latency=100 dram.latency=400 "            \
    "l1.miss_queue=64 l1.in_flight=4096 crossbar.read_bandwidth=1e5 crossbar.write_bandwidth=1e5 " \
    "l2.bandwidth=1e7 l2.link_bandwidth=1e7 dram.bandwidth=1e7 dram.burst=64B "                    \
    "lsu.device_fence=500 crossbar.gpc_read_bandwidth=1e5 crossbar.gpc_write_bandwidth=1e5 "       \
    "dram.turnaround=0 l2.line_share=100 " EVEN_LATENCIES

enum { EPOCH = 16, BASE = 1 << 20 };

/* SM 0 and SM 2 lie beside different partitions. */
static WgL1 l1s[3];
static WgL2 l2;
static WgCrossbar crossbar;
static WgAccount account;
static uint64_t now, answered_at;

static void note_answer(void *context, uint32_t port, uint16_t ticket, uint64_t cycle) {
    (void)context, (void)port, (void)ticket;
    answered_at = WG_MAX(answered_at, cycle);
}

static void build(const char *settings) {
    WgError error;
    char all[1024];
    snprintf(all, sizeof all, FIGURES " %s", settings);
    const WgMachine *machine = h100_with(all);
    ASSERT_OK(wg_l2_create(&l2, machine, &error));
    crossbar.l2 = &l2;
    crossbar.complete = note_answer;
    for (uint32_t sm = 0; sm < WG_COUNT(l1s); sm++) {
        wg_l1_init(&l1s[sm], machine, wg_host_map(wg_l1_tag_bytes(machine)),
                   wg_host_map(wg_l1_queue_bytes(machine)));
        l1s[sm].account = &account;
        wg_crossbar_connect(&crossbar, &l1s[sm]);
    }
}

static void advance(void) {
    wg_crossbar_send(&crossbar, now += EPOCH);
    for (uint32_t sm = 0; sm < crossbar.port_count; sm++) {
        wg_crossbar_answer(&crossbar, sm, now);
    }
}

/* Settles all that is queued, lets it arrive, and returns how long that took from `start`. */
static uint64_t finish(uint64_t start) {
    while (wg_crossbar_next_event(&crossbar) != UINT64_MAX) {
        advance();
    }
    now = wg_round_up(WG_MAX(now, answered_at), EPOCH);
    return answered_at - start;
}

static void start_load(uint32_t sm, uint64_t line, uint8_t sectors) {
    uint64_t ready;
    wg_l1_load(&l1s[sm], &(WgFootprint){1, 0, {line}, {sectors}}, now, 0, &ready,
               &account.counters);
    answered_at = WG_MAX(answered_at, ready);
}

static uint64_t load(uint32_t sm, uint64_t line, uint8_t sectors) {
    start_load(sm, line, sectors);
    return finish(now);
}

static void send(uint32_t sm, WgRequestKind kind, uint64_t line) {
    wg_l1_send(&l1s[sm], &(WgFootprint){1, 0, {line}, {WG_WHOLE_LINE}},
               (WgRequest){.cycle = now, .kind = (uint8_t)kind, .form.repeats = 28});
}

static uint64_t line_at_home(uint32_t partition) {
    uint64_t line = BASE;
    while (wg_l2_place(&l2, line).home != partition) {
        line++;
    }
    return line;
}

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

START_TEST(a_copy_goes_home_and_a_write_stays_in_the_near_partition_too) {
    build("");
    const uint64_t far = line_at_home(1);
    wg_l2_receive_copy(&l2, far * WG_LINE_BYTES, WG_LINE_BYTES);
    ck_assert_uint_eq(load(0, far, 1), 300);
    wg_l2_receive_copy(&l2, far * WG_LINE_BYTES, WG_LINE_BYTES);
    ck_assert_uint_eq(load(0, far, 2), 300);
    send(0, WG_REQUEST_WRITE, far);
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
    wg_l2_receive_copy(&l2, line * WG_LINE_BYTES, WG_LINE_BYTES);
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

/* Two neighbouring lines share a slice. */
START_TEST(a_write_to_a_copy_that_is_being_filled_holds_its_slice) {
    build("");
    const uint64_t far = line_at_home(1);
    wg_l2_receive_copy(&l2, far * WG_LINE_BYTES, 2 * WG_LINE_BYTES);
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

START_TEST(the_oldest_dirty_line_is_written_back_early_and_stays) {
    build("l2.partitions=1 l2.dirty_share=25");
    wg_cache_reset(&l2.partitions[0].tags, WG_CACHE_WAYS);
    const uint64_t *written = &account.counters.counts[WG_COUNTER_DRAM_WRITE_BYTES];
    const uint64_t lines[] = {0, 1, 2, 3, 0, 4};
    for (uint32_t i = 0; i < WG_COUNT(lines); i++) {
        ck_assert_uint_eq(*written, 0);
        send(0, _i == 0 ? WG_REQUEST_WRITE : WG_REQUEST_ATOMIC, BASE + lines[i]);
        finish(now);
    }
    ck_assert_uint_eq(*written, WG_LINE_BYTES);
    for (uint64_t line = 0; line <= 4; line++) {
        ck_assert((wg_cache_find(&l2.partitions[0].tags, BASE + line)->dirty == 0) == (line == 1));
    }
    ck_assert_uint_eq(load(0, BASE + 1, 1), 200);
}

START_TEST(a_write_to_a_closed_row_takes_longer_and_so_does_its_completion) {
    build("dram.channels=1 dram.bandwidth=1 dram.row_miss=100 dram.turnaround=50");
    wg_dram_write(&l2.dram, BASE, 1, _i == 0 ? 0 : 1, 0, &account.counters);
    ck_assert_uint_eq(wg_dram_read(&l2.dram, BASE, 1, 0, &account.counters),
                      (_i == 0 ? 125 : 100 + 125 + 50) + 400);
}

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
    wg_l2_receive_copy(&l2, (uint64_t)BASE * WG_LINE_BYTES, 3 << 20);
    ck_assert_uint_eq(finish(0), (_i == 0 ? 3 : 1) * 100 + 200);
}

/* L2 has one set here, of 16 lines. */
START_TEST(a_copy_takes_only_one_way_from_lines_that_kernels_have_used) {
    build("l2.partitions=1");
    wg_cache_reset(&l2.partitions[0].tags, WG_CACHE_WAYS);
    for (uint64_t line = 0; line < WG_CACHE_WAYS; line++) {
        if (_i == 0) {
            wg_l2_receive_copy(&l2, line * WG_LINE_BYTES, WG_LINE_BYTES);
        } else {
            load(0, line, 1);
        }
    }
    wg_l2_receive_copy(&l2, BASE * WG_LINE_BYTES, 4 * WG_LINE_BYTES);
    const WgCache *tags = &l2.partitions[0].tags;
    for (uint64_t i = 0; i < 4; i++) {
        ck_assert((wg_cache_find(tags, BASE + i) != NULL) == (_i == 0 || i == 3));
        ck_assert((wg_cache_find(tags, i) != NULL) == (_i == 1 && i > 0));
    }
}

/* Half of a line's first sector, at `cycle` from now. Returns when L1 can go on. */
static uint64_t store_half(uint64_t line, uint32_t half, uint64_t cycle) {
    const WgWriteForm form = {.words = 0xfU << 4 * half, .partial = 1};
    return wg_l1_store(&l1s[0], &(WgFootprint){1, 0, {line}, {1}}, now + cycle, &form);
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
        send(0, WG_REQUEST_WRITE, line);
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
        send(0, WG_REQUEST_FENCE, 0);
    }
    const uint32_t length = l1s[0].length;
    store_half(1, 1, 1 + rewrites[_i].pause);
    ck_assert_uint_eq(l1s[0].length, length + !rewrites[_i].joins);
    ck_assert_uint_eq(first->form.partial, !rewrites[_i].joins);
}

/* Each takes two cycles of the port, with its mask. */
START_TEST(stores_wait_for_the_port_once_the_buffer_is_full) {
    build("l1.write_window=4 crossbar.write_bandwidth=32");
    for (uint64_t line = 1; line <= 10; line++) {
        const uint64_t room_at = store_half(line, 0, 100);
        ck_assert_uint_eq(room_at, 100 + 2 * line - 2 * 4);
    }
}

static void start_read(uint32_t sm, uint64_t line, uint8_t sectors, uint64_t cycle) {
    wg_l1_send(&l1s[sm], &(WgFootprint){1, 0, {line}, {sectors}},
               (WgRequest){.cycle = now + cycle, .kind = WG_REQUEST_READ});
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
    wg_l2_receive_copy(&l2, (uint64_t)BASE * WG_LINE_BYTES, WG_LINE_BYTES);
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

START_TEST(the_load_store_units_queues_take_what_a_full_miss_queue_cannot) {
    build("l1.miss_queue=8 l1.in_flight=5 lsu.queue=2 lsu.common_queue=3");
    uint32_t sent = 0;
    for (; !wg_l1_is_full(&l1s[0]); sent++) {
        send(0, WG_REQUEST_READ, sent);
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
    wg_l2_receive_copy(&l2, (uint64_t)BASE * WG_LINE_BYTES, (uint64_t)lines * WG_LINE_BYTES);
    for (uint32_t i = 0; i < lines; i++) {
        wg_l1_send(&l1s[0], &(WgFootprint){1, 0, {BASE + i}, {1}},
                   (WgRequest){.kind = WG_REQUEST_ATOMIC});
    }
    ck_assert_uint_eq(finish(0), 3 * 100 + 200);
}

START_TEST(a_read_waits_out_its_channels_refresh) {
    build("dram.channels=1 dram.refresh=320 dram.refresh_share=10 l2.partitions=1");
    ck_assert_uint_eq(load(0, BASE, 1), 320 + 600);
    now = 3200 - EPOCH;
    ck_assert_uint_eq(load(0, BASE + 1, 1), 600);
    now = 2 * 3200 + 160;
    ck_assert_uint_eq(load(0, BASE + 2, 1), 160 + 600);
}

START_TEST(pairs_of_sms_lie_at_different_distances) {
    build("l2.sm_spread=80 l2.partitions=1 dram.latency=0");
    const uint64_t first = load(0, BASE, 1), other = load(2, BASE, 1);
    ck_assert_uint_eq(load(1, BASE + 99, 1), first);
    ck_assert(other != first && WG_MIN(first, other) >= 160 && WG_MAX(first, other) <= 240);
}

START_TEST(a_fill_leaves_dirty_lines_in_both_partitions) {
    build("l2.size=64");
    wg_l2_receive_fill(&l2, line_at_home(1) * WG_LINE_BYTES, WG_LINE_BYTES);
    ck_assert_uint_eq(load(0, line_at_home(1), 1), 200);
    for (uint64_t line = 0; line < 2048; line++) {
        load(0, line, 1);
    }
    ck_assert_uint_eq(account.counters.counts[WG_COUNTER_DRAM_WRITE_BYTES], WG_LINE_BYTES);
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

START_TEST(evicting_what_a_copy_left_writes_nothing_back) {
    build("l2.size=64");
    wg_l2_receive_copy(&l2, 0, 1 << 20);
    for (uint64_t line = 0; line < 2048; line++) {
        load(0, line, 1);
    }
    ck_assert_uint_gt(account.counters.counts[WG_COUNTER_DRAM_READ_BYTES], 0);
    ck_assert_uint_eq(account.counters.counts[WG_COUNTER_DRAM_WRITE_BYTES], 0);
}

START_TEST(a_fence_waits_for_earlier_writes_and_atomics_take_turns) {
    build("l2.atomic_interval=3");
    const uint64_t line = line_at_home(0);
    wg_l2_receive_copy(&l2, line * WG_LINE_BYTES, WG_LINE_BYTES);
    send(0, WG_REQUEST_FENCE, 0);
    ck_assert_uint_eq(finish(now), 500);
    for (uint32_t i = 0; i < 11; i++) {
        send(0, WG_REQUEST_ATOMIC, line);
    }
    send(0, WG_REQUEST_FENCE, 0);
    ck_assert_uint_eq(finish(now), 10 * 32 * 3 + 500);
}

/* Streams lines from SM 0, waiting whenever its queue is full, and returns the bytes a cycle. */
static double stream(WgRequestKind kind, uint64_t lines) {
    const uint64_t start = now;
    for (uint64_t i = 0; i < lines; i++) {
        while (wg_l1_is_full(&l1s[0])) {
            advance();
        }
        send(0, kind, BASE + i);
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
};

START_TEST(the_narrowest_part_sets_the_bandwidth) {
    build(bottlenecks[_i].settings);
    const double expected = bottlenecks[_i].bytes_per_cycle;
    ck_assert_double_eq_tol(stream(bottlenecks[_i].kind, 40000), expected, 0.03 * expected);
}

START_TEST(a_cache_evicts_the_line_that_was_used_longest_ago) {
    WgError error;
    WgCache cache;
    WgEviction evicted;
    ASSERT_OK(wg_cache_create(&cache, WG_CACHE_WAYS, &error));
    for (uint64_t line = 0; line < WG_CACHE_WAYS; line++) {
        *wg_cache_use(&cache, line, &evicted) = (WgCacheLine){.present = 3, .dirty = 2};
    }
    wg_cache_use(&cache, 0, &evicted);
    wg_cache_use(&cache, 99, &evicted);
    ck_assert(evicted.line == 1 && evicted.dirty == 2);
    ck_assert(wg_cache_find(&cache, 0) != NULL && wg_cache_find(&cache, 1) == NULL);
    wg_cache_free(&cache);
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
        const WgL2Request request = {line, wg_l2_place(&l2, line), 1,  0,
                                     now,  &account.counters,      {0}};
        now = wg_l2_read(&l2, &request) + machine->l2_latency;
    }
    ck_assert_double_eq_tol((double)(now - lap_start) / (double)lines, chases[_i].cycles,
                            0.05 * chases[_i].cycles);
}

START_TEST(the_constant_cache_misses_as_its_tags_alone_would) {
    enum { LINES = 32 };
    WgConstantCache cache = {0};
    WgCache plain;
    WgCounters counters = {0};
    WgError error;
    ASSERT_OK(wg_cache_create(&cache.tags, LINES, &error));
    ASSERT_OK(wg_cache_create(&plain, LINES, &error));
    const WgMachine *figures = h100_with("");
    uint64_t seed = 1, misses = 0;
    for (uint64_t cycle = 0; cycle < 20000; cycle++) {
        const uint32_t span = wg_random(&seed) % 4 == 0 ? 2 * LINES : WG_RECENT_CONSTANTS;
        const uint32_t line = (uint32_t)((cycle / 500 + wg_random(&seed) % span) % (2 * LINES));
        WgCacheLine *held = wg_cache_use(&plain, line, &(WgEviction){0});
        if (held->present == 0) {
            *held =
                (WgCacheLine){.filled_at = cycle + figures->constant_miss_latency, .present = 1};
            misses++;
        }
        ck_assert(wg_constant_fetch(&cache, figures, line * WG_CONSTANT_LINE_BYTES, cycle,
                                    &counters) == WG_MAX(cycle, held->filled_at));
    }
    ck_assert_uint_eq(counters.counts[WG_COUNTER_CONSTANT_MISSES], misses);
    wg_cache_free(&cache.tags);
    wg_cache_free(&plain);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, each_level_adds_its_latency);
    tcase_add_test(tests, l1_fetches_sectors_and_dram_whole_bursts);
    tcase_add_test(tests, a_hit_on_data_that_is_on_its_way_waits_for_it);
    tcase_add_test(tests, a_copy_goes_home_and_a_write_stays_in_the_near_partition_too);
    tcase_add_loop_test(tests, a_copy_outlives_only_the_writes_that_pass_through_it, 0,
                        WG_COUNT(changes));
    tcase_add_loop_test(tests, a_write_to_a_copy_that_is_being_filled_holds_its_slice, 0, 2);
    tcase_add_loop_test(tests, the_oldest_dirty_line_is_written_back_early_and_stays, 0, 2);
    tcase_add_loop_test(tests, a_write_to_a_closed_row_takes_longer_and_so_does_its_completion, 0,
                        2);
    tcase_add_test(tests, a_page_that_displaces_another_from_the_tlb_takes_longer);
    tcase_add_loop_test(tests, a_gpcs_tlb_misses_take_turns, 0, 2);
    tcase_add_loop_test(tests, volatile_reads_share_no_reply, 0, 3);
    tcase_add_test(tests, a_partial_write_joins_a_recent_one_and_is_completed_from_dram);
    tcase_add_loop_test(tests, a_pause_a_fence_or_other_stores_keep_two_writes_apart, 0,
                        WG_COUNT(rewrites));
    tcase_add_test(tests, stores_wait_for_the_port_once_the_buffer_is_full);
    tcase_add_loop_test(tests, a_gpcs_like_reads_share_a_reply_for_a_while, 0, WG_COUNT(rereads));
    tcase_add_loop_test(tests, a_copy_takes_only_one_way_from_lines_that_kernels_have_used, 0, 2);
    tcase_add_test(tests, a_full_miss_queue_has_room_once_an_earlier_request_is_answered);
    tcase_add_test(tests, the_load_store_units_queues_take_what_a_full_miss_queue_cannot);
    tcase_add_loop_test(tests, small_writes_and_reductions_take_more_of_the_link_than_their_size, 0,
                        WG_COUNT(crossings));
    tcase_add_loop_test(tests, a_kib_lies_in_two_slices_and_four_in_eight, 0, 2);
    tcase_add_test(tests, a_read_waits_out_its_channels_refresh);
    tcase_add_test(tests, pairs_of_sms_lie_at_different_distances);
    tcase_add_test(tests, a_fill_leaves_dirty_lines_in_both_partitions);
    tcase_add_test(tests, slices_lie_at_different_distances);
    tcase_add_test(tests, evicting_what_a_copy_left_writes_nothing_back);
    tcase_add_test(tests, a_fence_waits_for_earlier_writes_and_atomics_take_turns);
    tcase_add_loop_test(tests, the_narrowest_part_sets_the_bandwidth, 0, WG_COUNT(bottlenecks));
    tcase_add_test(tests, a_cache_evicts_the_line_that_was_used_longest_ago);
    tcase_add_loop_test(tests, a_pointer_chase_slows_with_its_size_as_on_an_h100, 0,
                        WG_COUNT(chases));
    tcase_add_test(tests, the_constant_cache_misses_as_its_tags_alone_would);
    tcase_add_test(tests, shared_memory_takes_its_room_from_l1);
}
