/* MUFU, as an H100 computes it: by interpolating in tables, and cutting the result short.
 * Each function here gives the unit's value before that cut, and reads 23 bits of a fraction. */
#include "sim/isa/floats.h"
#include "sim/isa/interpolation_tables.h"

enum { FRACTION_BITS = 23, ONE = 1 << FRACTION_BITS, FRACTION = ONE - 1 };

/* What each function adds to every segment, in place of rounding. */
enum { RECIPROCAL_BIAS = 0x1f9c, ROOT_BIAS = 0x7ffe, POWER_BIAS = 0x5f88, LOGARITHM_BIAS = 0xd14 };

/* t^2 / 2^19, from a squarer that leaves out every partial product below that. */
static int64_t rough_square(uint32_t t) {
    uint32_t sum = 0;
    for (uint32_t bit = 10; bit < 17; bit++) {
        const uint32_t row = (1U << (2 * bit - 19)) + ((t & ((1U << bit) - 1)) >> (18 - bit));
        sum += (t >> bit & 1) * row;
    }
    return sum;
}

/* The top `index_bits` of the fraction choose a segment, and the next 17 a place in it. */
static int64_t interpolate(const WgParabola *segments, uint32_t index_bits, uint32_t fraction) {
    const WgParabola *segment = &segments[fraction >> (FRACTION_BITS - index_bits)];
    const uint32_t t = (fraction << index_bits & FRACTION) >> 6;
    return ((int64_t)segment->start << 14) + (int64_t)segment->slope * t +
           4 * rough_square(t) * segment->bend;
}

static double scaled(int64_t value, int32_t exponent) {
    return exponent > -1000 ? (double)value * wg_double_of((uint64_t)(exponent + 1023) << 52)
                            : ldexp((double)value, exponent);
}

static int32_t exponent_of(double x) {
    return (int32_t)(wg_bits_of_double(x) >> 52 & 0x7ff) - 1023;
}

static uint32_t fraction_of(double x) {
    return (uint32_t)(wg_bits_of_double(x) >> (52 - FRACTION_BITS)) & FRACTION;
}

static double reciprocal(double x) {
    if (!isnormal(x) || fraction_of(x) == 0) {
        return 1 / x;
    }
    const int64_t value = interpolate(wg_reciprocal_segments, 7, fraction_of(x)) + RECIPROCAL_BIAS;
    return copysign(scaled(value, -41 - exponent_of(x)), x);
}

static double root(double x, bool is_reciprocal) {
    const int32_t is_odd = exponent_of(x) & 1, half = (exponent_of(x) - is_odd) / 2;
    if (!isnormal(x) || x < 0 || (fraction_of(x) == 0 && !is_odd)) {
        return is_reciprocal ? 1 / sqrt(x) : sqrt(x);
    }
    const WgParabola *segments = is_reciprocal ? wg_reciprocal_root_segments : wg_root_segments;
    const int64_t value = interpolate(segments + 64 * is_odd, 6, fraction_of(x)) + ROOT_BIAS;
    return scaled(value, (is_reciprocal ? -half : half) - 41);
}

/* The unit negates a fraction by inverting its bits. */
static double power(double x) {
    if (!(fabs(x) < 256)) {
        return x < 0 ? 0 : x + INFINITY;
    }
    const int64_t magnitude = (int64_t)(fabs(x) * ONE);
    const int64_t fixed = x < 0 ? -magnitude - ((magnitude & FRACTION) != 0) : magnitude;
    const int64_t fraction = fixed & FRACTION;
    const int64_t value = interpolate(wg_power_segments, 6, (uint32_t)fraction) + POWER_BIAS;
    return scaled(value, (int32_t)((fixed - fraction) / ONE) - 40);
}

static double logarithm(double x) {
    if (!isnormal(x) || x < 0 || x == 1) {
        return log2(x);
    }
    const int64_t value = exponent_of(x) * (INT64_C(1) << 40) +
                          interpolate(wg_logarithm_segments, 6, fraction_of(x)) + LOGARITHM_BIAS;
    return copysign(scaled((value < 0 ? ~value : value) / 16, -36), (double)value);
}

