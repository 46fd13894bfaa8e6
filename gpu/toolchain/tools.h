/* Finds the parts of the CUDA Toolkit, each on its own, since a toolkit often lacks some.
 *
 * The order is the repository's .toolkit, CUDA_HOME, the folders above PATH's, /usr/local/cuda.
 * WARPGLASS_TOOLKIT, a list of toolkit folders separated by colons, replaces all of those. */
#ifndef WG_TOOLCHAIN_TOOLS_H
#define WG_TOOLCHAIN_TOOLS_H

#include "gpu/toolchain/bytes.h"

typedef enum {
    WG_TOOL_NVCC,
    WG_TOOL_PTXAS,
    WG_TOOL_NVDISASM,
    WG_TOOL_CUOBJDUMP,
    WG_TOOL_COUNT
} WgToolId;

typedef struct {
    char path[WG_PATH_SIZE]; /* absolute */
    char version[32];        /* such as "13.0.88" */
} WgTool;

const char *wg_tool_name(WgToolId id);

/* Gives WG_UNAVAILABLE, with the mend, if the tool is missing or does not run. */
WgStatus wg_tool_find(WgToolId id, WgTool *tool, WgError *error);

/* Finds a file by its path inside a toolkit, such as "lib64/libcupti.so". */
bool wg_toolkit_find(const char *file, char path[WG_PATH_SIZE]);

#endif
