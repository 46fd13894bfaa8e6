#include "sim/memory/l1.h"

static uint32_t waiting_room(const WgMachine *machine) {
    return machine->lsu_common_queue + WG_SUBCORES * machine->lsu_queue;
}

/* Each waiting instruction, and the one that fills the queue, may add a request a lane. */
static uint32_t capacity(const WgMachine *machine) {
    return machine->l1_miss_queue + machine->l1_in_flight + (waiting_room(machine) + 1) * WG_LANES;
}

static size_t answer_bytes(const WgMachine *machine) {
    return wg_round_up(machine->l1_in_flight * sizeof(uint64_t), WG_HOST_LINE_BYTES);
}

size_t wg_l1_table_bytes(const WgMachine *machine) {
    return answer_bytes(machine) + wg_cache_bytes(machine->l1_size / WG_LINE_BYTES);
}

size_t wg_l1_queue_bytes(const WgMachine *machine) {
    return capacity(machine) * sizeof(WgRequest);
}

void wg_l1_init(WgL1 *l1, const WgMachine *machine, void *tables, void *queue) {
    const uint32_t write_limit = WG_MIN(machine->l1_write_in_flight, machine->l1_in_flight);
    *l1 = (WgL1){.machine = machine,
                 .answer_times = tables,
                 .queue = queue,
                 .write_limit = write_limit,
                 .early_limit = WG_MIN(machine->l1_miss_queue + write_limit, WG_L1_TICKETS),
                 .capacity = capacity(machine),
                 .waiting_room = waiting_room(machine)};
    l1->writes.port = wg_link_of_rate(machine->crossbar_write_bandwidth);
    wg_cache_lodge(&l1->tags, machine->l1_size / WG_LINE_BYTES,
                   (uint8_t *)tables + answer_bytes(machine));
}

void wg_l1_reset(WgL1 *l1, uint64_t shared_bytes) {
    wg_cache_reset(&l1->tags, (l1->machine->l1_size - shared_bytes) / WG_LINE_BYTES);
}

void wg_l1_invalidate(WgL1 *l1) {
    if (!l1->tags.is_used) {
        return;
    }
    bool kept_any = false;
    for (uint32_t set = 0; set < l1->tags.set_count; set++) {
        for (uint32_t way = 0; way < WG_CACHE_WAYS; way++) {
            WgCacheLine *line = &l1->tags.sets[set].lines[way];
            line->present &= line->unsent > 0 ? line->filling : 0;
            kept_any = kept_any || line->present != 0;
        }
    }
    if (!kept_any) {
        /* A barrier in a loop then costs nothing until the next load. */
        wg_cache_reset(&l1->tags, (uint64_t)l1->tags.set_count * WG_CACHE_WAYS);
    }
}

static WgRequest *push(WgL1 *l1, WgRequest request) {
    const uint32_t tail = l1->head + l1->length++;
    WgRequest *slot = &l1->queue[tail < l1->capacity ? tail : tail - l1->capacity];
    *slot = request;
    slot->account = l1->account;
    slot->follows_write =
        request.kind <= WG_REQUEST_READ &&
        wg_write_buffer_precedes(&l1->writes, l1->machine, request.line, request.cycle);
    l1->account->unsent++;
    l1->pushed++;
    slot->flight = (uint16_t)l1->flights;
    l1->flights += request.kind != WG_REQUEST_FOLLOW && request.kind < WG_REQUEST_FENCE;
    return slot;
}

static void begin_instruction(WgL1 *l1) {
    l1->first_requests[l1->instructions++ % WG_L1_INSTRUCTIONS] = l1->pushed;
}

WgLookup wg_l1_load(WgL1 *l1, const WgFootprint *footprint, uint64_t cycle, uint16_t ticket,
                    WgCounters *counters) {
    WgLookup found = {0};
    begin_instruction(l1);
    for (uint32_t i = 0; i < footprint->line_count; i++) {
        WgEviction clean;
        WgCacheLine *line = wg_cache_use(&l1->tags, footprint->lines[i], &clean);
        if (line->unsent == 0 && line->filled_at <= cycle) {
            line->filling = 0;
        }
        const uint8_t wanted = footprint->sectors[i], missing = wanted & (uint8_t)~line->present;
        WgRequest request = {.cycle = cycle, .line = footprint->lines[i], .ticket = ticket};
        counters->counts[WG_COUNTER_LOAD_SECTOR_HITS] += wg_count_sectors(wanted & line->present);
        if (missing != 0) {
            line->present |= missing;
            line->filling |= missing;
            line->unsent++;
            request.kind = WG_REQUEST_FILL;
            request.sectors = missing;
            found.queued = push(l1, request);
        } else if ((wanted & line->filling) != 0 && line->unsent > 0) {
            request.kind = WG_REQUEST_FOLLOW;
            found.queued = push(l1, request);
        } else if ((wanted & line->filling) != 0) {
            found.expected_at = WG_MAX(found.expected_at, line->filled_at);
        }
        found.late_lines += (wanted & line->filling) != 0;
    }
    if (found.queued != NULL) {
        found.queued->is_last = true;
        l1->tickets += ticket != WG_NO_TICKET;
    }
    return found;
}

