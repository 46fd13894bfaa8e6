/* Textures and surfaces, as the device API describes them. */
#ifndef WG_API_TEXTURE_H
#define WG_API_TEXTURE_H

#include "sim/api/base.h"

/* These enums are numbered as the CUDA runtime's are. */
typedef enum { WG_CHANNEL_SIGNED, WG_CHANNEL_UNSIGNED, WG_CHANNEL_FLOAT } WgChannelKind;
typedef enum { WG_EDGE_WRAP, WG_EDGE_CLAMP, WG_EDGE_MIRROR, WG_EDGE_BORDER } WgEdge;

typedef struct {
    WgDim3 size; /* 0 along an axis that it lacks; z counts layers, or a cube's faces */
    WgChannelKind kind;
    uint32_t channels, channel_bytes; /* each 1, 2 or 4 */
    bool layered, cube;
} WgTexels;

typedef struct {
    WgAddress address; /* of an array, or of the first texel in plain device memory */
    bool is_array;
    WgTexels texels; /* an array's must be those that it was allocated with */
    uint64_t pitch;  /* bytes from row to row in plain memory; 0 where there is one row */

    bool is_surface; /* which has no use for the rest */
    WgEdge edges[3];
    float border[4];
    bool linear_filter, normalized_coordinates;
    bool normalized_values; /* integers are read as floats from -1 or 0 to 1 */
} WgTexture;

static inline uint32_t wg_texel_bytes(const WgTexels *texels) {
    return texels->channels * texels->channel_bytes;
}

static inline WgDim3 wg_texel_counts(const WgTexels *texels) {
    return (WgDim3){texels->size.x, WG_MAX(texels->size.y, 1), WG_MAX(texels->size.z, 1)};
}

static inline uint64_t wg_row_bytes(const WgTexels *texels) {
    return (uint64_t)texels->size.x * wg_texel_bytes(texels);
}

/* From the first texel to the end of the last, with rows `pitch` apart. */
static inline uint64_t wg_texture_bytes(const WgTexture *texture) {
    const WgDim3 counts = wg_texel_counts(&texture->texels);
    return ((uint64_t)counts.y * counts.z - 1) * texture->pitch + wg_row_bytes(&texture->texels);
}

#endif
