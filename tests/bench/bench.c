/* The model's speed on one core: timed runs of the built-ins, by this process's CPU time. */
#include "sim/chip/model.h"
#include "workloads/workload.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

enum { ROUNDS = 3, YARDSTICK_WORDS = 1 << 20, YARDSTICK_STEPS = 100000000 };

/* GPGPU-Sim 4.2.0's warp instructions a second, timed, on programs of the same kind and size, on a
 * host where the yardstick below took this long. docs/performance.md has the method. */
#define BASELINE_YARDSTICK_SECONDS 0.39
static const struct {
    const char *workload, *settings;
    double rate;
} baselines[] = {{"vector_add", "n=1048576", 7009},
                 {"matmul_tiled", "n=256", 10887},
                 {"reduce", "n=1048576 blocks=4096", 14041}};

static double cpu_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

/* Random updates of a table, as a measure of this host. */
static double time_yardstick(void) {
    static volatile uint32_t kept;
    static uint32_t table[YARDSTICK_WORDS];
    uint32_t random = 1, sum = 0;
    const double start = cpu_seconds();
    for (uint32_t step = 0; step < YARDSTICK_STEPS; step++) {
        random ^= random << 13;
        random ^= random >> 17;
        random ^= random << 5;
        table[random % YARDSTICK_WORDS] += step;
        sum += table[random % YARDSTICK_WORDS];
    }
    kept += sum;
    return cpu_seconds() - start;
}

/* Prints the start of a row. The time includes making the input and checking the result. */
static WgStatus measure(const WgMachine *machine, const char *workload, const char *settings,
                        double *rate, WgError *error) {
    WgJob job;
    WG_TRY(wg_job_init(&job, workload, error));
    WG_TRY(wg_job_set(&job, settings, error));
    double seconds = INFINITY, instructions = 0;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        WgRecord record = {0};
        const double start = cpu_seconds();
        const WgStatus status =
            wg_model_run(&(WgModel){.machine = machine}, wg_job_program(&job), &record, error);
        seconds = fmin(seconds, cpu_seconds() - start);
        if (status == WG_OK) {
            instructions = (double)record.kernels->counters.counts[WG_COUNTER_WARP_INSTRUCTIONS];
        }
        wg_record_free(&record);
        WG_TRY(status);
    }
    *rate = instructions / seconds;
    printf("%-15s %-22s %12.0f %8.3f %10.2f", workload, settings, instructions, seconds,
           *rate / 1e6);
    return WG_OK;
}

static WgStatus measure_defaults(const WgMachine *machine, WgError *error) {
    double log_sum = 0, slowest = INFINITY, rate = 0;
    uint32_t count = 0;
    for (; wg_workloads[count] != NULL; count++) {
        WG_TRY(measure(machine, wg_workloads[count]->name, "", &rate, error));
        printf("\n");
        log_sum += log(rate);
        slowest = fmin(slowest, rate);
    }
    printf("Geometric mean %.2f, slowest %.2f million warp instructions a second.\n\n",
           exp(log_sum / count) / 1e6, slowest / 1e6);
    return WG_OK;
}

static WgStatus measure_against_baseline(const WgMachine *machine, WgError *error) {
    double yardstick = INFINITY, log_sum = 0, rate = 0;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        yardstick = fmin(yardstick, time_yardstick());
    }
    const size_t count = WG_COUNT(baselines);
    for (size_t i = 0; i < count; i++) {
        WG_TRY(measure(machine, baselines[i].workload, baselines[i].settings, &rate, error));
        const double ratio = rate / (baselines[i].rate * BASELINE_YARDSTICK_SECONDS / yardstick);
        printf(" %6.0fx\n", ratio);
        log_sum += log(ratio);
    }
    printf("%.0f times the instruction rate of GPGPU-Sim 4.2.0, scaled by a yardstick of %.3f s.\n",
           exp(log_sum / (double)count), yardstick);
    return WG_OK;
}

static WgStatus run_benchmark(WgError *error) {
    static WgMachine machine;
    WG_TRY(wg_machine_load(&machine, "h100", error));
    printf("Timed model, one core, %s lanes, best of %d.\n\n%-38s %12s %8s %10s\n",
           wg_model_host_vectors(), ROUNDS, "Workload", "Instructions", "CPU s", "Million/s");
    WG_TRY(measure_defaults(&machine, error));
    return measure_against_baseline(&machine, error);
}

int main(void) {
    WgError error;
    const WgStatus status = run_benchmark(&error);
    if (status != WG_OK) {
        fprintf(stderr, "bench: %s\n", error.message);
    }
    return (int)status;
}
