#include "gpu/toolchain/bytes.h"
#include "tests/isa/support/case_kernel.h"
#include "tests/isa/support/operands.h"
#include "tests/isa/support/suites.h"
#include "tests/support/compiled.h"

#include <stdlib.h>
#include <string.h>

/* A uniform kernel takes a launch for each set of operands, so it gets only some of them. */
enum { BLOCK = 256, CASES_PER_KERNEL = 32, UNIFORM_STRIDE = 29 };

uint32_t operand_index(Build build, size_t value) {
    return (uint32_t)value * (build == BUILD_UNIFORM ? UNIFORM_STRIDE : 1);
}

/* Cases whose code for another architecture does not say what the H100's does. */
static bool compiles_differently(const Case *item, Build build, uint64_t architecture) {
    static const struct {
        uint32_t first, last;
        bool uniform_only;
        const char *text;
    } known[] = {
        /* The sources are swapped, which changes whose payload two NaNs give. */
        {75, 89, true, ".f64 %D, %A, %B;"},
        {75, 89, true, "nextafter(X"},
        {75, 89, true, "atan2(X"},
        {120, 120, false, "pow(X"},
        {120, 120, false, "atan2(X"},
        /* Only this architecture's code clears the upper half. */
        {75, 75, true, ".f16.f16 %hd, %ha, %hb;"},
        /* ptxas 13.0 drops an operand, a truth table, or the absolute value. */
        {75, 89, true, "szext."},
        {80, 89, true, "vabsdiff4.u32"},
        {75, 89, true, "or.pred %pt, %pa, %pb; xor.pred"},
        {120, 120, true, "vabsdiff2"},
        {120, 120, true, "vabsdiff4"},
    };
    for (size_t i = 0; i < WG_COUNT(known); i++) {
        if (architecture >= known[i].first && architecture <= known[i].last &&
            (build == BUILD_UNIFORM || !known[i].uniform_only) &&
            strstr(item->text, known[i].text) != NULL) {
            return true;
        }
    }
    return false;
}

static void keep_runnable(Cases *cases, Build build, const char *architecture) {
    const uint64_t number = strtoul(architecture + strlen("sm_"), NULL, 10);
    size_t kept = 0;
    for (size_t i = 0; i < cases->count; i++) {
        const Case *item = &cases->items[i];
        if (item->first_architecture <= number && !compiles_differently(item, build, number)) {
            cases->items[kept++] = *item;
        }
    }
    cases->count = kept;
}

/* The kernel after `kernel`, which is empty past the last. The first follows an empty one. */
static CaseKernel next_kernel(const Cases *cases, CaseKernel kernel) {
    const Case *first = kernel.cases + kernel.count, *end = cases->items + cases->count;
    size_t count = 0;
    while (count < CASES_PER_KERNEL && first + count < end &&
           strcmp(first[count].pools, first->pools) == 0) {
        count++;
    }
    return (CaseKernel){first, count, kernel.number + 1, kernel.is_uniform};
}

static CaseKernel first_kernel(const Cases *cases, Build build) {
    return next_kernel(cases, (CaseKernel){cases->items, 0, 0, build == BUILD_UNIFORM});
}

static WgStatus load_cases(WgDevice *device, SuiteRun *run, const Cases *cases, WgModuleId *module,
                           WgError *error) {
    const Build build = run->suite->build;
    const bool is_ptx = strstr(run->suite->cases, ".ptx") != NULL;
    WgBytes text = {0};
    FILE *out;
    WG_TRY(wg_bytes_open(&text, &out, error));
    if (is_ptx) {
        write_ptx_opening(out, device->info.architecture);
    } else {
        write_cuda_opening(out);
    }
    for (CaseKernel kernel = first_kernel(cases, build); kernel.count > 0;
         kernel = next_kernel(cases, kernel)) {
        (is_ptx ? write_ptx_kernel : write_cuda_kernel)(out, kernel);
    }
    WgStatus status = wg_bytes_close(&text, out, error);
    if (status == WG_OK) {
        const Source source = {is_ptx ? "cases.ptx" : "cases.cu", text.data,
                               build != BUILD_DEBUG ? "-O2"
                               : is_ptx             ? "-Xptxas=-O0"
                                                    : "-G"};
        status = load_source(device, source, run->uses, module, error);
    }
    wg_bytes_free(&text);
    return status;
}

static WgStatus upload_operands(WgDevice *device, CaseKernel kernel, size_t count,
                                WgAddress *address, WgError *error) {
    Operands *operands = calloc(count, sizeof *operands);
    if (operands == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    for (uint32_t i = 0; i < count && !kernel.is_uniform; i++) {
        operands[i] = operands_at(kernel.cases->pools, i);
    }
    const WgStatus status = wg_upload(device, operands, count * sizeof *operands, address, error);
    free(operands);
    return status;
}

static WgStatus run_kernel(WgDevice *device, SuiteRun *run, WgModuleId module, CaseKernel kernel,
                           WgError *error) {
    const uint32_t count = run->operand_count / operand_index(run->suite->build, 1);
    const uint64_t pitch = count * sizeof(uint64_t);
    char name[WG_TEXT_SIZE];
    WgAddress in, out;
    WG_TRY(upload_operands(device, kernel, count, &in, error));
    WG_TRY(upload_zeros(device, kernel.count * pitch, &out, error));
    snprintf(name, sizeof name, "k%u", kernel.number);
    for (uint32_t i = 0; i < (kernel.is_uniform ? count : 1); i++) {
        WgLaunch launch = {.module = module,
                           .kernel = name,
                           .grid = {kernel.is_uniform ? 1 : count / BLOCK, 1, 1},
                           .block = {kernel.is_uniform ? 1 : BLOCK, 1, 1}};
        const Operands own = operands_at(kernel.cases->pools, operand_index(BUILD_UNIFORM, i));
        const uint64_t arguments[] = {
            in, out + i * sizeof(uint64_t), pitch, own.words[0], own.words[1], own.words[2]};
        for (size_t k = 0; k < WG_COUNT(arguments); k++) {
            wg_push_address(&launch, arguments[k]);
        }
        WG_TRY(wg_launch(device, &launch, error));
    }
    for (size_t i = 0; i < kernel.count; i++) {
        const Case *item = &kernel.cases[i];
        snprintf(name, sizeof name, "%s %s", item->pools, item->text);
        WG_TRY(answers_fetch(&run->answers, name, device, out + i * pitch, count, error));
    }
    WG_TRY(wg_release(device, in, error));
    return wg_release(device, out, error);
}

static WgStatus run_all(WgDevice *device, SuiteRun *run, Cases *cases, WgError *error) {
    WgModuleId module = 0;
    WG_TRY(cases_read(run->suite->cases, cases, error));
    keep_runnable(cases, run->suite->build, device->info.architecture);
    WG_TRY(load_cases(device, run, cases, &module, error));
    for (CaseKernel kernel = first_kernel(cases, run->suite->build); kernel.count > 0;
         kernel = next_kernel(cases, kernel)) {
        WG_TRY(run_kernel(device, run, module, kernel, error));
    }
    return WG_OK;
}

WgStatus run_cases(WgDevice *device, void *context, WgError *error) {
    Cases cases = {0};
    const WgStatus status = run_all(device, context, &cases, error);
    free(cases.items);
    return status;
}
