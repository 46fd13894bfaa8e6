/* The toolkit's steps, each cached: source to PTX, PTX to cubin, cubin to disassembly.
 *
 * Listings and real GPUs both go through these, which is why they agree on the machine code.
 * `architecture` is a name such as "sm_90a". The caller frees each result. */
#ifndef WG_TOOLCHAIN_COMPILE_H
#define WG_TOOLCHAIN_COMPILE_H

#include "gpu/toolchain/bytes.h"

/* `file_name` has no folders, and the source may include only the toolkit's headers. */
WgStatus wg_compile_ptx(const char *file_name, const char *source, const char *architecture,
                        WgBytes *ptx, WgError *error);

/* Relocatable PTX has this line before each of its units, which are assembled apart and linked. */
#define WG_PTX_UNIT "// warpglass: relocatable unit\n"

WgStatus wg_assemble_ptx(const char *ptx, const char *architecture, WgBytes *cubin, WgError *error);

/* Both of the above. */
WgStatus wg_compile_cubin(const char *file_name, const char *source, const char *architecture,
                          WgBytes *cubin, WgError *error);

WgStatus wg_disassemble(const WgBytes *cubin, WgBytes *text, WgError *error);

#endif
