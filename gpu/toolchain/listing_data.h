/* The lines of a listing that hold a cubin's variables, constants and source files. */
#ifndef WG_TOOLCHAIN_LISTING_DATA_H
#define WG_TOOLCHAIN_LISTING_DATA_H

#include "gpu/toolchain/bytes.h"

WgStatus wg_print_cubin_data(FILE *out, const WgBytes *image, WgError *error);

/* Prints nothing if the file cannot be read. */
void wg_print_source_file(FILE *out, const char *path);

#endif
