/* Benchmarks of hits in the constant cache, L1 and the near partition of L2. */
#include "gpu/calibrate/benchmarks.h"
#include "gpu/calibrate/steps.h"

enum { COLD_STEPS = 14, COLD_STRIDE_BYTES = 256, BUSY_WARPS = 16 };
enum { WARM_UP_PASS, HIT_PASS, COLD_PASS, PASSES };

/* Of table_first_touch. */
enum { TABLE_STEPS = 16, TABLE_LAUNCHES = 3 };
enum {
    FROM_L2,
    FROM_GPC,
    TABLE_CHASES,
    OPERANDS_MISS = TABLE_CHASES + 1,
    OPERANDS_HIT,
    TABLE_PASSES
};

typedef struct {
    double hit, spread;
    uint32_t pass_cycles[PASSES], table_cycles[TABLE_PASSES];
} ConstantResults;

/* Word 0 leads to itself. The cold pass's first word leads through lines that nothing else reads.
 */
static void push_offsets(WgLaunch *launch) {
    for (uint32_t word = 0; word < WG_OFFSET_WORDS; word++) {
        const uint32_t offset = word * (uint32_t)sizeof(uint32_t);
        const uint32_t next = (offset / COLD_STRIDE_BYTES + 1) * COLD_STRIDE_BYTES;
        wg_push_u32(launch, word < COLD_PASS ? 0 : next);
    }
}

/* The earlier launches bring the table and the code as near as they stay. */
static WgStatus time_table(WgDevice *device, ConstantResults *results, WgError *error) {
    WgAddress cycles = 0;
    WG_TRY(wg_upload(device, results->table_cycles, sizeof results->table_cycles, &cycles, error));
    const WgLaunch launch =
        wg_bench_launch("table_first_touch", 1, 2 * WG_LANES, cycles, TABLE_CHASES);
    for (uint32_t i = 0; i < TABLE_LAUNCHES; i++) {
        WG_TRY(wg_launch(device, &launch, error));
    }
    return wg_copy_to_host(device, results->table_cycles, cycles, sizeof results->table_cycles,
                           error);
}

static WgStatus time_constants(WgDevice *device, void *context, WgError *error) {
    ConstantResults *results = context;
    WgLaunch launch = wg_steps_launch("constant_chase", 1, WG_LANES, WG_STEP_ROUNDS);
    push_offsets(&launch);
    WG_TRY(wg_steps_time(device, launch, &results->hit, error));

    launch = wg_steps_launch("constant_spread", 1, BUSY_WARPS * WG_LANES, 2);
    for (uint32_t word = 0; word < WG_OFFSET_WORDS; word++) {
        wg_push_u32(&launch, word * (uint32_t)sizeof(uint32_t));
    }
    WG_TRY(wg_steps_time(device, launch, &results->spread, error));
    WG_TRY(time_table(device, results, error));

    WgAddress cycles = 0;
    WG_TRY(wg_upload(device, results->pass_cycles, sizeof results->pass_cycles, &cycles, error));
    launch = wg_bench_launch("constant_first_touch", 1, WG_LANES, cycles, COLD_STEPS);
    push_offsets(&launch);
    WG_TRY(wg_launch(device, &launch, error));
    return wg_copy_to_host(device, results->pass_cycles, cycles, sizeof results->pass_cycles,
                           error);
}

WgStatus wg_benchmark_constant(WgBench *bench, WgError *error) {
    ConstantResults results = {0};
    WG_TRY(wg_bench_run(bench, WG_STEP_KERNELS, time_constants, &results, error));
    const double extra = (double)results.pass_cycles[COLD_PASS] - results.pass_cycles[HIT_PASS];
    wg_bench_set(bench, WG_FIGURE_constant_latency, results.hit, "chase through parameters");
    wg_bench_set(bench, WG_FIGURE_constant_interval, results.spread / (BUSY_WARPS * WG_LANES),
                 "loads of 32 different words");
    wg_bench_set(bench, WG_FIGURE_constant_miss_latency, extra / COLD_STEPS,
                 "first touch of parameter lines");
    const uint32_t *table = results.table_cycles;
    wg_bench_set(bench, WG_FIGURE_constant_subcore_miss,
                 ((double)table[OPERANDS_MISS] - table[OPERANDS_HIT]) / TABLE_STEPS,
                 "operands that another sub-core has used");
    wg_bench_set(bench, WG_FIGURE_constant_l2_latency,
                 ((double)table[FROM_L2] - table[FROM_GPC]) / TABLE_STEPS,
                 "first touch of a table's lines");
    return WG_OK;
}

