/* The line under the timelines: the held block, or else what the axis means, and two buttons. */
#include "viz/window/views/views.h"

static WgText say_place(const WgScene *scene, size_t side, uint32_t block, bool is_brief) {
    const WgSide *shown = &scene->sides[side];
    const WgBlockSpan *span = wg_side_block(shown, block);
    if (span == NULL) {
        return wg_format("%s", "");
    }
    const WgText detail = wg_format(
        ", %s, %s to %s", wg_say_gpc(shown->record.topology.gpc_of_sm[span->sm]).text,
        wg_say_instant((double)span->start_ns).text, wg_say_instant((double)span->end_ns).text);
    return wg_format("   %s: SM %u%s.", wg_scene_side_name(scene, side), span->sm,
                     is_brief ? "" : detail.text);
}

static WgText say_held(const WgViewer *viewer, bool is_brief) {
    const uint32_t block = viewer->held_block;
    return wg_format("Holding block %u.%s%s", block,
                     say_place(&viewer->scene, 0, block, is_brief).text,
                     say_place(&viewer->scene, 1, block, is_brief).text);
}

void wg_view_status(WgUi *ui, WgViewer *viewer, WgRect area) {
    const int32_t gap = wg_px(ui, 4);
    area = wg_rect_inset(area, 0, wg_px(ui, 2));
    wg_button(ui, viewer, wg_cut_right(&area, wg_px(ui, 36)), WG_ACTION_FIT, "Fit");
    wg_cut_right(&area, gap);
    const WgText colouring = wg_format("Colour: %s", wg_colouring_name(viewer->colouring));
    const int32_t width = wg_text_width(ui->fonts, WG_FONT_BODY, colouring.text) + 3 * gap;
    wg_button(ui, viewer, wg_cut_right(&area, width), WG_ACTION_COLOURING, colouring.text);
    wg_cut_right(&area, gap);
    if (viewer->held_block != WG_NO_BLOCK) {
        const bool is_brief =
            wg_text_width(ui->fonts, WG_FONT_SMALL, say_held(viewer, false).text) > area.w;
        wg_label(ui, area, WG_STYLE(SMALL, TEXT, LEFT), "%s", say_held(viewer, is_brief).text);
    } else if (wg_scene_is_placed(&viewer->scene)) {
        wg_label(ui, area, WG_STYLE(SMALL, FAINT_TEXT, LEFT),
                 "Bars start at the first warp. A duration also includes launch overhead.");
    }
}
