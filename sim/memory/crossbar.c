#include "sim/memory/crossbar.h"

/* Requests that leave within one tick count as simultaneous, and are served in SM order. */
enum { TICK = 16 };

/* Nothing reveals which GPCs lie beside which partition, so they alternate. */
uint32_t wg_partition_near(const WgMachine *machine, uint32_t sm) {
    const uint32_t gpc = machine->topology.gpc_of_sm[sm];
    return (gpc == WG_GPC_UNKNOWN ? sm / 2 : gpc) % machine->l2_partitions;
}

/* A lone pair is counted with the smallest GPC. */
static uint32_t gpc_serving(const WgTopology *topology, uint32_t sm) {
    uint32_t sizes[WG_MAX_GPCS] = {0}, smallest = 0;
    for (uint32_t other = 0; other < topology->sm_count; other++) {
        if (topology->gpc_of_sm[other] != WG_GPC_UNKNOWN) {
            sizes[topology->gpc_of_sm[other]]++;
        }
    }
    for (uint32_t gpc = 1; gpc < topology->gpc_count; gpc++) {
        smallest = sizes[gpc] < sizes[smallest] ? gpc : smallest;
    }
    return topology->gpc_of_sm[sm] != WG_GPC_UNKNOWN ? topology->gpc_of_sm[sm] : smallest;
}

/* Each pair of SMs lies at a distance of its own from the slices. */
static uint32_t mean_latency(const WgMachine *machine, uint32_t sm) {
    const uint32_t spread = WG_MIN(machine->l2_sm_spread, machine->l2_latency);
    return machine->l2_latency - spread / 2 +
           (wg_scatter(sm / 2 + 1) >> 16) * (spread + 1) / (1U << 16);
}

void wg_crossbar_connect(WgCrossbar *crossbar, WgL1 *l1) {
    const WgMachine *machine = l1->machine;
    const uint32_t sm = crossbar->port_count++;
    const uint32_t gpc = gpc_serving(&machine->topology, sm);
    crossbar->to_gpc[gpc] = wg_link_of_rate(machine->crossbar_gpc_read_bandwidth);
    crossbar->from_gpc[gpc] = wg_link_of_rate(machine->crossbar_gpc_write_bandwidth);
    crossbar->ports[sm] = (WgPort){.l1 = l1,
                                   .gpc = gpc,
                                   .latency = mean_latency(machine, sm),
                                   .partition = wg_partition_near(machine, sm),
                                   .to_sm = wg_link_of_rate(machine->crossbar_read_bandwidth),
                                   .to_l2 = wg_link_of_rate(machine->crossbar_write_bandwidth)};
}

static uint64_t departure(const WgPort *port) {
    const WgRequest *request = wg_l1_queued(port->l1, port->sent_count);
    if (request == NULL) {
        return UINT64_MAX;
    }
    const uint64_t has_room =
        WG_MAX(port->l1->answer_times[port->l1->oldest_answer], request->cycle);
    return WG_MAX(has_room, (uint64_t)(int64_t)port->to_l2.free_at);
}

/* Returns when the sectors reach the GPC. */
static uint64_t read_for_gpc(WgCrossbar *crossbar, uint32_t gpc, const WgL2Request *asked) {
    const WgMachine *machine = crossbar->l2->machine;
    WgMerged *latest = wg_merger_place(&crossbar->mergers[gpc], asked->line);
    const bool is_pending = latest->line == (uint32_t)asked->line &&
                            asked->now < latest->served + machine->l2_merge_window;
    const bool is_alike = latest->sectors == asked->sectors;
    if (is_pending && is_alike && latest->room > 0) {
        latest->room--;
        return latest->served;
    }
    const uint64_t read = wg_l2_read(crossbar->l2, asked);
    const uint64_t carried = wg_link_book(&crossbar->to_gpc[gpc], asked->now,
                                          wg_count_sectors(asked->sectors) * WG_SECTOR_BYTES);
    const uint64_t served = WG_MAX(read, carried);
    if (is_pending && !is_alike) {
        latest->sectors = 0;
    } else {
        *latest = (WgMerged){served, (uint32_t)asked->line, asked->sectors,
                             (uint8_t)(machine->l2_merge_count - 1)};
    }
    return served;
}

