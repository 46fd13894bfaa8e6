#include "gpu/toolchain/tools.h"

#include "gpu/toolchain/cache.h"
#include "gpu/toolchain/process.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SMALLEST_TOOL_BYTES = 64 * 1024 };

const char *wg_tool_name(WgToolId id) {
    static const char *const names[WG_TOOL_COUNT] = {"nvcc", "ptxas", "nvdisasm", "cuobjdump"};
    return names[id];
}

/* The path is made absolute but links are kept, because nvcc finds its parts from its own name. */
static bool find_in(const char *folder, const char *file, char path[WG_PATH_SIZE]) {
    char absolute[WG_PATH_SIZE];
    return folder != NULL && realpath(folder, absolute) != NULL &&
           wg_join_path(path, absolute, file) && access(path, R_OK) == 0;
}

static bool find_in_list(const char *list, const char *file, char path[WG_PATH_SIZE]) {
    while (list != NULL && *list != '\0') {
        const size_t length = strcspn(list, ":");
        char folder[WG_PATH_SIZE];
        snprintf(folder, sizeof folder, "%.*s", (int)length, list);
        if (find_in(folder, file, path)) {
            return true;
        }
        list += length + (list[length] == ':');
    }
    return false;
}

/* The executable or shared library that holds this code: in a user's program, the drop-in runtime.
 */
static bool find_own_file(char path[WG_PATH_SIZE]) {
    FILE *maps = fopen("/proc/self/maps", "re");
    const uintptr_t address = (uintptr_t)find_own_file;
    bool found = false;
    char line[WG_PATH_SIZE];
    while (maps != NULL && !found && fgets(line, sizeof line, maps) != NULL) {
        char *rest = NULL;
        const uint64_t start = strtoull(line, &rest, 16);
        const char *name = strchr(line, '/');
        found = start <= address && address < strtoull(rest + 1, NULL, 16) && name != NULL;
        if (found) {
            snprintf(path, WG_PATH_SIZE, "%.*s", (int)strcspn(name, "\n"), name);
        }
    }
    if (maps != NULL) {
        (void)fclose(maps);
    }
    return found;
}

static bool find_in_repository(const char *file, char path[WG_PATH_SIZE]) {
    char folder[WG_PATH_SIZE];
    if (!find_own_file(folder)) {
        return false;
    }
    for (char *slash = strrchr(folder, '/'); slash != NULL; slash = strrchr(folder, '/')) {
        *slash = '\0';
        char toolkit[WG_PATH_SIZE];
        if (find_in(folder, ".make/toolkit.sh", path)) {
            return wg_join_path(toolkit, folder, ".toolkit") && find_in(toolkit, file, path);
        }
    }
    return false;
}

static bool find_along_path(const char *file, char path[WG_PATH_SIZE]) {
    static const char programs[] = "bin/";
    if (strncmp(file, programs, strlen(programs)) == 0) {
        return find_in_list(getenv("PATH"), file + strlen(programs), path);
    }
    char from_above[WG_PATH_SIZE];
    return wg_join_path(from_above, "..", file) && find_in_list(getenv("PATH"), from_above, path);
}

static const char *chosen_toolkits(void) {
    const char *list = getenv("WARPGLASS_TOOLKIT");
    return list != NULL && list[0] != '\0' ? list : NULL;
}

bool wg_toolkit_find(const char *file, char path[WG_PATH_SIZE]) {
    if (chosen_toolkits() != NULL) {
        return find_in_list(chosen_toolkits(), file, path);
    }
    return find_in_repository(file, path) || find_in(getenv("CUDA_HOME"), file, path) ||
           find_along_path(file, path) || find_in("/usr/local/cuda", file, path);
}

/* Starting a tool takes longer than all else in a warm start, so its banner is kept for as long as
 * its file is unchanged. A script may stand for any version, and is asked each time. */
static WgStatus read_banner(const char *path, WgBytes *banner, WgError *error) {
    struct stat about = {0};
    const bool is_kept = stat(path, &about) == 0 && about.st_size >= SMALLEST_TOOL_BYTES;
    const int64_t marks[] = {about.st_size, (int64_t)about.st_ino, about.st_ctim.tv_sec,
                             about.st_ctim.tv_nsec};
    const uint64_t key = wg_hash(wg_hash_text(WG_HASH_SEED, path), marks, sizeof marks);
    if (is_kept && wg_cache_get(key, banner)) {
        return WG_OK;
    }
    const char *const arguments[] = {path, "--version", NULL};
    WG_TRY(wg_command_run(&(WgCommand){.arguments = arguments}, banner, error));
    if (is_kept) {
        wg_cache_put(key, banner);
    }
    return WG_OK;
}

/* Every tool prints "Cuda compilation tools, release 13.0, V13.0.88". */
static WgStatus read_version(WgTool *tool, WgError *error) {
    WgBytes banner;
    if (read_banner(tool->path, &banner, error) != WG_OK) {
        return WG_UNAVAILABLE;
    }
    const char *mark = strstr(banner.data, ", V");
    const bool found = mark != NULL && sscanf(mark, ", V%31[0-9.]", tool->version) == 1;
    wg_bytes_free(&banner);
    if (!found) {
        return WG_FAIL(error, WG_UNAVAILABLE,
                       "%s does not tell its CUDA version; remove it and run `make toolkit`",
                       tool->path);
    }
    return WG_OK;
}

WgStatus wg_tool_find(WgToolId id, WgTool *tool, WgError *error) {
    char file[WG_PATH_SIZE];
    if (wg_join_path(file, "bin", wg_tool_name(id)) && wg_toolkit_find(file, tool->path)) {
        return read_version(tool, error);
    }
    if (chosen_toolkits() != NULL) {
        return WG_FAIL(error, WG_UNAVAILABLE,
                       "%s is not in WARPGLASS_TOOLKIT (%s); add its toolkit there, or unset it",
                       wg_tool_name(id), chosen_toolkits());
    }
    return WG_FAIL(error, WG_UNAVAILABLE,
                   "%s was not found; run `make toolkit`, or set CUDA_HOME to a CUDA Toolkit",
                   wg_tool_name(id));
}
