#include "sim/memory/constant_cache.h"

#include "sim/isa/constant_bank.h"

#include <string.h>

/* A GPC's cache takes in the whole of a bank. Banks start this many lines apart in it. */
enum {
    GPC_LINE_BYTES = 256,
    GPC_LINES = WG_BANK_BYTES / GPC_LINE_BYTES,
    BANK_SKEW = GPC_LINES - 8
};

/* Code comes the same way, in longer lines. */
enum { LINES_IN_ONE_OF_CODE = 2 };

static uint32_t set_count(const WgMachine *machine) {
    return machine->constant_size / (WG_CONSTANT_WAYS * WG_CONSTANT_LINE_BYTES);
}

static size_t set_bytes(const WgMachine *machine) {
    return sizeof(WgConstantSet) * WG_CONSTANT_CACHES * set_count(machine);
}

size_t wg_constant_table_bytes(const WgMachine *machine) {
    return set_bytes(machine) + GPC_LINES * sizeof(WgGpcConstants);
}

void wg_constant_caches_init(WgConstantCaches *caches, const WgMachine *machine, void *tables) {
    *caches = (WgConstantCaches){
        .machine = machine,
        .sets = tables,
        .gpc_lines = (WgGpcConstants *)((uint8_t *)tables + set_bytes(machine)),
        .set_count = set_count(machine),
        .fills = {.cycles_per_unit = (double)machine->fetch_gpc_interval / LINES_IN_ONE_OF_CODE}};
}

void wg_constant_caches_reset(WgConstantCaches *caches) {
    if (caches->uses != 0) {
        memset(caches->sets, 0, set_bytes(caches->machine));
    }
    if (caches->has_gpc_lines) {
        memset(caches->gpc_lines, 0, GPC_LINES * sizeof(WgGpcConstants));
    }
    caches->uses = 0;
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

uint32_t wg_constant_miss(WgConstantCaches *caches, WgConstantSet *set, WgConstantRead read) {
    uint32_t oldest = 0;
    for (uint32_t way = 1; way < WG_CONSTANT_WAYS; way++) {
        if (caches->uses - set->used_at[way] > caches->uses - set->used_at[oldest]) {
            oldest = way;
        }
    }
    const uint64_t turn = wg_link_book(&caches->fills, read.issued_at, 1);
    const uint32_t latency = read.cache == WG_SHARED_CONSTANTS
                                 ? caches->machine->constant_miss_latency
                                 : caches->machine->constant_subcore_miss;
    set->lines[oldest] = read.address / WG_CONSTANT_LINE_BYTES + 1;
    set->filled_at[oldest] = ask_gpc(caches, read.address, WG_MAX(turn, read.cycle)) + latency;
    return oldest;
}
