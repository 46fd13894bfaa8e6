#include "workloads/validation/suite.h"

#include "sim/api/embedded.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool wg_suite_is_set_aside(const WgSuiteKernel *kernel) {
    const uint64_t own = wg_hash(WG_HASH_SEED, kernel->name, strlen(kernel->name));
    size_t count = 0, lower = 0;
    for (const WgSuiteKernel *other = wg_suite_kernels; other->name != NULL; other++) {
        if (other->batch == kernel->batch) {
            count++;
            lower += wg_hash(WG_HASH_SEED, other->name, strlen(other->name)) < own;
        }
    }
    return lower >= count / 2;
}

static void fill(const WgSuiteArgument *argument, uint32_t *words, uint64_t seed) {
    uint32_t sum = 0;
    for (uint32_t i = 0; i < argument->count; i++) {
        const uint32_t bits = (uint32_t)wg_random(&seed);
        const double real = (int32_t)bits * 0x1p-31;
        if (argument->fill == WG_SUITE_FLOATS) {
            memcpy(&words[i], &(float){(float)real}, sizeof(float));
        } else if (argument->fill == WG_SUITE_DOUBLES) {
            memcpy(&words[i++], &real, sizeof real);
        } else if (argument->fill == WG_SUITE_HALVES) {
            words[i] = (bits & 0x8bff8bff) | 0x30003000;
        } else if (argument->fill == WG_SUITE_WORDS) {
            words[i] = argument->bound == 0 ? bits : bits % argument->bound;
        } else if (argument->fill == WG_SUITE_RISING) {
            words[i] = sum;
            sum += bits % argument->bound;
        }
    }
}

static WgStatus load(WgDevice *device, const char *file, WgModuleId *module, WgError *error) {
    char name[WG_NAME_SIZE], source[WG_TEXT_SIZE], listing[WG_TEXT_SIZE];
    snprintf(name, sizeof name, "%s.cu", file);
    snprintf(source, sizeof source, "workloads/validation/%s.cu", file);
    snprintf(listing, sizeof listing, "workloads/validation/%s.sass", file);
    const WgModuleImage image = {.file_name = name,
                                 .source = wg_embedded_text(source),
                                 .listing = wg_embedded_text(listing)};
    if (image.source == NULL || image.listing == NULL) {
        return WG_FAIL(error, WG_UNAVAILABLE, "this build lacks %s; run make listings, then make",
                       listing);
    }
    return wg_load_module(device, &image, module, error);
}

static WgStatus send(WgDevice *device, WgSuiteRun *run, uint32_t index, WgAddress to,
                     WgError *error) {
    const WgSuiteArgument *argument = &run->kernel->arguments[index];
    if (run->inputs[index] == NULL) {
        run->inputs[index] = calloc(argument->count, sizeof(uint32_t));
        if (run->inputs[index] == NULL) {
            return WG_OUT_OF_MEMORY(error);
        }
        fill(argument, run->inputs[index], index);
    }
    return wg_copy_to_device(device, to, run->inputs[index], argument->count * sizeof(uint32_t),
                             error);
}

static WgStatus hash_result(WgDevice *device, WgAddress address, size_t bytes, uint64_t *hash,
                            WgError *error) {
    void *result = malloc(bytes + 1);
    if (result == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    const WgStatus status = wg_copy_to_host(device, result, address, bytes, error);
    *hash = status == WG_OK ? wg_hash(WG_HASH_SEED, result, bytes) : 0;
    free(result);
    return status;
}

static WgStatus run_kernel(WgDevice *device, void *context, WgError *error) {
    WgSuiteRun *run = context;
    const WgSuiteKernel *kernel = run->kernel;
    WgLaunch launch = {.kernel = kernel->name, .grid = kernel->grid, .block = kernel->block};
    WgAddress addresses[WG_MAX_SUITE_ARGUMENTS] = {0}, result = 0;
    size_t result_bytes = 0;
    WG_TRY(load(device, kernel->file, &launch.module, error));
    for (uint32_t i = 0; kernel->arguments[i].fill != WG_SUITE_END; i++) {
        if (kernel->arguments[i].fill == WG_SUITE_NUMBER) {
            wg_push_u32(&launch, kernel->arguments[i].count);
            continue;
        }
        result_bytes = kernel->arguments[i].count * sizeof(uint32_t);
        WG_TRY(wg_allocate(device, result_bytes, &addresses[i], error));
        result = addresses[i];
        wg_push_address(&launch, result);
    }
    for (uint32_t i = 0; i < WG_MAX_SUITE_ARGUMENTS; i++) {
        if (addresses[i] != 0 && kernel->arguments[i].fill != WG_SUITE_UNWRITTEN) {
            WG_TRY(send(device, run, i, addresses[i], error));
        }
    }
    for (uint32_t i = 0; i < WG_SUITE_LAUNCHES; i++) {
        WG_TRY(wg_launch(device, &launch, error));
    }
    return hash_result(device, result, result_bytes, &run->result_hash, error);
}

WgProgram wg_suite_program(WgSuiteRun *run) {
    return (WgProgram){run_kernel, run};
}

void wg_suite_run_free(WgSuiteRun *run) {
    for (uint32_t i = 0; i < WG_MAX_SUITE_ARGUMENTS; i++) {
        free(run->inputs[i]);
    }
    *run = (WgSuiteRun){0};
}
