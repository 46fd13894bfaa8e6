#include "sim/api/statistics.h"
#include "tests/support/suite.h"

#include <math.h>

START_TEST(quantiles_interpolate_between_sorted_values) {
    double values[] = {40, 10, 1000, 20};
    ck_assert_double_eq(wg_quantile(values, 4, 0.5), 30);
    ck_assert_double_eq(wg_quantile(values, 4, 0), 10);
    ck_assert_double_eq(wg_quantile(values, 4, 0.25), 17.5);
    ck_assert_double_eq(wg_quantile(values, 4, 1), 1000);
    ck_assert_double_eq(wg_quantile(values, 1, 0.75), 10);
    ck_assert(isnan(wg_quantile(values, 0, 0.5)));
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, quantiles_interpolate_between_sorted_values);
}
