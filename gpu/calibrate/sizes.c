/* Benchmarks of how much the TLB, L2 and the caches of constants and code hold. */
#include "gpu/calibrate/benchmarks.h"
#include "gpu/calibrate/steps.h"

#include <stdio.h>

enum { MIB = 1 << 20, MOST_POINTS = 8 };

/* What a step takes as one size grows. A card repeats a program, so the sizes are fixed first. */
typedef struct {
    uint32_t count, sizes[MOST_POINTS];
    double cycles[MOST_POINTS];
} Curve;

static void note_curve(const WgBench *bench, const Curve *curve, const char *what,
                       const char *unit) {
    for (uint32_t i = 0; i < curve->count; i++) {
        char name[WG_NAME_SIZE];
        snprintf(name, sizeof name, "%s %u %s", what, curve->sizes[i], unit);
        wg_bench_note(bench, name, curve->cycles[i], "cycles");
    }
}

static double rise(const Curve *curve) {
    return curve->cycles[curve->count - 1] - curve->cycles[0];
}

/* The last size before the curve has made a quarter of its rise. Where it stays flat, nothing was
 * seen to overflow, and 0 has the figure refused. */
static uint32_t knee(const Curve *curve) {
    uint32_t last = 0;
    if (rise(curve) < curve->cycles[0] / 100) {
        return 0;
    }
    while (curve->cycles[last + 1] - curve->cycles[0] < rise(curve) / 4) {
        last++;
    }
    return curve->sizes[last];
}

/* For a kernel that leaves the cycles of its `steps` at `output`. */
static WgStatus time_each(WgDevice *device, const WgLaunch *launch, uint32_t steps,
                          WgAddress output, double *each, WgError *error) {
    uint32_t cycles = 0;
    WG_TRY(wg_launch(device, launch, error));
    WG_TRY(wg_copy_to_host(device, &cycles, output, sizeof cycles, error));
    *each = (double)cycles / steps;
    return WG_OK;
}

/* The slices' latencies differ by more than a miss adds, so it takes many loads to see one. */
enum { PAGE_STEPS = 2048, SPAN_MIB = 2048 };

typedef struct {
    Curve curve;
    uint32_t page_mib; /* 0 while the sizes are strides through the span, and not counts of pages */
} Pages;

static WgStatus chase_pages(WgDevice *device, void *results, WgError *error) {
    Pages *pages = results;
    WgAddress output = 0, data = 0;
    WG_TRY(wg_allocate(device, sizeof(uint32_t), &output, error));
    WG_TRY(wg_allocate(device, (uint64_t)SPAN_MIB * MIB, &data, error));
    for (uint32_t i = 0; i < pages->curve.count; i++) {
        const uint32_t size = pages->curve.sizes[i];
        const uint32_t apart = pages->page_mib != 0 ? pages->page_mib : size;
        const uint32_t most = apart != 0 ? SPAN_MIB / apart : 1;
        WgLaunch launch = wg_bench_launch("chase_pieces", 1, 1, output, PAGE_STEPS);
        wg_push_address(&launch, data);
        wg_push_u32(&launch, pages->page_mib != 0 ? WG_MIN(size, most) : most);
        wg_push_u32(&launch, apart * MIB);
        wg_push_u32(&launch, 0);
        WG_TRY(time_each(device, &launch, PAGE_STEPS, output, &pages->curve.cycles[i], error));
    }
    return WG_OK;
}

/* Loads that lie less than a page apart share their misses. */
static uint32_t page_among(const Curve *strides) {
    uint32_t size = 1;
    while (size + 1 < strides->count &&
           strides->cycles[size] - strides->cycles[0] < 0.75 * rise(strides)) {
        size++;
    }
    return strides->sizes[size];
}

WgStatus wg_benchmark_tlb(WgBench *bench, WgError *error) {
    Pages strides = {.curve = {6, {0, 2, 4, 8, 16, 32}, {0}}};
    if (bench->machine.chip_memory < 2 * SPAN_MIB) {
        return WG_OK;
    }
    WG_TRY(wg_bench_run(bench, WG_SIZE_KERNELS, chase_pages, &strides, error));
    note_curve(bench, &strides.curve, "loads", "MiB apart");
    Pages counts = {{8, {1, 8, 12, 16, 24, 32, 48, 64}, {0}}, page_among(&strides.curve)};
    WG_TRY(wg_bench_run(bench, WG_SIZE_KERNELS, chase_pages, &counts, error));
    note_curve(bench, &counts.curve, "loads from", "pages");
    const char *method = "a chase through more and more pages";
    const uint32_t entries = knee(&counts.curve);
    wg_bench_set(bench, WG_FIGURE_tlb_page, entries != 0 ? counts.page_mib : 0,
                 "chases with longer and longer strides");
    wg_bench_set(bench, WG_FIGURE_tlb_entries, entries, method);
    wg_bench_set(bench, WG_FIGURE_tlb_miss_latency, WG_MAX(rise(&counts.curve), 0), method);
    return WG_OK;
}

