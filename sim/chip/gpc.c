#include "sim/chip/gpc.h"

#include "sim/memory/banks.h"
#include "sim/memory/coalescer.h"

/* An atomic reads its bank and then writes it. */
enum { PASSES_OF_A_TURN = 2 };

/* Neighbouring lines share a switch. */
enum { SWITCH_RUN_LINES = 2 };

bool wg_cluster_signal(WgClusterBarrier *barrier, bool exits, uint32_t arrivals, uint64_t cycle) {
    if (exits) {
        barrier->live_warps--;
        barrier->arrived -= arrivals > barrier->completed_phases;
    } else {
        barrier->arrived++;
    }
    barrier->last_event = WG_MAX(barrier->last_event, cycle);
    if (barrier->arrived == 0 || barrier->arrived < barrier->live_warps) {
        return false;
    }
    barrier->arrived = 0;
    barrier->completed_phases++;
    return true;
}

void wg_network_init(WgSmNetwork *network, const WgMachine *machine) {
    network->machine = machine;
    for (uint32_t sm = 0; sm < machine->topology.sm_count; sm++) {
        network->senders[sm] = wg_link_of_rate(machine->cluster_bandwidth);
        network->receivers[sm] = wg_link_of_rate(machine->cluster_receive_bandwidth);
    }
    for (WgGpcNetwork *gpc = network->gpcs; gpc < network->gpcs + WG_MAX_GPCS; gpc++) {
        gpc->whole = wg_link_of_rate(machine->cluster_gpc_bandwidth);
        for (uint32_t i = 0; i < WG_NETWORK_SWITCHES; i++) {
            gpc->switches[i] = wg_link_of_rate(machine->cluster_switch_bandwidth);
        }
    }
}

uint64_t wg_network_carry(WgSmNetwork *network, uint32_t from, uint32_t to, uint32_t bytes,
                          uint64_t booked, uint64_t issued) {
    const uint64_t sent = wg_link_book(&network->senders[from], booked, bytes);
    const uint64_t received = wg_link_book(&network->receivers[to], booked, bytes);
    return WG_MAX(issued, WG_MAX(sent, received)) + network->machine->cluster_remote_latency;
}

/* When the last of some sector-sized units starts on its way through a port. */
static uint64_t pass(WgLink *port, uint32_t units, uint64_t booked, uint64_t issued) {
    const uint64_t start = wg_link_book(port, booked, units * WG_SECTOR_BYTES);
    return WG_MAX(start, issued) +
           (uint64_t)((units - 1) * WG_SECTOR_BYTES * port->cycles_per_unit);
}

/* Of the packet for one line. A load sends only its head, and one lane's atomic fits into that.
 * Several lanes' operands go as a sector, half of the line or all of it. */
static uint32_t request_units(const WgAccess *access, uint32_t lanes, uint64_t line,
                              uint32_t sectors) {
    if (access->kind != WG_ATOMIC) {
        return access->kind == WG_LOAD ? 1 : wg_count_sectors(sectors);
    }
    if (wg_count_sectors(sectors) > 1) {
        return 1 + (sectors == 0x3 || sectors == 0xc ? 2 : WG_LINE_SECTORS);
    }
    uint32_t operands = 0;
    WG_FOR_BITS_IN(lane, lanes) {
        operands += access->addresses[lane] / WG_LINE_BYTES == line;
    }
    return operands > 1 ? 2 : 1;
}

/* A packet has one operand for each word, so lanes that share one go in later packets. */
static uint32_t first_at_each_address(const WgAccess *access, uint32_t lanes) {
    uint32_t firsts = 0;
    WG_FOR_BITS_IN(lane, lanes) {
        bool is_first = true;
        WG_FOR_BITS_IN(earlier, firsts) {
            is_first &= access->addresses[earlier] != access->addresses[lane];
        }
        firsts |= (uint32_t)is_first << lane;
    }
    return firsts;
}

