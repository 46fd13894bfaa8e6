/* The panel at the left: the lists of kernels and workloads or the open lesson, and the window's
 * own buttons. */
#include "viz/window/views/views.h"

#include <math.h>

enum { GAP = 6, LIST_WIDTH = 194, LESSON_WIDTH = 290, NAME_HEIGHT = 30, BUTTON_HEIGHT = 24 };

/* A run does not say how far it is, so a bar sweeps and the seconds count. */
static void draw_progress(WgUi *ui, const WgViewer *viewer, WgRect area) {
    wg_hint(ui, area, "Escape cancels the run.");
    WgRect rail = wg_cut_bottom(&area, wg_px(ui, 3));
    wg_label(ui, area, WG_STYLE(BODY, ACCENT, LEFT), "%s: %.1f s",
             viewer->request.errand == WG_ERRAND_MEASURE ? "Measuring" : "Simulating",
             viewer->running_seconds);
    wg_fill(ui, rail, WG_INK_CONTROL);
    const int32_t width = rail.w / 4;
    wg_cut_left(&rail, (int32_t)((rail.w - width) * (1 - cos(3 * viewer->running_seconds)) / 2));
    wg_fill(ui, wg_cut_left(&rail, width), WG_INK_ACCENT);
}

static WgRect next_row(const WgUi *ui, WgRect *rest) {
    const WgRect row = wg_cut_bottom(rest, wg_px(ui, BUTTON_HEIGHT));
    wg_cut_bottom(rest, wg_px(ui, GAP - 2));
    return row;
}

static void draw_window_buttons(WgUi *ui, WgViewer *viewer, WgRect row) {
    const int32_t gap = wg_px(ui, 3);
    const int32_t narrow = wg_px(ui, 30);
    const int32_t wide = (row.w - 2 * narrow - 3 * gap) / 2;
    wg_button(ui, viewer, wg_cut_right(&row, wide), WG_ACTION_HELP, "Keys");
    wg_button(ui, viewer, wg_cut_left(&row, wide), WG_ACTION_THEME,
              viewer->theme == WG_THEME_DARK ? "Light" : "Dark");
    row = wg_rect_inset(row, gap, 0);
    wg_button(ui, viewer, wg_cut_left(&row, narrow), WG_ACTION_SMALLER, "A−");
    wg_button(ui, viewer, wg_cut_right(&row, narrow), WG_ACTION_LARGER, "A+");
}

void wg_view_sidebar(WgUi *ui, WgViewer *viewer, WgRect *rest) {
    const int32_t gap = wg_px(ui, GAP);
    if (viewer->is_list_hidden && !viewer->is_running && !viewer->course.is_open) {
        return;
    }
    WgRect area = wg_cut_left(rest, wg_px(ui, viewer->course.is_open ? LESSON_WIDTH : LIST_WIDTH));
    wg_fill(ui, area, WG_INK_PANEL);
    area = wg_rect_inset(area, gap, gap);
    const WgRect name = wg_rect_inset(wg_cut_top(&area, wg_px(ui, NAME_HEIGHT)), gap, 0);
    if (viewer->is_running) {
        draw_progress(ui, viewer, name);
    } else {
        wg_label(ui, name, WG_STYLE(TITLE, ACCENT, LEFT), "Warpglass");
    }
    draw_window_buttons(ui, viewer, next_row(ui, &area));
    if (viewer->course.is_open) {
        wg_view_lesson(ui, viewer, area);
        return;
    }
    if (wg_scene_lead(&viewer->scene)->present) {
        wg_button(ui, viewer, next_row(ui, &area), WG_ACTION_MEASURE, "Measure on GPU");
        wg_button(ui, viewer, next_row(ui, &area), WG_ACTION_WHAT_IF, "What if");
    }
    wg_view_kernels(ui, viewer, &area);
    wg_view_workloads(ui, viewer, area);
}
