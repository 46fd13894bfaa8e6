/* Makes the listing that the model loads, as docs/listing.md describes it. */
#ifndef WG_TOOLCHAIN_LISTING_H
#define WG_TOOLCHAIN_LISTING_H

#include "gpu/toolchain/bytes.h"

/* The caller frees `listing`. One from a cubin holds the source files that its line info names. */
WgStatus wg_listing_from_cubin(const WgBytes *image, const char *architecture, WgBytes *listing,
                               WgError *error);
WgStatus wg_listing_from_source(const char *file_name, const char *source, const char *architecture,
                                WgBytes *listing, WgError *error);

/* As from the source, and with each kernel's PTX for the window to show. */
WgStatus wg_listing_with_ptx(const char *file_name, const char *source, const char *architecture,
                             WgBytes *listing, WgError *error);

#endif
