#include "gpu/toolchain/handover_record.h"

#include "gpu/toolchain/bytes.h"
#include "sim/api/record_schema.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define RECORD "record.wgr"
#define SPANS "spans"

static size_t placed_warps(const WgKernelRecord *kernel) {
    return (size_t)kernel->placed_blocks * kernel->warps_per_block;
}

/* For each kernel: the count of its placed blocks, their spans, and their warps'. */
static WgStatus write_spans(const char *path, const WgRecord *record, WgError *error) {
    FILE *file = fopen(path, "wbe");
    bool is_written = file != NULL;
    for (size_t i = 0; is_written && i < record->kernel_count; i++) {
        const WgKernelRecord *kernel = &record->kernels[i];
        fwrite(&kernel->placed_blocks, sizeof kernel->placed_blocks, 1, file);
        if (kernel->placed_blocks > 0) {
            fwrite(kernel->blocks, sizeof *kernel->blocks, kernel->placed_blocks, file);
            fwrite(kernel->warps, sizeof *kernel->warps, placed_warps(kernel), file);
        }
        is_written = ferror(file) == 0;
    }
    if (file == NULL || fclose(file) != 0 || !is_written) {
        return WG_FAIL(error, WG_UNAVAILABLE, "cannot write %s: %s; make room for it", path,
                       strerror(errno));
    }
    return WG_OK;
}

WgStatus wg_handover_write_record(const char *folder, const WgRecord *record, WgError *error) {
    char path[WG_PATH_SIZE], spans[WG_PATH_SIZE];
    WG_REQUIRE(wg_join_path(path, folder, RECORD) && wg_join_path(spans, folder, SPANS), error,
               "the name of %s is too long; set TMPDIR to a shorter one", folder);
    WG_TRY(write_spans(spans, record, error));
    WgRecord unplaced = *record;
    unplaced.kernels = calloc(record->kernel_count + 1, sizeof *unplaced.kernels);
    if (unplaced.kernels == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < record->kernel_count; i++) {
        unplaced.kernels[i] = record->kernels[i];
        unplaced.kernels[i].placed_blocks = 0;
    }
    const WgStatus status = wg_record_write(&unplaced, path, error);
    free(unplaced.kernels);
    return status;
}

/* NULL if the file is too short, or the host's memory. */
static void *read_array(FILE *file, size_t count, size_t size) {
    void *array = calloc(count, size);
    if (array != NULL && fread(array, size, count, file) != count) {
        free(array);
        return NULL;
    }
    return array;
}

static WgStatus read_spans(FILE *file, const char *path, WgRecord *record, WgError *error) {
    uint64_t warps = 0;
    for (size_t i = 0; i < record->kernel_count; i++) {
        WgKernelRecord *kernel = &record->kernels[i];
        bool is_read = fread(&kernel->placed_blocks, sizeof kernel->placed_blocks, 1, file) == 1;
        WG_TRY(wg_record_check_shape(kernel, &warps, error));
        if (is_read && kernel->placed_blocks > 0) {
            kernel->blocks = read_array(file, kernel->placed_blocks, sizeof *kernel->blocks);
            kernel->warps = read_array(file, placed_warps(kernel), sizeof *kernel->warps);
            is_read = kernel->blocks != NULL && kernel->warps != NULL;
        }
        WG_REQUIRE(is_read, error, "cannot read all of %s; try again", path);
    }
    return wg_record_check(record, error);
}

WgStatus wg_handover_read_record(const char *folder, WgRecord *record, WgError *error) {
    char path[WG_PATH_SIZE];
    if (!wg_join_path(path, folder, RECORD) || access(path, F_OK) != 0) {
        return WG_OK;
    }
    WG_TRY(wg_record_read(record, path, error));
    FILE *file = wg_join_path(path, folder, SPANS) ? fopen(path, "rbe") : NULL;
    WG_REQUIRE(file != NULL, error, "cannot read %s: %s", path, strerror(errno));
    const WgStatus status = read_spans(file, path, record, error);
    (void)fclose(file);
    return status;
}
