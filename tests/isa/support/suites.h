/* A suite is a file of cases or the random kernels, built in one way. It runs on any device, for
 * that device's architecture, and has one file of the H100's answers. */
#ifndef WG_TESTS_ISA_SUITES_H
#define WG_TESTS_ISA_SUITES_H

#include "sim/isa/opcodes.h"
#include "tests/support/answers.h"

enum { RECORDED_OPERANDS = 2048, RANDOM_MODULES = 40, RANDOM_KERNELS_PER_MODULE = 16 };

typedef enum { BUILD_OPTIMIZED, BUILD_UNIFORM, BUILD_DEBUG } Build;

typedef struct {
    const char *name;    /* such as "integer.uniform" */
    const char *cases;   /* its file in tests/isa/cases; NULL for the random kernels */
    const char *answers; /* its file in tests/isa/answers */
    Build build;
} IsaSuite;

extern const IsaSuite isa_suites[];
extern const size_t isa_suite_count;

typedef struct {
    const IsaSuite *suite;
    uint32_t operand_count;              /* of each case, in multiples of 256 */
    uint32_t first_module, module_count; /* of the random kernels */

    /* Running fills these in. */
    Answers answers;
    WgRecord record;
    bool uses[WG_OPCODE_COUNT];
} SuiteRun;

/* All of the suite that has this name, as it is recorded. Its `suite` is NULL if none has. */
SuiteRun whole_suite(const char *name);

WgStatus run_suite(SuiteRun *run, WgRunner runner, WgError *error);
WgStatus check_suite(const SuiteRun *run, WgError *error);
WgStatus record_suite(const SuiteRun *run, WgError *error);
void free_suite(SuiteRun *run);

/* Which operands gave a case's value number `value`. */
uint32_t operand_index(Build build, size_t value);

/* The two kinds of WgProgram, whose context is a SuiteRun. */
WgStatus run_cases(WgDevice *device, void *context, WgError *error);
WgStatus run_random_kernels(WgDevice *device, void *context, WgError *error);

#endif
