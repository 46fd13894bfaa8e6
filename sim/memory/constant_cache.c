#include "sim/memory/constant_cache.h"

#include <string.h>

/* A GPC's cache takes in the whole of a bank. Banks start this many lines apart in it. */
enum {
    GPC_LINE_BYTES = 256,
    GPC_LINES = WG_BANK_BYTES / GPC_LINE_BYTES,
    BANK_SKEW = GPC_LINES - 8
};

enum { LINES_AHEAD_OF_SHARE = 8 };

static uint32_t set_count(const WgMachine *machine) {
    return machine->constant_size / (WG_CONSTANT_WAYS * WG_CONSTANT_LINE_BYTES);
}

static size_t set_bytes(const WgMachine *machine) {
    return sizeof(WgConstantSet) * WG_CONSTANT_CACHES * set_count(machine);
}

size_t wg_constant_table_bytes(const WgMachine *machine) {
    return set_bytes(machine) + GPC_LINES * sizeof(WgGpcConstants) +
           WG_LEAVING_CONSTANTS * sizeof(WgLeavingConstants);
}

void wg_constant_caches_init(WgConstantCaches *caches, const WgMachine *machine, void *tables) {
    WgGpcConstants *gpc_lines = (WgGpcConstants *)((uint8_t *)tables + set_bytes(machine));
    *caches = (WgConstantCaches){.machine = machine,
                                 .sets = tables,
                                 .gpc_lines = gpc_lines,
                                 .leaving = (WgLeavingConstants *)(gpc_lines + GPC_LINES),
                                 .set_count = set_count(machine),
                                 .fills = {.cycles_per_unit = machine->constant_fill_interval}};
}

void wg_constant_caches_reset(WgConstantCaches *caches, uint64_t blocks, uint32_t warps) {
    const WgMachine *machine = caches->machine;
    const WgTopology *topology = &machine->topology;
    const double sharers =
        (double)WG_MIN(blocks, topology->sm_count) / WG_MAX(topology->gpc_count, 1);
    caches->gpc_share.cycles_per_unit = sharers * machine->constant_gpc_interval;
    if (caches->uses != 0) {
        memset(caches->sets, 0, set_bytes(machine));
    }
    if (caches->has_gpc_lines) {
        memset(caches->gpc_lines, 0, GPC_LINES * sizeof(WgGpcConstants));
    }
    caches->uses = caches->leaving_count = 0;
    caches->most_leaving = WG_MIN(warps, WG_LEAVING_CONSTANTS);
    caches->has_gpc_lines = false;
}

/* When the GPC has a constant that it is asked for at `cycle`. */
static uint64_t ask_gpc(WgConstantCaches *caches, uint32_t address, uint64_t cycle) {
    const uint32_t bank = address / WG_BANK_BYTES, line = address / GPC_LINE_BYTES;
    if (bank == 0) {
        return cycle;
    }
    WgGpcConstants *held = &caches->gpc_lines[(line + bank * BANK_SKEW) % GPC_LINES];
    if (held->line != line + 1) {
        *held = (WgGpcConstants){cycle + caches->machine->constant_l2_latency, line + 1};
        caches->has_gpc_lines = true;
    }
    return WG_MAX(cycle, held->filled_at);
}

/* The SMs of a GPC seldom miss in the same cycles, so a few lines pass ahead of an SM's share. */
static uint64_t take_turn(WgConstantCaches *caches, uint64_t now) {
    const uint64_t lead = (uint64_t)(LINES_AHEAD_OF_SHARE * caches->gpc_share.cycles_per_unit);
    const uint64_t own = wg_link_book(&caches->fills, now, 1);
    const uint64_t shared = wg_link_book(&caches->gpc_share, now, 1);
    return shared > own + lead ? shared - lead : own;
}

static uint32_t oldest_way(const WgConstantSet *set, uint32_t uses) {
    uint32_t oldest = 0;
    for (uint32_t way = 1; way < WG_CONSTANT_WAYS; way++) {
        if (uses - set->used_at[way] > uses - set->used_at[oldest]) {
            oldest = way;
        }
    }
    return oldest;
}

uint64_t wg_constant_miss(WgConstantCaches *caches, WgConstantSet *set, WgConstantRead read,
                          WgCounters *counters) {
    const uint32_t line = read.address / WG_CONSTANT_LINE_BYTES + 1;
    for (uint32_t i = 0; i < WG_MIN(caches->leaving_count, caches->most_leaving); i++) {
        const WgLeavingConstants *leaving = &caches->leaving[i];
        if (leaving->line == line && leaving->cache == read.cache &&
            read.issued_at < leaving->until) {
            return WG_MAX(read.cycle, leaving->filled_at);
        }
    }
    counters->counts[WG_COUNTER_CONSTANT_MISSES]++;
    const uint32_t latency = read.cache == WG_SHARED_CONSTANTS
                                 ? caches->machine->constant_miss_latency
                                 : caches->machine->constant_subcore_miss;
    const uint64_t turn = take_turn(caches, read.issued_at);
    const uint64_t asked_at = WG_MAX(turn, read.cycle);
    const uint64_t delay = ask_gpc(caches, read.address, asked_at) - asked_at + latency;
    /* Another warp would send for the line itself, and not wait for this one's earlier lanes. */
    const uint64_t filled_at = turn + delay;
    const uint32_t way = oldest_way(set, caches->uses);
    if (set->lines[way] != 0 && caches->most_leaving > 0) {
        caches->leaving[caches->leaving_count++ % caches->most_leaving] =
            (WgLeavingConstants){set->filled_at[way], filled_at, set->lines[way], read.cache};
    }
    set->lines[way] = line;
    set->filled_at[way] = filled_at;
    set->used_at[way] = ++caches->uses;
    return asked_at + delay;
}
