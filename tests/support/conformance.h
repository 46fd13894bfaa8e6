/* Runs one kernel of tests/isa/conformance.cu on edge and seeded random operands, and asserts that
 * the device agrees with the host. The same checks serve the model and a real card. */
#ifndef WG_TESTS_CONFORMANCE_H
#define WG_TESTS_CONFORMANCE_H

#include "sim/api/record.h"

enum { CONFORMANCE_KERNELS = 10 };

void assert_conforms(WgRunner runner, int kernel);

#endif
