#include "sim/memory/port.h"

#include <string.h>

/* A lone pair is counted with the smallest GPC. */
static uint32_t gpc_serving(const WgTopology *topology, uint32_t sm) {
    if (topology->gpc_of_sm[sm] != WG_GPC_UNKNOWN) {
        return topology->gpc_of_sm[sm];
    }
    uint32_t smallest = 0;
    for (uint32_t gpc = 1; gpc < topology->gpc_count; gpc++) {
        smallest = wg_gpc_size(topology, gpc) < wg_gpc_size(topology, smallest) ? gpc : smallest;
    }
    return smallest;
}

/* Cards differ, but on several GPCs 0, 4, 5 and 6 lay beside one partition. Changing sides after
 * every second GPC parts as many neighbours, which take neighbouring blocks, and suits any count.
 */
uint32_t wg_partition_near(const WgMachine *machine, uint32_t sm) {
    const WgTopology *topology = &machine->topology;
    const uint32_t place = topology->gpc_count == 0 ? sm / 2 : (gpc_serving(topology, sm) + 1) / 2;
    return place % machine->l2_partitions;
}

/* Each pair of SMs lies at a distance of its own from the slices. */
static uint32_t mean_latency(const WgMachine *machine, uint32_t sm) {
    const uint32_t spread = WG_MIN(machine->l2_sm_spread, machine->l2_latency);
    return machine->l2_latency - spread / 2 +
           (wg_scatter(sm / 2 + 1) >> 16) * (spread + 1) / (1U << 16);
}

WgPort wg_port_of(WgL1 *l1, uint32_t sm) {
    const WgMachine *machine = l1->machine;
    return (WgPort){.l1 = l1,
                    .gpc = gpc_serving(&machine->topology, sm),
                    .latency = mean_latency(machine, sm),
                    .partition = wg_partition_near(machine, sm),
                    .page_shift =
                        (uint32_t)__builtin_ctz(machine->tlb_page * ((1 << 20) / WG_LINE_BYTES)),
                    .to_sm = wg_link_of_rate(machine->crossbar_read_bandwidth),
                    .to_l2 = wg_link_of_rate(machine->crossbar_write_bandwidth)};
}

static uint64_t departure(const WgPort *port, const WgRequest *request) {
    const WgL1 *l1 = port->l1;
    const uint64_t has_room = wg_l1_flight_room_at(l1, request, port->flights);
    return WG_MAX(WG_MAX(has_room, request->cycle), (uint64_t)(int64_t)port->to_l2.free_at);
}

uint64_t wg_port_next_event(const WgPort *port) {
    const WgRequest *request = wg_l1_queued(port->l1, port->sent_count);
    return request != NULL ? departure(port, request) : UINT64_MAX;
}

static WgWay way_of(const WgNvlink *nvlink, const WgRequest *request) {
    if (request->kind == WG_REQUEST_FOLLOW) {
        return WG_WAY_NONE;
    }
    if (request->kind >= WG_REQUEST_FENCE) {
        return WG_WAY_FENCE;
    }
    return nvlink->global != NULL && wg_nvlink_takes(nvlink, request) ? WG_WAY_NVLINK : WG_WAY_L2;
}

static uint32_t outgoing_bytes(const WgRequest *request) {
    if (request->kind < WG_REQUEST_WRITE) {
        return WG_SECTOR_BYTES;
    }
    const uint32_t least = request->kind == WG_REQUEST_ATOMIC ? request->form.least_turns : 0;
    return WG_MAX(wg_write_bytes(request->sectors, request->form), least * WG_SECTOR_BYTES);
}

static void send_to_l2(WgPort *port, const WgL2 *l2, WgRequest *request, uint8_t tick) {
    request->place = wg_l2_place(&l2->map, request->line);
    request->misses_tlb = wg_tlb_misses(&port->tlb, l2->machine->tlb_entries,
                                        (uint32_t)(request->line >> port->page_shift));
    request->origin.gpc = (uint8_t)port->gpc;
    request->origin.partition = (uint8_t)port->partition;
    request->origin.tick = tick;
    request->next = port->latest[request->place.shard];
    port->latest[request->place.shard] = request;
    port->flights++;
    wg_link_book(&port->to_l2, request->cycle, outgoing_bytes(request));
}

