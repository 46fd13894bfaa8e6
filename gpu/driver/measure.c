#include "gpu/driver/measure.h"

#include "gpu/driver/device.h"
#include "gpu/driver/placement.h"
#include "gpu/driver/timelines.h"
#include "gpu/driver/tree.h"

#include <math.h>
#include <stdlib.h>

/* By default a slow program is repeated less: it stops between the two counts once time is up. */
enum { MOST_REPEATS = 21, FEWEST_REPEATS = 5, PROBED_PASSES = 3 };
#define REPEAT_SECONDS 1.0

static WgStatus timed_pass(WgGpuDevice *gpu, WgProgram program, double *durations_ns,
                           WgError *error) {
    WG_TRY(wg_gpu_device_start_timing(gpu, error));
    wg_journal_clear(&gpu->journal);
    wg_journal_open(&gpu->journal, wg_wall_seconds());
    WG_TRY(wg_gpu_device_pass(gpu, program, error));
    return wg_timer_collect(gpu->timer, &gpu->journal, durations_ns, error);
}

static WgStatus keep_median_timeline(WgRecord *record, WgRecord *timelines,
                                     const WgGpuOptions *options, WgError *error) {
    WgRecord *median = wg_timelines_median(timelines, record->repeats);
    WG_TRY(wg_timeline_add_contexts(median, record, error));
    wg_timelines_swap(record, median);
    if (options->untraced_calls) {
        wg_activities_swap(record, median);
    }
    return WG_OK;
}

/* `history` has `most` places for each kernel, and so has `timelines`. */
static WgStatus repeat(WgGpuDevice *gpu, WgProgram program, uint32_t fewest, uint32_t most,
                       double *durations_ns, double *history, WgRecord *timelines, WgError *error) {
    WgRecord *record = gpu->record;
    /* The timer sets itself up during its first pass, which therefore does not count. */
    WG_TRY(timed_pass(gpu, program, durations_ns, error));
    const double deadline = wg_wall_seconds() + REPEAT_SECONDS;
    uint32_t done = 0;
    for (; done < fewest || (done < most && wg_wall_seconds() < deadline); done++) {
        WG_TRY(timed_pass(gpu, program, durations_ns, error));
        for (size_t i = 0; i < record->kernel_count; i++) {
            history[i * most + done] = durations_ns[i];
        }
        wg_journal_hand_over(&gpu->journal, &timelines[done]);
    }
    for (size_t i = 0; i < record->kernel_count; i++) {
        wg_timer_summarise(&record->kernels[i], &history[i * most], done, record->clock_mhz);
    }
    record->repeats = done;
    wg_copy_text(record->timer, sizeof record->timer, wg_timer_name(gpu->timer));
    return WG_OK;
}

static WgStatus time_kernels(WgGpuDevice *gpu, WgProgram program, const WgGpuOptions *options,
                             double *durations_ns, WgError *error) {
    const uint32_t repeats = options->repeats;
    const uint32_t fewest = repeats != 0 ? repeats : FEWEST_REPEATS;
    const uint32_t most = repeats != 0 ? repeats : MOST_REPEATS;
    double *history = calloc(gpu->record->kernel_count + 1, most * sizeof *history);
    WgRecord *timelines = calloc(most, sizeof *timelines);
    if (history == NULL || timelines == NULL) {
        free(history);
        free(timelines);
        return WG_OUT_OF_MEMORY(error);
    }
    WgStatus status = repeat(gpu, program, fewest, most, durations_ns, history, timelines, error);
    if (status == WG_OK) {
        status = keep_median_timeline(gpu->record, timelines, options, error);
    }
    wg_timelines_free(timelines, most);
    free(history);
    return status;
}

/* Keeps the pass that came closest to the untouched kernels' times. */
static WgStatus run_probed(WgGpuDevice *gpu, WgProbe *probe, WgProgram program,
                           double *durations_ns, WgError *error) {
    for (size_t i = 0; i < gpu->module_count; i++) {
        WG_TRY(wg_probe_add_module(probe, &gpu->modules[i].code, gpu->modules[i].context, error));
    }
    double least_distance = INFINITY;
    for (uint32_t pass = 0; pass < PROBED_PASSES; pass++) {
        WG_TRY(wg_probe_clear(probe, error));
        WG_TRY(timed_pass(gpu, program, durations_ns, error));
        double distance = 0;
        for (size_t i = 0; i < gpu->record->kernel_count; i++) {
            distance += fabs(durations_ns[i] - gpu->record->kernels[i].duration_ns);
        }
        if (distance < least_distance) {
            least_distance = distance;
            WG_TRY(wg_probe_read(probe, durations_ns, error));
        }
    }
    return wg_record_adopt_trees(gpu->record, &probe->trees, gpu->record->kernel_count, error);
}

/* The timings stand without a placement, so a failure here becomes each kernel's note. */
static void place_kernels(WgGpuDevice *gpu, WgProgram program, double *durations_ns) {
    WgError error;
    WgProbe probe;
    WgStatus status = wg_probe_open(&probe, gpu->card, gpu->record, &error);
    if (status == WG_OK) {
        gpu->probe = &probe;
        status = run_probed(gpu, &probe, program, durations_ns, &error);
        gpu->probe = NULL;
    }
    if (wg_probe_close(&probe, status, &error) != WG_OK) {
        wg_error_prefix(&error, "the probed run failed");
        wg_placement_drop_all(gpu->record, error.message);
    }
}

static WgStatus time_and_place(WgGpuDevice *gpu, const WgCupti *cupti, const WgGpuOptions *options,
                               WgProgram program, WgError *error) {
    const size_t count = gpu->record->kernel_count;
    double *durations_ns = calloc(count + 1, sizeof *durations_ns);
    if (durations_ns == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    WgTimer timer;
    wg_timer_start(&timer, gpu->card->cuda, cupti);
    gpu->timer = &timer;
    WgStatus status = WG_OK;
    for (size_t i = 0; i < gpu->module_count && status == WG_OK; i++) {
        status = wg_timer_suit(&timer, &gpu->modules[i].code.cubin, &gpu->journal, error);
    }
    if (status == WG_OK) {
        status = time_kernels(gpu, program, options, durations_ns, error);
    }
    if (status == WG_OK && !options->no_placement) {
        place_kernels(gpu, program, durations_ns);
    }
    gpu->timer = NULL;
    free(durations_ns);
    return wg_timer_stop(&timer, status, error);
}

WgStatus wg_measure(const WgCuda *cuda, const WgCupti *cupti, const WgGpuOptions *options,
                    WgProgram program, WgRecord *record, WgError *error) {
    WgCard card;
    WgGpuDevice gpu;
    WG_TRY(wg_card_query(&card, cuda, error));
    WG_TRY(wg_gpu_device_open(&gpu, &card, record, error));
    WgStatus status = wg_gpu_device_survey(&gpu, &card, !options->functional, error);
    if (status == WG_OK) {
        status = wg_gpu_device_pass(&gpu, program, error);
        wg_journal_hand_over(&gpu.journal, record);
    }
    if (status == WG_OK && !options->functional) {
        status = time_and_place(&gpu, cupti, options, program, error);
    }
    if (options->functional || options->no_placement) {
        wg_placement_drop_all(record, WG_UNPROBED_NOTE);
    }
    return wg_gpu_device_close(&gpu, status, error);
}
