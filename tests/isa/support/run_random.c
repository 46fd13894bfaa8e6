#include "gpu/toolchain/bytes.h"
#include "tests/isa/support/random_kernel.h"
#include "tests/isa/support/suites.h"
#include "tests/support/compiled.h"

#include <inttypes.h>

static WgStatus run_kernel(WgDevice *device, SuiteRun *run, WgModuleId module, uint32_t seed,
                           uint64_t source_hash, WgError *error) {
    char name[WG_NAME_SIZE];
    snprintf(name, sizeof name, "k%u", seed);
    WgLaunch launch = {.module = module,
                       .kernel = name,
                       .grid = {RANDOM_BLOCKS, 1, 1},
                       .block = {RANDOM_THREADS, 1, 1}};
    WgAddress out;
    uint64_t state = seed;
    WG_TRY(upload_zeros(device, RANDOM_VALUES * sizeof(uint64_t), &out, error));
    wg_push_address(&launch, out);
    wg_push_address(&launch, wg_random(&state));
    WG_TRY(wg_launch(device, &launch, error));
    snprintf(name, sizeof name, "k%u of source %016" PRIx64, seed, source_hash);
    WG_TRY(answers_fetch(&run->answers, name, device, out, RANDOM_VALUES, error));
    return wg_release(device, out, error);
}

static WgStatus run_module(WgDevice *device, SuiteRun *run, uint32_t number, WgBytes *text,
                           WgError *error) {
    const uint32_t first = number * RANDOM_KERNELS_PER_MODULE,
                   end = first + RANDOM_KERNELS_PER_MODULE;
    FILE *out;
    WG_TRY(wg_bytes_open(text, &out, error));
    write_random_opening(out);
    for (uint32_t seed = first; seed < end; seed++) {
        write_random_kernel(out, seed);
    }
    WG_TRY(wg_bytes_close(text, out, error));
    WgModuleId module;
    const Source source = {"random.cu", text->data,
                           run->suite->build == BUILD_DEBUG ? "-G" : "-O2"};
    WG_TRY(load_source(device, source, run->uses, &module, error));
    const uint64_t source_hash = wg_hash(WG_HASH_SEED, text->data, text->size);
    for (uint32_t seed = first; seed < end; seed++) {
        WG_TRY(run_kernel(device, run, module, seed, source_hash, error));
    }
    return WG_OK;
}

WgStatus run_random_kernels(WgDevice *device, void *context, WgError *error) {
    SuiteRun *run = context;
    WgStatus status = WG_OK;
    for (uint32_t i = 0; i < run->module_count && status == WG_OK; i++) {
        WgBytes text = {0};
        status = run_module(device, run, run->first_module + i, &text, error);
        wg_bytes_free(&text);
    }
    return status;
}
