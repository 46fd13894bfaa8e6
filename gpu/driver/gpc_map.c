#include "gpu/driver/gpc_map.h"

enum { SMALLEST_KNOWN_GROUP = 3 };

void wg_gpc_map_init(WgGpcMap *map, uint32_t sm_count) {
    map->sm_count = WG_MIN(sm_count, WG_MAX_SMS);
    for (uint32_t sm = 0; sm < WG_MAX_SMS; sm++) {
        map->lowest_partner[sm] = (uint16_t)sm;
    }
}

static void join_pair(WgGpcMap *map, uint32_t first, uint32_t second) {
    const uint16_t kept = WG_MIN(map->lowest_partner[first], map->lowest_partner[second]);
    const uint16_t merged = WG_MAX(map->lowest_partner[first], map->lowest_partner[second]);
    for (uint32_t sm = merged; kept != merged && sm < map->sm_count; sm++) {
        if (map->lowest_partner[sm] == merged) {
            map->lowest_partner[sm] = kept;
        }
    }
}

void wg_gpc_map_join(WgGpcMap *map, const uint32_t *sms, size_t count) {
    for (size_t i = 1; i < count; i++) {
        if (sms[i - 1] < map->sm_count && sms[i] < map->sm_count) {
            join_pair(map, sms[i - 1], sms[i]);
        }
    }
}

WgTopology wg_gpc_map_topology(const WgGpcMap *map) {
    uint32_t group_size[WG_MAX_SMS] = {0};
    for (uint32_t sm = 0; sm < map->sm_count; sm++) {
        group_size[map->lowest_partner[sm]]++;
    }
    WgTopology topology = {.sm_count = map->sm_count};
    for (uint32_t sm = 0; sm < map->sm_count; sm++) {
        if (map->lowest_partner[sm] != sm) {
            topology.gpc_of_sm[sm] = topology.gpc_of_sm[map->lowest_partner[sm]];
        } else if (group_size[sm] >= SMALLEST_KNOWN_GROUP && topology.gpc_count < WG_MAX_GPCS) {
            topology.gpc_of_sm[sm] = (uint8_t)topology.gpc_count++;
        } else {
            topology.gpc_of_sm[sm] = WG_GPC_UNKNOWN;
        }
    }
    return topology;
}
