/* The viewer's one selection. Choosing any level fills in the others. */
#include "viz/window/viewer.h"

/* A block that the lead side has on this SM at the cursor; else WG_NO_BLOCK. */
static uint32_t resident_block(const WgViewer *viewer, uint32_t sm) {
    const WgTracks *tracks = &wg_scene_lead(&viewer->scene)->tracks;
    for (uint32_t lane = 0; tracks->sms != NULL && lane < tracks->lane_count; lane++) {
        const WgBar *bar = wg_track_at(&tracks->sms[sm].lanes[lane], viewer->cursor_ns);
        if (bar != NULL) {
            return bar->block;
        }
    }
    return WG_NO_BLOCK;
}

void wg_viewer_select_warp(WgViewer *viewer, uint32_t sm, uint32_t slot) {
    const WgRecord *record = &wg_scene_lead(&viewer->scene)->record;
    if (sm < record->topology.sm_count && slot < record->max_warps_per_sm) {
        viewer->selection = (WgSelection){record->topology.gpc_of_sm[sm], sm, slot};
    }
}

void wg_viewer_select_sm(WgViewer *viewer, uint32_t sm) {
    const WgSide *side = wg_scene_lead(&viewer->scene);
    if (sm < side->order.sm_count) {
        const uint32_t block = resident_block(viewer, sm);
        wg_viewer_select_warp(viewer, sm,
                              block == WG_NO_BLOCK ? 0 : wg_block_warps(side->kernel, block)->slot);
    }
}

void wg_viewer_select_gpc(WgViewer *viewer, uint32_t gpc) {
    const WgSmOrder *order = &wg_scene_lead(&viewer->scene)->order;
    for (uint32_t i = 0; i < order->group_count && gpc != viewer->selection.gpc; i++) {
        if (order->groups[i].gpc == gpc) {
            wg_viewer_select_sm(viewer, order->sm_at[order->groups[i].first]);
        }
    }
}

bool wg_viewer_select_block(WgViewer *viewer, uint32_t block, uint32_t warp) {
    const WgSide *side = wg_scene_lead(&viewer->scene);
    const WgBlockSpan *span = wg_side_block(side, block);
    if (span == NULL || warp >= side->kernel->warps_per_block) {
        return false;
    }
    wg_viewer_select_warp(viewer, span->sm, wg_block_warps(side->kernel, block)[warp].slot);
    return true;
}

void wg_viewer_select_busy(WgViewer *viewer) {
    const WgSmOrder *order = &wg_scene_lead(&viewer->scene)->order;
    viewer->selection = (WgSelection){0};
    wg_viewer_select_sm(viewer, order->sm_at[0]);
    for (uint32_t place = 0; place < order->sm_count; place++) {
        if (resident_block(viewer, order->sm_at[place]) != WG_NO_BLOCK) {
            wg_viewer_select_sm(viewer, order->sm_at[place]);
            return;
        }
    }
}

static uint32_t neighbour(uint32_t index, uint32_t count, int32_t direction) {
    return (index + (direction > 0 ? 1 : count - 1)) % count;
}

static void select_next_warp(WgViewer *viewer, int32_t direction) {
    const WgSide *side = wg_scene_lead(&viewer->scene);
    const uint32_t slots = WG_CLAMP(side->record.max_warps_per_sm, 1, WG_MOST_SLOTS);
    WgOccupant occupants[WG_MOST_SLOTS];
    wg_side_occupants(side, viewer->selection.sm, viewer->cursor_ns, occupants);
    uint32_t slot = viewer->selection.slot % slots;
    for (uint32_t i = 0; i < slots; i++) {
        slot = neighbour(slot, slots, direction);
        if (occupants[slot].block != WG_NO_BLOCK) {
            wg_viewer_select_warp(viewer, viewer->selection.sm, slot);
            return;
        }
    }
}

static void select_next_gpc(WgViewer *viewer, int32_t direction) {
    const WgSmOrder *order = &wg_scene_lead(&viewer->scene)->order;
    for (uint32_t i = 0; i < order->group_count; i++) {
        if (order->groups[i].gpc == viewer->selection.gpc) {
            wg_viewer_select_gpc(viewer,
                                 order->groups[neighbour(i, order->group_count, direction)].gpc);
            return;
        }
    }
}

void wg_viewer_select_next(WgViewer *viewer, int32_t direction) {
    const WgSmOrder *order = &wg_scene_lead(&viewer->scene)->order;
    if (viewer->page == WG_PAGE_WARP) {
        select_next_warp(viewer, direction);
    } else if (viewer->page == WG_PAGE_GPC) {
        select_next_gpc(viewer, direction);
    } else if (order->sm_count > 0) {
        const uint32_t place = order->place_of[viewer->selection.sm];
        wg_viewer_select_sm(viewer, order->sm_at[neighbour(place, order->sm_count, direction)]);
        viewer->held_block = resident_block(viewer, viewer->selection.sm);
    }
}
