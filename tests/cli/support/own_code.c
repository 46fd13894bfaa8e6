#include "tests/cli/support/own_code.h"

#include "gpu/toolchain/tools.h"

#include <libgen.h>
#include <stdlib.h>

static void put_first(const char *variable, const char *folder, const char *below) {
    const char *before = getenv(variable);
    char list[4 * WG_PATH_SIZE];
    snprintf(list, sizeof list, "%s%s%s%s", folder, below, before != NULL ? ":" : "",
             before != NULL ? before : "");
    setenv(variable, list, 1);
}

static void put_toolkit_first(const char *variable, WgToolId id, const char *below) {
    WgError error;
    WgTool tool;
    ASSERT_OK(wg_tool_find(id, &tool, &error));
    put_first(variable, dirname(dirname(tool.path)), below);
}

void prepare_own_code(void) {
    char path[WG_PATH_SIZE];
    setenv("SOURCE", realpath(".", path), 1);
    setenv("BUILD", dirname(dirname(dirname(realpath("/proc/self/exe", path)))), 1);
    for (WgToolId id = WG_TOOL_COUNT; id-- > 0;) {
        put_toolkit_first("PATH", id, "/bin");
    }
    /* A sanitized runtime would take the programs' own leaks for its. */
    put_first("ASAN_OPTIONS", "detect_leaks=0", "");
}

void use_fake_card(void) {
    for (WgToolId id = 0; id < WG_TOOL_COUNT; id++) {
        put_toolkit_first("TOOLKITS", id, "");
    }
    put_first("TOOLKITS", getenv("BUILD"), "/tests/fake");
    put_first("LD_LIBRARY_PATH", getenv("BUILD"), "/tests/fake/lib64");
    const char *toolkits = getenv("TOOLKITS");
    setenv("WARPGLASS_TOOLKIT", toolkits != NULL ? toolkits : "", 1);
}
