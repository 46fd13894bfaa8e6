/* What instructions compute, on every vector width that this host has, timed and not. */
#include "sim/chip/model.h"
#include "sim/isa/opcodes.h"
#include "tests/support/conformance.h"
#include "tests/support/machines.h"
#include "tests/support/suite.h"

START_TEST(the_model_agrees_with_the_host) {
    WgModel model = {h100_with(""), {.functional = true}};
    assert_conforms(wg_model_runner(&model), _i);
    for (uint32_t vectors = 0; vectors <= wg_host_vectors(); vectors++) {
        model.options = (WgModelOptions){.vectors = WG_HOST_PORTABLE + vectors};
        assert_conforms(wg_model_runner(&model), _i);
    }
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_model_agrees_with_the_host, 0, CONFORMANCE_KERNELS);
}