/* NULL if the request has left, has yet to come, or is another grid's. */
static WgRequest *find_joinable(const WgL1 *l1, uint32_t number, uint64_t line) {
    const uint32_t behind = l1->pushed - number;
    WgRequest *earlier = behind <= l1->length ? wg_l1_queued(l1, l1->length - behind) : NULL;
    return earlier != NULL && earlier->line == line && earlier->account == l1->account ? earlier
                                                                                       : NULL;
}

/* Returns the bytes that this adds to the request. */
static int32_t join(WgRequest *earlier, const WgRequest *write) {
    const uint32_t before = wg_write_bytes(earlier->sectors, earlier->form);
    earlier->form = wg_join_forms(earlier->sectors, earlier->form, write->sectors, write->form);
    earlier->sectors |= write->sectors;
    return (int32_t)wg_write_bytes(earlier->sectors, earlier->form) - (int32_t)before;
}

uint64_t wg_l1_store(WgL1 *l1, WgWriter writer, const WgFootprint *footprint, uint64_t cycle,
                     const WgWriteForm *forms) {
    wg_write_buffer_enter(&l1->writes, l1->machine, writer, cycle);
    WgRequest write = {
        .cycle = cycle, .kind = WG_REQUEST_WRITE, .is_last = true, .ticket = WG_NO_TICKET};
    uint32_t offered = 0;
    int32_t added = 0;
    begin_instruction(l1);
    for (uint32_t i = 0; i < footprint->line_count; i++) {
        write.line = footprint->lines[i];
        write.sectors = footprint->sectors[i];
        write.form = forms != NULL ? forms[i] : write.form;
        const uint32_t bytes = wg_write_bytes(write.sectors, write.form);
        const bool is_whole = write.form.partial == 0 && write.sectors == WG_WHOLE_LINE;
        const uint32_t *found =
            is_whole ? NULL : wg_write_buffer_find(&l1->writes, l1->machine, writer, write.line);
        const uint32_t number = found != NULL ? *found : l1->pushed;
        WgRequest *earlier = find_joinable(l1, number, write.line);
        wg_write_buffer_add(&l1->writes, writer, write.line, earlier != NULL ? number : l1->pushed);
        if (earlier == NULL) {
            push(l1, write);
        }
        offered += bytes;
        added += earlier != NULL ? join(earlier, &write) : (int32_t)bytes;
    }
    return wg_write_buffer_drain(&l1->writes, l1->machine, cycle, added,
                                 offered / WG_MAX(footprint->line_count, 1));
}

void wg_l1_send_writes(WgL1 *l1, const WgFootprint *footprint, WgRequest request,
                       const WgWriteForm *forms) {
    begin_instruction(l1);
    if (request.kind >= WG_REQUEST_FENCE) {
        wg_write_buffer_flush(&l1->writes);
    }
    for (uint32_t i = 0; i < footprint->line_count; i++) {
        request.line = footprint->lines[i];
        request.sectors = footprint->sectors[i];
        if (forms != NULL) {
            request.form = forms[i];
        }
        request.is_last = i + 1 == footprint->line_count;
        push(l1, request);
    }
    l1->tickets += footprint->line_count > 0 && request.ticket != WG_NO_TICKET;
}

void wg_l1_send(WgL1 *l1, const WgFootprint *footprint, WgRequest request) {
    wg_l1_send_writes(l1, footprint, request, NULL);
}

void wg_l1_keep(WgL1 *l1, const WgFootprint *footprint, const WgWriteForm *narrow) {
    for (uint32_t i = 0; i < footprint->line_count; i++) {
        WgEviction clean;
        const uint8_t left_out = narrow != NULL ? narrow[i].partial : 0;
        wg_cache_use(&l1->tags, footprint->lines[i], &clean)->present |=
            footprint->sectors[i] & (uint8_t)~left_out;
    }
}

uint64_t wg_l1_retire(WgL1 *l1) {
    const WgRequest *request = &l1->queue[l1->head];
    const uint64_t answered = request->cycle;
    l1->length--;
    /* Starting over keeps the ring's few used places in the host's cache. */
    l1->head = l1->length == 0 || l1->head + 1 == l1->capacity ? 0 : l1->head + 1;
    request->account->unsent--;
    l1->tickets -= request->is_last && request->ticket != WG_NO_TICKET;
    const bool is_fill = request->kind == WG_REQUEST_FILL;
    WgCacheLine *line = is_fill || request->kind == WG_REQUEST_FOLLOW
                            ? wg_cache_find(&l1->tags, request->line)
                            : NULL;
    if (line == NULL) {
        return answered;
    }
    if (is_fill && line->unsent > 0) {
        line->unsent--;
        line->filled_at = WG_MAX(line->filled_at, answered);
    }
    return WG_MAX(answered, line->filled_at);
}
