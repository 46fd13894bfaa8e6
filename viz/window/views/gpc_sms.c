/* A row for each SM of a GPC: its blocks on both sides, its warps, and what it sent to others. */
#include "viz/window/views/gpc.h"
#include "viz/window/views/scroll.h"

#include <inttypes.h>

enum { TALLEST_ROW = 28, TRAFFIC_CELL = 15, TRAFFIC_PERCENT = 42 };

typedef struct {
    WgRect name, blocks, other, warps, traffic;
} Columns;

typedef struct {
    WgViewer *viewer;
    WgSmList sms;
    uint32_t places; /* for blocks, in each row */
    uint64_t most_traffic;
} Table;

static Columns split(const WgUi *ui, const Table *table, WgRect row) {
    Columns columns = {.name = wg_take_left(ui, &row, wg_room_for(ui, WG_FONT_SMALL, " SM 000"))};
    if (wg_has_clusters(table->viewer->moment)) {
        const int32_t wanted = (int32_t)WG_MAX(table->sms.count, 12) * wg_px(ui, TRAFFIC_CELL);
        columns.traffic = wg_take_right(ui, &row, WG_MIN(wanted, row.w * TRAFFIC_PERCENT / 100));
    }
    const int32_t share = row.w / (wg_other_side(table->viewer) != NULL ? 3 : 2);
    columns.blocks = wg_take_left(ui, &row, share);
    if (wg_other_side(table->viewer) != NULL) {
        columns.other = wg_take_left(ui, &row, share);
    }
    columns.warps = row;
    return columns;
}

/* The run beside the model may have had another. */
typedef struct {
    WgDim3 grid, cluster;
} Shape;

static void draw_block(WgUi *ui, const WgViewer *viewer, Shape shape, WgRect cell, uint64_t block,
                       uint32_t place) {
    const WgDim3 grid = shape.grid;
    const WgDim3 index = {(uint32_t)(block % grid.x), (uint32_t)(block / grid.x % grid.y),
                          (uint32_t)(block / grid.x / grid.y)};
    const bool has_clusters = wg_volume(shape.cluster) > 1;
    const uint64_t cluster = has_clusters ? wg_cluster_number(grid, shape.cluster, index) : 0;
    const WgText number = wg_format("%" PRIu64, block);
    const WgText membership = wg_format(" of cluster %" PRIu64, cluster);
    const WgText full = wg_format("Block %s%s", number.text, has_clusters ? membership.text : "");
    const WgText brief = has_clusters ? wg_format("C%" PRIu64, cluster) : number;
    wg_chip(ui, cell,
            has_clusters ? wg_cluster_colour(ui, viewer, cluster)
                         : wg_owner_colour(ui->theme, place),
            full.text, brief.text);
    wg_hint(ui, cell, "%s is on this SM at the cursor.", full.text);
}

static void draw_blocks(WgUi *ui, const Table *table, uint32_t sm, WgRect area) {
    const WgMoment *moment = table->viewer->moment;
    const WgBlockView *selected = wg_selected_block(table->viewer);
    wg_fill(ui, area, WG_INK_FREE_SLOT);
    for (uint32_t place = 0; place < WG_MIN(table->places, WG_VIEW_BLOCKS); place++) {
        const WgBlockView *block = &moment->sms[sm].blocks[place];
        if (!block->is_resident) {
            continue;
        }
        const WgRect cell = wg_cell(area, table->places, 1, place, wg_px(ui, 1));
        wg_region(ui, cell, "block %" PRIu64 " on %u", block->number, sm);
        draw_block(ui, table->viewer, (Shape){moment->code->grid, moment->code->cluster}, cell,
                   block->number, place);
        if (selected != NULL && selected->cluster == block->cluster) {
            wg_outline(ui, cell, WG_INK_MARK, wg_px(ui, 2));
        }
        if (wg_clicked(ui, cell)) {
            wg_select_place(table->viewer, sm, place);
        }
    }
}

static void draw_other_blocks(WgUi *ui, const Table *table, uint32_t sm, WgRect area) {
    const WgSide *side = wg_other_side(table->viewer);
    if (side == NULL || sm >= side->tracks.sm_count) {
        return;
    }
    wg_fill(ui, area, WG_INK_FREE_SLOT);
    for (uint32_t lane = 0; lane < side->tracks.lane_count; lane++) {
        const WgBar *bar = wg_track_at(&side->tracks.sms[sm].lanes[lane], table->viewer->cursor_ns);
        if (bar != NULL) {
            const WgRect cell = wg_cell(area, table->places, 1, lane, wg_px(ui, 1));
            wg_region(ui, cell, "other block %u on %u", bar->block, sm);
            draw_block(ui, table->viewer, (Shape){side->kernel->grid, side->kernel->cluster}, cell,
                       bar->block, lane);
        }
    }
}

