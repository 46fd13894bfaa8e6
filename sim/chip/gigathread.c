#include "sim/chip/gigathread.h"

#include <stdlib.h>

/* One level of the first wave, while it is being planned. */
typedef struct {
    uint32_t number;
    uint64_t first_cluster; /* of the wave */
    bool is_full;
    bool taken[WG_MAX_SMS];
} Level;

static void add_member(WgGigaThread *engine, uint32_t sm, bool opens_group, uint32_t *count) {
    if (opens_group) {
        engine->groups[engine->group_count++] = (WgSmGroup){.first = *count};
    }
    engine->groups[engine->group_count - 1].size++;
    engine->group_of_sm[sm] = (uint16_t)(engine->group_count - 1);
    engine->members[(*count)++] = (uint16_t)sm;
}

void wg_gigathread_init(WgGigaThread *engine, const WgMachine *machine, uint64_t cluster_count,
                        uint32_t cluster_blocks, uint32_t blocks_per_sm) {
    const WgTopology *topology = &machine->topology;
    *engine = (WgGigaThread){.machine = machine,
                             .cluster_blocks = cluster_blocks,
                             .first_gpc = machine->gigathread_first_gpc,
                             .cluster_count = cluster_count};
    uint32_t count = 0, lone_count = 0;
    for (uint32_t gpc = 0; gpc < topology->gpc_count; gpc++) {
        for (uint32_t sm = 0; sm < topology->sm_count; sm++) {
            if (topology->gpc_of_sm[sm] == gpc) {
                add_member(engine, sm, engine->group_count <= gpc, &count);
            }
        }
    }
    for (uint32_t sm = 0; sm < topology->sm_count; sm++) {
        engine->room[sm] = (uint8_t)blocks_per_sm;
        if (topology->gpc_of_sm[sm] == WG_GPC_UNKNOWN) {
            add_member(engine, sm, lone_count++ % 2 == 0, &count);
        }
    }
}

/* Higher is better: most room first, and for a single block, the first SM of a TPC. */
static uint32_t preference(const WgGigaThread *engine, uint32_t sm, uint32_t position) {
    return 2U * engine->room[sm] + (engine->cluster_blocks == 1 && position % 2 == 0);
}

/* Takes room for a cluster on SMs of the group that are not yet `taken`, if there are enough. */
static bool place_in_group(WgGigaThread *engine, uint32_t group, bool taken[WG_MAX_SMS],
                           WgPlacement *placement) {
    const uint16_t *members = &engine->members[engine->groups[group].first];
    const uint32_t size = engine->groups[group].size;
    bool chosen[WG_MAX_SMS] = {false};
    for (uint32_t block = 0; block < engine->cluster_blocks; block++) {
        uint32_t best = size, best_preference = 0;
        for (uint32_t i = 0; i < size; i++) {
            const uint32_t sm = members[i];
            if (!chosen[i] && !taken[sm] && engine->room[sm] > 0 &&
                preference(engine, sm, i) > best_preference) {
                best = i;
                best_preference = preference(engine, sm, i);
            }
        }
        if (best == size) {
            return false;
        }
        chosen[best] = true;
    }
    for (uint32_t i = 0, rank = 0; i < size; i++) {
        if (chosen[i]) {
            placement->sms[rank++] = members[i];
            taken[members[i]] = true;
            engine->room[members[i]]--;
        }
    }
    placement->cluster = engine->next_cluster++;
    return true;
}

static uint64_t lone_turn(const WgMachine *machine, const Level *level) {
    const uint64_t level_start = (uint64_t)level->number * machine->topology.gpc_count;
    if (level->number == 0 || !level->is_full) {
        return level_start;
    }
    const uint64_t early = machine->gigathread_lone_first_gap +
                           (uint64_t)(level->number - 1) * machine->gigathread_lone_gap;
    return WG_MIN(early, level_start);
}

/* Where a group's `round`th cluster of a level comes in the order of the first wave. */
static uint64_t order_of(const WgGigaThread *engine, const Level *level, uint32_t group,
                         uint32_t round, uint32_t first_sm) {
    const WgMachine *machine = engine->machine;
    const uint32_t gpcs = machine->topology.gpc_count;
    const bool is_lone = group >= gpcs;
    const uint64_t position = is_lone ? 0 : (group + gpcs - engine->first_gpc) % gpcs;
    uint64_t turn;
    if (engine->cluster_blocks > 1) {
        turn = ((uint64_t)level->number * WG_MAX_SMS + round) * WG_MAX_GPCS + position;
    } else {
        turn = is_lone ? lone_turn(machine, level) : (uint64_t)level->number * gpcs + position;
    }
    return (2 * turn + !is_lone) << 32 | (uint64_t)level->number << 16 | first_sm;
}

/* Until the wave is sorted, a placement's `cluster` holds its order. */
static bool plan_cluster(WgGigaThread *engine, Level *level, uint32_t group, uint32_t round,
                         WgPlacement *wave) {
    WgPlacement *placement = &wave[engine->next_cluster - level->first_cluster];
    if (engine->next_cluster == engine->cluster_count ||
        !place_in_group(engine, group, level->taken, placement)) {
        return false;
    }
    placement->cluster = order_of(engine, level, group, round, placement->sms[0]);
    return true;
}

static void plan_level(WgGigaThread *engine, Level level, uint32_t least_room, WgPlacement *wave) {
    const WgTopology *topology = &engine->machine->topology;
    level.is_full = engine->cluster_count - engine->next_cluster >= topology->sm_count;
    for (uint32_t sm = 0; sm < topology->sm_count; sm++) {
        level.taken[sm] = engine->room[sm] < least_room;
    }
    for (uint32_t group = topology->gpc_count; group < engine->group_count; group++) {
        while (plan_cluster(engine, &level, group, 0, wave)) {
        }
    }
    bool placed_any = true;
    for (uint32_t round = 0; placed_any; round++) {
        placed_any = false;
        for (uint32_t gpc = 0; gpc < topology->gpc_count; gpc++) {
            placed_any |= plan_cluster(engine, &level, gpc, round, wave);
        }
    }
}

static int compare_order(const void *left, const void *right) {
    const uint64_t a = ((const WgPlacement *)left)->cluster;
    const uint64_t b = ((const WgPlacement *)right)->cluster;
    return (a > b) - (a < b);
}

uint32_t wg_gigathread_wave(WgGigaThread *engine, WgPlacement *wave) {
    const uint64_t first = engine->next_cluster;
    uint32_t most_room = 0;
    for (uint32_t sm = 0; sm < engine->machine->topology.sm_count; sm++) {
        most_room = WG_MAX(most_room, engine->room[sm]);
    }
    uint64_t planned = UINT64_MAX;
    for (uint32_t level = 0; engine->next_cluster < engine->cluster_count &&
                             (planned != engine->next_cluster || level < most_room);
         level++) {
        planned = engine->next_cluster;
        plan_level(engine, (Level){.number = level, .first_cluster = first},
                   most_room - WG_MIN(level, most_room), wave);
    }
    const uint32_t count = (uint32_t)(engine->next_cluster - first);
    qsort(wave, count, sizeof *wave, compare_order);
    for (uint32_t i = 0; i < count; i++) {
        wave[i].cluster = first + i;
    }
    return count;
}

bool wg_gigathread_refill(WgGigaThread *engine, uint32_t sm, WgPlacement *placement) {
    if (engine->room[sm] == 0 || engine->next_cluster == engine->cluster_count) {
        return false;
    }
    bool taken[WG_MAX_SMS] = {false};
    return place_in_group(engine, engine->group_of_sm[sm], taken, placement);
}
