#include "gpu/toolchain/scratch.h"

#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>

enum { OPEN_FOLDERS = 8 };

WgStatus wg_scratch_make(char folder[WG_PATH_SIZE], WgError *error) {
    const char *base = getenv("TMPDIR");
    base = base != NULL && base[0] != '\0' ? base : "/tmp";
    char absolute[WG_PATH_SIZE];
    if (realpath(base, absolute) == NULL || !wg_join_path(folder, absolute, "warpglass-XXXXXX") ||
        mkdtemp(folder) == NULL) {
        folder[0] = '\0';
        return WG_FAIL(error, WG_UNAVAILABLE,
                       "cannot make a folder in %s; set TMPDIR to one that you can write", base);
    }
    return WG_OK;
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place) {
    (void)about, (void)kind, (void)place;
    (void)remove(path);
    return 0;
}

void wg_scratch_remove(const char *folder) {
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static WgStatus path_of(const char *folder, const char *name, char path[WG_PATH_SIZE],
                        WgError *error) {
    WG_REQUIRE(strchr(name, '/') == NULL && wg_join_path(path, folder, name), error,
               "%s is not a file's name; leave its folders out", name);
    return WG_OK;
}

WgStatus wg_scratch_write(const char *folder, const char *name, const void *data, size_t size,
                          WgError *error) {
    char path[WG_PATH_SIZE];
    WG_TRY(path_of(folder, name, path, error));
    FILE *file =
        fopen(path, "wbe"); /* it need not outlast a crash, so nothing waits for the disk */
    const bool is_written = file != NULL && fwrite(data, 1, size, file) == size;
    if (file == NULL || fclose(file) != 0 || !is_written) {
        const int cause = errno;
        (void)remove(path);
        return WG_FAIL(error, WG_UNAVAILABLE, "cannot write %s: %s; make room for it", path,
                       strerror(cause));
    }
    return WG_OK;
}

WgStatus wg_scratch_read(const char *folder, const char *name, WgBytes *bytes, WgError *error) {
    char path[WG_PATH_SIZE];
    *bytes = (WgBytes){0};
    WG_TRY(path_of(folder, name, path, error));
    return wg_read_file(path, bytes, error);
}
