/* The real window: SDL's events in, painted frames out. */
#ifndef WG_WINDOW_DISPLAY_H
#define WG_WINDOW_DISPLAY_H

#include "viz/window/screen.h"

typedef struct {
    int32_t width, height;   /* 0 to suit the desktop */
    const char *description; /* a file to keep up to date with wg_canvas_describe, or NULL */
} WgDisplayOptions;

/* Returns when the user closes the window. WG_UNAVAILABLE if there is no display. */
WgStatus wg_display_run(WgScreen *screen, WgViewer *viewer, WgDisplayOptions options,
                        WgError *error);

#endif
