/* Every form of copy comes down to one: rows in slices, between two ends. */
#ifndef WG_CUDART_COPY_H
#define WG_CUDART_COPY_H

#include "gpu/cudart/lib/stream.h"

typedef struct {
    cudaArray_const_t array; /* or else the next three */
    const void *pointer;
    size_t pitch, rows;
    struct cudaPos start; /* its x in bytes */
} WgCopyEnd;

/* The extent's width is in bytes. */
cudaError_t wg_copy(WgCopyEnd to, WgCopyEnd from, struct cudaExtent extent,
                    enum cudaMemcpyKind kind);

/* The bytes from a box's first to its last. False if they overflow. */
bool wg_box_span(struct cudaExtent extent, size_t pitch, size_t rows, uint64_t *bytes);

/* A copy without a stream waits, unless the program says that it stays on the device. */
#define WG_COPY_NOW(kind, work) \
    WG_CALL((kind) == cudaMemcpyDeviceToDevice ? WG_QUEUES : WG_WAITS, work)

#endif
