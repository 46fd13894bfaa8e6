/* Times a pass's operations with a pair of events around each, where CUPTI cannot.
 *
 * A stream may reach the first event while the host is still making the call that follows it. A
 * kernel's time then starts at that call's end. */
#ifndef WG_DRIVER_STOPWATCH_H
#define WG_DRIVER_STOPWATCH_H

#include "gpu/driver/cuda.h"
#include "gpu/driver/journal.h"

typedef struct {
    WgCuHandle events[2];
    WgCuHandle context;     /* that they belong to */
    double call_seconds[2]; /* its start and end; both 0 unless the stream had to wait for it */
} WgLap;

typedef struct {
    const WgCuda *cuda;
    size_t first_operation; /* the earlier ones have their times from CUPTI */
    size_t lap_count;
    WgLap *laps; /* for each operation, made when it first needs one */
    WgLap origin;
    double origin_seconds; /* when the card reached the origin's first event */
} WgStopwatch;

/* Ties the card's clock to the host's, in the first context, which is idle. */
WgStatus wg_stopwatch_set(WgStopwatch *watch, WgCuHandle context, WgError *error);

/* The lap of an operation in the current context. It stays put until the next is asked for. */
WgStatus wg_stopwatch_lap(WgStopwatch *watch, size_t operation, WgCuHandle context, WgLap **lap,
                          WgError *error);

/* Before and after the call that gives work to a stream. A copy may start within its call, but a
 * kernel starts late. */
WgStatus wg_lap_begin(const WgCuda *cuda, WgLap *lap, WgCuHandle stream, WgError *error);
WgStatus wg_lap_end(const WgCuda *cuda, WgLap *lap, WgCuHandle stream, bool starts_late,
                    WgError *error);

/* Gives each operation its length. Their starts are known only if all lie in the first context,
 * and then the journal is settled. */
WgStatus wg_stopwatch_read(const WgStopwatch *watch, WgJournal *journal, WgError *error);

/* Returns `status` if that is a failure already. */
WgStatus wg_stopwatch_free(WgStopwatch *watch, WgStatus status, WgError *error);

#endif
