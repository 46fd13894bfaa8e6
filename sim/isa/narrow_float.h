/* Floating-point formats narrower than a double, converted with integer arithmetic alone, so that
 * every host gives the same bits. A NaN comes out as the GPU's: every bit set but the sign. */
#ifndef WG_ISA_NARROW_FLOAT_H
#define WG_ISA_NARROW_FLOAT_H

#include "sim/isa/modifiers.h"

#include <string.h>

typedef struct {
    uint32_t exponent_bits, fraction_bits;
} WgFloatFormat;

#define WG_FORMAT_HALF ((WgFloatFormat){5, 10})
#define WG_FORMAT_BFLOAT ((WgFloatFormat){8, 7})
#define WG_FORMAT_FLOAT ((WgFloatFormat){8, 23})

static inline float wg_float_of(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint32_t wg_bits_of_float(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double wg_double_of(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint64_t wg_bits_of_double(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline bool wg_rounds_outwards(WgRounding rounding, bool negative) {
    return rounding == (negative ? WG_ROUND_DOWN : WG_ROUND_UP);
}

/* A magnitude without its last `count` bits, from 1 to 63 of them, rounded. */
static inline uint64_t wg_round_off(uint64_t magnitude, uint32_t count, WgRounding rounding,
                                    bool negative) {
    const uint64_t half = UINT64_C(1) << (count - 1);
    const uint64_t kept = magnitude >> count, dropped = magnitude & (2 * half - 1);
    if (rounding == WG_ROUND_NEAREST) {
        return kept + (dropped + (kept & 1) > half);
    }
    return kept + (dropped != 0 && wg_rounds_outwards(rounding, negative));
}

static inline uint32_t wg_format_infinity(WgFloatFormat format) {
    return ((1U << format.exponent_bits) - 1) << format.fraction_bits;
}

static inline uint32_t wg_format_sign(WgFloatFormat format) {
    return 1U << (format.exponent_bits + format.fraction_bits);
}

/* The encoding of |value|, as if the exponent field had no upper limit. */
static inline uint64_t wg_unbounded_magnitude(WgFloatFormat format, double value,
                                              WgRounding rounding) {
    const uint64_t bits = wg_bits_of_double(value), hidden = UINT64_C(1) << 52;
    const int32_t field = (int32_t)(bits >> 52 & 0x7ff);
    const int32_t exponent = field - 1024 + (1 << (format.exponent_bits - 1));
    const uint64_t significand = (bits & (hidden - 1)) | (field != 0 ? hidden : 0);
    const uint32_t dropped =
        52 - format.fraction_bits + (uint32_t)(exponent < 1 ? 1 - exponent : 0);
    return ((uint64_t)(exponent < 1 ? 0 : exponent - 1) << format.fraction_bits) +
           wg_round_off(significand, dropped < 63 ? dropped : 63, rounding, bits >> 63);
}

static inline uint32_t wg_narrow_from_double(WgFloatFormat format, double value,
                                             WgRounding rounding) {
    const uint64_t bits = wg_bits_of_double(value), wide_infinity = UINT64_C(0x7ff) << 53;
    if (bits << 1 > wide_infinity) {
        return wg_format_sign(format) - 1;
    }
    const bool negative = bits >> 63;
    const bool may_be_infinite = bits << 1 == wide_infinity || rounding == WG_ROUND_NEAREST ||
                                 wg_rounds_outwards(rounding, negative);
    const uint32_t largest = wg_format_infinity(format) - !may_be_infinite;
    const uint64_t magnitude = wg_unbounded_magnitude(format, value, rounding);
    return (negative ? wg_format_sign(format) : 0) |
           (magnitude < largest ? (uint32_t)magnitude : largest);
}

/* These two read the low 16 bits, and keep a NaN's payload. */
static inline float wg_half_to_float(uint32_t bits) {
    const uint32_t magnitude = bits & 0x7fff;
    const uint32_t widened =
        magnitude < 0x400 ? wg_bits_of_float((float)(int32_t)magnitude * 0x1p-24F)
                          : (magnitude << 13) + (magnitude < 0x7c00 ? 112U << 23 : 224U << 23);
    return wg_float_of((bits & 0x8000) << 16 | widened);
}

static inline float wg_bfloat_to_float(uint32_t bits) {
    return wg_float_of(bits << 16);
}

static inline uint32_t wg_half_from_double(double value, WgRounding rounding) {
    return wg_narrow_from_double(WG_FORMAT_HALF, value, rounding);
}

static inline uint32_t wg_bfloat_from_double(double value, WgRounding rounding) {
    return wg_narrow_from_double(WG_FORMAT_BFLOAT, value, rounding);
}

/* These two serve F16, BF16 and F32. */
static inline WgFloatFormat wg_format_of(WgType type) {
    return type == WG_TYPE_F16    ? WG_FORMAT_HALF
           : type == WG_TYPE_BF16 ? WG_FORMAT_BFLOAT
                                  : WG_FORMAT_FLOAT;
}

static inline float wg_widen(WgType type, uint32_t bits) {
    return type == WG_TYPE_F16    ? wg_half_to_float(bits)
           : type == WG_TYPE_BF16 ? wg_bfloat_to_float(bits)
                                  : wg_float_of(bits);
}

#endif