void wg_port_release(WgPort *port, const WgL2 *l2, const WgNvlink *nvlink, uint64_t until) {
    uint64_t tick = port->ticks != 0 ? (uint32_t)__builtin_ctz(port->ticks) : WG_MOST_TICKS - 1;
    WgRequest *request;
    /* The answers to those sent are not known yet, so no request can take the room of one. */
    while ((request = wg_l1_queued(port->l1, port->sent_count)) != NULL &&
           port->flights < wg_l1_flight_limit(port->l1, request)) {
        const uint64_t leaves = departure(port, request);
        if (leaves >= until) {
            return;
        }
        request->cycle = leaves;
        request->way = (uint8_t)way_of(nvlink, request);
        tick = WG_MIN(tick, (until - 1) / WG_TICK_CYCLES - leaves / WG_TICK_CYCLES);
        if (request->way == WG_WAY_L2) {
            send_to_l2(port, l2, request, (uint8_t)tick);
        }
        port->ticks |= 1U << tick;
        port->sent_in_tick[tick]++;
        port->sent_count++;
    }
}

/* Each slice lies at a distance of its own from each GPC. */
static uint64_t latency_between(const WgMachine *machine, const WgPort *port, uint64_t line) {
    const uint32_t spread = WG_MIN(machine->l2_latency_spread, port->latency);
    return port->latency - spread / 2 +
           (wg_scatter(line / 2 * WG_MAX_GPCS + port->gpc) >> 16) * (spread + 1) / (1U << 16);
}

static void count_traffic(const WgRequest *request) {
    uint64_t *counts = request->account->counters.counts;
    const WgTraffic traffic = request->traffic;
    counts[WG_COUNTER_L2_READ_SECTORS] += traffic.l2_reads;
    counts[WG_COUNTER_L2_READ_REQUESTS] += request->kind <= WG_REQUEST_READ;
    counts[WG_COUNTER_L2_READ_HITS] += traffic.l2_hits;
    counts[WG_COUNTER_L2_LINK_SECTORS] += traffic.link;
    counts[WG_COUNTER_DRAM_READ_BYTES] += (uint64_t)traffic.dram_reads * WG_SECTOR_BYTES;
    counts[WG_COUNTER_DRAM_WRITE_BYTES] += (uint64_t)traffic.dram_writes * WG_SECTOR_BYTES;
    if (request->kind == WG_REQUEST_WRITE) {
        counts[WG_COUNTER_L2_WRITE_SECTORS] += wg_count_sectors(request->sectors);
    }
}

static uint64_t bring_back(WgPort *port, const WgRequest *request) {
    WgL1 *l1 = port->l1;
    const uint32_t bytes = wg_count_sectors(request->sectors) * WG_SECTOR_BYTES;
    const uint64_t returned = request->kind <= WG_REQUEST_READ
                                  ? wg_link_book(&port->to_sm, request->cycle, bytes)
                                  : request->cycle;
    const uint64_t answered =
        WG_MAX(request->served, returned) + latency_between(l1->machine, port, request->line);
    l1->answer_times[l1->oldest_answer++] = answered;
    l1->oldest_answer = l1->oldest_answer == l1->machine->l1_in_flight ? 0 : l1->oldest_answer;
    count_traffic(request);
    port->flights--;
    port->latest[request->place.shard] = NULL;
    return answered;
}

WgAnswer wg_port_receive(WgPort *port) {
    WgRequest *request = wg_l1_queued(port->l1, 0);
    request->cycle = request->way == WG_WAY_L2 ? bring_back(port, request) : request->served;
    const uint64_t done = wg_l1_retire(port->l1);
    const WgAnswer answer = {
        .first = port->answer.last == 0 ? done : WG_MIN(port->answer.first, done),
        .last = WG_MAX(port->answer.last, done),
        .ticket = request->is_last ? request->ticket : WG_NO_TICKET,
        .passes = request->kind < WG_REQUEST_WRITE ? request->passes
                                                   : request->kind == WG_REQUEST_ATOMIC};
    port->answer = request->is_last ? (WgAnswer){0} : answer;
    if (--port->sent_count == 0) {
        port->ticks = 0;
        memset(port->sent_in_tick, 0, sizeof port->sent_in_tick);
    }
    return answer;
}
