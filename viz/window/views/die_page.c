/* The Die page: both sides' dies at the cursor, above their timelines. */
#include "viz/window/views/views.h"

enum { GAP = 4, STATUS_HEIGHT = 18 };

static const double timeline_share = 0.47;

static void draw(WgUi *ui, WgViewer *viewer, WgRect area) {
    const int32_t gap = wg_px(ui, GAP);
    WgRect lower = wg_cut_bottom(&area, (int32_t)(timeline_share * area.h));
    wg_cut_bottom(&area, gap);
    const int32_t die_width = (area.w - gap) / 2;
    wg_view_die(ui, viewer, 0, wg_cut_left(&area, die_width));
    wg_view_die(ui, viewer, 1, wg_cut_right(&area, die_width));

    wg_panel(ui, lower, WG_INK_PANEL);
    if (viewer->hiding != WG_HIDE_NOTHING) {
        wg_message(ui, lower, "Predict first", "The lesson then reveals the timelines.");
        return;
    }
    lower = wg_rect_inset(lower, wg_px(ui, 10), wg_px(ui, 1));
    wg_cut_top(&lower, gap);
    wg_view_status(ui, viewer, wg_cut_bottom(&lower, wg_px(ui, STATUS_HEIGHT)));
    wg_view_timelines(ui, viewer, lower);
}

static void explain(const WgViewer *viewer, WgLegend *legend) {
    const WgTheme theme = legend->theme;
    const WgColour hue = wg_block_colour(theme, 0, 0);
    const WgColour waves[] = {hue, wg_block_colour(theme, 1, 0), wg_block_colour(theme, 2, 0),
                              wg_block_colour(theme, 3, 0)};
    const WgColour shades[] = {hue, wg_block_colour(theme, 0, 1), wg_block_colour(theme, 0, 2)};
    const WgColour fades[] = {wg_faded(theme, hue, 0), wg_faded(theme, hue, 0.5), hue};
    wg_legend_add_several(legend, waves, WG_COUNT(waves), "Wave 1 to 4",
                          wg_format("A block's hue is its wave: its index divided by the %u blocks "
                                    "that the SMs have room for. The hues repeat.",
                                    viewer->scene.wave_size)
                              .text);
    wg_legend_add_several(legend, shades, WG_COUNT(shades), "Blocks of one SM",
                          "Shades tell apart the blocks that share an SM.");
    wg_legend_add(legend, fades[0], "Warp not running",
                  "Its block is resident, but this warp has exited or has yet to start.");
    wg_legend_add(legend, wg_ink(theme, WG_INK_FREE_SLOT), "Free slot",
                  "No warp is in this slot at the cursor.");
}

const WgPage wg_die_page = {.draw = draw, .legend = explain};
