#include "tests/isa/support/suites.h"

#include <stdio.h>
#include <string.h>

#define ANSWERS(name) "tests/isa/answers/" name ".txt"
#define SUITE(name, suffix, language, build) \
    { name suffix, "tests/isa/cases/" name language ".txt", ANSWERS(name suffix), build }
#define PER_LANE(name, language) \
    SUITE(name, "", language, BUILD_OPTIMIZED), SUITE(name, ".debug", language, BUILD_DEBUG)
#define EVERY_BUILD(name, language) \
    PER_LANE(name, language), SUITE(name, ".uniform", language, BUILD_UNIFORM)

/* A random kernel has one right answer, however it is built. */
const IsaSuite isa_suites[] = {
    EVERY_BUILD("integer", ".ptx"),
    EVERY_BUILD("bits", ".ptx"),
    EVERY_BUILD("float32", ".ptx"),
    EVERY_BUILD("float64", ".ptx"),
    EVERY_BUILD("half", ".ptx"),
    EVERY_BUILD("convert", ".ptx"),
    PER_LANE("warp", ".ptx"),
    EVERY_BUILD("intrinsics", ".cu"),
    {"random", NULL, ANSWERS("random"), BUILD_OPTIMIZED},
    {"random.debug", NULL, ANSWERS("random"), BUILD_DEBUG},
};
const size_t isa_suite_count = WG_COUNT(isa_suites);

SuiteRun whole_suite(const char *name) {
    SuiteRun run = {.operand_count = RECORDED_OPERANDS, .module_count = RANDOM_MODULES};
    for (size_t i = 0; i < isa_suite_count; i++) {
        if (strcmp(isa_suites[i].name, name) == 0) {
            run.suite = &isa_suites[i];
        }
    }
    return run;
}

WgStatus run_suite(SuiteRun *run, WgRunner runner, WgError *error) {
    const WgProgram program = {run->suite->cases != NULL ? run_cases : run_random_kernels, run};
    return runner.run(runner.context, program, &run->record, error);
}

WgStatus check_suite(const SuiteRun *run, WgError *error) {
    return answers_check(&run->answers, run->suite->answers, error);
}

WgStatus record_suite(const SuiteRun *run, WgError *error) {
    if (run->suite->cases == NULL && run->suite->build == BUILD_DEBUG) {
        return check_suite(run, error);
    }
    return answers_write(&run->answers, &run->record, run->suite->answers, error);
}

void free_suite(SuiteRun *run) {
    answers_free(&run->answers);
    wg_record_free(&run->record);
}
