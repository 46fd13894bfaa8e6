/* The real window on an Xvfb of its own, driven by xdotool. Every wait is on a condition. */
#ifndef WG_TESTS_WINDOW_DESKTOP_H
#define WG_TESTS_WINDOW_DESKTOP_H

#include "tests/window/support/frame.h"
#include "tests/window/support/programs.h"
#include "viz/window/theme.h"

typedef struct {
    int32_t server, window;
    char window_id[WG_NAME_SIZE];
    const char *description, *output, *framebuffer;
    Frame frame; /* as the last wait found it */
} Desktop;

/* Shows the two sample records in a window of 1280x720 at the screen's corner. */
Desktop *desktop_open(const char *program);

/* The same for a view state, with the scratch folder as the working folder. */
Desktop *desktop_open_view(const char *view);

/* The same through `warpglass view`, for one or two source files there. */
Desktop *desktop_open_program(const char *first, const char *second);

/* Asks the window to quit, and fails unless it does so cleanly. */
void desktop_close(Desktop *desktop);

/* Runs xdotool, and returns what it printed until the next call. */
#define XDOTOOL(desktop, ...) desktop_run((desktop), ARGUMENTS("xdotool", __VA_ARGS__))
const char *desktop_run(Desktop *desktop, const char *const *arguments);

void desktop_move(Desktop *desktop, WgPoint point);
void desktop_click(Desktop *desktop, const char *region);

void await_text(Desktop *desktop, const char *words);
void await_no_text(Desktop *desktop, const char *words);
WgRect await_region(Desktop *desktop, const char *name);

/* Reads the X server's own framebuffer. */
void await_pixel(Desktop *desktop, WgPoint point, WgColour colour);

#endif
