/* Where each architecture's code finds its launch. The offsets are those that nvcc 13.0 emits. */
#include "sim/isa/constant_bank.h"
#include "tests/support/suite.h"

static const struct {
    const char *architecture;
    uint32_t argument_bytes, first_argument;
} layouts[] = {{"sm_75", 4352, 0x160},
               {"sm_86", 4360, 0x1a80},
               {"sm_89", WG_MAX_ARGUMENT_BYTES, 0x1a80},
               {"sm_90a", 32008, 0x210},
               {"sm_120", 4360, 0x380}};

START_TEST(arguments_of_any_size_lie_where_the_code_reads_them) {
    static WgConstantBank bank;
    static WgLaunch launch = {.grid = {1, 1, 1}, .block = {1, 1, 1}};
    const uint32_t last = layouts[_i].argument_bytes - 1;
    launch.argument_bytes = last + 1;
    launch.arguments[0] = 7;
    launch.arguments[last] = 9;
    wg_constant_bank_fill(&bank, wg_target(layouts[_i].architecture), &launch,
                          &(WgLaunchSetting){0});
    uint8_t bytes[2];
    ck_assert(wg_constant_read(&bank, 0, layouts[_i].first_argument, 1, &bytes[0]));
    ck_assert(wg_constant_read(&bank, 0, layouts[_i].first_argument + last, 1, &bytes[1]));
    ck_assert(bytes[0] == 7 && bytes[1] == 9);
}

START_TEST(other_architectures_are_unknown) {
    ck_assert_ptr_null(wg_target("sm_70"));
    ck_assert_ptr_null(wg_target("sm_100"));
    ck_assert_ptr_null(wg_target("90"));
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, arguments_of_any_size_lie_where_the_code_reads_them, 0,
                        WG_COUNT(layouts));
    tcase_add_test(tests, other_architectures_are_unknown);
}
