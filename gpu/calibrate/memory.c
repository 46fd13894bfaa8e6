/* Benchmarks of all that lies beyond an SM: the crossbar, both partitions of L2, and DRAM. */
#include "gpu/calibrate/benchmarks.h"
#include "sim/api/statistics.h"

enum { THREADS = 1024, ELEMENT_BYTES = 16, BLOCK_BYTES = THREADS * ELEMENT_BYTES };

/* In each round, each block moves BLOCK_BYTES. The index wraps at `window` bytes, a power of two,
 * unless that is 0. */
typedef struct {
    const char *kernel;
    uint32_t blocks;
    WgAddress data;
    uint64_t window;
} Stream;

static WgStatus run_stream(WgDevice *device, Stream stream, uint32_t rounds, WgError *error) {
    WgLaunch launch = wg_bench_launch(stream.kernel, stream.blocks, THREADS, stream.data, rounds);
    wg_push_u32(&launch, (uint32_t)(stream.window / ELEMENT_BYTES - 1));
    return wg_launch(device, &launch, error);
}

/* A warm-up, then `rounds`, then three times as many. */
enum { SERIES_LAUNCHES = 3, SERIES_SHORT = 1, SERIES_EXTRA = 2 };
static const uint32_t series[SERIES_LAUNCHES] = {1, 1, 1 + SERIES_EXTRA};

static WgStatus run_series(WgDevice *device, Stream stream, uint32_t rounds, WgError *error) {
    for (size_t i = 0; i < SERIES_LAUNCHES; i++) {
        WG_TRY(run_stream(device, stream, series[i] * rounds, error));
    }
    return WG_OK;
}

static uint32_t resident_blocks(const WgDeviceInfo *info) {
    return info->sm_count * WG_MAX(info->max_warps_per_sm * WG_LANES / THREADS, 1);
}

static uint64_t round_bytes(const WgDeviceInfo *info) {
    return (uint64_t)resident_blocks(info) * BLOCK_BYTES;
}

/* What a whole-chip stream spans: its rounds start an odd number of blocks apart. */
static uint64_t span_bytes(const WgDeviceInfo *info, uint32_t rounds) {
    return (uint64_t)(resident_blocks(info) | 1) * BLOCK_BYTES * rounds;
}

/* The largest power of two that sits in one partition of L2 with room to spare. */
static uint64_t cached_window(const WgDeviceInfo *info, uint64_t at_most) {
    uint64_t bytes = BLOCK_BYTES;
    while (2 * bytes <= WG_MIN(info->l2_bytes / 4, at_most)) {
        bytes *= 2;
    }
    return bytes;
}

static WgStatus upload_filled(WgDevice *device, uint64_t bytes, WgAddress *data, WgError *error) {
    enum { STRIDE = sizeof(WgAddress) };
    return wg_upload_ring(device, (uint32_t)(bytes / STRIDE), STRIDE, 1, data, error);
}

enum { ONE_SM_ROUNDS = 64, ONE_SM_WINDOW = ONE_SM_ROUNDS * BLOCK_BYTES };

static WgStatus stream_one_sm(WgDevice *device, void *results, WgError *error) {
    (void)results;
    Stream stream = {"stream_read", 1, 0, cached_window(&device->info, ONE_SM_WINDOW)};
    WG_TRY(upload_filled(device, stream.window, &stream.data, error));
    WG_TRY(run_series(device, stream, ONE_SM_ROUNDS, error));
    stream.kernel = "stream_write";
    return run_series(device, stream, ONE_SM_ROUNDS, error);
}

WgStatus wg_benchmark_crossbar(WgBench *bench, WgError *error) {
    WG_TRY(wg_bench_run(bench, WG_STREAM_KERNELS, stream_one_sm, NULL, error));
    const double bytes = (double)SERIES_EXTRA * ONE_SM_ROUNDS * BLOCK_BYTES;
    wg_bench_set(bench, WG_FIGURE_crossbar_read_bandwidth,
                 bytes / wg_bench_extra_cycles(bench, SERIES_SHORT), "one SM streaming");
    wg_bench_set(bench, WG_FIGURE_crossbar_write_bandwidth,
                 bytes / wg_bench_extra_cycles(bench, SERIES_LAUNCHES + SERIES_SHORT),
                 "one SM streaming");
    return WG_OK;
}

enum { HIT_ROUNDS = 12, ATOMIC_ROUNDS = 64 };
enum { FIRST_TOUCHES = 0, HITS = FIRST_TOUCHES + 2, ATOMICS = HITS + SERIES_LAUNCHES };

/* A third of L2 fits twice, once at home and once near the SM that read it. */
static uint32_t first_touch_rounds(const WgDeviceInfo *info) {
    return (uint32_t)WG_MAX(info->l2_bytes / 3 / round_bytes(info), 2);
}