static uint64_t carry_write(WgCrossbar *crossbar, WgPort *port, const WgRequest *request,
                            const WgL2Request *asked, uint64_t leaves) {
    WgL2 *l2 = crossbar->l2;
    const uint32_t bytes = wg_write_bytes(request->sectors, request->form);
    wg_link_book(&port->to_l2, leaves, bytes);
    const uint64_t sent = wg_link_book(&crossbar->from_gpc[port->gpc], asked->now, bytes);
    const uint64_t served =
        request->kind == WG_REQUEST_WRITE ? wg_l2_write(l2, asked) : wg_l2_atomic(l2, asked);
    const uint64_t way =
        wg_l2_home(l2, request->line) != port->partition ? l2->machine->l2_far_latency : 0;
    const uint64_t taken = WG_MAX(WG_MAX(served - WG_MIN(served, way), sent), leaves);
    port->writes_taken = WG_MAX(port->writes_taken, taken);
    request->account->writes_taken = WG_MAX(request->account->writes_taken, taken);
    return WG_MAX(served, sent);
}

/* Each slice lies at a distance of its own from each GPC. */
static uint64_t latency_between(const WgMachine *machine, const WgPort *port, uint64_t line) {
    const uint32_t spread = WG_MIN(machine->l2_latency_spread, port->latency);
    return port->latency - spread / 2 +
           (wg_scatter(line / 2 * WG_MAX_GPCS + port->gpc) >> 16) * (spread + 1) / (1U << 16);
}

static uint64_t exchange_with_l2(WgCrossbar *crossbar, WgPort *port, const WgRequest *request,
                                 uint64_t leaves) {
    WgL2 *l2 = crossbar->l2;
    const WgL2Request asked = {request->line,
                               request->sectors,
                               port->partition,
                               leaves - leaves % TICK,
                               &request->account->counters,
                               request->form};
    uint64_t served = leaves;
    if (request->kind == WG_REQUEST_FILL || request->kind == WG_REQUEST_READ) {
        const uint64_t read = read_for_gpc(crossbar, port->gpc, &asked);
        const uint64_t returned = wg_link_book(
            &port->to_sm, leaves, wg_count_sectors(request->sectors) * WG_SECTOR_BYTES);
        served = WG_MAX(read, returned);
    } else if (request->kind == WG_REQUEST_PREFETCH) {
        wg_l2_read(l2, &asked);
    } else {
        served = carry_write(crossbar, port, request, &asked, leaves);
    }
    const uint64_t answered =
        WG_MAX(served, leaves) + latency_between(l2->machine, port, request->line);
    WgL1 *l1 = port->l1;
    l1->answer_times[l1->oldest_answer] = answered;
    l1->oldest_answer =
        l1->oldest_answer + 1 == l2->machine->l1_in_flight ? 0 : l1->oldest_answer + 1;
    return answered;
}

static uint64_t fence(WgCrossbar *crossbar, uint32_t sm, uint32_t latency, uint64_t leaves) {
    const WgMachine *machine = crossbar->l2->machine;
    WgPort *port = &crossbar->ports[sm];
    const uint32_t gpc = machine->topology.gpc_of_sm[sm];
    WgLink alone = {0}, *link = gpc == WG_GPC_UNKNOWN ? &alone : &crossbar->fence_links[gpc];
    link->cycles_per_unit = machine->fence_gpc_interval;
    return wg_fence_join(&port->fence, link, machine, latency, leaves,
                         WG_MAX(leaves, port->writes_taken));
}

