/* Keeps the live model at the viewer's cursor and selection, and moves the cursor when the model is
 * sent to an event. The model starts only once something needs it. */
#ifndef WG_WINDOW_TRACKING_H
#define WG_WINDOW_TRACKING_H

#include "viz/window/pilot.h"

typedef struct WgViewer WgViewer;

/* A zeroed one has no session. */
typedef struct {
    WgPilot *pilot;
    WgMoment *moment;
    WgOrder given;  /* the latest order */
    WgOrder queued; /* only its legs count */
    double busy_seconds;
    bool is_stopping; /* at the user's wish, wherever the model then is */
    bool was_stopped; /* before it had opened; it waits to be asked again */
    bool must_arrive; /* the legs are a view state's, so that missing one is a problem */
    WgOrder lookout;  /* the breakpoint, warp and cycle from which `break_at` was found */
    uint64_t break_at;
    char failure[sizeof(WgError)];
    char progress[WG_TEXT_SIZE];
} WgTracking;

/* Call it before the scene or its kernel changes. */
void wg_tracking_end(WgViewer *viewer);
void wg_tracking_tick(WgViewer *viewer, double seconds);

/* Why this scene can never be stepped; NULL if it can. */
const char *wg_tracking_obstacle(const WgViewer *viewer);

/* The model has yet to reach the cursor, or the event that it was sent to. */
bool wg_tracking_is_behind(const WgViewer *viewer);

/* From 0 to 1 over the kernel, during a move that is long enough to show; else negative. */
double wg_tracking_progress(const WgViewer *viewer);

/* Queues a move of the selected warp's. The cursor follows when the model is there. */
void wg_tracking_send(WgViewer *viewer, WgLeg leg);

/* Stops the model and the cursor where the model is; or drops its moves and leaves the cursor. */
void wg_tracking_stop(WgViewer *viewer);
void wg_tracking_forget_moves(WgViewer *viewer);

/* The cycle past which play must not go: the breakpoint's, or the cursor's own until that is known
 * or while the model catches up. WG_THE_END if there is none. */
uint64_t wg_tracking_play_limit(const WgViewer *viewer, bool *is_breakpoint);

#endif