static WgStatus touch_first(WgDevice *device, uint32_t rounds, WgError *error) {
    Stream stream = {"stream_read", resident_blocks(&device->info), 0, 0};
    WG_TRY(upload_filled(device, span_bytes(&device->info, rounds), &stream.data, error));
    WG_TRY(run_stream(device, stream, rounds, error));
    return wg_release(device, stream.data, error);
}

static WgStatus stream_l2(WgDevice *device, void *results, WgError *error) {
    (void)results;
    const WgDeviceInfo *info = &device->info;
    WG_TRY(touch_first(device, 1, error));
    WG_TRY(touch_first(device, first_touch_rounds(info), error));

    Stream stream = {"stream_read", resident_blocks(info), 0, cached_window(info, UINT32_MAX)};
    WG_TRY(upload_filled(device, stream.window, &stream.data, error));
    WG_TRY(run_series(device, stream, HIT_ROUNDS, error));

    for (size_t i = 0; i < SERIES_LAUNCHES; i++) {
        const WgLaunch launch = wg_bench_launch("add_to_one_word", info->sm_count, 1, stream.data,
                                                series[i] * ATOMIC_ROUNDS);
        WG_TRY(wg_launch(device, &launch, error));
    }
    return WG_OK;
}

WgStatus wg_benchmark_l2_bandwidth(WgBench *bench, WgError *error) {
    WG_TRY(wg_bench_run(bench, WG_STREAM_KERNELS, stream_l2, NULL, error));
    const double round = (double)round_bytes(&bench->info);
    wg_bench_note(bench, "repeated reads",
                  SERIES_EXTRA * HIT_ROUNDS * round / wg_bench_extra_ns(bench, HITS + SERIES_SHORT),
                  "GB/s");
    if (bench->machine.l2_partitions > 1) {
        const double first_reads = (first_touch_rounds(&bench->info) - 1) * round /
                                   wg_bench_extra_ns(bench, FIRST_TOUCHES);
        wg_bench_note(bench, "first reads after a copy", first_reads, "GB/s");
        wg_bench_set(bench, WG_FIGURE_l2_link_bandwidth, first_reads / 2,
                     "the half of first reads that cross");
    }
    const double atomics = (double)SERIES_EXTRA * ATOMIC_ROUNDS * bench->info.sm_count;
    wg_bench_set(bench, WG_FIGURE_l2_atomic_interval,
                 wg_bench_extra_cycles(bench, ATOMICS + SERIES_SHORT) / atomics,
                 "all SMs adding to one word");
    return WG_OK;
}

/* Reading this much leaves nothing older in L2. */
static uint32_t evicting_rounds(const WgDeviceInfo *info) {
    return (uint32_t)wg_divide_up(2 * info->l2_bytes, round_bytes(info));
}

/* Reads memory that nothing has touched. It stays allocated, so the next call gets other memory. */
static WgStatus read_fresh(WgDevice *device, uint32_t rounds, WgError *error) {
    Stream stream = {"stream_read", resident_blocks(&device->info), 0, 0};
    WG_TRY(wg_allocate(device, span_bytes(&device->info, rounds), &stream.data, error));
    return run_stream(device, stream, rounds, error);
}

static WgStatus stream_dram(WgDevice *device, void *results, WgError *error) {
    (void)results;
    for (size_t i = 0; i < SERIES_LAUNCHES; i++) {
        WG_TRY(read_fresh(device, series[i] * evicting_rounds(&device->info), error));
    }
    return WG_OK;
}

WgStatus wg_benchmark_dram_bandwidth(WgBench *bench, WgError *error) {
    WG_TRY(wg_bench_run(bench, WG_STREAM_KERNELS, stream_dram, NULL, error));
    const uint64_t bytes = SERIES_EXTRA * round_bytes(&bench->info) * evicting_rounds(&bench->info);
    wg_bench_set(bench, WG_FIGURE_dram_bandwidth,
                 (double)bytes / wg_bench_extra_ns(bench, SERIES_SHORT), "streaming reads");
    return WG_OK;
}

/* The stride is an odd number of lines, so the links fall evenly on slices and channels. */
enum { TRACE_STEPS = 4096, TRACE_STRIDE = 5 * 128 };

/* Half of the lines have their home in each partition, so the quartiles of a trace are the typical
 * near load and the typical far one. */
typedef struct {
    double near, far, mean;
    uint32_t cycles[TRACE_STEPS];
} Trace;

typedef struct {
    Trace copied, repeated, evicted;
    double sm_spread;
} Traces;

static WgStatus trace(WgDevice *device, WgAddress ring, WgAddress output, Trace *result,
                      WgError *error) {
    WgLaunch launch = wg_bench_launch("trace_chase", 1, 1, output, TRACE_STEPS);
    wg_push_address(&launch, ring);
    WG_TRY(wg_launch(device, &launch, error));
    WG_TRY(wg_copy_to_host(device, result->cycles, output, sizeof result->cycles, error));

    double values[TRACE_STEPS];
    result->mean = 0;
    for (size_t i = 0; i < TRACE_STEPS; i++) {
        values[i] = result->cycles[i];
        result->mean += values[i] / TRACE_STEPS;
    }
    result->near = wg_quantile(values, TRACE_STEPS, 0.25);
    result->far = wg_quantile(values, TRACE_STEPS, 0.75);
    return WG_OK;
}

