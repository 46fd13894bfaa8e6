/* The parameters and machine figures that the user is changing for another run. */
#ifndef WG_WINDOW_WHAT_IF_H
#define WG_WINDOW_WHAT_IF_H

#include "sim/api/machine.h"
#include "viz/report/format.h"
#include "viz/window/catalog.h"

typedef struct WgViewer WgViewer;

typedef struct {
    char name[WG_NAME_SIZE], help[WG_TEXT_SIZE];
    char value[WG_NAME_SIZE], before[WG_NAME_SIZE]; /* with their unit */
} WgWhatIfRow;

typedef struct {
    bool is_open;
    WgCatalogParameter parameters[WG_MOST_PARAMETERS];
    int64_t values[WG_MOST_PARAMETERS];
    size_t parameter_count;
    WgMachine machine;

    /* The rows whose names hold `filter`. Parameters are numbered first, then the figures. */
    char filter[32];
    uint32_t rows[WG_MOST_PARAMETERS + WG_FIGURE_COUNT];
    int32_t row_count, focus, top_row;
    bool focus_moved;
    char typed[16];  /* a number for the row in focus, not yet taken */
    WgError refusal; /* of the last change; else empty */
} WgWhatIf;

/* Starts from the run that is shown, or complains that it cannot be run again. */
void wg_what_if_open(WgViewer *viewer);

/* An open panel takes every key. */
void wg_what_if_key(WgViewer *viewer, const char *key);

/* `row` counts the listed rows. */
WgWhatIfRow wg_what_if_row(const WgViewer *viewer, int32_t row);
void wg_what_if_focus(WgViewer *viewer, int32_t row);

/* Doubles or halves the number in focus, or goes to its neighbouring choice. */
void wg_what_if_nudge(WgViewer *viewer, int32_t direction);

void wg_what_if_run(WgViewer *viewer);

/* How a run's parameters and machine differ from another's, as "name=value" words. */
WgText wg_say_changes(const WgRecord *from, const WgRecord *to);

#endif
