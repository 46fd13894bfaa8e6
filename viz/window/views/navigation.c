/* The breadcrumbs from the system down to the selected warp, and the tabs beside them. */
#include "viz/window/views/views.h"

enum { PADDING = 8, ARROW_WIDTH = 12, GAP = 4 };

static WgText name_of(const WgViewer *viewer, WgPageId page) {
    static const char *const names[WG_PAGE_COUNT] = {"System", "Die",      "GPC",  "SM",
                                                     "Warp",   "Analysis", "Code", "Lessons"};
    const WgSelection *selection = &viewer->selection;
    switch (wg_scene_lead(&viewer->scene)->present ? page : WG_PAGE_COUNT) {
    case WG_PAGE_GPC:
        return wg_say_gpc(selection->gpc);
    case WG_PAGE_SM:
        return wg_format("SM %u", selection->sm);
    case WG_PAGE_WARP:
        return wg_format("Warp slot %u", selection->slot);
    default:
        return wg_format("%s", names[page]);
    }
}

static void draw_tab(WgUi *ui, WgViewer *viewer, WgRect *rest, WgPageId page) {
    const WgAction action = (WgAction)(WG_ACTION_SYSTEM + page);
    const WgText name = name_of(viewer, page);
    const WgRect tab = wg_cut_left(rest, wg_text_width(ui->fonts, WG_FONT_BODY, name.text) +
                                             2 * wg_px(ui, PADDING));
    const bool is_shown = viewer->page == page;
    wg_region(ui, tab, "button %s", wg_action_key(action));
    if (is_shown || wg_hovered(ui, tab)) {
        wg_panel(ui, tab, is_shown ? WG_INK_ACCENT : WG_INK_CONTROL_HOVER);
    }
    wg_label(ui, tab, is_shown ? WG_STYLE(BODY, ON_ACCENT, CENTRE) : WG_STYLE(BODY, TEXT, CENTRE),
             "%s", name.text);
    wg_hint(ui, tab, "%s (%s)", wg_action_help(action), wg_action_key(action));
    if (wg_clicked(ui, tab)) {
        wg_act(viewer, action);
    }
}

void wg_view_navigation(WgUi *ui, WgViewer *viewer, WgRect area) {
    for (WgPageId page = 0; page < WG_PAGE_COUNT; page++) {
        if (page > WG_PAGE_SYSTEM) {
            wg_label(ui, wg_cut_left(&area, wg_px(ui, ARROW_WIDTH)),
                     WG_STYLE(BODY, FAINT_TEXT, CENTRE), page <= WG_PAGE_WARP ? "›" : "|");
        }
        draw_tab(ui, viewer, &area, page);
    }
}