static void draw_warps(WgUi *ui, const Table *table, uint32_t sm, WgRect area) {
    const WgMoment *moment = table->viewer->moment;
    uint64_t warps[WG_STALL_COUNT] = {0};
    for (uint32_t i = 0; i < WG_VIEW_SLOTS; i++) {
        const WgSlotView *slot = &moment->sms[sm].slots[i];
        warps[slot->stall] += wg_is_running(slot) ? 1 : 0;
    }
    wg_stall_bar(ui, area, warps, table->places * moment->code->occupancy.warps_per_block, "warp");
}

static void draw_row(WgUi *ui, const Table *table, uint32_t sm, WgRect row) {
    WgViewer *viewer = table->viewer;
    const Columns columns = split(ui, table, wg_rect_inset(row, 0, wg_px(ui, 1)));
    wg_region(ui, row, "row of SM %u", sm);
    if (sm == viewer->selection.sm || wg_hovered(ui, row)) {
        wg_fill(ui, row, sm == viewer->selection.sm ? WG_INK_SELECTION : WG_INK_GROUP);
    }
    wg_hint(ui, row, "Click to look inside SM %u.", sm);
    if (wg_clicked(ui, row)) {
        wg_viewer_select_sm(viewer, sm);
        viewer->page = WG_PAGE_SM;
    }
    wg_label(ui, columns.name, WG_STYLE(SMALL, TEXT, LEFT), " SM %u", sm);
    draw_blocks(ui, table, sm, columns.blocks);
    draw_other_blocks(ui, table, sm, columns.other);
    draw_warps(ui, table, sm, columns.warps);
    if (wg_has_clusters(viewer->moment)) {
        wg_gpc_traffic_row(ui, viewer->moment, table->sms, sm, table->most_traffic,
                           columns.traffic);
    }
}

static void draw_title(WgUi *ui, WgRect box, const char *title, const char *detail,
                       const char *hint) {
    wg_hint(ui, box, "%s", hint);
    wg_fitting(ui, wg_cut_top(&box, wg_line_height(ui, WG_FONT_STRONG)),
               WG_STYLE(STRONG, TEXT, LEFT), title, NULL);
    wg_fitting(ui, wg_cut_top(&box, wg_line_height(ui, WG_FONT_SMALL)),
               WG_STYLE(SMALL, FAINT_TEXT, LEFT), detail, NULL);
}

static void draw_titles(WgUi *ui, const Table *table, WgRect row) {
    Columns columns = split(ui, table, row);
    const WgScene *scene = &table->viewer->scene;
    draw_title(ui, columns.blocks, wg_scene_side_name(scene, 0), "resident blocks",
               "The blocks on each SM in this cycle.");
    draw_title(ui, columns.other, wg_scene_side_name(scene, 1), "resident blocks",
               "The blocks that this record has on the SM of the same id, at the cursor's time.");
    draw_title(ui, columns.warps, "Warps", "in the model",
               "How many of the SM's warps issue, and why the others wait. Only the model can "
               "show this.");
    draw_title(ui, wg_cut_top(&columns.traffic, wg_line_height(ui, WG_FONT_STRONG)),
               "Traffic with SM", "",
               "Bytes that a row's SM has read from or written to the shared memory of a column's "
               "SM so far. Only the model can show this.");
    wg_gpc_traffic_labels(ui, table->sms, columns.traffic);
}

/* As many as the busiest SM ever uses, so that a block keeps its place. */
static uint32_t count_places(const WgViewer *viewer, WgSmList sms) {
    const WgSide *other = wg_other_side(viewer);
    uint32_t places = WG_MAX(viewer->scene.sides[0].tracks.lane_count, 1);
    for (uint32_t i = 0; i < sms.count; i++) {
        for (uint32_t place = places; place < WG_VIEW_BLOCKS; place++) {
            places = viewer->moment->sms[sms.ids[i]].blocks[place].is_resident ? place + 1 : places;
        }
    }
    return other != NULL ? WG_MAX(places, other->tracks.lane_count) : places;
}

void wg_gpc_sms(WgUi *ui, WgViewer *viewer, WgSmList sms, WgRect area) {
    const Table table = {viewer, sms, count_places(viewer, sms),
                         wg_gpc_most_traffic(viewer->moment, sms)};
    const int32_t small = wg_font_height(ui->fonts, WG_FONT_SMALL);
    area = wg_card(ui, area, "sms");
    WgRect titles = wg_cut_top(&area, wg_line_height(ui, WG_FONT_STRONG) + wg_px(ui, 3) +
                                          (wg_has_clusters(viewer->moment) ? 2 : 1) * small);
    WgList list = {
        sms.count,
        WG_CLAMP(area.h / (int32_t)sms.count, small + 2 * wg_px(ui, 1), wg_px(ui, TALLEST_ROW)),
        WG_NO_ROW, false};
    for (uint32_t i = 0; i < sms.count; i++) {
        list.followed = sms.ids[i] == viewer->selection.sm ? i : list.followed;
    }
    const WgRows rows = wg_scroll(ui, &viewer->pages.sms, list, area);
    titles.w = rows.area.w;
    draw_titles(ui, &table, titles);
    for (uint32_t row = rows.first; row < rows.end; row++) {
        draw_row(ui, &table, sms.ids[row], wg_row(&rows, row));
    }
}
