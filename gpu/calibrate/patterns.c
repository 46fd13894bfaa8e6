/* Benchmarks of scattered accesses, of what a GPC's SMs share, and of instruction fetch. */
#include "gpu/calibrate/benchmarks.h"

enum {
    THREADS = 1024,
    WARPS = THREADS / WG_LANES,
    LINE = 128,
    WIDE = 16 * WG_LANES,
    SET_WORDS = 8
};

typedef struct {
    const char *kernel;
    uint32_t rounds, group, apart;
    uint64_t window; /* in bytes */
    uint32_t threads;
    const uint32_t *idle_sms; /* a set; NULL for none */
} Pattern;

/* A warm-up, then its rounds, then twice as many. */
enum { LAUNCHES = 3 };

static WgStatus run_pattern(WgDevice *device, void *context, WgError *error) {
    const Pattern *pattern = context;
    WgAddress data = 0;
    WG_TRY(wg_allocate(device, pattern->window, &data, error));
    for (uint32_t i = 0; i < LAUNCHES; i++) {
        WgLaunch launch = wg_bench_launch(pattern->kernel, device->info.sm_count, pattern->threads,
                                          data, i == 0 ? pattern->rounds + 1 : i * pattern->rounds);
        /* No SM has room for two of these blocks. */
        launch.dynamic_shared_bytes = device->info.shared_bytes_per_sm / 2;
        wg_push_u32(&launch, pattern->group);
        wg_push_u32(&launch, (uint32_t)(pattern->window / pattern->apart));
        wg_push_u32(&launch, pattern->apart);
        for (uint32_t word = 0; word < SET_WORDS; word++) {
            wg_push_u32(&launch, pattern->idle_sms != NULL ? pattern->idle_sms[word] : 0);
        }
        WG_TRY(wg_launch(device, &launch, error));
    }
    return WG_OK;
}

/* The cycles in which each working SM's block makes one round. */
static WgStatus time_round(WgBench *bench, Pattern pattern, double *cycles, WgError *error) {
    WG_TRY(wg_bench_run(bench, WG_PATTERN_KERNELS, run_pattern, &pattern, error));
    *cycles = wg_bench_extra_cycles(bench, 1) / pattern.rounds;
    return WG_OK;
}

/* It fits either partition of L2 with room to spare. */
static uint64_t cached_window(const WgMachine *machine) {
    return (uint64_t)machine->l2_size * 1024 / 12 / WIDE * WIDE;
}

WgStatus wg_benchmark_gpc_ports(WgBench *bench, WgError *error) {
    const WgTopology *topology = &bench->machine.topology;
    uint32_t idle[SET_WORDS] = {0}, busy = 0;
    double reading = 0, writing = 0;
    for (uint32_t sm = 0; sm < WG_MIN(topology->sm_count, SET_WORDS * 32); sm++) {
        const bool is_busy = topology->gpc_of_sm[sm] + 1U == topology->gpc_count;
        idle[sm / 32] |= (uint32_t)!is_busy << sm % 32;
        busy += is_busy;
    }
    if (busy == 0) {
        return WG_OK;
    }
    Pattern pattern = {"read_wide", 32,  WG_LANES, WIDE, cached_window(&bench->machine),
                       THREADS,     idle};
    WG_TRY(time_round(bench, pattern, &reading, error));
    pattern.kernel = "write_wide";
    WG_TRY(time_round(bench, pattern, &writing, error));
    const double bytes = (double)busy * WARPS * WIDE;
    wg_bench_set(bench, WG_FIGURE_crossbar_gpc_read_bandwidth, bytes / reading,
                 "one GPC streaming");
    wg_bench_set(bench, WG_FIGURE_crossbar_gpc_write_bandwidth, bytes / writing,
                 "one GPC streaming");
    return WG_OK;
}

WgStatus wg_benchmark_l2_requests(WgBench *bench, WgError *error) {
    const WgMachine *machine = &bench->machine;
    double scattered = 0, lines = 0, adding = 0;
    WG_TRY(time_round(
        bench,
        (Pattern){"read_words", 6, 1, WG_SECTOR_BYTES, cached_window(machine), THREADS, NULL},
        &scattered, error));
    WG_TRY(time_round(
        bench, (Pattern){"read_wide", 16, WG_LANES, WIDE, cached_window(machine), THREADS, NULL},
        &lines, error));
    WG_TRY(time_round(bench, (Pattern){"add_floats", 2, 1, 4, 4, WG_LANES, NULL}, &adding, error));
    const double sms = bench->info.sm_count;
    wg_bench_set(bench, WG_FIGURE_l2_bandwidth,
                 sms * THREADS * 2 * WG_SECTOR_BYTES / scattered * machine->chip_clock / 1000,
                 "scattered reads that hit");
    const double share = WARPS * WIDE / lines / (THREADS * 2 * WG_SECTOR_BYTES / scattered);
    wg_bench_set(bench, WG_FIGURE_l2_line_share, 100 * WG_MIN(share, 1),
                 "the same with whole lines");
    wg_bench_set(bench, WG_FIGURE_l2_float_atomic_interval, adding / (sms * WG_LANES),
                 "all SMs adding to one word");
    return WG_OK;
}

static uint32_t largest_gpc(const WgTopology *topology) {
    uint32_t largest = 0;
    for (uint32_t gpc = 0; gpc < topology->gpc_count; gpc++) {
        largest = WG_MAX(largest, wg_gpc_size(topology, gpc));
    }
    return largest;
}

