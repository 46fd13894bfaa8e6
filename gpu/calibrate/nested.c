/* Benchmarks of launches from kernels. */
#include "gpu/calibrate/benchmarks.h"
#include "sim/api/statistics.h"

#include <string.h>

enum { FIRST_CALL, LAST_RETURN, LAST_START, TIME_COUNT };
enum {
    WARM_UP,
    ROW,
    CROWD,
    COLD_DESCENT,
    DESCENTS,
    TAIL_DESCENTS = DESCENTS + 2,
    TREES = TAIL_DESCENTS + 2,
    TRIAL_COUNT = TREES + 2
};
enum { FEW_PENDING = 4096, MANY_PENDING = 16384 };

/* The mean share of nested.backlog in the deeper tree's further levels, of 16, 32 and 64 grids. */
#define TREES_CROWDING 0.88

/* A trial's first run is cold, and counts only if it is the only one. How long a tree takes to end
 * varies twofold from run to run. */
static const struct {
    const char *kernel;
    uint32_t blocks, threads, count, runs;
    uint32_t width, is_tail;
} trials[TRIAL_COUNT] = {
    [WARM_UP] = {"fan", 1, 1, 1, 1, 0, false},
    [ROW] = {"fan", 1, 1, 8, 2, 0, false},
    [CROWD] = {"fan", 32, 32, 1, 2, 0, false},
    [COLD_DESCENT] = {"descend", 4, 256, 12, 1, 1, false},
    [DESCENTS] = {"descend", 4, 256, 4, 4, 1, false},
    [DESCENTS + 1] = {"descend", 4, 256, 12, 4, 1, false},
    [TAIL_DESCENTS] = {"descend", 4, 256, 4, 2, 1, true},
    [TAIL_DESCENTS + 1] = {"descend", 4, 256, 12, 2, 1, true},
    [TREES] = {"descend", 4, 256, 3, 17, 2, false},
    [TREES + 1] = {"descend", 4, 256, 6, 17, 2, false},
};

/* Times count from the first call, and are means over a trial's runs. */
typedef struct {
    double ns[TRIAL_COUNT][TIME_COUNT];
    double whole_ns[TRIAL_COUNT];
    uint64_t free_bytes[2];
} Results;

static WgStatus record(WgDevice *device, WgEventId *event, WgError *error) {
    WG_TRY(device->ops->create_event(device, event, error));
    return device->ops->enqueue(device, 0, &(WgWork){.kind = WG_WORK_RECORD_EVENT, .event = *event},
                                error);
}

/* A longer launch comes first, so that the host is ahead of the device and the code is warm. */
static WgStatus time_launch(WgDevice *device, const WgLaunch *launch, WgAddress address,
                            uint64_t times[TIME_COUNT], double *whole_ns, WgError *error) {
    const WgLaunch lead = wg_bench_launch("fan", 1, 1, address, trials[ROW].count);
    WgEventId start, end;
    WG_TRY(wg_launch(device, &lead, error));
    WG_TRY(device->ops->fill(device, address, 0, TIME_COUNT * sizeof *times, error));
    WG_TRY(record(device, &start, error));
    WG_TRY(wg_launch(device, launch, error));
    WG_TRY(record(device, &end, error));
    WG_TRY(device->ops->event_interval(device, start, end, whole_ns, error));
    return wg_copy_to_host(device, times, address, TIME_COUNT * sizeof *times, error);
}

static WgStatus try_one(WgDevice *device, WgAddress address, uint32_t trial, Results *results,
                        WgError *error) {
    WgLaunch launch = wg_bench_launch(trials[trial].kernel, trials[trial].blocks,
                                      trials[trial].threads, address, trials[trial].count);
    if (trials[trial].width > 0) {
        wg_push_u32(&launch, trials[trial].width);
        wg_push_u32(&launch, trials[trial].is_tail);
    }
    const uint32_t runs = trials[trial].runs;
    for (uint32_t run = 0; run < runs; run++) {
        const double weight = runs == 1 ? 1 : (run > 0) / (runs - 1.0);
        uint64_t times[TIME_COUNT];
        double whole_ns = 0;
        WG_TRY(time_launch(device, &launch, address, times, &whole_ns, error));
        results->whole_ns[trial] += weight * whole_ns;
        for (uint32_t i = 0; i < TIME_COUNT; i++) {
            results->ns[trial][i] += weight * (double)(int64_t)(times[i] - times[FIRST_CALL]);
        }
    }
    return WG_OK;
}

