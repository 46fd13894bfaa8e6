/* The window's command line. */
#ifndef WG_WINDOW_OPTIONS_H
#define WG_WINDOW_OPTIONS_H

#include "viz/window/display.h"

#define WG_WINDOW_USAGE                                                             \
    "usage: warpglass-window [--screenshot FILE.png] [--size WxH] [--at FRACTION] " \
    "[--theme dark|light] [--describe FILE] A.wgr [B.wgr]"

typedef struct {
    const char *records[WG_SIDES]; /* the second may be NULL */
    const char *screenshot;        /* NULL to open a window */
    WgDisplayOptions display;
    double at; /* negative if not given */
    WgTheme theme;
    bool help;
} WgWindowOptions;

WgStatus wg_window_options_parse(WgWindowOptions *options, int argc, char *const *argv,
                                 WgError *error);

#endif
