/* `warpglass validate`, and the error on a fixed subset of its suite, which must not grow. */
#include "tests/cli/support/command.h"
#include "workloads/validation/suite.h"

#include <limits.h>
#include <stdlib.h>

/* Quick ones of many kinds, none of them set aside. Each limit lies just above today's error. */
#define SUBSET \
    "saxpy_small,wave_fp64,convolve_5x5,scan_tree,histogram_global,binary_search,attention_decode"
#define MOST_MEAN_ERROR 0.04
#define MOST_ERROR 0.09

static double figure(const char *path) {
    const json_t *value = json_at("errors.json", path);
    ck_assert_msg(json_is_number(value), "%s is no number", path);
    return json_number_value(value);
}

START_TEST(the_error_on_a_fixed_subset_has_not_grown) {
    ASSERT_RUNS("warpglass validate --only " SUBSET " --json errors.json --plot plot.svg && "
                "test $(grep -c '<circle' plot.svg) = $((14 + 3))");
    ASSERT_PRINTED("The card is an NVIDIA H100");
    ck_assert_double_eq(figure("summary.studied.duration.count"), 14);
    ck_assert_double_le(figure("summary.all.duration.mean"), MOST_MEAN_ERROR);
    ck_assert_double_le(figure("summary.all.duration.worst"), MOST_ERROR);
    ck_assert_double_eq(figure("summary.all.warp instructions.worst"), 0);
    ck_assert_double_eq(figure("summary.all.L1 load sectors.worst"), 0);
}

START_TEST(a_wrong_machine_shows_and_another_card_has_its_own_figures) {
    ASSERT_RUNS("warpglass validate --only saxpy_small --set chip.clock=500 --json errors.json");
    ck_assert_double_gt(figure("summary.all.duration.mean"), 0.3);
    ASSERT_RUNS("warpglass validate --only saxpy_small --machine h200");
    ASSERT_PRINTED("The card is an NVIDIA H200");
}

START_TEST(what_was_not_measured_is_refused) {
    assert_refuses("warpglass validate --machine t4", 2, "no measurements");
    assert_refuses("warpglass validate --only nothing", 2, "chooses nothing");
    assert_refuses("echo x >x.csv; warpglass validate --against x.csv", 2, "holds no measurements");
    char path[PATH_MAX];
    setenv("SHIPPED", realpath("workloads/validation/h100.csv", path), 1);
    assert_refuses("sed 's/result_hash,.*/result_hash,1/' \"$SHIPPED\" >x.csv; "
                   "warpglass validate --only saxpy_small --against x.csv",
                   1, "another result than the card");
}

/* A name that moves would bring a studied kernel among the set-aside ones. */
START_TEST(half_of_the_kernels_are_set_aside_for_good) {
    static const struct {
        uint32_t count, aside;
        uint64_t hash; /* of the names that are set aside, up to the batch's end */
    } batches[] = {{65, 33, UINT64_C(11223807600670348841)}, {64, 32, UINT64_C(96037677881752033)}};
    const WgSuiteKernel *kernel = wg_suite_kernels;
    uint64_t hash = WG_HASH_SEED;
    for (uint32_t i = 0; i < WG_COUNT(batches); i++) {
        uint32_t count = 0, aside = 0;
        for (; kernel->batch == i + 1; kernel++, count++) {
            if (wg_suite_is_set_aside(kernel)) {
                hash = wg_hash(hash, kernel->name, strlen(kernel->name));
                aside++;
            }
        }
        ck_assert(count == batches[i].count && aside == batches[i].aside);
        ck_assert_uint_eq(hash, batches[i].hash);
    }
    ck_assert_ptr_null(kernel->name);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_error_on_a_fixed_subset_has_not_grown);
    tcase_add_test(tests, a_wrong_machine_shows_and_another_card_has_its_own_figures);
    tcase_add_test(tests, what_was_not_measured_is_refused);
    tcase_add_test(tests, half_of_the_kernels_are_set_aside_for_good);
}