static void prefetch_request(WgCrossbar *crossbar, const WgPort *port, uint32_t later) {
    const WgRequest *request = wg_l1_queued(port->l1, port->sent_count + later);
    if (request != NULL && request->kind != WG_REQUEST_FOLLOW) {
        wg_l2_prefetch(crossbar->l2, request->line, port->partition);
        wg_prefetch(wg_merger_place(&crossbar->mergers[port->gpc], request->line), 1);
    }
}

static void send_next(WgCrossbar *crossbar, uint32_t sm, uint64_t until) {
    const WgMachine *machine = crossbar->l2->machine;
    WgPort *port = &crossbar->ports[sm];
    const uint64_t leaves = departure(port);
    WgRequest *request = wg_l1_queued(port->l1, port->sent_count++);
    uint64_t answered = until;
    prefetch_request(crossbar, port, WG_L1_LOOK_AHEAD - 1);
    if (request->kind == WG_REQUEST_FENCE) {
        answered = fence(crossbar, sm, machine->lsu_device_fence, leaves);
    } else if (request->kind == WG_REQUEST_SYSTEM_FENCE) {
        answered = fence(crossbar, sm, machine->lsu_system_fence, leaves);
    } else if (crossbar->nvlink.global != NULL && wg_nvlink_takes(&crossbar->nvlink, request)) {
        answered = wg_nvlink_carry(&crossbar->nvlink, request, leaves, &port->writes_taken) +
                   machine->l2_latency;
    } else if (request->kind != WG_REQUEST_FOLLOW) {
        answered = exchange_with_l2(crossbar, port, request, leaves);
    }
    request->cycle = answered;
}

void wg_crossbar_answer(WgCrossbar *crossbar, uint32_t sm, uint64_t until) {
    WgPort *port = &crossbar->ports[sm];
    uint64_t slowest = port->instruction_done;
    for (uint32_t rest = port->sent_count; rest > 0; rest--) {
        const WgRequest *request = wg_l1_queued(port->l1, 0);
        if (rest > WG_L1_LOOK_AHEAD) {
            wg_cache_prefetch(&port->l1->tags, wg_l1_queued(port->l1, WG_L1_LOOK_AHEAD)->line);
        }
        const uint64_t done = wg_l1_retire(port->l1);
        slowest = WG_MAX(slowest, done);
        if (request->is_last && request->ticket != WG_NO_TICKET) {
            crossbar->complete(crossbar->context, sm, request->ticket, WG_MAX(slowest, until));
        }
        slowest = request->is_last ? 0 : slowest;
    }
    port->instruction_done = slowest;
    port->sent_count = 0;
}

void wg_crossbar_send(WgCrossbar *crossbar, uint64_t until) {
    uint16_t senders[WG_MAX_SMS];
    uint64_t departures[WG_MAX_SMS], next = UINT64_MAX;
    uint32_t count = 0;
    for (uint32_t sm = 0; sm < crossbar->port_count; sm++) {
        senders[count] = (uint16_t)sm;
        departures[count] = departure(&crossbar->ports[sm]);
        next = WG_MIN(next, departures[count]);
        for (uint32_t i = 0; departures[count] < until && i < WG_L1_LOOK_AHEAD; i++) {
            prefetch_request(crossbar, &crossbar->ports[sm], i);
        }
        count += departures[count] < until;
    }
    while (next < until) {
        const uint64_t tick_end = WG_MIN(next - next % TICK + TICK, until);
        next = UINT64_MAX;
        for (uint32_t i = 0; i < count; i++) {
            while (departures[i] < tick_end) {
                send_next(crossbar, senders[i], until);
                departures[i] = departure(&crossbar->ports[senders[i]]);
            }
            next = WG_MIN(next, departures[i]);
        }
    }
}

uint64_t wg_crossbar_next_event(const WgCrossbar *crossbar) {
    uint64_t next = UINT64_MAX;
    for (uint32_t sm = 0; sm < crossbar->port_count; sm++) {
        const uint64_t leaves = departure(&crossbar->ports[sm]);
        next = WG_MIN(next, leaves);
    }
    return next;
}
