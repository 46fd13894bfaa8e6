#include "gpu/driver/cupti.h"

#include "gpu/driver/library.h"
#include "gpu/toolchain/tools.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { BUFFER_BYTES = 1 << 20 };

typedef struct Buffer {
    struct Buffer *next;
    size_t valid_size;
    _Alignas(8) uint8_t records[BUFFER_BYTES];
} Buffer;

/* The backend's only mutable global: CUPTI's callbacks take no argument of ours, and may come from
 * CUPTI's own thread. */
static Buffer *_Atomic completed_buffers;

static void request_buffer(uint8_t **records, size_t *size, size_t *max_records) {
    Buffer *buffer = calloc(1, sizeof *buffer);
    *records = buffer != NULL ? buffer->records : NULL;
    *size = buffer != NULL ? BUFFER_BYTES : 0;
    *max_records = 0;
}

static void complete_buffer(void *context, uint32_t stream, uint8_t *records, size_t size,
                            size_t valid_size) {
    (void)context, (void)stream, (void)size;
    if (records == NULL) {
        return;
    }
    Buffer *buffer = (Buffer *)(records - offsetof(Buffer, records));
    buffer->valid_size = valid_size;
    buffer->next = atomic_load(&completed_buffers);
    while (!atomic_compare_exchange_weak(&completed_buffers, &buffer->next, buffer)) {
    }
}

static void free_buffers(Buffer *buffer) {
    while (buffer != NULL) {
        Buffer *next = buffer->next;
        free(buffer);
        buffer = next;
    }
}

/* A toolkit's own copy comes before the one that the dynamic linker knows. */
static void *open_cupti(char path[WG_PATH_SIZE]) {
    static const char *const folders[] = {"lib64", "lib", "extras/CUPTI/lib64", NULL};
    static const char *const names[] = {"libcupti.so.13", "libcupti.so.12", "libcupti.so"};
    void *library = NULL;
    for (size_t i = 0; library == NULL && i < WG_COUNT(folders) * WG_COUNT(names); i++) {
        const char *folder = folders[i / WG_COUNT(names)];
        const char *name = names[i % WG_COUNT(names)];
        char file[WG_PATH_SIZE];
        wg_copy_text(path, WG_PATH_SIZE, name);
        if (folder == NULL || (wg_join_path(file, folder, name) && wg_toolkit_find(file, path))) {
            library = wg_library_open(path);
        }
    }
    return library;
}

WgStatus wg_cupti_load(WgCupti *cupti, WgError *error) {
#define SYMBOL(name, ...) {#name, offsetof(WgCupti, name)},
    static const WgSymbol symbols[] = {WG_CUPTI_FUNCTIONS(SYMBOL)};
#undef SYMBOL
    void *library = open_cupti(cupti->path);
    if (library == NULL || wg_library_bind(library, symbols, WG_COUNT(symbols), cupti) != NULL) {
        return WG_FAIL(error, WG_UNAVAILABLE,
                       "libcupti was not found, so events time the kernels and add about 5 us; "
                       "run `make toolkit`, or set CUDA_HOME to a toolkit that has it");
    }
    return WG_OK;
}

static WgStatus check(const WgCupti *cupti, int32_t result, WgError *error) {
    if (result == WG_CUPTI_SUCCESS) {
        return WG_OK;
    }
    const char *cause = NULL;
    if (cupti->cuptiGetResultString(result, &cause) != WG_CUPTI_SUCCESS || cause == NULL) {
        cause = "an unknown error";
    }
    return WG_FAIL(error, WG_UNAVAILABLE,
                   "CUPTI gave %s; close other profilers, and match its version to the driver's",
                   cause);
}

WgStatus wg_cupti_start(const WgCupti *cupti, WgError *error) {
    WG_TRY(check(cupti, cupti->cuptiActivityRegisterCallbacks(request_buffer, complete_buffer),
                 error));
    return check(cupti, cupti->cuptiActivityEnable(WG_CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL),
                 error);
}

/* Keeps as many as there is room for, and counts all that have both of their times. */
static WgStatus read_kernels(const WgCupti *cupti, Buffer *buffer, WgCuptiKernel *kernels,
                             size_t room, size_t *found, WgError *error) {
    for (WgCuptiKernel *record = NULL;;) {
        const int32_t result =
            cupti->cuptiActivityGetNextRecord(buffer->records, buffer->valid_size, &record);
        if (result == WG_CUPTI_ERROR_MAX_LIMIT_REACHED) {
            return WG_OK;
        }
        WG_TRY(check(cupti, result, error));
        if (record != NULL && record->kind == WG_CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL &&
            record->start_ns != 0 && record->end_ns >= record->start_ns && (*found)++ < room) {
            kernels[*found - 1] = *record;
        }
    }
}

static WgStatus take_kernels(const WgCupti *cupti, WgCuptiKernel *kernels, size_t count,
                             WgError *error) {
    WgStatus status =
        check(cupti, cupti->cuptiActivityFlushAll(WG_CUPTI_ACTIVITY_FLAG_FLUSH_FORCED), error);
    Buffer *buffers = atomic_exchange(&completed_buffers, NULL);
    size_t found = 0;
    for (Buffer *buffer = buffers; status == WG_OK && buffer != NULL; buffer = buffer->next) {
        status = read_kernels(cupti, buffer, kernels, count, &found, error);
    }
    free_buffers(buffers);
    if (status == WG_OK && found != count) {
        return WG_FAIL(error, WG_UNAVAILABLE,
                       "CUPTI timed %zu kernels where %zu ran; close other profilers", found,
                       count);
    }
    return status;
}

static int compare_starts(const void *left, const void *right) {
    const uint64_t a = ((const WgCuptiKernel *)left)->start_ns;
    const uint64_t b = ((const WgCuptiKernel *)right)->start_ns;
    return (a > b) - (a < b);
}

WgStatus wg_cupti_collect(const WgCupti *cupti, double *durations_ns, size_t count,
                          WgError *error) {
    WgCuptiKernel *kernels = calloc(count + 1, sizeof *kernels);
    if (kernels == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    const WgStatus status = take_kernels(cupti, kernels, count, error);
    qsort(kernels, count, sizeof *kernels, compare_starts);
    for (size_t i = 0; i < count; i++) {
        durations_ns[i] = (double)(kernels[i].end_ns - kernels[i].start_ns);
    }
    free(kernels);
    return status;
}

WgStatus wg_cupti_forget(const WgCupti *cupti, WgError *error) {
    const int32_t flushed = cupti->cuptiActivityFlushAll(WG_CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    free_buffers(atomic_exchange(&completed_buffers, NULL));
    return check(cupti, flushed, error);
}

WgStatus wg_cupti_stop(const WgCupti *cupti, WgStatus status, WgError *error) {
    const int32_t disabled = cupti->cuptiActivityDisable(WG_CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
    const int32_t flushed = cupti->cuptiActivityFlushAll(WG_CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    free_buffers(atomic_exchange(&completed_buffers, NULL));
    WG_TRY(status);
    WG_TRY(check(cupti, disabled, error));
    return check(cupti, flushed, error);
}
