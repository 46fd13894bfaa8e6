/* Copies of one run of bytes, and the module variables that they can reach. */
#include "gpu/cudart/lib/copy.h"
#include "gpu/cudart/lib/module.h"

static cudaError_t copy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind) {
    return wg_copy((WgCopyEnd){.pointer = to}, (WgCopyEnd){.pointer = from},
                   (struct cudaExtent){bytes, 1, 1}, kind);
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind) {
    return WG_COPY_NOW(kind, copy(to, from, bytes, kind));
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream) {
    return WG_QUEUE(stream, copy(to, from, bytes, kind));
}

cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device,
                                size_t bytes, cudaStream_t stream) {
    return WG_QUEUE(stream, WG_ON_DEVICE(to_device | from_device,
                                         copy(to, from, bytes, cudaMemcpyDeviceToDevice)));
}

cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device,
                           size_t bytes) {
    return cudaMemcpyPeerAsync(to, to_device, from, from_device, bytes, NULL);
}

#if CUDART_VERSION >= 12080
/* A batch's attributes only loosen its order. */
static cudaError_t copy_batch(void *const *to, const void *const *from, const size_t *sizes,
                              size_t count, size_t *failed) {
    WG_VALID(to != NULL && from != NULL && sizes != NULL && count != 0);
    for (*failed = 0; *failed < count; ++*failed) {
        WG_PASS(copy(to[*failed], from[*failed], sizes[*failed], cudaMemcpyDefault));
    }
    *failed = SIZE_MAX;
    return cudaSuccess;
}

#if CUDART_VERSION >= 13000
cudaError_t cudaMemcpyBatchAsync(void *const *to, const void *const *from, const size_t *sizes,
                                 size_t count, struct cudaMemcpyAttributes *attributes,
                                 size_t *firsts, size_t attribute_count, cudaStream_t stream) {
    size_t *failed = NULL;
#else
cudaError_t cudaMemcpyBatchAsync(void **to, void **from, size_t *sizes, size_t count,
                                 struct cudaMemcpyAttributes *attributes, size_t *firsts,
                                 size_t attribute_count, size_t *failed, cudaStream_t stream) {
#endif
    size_t unwanted;
    failed = failed != NULL ? failed : &unwanted;
    return WG_QUEUE(stream, attributes != NULL && firsts != NULL && attribute_count != 0
                                ? copy_batch(to, (const void *const *)from, sizes, count, failed)
                                : cudaErrorInvalidValue);
}
#endif

static cudaError_t find_bytes(const void *symbol, size_t offset, size_t bytes, void **first) {
    WgVariable variable;
    WG_PASS(wg_variable_find(symbol, &variable));
    WG_VALID(bytes <= variable.bytes && offset <= variable.bytes - bytes);
    return WG_GIVE(first, wg_pointer_to(variable.address + offset));
}

static cudaError_t copy_to_symbol(const void *symbol, const void *from, size_t bytes, size_t offset,
                                  enum cudaMemcpyKind kind) {
    WG_CHECK(bytes != 0, cudaSuccess);
    void *to;
    WG_PASS(find_bytes(symbol, offset, bytes, &to));
    WG_CHECK(kind != cudaMemcpyHostToHost && kind != cudaMemcpyDeviceToHost,
             cudaErrorInvalidMemcpyDirection);
    return copy(to, from, bytes, kind);
}

static cudaError_t copy_from_symbol(void *to, const void *symbol, size_t bytes, size_t offset,
                                    enum cudaMemcpyKind kind) {
    WG_CHECK(bytes != 0, cudaSuccess);
    void *from;
    WG_PASS(find_bytes(symbol, offset, bytes, &from));
    WG_CHECK(kind != cudaMemcpyHostToHost && kind != cudaMemcpyHostToDevice,
             cudaErrorInvalidMemcpyDirection);
    return copy(to, from, bytes, kind);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset,
                               enum cudaMemcpyKind kind) {
    return WG_COPY_NOW(kind, copy_to_symbol(symbol, from, bytes, offset, kind));
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes,
                                    size_t offset, enum cudaMemcpyKind kind, cudaStream_t stream) {
    return WG_QUEUE(stream, copy_to_symbol(symbol, from, bytes, offset, kind));
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset,
                                 enum cudaMemcpyKind kind) {
    return WG_COPY_NOW(kind, copy_from_symbol(to, symbol, bytes, offset, kind));
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream) {
    return WG_QUEUE(stream, copy_from_symbol(to, symbol, bytes, offset, kind));
}

cudaError_t cudaGetSymbolAddress(void **address, const void *symbol) {
    return WG_CALL(WG_SETS_UP, find_bytes(symbol, 0, 0, address));
}

static cudaError_t get_size(size_t *bytes, const void *symbol) {
    WgVariable variable;
    WG_PASS(wg_variable_find(symbol, &variable));
    return WG_GIVE(bytes, variable.bytes);
}

cudaError_t cudaGetSymbolSize(size_t *bytes, const void *symbol) {
    return WG_CALL(WG_SETS_UP, get_size(bytes, symbol));
}
