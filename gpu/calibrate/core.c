/* Benchmarks of one SM's pipes, barriers, branches and load/store unit. */
#include "gpu/calibrate/benchmarks.h"
#include "gpu/calibrate/steps.h"

#include <math.h>

enum { BUSY_WARPS = 16, WARPS_PER_SUBCORE = BUSY_WARPS / WG_SUBCORES, MAX_TESTS = 8 };

/* A figure that is one kernel's step time, over the warps that take turns at the unit. */
typedef struct {
    WgFigureId figure;
    const char *kernel;
    uint32_t warps, turns;
    const char *method;
} StepTest;

typedef struct {
    const StepTest *tests;
    size_t count;
    double cycles[MAX_TESTS];
} StepResults;

static WgStatus time_tests(WgDevice *device, void *context, WgError *error) {
    StepResults *results = context;
    for (size_t i = 0; i < results->count; i++) {
        const StepTest *test = &results->tests[i];
        WG_TRY(wg_steps_time_block(device, test->kernel, test->warps, &results->cycles[i], error));
    }
    return WG_OK;
}

static WgStatus run_tests(WgBench *bench, const StepTest *tests, size_t count, WgError *error) {
    StepResults results = {.tests = tests, .count = count};
    WG_TRY(wg_bench_run(bench, WG_STEP_KERNELS, time_tests, &results, error));
    for (size_t i = 0; i < count; i++) {
        wg_bench_set(bench, tests[i].figure, results.cycles[i] / tests[i].turns, tests[i].method);
    }
    return WG_OK;
}

WgStatus wg_benchmark_pipes(WgBench *bench, WgError *error) {
    static const StepTest tests[] = {
        {WG_FIGURE_pipes_int32, "int32_rate", BUSY_WARPS, WARPS_PER_SUBCORE, "stream of SHF"},
        {WG_FIGURE_pipes_imad, "imad_rate", BUSY_WARPS, WARPS_PER_SUBCORE, "stream of IMAD"},
        {WG_FIGURE_pipes_fp32, "fp32_rate", BUSY_WARPS, WARPS_PER_SUBCORE, "stream of FADD"},
        {WG_FIGURE_pipes_fp64, "fp64_rate", BUSY_WARPS, WARPS_PER_SUBCORE, "stream of DADD"},
        {WG_FIGURE_pipes_sfu, "sfu_rate", BUSY_WARPS, WARPS_PER_SUBCORE, "stream of MUFU"},
        {WG_FIGURE_pipes_sfu_latency, "sfu_latency", 1, 1, "chain of MUFU"},
    };
    _Static_assert(WG_COUNT(tests) <= MAX_TESTS, "room for the results");
    return run_tests(bench, tests, WG_COUNT(tests), error);
}

static WgStatus time_operands(WgDevice *device, void *cycles, WgError *error) {
    return wg_steps_time_block(device, "operand_rate", WG_SUBCORES, cycles, error);
}

/* A bank reads one operand a cycle. Three banks or more keep up with the scheduler, and look alike.
 */
WgStatus wg_benchmark_banks(WgBench *bench, WgError *error) {
    enum { OPERANDS = 3 };
    double cycles = 0;
    WG_TRY(wg_bench_run(bench, WG_STEP_KERNELS, time_operands, &cycles, error));
    wg_bench_note(bench, "operands read in a cycle", OPERANDS / cycles, "");
    wg_bench_set(bench, WG_FIGURE_registers_banks, OPERANDS / cycles,
                 "stream of FFMA that reuses no operand");
    return WG_OK;
}

/* Warps' fences fall into step in more than one way, so that a card's pace varies twofold. */
static WgStatus time_fences(WgDevice *device, void *cycles, WgError *error) {
    const WgLaunch launch =
        wg_steps_launch("block_fence", 1, BUSY_WARPS * WG_LANES, WG_STEP_ROUNDS);
    return wg_steps_time_whole(device, launch, cycles, error);
}

WgStatus wg_benchmark_lsu(WgBench *bench, WgError *error) {
    static const StepTest tests[] = {
        {WG_FIGURE_lsu_subcore_interval, "subcore_rate", BUSY_WARPS, WARPS_PER_SUBCORE,
         "stream of shared loads from one sub-core"},
        {WG_FIGURE_lsu_shuffle_interval, "shuffle_rate", BUSY_WARPS, BUSY_WARPS,
         "stream of shuffles"},
        {WG_FIGURE_lsu_reduce_interval, "reduce_rate", BUSY_WARPS, BUSY_WARPS,
         "stream of warp reductions"},
        {WG_FIGURE_lsu_shuffle_latency, "shuffle_latency", 1, 1, "chain of shuffles"},
        {WG_FIGURE_lsu_block_fence, "block_fence", 1, 1, "fences back to back"},
        {WG_FIGURE_lsu_device_fence, "device_fence", 1, 1, "fences back to back"},
        {WG_FIGURE_shared_latency, "shared_latency", 1, 1, "pointer chase"},
    };
    _Static_assert(WG_COUNT(tests) <= MAX_TESTS, "room for the results");
    double fences;
    WG_TRY(wg_bench_run(bench, WG_STEP_KERNELS, time_fences, &fences, error));
    wg_bench_set(bench, WG_FIGURE_lsu_fence_interval, fences / BUSY_WARPS,
                 "stream of block-wide fences");
    return run_tests(bench, tests, WG_COUNT(tests), error);
}

enum { FILL_STORES = 64 }; /* of a short run, as steps.cu has it */