/* The lines are few enough to stay in L2, and the largest GPC ends last. */
WgStatus wg_benchmark_tlb_misses(WgBench *bench, WgError *error) {
    enum { REACHES = 8, LINES = 16384 };
    const WgMachine *machine = &bench->machine;
    const uint64_t window_mib = (uint64_t)REACHES * machine->tlb_entries * machine->tlb_page;
    const uint32_t apart = (uint32_t)((window_mib << 20) / LINES) + LINE;
    const uint32_t sms = largest_gpc(&machine->topology);
    double cycles = 0;
    if (sms == 0 || window_mib > machine->chip_memory / 2) {
        return WG_OK;
    }
    WG_TRY(time_round(bench, (Pattern){"read_words", 6, 1, apart, window_mib << 20, THREADS, NULL},
                      &cycles, error));
    wg_bench_set(bench, WG_FIGURE_tlb_gpc_misses, sms * THREADS * (1 - 1.0 / REACHES) / cycles,
                 "scattered hits over eight times the reach");
    return WG_OK;
}

static WgStatus copy_twice(WgDevice *device, void *bytes, WgError *error) {
    WgAddress data = 0;
    const uint64_t size = *(const uint64_t *)bytes;
    WG_TRY(wg_allocate(device, 4 * size, &data, error));
    for (uint32_t i = 0; i < LAUNCHES; i++) {
        const WgLaunch launch = wg_bench_launch("copy_wide", device->info.sm_count, THREADS, data,
                                                (uint32_t)(WG_MAX(i, 1) * size / 16));
        WG_TRY(wg_launch(device, &launch, error));
    }
    return WG_OK;
}

/* Of scattered reads, those that their partition of L2 happens to hold do not reach DRAM. */
WgStatus wg_benchmark_dram_patterns(WgBench *bench, WgError *error) {
    enum { WINDOW_L2S = 8, WIDER = 8 };
    const WgMachine *machine = &bench->machine;
    const double bytes_per_cycle = machine->dram_bandwidth * 1000 / machine->chip_clock;
    uint64_t size = (uint64_t)machine->l2_size * 1024;
    double scattered = 0, wider = 0;
    Pattern pattern = {"read_words", 8, 1, WG_SECTOR_BYTES, WINDOW_L2S * size, THREADS, NULL};
    WG_TRY(time_round(bench, pattern, &scattered, error));
    const double missing = 1 - 1.0 / machine->l2_partitions / WINDOW_L2S;
    wg_bench_set(bench, WG_FIGURE_dram_row_miss,
                 scattered * bytes_per_cycle / bench->info.sm_count / THREADS / missing,
                 "scattered reads");
    pattern.window *= WIDER;
    if (pattern.window < bench->info.memory_bytes / 2) {
        WG_TRY(time_round(bench, pattern, &wider, error));
        wg_bench_note(bench, "the same in eight times the memory", wider / scattered,
                      "times as long");
    }
    WG_TRY(wg_bench_run(bench, WG_PATTERN_KERNELS, copy_twice, &size, error));
    /* Half of the accesses are writes. */
    const double each_line =
        wg_bench_extra_cycles(bench, 1) * bytes_per_cycle / (2.0 * (double)size / LINE);
    /* About one line in four opens a row, which may take longer than its bytes do. */
    const double read_opening = machine->dram_row_miss;
    const double opening =
        (WG_MAX(read_opening - LINE, 0) + WG_MAX(1.25 * read_opening - LINE, 0)) / 4;
    wg_bench_set(bench, WG_FIGURE_dram_turnaround, WG_MAX(2 * (each_line - LINE) - opening, 0),
                 "a copy, against reads");
    return WG_OK;
}

enum { NONE_COLD, NONE_WARM, SOME_COLD, ALL_COLD, ALL_AGAIN, FETCHES, LINE_INSTRUCTIONS = 8 };
enum { PREFETCHED = 128 }; /* instructions that follow the first ones into the cache */
static const uint32_t fetched[FETCHES] = {0, 0, 1024, 4096, 4096};

static WgStatus run_long_code(WgDevice *device, void *results, WgError *error) {
    (void)results;
    WgAddress result = 0;
    WG_TRY(wg_allocate(device, sizeof(float), &result, error));
    for (uint32_t i = 0; i < FETCHES; i++) {
        const WgLaunch launch =
            wg_bench_launch("long_code", device->info.sm_count, WG_LANES, result, fetched[i]);
        WG_TRY(wg_launch(device, &launch, error));
    }
    return WG_OK;
}

static double cycles_beyond_warm(const WgBench *bench, uint32_t launch) {
    return (wg_bench_duration_ns(bench, launch) - wg_bench_duration_ns(bench, NONE_WARM)) *
           bench->machine.chip_clock / 1000;
}

WgStatus wg_benchmark_fetch(WgBench *bench, WgError *error) {
    WG_TRY(wg_bench_run(bench, WG_PATTERN_KERNELS, run_long_code, NULL, error));
    wg_bench_set(bench, WG_FIGURE_fetch_l2_latency, cycles_beyond_warm(bench, NONE_COLD),
                 "a first launch, against the next");
    wg_bench_set(bench, WG_FIGURE_fetch_l2_interval,
                 cycles_beyond_warm(bench, SOME_COLD) * LINE_INSTRUCTIONS /
                     (fetched[SOME_COLD] - PREFETCHED),
                 "16 KiB of code that never ran");
    wg_bench_set(bench, WG_FIGURE_fetch_gpc_interval,
                 cycles_beyond_warm(bench, ALL_AGAIN) * LINE_INSTRUCTIONS / fetched[ALL_AGAIN],
                 "64 KiB of code, run again");
    return WG_OK;
}
