/* Play, step, speed and the slider over the whole kernel. */
#include "viz/window/views/views.h"

enum { BUTTON_WIDTH = 32, BUTTON_GAP = 3, GROUP_GAP = 14 };

/* An icon is a row of parts: '<' and '>' are arrows, '|' is a bar and ' ' a gap. */
static int32_t part_width(const WgUi *ui, char part) {
    return wg_px(ui, part == '<' || part == '>' ? 8 : 2.6);
}

static void draw_icon(WgUi *ui, WgRect button, const char *parts) {
    int32_t width = 0;
    for (const char *part = parts; *part != '\0'; part++) {
        width += part_width(ui, *part);
    }
    WgRect icon = wg_rect_centred(button, width, wg_px(ui, 12));
    for (const char *part = parts; *part != '\0'; part++) {
        const WgRect box = wg_cut_left(&icon, part_width(ui, *part));
        if (*part == '|') {
            wg_fill(ui, box, WG_INK_TEXT);
        } else if (*part != ' ') {
            wg_shape(ui, *part == '<' ? WG_DRAW_ARROW_LEFT : WG_DRAW_ARROW_RIGHT, box, WG_INK_TEXT);
        }
    }
}

static WgRect next_button(WgUi *ui, WgViewer *viewer, WgRect *rest, double width, WgAction action,
                          const char *label) {
    const WgRect button = wg_cut_left(rest, wg_px(ui, width));
    wg_cut_left(rest, wg_px(ui, BUTTON_GAP));
    wg_button(ui, viewer, button, action, label);
    return button;
}

static void draw_motion_buttons(WgUi *ui, WgViewer *viewer, WgRect *rest) {
    draw_icon(ui, next_button(ui, viewer, rest, BUTTON_WIDTH, WG_ACTION_TO_START, ""), "|<<");
    draw_icon(ui, next_button(ui, viewer, rest, BUTTON_WIDTH, WG_ACTION_STEP_BACK, ""), "< |");
    WgRect play = next_button(ui, viewer, rest, 74, WG_ACTION_PLAY, "");
    wg_cut_left(&play, wg_px(ui, 4));
    draw_icon(ui, wg_cut_left(&play, wg_px(ui, 20)), viewer->playing ? "| |" : ">");
    wg_label(ui, play, WG_STYLE(BODY, TEXT, LEFT), "%s", viewer->playing ? "Pause" : "Play");
    draw_icon(ui, next_button(ui, viewer, rest, BUTTON_WIDTH, WG_ACTION_STEP_FORWARD, ""), "| >");
    draw_icon(ui, next_button(ui, viewer, rest, BUTTON_WIDTH, WG_ACTION_TO_END, ""), ">>|");
}

static void draw_speed(WgUi *ui, WgViewer *viewer, WgRect *rest) {
    next_button(ui, viewer, rest, 26, WG_ACTION_SLOWER, "−");
    const WgRect box = wg_cut_left(rest, wg_px(ui, 84));
    const WgText rate = wg_say_duration(wg_viewer_play_rate(viewer));
    wg_label(ui, box, WG_STYLE(SMALL, FAINT_TEXT, CENTRE), "%s/s", rate.text);
    wg_hint(ui, box, "A second of play shows %s of the kernel.", rate.text);
    next_button(ui, viewer, rest, 26, WG_ACTION_FASTER, "+");
}

/* The thicker stretch is the part that the timelines show. */
static void draw_slider(WgUi *ui, WgViewer *viewer, WgRect area) {
    const int32_t knob = wg_px(ui, 10);
    const WgRect rail = wg_rect_centred(area, area.w - knob, wg_px(ui, 3));
    const WgRange whole = wg_range_whole(viewer->time.limit, 0);
    wg_region(ui, rail, "slider");
    if (wg_dragged(ui, area)) {
        wg_viewer_seek(viewer, wg_range_value(&whole, ui->pointer.at.x - rail.x, rail.w));
    }
    WgRect shown = wg_rect_inset(rail, 0, -wg_px(ui, 2));
    shown.w = wg_range_pixel(&whole, viewer->time.from + viewer->time.length, rail.w);
    wg_cut_left(&shown, wg_range_pixel(&whole, viewer->time.from, rail.w));
    wg_panel(ui, rail, WG_INK_CONTROL);
    wg_panel(ui, shown, WG_INK_RULE);
    const int32_t x = area.x + wg_range_pixel(&whole, viewer->cursor_ns, rail.w);
    wg_panel(ui, wg_rect_inset((WgRect){x, area.y, knob, area.h}, 0, wg_px(ui, 3)), WG_INK_CURSOR);
}

void wg_view_transport(WgUi *ui, WgViewer *viewer, WgRect area) {
    const int32_t gap = wg_px(ui, GROUP_GAP);
    area = wg_rect_inset(area, 0, wg_px(ui, 5));
    if (!wg_scene_is_placed(&viewer->scene)) {
        wg_label(ui, area, WG_STYLE(BODY, FAINT_TEXT, LEFT), "Nothing to play without placement");
        return;
    }
    draw_motion_buttons(ui, viewer, &area);
    wg_cut_left(&area, gap);
    draw_speed(ui, viewer, &area);
    wg_cut_left(&area, gap);
    wg_button(ui, viewer, wg_cut_right(&area, wg_px(ui, 40)), WG_ACTION_FIT, "Fit");
    wg_cut_right(&area, gap);
    wg_label(ui, wg_cut_right(&area, wg_px(ui, 150)), WG_STYLE(STRONG, TEXT, RIGHT), "t = %s",
             wg_say_instant(viewer->cursor_ns).text);
    draw_slider(ui, viewer, area);
}
