#include "sim/memory/l2.h"

/* What a slice, and a write or an atomic on the link, take the time of, however little they move.
 */
enum { LEAST_BYTES = 2 * WG_SECTOR_BYTES, LEAST_WRITE_BYTES = 56, LEAST_ATOMIC_BYTES = 48 };

/* On the link, a write that leaves bytes out pays this much more for each further sector. */
enum { MASK_BYTES = 8 };

/* A chain of additions that is fewer cycles behind than this is not worth following. */
enum { CHAIN_SLACK = 8 };

/* How many lines of a copy the host fetches tags for together. */
enum { RECEIVED_AT_ONCE = 32 };

WgStatus wg_l2_create(WgL2 *l2, const WgMachine *machine, WgError *error) {
    const uint32_t partitions = machine->l2_partitions;
    l2->machine = machine;
    l2->line_bytes = (uint32_t)(WG_LINE_BYTES * 100 / machine->l2_line_share + 0.5);
    l2->dirty_ways = (uint32_t)(WG_CACHE_WAYS * machine->l2_dirty_share / 100 + 0.5);
    wg_dram_init(&l2->dram, machine);
    for (uint32_t i = 0; i < partitions; i++) {
        WG_TRY(wg_cache_create(&l2->partitions[i].tags,
                               (uint64_t)machine->l2_size * 1024 / WG_LINE_BYTES / partitions,
                               error));
    }
    l2->map = wg_address_map(machine, l2->partitions[0].tags.set_count);
    wg_l2_set_clock(l2, machine->chip_clock);
    return WG_OK;
}

void wg_l2_set_clock(WgL2 *l2, uint32_t clock_mhz) {
    const WgMachine *machine = l2->machine;
    const uint32_t partitions = machine->l2_partitions;
    const uint32_t links = (uint32_t)wg_divide_up(l2->map.slices, WG_LINK_SLICES);
    const WgLink link = wg_link_share(machine->l2_link_bandwidth, clock_mhz, partitions * links);
    const WgLink slice = wg_link_share(machine->l2_bandwidth, clock_mhz, machine->l2_slices);
    for (WgPartition *it = l2->partitions; it < l2->partitions + partitions; it++) {
        for (uint32_t i = 0; i < l2->map.slices; i++) {
            it->slices[i].port.cycles_per_unit = slice.cycles_per_unit;
            it->slices[i].inbound.cycles_per_unit = link.cycles_per_unit;
        }
    }
    wg_dram_set_clock(&l2->dram, clock_mhz);
}

void wg_l2_free(WgL2 *l2) {
    for (uint32_t i = 0; i < WG_MAX_PARTITIONS; i++) {
        wg_cache_free(&l2->partitions[i].tags);
    }
}

void wg_l2_prefetch(const WgL2 *l2, WgL2Place place, uint32_t near) {
    wg_cache_prefetch_set(&l2->partitions[place.home].tags, place.set);
    if (place.home != near) {
        wg_cache_prefetch_set(&l2->partitions[near].tags, place.set);
    }
}

/* The request waits for it. */
WG_INLINE void write_back(WgL2 *l2, WgEviction old, const WgL2Request *request, uint64_t *cycle) {
    if (old.dirty != 0) {
        const uint64_t written =
            wg_dram_write(&l2->dram, wg_dram_place(&l2->map, old.line), old.dirty, old.partial,
                          request->now, request->traffic);
        *cycle = WG_MAX(*cycle, written);
    }
}

static void make_dirty(WgL2 *l2, WgCacheLine *line, const WgL2Request *request, uint64_t *cycle) {
    const bool was_clean = line->dirty == 0;
    line->dirty |= request->sectors;
    if (was_clean) {
        WgCache *tags = &l2->partitions[request->place.home].tags;
        write_back(l2, wg_cache_clean(tags, request->place.set, l2->dirty_ways), request, cycle);
    }
}

/* Takes the line, and writes back what it displaces. */
static WgCacheLine *take_line(WgL2 *l2, uint32_t partition, const WgL2Request *request,
                              uint64_t *cycle) {
    WgEviction evicted;
    WgCacheLine *line = wg_cache_use_in(&l2->partitions[partition].tags, request->place.set,
                                        request->line, &evicted);
    write_back(l2, evicted, request, cycle);
    if (line->filling != 0 && line->filled_at <= request->now) {
        line->filling = 0;
        line->filled_at = 0;
    }
    line->is_copied = false;
    return line;
}