/* No SM has room for two of these blocks. */
static WgStatus compare_sms(WgDevice *device, WgAddress ring, WgAddress output, double *spread,
                            WgError *error) {
    enum { LAP_STEPS = 256 };
    const uint32_t count = WG_MIN(device->info.sm_count, WG_MAX_SMS);
    uint32_t cycles[WG_MAX_SMS], least = UINT32_MAX, most = 0;
    WgLaunch launch = wg_bench_launch("lap_chase", count, 1, output, LAP_STEPS);
    launch.dynamic_shared_bytes = device->info.shared_bytes_per_sm / 2;
    wg_push_address(&launch, ring);
    WG_TRY(wg_launch(device, &launch, error));
    WG_TRY(wg_copy_to_host(device, cycles, output, count * sizeof *cycles, error));
    for (uint32_t i = 0; i < count; i++) {
        least = WG_MIN(least, cycles[i]);
        most = WG_MAX(most, cycles[i]);
    }
    *spread = (double)(most - least) / LAP_STEPS;
    return WG_OK;
}

static WgStatus trace_all(WgDevice *device, void *context, WgError *error) {
    Traces *traces = context;
    WgAddress output = 0;
    WgAddress ring = 0;
    WG_TRY(wg_allocate(device, TRACE_STEPS * sizeof(uint32_t) + sizeof ring, &output, error));
    WG_TRY(wg_upload_ring(device, TRACE_STEPS, TRACE_STRIDE, 1, &ring, error));
    WG_TRY(trace(device, ring, output, &traces->copied, error));
    WG_TRY(trace(device, ring, output, &traces->repeated, error));
    WG_TRY(compare_sms(device, ring, output, &traces->sm_spread, error));
    WG_TRY(read_fresh(device, evicting_rounds(&device->info), error));
    return trace(device, ring, output, &traces->evicted, error);
}

/* A load that meets a refresh waits for an even share of it, so the slowest lie on a line. Returns
 * what that adds to the mean. */
static double set_refresh(WgBench *bench, const Traces *traces) {
    const char *method = "the slowest loads of that chase";
    const double step = 0.01;
    double added[TRACE_STEPS];
    for (size_t i = 0; i < TRACE_STEPS; i++) {
        added[i] = (double)traces->evicted.cycles[i] - traces->copied.cycles[i];
    }
    const double usual = wg_quantile(added, TRACE_STEPS, 0.5);
    const double slowest = wg_quantile(added, TRACE_STEPS, 1 - step);
    const double fall = (slowest - wg_quantile(added, TRACE_STEPS, 1 - 4 * step)) / 3;
    const double length = slowest + fall - usual, share = fall > 0 ? step * length / fall : 0;
    wg_bench_set(bench, WG_FIGURE_dram_refresh, length, method);
    wg_bench_set(bench, WG_FIGURE_dram_refresh_share, 100 * share, method);
    return share * length / 2;
}

WgStatus wg_benchmark_memory_latency(WgBench *bench, WgError *error) {
    Traces traces;
    WG_TRY(wg_bench_run(bench, WG_STREAM_KERNELS, trace_all, &traces, error));
    wg_bench_note(bench, "timed load after a copy, near", traces.copied.near, "cycles");
    wg_bench_note(bench, "timed load after a copy, far", traces.copied.far, "cycles");
    wg_bench_note(bench, "timed load after a copy, mean", traces.copied.mean, "cycles");
    wg_bench_note(bench, "timed load repeated, mean", traces.repeated.mean, "cycles");
    wg_bench_note(bench, "timed load from DRAM, near", traces.evicted.near, "cycles");
    wg_bench_note(bench, "timed load from DRAM, far", traces.evicted.far, "cycles");
    wg_bench_note(bench, "timed load from DRAM, mean", traces.evicted.mean, "cycles");
    /* The quartiles of an even spread lie half of it apart. */
    wg_bench_set(bench, WG_FIGURE_l2_latency_spread,
                 2 * (traces.repeated.far - traces.repeated.near),
                 "quartiles of a repeated pointer chase");
    if (bench->machine.l2_partitions > 1) {
        wg_bench_set(bench, WG_FIGURE_l2_far_latency, traces.copied.far - traces.copied.near,
                     "first pointer chase after a copy");
    }
    wg_bench_set(bench, WG_FIGURE_l2_sm_spread, traces.sm_spread, "a pointer chase on every SM");
    wg_bench_set(bench, WG_FIGURE_dram_latency,
                 traces.evicted.mean - traces.copied.mean - set_refresh(bench, &traces),
                 "pointer chase after eviction");
    return WG_OK;
}
