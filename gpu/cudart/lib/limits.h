/* Limits that are the same on every compute capability that is served. */
#ifndef WG_CUDART_LIMITS_H
#define WG_CUDART_LIMITS_H

#include <stdint.h>

enum {
    WG_PLAIN_SHARED_BYTES = 48 << 10, /* what a block may have without opting in */
    WG_PORTABLE_CLUSTER_BLOCKS = 8,
    WG_MAX_BLOCK_Z = 64,
    WG_MAX_GRID_X = INT32_MAX,
    WG_MAX_GRID_YZ = 65535,
    WG_MAX_PITCH = INT32_MAX,
    WG_TEXTURE_ALIGNMENT = 512,
    WG_TEXTURE_PITCH_ALIGNMENT = 32,
    WG_MAX_TEXTURE_WIDTH = 131072,
    WG_MAX_TEXTURE_HEIGHT = 65536,
    WG_MAX_TEXTURE_3D = 16384,
    WG_MAX_LAYER_SIDE = 32768, /* also of a cube, and of a texture to gather from */
    WG_MAX_LAYERS = 2048,
    WG_MAX_LINEAR_TEXELS = 1 << 28,
    WG_MAX_PITCHED_HEIGHT = 65000,
    WG_MAX_TEXTURE_PITCH = 2097120,
};

#endif
