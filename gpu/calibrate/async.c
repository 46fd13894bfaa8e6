/* Benchmarks of fences, mbarriers and the network between a cluster's SMs. */
#include "gpu/calibrate/benchmarks.h"
#include "gpu/calibrate/steps.h"

#include <stdlib.h>

enum { BUSY_WARPS = 32, FEW_ROUNDS = 2, SMALL_CLUSTER = 4, LARGE_CLUSTER = 8 };

static bool has_clusters(const WgDeviceInfo *info) {
    return info->max_cluster_blocks >= LARGE_CLUSTER;
}

/* One cluster, with no room for two of its blocks on an SM. */
static WgLaunch cluster_launch(const WgDevice *device, const char *kernel, uint32_t blocks,
                               uint32_t warps, uint32_t rounds) {
    WgLaunch launch = wg_steps_launch(kernel, blocks, warps * WG_LANES, rounds);
    launch.cluster = launch.grid;
    launch.dynamic_shared_bytes = device->info.shared_bytes_per_sm / 2;
    return launch;
}

static WgStatus time_slow_steps(WgDevice *device, const char *kernel, uint32_t warps,
                                double *cycles, WgError *error) {
    return wg_steps_time(device, wg_steps_launch(kernel, 1, warps * WG_LANES, FEW_ROUNDS), cycles,
                         error);
}

enum { PAIRS = 2 * WG_LANES };

typedef struct {
    uint32_t before, after;
} FenceClocks;

/* How far apart two fences must begin so as not to end together. */
static double widest_round(const FenceClocks *clocks) {
    int32_t widest = 0;
    for (const FenceClocks *pair = clocks; pair < clocks + 2 * PAIRS; pair += 2) {
        const int32_t began = abs((int32_t)(pair[0].before - pair[1].before));
        const int32_t ended = abs((int32_t)(pair[0].after - pair[1].after));
        if (ended < (int32_t)(pair->after - pair->before) / 8) {
            widest = WG_MAX(widest, began);
        }
    }
    return widest + 1;
}

static WgStatus find_window(WgDevice *device, double *window, WgError *error) {
    FenceClocks clocks[2 * PAIRS] = {{0}};
    WgAddress address = 0;
    WG_TRY(wg_upload(device, clocks, sizeof clocks, &address, error));
    const WgLaunch launch = wg_bench_launch("fence_pairs", 1, 2 * WG_LANES, address, PAIRS);
    WG_TRY(wg_launch(device, &launch, error));
    WG_TRY(wg_copy_to_host(device, clocks, address, sizeof clocks, error));
    *window = widest_round(clocks);
    return WG_OK;
}

typedef struct {
    double window, system, crowded, small_cluster, large_cluster;
} FenceResults;

static WgStatus time_fences(WgDevice *device, void *context, WgError *error) {
    FenceResults *results = context;
    WG_TRY(find_window(device, &results->window, error));
    WG_TRY(time_slow_steps(device, "system_fence", 1, &results->system, error));
    WG_TRY(time_slow_steps(device, "device_fence", BUSY_WARPS, &results->crowded, error));
    if (!has_clusters(&device->info)) {
        return WG_OK;
    }
    WG_TRY(wg_steps_time(device,
                         cluster_launch(device, "cluster_fence", SMALL_CLUSTER, 1, FEW_ROUNDS),
                         &results->small_cluster, error));
    return wg_steps_time(device,
                         cluster_launch(device, "cluster_fence", LARGE_CLUSTER, 1, FEW_ROUNDS),
                         &results->large_cluster, error);
}

WgStatus wg_benchmark_fence(WgBench *bench, WgError *error) {
    FenceResults results = {0};
    WG_TRY(wg_bench_run(bench, WG_STEP_KERNELS, time_fences, &results, error));
    wg_bench_set(bench, WG_FIGURE_lsu_system_fence, results.system, "fences back to back");
    wg_bench_set(bench, WG_FIGURE_fence_window, results.window,
                 "pairs of fences, further and further apart");
    /* They fall into two groups, which take turns. */
    wg_bench_set(bench, WG_FIGURE_fence_round, results.crowded / 2,
                 "fences of 32 warps back to back");
    if (has_clusters(&bench->info)) {
        wg_bench_set(bench, WG_FIGURE_fence_gpc_interval,
                     (results.large_cluster - results.small_cluster) /
                         (LARGE_CLUSTER - SMALL_CLUSTER),
                     "cluster.sync of 4 and 8 blocks");
    }
    return WG_OK;
}

typedef struct {
    double token, arrivals, check, checks, wakes, time_out;
} MbarrierResults;

