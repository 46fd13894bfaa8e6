/* One GPC: its SMs, their clusters, and the traffic between them. */
#include "viz/window/views/gpc.h"

#include <string.h>

enum { TAB_HEIGHT = 25, WIDEST_TAB = 110, CLUSTERS_PERCENT = 27, NO_CLUSTERS_PERCENT = 17 };

static uint32_t selected_group(const WgViewer *viewer) {
    const WgSmOrder *order = &viewer->scene.sides[0].order;
    uint32_t index = 0;
    while (index + 1 < order->group_count && order->groups[index].gpc != viewer->selection.gpc) {
        index++;
    }
    return index;
}

static WgSmList selected_sms(const WgViewer *viewer) {
    const WgSmOrder *order = &viewer->scene.sides[0].order;
    const WgSmGroup *group = &order->groups[selected_group(viewer)];
    return (WgSmList){&order->sm_at[group->first], group->count};
}

static void draw_tabs(WgUi *ui, WgViewer *viewer, WgRect line) {
    const WgSmOrder *order = &viewer->scene.sides[0].order;
    wg_panel(ui, line, WG_INK_PANEL);
    line = wg_rect_inset(line, wg_px(ui, 3), wg_px(ui, 3));
    line.w = WG_MIN(line.w, (int32_t)order->group_count * wg_px(ui, WIDEST_TAB));
    for (uint32_t i = 0; i < order->group_count; i++) {
        const WgSmGroup *group = &order->groups[i];
        const WgRect tab = wg_cell(line, order->group_count, 1, i, wg_px(ui, 3));
        const bool is_known = group->gpc != WG_GPC_UNKNOWN;
        const WgText brief = is_known ? wg_format("%u", group->gpc) : wg_format("?");
        wg_hint(ui, tab, "%s: %s%s.", wg_say_gpc(group->gpc).text,
                wg_say_many(group->count, "SM").text,
                is_known ? "" : " that take no cluster large enough to tell their GPC by");
        if (wg_tab(ui, tab, i == selected_group(viewer), wg_say_gpc(group->gpc).text, brief.text)) {
            wg_viewer_select_gpc(viewer, group->gpc);
        }
    }
}

static void draw(WgUi *ui, WgViewer *viewer, WgRect area) {
    const int32_t percent =
        wg_has_clusters(viewer->moment) ? CLUSTERS_PERCENT : NO_CLUSTERS_PERCENT;
    draw_tabs(ui, viewer, wg_take_top(ui, &area, wg_px(ui, TAB_HEIGHT)));
    const WgSmList sms = selected_sms(viewer);
    wg_gpc_clusters(ui, viewer, sms, wg_take_right(ui, &area, area.w * percent / 100));
    wg_gpc_sms(ui, viewer, sms, area);
}

static void legend(const WgViewer *viewer, WgLegend *legend) {
    if (wg_has_clusters(viewer->moment)) {
        wg_legend_add_owners(legend, "Cluster",
                             "C3 is cluster 3. The selected warp's cluster is outlined.");
        wg_legend_add(legend, wg_ink(legend->theme, WG_INK_ACCENT), "Bytes, by area",
                      "The largest square is the busiest pair of SMs in this GPC.");
    } else {
        wg_legend_add_owners(legend, "Block", "Colours tell apart the blocks of one SM.");
    }
    /* The whole run keeps the legend still, but a kernel that failed leaves no record. */
    const WgKernelRecord *kernel = viewer->scene.sides[0].kernel;
    wg_legend_add_stalls(legend,
                         kernel != NULL ? &kernel->counters : &viewer->moment->chip.counters);
}

static bool press(WgViewer *viewer, const char *key) {
    const WgSmOrder *order = &viewer->scene.sides[0].order;
    const uint32_t index = selected_group(viewer);
    const WgSmList sms = selected_sms(viewer);
    const int32_t down = wg_key_direction(key, "Up", "Down");
    const int32_t across = wg_key_direction(key, "A", "D");
    if (down != 0) {
        const uint32_t row = order->place_of[viewer->selection.sm] - order->groups[index].first;
        wg_viewer_select_sm(viewer, sms.ids[wg_turn(row, down, sms.count)]);
    } else if (across != 0) {
        wg_viewer_select_gpc(viewer, order->groups[wg_turn(index, across, order->group_count)].gpc);
    } else if (strcmp(key, "Return") == 0) {
        viewer->page = WG_PAGE_SM;
    } else {
        return false;
    }
    return true;
}

static const WgKeyHelp keys[] = {{"Up, Down", "Select an SM"},
                                 {"A, D", "Previous or next GPC"},
                                 {"Return", "Open the selected SM"},
                                 {NULL, NULL}};

const WgPage wg_gpc_page = {
    .draw = draw, .legend = legend, .key = press, .keys = keys, .needs_moment = true};
