/* The code in a fatbin that suits an architecture. cuobjdump unpacks it, and the result is cached.
 */
#ifndef WG_TOOLCHAIN_FATBIN_H
#define WG_TOOLCHAIN_FATBIN_H

#include "gpu/toolchain/bytes.h"

/* Gives the newest cubin that `architecture` runs and the newest PTX that assembles for it. Each
 * is empty if there is none. The caller frees both whatever the status. */
WgStatus wg_fatbin_unpack(const void *fatbin, const char *architecture, WgBytes *cubin,
                          WgBytes *ptx, WgError *error);

#endif
