/* The window's command line. */
#ifndef WG_WINDOW_OPTIONS_H
#define WG_WINDOW_OPTIONS_H

#include "viz/window/display.h"

#define WG_WINDOW_USAGE                                                                       \
    "usage: warpglass-window [--screenshot FILE.png] [--size WxH] [--theme dark|light] "      \
    "[--text PERCENT] [--describe FILE] [--lesson NAME [--step N] [--reveal]] [--view TEXT] " \
    "[--measure-word WORD]... [OPTIONS OF A VIEW] [A.wgr [B.wgr]]"

typedef struct {
    const char *records[WG_SIDES]; /* either may be NULL */
    const char *screenshot;        /* NULL to open a window */
    WgDisplayOptions display;
    WgViewState state;
    WgWords program;    /* of which the first record is a run; may be empty */
    const char *lesson; /* or NULL */
    uint32_t step;
    bool reveal;
    uint32_t text_percent;
    WgTheme theme;
    bool help;
} WgWindowOptions;

WgStatus wg_window_options_parse(WgWindowOptions *options, int argc, char *const *argv,
                                 WgError *error);

#endif