enum { L2_STEPS = 512, ELEMENT_BYTES = 16, THREADS = 1024 };

typedef struct {
    Curve read; /* by the percentage of L2's size */
    double written;
} Survivors;

static WgStatus chase_after(WgDevice *device, uint32_t percent, bool is_write, double *each,
                            WgError *error) {
    const uint64_t bytes = WG_MAX(device->info.l2_bytes * percent / 100, (uint64_t)MIB / 2);
    WgAddress output = 0, data = 0;
    WG_TRY(wg_allocate(device, sizeof(uint32_t), &output, error));
    WG_TRY(wg_allocate(device, bytes, &data, error));
    WgLaunch launch = wg_bench_launch("chase_after", 1, THREADS, output, L2_STEPS);
    wg_push_address(&launch, data);
    wg_push_u32(&launch, (uint32_t)(bytes / ELEMENT_BYTES));
    wg_push_u32(&launch, is_write);
    wg_push_u32(&launch, 0);
    return time_each(device, &launch, L2_STEPS, output, each, error);
}

static WgStatus chase_survivors(WgDevice *device, void *results, WgError *error) {
    Survivors *survivors = results;
    Curve *read = &survivors->read;
    for (uint32_t i = 0; i < read->count; i++) {
        WG_TRY(chase_after(device, read->sizes[i], false, &read->cycles[i], error));
    }
    return chase_after(device, read->sizes[0], true, &survivors->written, error);
}

/* An SM's reads all pass through one partition, so only that much of L2 keeps them near. */
WgStatus wg_benchmark_l2_capacity(WgBench *bench, WgError *error) {
    Survivors survivors = {.read = {6, {10, 30, 45, 70, 90, 200}, {0}}};
    WG_TRY(wg_bench_run(bench, WG_SIZE_KERNELS, chase_survivors, &survivors, error));
    note_curve(bench, &survivors.read, "load after reading", "% of L2");
    wg_bench_note(bench, "load after writing 10 % of L2", survivors.written, "cycles");
    const uint32_t kept = knee(&survivors.read);
    const uint32_t partitions = kept > 50 ? bench->machine.chip_dies : 2;
    wg_bench_set(bench, WG_FIGURE_l2_partitions, kept != 0 ? partitions : 0,
                 "how much of L2 keeps one SM's reads");
    return WG_OK;
}

enum { CONSTANT_LINE_BYTES = 64 };

static WgStatus chase_constants(WgDevice *device, void *results, WgError *error) {
    Curve *curve = results;
    for (uint32_t i = 0; i < curve->count; i++) {
        WgLaunch launch = wg_steps_launch("constant_chase", 1, WG_LANES, WG_STEP_ROUNDS);
        for (uint32_t word = 0; word < WG_OFFSET_WORDS; word++) {
            const uint32_t next = word * (uint32_t)sizeof(uint32_t) + CONSTANT_LINE_BYTES;
            wg_push_u32(&launch, next % curve->sizes[i]);
        }
        WG_TRY(wg_steps_time(device, launch, &curve->cycles[i], error));
    }
    return WG_OK;
}

WgStatus wg_benchmark_constant_size(WgBench *bench, WgError *error) {
    Curve curve = {7, {512, 1024, 1536, 2048, 2560, 3072, 3968}, {0}};
    WG_TRY(wg_bench_run(bench, WG_STEP_KERNELS, chase_constants, &curve, error));
    note_curve(bench, &curve, "chase through", "bytes");
    wg_bench_set(bench, WG_FIGURE_constant_size, knee(&curve),
                 "a chase through more and more parameters");
    return WG_OK;
}

enum { KIB_INSTRUCTIONS = 64, CODE_LAPS = 4 };

static WgStatus run_laps(WgDevice *device, void *results, WgError *error) {
    Curve *curve = results;
    WgAddress output = 0;
    WG_TRY(wg_allocate(device, 2 * sizeof(uint32_t), &output, error));
    for (uint32_t i = 0; i < curve->count; i++) {
        WgLaunch launch = wg_bench_launch("code_laps", 1, WG_LANES, output, CODE_LAPS);
        wg_push_u32(&launch, curve->sizes[i]);
        WG_TRY(time_each(device, &launch, curve->sizes[i] * KIB_INSTRUCTIONS, output,
                         &curve->cycles[i], error));
    }
    return WG_OK;
}

WgStatus wg_benchmark_code_size(WgBench *bench, WgError *error) {
    Curve curve = {7, {8, 16, 24, 32, 40, 48, 64}, {0}};
    WG_TRY(wg_bench_run(bench, WG_SIZE_KERNELS, run_laps, &curve, error));
    note_curve(bench, &curve, "an instruction in a loop of", "KiB");
    wg_bench_set(bench, WG_FIGURE_fetch_size, knee(&curve) * 1024.0, "longer and longer loops");
    return WG_OK;
}
