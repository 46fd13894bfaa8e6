/* CUDA's intrinsics in plain C, written from their documented meaning, so that the host can
 * compile a test kernel's text as its reference. */
#ifndef WG_TESTS_HOST_INTRINSICS_H
#define WG_TESTS_HOST_INTRINSICS_H

#include <math.h>
#include <stdint.h>
#include <string.h>

__extension__ typedef unsigned __int128 Wide;

static inline float float_of(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* A GPU has one NaN. */
static inline uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return isnan(value) ? 0x7fffffff : bits;
}

static inline double double_of(int32_t high, int32_t low) {
    const uint64_t bits = (uint64_t)(uint32_t)high << 32 | (uint32_t)low;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint64_t wide_bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float float_toward(double exact, double direction) {
    const float nearest = (float)exact;
    const int overshoots = direction > exact ? nearest < exact : nearest > exact;
    return overshoots ? nextafterf(nearest, (float)direction) : nearest;
}

static inline int64_t clamp_whole(double whole, int64_t lowest, int64_t highest) {
    return isnan(whole) ? 0 : (int64_t)fmin(fmax(whole, (double)lowest), (double)highest);
}

/* Unlike C's, a GPU's minimum puts -0 below +0, and treats signalling NaNs as quiet ones. */
static inline float gpu_min(float x, float y) {
    if (isnan(x) || isnan(y)) {
        return isnan(x) ? y : x;
    }
    return x == y ? float_of(bits_of(x) | bits_of(y)) : fminf(x, y);
}

static inline uint32_t pick_bytes(uint32_t low, uint32_t high, uint32_t selector) {
    uint32_t result = 0;
    for (uint32_t byte = 0; byte < 4; byte++) {
        const uint32_t index = selector >> 4 * byte & 7;
        result |= (uint32_t)(((uint64_t)high << 32 | low) >> 8 * index & 0xff) << 8 * byte;
    }
    return result;
}

static inline uint32_t reversed(uint32_t bits) {
    uint32_t result = 0;
    for (uint32_t bit = 0; bit < 32; bit++) {
        result |= (bits >> bit & 1) << (31 - bit);
    }
    return result;
}

#define PAIR(low, high) ((uint64_t)(high) << 32 | (low))

// NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's
#define __device__
#define __umulhi(a, b) ((uint64_t)(a) * (b) >> 32)
#define __mulhi(a, b) ((int64_t)(a) * (b) >> 32)
#define __umul64hi(a, b) ((uint64_t)((Wide)(a) * (b) >> 64))
#define __funnelshift_l(low, high, n) (PAIR(low, high) << ((n)&31) >> 32)
#define __funnelshift_r(low, high, n) (PAIR(low, high) >> ((n)&31))
#define __funnelshift_lc(low, high, n) (PAIR(low, high) << ((n) < 32 ? (n) : 32) >> 32)
#define __funnelshift_rc(low, high, n) (PAIR(low, high) >> ((n) < 32 ? (n) : 32))
#define __byte_perm pick_bytes
#define __popc __builtin_popcount
#define __clz(a) ((a) == 0 ? 32 : __builtin_clz((uint32_t)(a)))
#define __ffs __builtin_ffs
#define __brev reversed
#define __uint_as_float float_of
#define __float_as_uint bits_of
#define __hiloint2double double_of
#define __double_as_longlong wide_bits_of
#define __fadd_rn(x, y) ((x) + (y))
#define __fmul_rn(x, y) ((x) * (y))
#define __fmul_rz(x, y) float_toward((double)(x) * (y), 0)
#define __dadd_rn(x, y) ((x) + (y))
#define __dmul_rn(x, y) ((x) * (y))
#define __saturatef(x) ((x) > 0 ? gpu_min(x, 1) : 0.0F)
#define __uint2float_ru(a) float_toward(a, INFINITY)
#define __int2float_rd(a) float_toward(a, -INFINITY)
#define __int2float_rz(a) float_toward(a, 0)
#define __float2int_rz(x) clamp_whole(truncf(x), INT32_MIN, INT32_MAX)
#define __float2int_rn(x) clamp_whole(rintf(x), INT32_MIN, INT32_MAX)
#define __float2int_rd(x) clamp_whole(floorf(x), INT32_MIN, INT32_MAX)
#define __float2uint_ru(x) clamp_whole(ceilf(x), 0, UINT32_MAX)
#define fminf gpu_min
#define fmaxf(x, y) (-gpu_min(-(x), -(y)))
// NOLINTEND(bugprone-reserved-identifier)

#endif
