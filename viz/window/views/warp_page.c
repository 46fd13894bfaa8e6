#include "viz/window/views/views.h"

static void draw(WgUi *ui, WgViewer *viewer, WgRect area) {
    (void)viewer;
    wg_panel(ui, area, WG_INK_PANEL);
}

const WgPage wg_warp_page = {.draw = draw, .needs_moment = true};
