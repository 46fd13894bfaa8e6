/* Two ranked bar charts: the reasons for which warps wait, and the units that work hardest. */
#include "viz/window/views/analysis.h"

#include <math.h>

#define LEAST_SHOWN 0.005

enum { SHARE_WIDTH = 36, LEAST_ROW_HEIGHT = 19, MOST_ROW_HEIGHT = 29, WANTED_ROWS = 7 };

/* A name and its share, over a bar of that length. */
static void draw_bar(WgUi *ui, WgRect row, const char *name, double share, WgColour colour) {
    row = wg_rect_centred(row, row.w, WG_MIN(row.h - 1, wg_px(ui, MOST_ROW_HEIGHT - 5)));
    WgRect bar = wg_cut_bottom(&row, row.h - wg_font_height(ui->fonts, WG_FONT_SMALL) - 1);
    wg_fill(ui, bar, WG_INK_GROUP);
    bar.w = (int32_t)ceil(bar.w * share);
    wg_fill_colour(ui, bar, colour);
    wg_label(ui, wg_cut_right(&row, wg_px(ui, SHARE_WIDTH)), WG_STYLE(SMALL, TEXT, RIGHT), "%.0f%%",
             100 * share);
    wg_label(ui, row, WG_STYLE(SMALL, TEXT, LEFT), "%s", name);
}

/* Rows are packed only where that is the way to show the first few. */
static int32_t row_height(const WgUi *ui, WgRect area) {
    return WG_CLAMP(area.h / WANTED_ROWS, wg_px(ui, LEAST_ROW_HEIGHT), wg_px(ui, MOST_ROW_HEIGHT));
}

void wg_view_stall_shares(WgUi *ui, const WgAnalysis *analysis, WgRect area) {
    const WgCounters *counters = &analysis->kernel->counters;
    WgStall ranked[WG_STALL_COUNT];
    wg_rank_stalls(counters, ranked);
    const int32_t height = row_height(ui, area);
    double rest = 1;
    for (uint32_t rank = 0; rank < WG_STALL_COUNT && counters->stall_cycles[ranked[rank]] > 0;
         rank++) {
        const WgRect row = wg_cut_top(&area, height);
        const WgCounterInfo *reason = &wg_stall_info[ranked[rank]];
        const double share = wg_stall_share(counters, ranked[rank]);
        if ((area.h < height || share < LEAST_SHOWN) && rest - share > 1e-9) {
            draw_bar(ui, row, "all other reasons", rest, wg_ink(ui->theme, WG_INK_FAINT_TEXT));
            wg_hint(ui, row, "The largest of these is %s, with %.1f%%: %s.", reason->name,
                    100 * share, reason->help);
            return;
        }
        const WgText explained = wg_format("%s: %s", reason->name, reason->help);
        const bool fits = wg_text_width(ui->fonts, WG_FONT_SMALL, explained.text) <=
                          row.w - wg_px(ui, SHARE_WIDTH);
        draw_bar(ui, row, fits ? explained.text : reason->name, share,
                 wg_stall_colour(ui->theme, ranked[rank]));
        wg_hint(ui, row, "%s. That is %.1f%% of the warps' time, or %s cycles.", explained.text,
                100 * share, wg_format_count(counters->stall_cycles[ranked[rank]]).text);
        rest -= share;
    }
}

void wg_view_unit_use(WgUi *ui, const WgAnalysis *analysis, WgRect area) {
    WgAnalysis unlisted = *analysis;
    const int32_t height = row_height(ui, area);
    for (WgUnit unit = wg_busiest_unit(&unlisted);
         unlisted.use[unit] >= LEAST_SHOWN && area.h >= height; unit = wg_busiest_unit(&unlisted)) {
        const WgRect row = wg_cut_top(&area, height);
        const WgUnitInfo *info = &wg_unit_info[unit];
        const double use = analysis->use[unit];
        draw_bar(ui, row, info->name, use, wg_ink(ui->theme, WG_INK_WORK));
        wg_hint(ui, row, "The kernel used %.0f%% of the peak of %s%s. If this is the limit: %s",
                100 * use, info->name, info->is_in_sm ? ", on the SMs that had work" : "",
                info->remedy);
        unlisted.use[unit] = 0;
    }
}
