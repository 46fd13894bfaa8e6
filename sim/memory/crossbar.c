#include "sim/memory/crossbar.h"

/* The host fetches a request this many turns before its own, and its tags half as many. */
enum { LOOK_AHEAD = 16 };

/* The requests that have been released, on their way to being served in order. */
typedef struct {
    WgCrossbar *crossbar;
    uint64_t until;
    uint32_t count;
    struct {
        WgPort *port;
        WgRequest *request;
    } ring[LOOK_AHEAD];
} Line;

void wg_crossbar_connect(WgCrossbar *crossbar, WgL1 *l1) {
    const WgPort port = wg_port_of(l1, crossbar->port_count);
    crossbar->ports[crossbar->port_count++] = port;
    crossbar->to_gpc[port.gpc] = wg_link_of_rate(l1->machine->crossbar_gpc_read_bandwidth);
    crossbar->from_gpc[port.gpc] = wg_link_of_rate(l1->machine->crossbar_gpc_write_bandwidth);
    crossbar->translators[port.gpc] = wg_link_of_rate(l1->machine->tlb_gpc_misses);
}

/* Returns when the sectors reach the GPC. */
static uint64_t read_alone(WgCrossbar *crossbar, uint32_t gpc, const WgL2Request *asked) {
    const uint64_t read = wg_l2_read(crossbar->l2, asked);
    const uint64_t carried = wg_link_book(&crossbar->to_gpc[gpc], asked->now,
                                          wg_count_sectors(asked->sectors) * WG_SECTOR_BYTES);
    return WG_MAX(read, carried);
}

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
    const uint64_t served = read_alone(crossbar, gpc, asked);
    if (is_pending && !is_alike) {
        latest->sectors = 0;
    } else {
        *latest = (WgMerged){served, (uint32_t)asked->line, asked->sectors,
                             (uint8_t)(machine->l2_merge_count - 1)};
    }
    return served;
}

static uint64_t carry_write(WgCrossbar *crossbar, WgPort *port, const WgRequest *request,
                            const WgL2Request *asked) {
    WgL2 *l2 = crossbar->l2;
    const uint32_t bytes = wg_write_bytes(request->sectors, request->form);
    const uint64_t sent = wg_link_book(&crossbar->from_gpc[port->gpc], asked->now, bytes);
    const uint64_t served =
        request->kind == WG_REQUEST_WRITE ? wg_l2_write(l2, asked) : wg_l2_atomic(l2, asked);
    const uint64_t way = request->place.home != port->partition ? l2->machine->l2_far_latency : 0;
    const uint64_t taken = WG_MAX(WG_MAX(served - WG_MIN(served, way), sent), request->cycle);
    port->writes_taken = WG_MAX(port->writes_taken, taken);
    request->account->writes_taken = WG_MAX(request->account->writes_taken, taken);
    port->last_write_taken = request->kind == WG_REQUEST_WRITE ? taken : port->last_write_taken;
    return WG_MAX(served, sent);
}

static uint64_t start_of_tick(const WgRequest *request) {
    return request->cycle - request->cycle % WG_TICK_CYCLES;
}

static uint64_t visit_l2(WgCrossbar *crossbar, WgPort *port, const WgRequest *request) {
    const WgL2Request asked = {request->line,   request->place,         request->sectors,
                               port->partition, start_of_tick(request), &request->account->counters,
                               request->form};
    if (request->kind <= WG_REQUEST_READ) {
        const uint64_t read = request->is_volatile ? read_alone(crossbar, port->gpc, &asked)
                                                   : read_for_gpc(crossbar, port->gpc, &asked);
        return WG_MAX(read, port->last_write_taken);
    }
    if (request->kind == WG_REQUEST_PREFETCH) {
        wg_l2_read(crossbar->l2, &asked);
        return request->cycle;
    }
    return carry_write(crossbar, port, request, &asked);
}

static uint64_t translate(WgCrossbar *crossbar, const WgPort *port, const WgRequest *request,
                          uint64_t served) {
    const uint64_t turn =
        wg_link_book(&crossbar->translators[port->gpc], start_of_tick(request), 1);
    return WG_MAX(served, turn) + crossbar->l2->machine->tlb_miss_latency;
}

static uint64_t fence(WgCrossbar *crossbar, WgPort *port, const WgRequest *request) {
    const WgMachine *machine = crossbar->l2->machine;
    const uint32_t gpc = machine->topology.gpc_of_sm[port - crossbar->ports];
    const uint32_t latency =
        request->kind == WG_REQUEST_FENCE ? machine->lsu_device_fence : machine->lsu_system_fence;
    WgLink alone = {0}, *link = gpc == WG_GPC_UNKNOWN ? &alone : &crossbar->fence_links[gpc];
    link->cycles_per_unit = machine->fence_gpc_interval;
    return wg_fence_join(&port->fence, link, machine, latency, request->cycle,
                         WG_MAX(request->cycle, port->writes_taken));
}