static double sine(double turns, uint32_t quarters_ahead) {
    if (!isfinite(turns)) {
        return NAN;
    }
    const uint32_t fixed = (uint32_t)(fabs(turns - trunc(turns)) * 4 * ONE) + quarters_ahead * ONE;
    const uint32_t fraction = ((fixed & ONE) != 0 ? ~fixed : fixed) & FRACTION;
    const double value = scaled(interpolate(wg_sine_segments, 6, fraction) / 8, -37);
    const bool is_mirrored = quarters_ahead == 0 && signbit(turns);
    return ((fixed & 2 * ONE) != 0) != is_mirrored ? -value : value;
}

static double hyperbolic_tangent(double x) {
    static const uint8_t index_bits[] = {0, 0, 0, 1, 1, 2, 2, 2, 3, 4, 3}; /* of each octave */
    const int32_t exponent = exponent_of(x), lowest = -8;
    if (isnan(x) || exponent < lowest) {
        return x;
    }
    if (fabs(x) >= 8) {
        return copysign(1, x);
    }
    const WgParabola *segments = wg_tanh_segments;
    for (int32_t octave = 0; octave < exponent - lowest; octave++) {
        segments += 1U << index_bits[octave];
    }
    const int64_t value = interpolate(segments, index_bits[exponent - lowest], fraction_of(x));
    return copysign(scaled(value, (exponent < 0 ? exponent : -1) - 40), x);
}

static double evaluate(WgFunction function, double x) {
    switch (function) {
    case WG_FUNCTION_RSQ:
    case WG_FUNCTION_RSQ_UPPER:
        return root(x, true);
    case WG_FUNCTION_SQRT:
        return root(x, false);
    case WG_FUNCTION_EX2:
        return power(x);
    case WG_FUNCTION_LG2:
        return logarithm(x);
    case WG_FUNCTION_SIN:
        return sine(x, 0);
    case WG_FUNCTION_COS:
        return sine(x, 1);
    case WG_FUNCTION_TANH:
        return hyperbolic_tangent(x);
    default:
        return reciprocal(x);
    }
}

static uint32_t of_upper_word(WgFunction function, uint32_t word) {
    const WgFloatFormat format = {11, 20};
    const double result = evaluate(function, wg_double_of((uint64_t)wg_flush(format, word) << 32));
    return isnan(result) ? WG_FLOAT_NAN
                         : wg_flush(format, (uint32_t)(wg_bits_of_double(result) >> 32));
}

/* Although the result is cut towards zero, one that overflows is infinite. */
static uint32_t of_narrow(WgFunction function, WgType type, uint32_t bits) {
    const WgFloatFormat format = wg_format_of(type);
    const bool flushes = type != WG_TYPE_F16 && function != WG_FUNCTION_TANH;
    const double value =
        evaluate(function, wg_widen(type, flushes ? wg_flush(format, bits) : bits));
    if (isnan(value)) {
        return wg_format_sign(format) - 1;
    }
    const uint64_t magnitude = wg_unbounded_magnitude(format, value, WG_ROUND_ZERO);
    const uint32_t result = (signbit(value) ? wg_format_sign(format) : 0) |
                            (uint32_t)WG_MIN(magnitude, wg_format_infinity(format));
    return flushes ? wg_flush(format, result) : result;
}

WG_SCALAR_HANDLER(transcendental) {
    const WgFunction function = in->modifiers.function;
    const WgType type = in->modifiers.types[1];
    const uint32_t sign = wg_format_sign(wg_format_of(type));
    const uint32_t keep = in->sources[0].absolute ? ~sign : UINT32_MAX;
    const uint32_t flip = in->sources[0].negate ? sign : 0;
    uint64_t stored[WG_LANES];
    WgRow out = {0};
    wg_read_part(run, 0, wg_type_bits(type), stored);
    WG_FOR_BITS_IN(lane, run->lanes) {
        const uint32_t bits = ((uint32_t)stored[lane] & keep) ^ flip;
        out[lane] = function == WG_FUNCTION_RCP_UPPER || function == WG_FUNCTION_RSQ_UPPER
                        ? of_upper_word(function, bits)
                        : of_narrow(function, type, bits);
    }
    wg_write(run, out);
}
