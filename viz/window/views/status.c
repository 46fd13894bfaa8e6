/* The line under the timelines: the held block, or else what the axis means. */
#include "viz/window/views/views.h"

static WgText say_place(const WgScene *scene, size_t side, uint32_t block) {
    const WgSide *shown = &scene->sides[side];
    const WgBlockSpan *span = wg_side_block(shown, block);
    if (span == NULL) {
        return wg_format("%s", "");
    }
    return wg_format("   %s: SM %u, %s, %s to %s.", wg_scene_side_name(scene, side), span->sm,
                     wg_say_gpc(shown->record.topology.gpc_of_sm[span->sm]).text,
                     wg_say_instant((double)span->start_ns).text,
                     wg_say_instant((double)span->end_ns).text);
}

void wg_view_status(WgUi *ui, const WgViewer *viewer, WgRect area) {
    const uint32_t block = viewer->held_block;
    if (block != WG_NO_BLOCK) {
        wg_label(ui, area, WG_STYLE(SMALL, TEXT, LEFT), "Holding block %u.%s%s", block,
                 say_place(&viewer->scene, 0, block).text,
                 say_place(&viewer->scene, 1, block).text);
    } else if (wg_scene_is_placed(&viewer->scene)) {
        wg_label(ui, area, WG_STYLE(SMALL, FAINT_TEXT, LEFT),
                 "The axis counts from each kernel's first warp. A duration also includes launch "
                 "overhead, which has no bar.");
    }
}
