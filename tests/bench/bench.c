/* bench WARPGLASS PROGRAMS [PART...]: the model's speed and memory, as docs/performance.md has
 * them. PROGRAMS is the folder of the baseline's executables. */
#include "sim/api/host.h"
#include "tests/bench/measure.h"
#include "workloads/validation/suite.h"
#include "workloads/workload.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { ROUNDS = 3, BASELINE_ROUNDS = 7 };

typedef struct {
    const char *warpglass, *programs;
} Paths;

static const WgModelOptions timed = {0}, functional = {.functional = true};

/* GPGPU-Sim 4.2.0's whole-process CPU seconds, on a host where the yardstick took this long. */
#define BASELINE_YARDSTICK_SECONDS 0.39
static const struct {
    const char *program;
    double seconds[2]; /* timed and functional */
} baselines[] = {{"vecadd", {102.9, 6.2}}, {"sgemm", {185.9, 8.9}}, {"reduce", {192.8, 13.0}}};

static WgStatus against_baseline(const Paths *paths, WgError *error) {
    const size_t count = WG_COUNT(baselines);
    const double yardstick = time_yardstick();
    printf("%-8s %-11s %8s %8s %8s\n", "Program", "Mode", "CPU s", "Peak MB", "Times");
    for (uint32_t mode = 0; mode < 2; mode++) {
        double log_sum = 0;
        for (size_t i = 0; i < count; i++) {
            char path[WG_SYMBOL_SIZE];
            snprintf(path, sizeof path, "%s/%s", paths->programs, baselines[i].program);
            const char *const words[] = {paths->warpglass,
                                         "run",
                                         path,
                                         "--threads",
                                         "1",
                                         mode ? "--functional" : NULL,
                                         NULL};
            Cost cost;
            WG_TRY(measure_command(words, BASELINE_ROUNDS, &cost, error));
            const double ratio = baselines[i].seconds[mode] * yardstick /
                                 BASELINE_YARDSTICK_SECONDS / cost.cpu_seconds;
            printf("%-8s %-11s %8.3f %8.0f %8.0f\n", baselines[i].program,
                   mode ? "functional" : "timed", cost.cpu_seconds, cost.peak_megabytes, ratio);
            log_sum += log(ratio);
        }
        printf("Geometric mean: %.0f times GPGPU-Sim 4.2.0, scaled by a yardstick of %.3f s\n",
               exp(log_sum / (double)count), yardstick);
    }
    return WG_OK;
}

static void print_subject(Subject subject) {
    printf("%-21s %-28s", subject.name, subject.settings != NULL ? subject.settings : "");
}

static double millions_a_second(const Cost *cost) {
    return (double)cost->instructions / cost->cpu_seconds / 1e6;
}

/* One run of each. Two builds that print the same cycles and fingerprints model alike. */
static WgStatus list_costs(const char *(*name_of)(uint32_t), const char *settings, WgError *error) {
    double log_sum = 0, longest = 0, most_memory = 0;
    uint32_t count = 0, brief = 0;
    printf("%-21s %12s %10s %16s %7s %10s %8s %8s\n", "Name", "Instructions", "Cycles",
           "Fingerprint", "CPU s", "Million/s", "Peak MB", "Data MB");
    for (; name_of(count) != NULL; count++) {
        Cost cost;
        WG_TRY(measure((Subject){name_of(count), settings}, timed, 1, &cost, error));
        printf("%-21s %12" PRIu64 " %10" PRIu64 " %016" PRIx64 " %7.2f %10.2f %8.0f %8.0f\n",
               name_of(count), cost.instructions, cost.cycles, cost.fingerprint, cost.cpu_seconds,
               millions_a_second(&cost), cost.peak_megabytes, cost.data_megabytes);
        most_memory = fmax(most_memory, cost.peak_megabytes - cost.data_megabytes);
        log_sum += log(millions_a_second(&cost));
        longest = fmax(longest, cost.cpu_seconds);
        brief += cost.cpu_seconds < 1;
    }
    printf("Geometric mean: %.2f million warp instructions a second; %u of %u take under 1 s, and "
           "the longest %.2f s\n",
           exp(log_sum / count), brief, count, longest);
    printf("At most %.0f MB beyond the data that is listed\n", most_memory);
    return WG_OK;
}

static const char *suite_name(uint32_t index) {
    return wg_suite_kernels[index].name;
}

static WgStatus over_suite(const Paths *paths, WgError *error) {
    (void)paths;
    return list_costs(suite_name, NULL, error);
}

static const char *built_in_name(uint32_t index) {
    return wg_workloads[index] != NULL ? wg_workloads[index]->name : NULL;
}

static WgStatus over_built_ins(const Paths *paths, WgError *error) {
    (void)paths;
    return list_costs(built_in_name, "", error);
}

static WgStatus require_alike(const Cost *a, const Cost *b, WgError *error) {
    return a->cycles == b->cycles && a->fingerprint == b->fingerprint
               ? WG_OK
               : WG_FAIL(error, WG_FAILED,
                         "the last two runs differ in cycles, counters or result");
}

