/* All that the window remembers between frames. Every view shares its cursor and selection. */
#ifndef WG_WINDOW_VIEWER_H
#define WG_WINDOW_VIEWER_H

#include "viz/window/catalog.h"
#include "viz/window/loader.h"
#include "viz/window/range.h"
#include "viz/window/scene.h"
#include "viz/window/theme.h"

typedef struct {
    WgScene scene;
    double cursor_ns;
    bool playing;
    int32_t speed; /* doublings of the usual speed */
    WgRange time;  /* in nanoseconds */
    WgRange rows;  /* in fractions of a timeline's SMs */
    uint32_t hovered_block, held_block;

    WgCatalog catalog;
    WgLoader *loader; /* NULL if there is no way to run workloads */
    size_t loading;   /* the catalog's entry that is running, or WG_NO_ENTRY */
    double loading_seconds;
    char problem[sizeof(WgError)]; /* what last went wrong; else empty */

    WgTheme theme;
    bool help_open;
} WgViewer;

void wg_viewer_init(WgViewer *viewer, WgLoader *loader);
void wg_viewer_free(WgViewer *viewer);

/* Takes over the scene. The cursor starts where the dies are busy. */
void wg_viewer_show(WgViewer *viewer, WgScene *scene);

/* Lets time pass: plays on, and takes what the loader has finished. */
void wg_viewer_tick(WgViewer *viewer, double seconds);

/* Pauses there. */
void wg_viewer_seek(WgViewer *viewer, double time_ns);

/* To the neighbouring block start or end on either side, or kernel. `direction` is 1 or -1. */
void wg_viewer_step(WgViewer *viewer, int32_t direction);
void wg_viewer_step_kernel(WgViewer *viewer, int32_t direction);

/* Runs an entry of the catalog, in place of any that is still running. */
void wg_viewer_load(WgViewer *viewer, size_t entry);

/* Simulated nanoseconds for each second of play. */
double wg_viewer_play_rate(const WgViewer *viewer);

/* The hovered block, else the held one, else WG_NO_BLOCK. */
uint32_t wg_viewer_marked_block(const WgViewer *viewer);

#endif
