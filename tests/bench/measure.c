#define _DEFAULT_SOURCE // NOLINT: for wait4 and anonymous memory
#include "tests/bench/measure.h"

#include "workloads/validation/suite.h"
#include "workloads/workload.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

typedef struct {
    const char *name;
    const char *const *words; /* of a command; NULL for a subject */
    Subject subject;
    WgModelOptions options;
} Trial;

typedef struct {
    Cost cost;
    WgError error;
} Outcome;

static void add_kernel(const WgKernelRecord *kernel, Cost *cost) {
    cost->instructions += kernel->counters.counts[WG_COUNTER_WARP_INSTRUCTIONS];
    cost->cycles += kernel->cycles;
    cost->fingerprint = wg_hash(cost->fingerprint, &kernel->counters, sizeof kernel->counters);
    for (uint32_t i = 0; i < kernel->placed_blocks; i++) {
        const uint64_t span[] = {kernel->blocks[i].start_ns, kernel->blocks[i].end_ns,
                                 kernel->blocks[i].sm};
        cost->fingerprint = wg_hash(cost->fingerprint, span, sizeof span);
    }
}

/* The inputs and the result, on both sides. Scratch arrays and the host's zeros may stay untouched.
 */
static double data_megabytes(const WgSuiteKernel *kernel) {
    uint64_t words = 0, result_words = 0;
    for (const WgSuiteArgument *it = kernel->arguments; it->fill != WG_SUITE_END; it++) {
        if (it->fill != WG_SUITE_NUMBER) {
            const uint64_t copies = it->fill == WG_SUITE_UNWRITTEN ? 0
                                    : it->fill == WG_SUITE_ZEROS   ? 1
                                                                   : 2;
            words += copies * it->count;
            result_words = (copies == 0 ? UINT64_C(2) : 1) * it->count;
        }
    }
    return (double)(words + result_words) * sizeof(uint32_t) / 1e6;
}

/* What was copied lies on both sides. */
static double copied_megabytes(const WgRecord *record) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < record->operation_count; i++) {
        const WgOperationKind kind = record->operations[i].kind;
        if (kind == WG_OPERATION_COPY_TO_DEVICE || kind == WG_OPERATION_COPY_TO_HOST) {
            bytes += record->operations[i].bytes;
        }
    }
    return 2 * (double)bytes / 1e6;
}

/* Its process ends afterwards, so it frees nothing. */
static WgStatus run_subject(const Trial *trial, Cost *cost, WgError *error) {
    static WgMachine machine;
    static WgRecord record;
    static WgSuiteRun run;
    static WgJob job;
    WG_TRY(wg_machine_load(&machine, "h100", error));
    if (trial->subject.settings != NULL) {
        WG_TRY(wg_job_init(&job, trial->name, error));
        WG_TRY(wg_job_set(&job, trial->subject.settings, error));
        machine.nvlink_gpus = WG_MAX(machine.nvlink_gpus, job.workload->gpus);
    } else {
        for (run.kernel = wg_suite_kernels;; run.kernel++) {
            WG_REQUIRE(run.kernel->name != NULL, error, "the suite has no such kernel");
            if (strcmp(run.kernel->name, trial->name) == 0) {
                break;
            }
        }
    }
    WG_TRY(wg_model_run(&(WgModel){&machine, trial->options},
                        run.kernel != NULL ? wg_suite_program(&run) : wg_job_program(&job), &record,
                        error));
    *cost = (Cost){.model_seconds = record.simulation_seconds,
                   .data_megabytes =
                       run.kernel != NULL ? data_megabytes(run.kernel) : copied_megabytes(&record),
                   .fingerprint = run.result_hash};
    for (size_t i = 0; i < record.kernel_count; i++) {
        add_kernel(&record.kernels[i], cost);
    }
    return WG_OK;
}

static WgStatus run_child(const Trial *trial, Outcome *outcome) {
    if (trial->words == NULL) {
        return run_subject(trial, &outcome->cost, &outcome->error);
    }
    const int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    execv(trial->words[0], (char *const *)trial->words);
    return WG_FAIL(&outcome->error, WG_UNAVAILABLE, "cannot start %s", trial->words[0]);
}

static double seconds_of(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static WgStatus run_once(const Trial *trial, Cost *cost, WgError *error) {
    Outcome *outcome =
        mmap(NULL, sizeof *outcome, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
    if (outcome == MAP_FAILED) {
        return WG_OUT_OF_MEMORY(error);
    }
    fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
        _exit((int)run_child(trial, outcome));
    }
    int status = -1;
    struct rusage usage = {0};
    const bool has_passed = child > 0 && wait4(child, &status, 0, &usage) == child && status == 0;
    const Outcome kept = *outcome;
    munmap(outcome, sizeof *outcome);
    *cost = kept.cost;
    cost->cpu_seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
    cost->peak_megabytes = (double)usage.ru_maxrss * 1024 / 1e6;
    return has_passed ? WG_OK
                      : WG_FAIL(error, WG_FAILED, "%s failed: %s", trial->name,
                                kept.error.message[0] != '\0' ? kept.error.message
                                                              : "run it alone to see why");
}

static WgStatus run_rounds(const Trial *trial, uint32_t rounds, Cost *cost, WgError *error) {
    WG_TRY(run_once(trial, cost, error));
    for (uint32_t round = 1; round < rounds; round++) {
        Cost again = {0};
        WG_TRY(run_once(trial, &again, error));
        cost->cpu_seconds = fmin(cost->cpu_seconds, again.cpu_seconds);
        cost->model_seconds = fmin(cost->model_seconds, again.model_seconds);
        cost->peak_megabytes = again.peak_megabytes; /* the first may have had code to compile */
    }
    return WG_OK;
}

WgStatus measure(Subject subject, WgModelOptions options, uint32_t rounds, Cost *cost,
                 WgError *error) {
    return run_rounds(&(Trial){subject.name, NULL, subject, options}, rounds, cost, error);
}

WgStatus measure_command(const char *const *words, uint32_t rounds, Cost *cost, WgError *error) {
    return run_rounds(&(Trial){.name = words[2], .words = words}, rounds, cost, error);
}

/* Random updates of a table, the best of seven times. */
double time_yardstick(void) {
    enum { WORDS = 1 << 20, STEPS = 100000000, ROUNDS = 7 };
    static volatile uint32_t kept;
    static uint32_t table[WORDS];
    double best = INFINITY;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        uint32_t random = 1, sum = 0;
        const clock_t start = clock();
        for (uint32_t step = 0; step < STEPS; step++) {
            random ^= random << 13;
            random ^= random >> 17;
            random ^= random << 5;
            sum += table[random % WORDS] += step;
        }
        kept += sum;
        best = fmin(best, (double)(clock() - start) / CLOCKS_PER_SEC);
    }
    return best;
}
