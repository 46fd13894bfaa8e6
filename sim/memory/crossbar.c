#include "sim/memory/crossbar.h"

/* The host fetches a request this many turns before its own, and its tags half as many. */
enum { LOOK_AHEAD = 16 };

/* Fewer are served sooner than they are shared out. */
enum { MANY_REQUESTS = 256 };

enum { ALL_GPCS = WG_MAX_GPCS };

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
    WgGpcPort *gpc = &crossbar->gpcs[port.gpc];
    crossbar->ports[crossbar->port_count++] = port;
    gpc->sms[gpc->sm_count++] = (uint16_t)(crossbar->port_count - 1);
    crossbar->gpc_count = WG_MAX(crossbar->gpc_count, port.gpc + 1);
    crossbar->merger_share = wg_merger_share(crossbar->l2->map.shards);
    gpc->inbound = wg_link_of_rate(l1->machine->crossbar_gpc_read_bandwidth);
    gpc->outbound = wg_link_of_rate(l1->machine->crossbar_gpc_write_bandwidth);
    gpc->translator = wg_link_of_rate(l1->machine->tlb_gpc_misses);
}

static uint64_t start_of_tick(const WgRequest *request) {
    return request->cycle - request->cycle % WG_TICK_CYCLES;
}

static uint64_t read_for_gpc(WgCrossbar *crossbar, WgGpcPort *gpc, const WgL2Request *asked) {
    const WgMachine *machine = crossbar->l2->machine;
    WgMerged *latest = wg_merger_place(&gpc->merger, crossbar->merger_share, asked->place);
    const bool is_pending = latest->line == (uint32_t)asked->line &&
                            asked->now < latest->served + machine->l2_merge_window;
    const bool is_alike = latest->sectors == asked->sectors;
    if (is_pending && is_alike && latest->room > 0) {
        latest->room--;
        return latest->served;
    }
    const uint64_t read = wg_l2_read(crossbar->l2, asked), served = WG_MAX(read, gpc->backlog_end);
    if (is_pending && !is_alike) {
        latest->sectors = 0;
    } else {
        *latest = (WgMerged){served, (uint32_t)asked->line, asked->sectors,
                             (uint8_t)(machine->l2_merge_count - 1)};
    }
    return served;
}

/* The part of a request that its shard serves. */
static void visit_l2(WgCrossbar *crossbar, WgRequest *request) {
    WgGpcPort *gpc = &crossbar->gpcs[request->origin.gpc];
    const WgL2Request asked = {
        request->line,          request->place,    request->sectors, request->origin.partition,
        start_of_tick(request), &request->traffic, request->form};
    request->traffic = (WgTraffic){0};
    if (request->follows_write) {
        wg_l2_await_write(crossbar->l2, &asked);
    }
    if (request->kind <= WG_REQUEST_READ && !request->is_volatile) {
        request->served = read_for_gpc(crossbar, gpc, &asked);
    } else if (request->kind < WG_REQUEST_WRITE) {
        request->served = wg_l2_read(crossbar->l2, &asked);
    } else {
        request->served = request->kind == WG_REQUEST_WRITE ? wg_l2_write(crossbar->l2, &asked)
                                                            : wg_l2_atomic(crossbar->l2, &asked);
    }
}

static void prefetch_for(WgCrossbar *crossbar, const WgRequest *request) {
    wg_l2_prefetch(crossbar->l2, request->place, request->origin.partition);
    if (request->kind <= WG_REQUEST_READ) {
        WgMerger *merger = &crossbar->gpcs[request->origin.gpc].merger;
        wg_prefetch(wg_merger_place(merger, crossbar->merger_share, request->place), 1);
    }
}

static uint64_t carry_write(WgCrossbar *crossbar, WgPort *port, const WgRequest *request) {
    const uint64_t sent = wg_link_book(&crossbar->gpcs[port->gpc].outbound, start_of_tick(request),
                                       wg_write_bytes(request->sectors, request->form));
    const uint64_t served = request->served;
    const uint64_t way =
        request->place.home != port->partition ? crossbar->l2->machine->l2_far_latency : 0;
    const uint64_t taken = WG_MAX(WG_MAX(served - WG_MIN(served, way), sent), request->cycle);
    port->writes_taken = WG_MAX(port->writes_taken, taken);
    request->account->writes_taken = WG_MAX(request->account->writes_taken, taken);
    if (request->kind == WG_REQUEST_WRITE) {
        port->last_write_taken = taken;
    }
    return WG_MAX(served, sent);
}

