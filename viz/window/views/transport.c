/* Play, step, speed and the slider over the whole kernel. */
#include "viz/window/views/views.h"

enum { BUTTON_WIDTH = 28, BUTTON_GAP = 3, GROUP_GAP = 8, ROW_HEIGHT = 24, MARGIN = 4 };

/* In a narrower bar the slider takes a row of its own. */
enum { ONE_ROW_WIDTH = 940, SLIDER_HEIGHT = 14, CLOCK_WIDTH = 104 };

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
    WgRect play = next_button(ui, viewer, rest, 66, WG_ACTION_PLAY, "");
    wg_cut_left(&play, wg_px(ui, 3));
    draw_icon(ui, wg_cut_left(&play, wg_px(ui, 17)), viewer->playing ? "| |" : ">");
    wg_label(ui, play, WG_STYLE(BODY, TEXT, LEFT), "%s", viewer->playing ? "Pause" : "Play");
    draw_icon(ui, next_button(ui, viewer, rest, BUTTON_WIDTH, WG_ACTION_STEP_FORWARD, ""), "| >");
    draw_icon(ui, next_button(ui, viewer, rest, BUTTON_WIDTH, WG_ACTION_TO_END, ""), ">>|");
}

static void draw_speed(WgUi *ui, WgViewer *viewer, WgRect *rest) {
    next_button(ui, viewer, rest, 20, WG_ACTION_SLOWER, "−");
    const WgRect box = wg_cut_left(rest, wg_px(ui, 80));
    const double rate_ns = wg_viewer_play_rate(viewer);
    const double cycles = rate_ns / wg_viewer_time_of(viewer, 1);
    const WgText rate = wg_viewer_counts_cycles(viewer) && cycles < 1000
                            ? wg_format("%.0f cycle%s", cycles, cycles < 1.5 ? "" : "s")
                            : wg_say_duration(rate_ns);
    wg_label(ui, box, WG_STYLE(SMALL, FAINT_TEXT, CENTRE), "%s/s", rate.text);
    wg_hint(ui, box, "A second of play shows %s of the kernel.", rate.text);
    next_button(ui, viewer, rest, 20, WG_ACTION_FASTER, "+");
}

/* These send the live model to an event. */
static void draw_event_buttons(WgUi *ui, WgViewer *viewer, WgRect *rest) {
    const WgText line = viewer->breakpoint == 0
                            ? wg_format("Line")
                            : wg_format("Line %u", wg_viewer_breakpoint_line(viewer));
    const struct {
        WgAction action;
        const char *label;
    } buttons[] = {{WG_ACTION_INSTRUCTION, "Instr."},
                   {WG_ACTION_BARRIER, "Barrier"},
                   {WG_ACTION_DISPATCH, "Block"},
                   {WG_ACTION_BREAKPOINT, line.text}};
    wg_label(ui, wg_cut_left(rest, wg_px(ui, 30)), WG_STYLE(SMALL, FAINT_TEXT, LEFT), "Next");
    for (size_t i = 0; i < WG_COUNT(buttons); i++) {
        const double width = wg_text_width(ui->fonts, WG_FONT_BODY, buttons[i].label) / ui->scale;
        next_button(ui, viewer, rest, width + 10, buttons[i].action, buttons[i].label);
    }
}

static void draw_clock(WgUi *ui, const WgViewer *viewer, WgRect area) {
    const WgText time = wg_format("t = %s", wg_say_instant(viewer->cursor_ns).text);
    const WgText cycle = wg_format("cycle %s", wg_format_count(wg_viewer_cycle(viewer)).text);
    const bool counts = wg_viewer_counts_cycles(viewer);
    wg_hint(ui, area, "The cursor, counted from the start of the kernel's first block.");
    area = wg_rect_inset(area, 0, -wg_px(ui, MARGIN));
    wg_label(ui, wg_cut_bottom(&area, wg_font_height(ui->fonts, WG_FONT_SMALL)),
             WG_STYLE(SMALL, FAINT_TEXT, RIGHT), "%s", counts ? time.text : cycle.text);
    wg_label(ui, area, WG_STYLE(BODY, TEXT, RIGHT), "%s", counts ? cycle.text : time.text);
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
    wg_hint(ui, area, "Drag to move the cursor, back or forwards.");
    const double progress = wg_tracking_progress(viewer);
    if (progress >= 0) {
        const WgRect done = {rail.x, rail.y, (int32_t)(progress * rail.w), rail.h};
        wg_region(ui, rail, "progress");
        wg_panel(ui, done, WG_INK_ACCENT);
        wg_hint(ui, area, "The model has come this far. Escape stops it.");
    }
    const int32_t x = area.x + wg_range_pixel(&whole, viewer->cursor_ns, rail.w);
    wg_panel(ui, wg_rect_inset((WgRect){x, area.y, knob, area.h}, 0, area.h / 8), WG_INK_CURSOR);
}

void wg_view_transport(WgUi *ui, WgViewer *viewer, WgRect *rest) {
    const int32_t gap = wg_px(ui, GROUP_GAP);
    const bool is_live = wg_tracking_obstacle(viewer) == NULL;
    const int32_t slider_height =
        is_live && rest->w < wg_px(ui, ONE_ROW_WIDTH) ? wg_px(ui, SLIDER_HEIGHT) : 0;
    WgRect area = wg_cut_bottom(rest, wg_px(ui, ROW_HEIGHT + 2 * MARGIN) + slider_height);
    wg_cut_bottom(rest, wg_px(ui, BUTTON_GAP));
    wg_panel(ui, area, WG_INK_PANEL);
    area = wg_rect_inset(area, wg_px(ui, MARGIN + 2), wg_px(ui, MARGIN));
    if (!wg_scene_is_placed(&viewer->scene) && viewer->moment == NULL) {
        wg_label(ui, area, WG_STYLE(BODY, FAINT_TEXT, LEFT), "Nothing to play without placement");
        return;
    }
    WgRect slider = wg_cut_top(&area, slider_height);
    slider.y -= wg_px(ui, 2);
    draw_motion_buttons(ui, viewer, &area);
    wg_cut_left(&area, gap);
    draw_speed(ui, viewer, &area);
    wg_cut_left(&area, gap);
    if (is_live) {
        draw_event_buttons(ui, viewer, &area);
    }
    const WgText longest = wg_format("cycle %s", wg_format_count(wg_viewer_cycle(viewer)).text);
    draw_clock(ui, viewer,
               wg_cut_right(&area, WG_MAX(wg_px(ui, CLOCK_WIDTH),
                                          wg_text_width(ui->fonts, WG_FONT_BODY, longest.text))));
    draw_slider(ui, viewer, slider_height > 0 ? slider : wg_rect_inset(area, gap / 2, 0));
}
