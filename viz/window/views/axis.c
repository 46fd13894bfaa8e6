/* The time axis, with the cursor's handle on it. Dragging along it scrubs. */
#include "viz/window/views/views.h"

#include <math.h>

enum { TICK_SPACING = 90, TICK_LENGTH = 3 };

/* 1, 2 or 5 times a power of ten. */
static double round_step(double least) {
    const double power = pow(10, floor(log10(fmax(least, 1))));
    const double multiples[] = {1, 2, 5};
    for (size_t i = 0; i < WG_COUNT(multiples); i++) {
        if (multiples[i] * power >= least) {
            return multiples[i] * power;
        }
    }
    return 10 * power;
}

/* A box of this width centred on the time, as far as the axis allows. */
static WgRect box_at(const WgViewer *viewer, WgRect axis, double time_ns, int32_t width) {
    const int32_t left = wg_range_pixel(&viewer->time, time_ns, axis.w) - width / 2;
    return (WgRect){axis.x + WG_CLAMP(left, 0, axis.w - width), axis.y, width, axis.h};
}

static void draw_ticks(WgUi *ui, const WgViewer *viewer, WgRect axis, WgRect handle) {
    const WgRange *time = &viewer->time;
    const int32_t most = WG_MAX(axis.w / wg_px(ui, TICK_SPACING), 1);
    const double step = round_step(time->length / most);
    const int32_t decimals = WG_MAX(3 - (int32_t)floor(log10(step) + 0.01), 0);
    const double first = ceil(time->from / step);
    int32_t used = axis.x;
    for (int32_t i = 0; i <= most && (first + i) * step <= time->from + time->length; i++) {
        const double tick_ns = (first + i) * step;
        WgRect tick = box_at(viewer, axis, tick_ns, wg_px(ui, 1));
        wg_fill(ui, wg_cut_top(&tick, wg_px(ui, TICK_LENGTH)), WG_INK_FAINT_TEXT);
        wg_fill(ui, wg_cut_bottom(&tick, wg_px(ui, TICK_LENGTH)), WG_INK_FAINT_TEXT);

        const WgText label = wg_format("%.*f µs", decimals, tick_ns / 1e3);
        const WgRect box =
            box_at(viewer, axis, tick_ns, wg_text_width(ui->fonts, WG_FONT_SMALL, label.text));
        if (box.x >= used && wg_rect_is_empty(wg_rect_overlap(box, handle))) {
            wg_label(ui, box, WG_STYLE(SMALL, FAINT_TEXT, CENTRE), "%s", label.text);
            used = box.x + box.w;
        }
    }
}

void wg_view_axis(WgUi *ui, WgViewer *viewer, WgRect area) {
    if (!wg_scene_is_placed(&viewer->scene)) {
        return;
    }
    const WgRange *time = &viewer->time;
    wg_region(ui, area, "axis");
    wg_hint(ui, area, "Drag to move the cursor. The wheel zooms.");
    if (wg_dragged(ui, area)) {
        const int32_t pixel = WG_CLAMP(ui->pointer.at.x - area.x, 0, area.w);
        wg_viewer_seek(viewer, wg_range_value(time, pixel, area.w));
    }
    WgRect handle = {0};
    if (viewer->cursor_ns >= time->from && viewer->cursor_ns <= time->from + time->length) {
        const WgText now = wg_say_instant(viewer->cursor_ns);
        handle = box_at(viewer, area, viewer->cursor_ns,
                        wg_text_width(ui->fonts, WG_FONT_SMALL, now.text) + wg_px(ui, 14));
        wg_fill(ui, box_at(viewer, area, viewer->cursor_ns, wg_px(ui, 2)), WG_INK_CURSOR);
        wg_panel(ui, wg_rect_inset(handle, 0, wg_px(ui, TICK_LENGTH)), WG_INK_CURSOR);
        wg_label(ui, handle, WG_STYLE(SMALL, ON_ACCENT, CENTRE), "%s", now.text);
    }
    draw_ticks(ui, viewer, area, handle);
}
