/* The warp slots of the same SM in the record beside the model, at the same time. */
#include "viz/window/views/sm.h"

static WgRect slot_cell(const WgUi *ui, const WgSide *side, WgRect grid, uint32_t slot) {
    const uint32_t rows = (uint32_t)wg_divide_up(side->record.max_warps_per_sm, WG_SUBCORES);
    return wg_cell(grid, WG_SUBCORES, rows, slot, wg_px(ui, 1));
}

static void draw_block(WgUi *ui, const WgViewer *viewer, uint32_t block, uint32_t lane,
                       WgRect grid) {
    const WgSide *side = wg_other_side(viewer);
    for (uint32_t i = 0; i < side->kernel->warps_per_block; i++) {
        const WgWarpSpan *warp = &wg_block_warps(side->kernel, block)[i];
        if (warp->slot < side->record.max_warps_per_sm &&
            viewer->cursor_ns >= (double)warp->start_ns &&
            viewer->cursor_ns < wg_span_end(warp->start_ns, warp->end_ns)) {
            const WgRect cell = slot_cell(ui, side, grid, warp->slot);
            wg_region(ui, cell, "other slot %u", warp->slot);
            wg_chip(ui, cell, wg_owner_colour(ui->theme, lane), wg_format("%u.%u", block, i).text,
                    NULL);
            wg_hint(ui, cell, "Slot %u held warp %u of block %u from %s to %s.", warp->slot, i,
                    block, wg_say_duration((double)warp->start_ns).text,
                    wg_say_duration((double)warp->end_ns).text);
        }
    }
}

/* Returns the number of blocks. */
static uint32_t draw_slots(WgUi *ui, const WgViewer *viewer, WgRect grid) {
    const WgSide *side = wg_other_side(viewer);
    for (uint32_t slot = 0; slot < side->record.max_warps_per_sm; slot++) {
        const WgRect cell = slot_cell(ui, side, grid, slot);
        wg_fill(ui, cell, WG_INK_GROUP);
        wg_hint(ui, cell, "No warp ran in slot %u, of sub-core %u, at the cursor's time.", slot,
                slot % WG_SUBCORES);
    }
    uint32_t blocks = 0;
    for (uint32_t lane = 0; lane < side->tracks.lane_count; lane++) {
        const WgTrack *track = &side->tracks.sms[viewer->selection.sm].lanes[lane];
        const WgBar *bar = wg_track_at(track, viewer->cursor_ns);
        if (bar != NULL) {
            draw_block(ui, viewer, bar->block, lane, grid);
            blocks++;
        }
    }
    return blocks;
}

void wg_sm_other_side(WgUi *ui, const WgViewer *viewer, WgRect area) {
    const char *limit = "A real GPU cannot show stalls, pipes, register rows or barriers.";
    const WgSide *side = wg_other_side(viewer);
    area = wg_card(ui, area, "other side");
    const WgRect aside = wg_heading(ui, &area, wg_scene_side_name(&viewer->scene, 1),
                                    "The SM with the same id in that record, at the cursor's time: "
                                    "a column for each sub-core and a cell for each warp slot.");
    if (side == NULL || viewer->selection.sm >= side->tracks.sm_count) {
        wg_note(ui, &area, side == NULL ? wg_why_no_other_side(viewer) : "It has no such SM.");
        wg_note(ui, &area, limit);
        return;
    }
    if (side->record.source == WG_SOURCE_GPU) {
        WgRect foot = wg_cut_bottom(&area, wg_paragraph_height(ui, area.w, WG_FONT_SMALL, limit));
        wg_note(ui, &foot, limit);
    }
    const uint32_t blocks = draw_slots(ui, viewer, wg_rect_inset(area, 0, wg_px(ui, 2)));
    wg_fitting(ui, aside, WG_STYLE(SMALL, FAINT_TEXT, RIGHT), wg_say_many(blocks, "block").text,
               NULL);
}
