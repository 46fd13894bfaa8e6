#include "tests/support/scratch.h"

#include "sim/api/base.h"

#include <check.h>
#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_PATHS = 256, PATH_SIZE = 512, OPEN_FOLDERS = 8 };

static char folder[WG_TEXT_SIZE];

static int remove_entry(const char *path, const struct stat *about, int type, struct FTW *place) {
    (void)about, (void)type, (void)place;
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name) {
    static char paths[MAX_PATHS][PATH_SIZE];
    static uint32_t used;
    if (folder[0] == '\0') {
        const char *parent = getenv("TMPDIR");
        snprintf(folder, sizeof folder, "%s/warpglass-test-XXXXXX", parent ? parent : "/tmp");
        ck_assert_ptr_nonnull(mkdtemp(folder));
        atexit(remove_folder);
    }
    ck_assert_uint_lt(used, MAX_PATHS);
    snprintf(paths[used], PATH_SIZE, "%s/%s", folder, name);
    return paths[used++];
}

const char *scratch_write(const char *name, const char *text) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    fputs(text, file);
    ck_assert_int_eq(fclose(file), 0);
    return path;
}

uint32_t scratch_file_count(void) {
    DIR *entries = opendir(scratch_path(""));
    ck_assert_ptr_nonnull(entries);
    uint32_t count = 0;
    for (const struct dirent *entry = readdir(entries); entry != NULL; entry = readdir(entries)) {
        count += entry->d_name[0] == '.' ? 0 : 1;
    }
    closedir(entries);
    return count;
}

void read_text_file(const char *path, char *text, size_t size) {
    FILE *file = fopen(path, "r");
    ck_assert_msg(file != NULL, "cannot open %s", path);
    text[fread(text, 1, size - 1, file)] = '\0';
    fclose(file);
}
