#include "sim/chip/gpc.h"

static bool complete_phase(WgClusterBarrier *barrier, uint64_t cycle) {
    barrier->last_event = WG_MAX(barrier->last_event, cycle);
    if (barrier->arrived == 0 || barrier->arrived < barrier->live_warps) {
        return false;
    }
    barrier->arrived = 0;
    barrier->completed_phases++;
    return true;
}

bool wg_cluster_arrive(WgClusterBarrier *barrier, uint64_t cycle) {
    barrier->arrived++;
    return complete_phase(barrier, cycle);
}

bool wg_cluster_exit(WgClusterBarrier *barrier, uint32_t arrivals, uint64_t cycle) {
    barrier->live_warps--;
    barrier->arrived -= arrivals > barrier->completed_phases;
    return complete_phase(barrier, cycle);
}

void wg_network_init(WgSmNetwork *network, const WgMachine *machine) {
    network->machine = machine;
    for (uint32_t sm = 0; sm < machine->topology.sm_count; sm++) {
        network->senders[sm] = network->receivers[sm] = wg_link_of_rate(machine->cluster_bandwidth);
    }
}

uint64_t wg_network_carry(WgSmNetwork *network, uint32_t from, uint32_t to, uint32_t bytes,
                          uint64_t booked, uint64_t issued) {
    const uint64_t sent = wg_link_book(&network->senders[from], booked, bytes);
    const uint64_t received = wg_link_book(&network->receivers[to], booked, bytes);
    return WG_MAX(issued, WG_MAX(sent, received)) + network->machine->cluster_remote_latency;
}
