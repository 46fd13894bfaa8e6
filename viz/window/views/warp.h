/* The parts of the Warp page. Each shows viewer->moment's warp. */
#ifndef WG_WINDOW_VIEWS_WARP_H
#define WG_WINDOW_VIEWS_WARP_H

#include "viz/window/views/inside.h"

void wg_warp_banner(WgUi *ui, WgViewer *viewer, WgRect *rest);
void wg_warp_source(WgUi *ui, WgViewer *viewer, WgRect area);
void wg_warp_sass(WgUi *ui, WgViewer *viewer, WgRect area);
void wg_warp_registers(WgUi *ui, WgViewer *viewer, WgRect area);
void wg_warp_scoreboards(WgUi *ui, const WgViewer *viewer, WgRect area);
void wg_warp_access(WgUi *ui, WgViewer *viewer, WgRect area);

/* The source line that the warp is on; 0 if none. */
uint32_t wg_current_line(const WgMoment *moment);

static inline void wg_choose_line(WgViewer *viewer, uint32_t line) {
    viewer->pages.chosen_line = line;
    viewer->pages.chosen_at = viewer->moment->chip.cycle;
}

static inline void wg_next_format(WgPageMemory *memory) {
    memory->format = (WgNumberFormat)wg_turn(memory->format, 1, WG_FORMAT_COUNT);
}

static inline void wg_toggle_breakpoint(WgViewer *viewer, uint32_t line) {
    viewer->breakpoint = viewer->breakpoint == line ? 0 : line;
}

#endif
