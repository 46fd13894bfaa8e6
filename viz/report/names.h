/* Kernels' names as their source has them. The C++ library demangles; without one, or for what is
 * no C++ symbol, the symbol stands. */
#ifndef WG_REPORT_NAMES_H
#define WG_REPORT_NAMES_H

#include "viz/report/format.h"

/* Such as "reduce<float, 256>(float const*, float*)". */
WgText wg_kernel_signature(const char *symbol);

/* The same without its parameters. */
WgText wg_kernel_title(const char *symbol);

/* The title in at most `width` characters: a long one loses its namespaces, and then its end. */
WgText wg_kernel_label(const char *symbol, size_t width);

/* Puts a label in place of each C++ symbol in the message. */
void wg_demangle_message(WgError *error);

/* Cut with "..." to at most `width` characters. */
WgText wg_format_within(const char *text, size_t width);

#endif