/* The stores that were still waiting when the last was issued, by a short run and one of twice its
 * length, whose extra time is that of a short run's stores. */
static WgStatus find_depth(WgDevice *device, uint32_t warps, double *depth, WgError *error) {
    uint32_t cycles[WG_SUBCORES] = {0}, longest[2] = {0};
    WgAddress address = 0;
    WG_TRY(wg_upload(device, cycles, sizeof cycles, &address, error));
    for (uint32_t run = 0; run < WG_COUNT(longest); run++) {
        const WgLaunch launch = wg_bench_launch("fill_queue", 1, warps * WG_LANES, address, run);
        WG_TRY(wg_launch(device, &launch, error));
        WG_TRY(wg_copy_to_host(device, cycles, address, sizeof cycles, error));
        for (uint32_t warp = 0; warp < warps; warp++) {
            longest[run] = WG_MAX(longest[run], cycles[warp]);
        }
    }
    *depth = warps * FILL_STORES * (1 - longest[0] / ((double)longest[1] - longest[0]));
    return WG_OK;
}

static WgStatus find_depths(WgDevice *device, void *results, WgError *error) {
    double *depths = results;
    WG_TRY(find_depth(device, 1, &depths[0], error));
    return find_depth(device, WG_SUBCORES, &depths[1], error);
}

WgStatus wg_benchmark_queues(WgBench *bench, WgError *error) {
    double depths[2];
    WG_TRY(wg_bench_run(bench, WG_STEP_KERNELS, find_depths, depths, error));
    const double own = round((depths[1] - depths[0]) / (WG_SUBCORES - 1));
    const char *method = "how far 1 and 4 warps' stores run ahead";
    wg_bench_set(bench, WG_FIGURE_lsu_queue, own, method);
    /* One more is being served. */
    wg_bench_set(bench, WG_FIGURE_lsu_common_queue, WG_MAX(depths[0] - own - 1, 0), method);
    return WG_OK;
}

typedef struct {
    double barrier_alone, barrier_busy;
    double loop[2]; /* of one turn, and of two */
} ControlResults;

static WgStatus time_control(WgDevice *device, void *context, WgError *error) {
    ControlResults *results = context;
    WG_TRY(wg_steps_time_block(device, "block_barrier", 1, &results->barrier_alone, error));
    WG_TRY(wg_steps_time_block(device, "block_barrier", BUSY_WARPS, &results->barrier_busy, error));
    for (uint32_t mask = 0; mask < WG_COUNT(results->loop); mask++) {
        WgLaunch launch = wg_steps_launch("short_loops", 1, WG_LANES, WG_STEP_ROUNDS);
        wg_push_u32(&launch, mask);
        WG_TRY(wg_steps_time(device, launch, &results->loop[mask], error));
    }
    return WG_OK;
}

WgStatus wg_benchmark_control(WgBench *bench, WgError *error) {
    ControlResults results;
    WG_TRY(wg_bench_run(bench, WG_STEP_KERNELS, time_control, &results, error));
    wg_bench_note(bench, "barrier of 1 warp", results.barrier_alone, "cycles");
    wg_bench_note(bench, "barrier of 16 warps", results.barrier_busy, "cycles");
    wg_bench_note(bench, "loop of 1 turn", results.loop[0], "cycles");
    wg_bench_note(bench, "loop of 2 turns", results.loop[1], "cycles");

    const double interval = (results.barrier_busy - results.barrier_alone) / (BUSY_WARPS - 1);
    wg_bench_set(bench, WG_FIGURE_sm_barrier_interval, interval, "barriers of 1 and 16 warps");
    wg_bench_set(bench, WG_FIGURE_sm_barrier_latency, results.barrier_alone - interval,
                 "barriers of 1 and 16 warps");
    wg_bench_set(bench, WG_FIGURE_sm_branch_latency, results.loop[1] - 2 * results.loop[0],
                 "one branch taken and not taken");
    return WG_OK;
}

typedef struct {
    double barrier, remote_load;
} ClusterResults;

/* The size is as steps.cu declares. Some SMs lie further from the network than others. */
enum { CLUSTER_BLOCKS = 4, CLUSTERS = 30 };

static WgStatus time_cluster(WgDevice *device, const char *kernel, double *cycles, WgError *error) {
    WgLaunch launch = wg_steps_launch(kernel, CLUSTERS * CLUSTER_BLOCKS, WG_LANES, WG_STEP_ROUNDS);
    /* No SM has room for two of these blocks. */
    launch.dynamic_shared_bytes = device->info.shared_bytes_per_sm / 2;
    return wg_steps_time(device, launch, cycles, error);
}

static WgStatus time_clusters(WgDevice *device, void *context, WgError *error) {
    ClusterResults *results = context;
    if (device->info.max_cluster_blocks < CLUSTER_BLOCKS) {
        return WG_OK;
    }
    WG_TRY(time_cluster(device, "cluster_barrier", &results->barrier, error));
    return time_cluster(device, "remote_chase", &results->remote_load, error);
}

WgStatus wg_benchmark_cluster(WgBench *bench, WgError *error) {
    ClusterResults results = {0};
    WG_TRY(wg_bench_run(bench, WG_STEP_KERNELS, time_clusters, &results, error));
    if (bench->info.max_cluster_blocks >= CLUSTER_BLOCKS) {
        wg_bench_set(bench, WG_FIGURE_cluster_barrier_latency, results.barrier,
                     "relaxed barriers of 4 blocks");
        wg_bench_set(bench, WG_FIGURE_cluster_remote_latency, results.remote_load, "pointer chase");
    }
    return WG_OK;
}
