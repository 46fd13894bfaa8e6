/* Holds the reference that the model is tested against to what a real GPU computes. */
#include "gpu/driver/gpu.h"
#include "tests/support/conformance.h"
#include "tests/support/suite.h"

START_TEST(the_card_agrees_with_the_host) {
    assert_conforms(wg_gpu_runner(&(WgGpuOptions){.functional = true}), _i);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_card_agrees_with_the_host, 0, CONFORMANCE_KERNELS);
}
