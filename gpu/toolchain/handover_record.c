#include "gpu/toolchain/handover_record.h"

#include "gpu/toolchain/bytes.h"
#include "sim/api/capture.h"
#include "sim/api/record_schema.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define RECORD "record"
#define DRAFT "record.draft"

/* A file that is being written or read. After its first failure it does nothing. */
typedef struct {
    FILE *file;
    bool is_sound;
} Stream;

/* Differs between builds that lay a record out differently. */
static uint64_t layout(void) {
#define LIST_SIZE(list, count, Element, name) sizeof(Element),
    const size_t sizes[] = {WG_RECORD_LISTS(LIST_SIZE) sizeof(WgRecord), sizeof(WgKernelRecord),
                            sizeof(WgCall), WG_RECORD_VERSION};
    uint64_t hash = wg_hash(0, sizes, sizeof sizes);
    for (uint32_t i = 0; i < WG_COUNTER_COUNT; i++) {
        hash = wg_hash(hash, wg_counter_info[i].name, strlen(wg_counter_info[i].name));
    }
    for (uint32_t i = 0; i < WG_STALL_COUNT; i++) {
        hash = wg_hash(hash, wg_stall_info[i].name, strlen(wg_stall_info[i].name));
    }
    return hash;
}

static size_t placed_warps(const WgKernelRecord *kernel) {
    return (size_t)kernel->placed_blocks * kernel->warps_per_block;
}

static void put(Stream *stream, const void *array, size_t count, size_t size) {
    stream->is_sound =
        stream->is_sound && (count == 0 || fwrite(array, size, count, stream->file) == count);
}

static void put_string(Stream *stream, const char *text) {
    const size_t size = text != NULL ? strlen(text) + 1 : 0;
    put(stream, &size, 1, sizeof size);
    put(stream, text, size, 1);
}

static void put_capture(Stream *stream, const WgCapture *capture) {
    put(stream, &capture->call_count, 1, sizeof capture->call_count);
    for (size_t i = 0; i < capture->call_count; i++) {
        const WgCall *call = &capture->calls[i];
        put(stream, call, 1, sizeof *call);
        put_string(stream, call->name);
        put_string(stream, call->source);
        put_string(stream, call->listing);
        put(stream, call->input.bytes, call->input.size, 1);
    }
}

static void put_record(Stream *stream, const WgRecord *record) {
    const uint64_t stamp = layout();
    put(stream, &stamp, 1, sizeof stamp);
    put(stream, record, 1, sizeof *record);
    put_string(stream, record->machine);
    for (size_t i = 0; i < record->kernel_count; i++) {
        const WgKernelRecord *kernel = &record->kernels[i];
        put(stream, kernel, 1, sizeof *kernel);
        put(stream, kernel->blocks, kernel->placed_blocks, sizeof *kernel->blocks);
        put(stream, kernel->warps, placed_warps(kernel), sizeof *kernel->warps);
    }
    put(stream, record->activities, record->activity_count, sizeof *record->activities);
#define PUT_LIST(list, count, Element, name) \
    put(stream, record->list, record->count, sizeof(Element));
    WG_RECORD_LISTS(PUT_LIST)
    if (record->capture != NULL) {
        put_capture(stream, record->capture);
    }
}

/* The program may be killed meanwhile, so an earlier record stays until this one is whole. */
WgStatus wg_handover_write_record(const char *folder, const WgRecord *record, WgError *error) {
    char path[WG_PATH_SIZE], draft[WG_PATH_SIZE];
    WG_REQUIRE(wg_join_path(path, folder, RECORD) && wg_join_path(draft, folder, DRAFT), error,
               "the name of %s is too long; set TMPDIR to a shorter one", folder);
    if (wg_record_check(record, error) != WG_OK) {
        wg_error_prefix(error, "the program's record is inconsistent");
        return WG_BAD_INPUT;
    }
    Stream stream = {fopen(draft, "wbe"), true};
    if (stream.file != NULL) {
        put_record(&stream, record);
    }
    if (stream.file == NULL || fclose(stream.file) != 0 || !stream.is_sound ||
        rename(draft, path) != 0) {
        return WG_FAIL(error, WG_UNAVAILABLE, "cannot write %s: %s; make room for it", path,
                       strerror(errno));
    }
    return WG_OK;
}