static uint64_t serve(const Line *line, WgPort *port, const WgRequest *request) {
    WgCrossbar *crossbar = line->crossbar;
    switch (request->way) {
    case WG_WAY_L2: {
        const uint64_t served = visit_l2(crossbar, port, request);
        return request->misses_tlb ? translate(crossbar, port, request, served) : served;
    }
    case WG_WAY_FENCE:
        return fence(crossbar, port, request);
    case WG_WAY_NVLINK:
        return wg_nvlink_carry(&crossbar->nvlink, request, request->cycle, &port->writes_taken) +
               crossbar->l2->machine->l2_latency;
    default:
        return line->until;
    }
}

/* Serves the request at the line's head, and takes one in at its tail. Either may be NULL. */
static void move_up(Line *line, WgPort *port, WgRequest *request) {
    const uint32_t head = line->count++ % LOOK_AHEAD, middle = (head + LOOK_AHEAD / 2) % LOOK_AHEAD;
    const WgRequest *coming = line->ring[middle].request;
    if (request != NULL) {
        __builtin_prefetch(request, 1);
    }
    if (coming != NULL && coming->way == WG_WAY_L2) {
        const WgPort *sender = line->ring[middle].port;
        wg_l2_prefetch(line->crossbar->l2, coming->place, sender->partition);
        if (coming->kind <= WG_REQUEST_READ) {
            wg_prefetch(wg_merger_place(&line->crossbar->mergers[sender->gpc], coming->line), 1);
        }
    }
    WgRequest *due = line->ring[head].request;
    if (due != NULL) {
        due->served = serve(line, line->ring[head].port, due);
    }
    line->ring[head].port = port;
    line->ring[head].request = request;
}

void wg_crossbar_release(WgCrossbar *crossbar, uint32_t sm, uint64_t until) {
    wg_port_release(&crossbar->ports[sm], crossbar->l2, &crossbar->nvlink, until);
}

void wg_crossbar_send(WgCrossbar *crossbar, uint64_t until) {
    Line line = {.crossbar = crossbar, .until = until};
    WgPort *senders[WG_MAX_SMS];
    uint32_t lined_up[WG_MAX_SMS], count = 0, ticks = 0;
    for (uint32_t sm = 0; sm < crossbar->port_count; sm++) {
        WgPort *port = &crossbar->ports[sm];
        if (port->sent_count < port->l1->length) {
            wg_crossbar_release(crossbar, sm, until);
        }
        senders[count] = port;
        lined_up[count] = 0;
        count += port->sent_count > 0;
        ticks |= port->ticks;
    }
    for (uint32_t tick = WG_MOST_TICKS; tick-- > 0;) {
        for (uint32_t i = 0; (ticks >> tick & 1) != 0 && i < count; i++) {
            for (uint32_t rest = senders[i]->sent_in_tick[tick]; rest > 0; rest--) {
                move_up(&line, senders[i], wg_l1_queued(senders[i]->l1, lined_up[i]++));
            }
        }
    }
    for (uint32_t i = 0; count > 0 && i < LOOK_AHEAD; i++) {
        move_up(&line, NULL, NULL);
    }
}

void wg_crossbar_answer(WgCrossbar *crossbar, uint32_t sm, uint64_t until) {
    WgPort *port = &crossbar->ports[sm];
    while (port->sent_count > 0) {
        const WgRequest *request = wg_l1_queued(port->l1, 0);
        if (port->sent_count > WG_L1_LOOK_AHEAD) {
            wg_cache_prefetch(&port->l1->tags, wg_l1_queued(port->l1, WG_L1_LOOK_AHEAD)->line);
        }
        const uint64_t done = wg_port_receive(port);
        if (request->is_last && request->ticket != WG_NO_TICKET) {
            crossbar->complete(crossbar->context, sm, request->ticket, WG_MAX(done, until));
        }
    }
}

uint64_t wg_crossbar_next_event(const WgCrossbar *crossbar) {
    uint64_t next = UINT64_MAX;
    for (uint32_t sm = 0; sm < crossbar->port_count; sm++) {
        const uint64_t leaves = wg_port_next_event(&crossbar->ports[sm]);
        next = WG_MIN(next, leaves);
    }
    return next;
}
