/* The sheet of parameters and machine figures, over everything else. */
#include "viz/window/views/views.h"

#include <string.h>

enum { WIDTH = 700, HEIGHT = 540, ROW_HEIGHT = 24, GAP = 6, BUTTON_WIDTH = 80 };
enum { VALUE_WIDTH = 170, BEFORE_WIDTH = 170, NUDGE_WIDTH = 26 };

static void draw_nudge(WgUi *ui, WgViewer *viewer, WgRect box, int32_t row, int32_t direction) {
    box = wg_rect_inset(box, 0, wg_px(ui, 2));
    wg_region(ui, box, "%s %s", direction > 0 ? "more" : "less", wg_what_if_row(viewer, row).name);
    wg_hint(ui, box, "%s",
            direction > 0 ? "Double it, or take the next choice (Right)"
                          : "Halve it, or take the previous choice (Left)");
    if (wg_push_button(ui, box, direction > 0 ? "+" : "−")) {
        wg_what_if_nudge(viewer, direction);
    }
}

static void draw_row(WgUi *ui, WgViewer *viewer, int32_t row, WgRect box) {
    const WgWhatIf *panel = &viewer->what_if;
    if (wg_clicked(ui, box)) {
        wg_what_if_focus(viewer, row);
    }
    const WgWhatIfRow shown = wg_what_if_row(viewer, row);
    const bool is_changed = strcmp(shown.value, shown.before) != 0;
    const bool is_typed = row == panel->focus && panel->typed[0] != '\0';
    if (row == panel->focus) {
        wg_panel(ui, box, WG_INK_SELECTION);
    }
    wg_hint(ui, box, "%s.", shown.help);
    box = wg_rect_inset(box, wg_px(ui, GAP), 0);
    const WgRect before = wg_cut_right(&box, wg_px(ui, BEFORE_WIDTH));
    if (is_changed) {
        wg_label(ui, before, WG_STYLE(SMALL, FAINT_TEXT, CENTRE), "was %s", shown.before);
    }
    draw_nudge(ui, viewer, wg_cut_right(&box, wg_px(ui, NUDGE_WIDTH)), row, 1);
    wg_label(ui, wg_cut_right(&box, wg_px(ui, VALUE_WIDTH)),
             is_changed || is_typed ? WG_STYLE(STRONG, ACCENT, CENTRE)
                                    : WG_STYLE(BODY, TEXT, CENTRE),
             "%s%s", is_typed ? panel->typed : shown.value, is_typed ? "_" : "");
    draw_nudge(ui, viewer, wg_cut_right(&box, wg_px(ui, NUDGE_WIDTH)), row, -1);
    wg_label(ui, box, WG_STYLE(BODY, TEXT, LEFT), "%s", shown.name);
}

static void draw_rows(WgUi *ui, WgViewer *viewer, WgRect area) {
    WgWhatIf *panel = &viewer->what_if;
    const int32_t height = wg_px(ui, ROW_HEIGHT);
    const int32_t room = WG_MAX(area.h / height, 1);
    wg_cut_right(&area, wg_px(ui, GAP));
    wg_scroll_list(ui, area, &panel->top_row, panel->row_count, room,
                   panel->focus_moved ? panel->focus : -1);
    panel->focus_moved = false;
    for (int32_t row = panel->top_row; row < WG_MIN(panel->row_count, panel->top_row + room);
         row++) {
        draw_row(ui, viewer, row, wg_cut_top(&area, height));
    }
    if (panel->row_count == 0) {
        wg_message(ui, area, "No name holds these letters", "Backspace takes one away.");
    }
}

static void draw_footer(WgUi *ui, WgViewer *viewer, WgRect area) {
    WgWhatIf *panel = &viewer->what_if;
    const char *labels[] = {"Run", "Close"};
    const char *keys[] = {"Return", "Escape"};
    wg_fill(ui, wg_cut_top(&area, wg_px(ui, 1)), WG_INK_RULE);
    wg_cut_top(&area, wg_px(ui, GAP));
    for (size_t i = 0; i < WG_COUNT(labels); i++) {
        WgRect column = wg_cut_right(&area, wg_px(ui, BUTTON_WIDTH));
        const WgRect button = wg_cut_bottom(&column, wg_px(ui, ROW_HEIGHT + 4));
        wg_cut_right(&area, wg_px(ui, GAP));
        wg_region(ui, button, "what if %s", labels[i]);
        wg_hint(ui, button, "%s (%s)", labels[i], keys[i]);
        if (wg_push_button(ui, button, labels[i])) {
            wg_what_if_key(viewer, keys[i]);
        }
    }
    if (panel->refusal.message[0] != '\0') {
        wg_paragraph(ui, &area, WG_STYLE(BODY, ALERT, LEFT), panel->refusal.message);
    } else if (panel->row_count > 0) {
        wg_paragraph(ui, &area, WG_STYLE(BODY, TEXT, LEFT),
                     wg_format("%s.", wg_what_if_row(viewer, panel->focus).help).text);
    }
}

void wg_view_what_if(WgUi *ui, WgViewer *viewer) {
    const WgWhatIf *panel = &viewer->what_if;
    WgRect sheet = wg_sheet(ui, wg_px(ui, WIDTH), wg_px(ui, HEIGHT));
    WgRect heading = wg_cut_top(&sheet, wg_line_height(ui, WG_FONT_TITLE));
    wg_label(ui, wg_cut_left(&heading, heading.w / 2), WG_STYLE(TITLE, TEXT, LEFT), "What if");
    if (panel->filter[0] != '\0') {
        wg_label(ui, heading, WG_STYLE(BODY, ACCENT, RIGHT), "Names with \"%s\"", panel->filter);
    }
    wg_paragraph(ui, &sheet, WG_STYLE(SMALL, FAINT_TEXT, LEFT),
                 "Change the workload or the machine, and run it beside the present run. Type "
                 "letters to find a name, and digits to set its value. Left halves, and Right "
                 "doubles.");
    wg_cut_top(&sheet, wg_px(ui, GAP));
    const WgRect footer =
        wg_cut_bottom(&sheet, 3 * wg_line_height(ui, WG_FONT_BODY) + wg_px(ui, GAP + 1));
    draw_rows(ui, viewer, sheet);
    draw_footer(ui, viewer, footer);
}
