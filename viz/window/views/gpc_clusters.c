/* The clusters in a GPC, and how many warps of each block have arrived at their barrier. */
#include "viz/window/views/gpc.h"
#include "viz/window/views/scroll.h"

#include <inttypes.h>

enum { MOST_RANKS = 32 };

typedef struct {
    uint64_t number;
    uint32_t phases; /* that every block has seen complete */
    WgBarrierView barrier;
    struct {
        const WgBlockView *block; /* NULL if it is not resident */
        uint32_t sm, place;
    } ranks[MOST_RANKS];
} Cluster;

static void join(Cluster *cluster, const WgBlockView *block, uint32_t sm, uint32_t place) {
    cluster->phases = WG_MIN(cluster->phases, block->cluster_phases);
    cluster->barrier.arrived += block->cluster_barrier.arrived;
    cluster->barrier.expected += block->cluster_barrier.expected;
    cluster->ranks[block->rank].block = block;
    cluster->ranks[block->rank].sm = sm;
    cluster->ranks[block->rank].place = place;
}

/* Finds the resident cluster with the lowest number from `lowest` on. */
static bool find_cluster(const WgMoment *moment, WgSmList sms, uint64_t lowest, Cluster *cluster) {
    *cluster = (Cluster){.number = UINT64_MAX};
    for (uint32_t i = 0; i < sms.count; i++) {
        for (uint32_t place = 0; place < moment->code->occupancy.blocks_per_sm; place++) {
            const WgBlockView *block = &moment->sms[sms.ids[i]].blocks[place];
            if (!block->is_resident || block->cluster < lowest ||
                block->cluster > cluster->number) {
                continue;
            }
            if (block->cluster < cluster->number) {
                *cluster = (Cluster){.number = block->cluster, .phases = UINT32_MAX};
            }
            join(cluster, block, sms.ids[i], place);
        }
    }
    return cluster->number != UINT64_MAX;
}

static void draw_rank(WgUi *ui, WgViewer *viewer, const Cluster *cluster, uint32_t rank,
                      WgRect cell) {
    const WgBlockView *block = cluster->ranks[rank].block;
    const uint32_t sm = cluster->ranks[rank].sm;
    if (block == NULL) {
        wg_outline(ui, cell, WG_INK_GROUP, 1);
        wg_hint(ui, cell, "The block of rank %u has ended, or has yet to start.", rank);
        return;
    }
    const WgBarrierView *barrier = &block->cluster_barrier;
    wg_region(ui, cell, "cluster %" PRIu64 " rank %u", cluster->number, rank);
    wg_meter(ui, cell, barrier->arrived, barrier->expected,
             wg_faded(ui->theme, wg_stall_colour(ui->theme, WG_STALL_BARRIER), 0.5));
    wg_fitting(ui, cell, WG_STYLE(SMALL, TEXT, CENTRE), wg_format("SM %u", sm).text,
               wg_format("%u", sm).text);
    wg_hint(ui, cell,
            "Rank %u is block %" PRIu64 " on SM %u; %u of its %s have arrived at the cluster "
            "barrier.",
            rank, block->number, sm, barrier->arrived, wg_say_many(barrier->expected, "warp").text);
    if (wg_clicked(ui, cell)) {
        wg_select_place(viewer, sm, cluster->ranks[rank].place);
    }
}

static void draw_cluster(WgUi *ui, WgViewer *viewer, const Cluster *cluster, WgRect area) {
    const uint32_t ranks = (uint32_t)wg_volume(viewer->moment->code->cluster);
    const WgBlockView *selected = wg_selected_block(viewer);
    area.h -= wg_px(ui, 3);
    if (selected != NULL && selected->cluster == cluster->number) {
        wg_fill(ui, area, WG_INK_SELECTION);
    }
    area = wg_rect_inset(area, wg_px(ui, 3), wg_px(ui, 3));
    WgRect line = wg_cut_top(&area, wg_line_height(ui, WG_FONT_SMALL) - wg_px(ui, 1));
    wg_cut_top(&area, wg_px(ui, 2));
    const WgBarrierView *barrier = &cluster->barrier;
    wg_hint(ui, line,
            "Cluster %" PRIu64 " has passed its barrier %s, and %u of its %s have arrived for the "
            "next.",
            cluster->number, wg_say_many(cluster->phases, "time").text, barrier->arrived,
            wg_say_many(barrier->expected, "warp").text);
    const WgText name = wg_format("C%" PRIu64, cluster->number);
    const int32_t width = wg_text_width(ui->fonts, WG_FONT_SMALL, name.text) + wg_px(ui, 10);
    wg_chip(ui, wg_take_left(ui, &line, width), wg_cluster_colour(ui, viewer, cluster->number),
            name.text, NULL);
    wg_fitting(ui, line, WG_STYLE(SMALL, TEXT, LEFT),
               wg_format("barrier %u: %u of %u warps arrived", cluster->phases + 1,
                         barrier->arrived, barrier->expected)
                   .text,
               wg_format("%u of %u arrived", barrier->arrived, barrier->expected).text);
    for (uint32_t rank = 0; rank < ranks; rank++) {
        draw_rank(ui, viewer, cluster, rank, wg_cell(area, ranks, 1, rank, wg_px(ui, 2)));
    }
}

static void draw_clusters(WgUi *ui, WgViewer *viewer, WgSmList sms, WgRect area) {
    const WgBlockView *selected = wg_selected_block(viewer);
    WgList list = {0, 2 * wg_line_height(ui, WG_FONT_SMALL) + wg_px(ui, 12), WG_NO_ROW, false};
    Cluster cluster;
    for (uint64_t next = 0; find_cluster(viewer->moment, sms, next, &cluster); list.count++) {
        if (selected != NULL && selected->cluster == cluster.number) {
            list.followed = list.count;
        }
        next = cluster.number + 1;
    }
    if (list.count == 0) {
        wg_note(ui, &area, "No cluster is on these SMs in this cycle.");
    }
    const WgRows rows = wg_scroll(ui, &viewer->pages.clusters, list, area);
    uint64_t next = 0;
    for (uint32_t row = 0; row < rows.end && find_cluster(viewer->moment, sms, next, &cluster);
         row++) {
        if (row >= rows.first) {
            draw_cluster(ui, viewer, &cluster, wg_row(&rows, row));
        }
        next = cluster.number + 1;
    }
}

void wg_gpc_clusters(WgUi *ui, WgViewer *viewer, WgSmList sms, WgRect area) {
    const char *missing = wg_why_no_other_side(viewer);
    const WgText limit = wg_format("%s%sA real GPU cannot show stalls, arrivals or traffic.",
                                   missing != NULL ? missing : "", missing != NULL ? " " : "");
    area = wg_card(ui, area, "clusters");
    const WgRect aside =
        wg_heading(ui, &area, "Clusters",
                   "A cluster's blocks run at once within one GPC, share a barrier "
                   "and reach each other's shared memory.");
    WgRect foot =
        wg_take_bottom(ui, &area, wg_paragraph_height(ui, area.w, WG_FONT_SMALL, limit.text));
    wg_note(ui, &foot, limit.text);
    if (!wg_has_clusters(viewer->moment)) {
        wg_note(ui, &area,
                "This kernel has no clusters. Its blocks are placed one by one, never meet at a "
                "cluster barrier, and send nothing between SMs.");
        return;
    }
    wg_fitting(ui, aside, WG_STYLE(SMALL, FAINT_TEXT, LEFT), "and the SMs of their blocks",
               "and their SMs");
    draw_clusters(ui, viewer, sms, area);
}