/* One that shares another's reply has read nothing itself. */
static uint64_t carry_read(WgCrossbar *crossbar, const WgPort *port, const WgRequest *request) {
    const uint64_t carried =
        wg_link_book(&crossbar->gpcs[port->gpc].inbound, start_of_tick(request),
                     request->traffic.l2_reads * WG_SECTOR_BYTES);
    return WG_MAX(WG_MAX(request->served, carried), port->last_write_taken);
}

static uint64_t carry(WgCrossbar *crossbar, WgPort *port, const WgRequest *request) {
    const uint64_t served = request->kind <= WG_REQUEST_READ ? carry_read(crossbar, port, request)
                            : request->kind == WG_REQUEST_PREFETCH
                                ? request->cycle
                                : carry_write(crossbar, port, request);
    if (!request->misses_tlb) {
        return served;
    }
    const uint64_t turn =
        wg_link_book(&crossbar->gpcs[port->gpc].translator, start_of_tick(request), 1);
    return WG_MAX(served, turn) + crossbar->l2->machine->tlb_miss_latency;
}

static uint64_t fence(WgCrossbar *crossbar, WgPort *port, const WgRequest *request) {
    const WgMachine *machine = crossbar->l2->machine;
    const uint32_t gpc = machine->topology.gpc_of_sm[port - crossbar->ports];
    const uint32_t latency =
        request->kind == WG_REQUEST_FENCE ? machine->lsu_device_fence : machine->lsu_system_fence;
    WgLink alone = {0}, *link = gpc == WG_GPC_UNKNOWN ? &alone : &crossbar->gpcs[gpc].fences;
    link->cycles_per_unit = machine->fence_gpc_interval;
    return wg_fence_join(&port->fence, link, machine, latency, request->cycle,
                         WG_MAX(request->cycle, port->writes_taken));
}

