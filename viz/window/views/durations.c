/* Each side's kernel duration with what qualifies it, and the error between the two. */
#include "viz/window/views/views.h"

#include <string.h>

static void draw_spread(WgUi *ui, const WgSide *side, WgRect *rest) {
    const WgTextStyle style = WG_STYLE(SMALL, FAINT_TEXT, LEFT);
    const WgKernelRecord *kernel = side->kernel;
    if (kernel->placed_blocks == 0 && kernel->probed_duration_ns > 0) {
        wg_hint(ui, *rest,
                "A kernel launched it, so only a probe in it could time it: from its first warp's "
                "start to its last warp's end.");
        wg_line(ui, rest, style, "one run, by a probe");
        return;
    }
    const bool by_events = strcmp(side->record.timer, "events") == 0;
    wg_hint(ui, *rest,
            "The median of %u runs of the untouched kernel, timed by %s. The middle half of them "
            "lie within %s. The bars come from a separate run with a probe in the kernel.",
            side->record.repeats, by_events ? "CUDA events, which add microseconds" : "CUPTI",
            wg_say_duration(kernel->spread_ns).text);
    wg_line(ui, rest, style, "median of %u, by %s", side->record.repeats,
            by_events ? "events" : "CUPTI");
    wg_line(ui, rest, style, "%s to %s", wg_say_duration(kernel->fastest_ns).text,
            wg_say_duration(kernel->slowest_ns).text);
}

void wg_view_duration(WgUi *ui, const WgScene *scene, size_t side, WgRect area) {
    const WgSide *shown = &scene->sides[side];
    const WgKernelRecord *kernel = shown->kernel;
    const WgTextStyle note = WG_STYLE(SMALL, FAINT_TEXT, LEFT);
    wg_hint(ui, area,
            "The kernel's duration as CUPTI counts it, launch overhead included. The bars span "
            "only from the first warp's start to the last warp's end.");
    wg_cut_top(&area, wg_px(ui, 3));
    wg_line(ui, &area, WG_STYLE(STRONG, TEXT, LEFT), "%s", wg_scene_side_name(scene, side));
    if (kernel == NULL || kernel->duration_ns <= 0) {
        wg_line(ui, &area, WG_STYLE(BODY, FAINT_TEXT, LEFT), "%s",
                shown->present ? "not timed" : "no record");
        return;
    }
    wg_line(ui, &area, WG_STYLE(TITLE, ACCENT, LEFT), "%s",
            wg_say_duration(kernel->duration_ns).text);
    if (shown->record.source == WG_SOURCE_GPU) {
        draw_spread(ui, shown, &area);
    } else {
        wg_line(ui, &area, note, "%s cycles", wg_format_count(kernel->cycles).text);
    }
    if (shown->tracks.sms == NULL) {
        return;
    }
    wg_line(ui, &area, note, "bars span %s", wg_say_duration(shown->tracks.end_ns).text);
    if (shown->record.source == WG_SOURCE_GPU) {
        wg_line(ui, &area, note, "of a %s probed run",
                kernel->probed_duration_ns > 0 ? wg_say_duration(kernel->probed_duration_ns).text
                                               : "separate");
    }
}

void wg_view_error(WgUi *ui, const WgScene *scene, WgRect area) {
    if (!scene->comparable || !scene->comparison.is_timed) {
        return;
    }
    const bool is_error = wg_scene_shows_error(scene);
    const WgText text =
        wg_format("%s %+.1f%%", is_error ? "Error" : "Difference", 100 * scene->comparison.error);
    area.w = WG_MIN(area.w, wg_text_width(ui->fonts, WG_FONT_STRONG, text.text) + wg_px(ui, 16));
    wg_panel(ui, area, WG_INK_SELECTION);
    wg_label(ui, area, WG_STYLE(STRONG, TEXT, CENTRE), "%s", text.text);
    wg_hint(ui, area, "The upper duration less the lower, as a share of the lower.");
}
