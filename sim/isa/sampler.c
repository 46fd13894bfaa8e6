#include "sim/isa/sampler.h"

#include "sim/isa/narrow_float.h"

#include <math.h>
#include <string.h>

/* Filtering weighs texels in steps of 1/256. */
enum { WEIGHT_STEPS = 256, SUM_BITS = 28, CORNERS = 8, CUBE_FACES = 6, OUTSIDE = -1 };

/* Where a coordinate falls along one axis: between two texels, `weight` steps towards the second.
 */
typedef struct {
    int64_t texels[2];
    uint32_t weight;
} Span;

static bool gives_floats(const WgTexture *about) {
    return about->texels.kind == WG_CHANNEL_FLOAT || about->normalized_values;
}

static uint32_t read_channel(const WgTexture *about, const uint8_t *bytes) {
    const uint32_t size = about->texels.channel_bytes, sign = 1U << (8 * size - 1);
    uint32_t bits = 0;
    memcpy(&bits, bytes, size);
    if (about->texels.kind == WG_CHANNEL_FLOAT) {
        return size == 2 ? wg_bits_of_float(wg_half_to_float(bits)) : bits;
    }
    if (about->texels.kind == WG_CHANNEL_UNSIGNED) {
        return about->normalized_values ? wg_bits_of_float((float)bits / (float)(2 * sign - 1))
                                        : bits;
    }
    bits = (bits ^ sign) - sign;
    return about->normalized_values
               ? wg_bits_of_float(fmaxf((float)(int32_t)bits / (float)(sign - 1), -1))
               : bits;
}

static bool is_inside(const WgTexture *about, const int64_t at[3]) {
    const WgDim3 size = wg_texel_counts(&about->texels);
    return (uint64_t)at[0] < size.x && (uint64_t)at[1] < size.y && (uint64_t)at[2] < size.z;
}

WgSample wg_fetch(const WgBoundTexture *texture, const int64_t at[3]) {
    const WgTexture *about = &texture->about;
    WgSample sample = {.address = about->address};
    if (!is_inside(about, at)) {
        return sample;
    }
    const uint64_t row = (uint64_t)at[2] * wg_texel_counts(&about->texels).y + (uint64_t)at[1];
    const uint64_t offset = row * about->pitch + (uint64_t)at[0] * wg_texel_bytes(&about->texels);
    sample.address += offset;
    for (size_t channel = 0; channel < about->texels.channels; channel++) {
        sample.channels[channel] =
            read_channel(about, texture->texels + offset + channel * about->texels.channel_bytes);
    }
    return sample;
}

static WgSample fetch_or_border(const WgBoundTexture *texture, const int64_t at[3]) {
    WgSample sample = wg_fetch(texture, at);
    if (!is_inside(&texture->about, at)) {
        memcpy(sample.channels, texture->about.border,
               texture->about.texels.channels * sizeof(float));
    }
    return sample;
}

static int64_t apply_edge(WgEdge edge, int64_t texel, int64_t size) {
    const int64_t period = edge == WG_EDGE_MIRROR ? 2 * size : size;
    const int64_t wrapped = (texel % period + period) % period;
    switch (edge) {
    case WG_EDGE_CLAMP:
        return WG_MAX(0, WG_MIN(texel, size - 1));
    case WG_EDGE_BORDER:
        return wrapped == texel ? texel : OUTSIDE;
    default:
        return wrapped < size ? wrapped : period - 1 - wrapped;
    }
}

static Span locate(WgEdge edge, float coordinate, uint32_t size, bool is_normalized, bool filters) {
    const double farthest = 0x1p40;
    double texel = isnan(coordinate) ? 0 : coordinate;
    /* A normalized coordinate keeps 21 bits below the point, or enough for every weight. */
    const double scale =
        size <= 0x1p21 / WEIGHT_STEPS ? 0x1p21 : exp2(ceil(log2(size))) * WEIGHT_STEPS;
    texel = is_normalized ? floor(texel * scale) / scale * size : texel;
    texel = fmax(-farthest, fmin(texel, farthest));
    /* Only normalized coordinates wrap or mirror. */
    edge = is_normalized || edge == WG_EDGE_BORDER ? edge : WG_EDGE_CLAMP;
    const double steps =
        filters ? floor((texel - 0.5) * WEIGHT_STEPS + 0.5) : floor(texel) * WEIGHT_STEPS;
    const int64_t first = (int64_t)floor(steps / WEIGHT_STEPS);
    const bool is_clamped = edge == WG_EDGE_CLAMP && (first < 0 || first + 1 >= size);
    return (Span){{apply_edge(edge, first, size), apply_edge(edge, first + 1, size)},
                  is_clamped ? 0 : (uint32_t)((int64_t)steps - first * WEIGHT_STEPS)};
}

static Span exactly(uint32_t texel) {
    return (Span){{texel, texel}, 0};
}

static void locate_all(const WgTexture *about, uint32_t axes, const float at[3], bool filters,
                       Span spans[3]) {
    const WgDim3 counts = wg_texel_counts(&about->texels);
    const uint32_t sizes[] = {counts.x, counts.y, counts.z};
    for (uint32_t axis = 0; axis < 3; axis++) {
        spans[axis] = axis < axes ? locate(about->edges[axis], at[axis], sizes[axis],
                                           about->normalized_coordinates, filters)
                                  : exactly(0);
    }
}

