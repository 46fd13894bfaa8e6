/* What a remote access takes of the network between a cluster's SMs. */
#include "sim/chip/gpc.h"
#include "tests/support/suite.h"

enum { LATENCY = 200, UNIT = 2 /* a port's cycles for a sector */ };

static WgMachine machine;
static WgSmNetwork network;

static void build(const char *setting, const char *switches) {
    const char *const settings[] = {"cluster.remote_latency=200", "cluster.bandwidth=16",
                                    "cluster.receive_bandwidth=32", switches, setting};
    WgError error;
    ASSERT_OK(wg_machine_load(&machine, "h100", &error));
    for (size_t i = 0; i < WG_COUNT(settings); i++) {
        ASSERT_OK(wg_machine_set(&machine, settings[i], &error));
    }
    wg_network_init(&network, &machine);
}

/* SMs 0, 1, 16 and 17 share a GPC. */
static WgRemoteTimes send(uint32_t from, WgAccessKind kind, uint32_t lanes, uint32_t first,
                          uint32_t stride) {
    WgAccess access = {.kind = kind, .bytes = 4, .lanes = lanes};
    for (uint32_t lane = 0; lane < WG_LANES; lane++) {
        access.addresses[lane] = first + lane * stride;
    }
    return wg_network_access(&network, from, from + 1, &access, 0, 0);
}

static const struct {
    WgAccessKind kind;
    uint32_t lanes, stride;
    uint32_t out, back; /* sector-sized units */
} packets[] = {
    {WG_LOAD, WG_ALL_LANES, 4, 1, 4},
    {WG_LOAD, WG_ALL_LANES, 132, 32, 32},
    {WG_STORE, WG_ALL_LANES, 4, 4, 0},
    {WG_ATOMIC, 0x1, 4, 1, 1},
    {WG_ATOMIC, 0x3, 4, 2, 1},
    {WG_ATOMIC, 0x3, 32, 3, 2},
    {WG_ATOMIC, 0x3, 64, 5, 2},
    {WG_ATOMIC, WG_ALL_LANES, 4, 5, 4},
    {WG_ATOMIC, WG_ALL_LANES, 0, 32, 32},
};

START_TEST(an_access_goes_as_a_packet_for_each_line) {
    build("cluster.gpc_bandwidth=1e6", "cluster.switch_bandwidth=1e5");
    const WgRemoteTimes times = send(0, packets[_i].kind, packets[_i].lanes, 0, packets[_i].stride);
    ck_assert_double_eq(network.senders[0].free_at, packets[_i].out * UNIT);
    ck_assert_double_eq(network.senders[1].free_at, packets[_i].back * UNIT);
    ck_assert_uint_eq(times.arrived, times.sent + LATENCY / 2);
    ck_assert_uint_ge(times.answered,
                      (WG_MAX(packets[_i].out, packets[_i].back) - 1) * UNIT + LATENCY);
}

/* The GPC takes 16 cycles for a line, and each of its switches 64. */
START_TEST(two_pairs_of_sms_share_their_gpc_and_more_so_at_one_offset) {
    build("cluster.gpc_bandwidth=8", "cluster.switch_bandwidth=2");
    send(0, WG_STORE, WG_ALL_LANES, 0, 4);
    ck_assert_uint_eq(send(16, WG_STORE, WG_ALL_LANES, _i ? 256 : 0, 4).sent, _i ? 16 : 64);
    ck_assert_uint_eq(send(2, WG_STORE, WG_ALL_LANES, 0, 4).sent, 3 * UNIT);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, an_access_goes_as_a_packet_for_each_line, 0, WG_COUNT(packets));
    tcase_add_loop_test(tests, two_pairs_of_sms_share_their_gpc_and_more_so_at_one_offset, 0, 2);
}
