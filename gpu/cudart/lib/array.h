/* CUDA arrays: texels in the device's own layout. */
#ifndef WG_CUDART_ARRAY_H
#define WG_CUDART_ARRAY_H

#include "gpu/cudart/lib/objects.h"

typedef struct {
    WgObject object;
    WgAddress address;
    WgTexels texels;
    struct cudaChannelFormatDesc format;
    uint32_t flags;
} WgArray;

static inline WgArray *wg_array_find(cudaArray_const_t handle) {
    return wg_object_at(WG_OBJECT_ARRAY, handle);
}

/* Sets the kind and the channels. */
cudaError_t wg_texels_from_format(const struct cudaChannelFormatDesc *format, WgTexels *texels);

#endif
