/* Works out the GPC map from clusters, whose blocks always share a GPC. */
#ifndef WG_DRIVER_GPC_MAP_H
#define WG_DRIVER_GPC_MAP_H

#include "sim/api/base.h"
#include "sim/api/topology.h"

typedef struct {
    uint32_t sm_count;
    uint16_t lowest_partner[WG_MAX_SMS]; /* the lowest SM known to share each SM's GPC */
} WgGpcMap;

void wg_gpc_map_init(WgGpcMap *map, uint32_t sm_count);

/* Notes that these SMs held one cluster. Ids past the last SM are ignored. */
void wg_gpc_map_join(WgGpcMap *map, const uint32_t *sms, size_t count);

/* A group of one or two SMs may be a part of any GPC, so it is marked unknown. */
WgTopology wg_gpc_map_topology(const WgGpcMap *map);

#endif
