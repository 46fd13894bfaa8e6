/* Widgets that act on the viewer. A button performs an action, so each has a key too. */
#ifndef WG_WINDOW_CONTROLS_H
#define WG_WINDOW_CONTROLS_H

#include "viz/window/actions.h"
#include "viz/window/ui.h"

/* With an empty label the caller draws an icon on it. */
void wg_button(WgUi *ui, WgViewer *viewer, WgRect rect, WgAction action, const char *label);

/* Hovering marks the block, and a click holds it or lets it go. */
void wg_offer_block(WgUi *ui, WgViewer *viewer, uint32_t block);

#endif
