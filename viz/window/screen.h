/* Arranges the views into one frame. Needs no window. */
#ifndef WG_WINDOW_SCREEN_H
#define WG_WINDOW_SCREEN_H

#include "viz/window/ui.h"
#include "viz/window/viewer.h"

/* The layout is drawn for this size, and grows or shrinks with the frame. */
enum { WG_BASE_WIDTH = 1280, WG_BASE_HEIGHT = 720 };
enum { WG_LEAST_WIDTH = 960, WG_LEAST_HEIGHT = 540, WG_LARGEST_SIDE = 8192 };

typedef struct {
    WgFonts *fonts;
    WgRect bounds;
    double scale;
    uint32_t text_percent; /* the viewer's, as of the last frame; all else scales with the text */
    WgPointer pointer;
    WgCanvas canvas;
} WgScreen;

/* Close the screen whatever the status, and resize it before use. */
WgStatus wg_screen_open(WgScreen *screen, WgError *error);
void wg_screen_close(WgScreen *screen);
WgStatus wg_screen_resize(WgScreen *screen, int32_t width, int32_t height, WgError *error);

/* Hands the pointer's state to the views, and uses up its click and wheel. */
void wg_screen_point(WgScreen *screen, WgViewer *viewer);

/* Does the same, then fills the canvas. */
WgStatus wg_screen_lay_out(WgScreen *screen, WgViewer *viewer, WgError *error);

#endif
