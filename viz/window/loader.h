/* Asks the `warpglass` program for the catalog or for a run, and reads what it wrote, all on a
 * thread of its own. One errand goes at a time, and the newest replaces any other. */
#ifndef WG_WINDOW_LOADER_H
#define WG_WINDOW_LOADER_H

#include "viz/window/catalog.h"
#include "viz/window/scene.h"
#include "viz/window/view_state.h"

typedef struct WgLoader WgLoader;

typedef enum {
    WG_ERRAND_NONE,
    WG_ERRAND_LIST,
    WG_ERRAND_RUN,
    WG_ERRAND_RERUN,   /* on the request's own machine */
    WG_ERRAND_MEASURE, /* on this computer's GPU */
} WgErrand;

enum { WG_MOST_PROGRAM_WORDS = 256 };

/* A user's program as `warpglass run` takes it: files, options, `--` and its arguments. */
typedef struct {
    char *words[WG_MOST_PROGRAM_WORDS];
    size_t count;
} WgWords;

typedef struct {
    WgErrand errand;
    WgRun run;
    char shipped_path[PATH_MAX]; /* empty if the run has no shipped record */
    WgMachine machine;
    const WgWords *program; /* what to measure in place of `run`; or NULL */
} WgRequest;

/* Whoever collects it frees the catalog or scene, whatever the status. */
typedef struct {
    WgErrand errand;
    WgStatus status;
    WgError error;
    WgCatalog catalog;
    WgScene scene;
} WgLoaderResult;

WgStatus wg_loader_open(WgLoader **opened, const char *program, WgError *error);

/* Ends any errand, and leaves neither a child nor a file. */
void wg_loader_close(WgLoader *loader);

void wg_loader_list(WgLoader *loader);
void wg_loader_ask(WgLoader *loader, const WgRequest *request);
void wg_loader_cancel(WgLoader *loader);

/* Never waits. Call wg_loader_collect from time to time while the loader is busy. */
bool wg_loader_is_busy(const WgLoader *loader);
bool wg_loader_collect(WgLoader *loader, WgLoaderResult *result);

#endif