static uint32_t visit_bytes(const WgL2 *l2, const WgL2Request *request) {
    return wg_count_sectors(request->sectors) * WG_SECTOR_BYTES > LEAST_BYTES ? l2->line_bytes
                                                                              : LEAST_BYTES;
}

/* The same through the line's slice. */
static WgCacheLine *visit(WgL2 *l2, uint32_t partition, const WgL2Request *request,
                          uint64_t *cycle) {
    *cycle = wg_link_book(&l2->partitions[partition].slices[request->place.slice].port,
                          request->now, visit_bytes(l2, request));
    return take_line(l2, partition, request, cycle);
}

static WgLink *link_into(WgL2 *l2, uint32_t partition, const WgL2Request *request) {
    const uint32_t first = request->place.slice / WG_LINK_SLICES * WG_LINK_SLICES;
    return &l2->partitions[partition].slices[first].inbound;
}

static uint64_t cross_link(WgL2 *l2, uint32_t to, const WgL2Request *request, uint32_t bytes,
                           uint64_t cycle) {
    request->traffic->link += (uint8_t)wg_count_sectors(request->sectors);
    const uint64_t crossed = wg_link_book(link_into(l2, to, request), request->now, bytes);
    return WG_MAX(cycle, crossed) + l2->machine->l2_far_latency;
}

static void start_fill(WgCacheLine *line, uint8_t sectors, uint64_t arrival) {
    line->present |= sectors;
    line->filling |= sectors;
    line->filled_at = WG_MAX(line->filled_at, arrival);
}

static uint64_t when_filled(const WgCacheLine *line, uint8_t sectors, uint64_t cycle) {
    return (line->filling & sectors) != 0 ? WG_MAX(cycle, line->filled_at) : cycle;
}

/* Has the home partition hold the sectors, and says in *missed which it lacked. */
static uint64_t read_at_home(WgL2 *l2, const WgL2Request *request, bool is_shared,
                             uint8_t *missed) {
    uint64_t cycle;
    WgCacheLine *line = visit(l2, request->place.home, request, &cycle);
    *missed = request->sectors & (uint8_t)~line->present;
    line->is_shared |= is_shared;
    if (*missed != 0) {
        const uint8_t fetched = wg_dram_bursts(&l2->dram, *missed) & (uint8_t)~line->present;
        start_fill(line, fetched,
                   wg_dram_read(&l2->dram, wg_dram_place(&l2->map, request->line), fetched,
                                request->now, request->traffic));
    }
    return when_filled(line, request->sectors, cycle);
}

static uint64_t read_through_near(WgL2 *l2, const WgL2Request *request, uint8_t *missed) {
    uint64_t cycle;
    WgCacheLine *copy = visit(l2, request->near, request, &cycle);
    WgL2Request onward = *request;
    onward.sectors &= (uint8_t)~copy->present;
    if (onward.sectors != 0) {
        onward.sectors = wg_dram_bursts(&l2->dram, onward.sectors) & (uint8_t)~copy->present;
        const uint64_t read = read_at_home(l2, &onward, true, missed);
        start_fill(copy, onward.sectors,
                   cross_link(l2, request->near, &onward,
                              wg_count_sectors(onward.sectors) * WG_SECTOR_BYTES,
                              WG_MAX(read, cycle)));
    }
    return when_filled(copy, request->sectors, cycle);
}

void wg_l2_await_write(WgL2 *l2, const WgL2Request *request) {
    WgLink *port = &l2->partitions[request->near].slices[request->place.slice].port;
    port->free_at = WG_MAX(port->free_at, (double)request->now) + l2->machine->l2_read_after_write;
}

uint64_t wg_l2_read(WgL2 *l2, const WgL2Request *request) {
    const uint32_t home = request->place.home;
    uint8_t missed = 0;
    const uint64_t cycle = home == request->near ? read_at_home(l2, request, false, &missed)
                                                 : read_through_near(l2, request, &missed);
    request->traffic->l2_reads = (uint8_t)wg_count_sectors(request->sectors);
    request->traffic->l2_hits = (uint8_t)wg_count_sectors(request->sectors & (uint8_t)~missed);
    return cycle;
}