/* The direction's longest component chooses the face, in the order +x, -x, +y, -y, +z, -z. */
static void locate_on_cube(const WgTexture *about, const float at[3], uint32_t layer,
                           Span spans[3]) {
    const float x = at[0], y = at[1], z = at[2];
    const uint32_t axis = fabsf(z) >= fmaxf(fabsf(x), fabsf(y)) ? 2 : fabsf(y) >= fabsf(x);
    const uint32_t face = 2 * axis + (at[axis] < 0);
    const float across[CUBE_FACES][2] = {{-z, -y}, {z, -y}, {x, z}, {x, -z}, {x, -y}, {-x, -y}};
    for (uint32_t i = 0; i < 2; i++) {
        spans[i] = locate(WG_EDGE_CLAMP, (across[face][i] + 1) / 2, about->texels.size.x, true,
                          about->linear_filter);
    }
    const uint32_t cubes = WG_MAX(about->texels.size.z / CUBE_FACES, 1);
    spans[2] = exactly(WG_MIN(layer, cubes - 1) * CUBE_FACES + face);
}

static WgSample fetch_corner(const WgBoundTexture *texture, const Span spans[3], uint32_t corner) {
    const int64_t at[] = {spans[0].texels[corner & 1], spans[1].texels[corner >> 1 & 1],
                          spans[2].texels[corner >> 2]};
    return fetch_or_border(texture, at);
}

/* As an H100 does: the 256 steps are shared out along z, then x, then y, rounding each time. */
static void share_weights(const Span spans[3], uint32_t weights[CORNERS]) {
    for (uint32_t z = 0; z < 2; z++) {
        const uint32_t slice = z == 1 ? spans[2].weight : WEIGHT_STEPS - spans[2].weight;
        const uint32_t right = (slice * spans[0].weight + WEIGHT_STEPS / 2) / WEIGHT_STEPS;
        for (uint32_t x = 0; x < 2; x++) {
            const uint32_t column = x == 1 ? right : slice - right;
            const uint32_t lower =
                (column * spans[1].weight + WEIGHT_STEPS / 2 - 1 + x) / WEIGHT_STEPS;
            weights[4 * z + x] = column - lower;
            weights[4 * z + 2 + x] = lower;
        }
    }
}

/* Floats are cut to the precision that the largest leaves them, and a tie rounds away from zero. */
static float weigh_floats(const float *values, const double *weights, uint32_t count) {
    float largest = 0;
    for (uint32_t i = 0; i < count; i++) {
        largest = fmaxf(largest, fabsf(values[i]));
    }
    const bool is_cut = largest > 0 && isfinite(largest);
    const double unit = is_cut ? ldexp(1, ilogbf(largest) + 1 - SUM_BITS) : 1;
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        sum += weights[i] * trunc(values[i] / unit) * unit;
    }
    return (float)nextafter(sum, 2 * sum);
}

/* Normalized integers are filtered in 16 bits. */
static float weigh_integers(const float *values, const double *weights, uint32_t count,
                            double steps) {
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        sum += weights[i] * round(values[i] * steps);
    }
    return (float)(floor(sum + 0.5) / steps);
}

static WgSample filter(const WgBoundTexture *texture, const Span spans[3]) {
    const WgChannelKind kind = texture->about.texels.kind;
    uint32_t shares[CORNERS], count = 0;
    float values[WG_CHANNELS][CORNERS];
    double weights[CORNERS];
    WgSample result = {0};
    share_weights(spans, shares);
    for (uint32_t corner = 0; corner < CORNERS; corner++) {
        if (shares[corner] > 0) {
            result = fetch_corner(texture, spans, corner);
            for (uint32_t channel = 0; channel < WG_CHANNELS; channel++) {
                values[channel][count] = wg_float_of(result.channels[channel]);
            }
            weights[count++] = shares[corner] / (double)WEIGHT_STEPS;
        }
    }
    for (uint32_t channel = 0; channel < WG_CHANNELS; channel++) {
        result.channels[channel] = wg_bits_of_float(
            kind == WG_CHANNEL_FLOAT
                ? weigh_floats(values[channel], weights, count)
                : weigh_integers(values[channel], weights, count,
                                 kind == WG_CHANNEL_SIGNED ? INT16_MAX : UINT16_MAX));
    }
    return result;
}

WgSample wg_sample(const WgBoundTexture *texture, uint32_t shape, const float at[3],
                   uint32_t layer) {
    const WgTexture *about = &texture->about;
    const bool filters = about->linear_filter && gives_floats(about);
    Span spans[3];
    if ((shape & WG_SHAPE_CUBE) != 0) {
        locate_on_cube(about, at, layer, spans);
    } else {
        locate_all(about, shape & WG_SHAPE_AXES, at, filters, spans);
    }
    if ((shape & (WG_SHAPE_CUBE | WG_SHAPE_LAYERED)) == WG_SHAPE_LAYERED) {
        spans[2] = exactly(WG_MIN(layer, wg_texel_counts(&about->texels).z - 1));
    }
    return filters ? filter(texture, spans) : fetch_corner(texture, spans, 0);
}

WgSample wg_gather(const WgBoundTexture *texture, const float at[3], uint32_t channel) {
    static const uint32_t corners[WG_CHANNELS] = {2, 3, 1, 0};
    Span spans[3];
    locate_all(&texture->about, 2, at, true, spans);
    WgSample result = {0};
    for (uint32_t i = 0; i < WG_CHANNELS; i++) {
        const WgSample texel = fetch_corner(texture, spans, corners[i]);
        result.channels[i] = texel.channels[channel];
        result.address = texel.address;
    }
    return result;
}
