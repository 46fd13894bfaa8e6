#include "gpu/calibrate/benchmarks.h"

#include <string.h>

#define ROW(name) {#name, wg_benchmark_##name},
static const struct {
    const char *name;
    WgStatus (*run)(WgBench *bench, WgError *error);
} benchmarks[] = {WG_BENCHMARKS(ROW)};
#undef ROW

enum { BENCHMARK_COUNT = WG_COUNT(benchmarks) };

const char *wg_benchmark_name(size_t index) {
    return index < BENCHMARK_COUNT ? benchmarks[index].name : NULL;
}

static WgStatus choose_one(const char *name, size_t length, bool *chosen, WgError *error) {
    for (size_t i = 0; i < BENCHMARK_COUNT; i++) {
        if (strlen(benchmarks[i].name) == length &&
            strncmp(benchmarks[i].name, name, length) == 0) {
            chosen[i] = true;
            return WG_OK;
        }
    }
#define LIST(name) " " #name
    return WG_FAIL(error, WG_BAD_INPUT, "there is no benchmark \"%.*s\"; choose from%s",
                   (int)length, name, WG_BENCHMARKS(LIST));
#undef LIST
}

static WgStatus choose(const char *names, bool *chosen, WgError *error) {
    for (size_t i = 0; i < BENCHMARK_COUNT; i++) {
        chosen[i] = names == NULL;
    }
    while (names != NULL) {
        const size_t length = strcspn(names, ",");
        WG_TRY(choose_one(names, length, chosen, error));
        names = names[length] == ',' ? names + length + 1 : NULL;
    }
    return WG_OK;
}

WgStatus wg_calibrate(WgRunner runner, const WgCalibrateOptions *options, WgMachine *machine,
                      WgError *error) {
    bool chosen[BENCHMARK_COUNT];
    WG_TRY(choose(options->only, chosen, error));
    WgBench bench = {.runner = runner, .options = options, .machine = *machine};
    for (size_t i = 0; i < BENCHMARK_COUNT; i++) {
        bench.name = benchmarks[i].name;
        const WgStatus status = chosen[i] ? benchmarks[i].run(&bench, error) : WG_OK;
        wg_record_free(&bench.record);
        if (status == WG_FAILED) {
            wg_error_prefix(error, "benchmark %s", bench.name);
        }
        WG_TRY(status);
    }
    /* Nobody has compared these figures' predictions with the card yet. */
    bench.machine.chip_validated = 0;
    wg_copy_text(bench.machine.sources[WG_FIGURE_chip_validated], WG_NAME_SIZE, "newly calibrated");
    WG_TRY(wg_machine_check(&bench.machine, error));
    *machine = bench.machine;
    return WG_OK;
}
