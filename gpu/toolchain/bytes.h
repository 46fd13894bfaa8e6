/* Bytes on the heap, and whole files of them. */
#ifndef WG_TOOLCHAIN_BYTES_H
#define WG_TOOLCHAIN_BYTES_H

#include "sim/api/base.h"
#include "sim/api/status.h"

#include <stdio.h>

enum { WG_PATH_SIZE = 4096 };

/* A NUL follows the last byte, so text can be used as a string. Zeroed, it is empty. */
typedef struct {
    char *data;
    size_t size;
} WgBytes;

void wg_bytes_free(WgBytes *bytes);

WgStatus wg_bytes_copy(WgBytes *bytes, const void *data, size_t size, WgError *error);

/* A stream that prints into `bytes`, which are complete once wg_bytes_close has succeeded. */
WgStatus wg_bytes_open(WgBytes *bytes, FILE **stream, WgError *error);
WgStatus wg_bytes_close(WgBytes *bytes, FILE *stream, WgError *error);

/* False if "folder/name" does not fit. */
bool wg_join_path(char path[WG_PATH_SIZE], const char *folder, const char *name);

/* The part of a path after its last slash. */
const char *wg_file_name(const char *path);

WgStatus wg_read_file(const char *path, WgBytes *bytes, WgError *error);

/* Writes under a temporary name, then renames, so a reader sees all of the file or none. */
WgStatus wg_write_file(const char *path, const void *data, size_t size, WgError *error);

#endif
