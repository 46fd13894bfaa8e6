/* The parts of the GPC page. Each shows the selected GPC of viewer->moment. */
#ifndef WG_WINDOW_VIEWS_GPC_H
#define WG_WINDOW_VIEWS_GPC_H

#include "viz/window/views/inside.h"

/* A GPC's SMs, by id. */
typedef struct {
    const uint32_t *ids;
    uint32_t count;
} WgSmList;

void wg_gpc_sms(WgUi *ui, WgViewer *viewer, WgSmList sms, WgRect area);
void wg_gpc_clusters(WgUi *ui, WgViewer *viewer, WgSmList sms, WgRect area);

/* The matrix of bytes between SMs: its column labels, and the row of one SM. */
void wg_gpc_traffic_labels(WgUi *ui, WgSmList sms, WgRect area);
void wg_gpc_traffic_row(WgUi *ui, const WgMoment *moment, WgSmList sms, uint32_t from,
                        uint64_t most, WgRect row);
uint64_t wg_gpc_most_traffic(const WgMoment *moment, WgSmList sms);

/* GPCs take clusters in turn, so consecutive colours would put a single one in each. */
static inline WgColour wg_cluster_colour(const WgUi *ui, const WgViewer *viewer, uint64_t cluster) {
    return wg_owner_colour(ui->theme,
                           cluster / WG_MAX(viewer->scene.machine.topology.gpc_count, 1));
}

/* The block of the selected warp; NULL if its slot is free. */
static inline const WgBlockView *wg_selected_block(const WgViewer *viewer) {
    const WgSmView *sm = &viewer->moment->sms[viewer->selection.sm];
    const WgSlotView *slot = &sm->slots[viewer->selection.slot];
    return slot->is_resident ? &sm->blocks[slot->block] : NULL;
}

#endif
