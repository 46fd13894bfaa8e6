/* What every benchmark shares: running a program, and turning its readings into figures. */
#ifndef WG_CALIBRATE_BENCH_H
#define WG_CALIBRATE_BENCH_H

#include "gpu/calibrate/calibrate.h"

typedef struct {
    WgRunner runner;
    const WgCalibrateOptions *options;
    const char *name; /* of the benchmark that is running */
    WgMachine machine;
    double measured_clock_mhz; /* 0 unless the chip's clock was seen to differ from its query's */
    WgDeviceInfo info;         /* these two are from the last run */
    WgRecord record;
} WgBench;

/* A benchmark's program. Its kernels are in module 0. A card repeats it; the last results stay. */
typedef WgStatus WgBenchProgram(WgDevice *device, void *results, WgError *error);

typedef enum {
    WG_STEP_KERNELS,
    WG_STREAM_KERNELS,
    WG_PATTERN_KERNELS,
    WG_NESTED_KERNELS,
    WG_TENSOR_KERNELS,
    WG_BULK_KERNELS,
    WG_SIZE_KERNELS
} WgBenchKernels;

WgModuleImage wg_bench_image(WgBenchKernels kernels);

WgStatus wg_bench_run(WgBench *bench, WgBenchKernels kernels, WgBenchProgram *program,
                      void *results, WgError *error);

/* Of the last run's launch `index`. */
double wg_bench_duration_ns(const WgBench *bench, size_t index);

/* How much longer launch `index` + 1 took than launch `index`, which cancels their fixed costs. */
double wg_bench_extra_ns(const WgBench *bench, size_t index);
double wg_bench_extra_cycles(const WgBench *bench, size_t index);

/* Rounds the value as its figure needs. One that the figure cannot take is only reported. */
void wg_bench_set(WgBench *bench, WgFigureId figure, double value, const char *method);

void wg_bench_note(const WgBench *bench, const char *name, double value, const char *unit);

/* "measured on DEVICE: METHOD". */
void wg_bench_source(const WgBench *bench, const char *method, char source[WG_NAME_SIZE]);

/* A launch of a one-dimensional grid whose first two arguments are an address and a count. */
WgLaunch wg_bench_launch(const char *kernel, uint32_t blocks, uint32_t threads, WgAddress address,
                         uint32_t count);

/* Makes or updates a graph of the stream kernels' empty one, `count` times in a row. */
enum { WG_LONGEST_CHAIN = 64 };
WgStatus wg_bench_chain(WgDevice *device, uint32_t count, WgGraphId *graph, WgError *error);

/* Uploads `count` links, `stride` bytes apart. Each holds the address of the one `advance` further
 * on, round the ring. */
WgStatus wg_upload_ring(WgDevice *device, uint32_t count, uint32_t stride, uint32_t advance,
                        WgAddress *ring, WgError *error);

#endif