/* Older GPUs keep an mbarrier with ordinary loads and atomics. */
static WgStatus time_mbarriers(WgDevice *device, void *context, WgError *error) {
    MbarrierResults *results = context;
    if (!has_clusters(&device->info)) {
        return WG_OK;
    }
    WG_TRY(wg_steps_time_block(device, "tokens", 1, &results->token, error));
    WG_TRY(wg_steps_time_block(device, "arrive_rate", BUSY_WARPS, &results->arrivals, error));
    WG_TRY(wg_steps_time_block(device, "test_waits", 1, &results->check, error));
    WG_TRY(wg_steps_time_block(device, "check_rate", BUSY_WARPS, &results->checks, error));
    WG_TRY(wg_steps_time_block(device, "wakes", 2, &results->wakes, error));
    return time_slow_steps(device, "try_waits", 1, &results->time_out, error);
}

WgStatus wg_benchmark_mbarrier(WgBench *bench, WgError *error) {
    MbarrierResults results = {0};
    WG_TRY(wg_bench_run(bench, WG_STEP_KERNELS, time_mbarriers, &results, error));
    const struct {
        WgFigureId figure;
        double value;
        const char *method;
    } figures[] = {
        {WG_FIGURE_mbarrier_arrive_latency, results.token - results.check,
         "chain of arrivals and checks"},
        {WG_FIGURE_mbarrier_arrive_interval, results.arrivals / BUSY_WARPS, "stream of arrivals"},
        {WG_FIGURE_mbarrier_check_latency, results.check, "chain of test_wait"},
        {WG_FIGURE_mbarrier_check_interval, results.checks / BUSY_WARPS, "stream of test_wait"},
        {WG_FIGURE_mbarrier_wake_latency, results.wakes / 2, "two warps that wake each other"},
        {WG_FIGURE_mbarrier_suspension, results.time_out - results.check, "try_wait that fails"},
    };
    for (size_t i = 0; i < WG_COUNT(figures) && has_clusters(&bench->info); i++) {
        wg_bench_set(bench, figures[i].figure, figures[i].value, figures[i].method);
    }
    return WG_OK;
}

/* Each is launched with this many rounds, and then with twice as many. */
enum { STREAM_ROUNDS = 16, STREAM_STEPS = STREAM_ROUNDS * BUSY_WARPS * WG_LANES, WHOLE_GPC = 16 };

static const struct {
    WgFigureId figure;
    const char *kernel;
    uint32_t blocks;
    uint32_t bytes; /* that pass the narrowest place, for each step of a thread */
    const char *method;
} streams[] = {
    {WG_FIGURE_cluster_bandwidth, "remote_stores", 2, 16, "stores between two SMs"},
    {WG_FIGURE_cluster_receive_bandwidth, "remote_stores", LARGE_CLUSTER, (LARGE_CLUSTER - 1) * 16,
     "stores from seven SMs to one"},
    {WG_FIGURE_cluster_gpc_bandwidth, "remote_atomics", WHOLE_GPC, WHOLE_GPC * 2 * WG_SECTOR_BYTES,
     "scattered atomics in a cluster of 16"},
    {WG_FIGURE_cluster_switch_bandwidth, "remote_line", WHOLE_GPC, WHOLE_GPC *WG_SECTOR_BYTES,
     "the same at one offset"},
};

static size_t possible_streams(const WgDeviceInfo *info) {
    size_t count = 0;
    while (count < WG_COUNT(streams) && streams[count].blocks <= info->max_cluster_blocks) {
        count++;
    }
    return count;
}

static WgStatus run_streams(WgDevice *device, void *results, WgError *error) {
    (void)results;
    for (size_t i = 0; i < 2 * possible_streams(&device->info); i++) {
        const WgLaunch launch = cluster_launch(device, streams[i / 2].kernel, streams[i / 2].blocks,
                                               BUSY_WARPS, (uint32_t)STREAM_ROUNDS << i % 2);
        WG_TRY(wg_launch(device, &launch, error));
    }
    return WG_OK;
}

WgStatus wg_benchmark_network(WgBench *bench, WgError *error) {
    WG_TRY(wg_bench_run(bench, WG_STEP_KERNELS, run_streams, NULL, error));
    for (size_t i = 0; i < possible_streams(&bench->info); i++) {
        wg_bench_set(bench, streams[i].figure,
                     (double)STREAM_STEPS * streams[i].bytes / wg_bench_extra_cycles(bench, 2 * i),
                     streams[i].method);
    }
    return WG_OK;
}
