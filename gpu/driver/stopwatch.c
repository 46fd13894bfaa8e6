#include "gpu/driver/stopwatch.h"

#include <stdlib.h>

static WgStatus free_lap(const WgCuda *cuda, const WgLap *lap, WgStatus status, WgError *error) {
    for (size_t i = 0; i < WG_COUNT(lap->events); i++) {
        if (lap->events[i] != NULL) {
            status = WG_CUDA_AFTER(status, cuda, cuEventDestroy(lap->events[i]), error);
        }
    }
    return status;
}

static WgStatus equip(const WgCuda *cuda, WgLap *lap, WgCuHandle context, WgError *error) {
    if (lap->context != context) {
        const WgLap used = *lap;
        *lap = (WgLap){.context = context};
        WG_TRY(free_lap(cuda, &used, WG_OK, error));
    }
    lap->call_seconds[0] = lap->call_seconds[1] = 0;
    for (size_t i = 0; i < WG_COUNT(lap->events); i++) {
        WG_TRY(lap->events[i] == NULL ? WG_CUDA(cuda, cuEventCreate(&lap->events[i], 0), error)
                                      : WG_OK);
    }
    return WG_OK;
}

/* The card reaches an event between the call that records it and the end of a wait for it. The
 * first tries wake the card. */
WgStatus wg_stopwatch_set(WgStopwatch *watch, WgCuHandle context, WgError *error) {
    enum { TRIES = 3 };
    WG_TRY(equip(watch->cuda, &watch->origin, context, error));
    for (uint32_t i = 0; i < TRIES; i++) {
        WG_TRY(WG_CUDA(watch->cuda, cuEventRecord(watch->origin.events[0], NULL), error));
        const double recorded = wg_wall_seconds();
        WG_TRY(WG_CUDA(watch->cuda, cuEventSynchronize(watch->origin.events[0]), error));
        watch->origin_seconds = (recorded + wg_wall_seconds()) / 2;
    }
    return WG_OK;
}

WgStatus wg_stopwatch_lap(WgStopwatch *watch, size_t operation, WgCuHandle context, WgLap **lap,
                          WgError *error) {
    for (; watch->lap_count <= operation; watch->lap_count++) {
        WgLap *all = wg_grow(watch->laps, watch->lap_count, sizeof *all);
        if (all == NULL) {
            return WG_OUT_OF_MEMORY(error);
        }
        watch->laps = all;
    }
    *lap = &watch->laps[operation];
    return equip(watch->cuda, *lap, context, error);
}

WgStatus wg_lap_begin(const WgCuda *cuda, WgLap *lap, WgCuHandle stream, WgError *error) {
    WG_TRY(WG_CUDA(cuda, cuEventRecord(lap->events[0], stream), error));
    lap->call_seconds[0] = wg_wall_seconds();
    return WG_OK;
}

WgStatus wg_lap_end(const WgCuda *cuda, WgLap *lap, WgCuHandle stream, bool starts_late,
                    WgError *error) {
    lap->call_seconds[1] = wg_wall_seconds();
    WG_TRY(WG_CUDA(cuda, cuEventRecord(lap->events[1], stream), error));
    const WgCuResult state =
        starts_late ? cuda->cuEventQuery(lap->events[0]) : WG_CUDA_ERROR_NOT_READY;
    if (state == WG_CUDA_ERROR_NOT_READY) {
        lap->call_seconds[0] = lap->call_seconds[1] = 0;
        return WG_OK;
    }
    return wg_cuda_check(cuda, state, "cuEventQuery", error);
}

/* At most the call's length, however far the two clocks have drifted apart. */
static double wait_for_call_ns(const WgLap *lap, const WgJournal *journal, double reached_ns) {
    const double late_ns = wg_journal_ns(journal, lap->call_seconds[1]) - reached_ns;
    return WG_MIN(WG_MAX(late_ns, 0), (lap->call_seconds[1] - lap->call_seconds[0]) * 1e9);
}

static WgStatus between(const WgCuda *cuda, WgCuHandle from, WgCuHandle to, double *ns,
                        WgError *error) {
    float milliseconds = 0;
    WG_TRY(WG_CUDA(cuda, cuEventElapsedTime(&milliseconds, from, to), error));
    *ns = (double)milliseconds * 1e6;
    return WG_OK;
}

/* Each start is taken from the one before, since an interval has only a float's digits. */
WgStatus wg_stopwatch_read(const WgStopwatch *watch, WgJournal *journal, WgError *error) {
    const WgLap *previous = &watch->origin;
    double reached_ns = wg_journal_ns(journal, watch->origin_seconds);
    bool is_whole = true;
    journal->is_timed = false;
    for (size_t i = watch->first_operation; i < journal->life.operation_count; i++) {
        WgOperation *operation = &journal->life.operations[i];
        if (operation->kind == WG_OPERATION_HOST_CALL) {
            continue;
        }
        const WgLap *lap = &watch->laps[i];
        double gap_ns = 0, length_ns = 0;
        is_whole = is_whole && lap->context == previous->context;
        WG_TRY(is_whole ? between(watch->cuda, previous->events[0], lap->events[0], &gap_ns, error)
                        : WG_OK);
        WG_TRY(between(watch->cuda, lap->events[0], lap->events[1], &length_ns, error));
        reached_ns += gap_ns;
        const double call_ns = is_whole ? wait_for_call_ns(lap, journal, reached_ns) : 0;
        /* A call that outlasted the interval was held up after it had given its work. */
        operation->start_ns = reached_ns + (call_ns < length_ns ? call_ns : 0);
        operation->end_ns = reached_ns + length_ns;
        previous = lap;
    }
    if (is_whole) {
        wg_journal_settle(journal);
    }
    return WG_OK;
}

WgStatus wg_stopwatch_free(WgStopwatch *watch, WgStatus status, WgError *error) {
    for (size_t i = 0; i < watch->lap_count; i++) {
        status = free_lap(watch->cuda, &watch->laps[i], status, error);
    }
    free(watch->laps);
    return free_lap(watch->cuda, &watch->origin, status, error);
}