/* The other partition loses its whole copy of a line that changes at home. */
static void recall(WgL2 *l2, WgCacheLine *line, const WgL2Request *request) {
    if (line->is_shared) {
        wg_cache_forget(&l2->partitions[1 - request->place.home].tags, request->place.set,
                        request->line);
        line->is_shared = false;
    }
}

/* On its way home a write updates the near copy. It waits for sectors that are on their way there,
 * and so does all that comes to the slice behind it. */
static uint64_t pass_through_near(WgL2 *l2, const WgL2Request *request) {
    uint64_t cycle;
    WgCacheLine *copy = visit(l2, request->near, request, &cycle);
    copy->present |= request->sectors & (uint8_t)~request->form.partial;
    if (copy->filling != 0 && copy->filled_at > cycle) {
        WgLink *slice = &l2->partitions[request->near].slices[request->place.slice].port;
        cycle = copy->filled_at;
        slice->free_at = WG_MAX(slice->free_at, (double)cycle);
    }
    return cycle;
}

/* A write from the other partition gives that a copy, and one from home ends the copy. Such a
 * change holds the slice up if the last has yet to settle. */
static void change_hands(WgL2 *l2, WgCacheLine *line, const WgL2Request *request) {
    const uint32_t home = request->place.home;
    if (line->filling != 0 || line->is_shared != (home == request->near)) {
        return;
    }
    if (line->filled_at != 0 && request->now < line->filled_at + l2->machine->l2_settling) {
        l2->partitions[home].slices[request->place.slice].port.free_at +=
            l2->machine->l2_contention;
    }
    line->filled_at = request->now;
}

uint64_t wg_l2_write(WgL2 *l2, const WgL2Request *request) {
    const uint32_t home = request->place.home;
    uint64_t cycle;
    WgCacheLine *line = visit(l2, home, request, &cycle);
    change_hands(l2, line, request);
    /* Bytes are not kept count of, so a second write to a sector is taken to complete it. */
    line->partial =
        (uint8_t)((line->partial & ~request->sectors) | (request->form.partial & ~line->present));
    line->present |= request->sectors;
    make_dirty(l2, line, request, &cycle);
    if (home == request->near) {
        recall(l2, line, request);
        return cycle;
    }
    line->is_shared = true;
    const uint64_t passed = pass_through_near(l2, request);
    const uint32_t masks = WG_MAX(wg_count_sectors(request->form.partial), 1) - 1;
    const uint32_t bytes = wg_write_bytes(request->sectors, request->form) + masks * MASK_BYTES;
    return cross_link(l2, home, request, WG_MAX(bytes, LEAST_WRITE_BYTES), WG_MAX(cycle, passed));
}

/* An atomic keeps its slice for its turns, counted from the start of the visit that it has just
 * paid. A floating-point addition has to end before the next on its sectors begins, though others
 * may pass meanwhile. A slice follows one such chain, for as long as that is behind. */
static uint64_t use_atomic_unit(WgL2 *l2, uint32_t home, const WgL2Request *request) {
    const WgMachine *machine = l2->machine;
    const uint64_t place = request->line * (WG_WHOLE_LINE + 1) + request->sectors;
    WgSlice *slice = &l2->partitions[home].slices[request->place.slice];
    const double visited =
        slice->port.free_at - visit_bytes(l2, request) * slice->port.cycles_per_unit;
    const uint32_t turns = wg_count_sectors(request->sectors) + request->form.extra_turns;
    const uint64_t turn = (uint64_t)(visited + 0.5);
    slice->port.free_at =
        WG_MAX(slice->port.free_at, visited + turns * machine->l2_atomic_interval);
    if (!request->form.is_float ||
        (slice->chained != place && slice->chain_ends_at > (double)turn + CHAIN_SLACK)) {
        return turn;
    }
    const double start =
        slice->chained == place ? WG_MAX(slice->chain_ends_at, (double)turn) : (double)turn;
    slice->chained = place;
    slice->chain_ends_at = start + machine->l2_float_atomic_interval;
    return (uint64_t)start;
}

