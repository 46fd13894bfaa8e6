/* The probe against a kernel's own account, and failures as a real driver reports them. */
#include "gpu/driver/gpu.h"
#include "tests/support/suite.h"

enum { BLOCKS = 5 * 3 * 2, WARPS_PER_BLOCK = 3, WARPS = BLOCKS * WARPS_PER_BLOCK, PASSES = 16 };

static const char source[] =
    "extern \"C\" __global__ void tell(unsigned *places) {\n"
    "    unsigned thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);\n"
    "    unsigned block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);\n"
    "    if (thread % 32 != 3) asm volatile(\"exit;\");\n"
    "    unsigned sm, slot;\n"
    "    asm volatile(\"mov.u32 %0, %%smid; mov.u32 %1, %%warpid;\" : \"=r\"(sm), \"=r\"(slot));\n"
    "    places[block * 3 + thread / 32] = sm << 8 | slot;\n"
    "}\n"
    "extern \"C\" __global__ void give_up(unsigned *) { __trap(); }\n";

typedef struct {
    const char *kernel;
    uint32_t passes;
    uint32_t places[PASSES][WARPS];
} Account;

static WgStatus tell_places(WgDevice *device, void *context, WgError *error) {
    Account *account = context;
    WgLaunch launch = {.kernel = account->kernel, .grid = {5, 3, 2}, .block = {7, 5, 2}};
    uint32_t *places = account->places[account->passes++ % PASSES];
    WgAddress address = 0;
    WG_TRY(wg_load_module(
        device, &(WgModuleImage){.file_name = "tell.cu", .source = source, .listing = NULL},
        &launch.module, error));
    WG_TRY(wg_allocate(device, sizeof account->places[0], &address, error));
    wg_push_address(&launch, address);
    WG_TRY(wg_launch(device, &launch, error));
    return wg_copy_to_host(device, places, address, sizeof account->places[0], error);
}

static WgStatus run(Account *account, WgRecord *record, WgError *error) {
    return wg_gpu_run(&(WgGpuOptions){.repeats = 1}, (WgProgram){tell_places, account}, record,
                      error);
}

START_TEST(the_probe_agrees_with_the_kernel) {
    WgError error;
    WgRecord record = {0};
    Account account = {.kernel = "tell"};
    ASSERT_OK(run(&account, &record, &error));
    const WgKernelRecord *kernel = &record.kernels[0];
    ck_assert_uint_eq(kernel->placed_blocks, BLOCKS);
    uint32_t probed[WARPS];
    for (uint32_t i = 0; i < WARPS; i++) {
        probed[i] = kernel->blocks[i / WARPS_PER_BLOCK].sm << 8 | kernel->warps[i].slot;
    }
    bool some_pass_agrees = false;
    for (uint32_t pass = 0; pass < PASSES; pass++) {
        some_pass_agrees |= memcmp(probed, account.places[pass], sizeof probed) == 0;
    }
    ck_assert(some_pass_agrees);
    wg_record_free(&record);
}

START_TEST(a_fault_names_its_kernel) {
    WgError error;
    WgRecord record = {0};
    Account account = {.kernel = "give_up"};
    ASSERT_FAILS(run(&account, &record, &error), WG_FAILED, "give_up: ");
    ck_assert_uint_eq(record.kernel_count, 0);
    wg_record_free(&record);
}

static WgStatus allocate_too_much(WgDevice *device, void *context, WgError *error) {
    (void)context;
    WgAddress address = 0;
    return wg_allocate(device, 2 * device->info.memory_bytes, &address, error);
}

START_TEST(too_much_memory_is_refused) {
    WgError error;
    WgRecord record = {0};
    ASSERT_FAILS(
        wg_gpu_run(&(WgGpuOptions){0}, (WgProgram){allocate_too_much, NULL}, &record, &error),
        WG_UNAVAILABLE, "smaller problem");
    wg_record_free(&record);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_probe_agrees_with_the_kernel);
    tcase_add_test(tests, a_fault_names_its_kernel);
    tcase_add_test(tests, too_much_memory_is_refused);
}