static bool get(Stream *stream, void *item, size_t size) {
    stream->is_sound = stream->is_sound && fread(item, size, 1, stream->file) == 1;
    return stream->is_sound;
}

/* On the heap; NULL if there are none, or after a failure. */
static void *get_array(Stream *stream, size_t count, size_t size) {
    if (count == 0 || !stream->is_sound) {
        return NULL;
    }
    void *array = calloc(count, size);
    stream->is_sound = array != NULL && get(stream, array, count * size);
    return array;
}

static char *get_string(Stream *stream) {
    size_t size = 0;
    get(stream, &size, sizeof size);
    char *text = get_array(stream, size, 1);
    if (text != NULL) {
        text[size - 1] = '\0';
    }
    return text;
}

/* Fills a row that has just been added, or is NULL. The caller replaces its pointers in any case.
 */
static bool get_row(Stream *stream, const WgTable *table, void *row, size_t size) {
    stream->is_sound = row != NULL && get(stream, row, size) && wg_table_vet(table, row);
    return stream->is_sound;
}

static void get_capture(Stream *stream, WgCapture *capture) {
    size_t count = 0;
    get(stream, &count, sizeof count);
    for (size_t i = 0; stream->is_sound && i < count; i++) {
        WgCall *call = wg_capture_add_call(capture);
        get_row(stream, &wg_call_table, call, sizeof *call);
        if (call != NULL) {
            call->name = get_string(stream);
            call->source = get_string(stream);
            call->listing = get_string(stream);
            call->input.bytes = get_array(stream, call->input.size, 1);
        }
    }
}

static void get_kernels(Stream *stream, WgRecord *record, size_t count) {
    for (size_t i = 0; stream->is_sound && i < count; i++) {
        WgKernelRecord *kernel = wg_record_add_kernel(record);
        get_row(stream, &wg_kernel_table, kernel, sizeof *kernel);
        if (kernel != NULL) {
            kernel->blocks = get_array(stream, kernel->placed_blocks, sizeof *kernel->blocks);
            kernel->warps = get_array(stream, placed_warps(kernel), sizeof *kernel->warps);
        }
    }
}

/* The pointers in the file are another process's, so its lists start out empty. */
static void get_record(Stream *stream, WgRecord *record) {
    WgRecord sent;
    uint64_t stamp = 0;
    stream->is_sound = get(stream, &stamp, sizeof stamp) && stamp == layout();
    if (!get_row(stream, &wg_run_table, &sent, sizeof sent)) {
        return;
    }
    memcpy(record, &sent, offsetof(WgRecord, kernel_count));
    record->capture = NULL;
    record->machine = get_string(stream);
    get_kernels(stream, record, sent.kernel_count);
#define GET_LIST(list, count, Element, name)                                                \
    for (size_t i = 0; stream->is_sound && i < sent.count; i++) {                           \
        get_row(stream, &wg_##name##_table, wg_record_add_##name(record), sizeof(Element)); \
    }
    GET_LIST(activities, activity_count, WgActivity, activity)
    WG_RECORD_LISTS(GET_LIST)
    if (sent.capture != NULL) {
        record->capture = calloc(1, sizeof *record->capture);
        stream->is_sound = stream->is_sound && record->capture != NULL;
        get_capture(stream, record->capture);
    }
}

WgStatus wg_handover_read_record(const char *folder, WgRecord *record, WgError *error) {
    char path[WG_PATH_SIZE];
    *record = (WgRecord){0};
    errno = ENOENT;
    Stream stream = {wg_join_path(path, folder, RECORD) ? fopen(path, "rbe") : NULL, true};
    if (stream.file == NULL) {
        WG_REQUIRE(errno == ENOENT, error, "cannot read %s: %s", path, strerror(errno));
        return WG_OK;
    }
    get_record(&stream, record);
    const bool is_whole = stream.is_sound && fgetc(stream.file) == EOF;
    (void)fclose(stream.file);
    WgError cause;
    if (is_whole && wg_record_check(record, &cause) == WG_OK) {
        return WG_OK;
    }
    wg_record_free(record);
    return WG_FAIL(error, WG_FAILED,
                   "the record that the program left cannot be used (%s); see that its runtime is "
                   "this Warpglass's, and that it writes only its own memory",
                   is_whole ? cause.message : "it is damaged, or too large");
}
