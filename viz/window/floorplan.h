/* Where a die's GPCs, SMs and warp slots go in a rectangle, for any topology. */
#ifndef WG_WINDOW_FLOORPLAN_H
#define WG_WINDOW_FLOORPLAN_H

#include "sim/api/topology.h"
#include "viz/window/geometry.h"

typedef struct {
    uint32_t gpc;          /* may be WG_GPC_UNKNOWN */
    uint32_t first, count; /* in WgSmOrder's `sm_at` */
} WgSmGroup;

/* SMs sorted by GPC, with those of no known GPC last. */
typedef struct {
    uint32_t sm_count, group_count;
    WgSmGroup groups[WG_GPC_UNKNOWN + 1];
    uint32_t sm_at[WG_MAX_SMS];
    uint32_t place_of[WG_MAX_SMS];
} WgSmOrder;

void wg_sm_order_init(WgSmOrder *order, const WgTopology *topology);

/* In pixels. */
typedef struct {
    int32_t gap;         /* between groups; half of it pads a group and parts its SMs */
    int32_t line_height; /* of a group's label */
    int32_t largest_cell;
} WgFloorplanSpacing;

/* An SM is a grid of cells, with a row for each sub-core and a column for each of its slots. */
typedef struct {
    int32_t cell_width, cell_height; /* 0 if the die does not fit */
    WgRect groups[WG_GPC_UNKNOWN + 1], labels[WG_GPC_UNKNOWN + 1];
    WgRect sms[WG_MAX_SMS]; /* by SM id */
} WgFloorplan;

/* Chooses the arrangement with the largest cells. */
void wg_floorplan_fit(WgFloorplan *plan, const WgSmOrder *order, uint32_t slots, WgRect area,
                      WgFloorplanSpacing spacing);

/* The SM and slot must exist. */
WgRect wg_floorplan_slot(const WgFloorplan *plan, uint32_t sm, uint32_t slot);

#endif
