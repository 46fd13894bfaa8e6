/* Measures a program by starting it again and again, and joins the records of those runs. */
#include "gpu/driver/gpu.h"
#include "gpu/driver/launch.h"
#include "gpu/driver/placement.h"
#include "gpu/driver/timelines.h"
#include "gpu/driver/timer.h"
#include "gpu/driver/tree.h"

#include <stdlib.h>
#include <string.h>

/* By default a slow program is repeated less: it stops between the two counts once time is up. */
enum { MOST_RUNS = 9, FEWEST_RUNS = 3 };
#define REPEAT_SECONDS 3.0

#define UNSTEADY "the program's launches differ from run to run"

typedef struct {
    WgRecord *record;
    WgProcess process;
    uint32_t most;
    double *durations_ns; /* `most` places for each kernel */
    uint32_t *counts;     /* of each kernel's durations */
    WgRecord *timelines;  /* `most` places, for the runs that did as the first did */
    uint32_t timeline_count;
    size_t operation_count, kernel_count; /* of the first run */
} History;

/* After one launch that differs, a like one may be another step of the program. */
static size_t count_repeated(const WgRecord *first, const WgRecord *later) {
    size_t count = 0;
    while (count < WG_MIN(first->kernel_count, later->kernel_count) &&
           wg_launch_repeats(&first->kernels[count], &later->kernels[count])) {
        count++;
    }
    return count;
}

static void add_durations(History *history, const WgRecord *run) {
    const size_t count = count_repeated(history->record, run);
    for (size_t i = 0; i < count; i++) {
        history->durations_ns[i * history->most + history->counts[i]++] =
            run->kernels[i].duration_ns;
    }
}

static void add_timeline(History *history, WgRecord *run) {
    if (run->operation_count == history->operation_count &&
        run->kernel_count == history->record->kernel_count &&
        count_repeated(history->record, run) == run->kernel_count) {
        wg_timelines_swap(&history->timelines[history->timeline_count++], run);
    }
}

static WgStatus time_again(History *history, WgError *error) {
    WgRecord run = {0};
    WgStatus status = history->process.run(history->process.context, WG_PASS_TIMED, &run, error);
    if (status == WG_OK && strcmp(run.timer, history->record->timer) != 0) {
        status = WG_FAIL(error, WG_UNAVAILABLE, "it had another timer; close other profilers");
    }
    if (status == WG_OK) {
        add_durations(history, &run);
        add_timeline(history, &run);
        history->record->repeats++;
    }
    wg_record_free(&run);
    return status;
}

static WgStatus time_kernels(History *history, uint32_t fewest, WgError *error) {
    WgRecord *record = history->record;
    add_durations(history, record);
    add_timeline(history, record);
    const double deadline = wg_wall_seconds() + REPEAT_SECONDS;
    WgStatus status = WG_OK;
    while (status == WG_OK && (record->repeats < fewest ||
                               (record->repeats < history->most && wg_wall_seconds() < deadline))) {
        status = time_again(history, error);
    }
    wg_timelines_swap(record, wg_timelines_median(history->timelines, history->timeline_count));
    for (size_t i = 0; i < record->kernel_count; i++) {
        wg_timer_summarise(&record->kernels[i], &history->durations_ns[i * history->most],
                           history->counts[i], record->clock_mhz);
    }
    return status;
}

static void move_placement(WgKernelRecord *to, WgKernelRecord *from) {
    to->placed_blocks = from->placed_blocks;
    to->blocks = from->blocks;
    to->warps = from->warps;
    to->probed_duration_ns = from->probed_duration_ns;
    wg_copy_text(to->placement_note, sizeof to->placement_note, from->placement_note);
    from->blocks = NULL;
    from->warps = NULL;
}

static WgStatus place_kernels(const History *history, WgError *error) {
    WgRecord run = {0};
    WgStatus status = history->process.run(history->process.context, WG_PASS_PROBED, &run, error);
    wg_placement_drop_all(history->record, UNSTEADY ", and the probed run did not repeat this one");
    const size_t count = status == WG_OK ? count_repeated(history->record, &run) : 0;
    for (size_t i = 0; i < count; i++) {
        move_placement(&history->record->kernels[i], &run.kernels[i]);
    }
    status = status == WG_OK ? wg_record_adopt_trees(history->record, &run, count, error) : status;
    wg_record_free(&run);
    return status;
}

static void note_fewer_runs(const History *history) {
    const WgRecord *record = history->record;
    for (size_t i = 0; i < history->kernel_count; i++) {
        WgKernelRecord *kernel = &record->kernels[i];
        if (history->counts[i] < record->repeats) {
            snprintf(kernel->placement_note, sizeof kernel->placement_note,
                     UNSTEADY ", so this one is timed in %u of %u runs%s", history->counts[i],
                     record->repeats, kernel->placed_blocks == 0 ? " and not placed" : "");
        }
    }
}

/* The first run's figures stand, so a later one's failure becomes each kernel's note. */
static void measure_further(History *history, const WgGpuOptions *options) {
    WgError error;
    const uint32_t fewest = options->repeats != 0 ? options->repeats : FEWEST_RUNS;
    const char *failed = NULL;
    if (time_kernels(history, fewest, &error) != WG_OK) {
        failed = "a repeat of the program failed";
    } else if (!options->no_placement && place_kernels(history, &error) != WG_OK) {
        failed = "the probed run failed";
    }
    if (failed != NULL) {
        wg_error_prefix(&error, "%s", failed);
        wg_placement_drop_all(history->record, error.message);
    } else {
        note_fewer_runs(history);
    }
}

WgStatus wg_gpu_repeat(const WgGpuOptions *options, WgProcess process, WgRecord *record,
                       WgError *error) {
    const WgGpuPass first = options->functional ? WG_PASS_PLAIN : WG_PASS_TIMED;
    const WgStatus status = process.run(process.context, first, record, error);
    wg_placement_drop_all(record, status == WG_OK ? WG_UNPROBED_NOTE
                                                  : "a program that fails is not run again");
    if (status != WG_OK || options->functional || record->kernel_count == 0) {
        return status;
    }
    const uint32_t most = options->repeats != 0 ? options->repeats : MOST_RUNS;
    History history = {record,
                       process,
                       most,
                       calloc(record->kernel_count, most * sizeof(double)),
                       calloc(record->kernel_count, sizeof(uint32_t)),
                       calloc(most, sizeof(WgRecord)),
                       0,
                       record->operation_count,
                       record->kernel_count};
    const bool has_room =
        history.durations_ns != NULL && history.counts != NULL && history.timelines != NULL;
    if (has_room) {
        measure_further(&history, options);
    }
    free(history.durations_ns);
    free(history.counts);
    wg_timelines_free(history.timelines, most);
    return has_room ? WG_OK : WG_OUT_OF_MEMORY(error);
}
