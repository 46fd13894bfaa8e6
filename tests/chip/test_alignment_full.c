/* The sanitizers' allocator aligns more than the C library's, so this runs without them. */
#include "sim/chip/device.h"
#include "tests/support/machines.h"
#include "tests/support/suite.h"

static WgStatus note_context(WgDevice *device, void *address, WgError *error) {
    (void)error;
    *(uintptr_t *)address = (uintptr_t)((WgModelDevice *)device)->contexts[0];
    return WG_OK;
}

START_TEST(a_context_is_aligned_as_its_type_requires) {
    WgError error;
    WgRecord record = {0};
    WgModel model = {.machine = h100_with("")};
    uintptr_t address = 1;
    ASSERT_OK(wg_model_run(&model, (WgProgram){note_context, &address}, &record, &error));
    ck_assert_uint_eq(address % _Alignof(WgContext), 0);
    wg_record_free(&record);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_context_is_aligned_as_its_type_requires);
}