uint64_t wg_l2_atomic(WgL2 *l2, const WgL2Request *request) {
    const uint32_t home = request->place.home;
    const uint32_t bytes = wg_count_sectors(request->sectors) * WG_SECTOR_BYTES;
    uint8_t missed;
    uint64_t read = read_at_home(l2, request, false, &missed);
    WgCacheLine *line =
        wg_cache_find_in(&l2->partitions[home].tags, request->place.set, request->line);
    make_dirty(l2, line, request, &read);
    recall(l2, line, request);
    const uint64_t served = use_atomic_unit(l2, home, request);
    if (home == request->near) {
        return WG_MAX(read, served);
    }
    const uint64_t returned = wg_link_book(link_into(l2, request->near, request), request->now,
                                           request->form.has_result ? bytes : 0);
    const uint32_t sent = WG_MAX(wg_write_bytes(request->sectors, request->form),
                                 request->form.has_result ? 0 : LEAST_ATOMIC_BYTES);
    return cross_link(l2, home, request, sent, WG_MAX(WG_MAX(read, served), returned));
}

static void copy_line(WgL2 *l2, WgL2Place place, uint64_t line) {
    wg_cache_receive(&l2->partitions[place.home].tags, place.set, line)->present = WG_WHOLE_LINE;
    if (l2->map.partitions > 1) {
        wg_cache_forget(&l2->partitions[1 - place.home].tags, place.set, line);
    }
}

static void fill_line(WgL2 *l2, WgL2Place place, uint64_t line) {
    const bool is_shared = l2->map.partitions > 1;
    WgCache *tags = &l2->partitions[place.home].tags;
    WgEviction written_back;
    *wg_cache_use_in(tags, place.set, line, &written_back) =
        (WgCacheLine){.present = WG_WHOLE_LINE, .dirty = WG_WHOLE_LINE, .is_shared = is_shared};
    wg_cache_clean(tags, place.set, l2->dirty_ways);
    if (is_shared) {
        *wg_cache_use_in(&l2->partitions[1 - place.home].tags, place.set, line, &written_back) =
            (WgCacheLine){.present = WG_WHOLE_LINE};
    }
}

typedef void Receiver(WgL2 *l2, WgL2Place place, uint64_t line);

static void receive(WgL2 *l2, uint64_t address, uint64_t bytes, uint32_t shards, Receiver *take) {
    const uint64_t end = wg_divide_up(address + bytes, WG_LINE_BYTES);
    /* Lines that lie further back than this have surely been pushed out again. */
    const uint64_t remembered = 4 * (uint64_t)l2->machine->l2_size * 1024 / WG_LINE_BYTES;
    const uint64_t first = WG_MAX(address / WG_LINE_BYTES, end - WG_MIN(end, remembered));
    for (uint64_t run = first - first % WG_HOME_RUN_LINES; run < end;) {
        uint64_t lines[RECEIVED_AT_ONCE + WG_HOME_RUN_LINES];
        WgL2Place places[WG_COUNT(lines)];
        uint32_t count = 0;
        for (; run < end && count < RECEIVED_AT_ONCE; run += WG_HOME_RUN_LINES) {
            WG_FOR_BITS_IN(i, shards == WG_ALL_SHARDS ? UINT32_MAX
                                                      : wg_run_lines_in(&l2->map, run, shards)) {
                if (run + i >= first && run + i < end) {
                    lines[count] = run + i;
                    places[count] = wg_l2_place(&l2->map, run + i);
                    wg_l2_prefetch(l2, places[count], l2->map.partitions - 1 - places[count].home);
                    count++;
                }
            }
        }
        for (uint32_t i = 0; i < count; i++) {
            take(l2, places[i], lines[i]);
        }
    }
}

void wg_l2_receive_copy(WgL2 *l2, uint64_t address, uint64_t bytes, uint32_t shards) {
    receive(l2, address, bytes, shards, copy_line);
}

void wg_l2_receive_fill(WgL2 *l2, uint64_t address, uint64_t bytes, uint32_t shards) {
    receive(l2, address, bytes, shards, fill_line);
}

static void forget_line(WgL2 *l2, WgL2Place place, uint64_t line) {
    for (uint32_t i = 0; i < l2->map.partitions; i++) {
        wg_cache_forget(&l2->partitions[i].tags, place.set, line);
    }
}

void wg_l2_release(WgL2 *l2, uint64_t address, uint64_t bytes) {
    const uint64_t lines = wg_divide_up(bytes, WG_LINE_BYTES);
    if (lines < l2->partitions[0].tags.set_count) {
        receive(l2, address, bytes, WG_ALL_SHARDS, forget_line);
        return;
    }
    for (uint32_t i = 0; i < l2->map.partitions; i++) {
        wg_cache_forget_range(&l2->partitions[i].tags, address / WG_LINE_BYTES, lines);
    }
}
