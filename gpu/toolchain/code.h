/* A user's compiled code, made ready for a device to load. The tools' outputs are cached. */
#ifndef WG_TOOLCHAIN_CODE_H
#define WG_TOOLCHAIN_CODE_H

#include "gpu/toolchain/cubin.h"
#include "sim/api/module.h"

/* Zeroed, it is empty, and a failure leaves it so. It may be moved. */
typedef struct {
    WgModuleImage image; /* points into the bytes below */
    WgCubin cubin;
    WgBytes name, binary, ptx, listing;
} WgCode;

/* Takes the cubin that `architecture` runs, or else assembles the PTX. If there is neither, the
 * cause is WG_CAUSE_NO_CODE. Only the model needs the listing. */
WgStatus wg_code_from_fatbin(const void *fatbin, const char *architecture, bool with_listing,
                             WgCode *code, WgError *error);

/* The same from what __cudaRegisterFatBinary is given. Only this finds the PTX of a program built
 * with -rdc=true, which stays in its objects' own fatbins. */
WgStatus wg_code_from_wrapper(const void *wrapper, const char *architecture, bool with_listing,
                              WgCode *code, WgError *error);

/* From a file that holds PTX or a cubin. */
WgStatus wg_code_from_file(const char *path, const char *architecture, bool with_listing,
                           WgCode *code, WgError *error);

void wg_code_free(WgCode *code);

#endif
