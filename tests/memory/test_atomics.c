/* Global atomics: the packets that a warp's become, and what those take of the port and of L2. */
#include "sim/memory/atomic_packets.h"
#include "tests/memory/support/rig.h"
#include "tests/support/suite.h"

static WgAtomicPackets packets;

static void pack(uint64_t line, uint32_t stride, uint32_t sharers, WgAtomicKind kind) {
    uint64_t addresses[WG_LANES];
    for (uint32_t lane = 0; lane < WG_LANES; lane++) {
        addresses[lane] = line * WG_LINE_BYTES + (uint64_t)(lane / sharers) * stride;
    }
    wg_pack_atomic(addresses, UINT32_MAX, kind, &packets);
}

static void send_packets(uint32_t sm) {
    wg_l1_send_writes(&l1s[sm], &packets.footprint,
                      (WgRequest){.cycle = now, .kind = WG_REQUEST_ATOMIC}, packets.forms);
}

/* The cycles that one SM of an H100 takes for each, to the nearest. */
static const struct {
    WgAtomicKind kind;
    uint32_t stride, sharers, cycles;
} streams[] = {{{.bytes = 4}, 4, 1, 5},
               {{.bytes = 4}, 4, 2, 6},
               {{.bytes = 4}, 4, 8, 16},
               {{.bytes = 4}, 4, 32, 32},
               {{.bytes = 4}, 32, 8, 40},
               {{.bytes = 4}, 128, 4, 32},
               {{.bytes = 8}, 8, 4, 12},
               {{.bytes = 4, .is_answered = true}, 4, 1, 5},
               {{.bytes = 4, .is_answered = true}, 128, 1, 64},
               {{.bytes = 8, .is_answered = true}, 8, 8, 40},
               {{.bytes = 4, .is_answered = true, .compares = true}, 4, 1, 10},
               {{.bytes = 4, .is_answered = true, .compares = true}, 32, 2, 80},
               {{.bytes = 4, .is_answered = true, .compares = true}, 4, 32, 64}};

START_TEST(an_atomic_takes_the_port_as_long_as_on_an_h100) {
    build("crossbar.write_bandwidth=32");
    pack(BASE, streams[_i].stride, streams[_i].sharers, streams[_i].kind);
    send_packets(0);
    finish(0);
    ck_assert_double_eq(crossbar.ports[0].to_l2.free_at, streams[_i].cycles);
}

START_TEST(packets_hold_each_lane_once_and_no_word_twice) {
    uint64_t random = 1;
    for (uint32_t round = 0; round < 500; round++) {
        uint64_t addresses[WG_LANES];
        uint32_t sharers[64] = {0}, most[2] = {0};
        const uint32_t lanes = (uint32_t)wg_random(&random);
        WG_FOR_BITS_IN(lane, lanes) {
            const uint32_t word = (uint32_t)(wg_random(&random) % (1 + round % 64));
            addresses[lane] = (uint64_t)word * 4;
            sharers[word]++;
            most[word / 32] = WG_MAX(most[word / 32], sharers[word]);
        }
        wg_pack_atomic(addresses, lanes, (WgAtomicKind){.bytes = 4}, &packets);
        ck_assert_uint_eq(packets.footprint.line_count, most[0] + most[1]);
        for (uint32_t sector = 0; sector < 2 * WG_LINE_SECTORS; sector++) {
            uint32_t needed = 0, sent = 0;
            for (uint32_t word = 8 * sector; word < 8 * sector + 8; word++) {
                needed = WG_MAX(needed, sharers[word]);
            }
            for (uint32_t i = 0; i < packets.footprint.line_count; i++) {
                sent += packets.footprint.lines[i] == sector / WG_LINE_SECTORS &&
                        (packets.footprint.sectors[i] >> sector % WG_LINE_SECTORS & 1) != 0;
            }
            ck_assert_uint_eq(sent, needed);
        }
    }
}

/* When the last packet's turn comes. Doubles that fill a line take its unit six turns. */
static const struct {
    WgAtomicKind kind;
    uint32_t stride, sharers, last_turn;
} chains[] = {{{.bytes = 4}, 4, 32, 31 * 10},
              {{.bytes = 4, .is_float = true}, 4, 32, 31 * 25},
              {{.bytes = 4, .is_float = true}, 32, 8, 7 * 40},
              {{.bytes = 8, .is_float = true, .is_double = true}, 8, 2, 60}};

START_TEST(additions_of_floats_wait_for_each_other_unless_the_unit_is_slower) {
    build("l2.partitions=1 l2.atomic_interval=10 l2.float_atomic_interval=25");
    wg_l2_receive_copy(&l2, (uint64_t)BASE * WG_LINE_BYTES, WG_LINE_BYTES, WG_ALL_SHARDS);
    pack(BASE, chains[_i].stride, chains[_i].sharers, chains[_i].kind);
    send_packets(0);
    ck_assert_uint_eq(finish(0), chains[_i].last_turn + 200);
}

/* The next line lies in the same slice. */
START_TEST(others_pass_a_chain_of_floats_and_do_not_end_it) {
    build("l2.partitions=1 l2.atomic_interval=1 l2.float_atomic_interval=25");
    wg_l2_receive_copy(&l2, (uint64_t)BASE * WG_LINE_BYTES, 2 * WG_LINE_BYTES, WG_ALL_SHARDS);
    const WgAtomicKind floats = {.bytes = 4, .is_float = true};
    for (uint32_t sm = 0; sm < 3; sm++) {
        pack(BASE + sm % 2, 4, sm == 1 ? 1 : 32, floats);
        send_packets(sm);
    }
    ck_assert_uint_eq(finish(0), 63 * 25 + 200);
    ck_assert_uint_lt(crossbar.ports[1].writes_taken, 40);
}

/* The next line lies in the same slice. */
START_TEST(a_read_waits_for_the_atomics_in_its_slice) {
    build("l2.partitions=1 l2.atomic_interval=10");
    wg_l2_receive_copy(&l2, (uint64_t)BASE * WG_LINE_BYTES, 2 * WG_LINE_BYTES, WG_ALL_SHARDS);
    pack(BASE, 4, 32, (WgAtomicKind){.bytes = 4});
    send_packets(0);
    advance();
    ck_assert_uint_eq(load(1, BASE + 1, 1), 32 * 10 - EPOCH + 200);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, an_atomic_takes_the_port_as_long_as_on_an_h100, 0,
                        WG_COUNT(streams));
    tcase_add_test(tests, packets_hold_each_lane_once_and_no_word_twice);
    tcase_add_loop_test(tests, additions_of_floats_wait_for_each_other_unless_the_unit_is_slower, 0,
                        WG_COUNT(chains));
    tcase_add_test(tests, others_pass_a_chain_of_floats_and_do_not_end_it);
    tcase_add_test(tests, a_read_waits_for_the_atomics_in_its_slice);
}
