/* Occupancy, against known cases and against the CUDA Toolkit's own calculator. */
#include "sim/api/occupancy.h"
#include "tests/support/machines.h"
#include "tests/support/suite.h"

#include <stdio.h>

static const struct {
    WgBlockNeeds needs;
    uint32_t blocks;
    const char *limit;
} cases[] = {
    {{256, 32, 0, 1}, 8, "warps"},
    {{32, 16, 0, 0}, 32, "blocks"},
    {{256, 33, 0, 1}, 6, "registers"},
    {{32, 255, 0, 0}, 8, "registers"},
    {{96, 168, 0, 0}, 4, "registers"},
    {{128, 32, 115712, 1}, 2, "shared_memory"},
    {{128, 32, 115713, 1}, 1, "shared_memory"},
    {{64, 32, 0, 16}, 4, "barriers"},
};

START_TEST(each_limit_is_named) {
    WgError error;
    WgOccupancy occupancy;
    ASSERT_OK(wg_occupancy(h100_with(""), cases[_i].needs, &occupancy, &error));
    ck_assert_uint_eq(occupancy.blocks_per_sm, cases[_i].blocks);
    ck_assert_str_eq(wg_limit_name(occupancy.limited_by), cases[_i].limit);
}

START_TEST(a_block_has_at_most_sixteen_barriers) {
    WgError error;
    WgOccupancy occupancy;
    ASSERT_FAILS(wg_occupancy(h100_with(""), (WgBlockNeeds){32, 8, 0, 17}, &occupancy, &error),
                 WG_BAD_INPUT, "cannot have 17 barriers; use at most 16");
}

#if __has_include(<cuda_occupancy.h>)
#include <cuda_occupancy.h>

static void assert_toolkit_agrees(const WgMachine *machine, WgBlockNeeds needs) {
    /* An H100's properties, as the CUDA runtime gives them. */
    const cudaOccDeviceProp h100 = {.computeMajor = 9,
                                    .maxThreadsPerBlock = 1024,
                                    .maxThreadsPerMultiprocessor = 2048,
                                    .regsPerBlock = 65536,
                                    .regsPerMultiprocessor = 65536,
                                    .warpSize = 32,
                                    .sharedMemPerBlock = 49152,
                                    .sharedMemPerMultiprocessor = 233472,
                                    .numSms = 132,
                                    .sharedMemPerBlockOptin = 232448,
                                    .reservedSharedMemPerBlock = 1024};
    const cudaOccFuncAttributes kernel = {.maxThreadsPerBlock = 1024,
                                          .numRegs = (int)needs.registers,
                                          .shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN,
                                          .maxDynamicSharedSizeBytes = 232448,
                                          .numBlockBarriers = (int)needs.barriers};
    const cudaOccDeviceState state = {.carveoutConfig = SHAREDMEM_CARVEOUT_DEFAULT};
    cudaOccResult expected = {0};
    const cudaOccError computed = cudaOccMaxActiveBlocksPerMultiprocessor(
        &expected, &h100, &kernel, &state, (int)needs.threads, needs.shared_bytes);
    const uint32_t factors[WG_LIMIT_COUNT] = {OCC_LIMIT_WARPS, OCC_LIMIT_BLOCKS,
                                              OCC_LIMIT_REGISTERS, OCC_LIMIT_SHARED_MEMORY,
                                              OCC_LIMIT_BARRIERS};
    WgError error;
    WgOccupancy found;
    const bool fits = wg_occupancy(machine, needs, &found, &error) == WG_OK;
    if (computed != CUDA_OCC_SUCCESS || fits != (found.blocks_per_sm > 0) ||
        (int)found.blocks_per_sm != expected.activeBlocksPerMultiprocessor ||
        (expected.limitingFactors & factors[found.limited_by]) == 0) {
        ck_abort_msg("%u threads, %u registers, %u shared bytes, %u barriers: %u blocks, not %d",
                     needs.threads, needs.registers, needs.shared_bytes, needs.barriers,
                     found.blocks_per_sm, expected.activeBlocksPerMultiprocessor);
    }
}

START_TEST(the_toolkit_agrees_over_a_grid) {
    const WgMachine *machine = h100_with("");
    /* Each whole number of warps and one thread more, with every register count. */
    for (uint32_t threads = 1; threads <= 1025; threads += threads % 32 == 0 ? 1 : 31) {
        for (uint32_t registers = 1; registers <= 255; registers++) {
            for (uint32_t shared = 0; shared <= 240000; shared += 1999) {
                assert_toolkit_agrees(machine,
                                      (WgBlockNeeds){threads, registers, shared, shared % 5});
            }
        }
    }
    for (uint32_t shared = 0; shared <= 240000; shared++) {
        assert_toolkit_agrees(machine, (WgBlockNeeds){32, 16, shared, 1});
    }
}
#endif

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, each_limit_is_named, 0, WG_COUNT(cases));
    tcase_add_test(tests, a_block_has_at_most_sixteen_barriers);
#if __has_include(<cuda_occupancy.h>)
    tcase_add_test(tests, the_toolkit_agrees_over_a_grid);
#else
    puts("Leaving out the check against cuda_occupancy.h: `make toolkit` fetches it");
#endif
}
