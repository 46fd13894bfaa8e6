#include "sim/api/statistics.h"

#include <math.h>
#include <stdlib.h>

static int compare_values(const void *left, const void *right) {
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

double wg_quantile(double *values, size_t count, double fraction) {
    if (count == 0) {
        return NAN;
    }
    qsort(values, count, sizeof *values, compare_values);
    const double position = fraction * (double)(count - 1);
    const size_t below = (size_t)position;
    const size_t above = below + 1 < count ? below + 1 : below;
    return values[below] + (values[above] - values[below]) * (position - (double)below);
}
