/* One run at a time, each in a process of its own, so that its time and memory are its own. */
#ifndef WG_TESTS_BENCH_MEASURE_H
#define WG_TESTS_BENCH_MEASURE_H

#include "sim/chip/model.h"

/* A built-in workload with its settings or, with none, a kernel of the validation suite. */
typedef struct {
    const char *name, *settings;
} Subject;

typedef struct {
    double cpu_seconds, peak_megabytes; /* of the whole process, with those that it starts */
    /* A command has none of the rest. */
    double model_seconds;  /* on the wall */
    double data_megabytes; /* the program's own arrays, on the host and on the device */
    uint64_t instructions, cycles;
    uint64_t fingerprint; /* of the counters, the blocks' places and times, and a suite's result */
} Cost;

/* Both give the least of each time over `rounds` runs. */
WgStatus measure(Subject subject, WgModelOptions options, uint32_t rounds, Cost *cost,
                 WgError *error);
WgStatus measure_command(const char *const *words, uint32_t rounds, Cost *cost, WgError *error);

/* The CPU seconds of a fixed piece of native work, which carry a time from host to host. */
double time_yardstick(void);

#endif
