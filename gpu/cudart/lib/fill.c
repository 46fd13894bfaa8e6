/* cudaMemset in all its forms. */
#include "gpu/cudart/lib/copy.h"
#include "gpu/cudart/lib/memory.h"

/* Copies the box's rows, or slices, onto those after them, doubling them until there are `wanted`.
 * An op for every row would cost the device far more time than a card's one fill. */
static cudaError_t spread(WgBoxCopy *box, uint64_t *count, uint64_t wanted, uint64_t stride) {
    for (uint64_t done = 1; done < wanted; done += *count) {
        *count = WG_MIN(done, wanted - done);
        box->to.address = box->from.address + done * stride;
        WG_PASS(WG_OP(copy_box, box));
    }
    *count = wanted;
    return cudaSuccess;
}

static cudaError_t fill(struct cudaPitchedPtr to, int32_t value, struct cudaExtent extent) {
    WG_CHECK(extent.width != 0 && extent.height != 0 && extent.depth != 0, cudaSuccess);
    WG_VALID((extent.height == 1 && extent.depth == 1) || extent.width <= to.pitch);
    WG_VALID(extent.depth == 1 || extent.height <= to.ysize);
    const WgRegion *region = wg_region_at(to.ptr);
    uint64_t span;
    WG_VALID(region != NULL && wg_box_span(extent, to.pitch, to.ysize, &span) &&
             wg_region_holds(region, to.ptr, span));
    const WgAddress first = wg_region_on_device(region, to.ptr);
    if (span == extent.width * extent.height * extent.depth) {
        return WG_OP(fill, first, (uint8_t)value, span);
    }
    WG_PASS(WG_OP(fill, first, (uint8_t)value, extent.width));
    const WgBoxEnd end = {.kind = WG_AT_DEVICE,
                          .address = first,
                          .pitch = to.pitch,
                          .rows = WG_MAX(to.ysize, extent.height)};
    WgBoxCopy box = {.to = end, .from = end, .width_bytes = extent.width, .height = 1, .depth = 1};
    WG_PASS(spread(&box, &box.height, extent.height, to.pitch));
    return spread(&box, &box.depth, extent.depth, to.pitch * to.ysize);
}

cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr to, int value, struct cudaExtent extent,
                              cudaStream_t stream) {
    return WG_QUEUE(stream, fill(to, value, extent));
}

cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
    return cudaMemset3DAsync((struct cudaPitchedPtr){to, pitch, width, height}, value,
                             (struct cudaExtent){width, height, 1}, stream);
}

cudaError_t cudaMemsetAsync(void *to, int value, size_t bytes, cudaStream_t stream) {
    return cudaMemset2DAsync(to, bytes, value, bytes, 1, stream);
}

/* A fill without a stream waits only if the host could see its result. */
static cudaError_t fill_now(struct cudaPitchedPtr to, int32_t value, struct cudaExtent extent) {
    WG_PASS(fill(to, value, extent));
    const WgRegion *region = wg_region_at(to.ptr);
    return region != NULL && region->type != cudaMemoryTypeDevice ? wg_wait() : cudaSuccess;
}

cudaError_t cudaMemset3D(struct cudaPitchedPtr to, int value, struct cudaExtent extent) {
    return WG_CALL(WG_QUEUES, fill_now(to, value, extent));
}

cudaError_t cudaMemset2D(void *to, size_t pitch, int value, size_t width, size_t height) {
    return cudaMemset3D((struct cudaPitchedPtr){to, pitch, width, height}, value,
                        (struct cudaExtent){width, height, 1});
}

cudaError_t cudaMemset(void *to, int value, size_t bytes) {
    return cudaMemset2D(to, bytes, value, bytes, 1);
}
