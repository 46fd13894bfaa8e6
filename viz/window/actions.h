/* All that a key or a button can do, declared once with its key and its line of help. */
#ifndef WG_WINDOW_ACTIONS_H
#define WG_WINDOW_ACTIONS_H

#include "viz/window/viewer.h"

/* Name, key, handler, the handler's direction, help. */
// clang-format off
#define WG_ACTIONS(X) \
    X(PLAY, "Space", play, 0, "Play or pause") \
    X(STEP_BACK, "Left", wg_viewer_step, -1, "Back to the last block start or end") \
    X(STEP_FORWARD, "Right", wg_viewer_step, 1, "On to the next block start or end") \
    X(TO_START, "Home", jump, -1, "To the kernel's start") \
    X(TO_END, "End", jump, 1, "To the kernel's end") \
    X(SLOWER, "-", pace, -1, "Play slower") \
    X(FASTER, "+", pace, 1, "Play faster") \
    X(PREVIOUS_KERNEL, "[", wg_viewer_step_kernel, -1, "Previous kernel") \
    X(NEXT_KERNEL, "]", wg_viewer_step_kernel, 1, "Next kernel") \
    X(LIST_UP, "Up", browse, -1, "Up the list of workloads") \
    X(LIST_DOWN, "Down", browse, 1, "Down the list of workloads") \
    X(RUN, "Return", run, 0, "Run the outlined workload") \
    X(ZOOM_IN, "W", zoom_time, 1, "Zoom in on the cursor") \
    X(ZOOM_OUT, "S", zoom_time, -1, "Zoom out") \
    X(PAN_LEFT, "A", pan_time, -1, "Pan to earlier times") \
    X(PAN_RIGHT, "D", pan_time, 1, "Pan to later times") \
    X(FEWER_ROWS, "E", zoom_rows, 1, "Taller SM rows") \
    X(MORE_ROWS, "Q", zoom_rows, -1, "Shorter SM rows") \
    X(ROWS_UP, "PageUp", pan_rows, -1, "Scroll the SM rows up") \
    X(ROWS_DOWN, "PageDown", pan_rows, 1, "Scroll the SM rows down") \
    X(FIT, "F", fit, 0, "Fit the held block, or else everything") \
    X(DISMISS, "Escape", dismiss, 0, "Close, cancel or let go") \
    X(SYSTEM, "1", show_page, WG_PAGE_SYSTEM, "The system: host, PCIe and front end") \
    X(DIE, "2", show_page, WG_PAGE_DIE, "The die: model beside measured") \
    X(GPC, "3", show_page, WG_PAGE_GPC, "The selected GPC") \
    X(SM, "4", show_page, WG_PAGE_SM, "The selected SM") \
    X(WARP, "5", show_page, WG_PAGE_WARP, "The selected warp") \
    X(ANALYSIS, "6", show_page, WG_PAGE_ANALYSIS, "What limits this kernel") \
    X(CODE, "7", show_page, WG_PAGE_CODE, "The source, its PTX and its SASS") \
    X(GALLERY, "8", show_page, WG_PAGE_GALLERY, "The gallery of lessons") \
    X(THEME, "T", next_theme, 0, "Switch between dark and light") \
    X(HELP, "?", toggle_help, 0, "List the keys")
// clang-format on

#define WG_ACTION_ID(id, key, handler, direction, help) WG_ACTION_##id,
typedef enum { WG_ACTIONS(WG_ACTION_ID) WG_ACTION_COUNT } WgAction;
#undef WG_ACTION_ID

const char *wg_action_key(WgAction action);
const char *wg_action_help(WgAction action);

void wg_act(WgViewer *viewer, WgAction action);

/* `key` is a character or SDL's name for a key. One with no action does nothing. */
void wg_press_key(WgViewer *viewer, const char *key);

#endif
