/* The list of keys and gestures, over everything else. */
#include "viz/window/views/views.h"

enum { WIDTH = 840, MARGIN = 24, ROW_HEIGHT = 25, KEY_WIDTH = 96, HEADING_HEIGHT = 40 };
enum { VEIL_OPACITY = 190 };

static const char *const gestures[][2] = {
    {"Hover", "Mark a block on both sides"},
    {"Click", "Hold a block, or let it go"},
    {"Wheel", "Zoom a timeline at the pointer"},
    {"Shift+Wheel", "Make the SM rows taller or shorter"},
};

static void draw_binding(WgUi *ui, WgRect row, const char *key, const char *help) {
    const WgRect cap = wg_rect_inset(wg_cut_left(&row, wg_px(ui, KEY_WIDTH)), 0, wg_px(ui, 2));
    wg_panel(ui, cap, WG_INK_CONTROL);
    wg_label(ui, cap, WG_STYLE(BODY, TEXT, CENTRE), "%s", key);
    wg_cut_left(&row, wg_px(ui, 10));
    wg_label(ui, row, WG_STYLE(BODY, TEXT, LEFT), "%s", help);
}

void wg_view_help(WgUi *ui, WgViewer *viewer) {
    const size_t count = WG_ACTION_COUNT + WG_COUNT(gestures);
    const size_t rows = wg_divide_up(count, 2);
    const int32_t margin = wg_px(ui, MARGIN);
    const int32_t height =
        (int32_t)rows * wg_px(ui, ROW_HEIGHT) + wg_px(ui, HEADING_HEIGHT) + 2 * margin;
    WgRect sheet = wg_rect_centred(ui->bounds, wg_px(ui, WIDTH), height);
    wg_veil(ui, ui->bounds, WG_INK_BACKDROP, VEIL_OPACITY);
    wg_region(ui, sheet, "popup");
    wg_panel(ui, wg_rect_inset(sheet, -1, -1), WG_INK_RULE);
    wg_panel(ui, sheet, WG_INK_PANEL);
    sheet = wg_rect_inset(sheet, margin, margin);
    WgRect heading = wg_cut_top(&sheet, wg_px(ui, HEADING_HEIGHT));
    wg_line(ui, &heading, WG_STYLE(TITLE, TEXT, LEFT), "Keys and mouse");

    WgRect left = wg_cut_left(&sheet, sheet.w / 2);
    for (size_t i = 0; i < count; i++) {
        const WgRect row = wg_cut_top(i < rows ? &left : &sheet, wg_px(ui, ROW_HEIGHT));
        if (i < WG_ACTION_COUNT) {
            draw_binding(ui, row, wg_action_key((WgAction)i), wg_action_help((WgAction)i));
        } else {
            draw_binding(ui, row, gestures[i - WG_ACTION_COUNT][0],
                         gestures[i - WG_ACTION_COUNT][1]);
        }
    }
    if (wg_clicked(ui, ui->bounds)) {
        viewer->help_open = false;
    }
}
