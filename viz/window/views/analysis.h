/* The parts of the Analysis page. Each draws into the inside of its panel. */
#ifndef WG_WINDOW_VIEWS_ANALYSIS_H
#define WG_WINDOW_VIEWS_ANALYSIS_H

#include "viz/report/analysis.h"
#include "viz/window/views/views.h"

void wg_view_stall_shares(WgUi *ui, const WgAnalysis *analysis, WgRect area);
void wg_view_unit_use(WgUi *ui, const WgAnalysis *analysis, WgRect area);
void wg_view_memory_flow(WgUi *ui, const WgAnalysis *analysis, WgRect area);
void wg_view_occupancy_curves(WgUi *ui, const WgAnalysis *analysis, WgRect area);

/* `measured_ns` is a card's duration for the same work, or 0. */
void wg_view_roofline(WgUi *ui, const WgAnalysis *analysis, double measured_ns, WgRect area);

/* Faint for an idle unit, and strong for one at its peak. */
static inline WgColour wg_use_colour(WgTheme theme, double use) {
    return wg_blend(wg_ink(theme, WG_INK_RULE), wg_ink(theme, WG_INK_WORK),
                    (uint32_t)(WG_CLAMP(use, 0, 1) * WG_OPAQUE));
}

/* The kernel's own place on a chart, with a rim that sets it off from a curve. */
static inline WgRect wg_plot_point(WgUi *ui, WgPoint at, WgInk ink) {
    const int32_t radius = wg_px(ui, 4), rim = wg_px(ui, 1);
    const WgRect dot = {at.x - radius, at.y - radius, 2 * radius, 2 * radius};
    wg_panel(ui, wg_rect_inset(dot, -rim, -rim), WG_INK_PANEL);
    wg_panel(ui, dot, ink);
    return wg_rect_inset(dot, -radius, -radius);
}

#endif
