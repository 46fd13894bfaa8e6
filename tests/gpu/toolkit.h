/* Tests that need the CUDA Toolkit are left out, with a note, on a machine without it. */
#ifndef WG_TESTS_GPU_TOOLKIT_H
#define WG_TESTS_GPU_TOOLKIT_H

#include "gpu/toolchain/tools.h"

static inline bool has_toolkit(void) {
    for (WgToolId id = 0; id < WG_TOOL_COUNT; id++) {
        WgTool tool;
        WgError error;
        if (wg_tool_find(id, &tool, &error) != WG_OK) {
            fprintf(stderr, "Leaving out the tests that need the toolkit: %s\n", error.message);
            return false;
        }
    }
    return true;
}

#endif
