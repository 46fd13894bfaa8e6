/* The texture unit's arithmetic: from coordinates to the four channels that a kernel gets. */
#ifndef WG_ISA_SAMPLER_H
#define WG_ISA_SAMPLER_H

#include "sim/isa/execution.h"

enum { WG_CHANNELS = 4 };

typedef struct {
    uint32_t channels[WG_CHANNELS];
    WgAddress address; /* of a texel that it read */
} WgSample;

/* `at` has a coordinate for each axis of `shape`, or a cube's direction. */
WgSample wg_sample(const WgBoundTexture *texture, uint32_t shape, const float at[3],
                   uint32_t layer);

/* One channel of each of the four texels that filtering in two axes would read. */
WgSample wg_gather(const WgBoundTexture *texture, const float at[3], uint32_t channel);

/* One texel, unfiltered; zeros outside the texture. */
WgSample wg_fetch(const WgBoundTexture *texture, const int64_t at[3]);

#endif