/* A divergent kernel, one of random accesses, and two on the tensor cores. */
static WgStatus by_kind(const Paths *paths, WgError *error) {
    static const Subject subjects[] = {
        {"divergence", ""}, {"spmv_rows", NULL}, {"gemm_mma", ""}, {"gemm_wgmma", ""}};
    static const char *const vectors[] = {"portable", "avx2", "avx512"};
    (void)paths;
    for (size_t i = 0; i < WG_COUNT(subjects); i++) {
        Cost best, cost;
        WG_TRY(measure(subjects[i], timed, ROUNDS, &best, error));
        WG_TRY(measure(subjects[i], functional, ROUNDS, &cost, error));
        printf("%-11s %8" PRIu64 " instructions; seconds in the model: functional %.3f",
               subjects[i].name, best.instructions, cost.model_seconds);
        for (uint32_t v = 0;
             v < WG_COUNT(vectors) && strcmp(vectors[v], wg_model_host_vectors()) != 0; v++) {
            WG_TRY(measure(subjects[i], (WgModelOptions){.vectors = WG_HOST_PORTABLE + v}, 1, &cost,
                           error));
            printf(", %s %.3f", vectors[v], cost.model_seconds);
            WG_TRY(require_alike(&best, &cost, error));
        }
        printf(", %s %.3f\n", wg_model_host_vectors(), best.model_seconds);
    }
    return WG_OK;
}

/* The last count is more than the cores, as if they were shared. */
static WgStatus by_threads(const Paths *paths, WgError *error) {
    static const Subject subjects[] = {{"divergence", "steps=128"},
                                       {"matmul_tiled", "n=512"},
                                       {"gemm_wgmma", "m=1536 n=2816 k=256"},
                                       {"vector_add", ""}};
    const uint32_t cores = wg_host_cores(), counts[] = {2, cores / 2, cores, 4 * cores};
    (void)paths;
    for (size_t i = 0; i < WG_COUNT(subjects); i++) {
        Cost one, cost;
        WG_TRY(measure(subjects[i], timed, 2, &one, error));
        print_subject(subjects[i]);
        printf(" 1: %.2f s", one.model_seconds);
        for (uint32_t at = 0, done = 1; at < WG_COUNT(counts); at++) {
            if (counts[at] > done) {
                done = counts[at];
                WG_TRY(measure(subjects[i], (WgModelOptions){.threads = done}, 2, &cost, error));
                printf(", %u: %.2fx", done, one.model_seconds / cost.model_seconds);
                WG_TRY(require_alike(&one, &cost, error));
            }
        }
        printf("\n");
    }
    return WG_OK;
}

static WgStatus by_size(const Paths *paths, WgError *error) {
    static const Subject pairs[][2] = {
        {{"vector_add", "n=2000000"}, {"vector_add", "n=20000000"}},
        {{"divergence", "steps=16"}, {"divergence", "steps=16 blocks=2640"}},
        {{"graph_launch", "launches=10"}, {"graph_launch", "launches=100"}}};
    (void)paths;
    for (size_t i = 0; i < WG_COUNT(pairs); i++) {
        Cost costs[2];
        for (size_t size = 0; size < 2; size++) {
            WG_TRY(measure(pairs[i][size], timed, 2, &costs[size], error));
            print_subject(pairs[i][size]);
            printf(" %7.2f s %6.0f MB\n", costs[size].cpu_seconds, costs[size].peak_megabytes);
        }
        printf("%.1f times the instructions take %.1f times the CPU time\n",
               (double)costs[1].instructions / (double)costs[0].instructions,
               costs[1].cpu_seconds / costs[0].cpu_seconds);
    }
    return WG_OK;
}

static WgStatus of_checking(const Paths *paths, WgError *error) {
    double log_sum = 0, most = 0;
    uint32_t count = 0;
    for (const char *name; (name = built_in_name(count)) != NULL; count++) {
        const char *const checking[] = {paths->warpglass, "check", name, NULL};
        const char *const running[] = {paths->warpglass, "run", name, "--functional",
                                       "--threads",      "1",   NULL};
        Cost checked, plain;
        WG_TRY(measure_command(checking, ROUNDS, &checked, error));
        WG_TRY(measure_command(running, ROUNDS, &plain, error));
        const double ratio = checked.cpu_seconds / plain.cpu_seconds;
        printf("%-21s %6.2f s %6.2f s %5.1f times\n", name, checked.cpu_seconds, plain.cpu_seconds,
               ratio);
        log_sum += log(ratio);
        most = fmax(most, ratio);
    }
    printf("Geometric mean: %.1f times a functional run; at most %.1f\n", exp(log_sum / count),
           most);
    return WG_OK;
}

static const struct {
    const char *name;
    WgStatus (*run)(const Paths *paths, WgError *error);
} parts[] = {{"baseline", against_baseline}, {"suite", over_suite},
             {"built-ins", over_built_ins},  {"kinds", by_kind},
             {"threads", by_threads},        {"growth", by_size},
             {"check", of_checking}};

static WgStatus run_part(const Paths *paths, const char *name, WgError *error) {
    for (size_t i = 0; i < WG_COUNT(parts); i++) {
        if (strcmp(parts[i].name, name) == 0) {
            printf("\n== %s\n", name);
            return parts[i].run(paths, error);
        }
    }
    return WG_FAIL(error, WG_BAD_INPUT, "there is no part %s; docs/performance.md names them",
                   name);
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fprintf(stderr, "usage: bench WARPGLASS PROGRAMS [PART...]\n");
        return (int)WG_BAD_INPUT;
    }
    const Paths paths = {argv[1], argv[2]};
    WgError error;
    WgStatus status = WG_OK;
    printf("%u cores, %s lanes\n", wg_host_cores(), wg_model_host_vectors());
    const size_t count = argc > 3 ? (size_t)argc - 3 : WG_COUNT(parts);
    for (size_t i = 0; i < count && status == WG_OK; i++) {
        status = run_part(&paths, argc > 3 ? argv[3 + i] : parts[i].name, &error);
    }
    if (status != WG_OK) {
        fprintf(stderr, "\nbench: %s\n", error.message);
    }
    return (int)status;
}
