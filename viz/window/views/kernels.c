/* The list of a program's kernels, each with its launches and its share of their time. */
#include "viz/report/names.h"
#include "viz/window/views/parts.h"
#include "viz/window/views/scroll.h"
#include "viz/window/views/views.h"

enum { HEADING_HEIGHT = 22, MARGIN = 6, PADDING = 3 };

static WgText say_tally(const WgLaunches *launches, const WgKernelTally *tally) {
    const WgText count =
        wg_format("%s launch%s", wg_format_count(tally->count).text, tally->count == 1 ? "" : "es");
    return launches->duration_ns > 0 ? wg_format("%s, %.0f%%", count.text,
                                                 100 * tally->duration_ns / launches->duration_ns)
                                     : count;
}

static void draw_row(WgUi *ui, WgViewer *viewer, size_t kernel, bool is_shown, WgRect row) {
    const WgLaunches *launches = &viewer->scene.launches;
    const WgKernelTally *tally = &launches->kernels[kernel];
    wg_region(ui, row, "kernel %zu", kernel + 1);
    if (is_shown || wg_hovered(ui, row)) {
        wg_panel(ui, row, is_shown ? WG_INK_SELECTION : WG_INK_CONTROL);
    }
    WgRect words = wg_rect_inset(row, wg_px(ui, MARGIN), wg_px(ui, PADDING) / 2);
    wg_line(ui, &words, WG_STYLE(BODY, TEXT, LEFT), "%s", tally->title.text);
    wg_line(ui, &words, WG_STYLE(SMALL, FAINT_TEXT, LEFT), "%s", say_tally(launches, tally).text);
    if (wg_hovered(ui, row)) {
        const char *symbol = wg_scene_lead(&viewer->scene)->record.kernels[tally->first].name;
        wg_hint(ui, row, "%s in all. Click for its next launch.\n%s",
                wg_say_duration(tally->duration_ns).text, wg_kernel_signature(symbol).text);
    }
    if (wg_clicked(ui, row)) {
        wg_viewer_choose_kernel(viewer,
                                is_shown ? wg_next_launch_of(launches, kernel, viewer->scene.kernel)
                                         : tally->first);
    }
}

void wg_view_kernels(WgUi *ui, WgViewer *viewer, WgRect *rest) {
    const WgLaunches *launches = &viewer->scene.launches;
    if (launches->launch_count < 2) {
        return;
    }
    const WgRect heading =
        wg_rect_inset(wg_cut_top(rest, wg_px(ui, HEADING_HEIGHT)), wg_px(ui, MARGIN), 0);
    wg_label(ui, heading, WG_STYLE(SMALL, FAINT_TEXT, LEFT), "KERNELS");
    wg_hint(ui, heading, "Each with its share of all kernels' time. { and } go through them.");
    const size_t launch = viewer->scene.kernel;
    const WgList list = {
        (uint32_t)launches->kernel_count,
        wg_line_height(ui, WG_FONT_BODY) + wg_line_height(ui, WG_FONT_SMALL) + wg_px(ui, PADDING),
        launch < launches->launch_count ? (uint32_t)launches->kernel_of[launch] : WG_NO_ROW, false};
    const int32_t room = WG_MIN(rest->h * 2 / 3 / list.pitch, (int32_t)list.count);
    const WgRows rows =
        wg_scroll(ui, &viewer->kernel_list, list, wg_take_top(ui, rest, room * list.pitch));
    for (uint32_t row = rows.first; row < WG_MIN(rows.end, list.count); row++) {
        draw_row(ui, viewer, row, row == list.followed, wg_row(&rows, row));
    }
}