static WgStatus run_trials(WgDevice *device, void *context, WgError *error) {
    Results *results = context;
    WgAddress times = 0;
    *results = (Results){0};
    WG_TRY(wg_allocate(device, TIME_COUNT * sizeof(uint64_t), &times, error));
    WG_TRY(device->ops->set_reserve(device, WG_RESERVE_PENDING_LAUNCHES, FEW_PENDING, error));
    for (uint32_t trial = 0; trial < TRIAL_COUNT; trial++) {
        WG_TRY(try_one(device, times, trial, results, error));
    }
    WG_TRY(device->ops->free_memory(device, &results->free_bytes[0], error));
    WG_TRY(device->ops->set_reserve(device, WG_RESERVE_PENDING_LAUNCHES, MANY_PENDING, error));
    WG_TRY(try_one(device, times, WARM_UP, results, error));
    return device->ops->free_memory(device, &results->free_bytes[1], error);
}

static double between(const Results *results, uint32_t trial, uint32_t from, uint32_t to) {
    return results->ns[trial][to] - results->ns[trial][from];
}

/* From the last child's start to the end of the host's launch. */
static double unwinding_ns(const Results *results, uint32_t trial) {
    return results->whole_ns[trial] - between(results, trial, FIRST_CALL, LAST_START);
}

/* What each further level adds to that, by a trial and the deeper one after it. */
static double unwinding_level_ns(const Results *results, uint32_t trial) {
    return (unwinding_ns(results, trial + 1) - unwinding_ns(results, trial)) /
           (trials[trial + 1].count - trials[trial].count);
}

/* From one grid's start to its child's, by a short descent and the long one after it. */
static double level_ns(const Results *results, uint32_t trial) {
    return (between(results, trial + 1, FIRST_CALL, LAST_START) -
            between(results, trial, FIRST_CALL, LAST_START)) /
           (trials[trial + 1].count - trials[trial].count);
}

static double set_up_ns(const WgRecord *record) {
    enum { LAUNCHES = 16 };
    double ns[LAUNCHES] = {0};
    for (size_t i = 0, count = 0; i < record->activity_count && count < LAUNCHES; i++) {
        const WgActivity *call = &record->activities[i];
        if (strcmp(call->name, "pushbuffer") == 0) {
            ns[count++] = call->end_ns - call->start_ns;
        }
    }
    const double later_ns = wg_quantile(ns + 1, LAUNCHES - 1, 0.5);
    return WG_MAX(ns[0] - later_ns, 0);
}

WgStatus wg_benchmark_nested(WgBench *bench, WgError *error) {
    Results results;
    WG_TRY(wg_bench_run(bench, WG_NESTED_KERNELS, run_trials, &results, error));
    const double call_ns = between(&results, ROW, FIRST_CALL, LAST_RETURN) / trials[ROW].count;
    const double start_ns = between(&results, ROW, LAST_RETURN, LAST_START);
    const double crowd_ns = between(&results, CROWD, FIRST_CALL, LAST_START) - call_ns - start_ns;
    const double report_ns = unwinding_level_ns(&results, DESCENTS);
    const double cold_ns = between(&results, COLD_DESCENT, FIRST_CALL, LAST_START) -
                           between(&results, DESCENTS + 1, FIRST_CALL, LAST_START);
    wg_bench_set(bench, WG_FIGURE_nested_set_up, set_up_ns(&bench->record),
                 "host time of a first launch, against later ones");
    wg_bench_set(bench, WG_FIGURE_nested_call, call_ns, "one thread's launches in a row");
    wg_bench_set(bench, WG_FIGURE_nested_start, WG_MAX(level_ns(&results, DESCENTS) - call_ns, 0),
                 "descents of 4 and 12 grids, less a call");
    wg_bench_set(bench, WG_FIGURE_nested_interval,
                 crowd_ns / (trials[CROWD].blocks * trials[CROWD].threads),
                 "1024 threads that launch at once");
    wg_bench_set(bench, WG_FIGURE_nested_tail, level_ns(&results, TAIL_DESCENTS) - call_ns,
                 "the same with tail launches");
    wg_bench_set(bench, WG_FIGURE_nested_report, report_ns, "the ends of those descents");
    wg_bench_set(bench, WG_FIGURE_nested_backlog,
                 WG_MAX(unwinding_level_ns(&results, TREES) - report_ns, 0) / TREES_CROWDING,
                 "the ends of binary trees of 3 and 6 levels");
    wg_bench_set(bench, WG_FIGURE_nested_prepare, WG_MAX(cold_ns, 0) / trials[COLD_DESCENT].count,
                 "a kernel's first descent, against the next");
    wg_bench_set(bench, WG_FIGURE_nested_pending,
                 (double)(results.free_bytes[0] - results.free_bytes[1]) /
                     (MANY_PENDING - FEW_PENDING),
                 "free memory as the limit grows");
    return WG_OK;
}
