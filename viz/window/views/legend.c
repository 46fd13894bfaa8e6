/* What the colours mean. */
#include "viz/window/views/views.h"

enum { ROW_HEIGHT = 18, SWATCH = 10, SWATCHES_WIDTH = 40, ROWS = 7 };

static void draw_entry(WgUi *ui, WgRect *rest, const WgColour *colours, size_t count,
                       const char *meaning, const char *hint) {
    WgRect row = wg_cut_top(rest, wg_px(ui, ROW_HEIGHT));
    wg_hint(ui, row, "%s", hint);
    WgRect swatches = wg_cut_left(&row, wg_px(ui, SWATCHES_WIDTH));
    for (size_t i = 0; i < count; i++) {
        const WgRect place = wg_cut_left(&swatches, wg_px(ui, SWATCH + 1));
        const WgRect swatch = wg_rect_centred(place, wg_px(ui, SWATCH), wg_px(ui, SWATCH));
        wg_fill(ui, wg_rect_inset(swatch, -1, -1), WG_INK_RULE);
        wg_fill_colour(ui, swatch, colours[i]);
    }
    wg_label(ui, row, WG_STYLE(SMALL, TEXT, LEFT), "%s", meaning);
}

static void draw_waves(WgUi *ui, const WgScene *scene, WgRect row) {
    wg_hint(ui, row,
            "A block's hue is its wave: its index divided by the %u blocks that the SMs have room "
            "for. The hues repeat.",
            scene->wave_size);
    wg_label(ui, wg_cut_left(&row, wg_px(ui, SWATCHES_WIDTH)), WG_STYLE(SMALL, TEXT, LEFT), "Wave");
    const int32_t width = row.w / WG_WAVE_HUES;
    for (uint32_t wave = 0; wave < WG_WAVE_HUES; wave++) {
        WgRect chip = wg_rect_inset(wg_cut_left(&row, width), 0, wg_px(ui, 1));
        chip.w -= wg_px(ui, 2);
        wg_panel(ui, chip, (WgInk)(WG_INK_WAVE_1 + wave));
        wg_label(ui, chip, WG_STYLE(SMALL, SHADE, CENTRE), "%u, %u", wave + 1,
                 wave + 1 + WG_WAVE_HUES);
    }
}

void wg_view_legend(WgUi *ui, const WgViewer *viewer, WgRect *rest) {
    const char *anatomy = "A cell is a warp slot, a row of cells a sub-core, and four rows an SM.";
    const int32_t margin = wg_px(ui, 6);
    const int32_t height = ROWS * wg_px(ui, ROW_HEIGHT) + 3 * margin +
                           wg_paragraph_height(ui, rest->w - 2 * margin, WG_FONT_SMALL, anatomy);
    WgRect area = wg_rect_inset(wg_cut_bottom(rest, height), margin, 0);
    wg_fill(ui, wg_cut_top(&area, wg_px(ui, 1)), WG_INK_RULE);
    wg_cut_top(&area, margin);
    wg_label(ui, wg_cut_top(&area, wg_px(ui, ROW_HEIGHT)), WG_STYLE(SMALL, FAINT_TEXT, LEFT),
             "LEGEND");
    draw_waves(ui, &viewer->scene, wg_cut_top(&area, wg_px(ui, ROW_HEIGHT)));

    const WgTheme theme = ui->theme;
    const WgColour hue = wg_block_colour(theme, 0, 0);
    const WgColour shades[] = {hue, wg_block_colour(theme, 0, 1), wg_block_colour(theme, 0, 2)};
    const WgColour fades[] = {wg_faded(theme, hue, 0), wg_faded(theme, hue, 0.5), hue};
    const WgColour free_slot = wg_ink(theme, WG_INK_FREE_SLOT);
    const WgColour mark = wg_ink(theme, WG_INK_MARK);
    draw_entry(ui, &area, shades, WG_COUNT(shades), "Blocks of one SM",
               "Shades tell apart the blocks that share an SM.");
    draw_entry(ui, &area, fades, 1, "Warp not running",
               "Its block is resident, but this warp has exited or has yet to start.");
    draw_entry(ui, &area, &free_slot, 1, "Free slot", "No warp is in this slot at the cursor.");
    draw_entry(ui, &area, &mark, 1, "Hovered or held",
               "One block, on both sides. Its SM stays outlined when it is not resident.");
    draw_entry(ui, &area, fades, WG_COUNT(fades), "Merged bars: how full",
               "Bars too small to draw merge into one with the newest block's hue. It is fainter "
               "where the SM holds fewer blocks than it could. Shift and the wheel part them.");
    wg_cut_top(&area, margin / 2);
    wg_paragraph(ui, &area, WG_STYLE(SMALL, FAINT_TEXT, LEFT), anatomy);
}
