/* Order statistics of repeated measurements. */
#ifndef WG_API_STATISTICS_H
#define WG_API_STATISTICS_H

#include <stddef.h>

/* The value below which `fraction` of them lie, interpolated: 0.5 is the median. It sorts `values`,
 * and gives NaN for none. */
double wg_quantile(double *values, size_t count, double fraction);

#endif