enum { MISSING_WARPS = 32, MISSING_ROUNDS = 2 };

/* The cycles in which each warp of an SM misses once. */
typedef struct {
    double alone, with_all;
} FillResults;

static WgStatus time_fills(WgDevice *device, void *context, WgError *error) {
    FillResults *results = context;
    WgLaunch launch = wg_steps_launch("table_misses", 1, MISSING_WARPS * WG_LANES, MISSING_ROUNDS);
    WG_TRY(wg_steps_time_whole(device, launch, &results->alone, error));
    launch = wg_steps_launch("table_misses", device->info.sm_count, MISSING_WARPS * WG_LANES,
                             MISSING_ROUNDS);
    return wg_steps_time_whole(device, launch, &results->with_all, error);
}

WgStatus wg_benchmark_constant_fills(WgBench *bench, WgError *error) {
    FillResults results = {0};
    WG_TRY(wg_bench_run(bench, WG_STEP_KERNELS, time_fills, &results, error));
    const WgTopology *topology = &bench->machine.topology;
    wg_bench_set(bench, WG_FIGURE_constant_fill_interval, results.alone / MISSING_WARPS,
                 "one SM's loads that all miss");
    wg_bench_set(bench, WG_FIGURE_constant_gpc_interval,
                 results.with_all / MISSING_WARPS * WG_MAX(topology->gpc_count, 1) /
                     topology->sm_count,
                 "every SM's loads that all miss");
    return WG_OK;
}

enum {
    LINE_BYTES = 128,
    SPREAD_STRIDE = LINE_BYTES + 8, /* a line and two banks of its own for each lane */
    SPREAD_WARPS = 16,
    SECOND_WORD_CYCLES = 3, /* what a load of an address takes more than one of a word */
    L2_BLOCKS = 32,
    L2_ROUNDS = 128,
    L2_LINKS = L2_ROUNDS * WG_STEPS_PER_ROUND, /* one pass goes once round, and overflows L1 */
};

typedef struct {
    double l1_hit, l1_spread, l2_hit;
} ChaseResults;

static WgStatus chase(WgDevice *device, WgLaunch launch, WgAddress ring, uint32_t block_stride,
                      uint32_t lane_stride, double *cycles, WgError *error) {
    wg_push_address(&launch, ring);
    wg_push_u32(&launch, block_stride);
    wg_push_u32(&launch, lane_stride);
    return wg_steps_time(device, launch, cycles, error);
}

static WgStatus time_chases(WgDevice *device, void *context, WgError *error) {
    ChaseResults *results = context;
    WgAddress ring = 0;
    WG_TRY(wg_upload_ring(device, WG_LANES, SPREAD_STRIDE, 0, &ring, error));
    WgLaunch launch = wg_steps_launch("global_chase", 1, WG_LANES, WG_STEP_ROUNDS);
    WG_TRY(chase(device, launch, ring, 0, 0, &results->l1_hit, error));
    launch.block.x = SPREAD_WARPS * WG_LANES;
    WG_TRY(chase(device, launch, ring, 0, SPREAD_STRIDE, &results->l1_spread, error));

    /* The distance to L2 differs from SM to SM, so several chase, each with an L1 to itself. */
    WG_TRY(wg_upload_ring(device, L2_LINKS, LINE_BYTES, 1, &ring, error));
    launch = wg_steps_launch("global_chase", WG_MIN(L2_BLOCKS, device->info.sm_count), WG_LANES,
                             L2_ROUNDS);
    launch.dynamic_shared_bytes = device->info.max_shared_bytes_per_block;
    return chase(device, launch, ring, L2_LINKS / L2_BLOCKS * LINE_BYTES, 0, &results->l2_hit,
                 error);
}

WgStatus wg_benchmark_cache_latency(WgBench *bench, WgError *error) {
    ChaseResults results;
    WG_TRY(wg_bench_run(bench, WG_STEP_KERNELS, time_chases, &results, error));
    wg_bench_set(bench, WG_FIGURE_l1_latency, results.l1_hit - SECOND_WORD_CYCLES,
                 "pointer chase, less its second word");
    wg_bench_set(bench, WG_FIGURE_l1_lines_per_cycle, SPREAD_WARPS * WG_LANES / results.l1_spread,
                 "loads that hit 32 lines each");
    wg_bench_set(bench, WG_FIGURE_l2_latency, results.l2_hit, "pointer chase");
    return WG_OK;
}