/* The part of a request that its GPC serves, after its shard. */
WG_INLINE uint64_t pass_gpc(const Line *line, WgPort *port, const WgRequest *request) {
    WgCrossbar *crossbar = line->crossbar;
    switch (request->way) {
    case WG_WAY_L2:
        return carry(crossbar, port, request);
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
static void move_up(Line *line, WgPort *port, WgRequest *request, bool visits_l2) {
    const uint32_t head = line->count++ % LOOK_AHEAD, middle = (head + LOOK_AHEAD / 2) % LOOK_AHEAD;
    const WgRequest *coming = line->ring[middle].request;
    if (request != NULL) {
        wg_prefetch_to_write(request);
    }
    if (visits_l2 && coming != NULL && coming->way == WG_WAY_L2) {
        prefetch_for(line->crossbar, coming);
    } else if (coming != NULL && coming->kind >= WG_REQUEST_WRITE) {
        wg_prefetch_to_write(&coming->account->writes_taken);
    }
    WgRequest *due = line->ring[head].request;
    if (due != NULL) {
        if (visits_l2 && due->way == WG_WAY_L2) {
            visit_l2(line->crossbar, due);
        }
        due->served = pass_gpc(line, line->ring[head].port, due);
    }
    line->ring[head].port = port;
    line->ring[head].request = request;
}

void wg_crossbar_release(WgCrossbar *crossbar, uint32_t sm, uint64_t until) {
    wg_port_release(&crossbar->ports[sm], crossbar->l2, &crossbar->nvlink, until);
}

/* All GPCs share NVLink. */
bool wg_crossbar_begin(WgCrossbar *crossbar) {
    uint32_t requests = 0;
    for (uint32_t sm = 0; sm < crossbar->port_count; sm++) {
        requests += crossbar->ports[sm].sent_count;
    }
    for (WgGpcPort *gpc = crossbar->gpcs; gpc < crossbar->gpcs + crossbar->gpc_count; gpc++) {
        gpc->backlog_end = (uint64_t)gpc->inbound.free_at;
    }
    return requests >= MANY_REQUESTS && crossbar->nvlink.global == NULL;
}

/* With ALL_GPCS it serves the shards too. */
void wg_crossbar_serve_gpc(WgCrossbar *crossbar, uint32_t gpc, uint64_t until) {
    Line line = {.crossbar = crossbar, .until = until};
    WgPort *senders[WG_MAX_SMS];
    uint32_t lined_up[WG_MAX_SMS], count = 0, ticks = 0;
    const uint32_t sms = gpc == ALL_GPCS ? crossbar->port_count : crossbar->gpcs[gpc].sm_count;
    for (uint32_t i = 0; i < sms; i++) {
        WgPort *port = &crossbar->ports[gpc == ALL_GPCS ? i : crossbar->gpcs[gpc].sms[i]];
        if (port->sent_count > 0) {
            wg_prefetch(&port->l1->queue, offsetof(WgL1, tickets) - offsetof(WgL1, queue));
            lined_up[count] = 0;
            senders[count++] = port;
            ticks |= port->ticks;
        }
    }
    for (uint32_t tick = WG_MOST_TICKS; tick-- > 0;) {
        for (uint32_t i = 0; (ticks >> tick & 1) != 0 && i < count; i++) {
            for (uint32_t rest = senders[i]->sent_in_tick[tick]; rest > 0; rest--) {
                move_up(&line, senders[i], wg_l1_queued(senders[i]->l1, lined_up[i]++),
                        gpc == ALL_GPCS);
            }
        }
    }
    for (uint32_t i = 0; count > 0 && i < LOOK_AHEAD; i++) {
        move_up(&line, NULL, NULL, gpc == ALL_GPCS);
    }
}

void wg_crossbar_send(WgCrossbar *crossbar, uint64_t until) {
    wg_crossbar_serve_gpc(crossbar, ALL_GPCS, until);
}

/* Other cores hold them, so it walks all the ports' lists abreast, and the misses overlap. */
static void prefetch_lists(const WgCrossbar *crossbar, uint32_t shard) {
    const WgRequest *fronts[WG_MAX_SMS];
    uint32_t count = crossbar->port_count;
    for (uint32_t sm = 0; sm < count; sm++) {
        fronts[sm] = crossbar->ports[sm].latest[shard];
    }
    while (count > 0) {
        uint32_t left = 0;
        for (uint32_t i = 0; i < count; i++) {
            fronts[left] = fronts[i];
            left += fronts[i] != NULL;
        }
        for (uint32_t i = 0; i < left; i++) {
            wg_prefetch_to_write(fronts[i]);
        }
        for (count = 0; count < left; count++) {
            fronts[count] = fronts[count]->next;
        }
    }
}

/* Joins the ports' lists into one, in the order of service. Each of theirs starts with its latest.
 */
static WgRequest *line_up(const WgCrossbar *crossbar, uint32_t shard) {
    WgRequest *firsts[WG_MOST_TICKS] = {0}, *lasts[WG_MOST_TICKS], *all = NULL;
    prefetch_lists(crossbar, shard);
    for (uint32_t sm = crossbar->port_count; sm-- > 0;) {
        for (WgRequest *request = crossbar->ports[sm].latest[shard], *earlier; request != NULL;
             request = earlier) {
            const uint32_t tick = request->origin.tick;
            earlier = request->next;
            request->next = firsts[tick];
            lasts[tick] = firsts[tick] == NULL ? request : lasts[tick];
            firsts[tick] = request;
        }
    }
    for (uint32_t tick = 0; tick < WG_MOST_TICKS; tick++) {
        if (firsts[tick] != NULL) {
            lasts[tick]->next = all;
            all = firsts[tick];
        }
    }
    return all;
}

void wg_crossbar_serve_shard(WgCrossbar *crossbar, uint32_t shard) {
    WgRequest *coming = line_up(crossbar, shard), *due = coming;
    for (uint32_t lead = 0; due != NULL; lead++) {
        if (coming != NULL) {
            prefetch_for(crossbar, coming);
            coming = coming->next;
        }
        if (lead >= LOOK_AHEAD / 2) {
            WgRequest *next = due->next;
            visit_l2(crossbar, due);
            due = next;
        }
    }
}

void wg_crossbar_answer(WgCrossbar *crossbar, uint32_t sm, uint64_t until) {
    WgPort *port = &crossbar->ports[sm];
    while (port->sent_count > 0) {
        if (port->sent_count > WG_L1_LOOK_AHEAD) {
            wg_cache_prefetch(&port->l1->tags, wg_l1_queued(port->l1, WG_L1_LOOK_AHEAD)->line);
        }
        WgAnswer answer = wg_port_receive(port);
        if (answer.ticket != WG_NO_TICKET) {
            answer.first = WG_MAX(answer.first, until);
            answer.last = WG_MAX(answer.last, until);
            crossbar->complete(crossbar->context, sm, answer, until);
        }
    }
}

uint64_t wg_crossbar_next_event(const WgCrossbar *crossbar, uint64_t soon) {
    uint64_t next = UINT64_MAX;
    for (uint32_t sm = 0; sm < crossbar->port_count && next >= soon; sm++) {
        const uint64_t leaves = wg_port_next_event(&crossbar->ports[sm]);
        next = WG_MIN(next, leaves);
    }
    return next;
}
