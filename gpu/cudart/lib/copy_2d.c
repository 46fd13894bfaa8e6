/* Copies of rectangles, and the older calls that treat an array as one run of bytes. */
#include "gpu/cudart/lib/array.h"
#include "gpu/cudart/lib/copy.h"

static WgCopyEnd pitched(const void *pointer, size_t pitch) {
    return (WgCopyEnd){.pointer = pointer, .pitch = pitch};
}

/* The pitch marks it as an array's end even if the array is NULL. */
static WgCopyEnd in_array(cudaArray_const_t array, size_t x_bytes, size_t y) {
    return (WgCopyEnd){.array = array, .pitch = SIZE_MAX, .start = {x_bytes, y, 0}};
}

static bool lacks_array(const WgCopyEnd *end) {
    return end->pitch == SIZE_MAX && end->pointer == NULL && wg_array_find(end->array) == NULL;
}

static cudaError_t copy(WgCopyEnd to, WgCopyEnd from, size_t width, size_t height,
                        enum cudaMemcpyKind kind) {
    WG_CHECK(width != 0 && height != 0, cudaSuccess);
    WG_CHECK(!lacks_array(&to) && !lacks_array(&from), cudaErrorInvalidResourceHandle);
    return wg_copy(to, from, (struct cudaExtent){width, height, 1}, kind);
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                         size_t width, size_t height, enum cudaMemcpyKind kind) {
    return WG_COPY_NOW(kind,
                       copy(pitched(to, to_pitch), pitched(from, from_pitch), width, height, kind));
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                              size_t width, size_t height, enum cudaMemcpyKind kind,
                              cudaStream_t stream) {
    return WG_QUEUE(stream,
                    copy(pitched(to, to_pitch), pitched(from, from_pitch), width, height, kind));
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch,
                                size_t width, size_t height, enum cudaMemcpyKind kind) {
    return WG_COPY_NOW(kind, copy(in_array(to, x, y), pitched(from, pitch), width, height, kind));
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void *from,
                                     size_t pitch, size_t width, size_t height,
                                     enum cudaMemcpyKind kind, cudaStream_t stream) {
    return WG_QUEUE(stream, copy(in_array(to, x, y), pitched(from, pitch), width, height, kind));
}

cudaError_t cudaMemcpy2DFromArray(void *to, size_t pitch, cudaArray_const_t from, size_t x,
                                  size_t y, size_t width, size_t height, enum cudaMemcpyKind kind) {
    return WG_COPY_NOW(kind, copy(pitched(to, pitch), in_array(from, x, y), width, height, kind));
}

cudaError_t cudaMemcpy2DFromArrayAsync(void *to, size_t pitch, cudaArray_const_t from, size_t x,
                                       size_t y, size_t width, size_t height,
                                       enum cudaMemcpyKind kind, cudaStream_t stream) {
    return WG_QUEUE(stream, copy(pitched(to, pitch), in_array(from, x, y), width, height, kind));
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y,
                                     cudaArray_const_t from, size_t from_x, size_t from_y,
                                     size_t width, size_t height, enum cudaMemcpyKind kind) {
    return WG_COPY_NOW(
        kind, copy(in_array(to, to_x, to_y), in_array(from, from_x, from_y), width, height, kind));
}

/* An array's; 0 for plain memory, which has no rows to keep to. */
static size_t row_bytes(const WgCopyEnd *end) {
    const WgArray *array = wg_array_find(end->array);
    return array != NULL ? (size_t)array->texels.size.x * wg_texel_bytes(&array->texels) : 0;
}

static bool holds_run(const WgCopyEnd *end, size_t bytes) {
    const WgArray *array = wg_array_find(end->array);
    WG_CHECK(array != NULL, true);
    const size_t row = row_bytes(end);
    const size_t rows = WG_MAX(array->texels.size.y, 1);
    return end->start.x < row && end->start.y < rows &&
           bytes <= (rows - end->start.y) * row - end->start.x;
}

static void advance(WgCopyEnd *end, size_t bytes) {
    const size_t row = row_bytes(end);
    if (row == 0) {
        end->pointer = (const uint8_t *)end->pointer + bytes;
    } else {
        end->start.y += (end->start.x + bytes) / row;
        end->start.x = (end->start.x + bytes) % row;
    }
}

/* The run goes on from the end of one row at the start of the next. */
static cudaError_t copy_run(WgCopyEnd to, WgCopyEnd from, size_t bytes, enum cudaMemcpyKind kind) {
    WG_CHECK(bytes != 0, cudaSuccess);
    WG_CHECK(!lacks_array(&to) && !lacks_array(&from), cudaErrorInvalidResourceHandle);
    WG_VALID(holds_run(&to, bytes) && holds_run(&from, bytes));
    const size_t to_row = row_bytes(&to);
    const size_t from_row = row_bytes(&from);
    while (bytes > 0) {
        size_t width = to_row != 0 ? WG_MIN(bytes, to_row - to.start.x) : bytes;
        width = from_row != 0 ? WG_MIN(width, from_row - from.start.x) : width;
        const bool is_whole_row =
            (to_row == 0 || to_row == width) && (from_row == 0 || from_row == width);
        const size_t height = is_whole_row ? bytes / width : 1;
        to.pitch = from.pitch = width;
        WG_PASS(copy(to, from, width, height, kind));
        advance(&to, width * height);
        advance(&from, width * height);
        bytes -= width * height;
    }
    return cudaSuccess;
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t bytes,
                              enum cudaMemcpyKind kind) {
    return WG_COPY_NOW(kind, copy_run(in_array(to, x, y), pitched(from, 0), bytes, kind));
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void *from,
                                   size_t bytes, enum cudaMemcpyKind kind, cudaStream_t stream) {
    return WG_QUEUE(stream, copy_run(in_array(to, x, y), pitched(from, 0), bytes, kind));
}

cudaError_t cudaMemcpyFromArray(void *to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                enum cudaMemcpyKind kind) {
    return WG_COPY_NOW(kind, copy_run(pitched(to, 0), in_array(from, x, y), bytes, kind));
}

cudaError_t cudaMemcpyFromArrayAsync(void *to, cudaArray_const_t from, size_t x, size_t y,
                                     size_t bytes, enum cudaMemcpyKind kind, cudaStream_t stream) {
    return WG_QUEUE(stream, copy_run(pitched(to, 0), in_array(from, x, y), bytes, kind));
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from,
                                   size_t from_x, size_t from_y, size_t bytes,
                                   enum cudaMemcpyKind kind) {
    return WG_COPY_NOW(
        kind, copy_run(in_array(to, to_x, to_y), in_array(from, from_x, from_y), bytes, kind));
}