/* An access, in sector-sized units. */
typedef struct {
    uint32_t out, back;
    uint32_t turns; /* at the other SM's banks */
    uint32_t by_switch[WG_NETWORK_SWITCHES];
} Traffic;

static Traffic count_traffic(const WgMachine *machine, const WgAccess *access) {
    const bool is_atomic = access->kind == WG_ATOMIC;
    Traffic traffic = {0};
    for (uint32_t rest = access->lanes, lanes; rest != 0; rest &= ~lanes) {
        lanes = is_atomic ? first_at_each_address(access, rest) : rest;
        WgFootprint packets;
        wg_coalesce(access->addresses, lanes, &packets);
        for (uint32_t i = 0; i < packets.line_count; i++) {
            const uint32_t units =
                request_units(access, lanes, packets.lines[i], packets.sectors[i]);
            traffic.out += units;
            traffic.by_switch[packets.lines[i] / SWITCH_RUN_LINES % WG_NETWORK_SWITCHES] += units;
        }
        traffic.back += access->kind == WG_STORE ? 0 : packets.sector_count;
        if (is_atomic) {
            traffic.turns +=
                wg_bank_cost(access->addresses, lanes, access->bytes, machine->shared_banks).passes;
        }
    }
    return traffic;
}

static uint64_t cross_gpc(WgSmNetwork *network, uint32_t from, const Traffic *traffic,
                          uint64_t booked) {
    const uint32_t gpc = network->machine->topology.gpc_of_sm[from];
    if (gpc == WG_GPC_UNKNOWN) {
        return 0;
    }
    WgGpcNetwork *shared = &network->gpcs[gpc];
    uint64_t start =
        wg_link_book(&shared->whole, booked, (traffic->out + traffic->back) * WG_SECTOR_BYTES);
    for (uint32_t i = 0; i < WG_NETWORK_SWITCHES; i++) {
        if (traffic->by_switch[i] > 0) {
            const uint64_t turn =
                wg_link_book(&shared->switches[i], booked, traffic->by_switch[i] * WG_SECTOR_BYTES);
            start = WG_MAX(start, turn);
        }
    }
    return start;
}

/* Ports are booked ahead of an access's issue, which could bring two answers closer than the port
 * can send them. */
static uint64_t keep_spacing(WgSmNetwork *network, uint32_t from, uint32_t to, uint32_t units,
                             uint64_t returned) {
    if (network->latest[from].to == to) {
        const double cycles = units * WG_SECTOR_BYTES * network->senders[to].cycles_per_unit;
        returned = WG_MAX(returned, network->latest[from].returned + (uint64_t)cycles);
    }
    network->latest[from].to = to;
    return network->latest[from].returned = returned;
}

WgRemoteTimes wg_network_access(WgSmNetwork *network, uint32_t from, uint32_t to,
                                const WgAccess *access, uint64_t booked, uint64_t issued) {
    const uint32_t latency = network->machine->cluster_remote_latency;
    const Traffic traffic = count_traffic(network->machine, access);
    const uint32_t taking = WG_MAX(traffic.out, PASSES_OF_A_TURN * traffic.turns);
    const uint64_t left = pass(&network->senders[from], traffic.out, booked, issued);
    const uint64_t crossed = cross_gpc(network, from, &traffic, booked);
    const uint64_t taken = pass(&network->receivers[to], taking, booked, issued);
    const uint64_t sent = WG_MAX(WG_MAX(left, crossed), taken);
    uint64_t returned = sent;
    if (traffic.back > 0) {
        const uint64_t out = pass(&network->senders[to], traffic.back, booked, issued);
        const uint64_t in = pass(&network->receivers[from], traffic.back, booked, issued);
        returned = keep_spacing(network, from, to, traffic.back, WG_MAX(sent, WG_MAX(out, in)));
    }
    return (WgRemoteTimes){sent, sent + latency / 2, returned + latency};
}
