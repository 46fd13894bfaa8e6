/* Records an H100's answers to the suites, replays them on the model, and finds what differs. */
#include "gpu/driver/gpu.h"
#include "sim/chip/model.h"
#include "tests/isa/support/operands.h"
#include "tests/isa/support/suites.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define USAGE                                                                                   \
    "usage: answers list | record SUITE | replay SUITE DEVICE | compare SUITE DEVICE DEVICE\n"  \
    "A device is gpu or a machine's name. SUITE:N takes only module N of the random kernels,\n" \
    "or N operands of each case."

static WgStatus run_on(const char *device, const char *suite, SuiteRun *run, WgError *error) {
    char name[WG_NAME_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(suite, ":"), suite);
    *run = whole_suite(name);
    WG_REQUIRE(run->suite != NULL, error, "there is no suite %s; see `answers list`", name);
    const char *colon = strchr(suite, ':');
    if (colon != NULL) {
        run->first_module = (uint32_t)strtoul(colon + 1, NULL, 10);
        run->module_count = 1;
        run->operand_count = (uint32_t)wg_round_up(WG_MAX(run->first_module, 1), 256);
    }
    if (strcmp(device, "gpu") == 0) {
        return run_suite(run, wg_gpu_runner(&(WgGpuOptions){.functional = true}), error);
    }
    WgMachine machine;
    WG_TRY(wg_machine_load(&machine, device, error));
    return run_suite(run, wg_model_runner(&(WgModel){&machine, {.functional = true}}), error);
}

/* Prints each value that differs, and returns their count. */
static size_t print_differences(const IsaSuite *suite, const Answer *first, const Answer *second) {
    size_t wrong = 0;
    for (size_t i = 0; i < first->count; i++) {
        if (first->values[i] == second->values[i]) {
            continue;
        }
        printf("%s\t%zu\t%" PRIx64 " %" PRIx64, first->name, i, first->values[i],
               second->values[i]);
        if (suite->cases != NULL) {
            const Operands from = operands_at(first->name, operand_index(suite->build, i));
            printf("\tfrom %" PRIx64 " %" PRIx64 " %" PRIx64, from.words[0], from.words[1],
                   from.words[2]);
        }
        putchar('\n');
        wrong++;
    }
    return wrong;
}

static WgStatus compare(const SuiteRun runs[2], WgError *error) {
    size_t wrong = 0;
    for (size_t i = 0; i < runs[0].answers.count; i++) {
        for (size_t k = 0; k < runs[1].answers.count; k++) {
            const Answer *first = &runs[0].answers.items[i], *second = &runs[1].answers.items[k];
            if (strcmp(first->name, second->name) == 0) {
                wrong += print_differences(runs[0].suite, first, second);
            }
        }
    }
    return wrong == 0 ? WG_OK : WG_FAIL(error, WG_FAILED, "%zu values differ", wrong);
}

static WgStatus obey(int count, char **words, SuiteRun runs[2], WgError *error) {
    if (count == 2 && strcmp(words[0], "record") == 0 && strchr(words[1], ':') == NULL) {
        WG_TRY(run_on("gpu", words[1], runs, error));
        return record_suite(runs, error);
    }
    if (count == 3 && strcmp(words[0], "replay") == 0) {
        WG_TRY(run_on(words[2], words[1], runs, error));
        return check_suite(runs, error);
    }
    WG_REQUIRE(count == 4 && strcmp(words[0], "compare") == 0, error, USAGE);
    WG_TRY(run_on(words[2], words[1], &runs[0], error));
    WG_TRY(run_on(words[3], words[1], &runs[1], error));
    return compare(runs, error);
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "list") == 0) {
        for (size_t i = 0; i < isa_suite_count; i++) {
            puts(isa_suites[i].name);
        }
        return WG_OK;
    }
    WgError error;
    SuiteRun runs[2] = {0};
    const WgStatus status = obey(argc - 1, argv + 1, runs, &error);
    for (int i = 1; i < argc; i++) {
        fprintf(stderr, "%s%s", argv[i], i + 1 < argc ? " " : ": ");
    }
    if (status == WG_OK) {
        fprintf(stderr, "%zu answers\n", runs[0].answers.count);
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    free_suite(&runs[0]);
    free_suite(&runs[1]);
    return (int)status;
}
