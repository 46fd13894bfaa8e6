/* What a chip gives up: an idle one's pages of the host, and released memory's lines in L2. */
#include "sim/chip/device.h"
#include "tests/support/assembly.h"
#include "tests/support/machines.h"
#include "tests/support/suite.h"

static WgError error;

/* Adds 1 to each word. Its copies leave a list of free events behind. */
#define INCREMENT                                                                 \
    PROLOGUE "LEA R8, R0, 0x400, 0x2 | s9\nLDGSTS.E [R8], [R4.64]\n"              \
             "LDGSTS.E [R8+0x800], [R4.64]\nLDGDEPBAR | w0\nDEPBAR.LE SB0, 0x0\n" \
             "LDS R9, [R8] | w1\nIADD3 R9, R9, 0x1, RZ | m1 s9\n" RETURN("R9")

typedef struct {
    WgLaunch launch;
    WgAddress data;
} Tenant;

static void settle_in(WgDevice *device, Tenant *tenant) {
    const WgModuleImage image = {.file_name = "k.cu", .listing = assemble(INCREMENT)};
    tenant->launch = (WgLaunch){
        .kernel = "k", .grid = {1, 1, 1}, .block = {64, 1, 1}, .dynamic_shared_bytes = 4096};
    ASSERT_OK(wg_load_module(device, &image, &tenant->launch.module, &error));
    ASSERT_OK(wg_allocate(device, 64 * sizeof(uint32_t), &tenant->data, &error));
    wg_push_address(&tenant->launch, tenant->data);
}

static void run_in(WgDevice *device, const Tenant *tenants, WgContextId context) {
    ASSERT_OK(device->ops->use_context(device, context, &error));
    ASSERT_OK(wg_launch(device, &tenants[context].launch, &error));
    ASSERT_OK(wg_synchronize(device, &error));
}

static bool remembers_a_warp(const WgDevice *device, WgContextId context) {
    const WgChip *chip = &((const WgModelDevice *)device)->contexts[context]->chip;
    bool does = false;
    for (uint32_t id = 0; id < chip->sm_count; id++) {
        for (uint32_t slot = 0; slot < WG_MAX_SM_WARPS; slot++) {
            does |= chip->sms[id].warps[slot].code != NULL;
        }
    }
    return does;
}

START_TEST(an_idle_context_gives_its_warps_back_once) {
    static Tenant tenants[2];
    const WgModel model = {.machine = h100_with("")};
    WgRecord record = {0};
    WgDevice *device;
    WgContextId other;
    uint32_t words[64];
    ASSERT_OK(wg_model_open(&model, &record, &device, &error));
    settle_in(device, &tenants[0]);
    ASSERT_OK(device->ops->create_context(device, &(WgContextSetup){0}, &other, &error));
    ASSERT_OK(device->ops->use_context(device, other, &error));
    settle_in(device, &tenants[1]);
    for (uint32_t round = 0; round < 3; round++) {
        run_in(device, tenants, 0);
        ck_assert(remembers_a_warp(device, 0));
        run_in(device, tenants, 1);
        ck_assert(remembers_a_warp(device, 0) == (round > 0));
    }
    for (uint32_t i = 0; i < 2; i++) {
        ASSERT_OK(wg_copy_to_host(device, words, tenants[i].data, sizeof words, &error));
        for (uint32_t word = 0; word < WG_COUNT(words); word++) {
            ck_assert_uint_eq(words[word], 3);
        }
    }
    ASSERT_OK(device->ops->close(device, WG_OK, &error));
    ck_assert_uint_eq(record.kernels[2].cycles, record.kernels[4].cycles);
    wg_record_free(&record);
}

static uint32_t lines_in_l2(const WgDevice *device, WgAddress address, uint32_t count) {
    const WgL2 *l2 = &((const WgModelDevice *)device)->contexts[0]->chip.l2;
    uint32_t found = 0;
    for (uint64_t line = address / WG_LINE_BYTES; count-- > 0; line++) {
        const WgL2Place place = wg_l2_place(&l2->map, line);
        found += wg_cache_find_in(&l2->partitions[place.home].tags, place.set, line) != NULL;
    }
    return found;
}

START_TEST(a_release_takes_what_a_kernel_left_out_of_l2) {
    static Tenant tenant;
    const WgModel model = {.machine = h100_with("")};
    WgRecord record = {0};
    WgDevice *device;
    ASSERT_OK(wg_model_open(&model, &record, &device, &error));
    settle_in(device, &tenant);
    run_in(device, &tenant, 0);
    ck_assert_uint_eq(lines_in_l2(device, tenant.data, 2), 2);
    ASSERT_OK(device->ops->release(device, tenant.data, &error));
    ck_assert_uint_eq(lines_in_l2(device, tenant.data, 2), 0);
    ASSERT_OK(device->ops->close(device, WG_OK, &error));
    wg_record_free(&record);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_release_takes_what_a_kernel_left_out_of_l2);
    tcase_add_test(tests, an_idle_context_gives_its_warps_back_once);
}
