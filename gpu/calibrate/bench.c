#include "gpu/calibrate/bench.h"

#include "sim/api/embedded.h"
#include "sim/api/machine_entry.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    WgBench *bench;
    WgModuleImage image;
    WgBenchProgram *program;
    void *results;
} Run;

static WgStatus load_and_run(WgDevice *device, void *context, WgError *error) {
    const Run *run = context;
    run->bench->info = device->info;
    WgModuleId module = 0;
    WG_TRY(wg_load_module(device, &run->image, &module, error));
    return run->program(device, run->results, error);
}

#define IMAGE(name)                                                                       \
    {                                                                                     \
        .file_name = name ".cu", .source = wg_embedded_text("gpu/calibrate/" name ".cu"), \
        .listing = wg_embedded_text("gpu/calibrate/" name ".sass")                        \
    }

WgModuleImage wg_bench_image(WgBenchKernels kernels) {
    const WgModuleImage images[] = {
        [WG_STEP_KERNELS] = IMAGE("steps"),       [WG_STREAM_KERNELS] = IMAGE("streams"),
        [WG_PATTERN_KERNELS] = IMAGE("patterns"), [WG_NESTED_KERNELS] = IMAGE("nested"),
        [WG_TENSOR_KERNELS] = IMAGE("tensor"),    [WG_BULK_KERNELS] = IMAGE("bulk"),
        [WG_SIZE_KERNELS] = IMAGE("sizes")};
    return images[kernels];
}

WgStatus wg_bench_run(WgBench *bench, WgBenchKernels kernels, WgBenchProgram *program,
                      void *results, WgError *error) {
    Run run = {bench, wg_bench_image(kernels), program, results};
    wg_record_free(&bench->record);
    WG_TRY(bench->runner.run(bench->runner.context, (WgProgram){load_and_run, &run}, &bench->record,
                             error));
    if (strcmp(bench->record.timer, "none") == 0) {
        return WG_FAIL(error, WG_BAD_INPUT,
                       "a functional run has no times; leave --functional out");
    }
    return WG_OK;
}

double wg_bench_duration_ns(const WgBench *bench, size_t index) {
    return index < bench->record.kernel_count ? bench->record.kernels[index].duration_ns : NAN;
}

double wg_bench_extra_ns(const WgBench *bench, size_t index) {
    return wg_bench_duration_ns(bench, index + 1) - wg_bench_duration_ns(bench, index);
}

double wg_bench_extra_cycles(const WgBench *bench, size_t index) {
    const double clock_mhz =
        bench->measured_clock_mhz > 0 ? bench->measured_clock_mhz : bench->info.clock_mhz;
    return wg_bench_extra_ns(bench, index) * clock_mhz / 1000;
}

static void report(const WgBench *bench, WgReadingKind kind, const char *name, double value,
                   const char *unit) {
    if (bench->options->report != NULL) {
        const WgReading reading = {kind, bench->name, name, value, unit};
        bench->options->report(bench->options->report_context, &reading);
    }
}

void wg_bench_note(const WgBench *bench, const char *name, double value, const char *unit) {
    report(bench, WG_READING_RAW, name, value, unit);
}

void wg_bench_source(const WgBench *bench, const char *method, char source[WG_NAME_SIZE]) {
    const bool is_model = bench->record.source == WG_SOURCE_MODEL;
    snprintf(source, WG_NAME_SIZE, "measured on %s%.40s: %s", is_model ? "the model of " : "",
             bench->info.name, method);
}

void wg_bench_set(WgBench *bench, WgFigureId figure, double value, const char *method) {
    const WgFigure *about = &wg_figures[figure];
    char name[WG_NAME_SIZE];
    char text[WG_NAME_SIZE];
    snprintf(name, sizeof name, "%s.%s", about->section, about->key);
    if (about->kind == WG_KIND_WHOLE) {
        snprintf(text, sizeof text, "%.0f", value);
    } else {
        snprintf(text, sizeof text, "%.4g", value);
    }
    WgError ignored;
    const bool fits = wg_figure_parse(&bench->machine, about, text, &ignored) == WG_OK;
    if (fits) {
        wg_bench_source(bench, method, bench->machine.sources[figure]);
    }
    report(bench, fits ? WG_READING_FIGURE : WG_READING_REJECTED, name, value, about->unit);
}

WgLaunch wg_bench_launch(const char *kernel, uint32_t blocks, uint32_t threads, WgAddress address,
                         uint32_t count) {
    WgLaunch launch = {.kernel = kernel, .grid = {blocks, 1, 1}, .block = {threads, 1, 1}};
    wg_push_address(&launch, address);
    wg_push_u32(&launch, count);
    return launch;
}

WgStatus wg_bench_chain(WgDevice *device, uint32_t count, WgGraphId *graph, WgError *error) {
    const WgLaunch launch = {.kernel = "empty", .grid = {1, 1, 1}, .block = {WG_LANES, 1, 1}};
    WgWork nodes[WG_LONGEST_CHAIN];
    WgGraphEdge edges[WG_LONGEST_CHAIN];
    for (uint32_t i = 0; i < count; i++) {
        nodes[i] = (WgWork){WG_WORK_KERNEL, .launch = &launch};
        edges[i] = (WgGraphEdge){i, i + 1, false};
    }
    return device->ops->create_graph(device, &(WgGraph){nodes, edges, count, count - 1}, graph,
                                     error);
}

WgStatus wg_upload_ring(WgDevice *device, uint32_t count, uint32_t stride, uint32_t advance,
                        WgAddress *ring, WgError *error) {
    const uint64_t bytes = (uint64_t)count * stride;
    WG_TRY(wg_allocate(device, bytes, ring, error));
    uint8_t *links = calloc(count, stride);
    if (links == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    for (uint64_t i = 0; i < count; i++) {
        const WgAddress next = *ring + (i + advance) % count * stride;
        memcpy(links + i * stride, &next, sizeof next);
    }
    const WgStatus status = wg_copy_to_device(device, *ring, links, bytes, error);
    free(links);
    return status;
}
