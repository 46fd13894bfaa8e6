/* Conversions. The first of the modifiers' types is the result's, and the second the source's. */
#include "sim/isa/floats.h"

#define E4M3_NAN UINT32_C(0x7f)

/* With its last bit set if it is inexact, so that it can be rounded again. */
static double sticky_double(uint64_t magnitude) {
    return magnitude >> 53 == 0 ? (double)magnitude
                                : (double)(magnitude >> 11 | ((magnitude & 0x7ff) != 0)) * 0x1p11;
}

static uint64_t integer_to_float(WgType type, uint64_t magnitude, bool negative,
                                 WgRounding rounding) {
    if (type != WG_TYPE_F64) {
        const double value = sticky_double(magnitude);
        return wg_narrow_from_double(wg_format_of(type), negative ? -value : value, rounding);
    }
    double value = (double)magnitude;
    if (magnitude >> 53 != 0) {
        const uint32_t dropped = 11 - (uint32_t)__builtin_clzll(magnitude);
        value = (double)wg_round_off(magnitude, dropped, rounding, negative) * (1U << dropped);
    }
    return wg_bits_of_double(negative ? -value : value);
}

WG_HANDLER(to_float) {
    const WgType to = in->modifiers.types[0], from = in->modifiers.types[1];
    const bool is_unsigned = wg_type_is_unsigned(from);
    uint64_t values[WG_LANES];
    wg_read_part(run, 0, wg_type_bits(from), values);
    if (to == WG_TYPE_F32 && from == WG_TYPE_S32 && in->modifiers.rounding == WG_ROUND_NEAREST) {
        WG_EACH_LANE {
            values[lane] = wg_bits_of_float((float)(int32_t)values[lane]);
        }
    } else {
        WG_EACH_LANE {
            const uint64_t number =
                (uint64_t)wg_extend(values[lane], wg_type_bits(from), is_unsigned);
            const bool negative = !is_unsigned && number >> 63;
            values[lane] = integer_to_float(to, negative ? 0 - number : number, negative,
                                            in->modifiers.rounding);
        }
    }
    wg_write_sized(run, wg_type_bits(to), values);
}

WG_INLINE double round_to_whole(double value, WgRounding rounding) {
    switch (rounding) {
    case WG_ROUND_DOWN:
        return floor(value);
    case WG_ROUND_UP:
        return ceil(value);
    case WG_ROUND_ZERO:
        return trunc(value);
    default:
        return nearbyint(value);
    }
}

/* Saturates. A NaN gives the type's top bit alone, or 0 with .NTZ. */
WG_INLINE uint64_t float_to_integer(const WgInstruction *in, double value) {
    const WgType type = in->modifiers.types[0];
    const uint64_t top = UINT64_C(1) << (wg_type_bits(type) - 1);
    const uint64_t lowest = wg_type_is_unsigned(type) ? 0 : 0 - top, highest = lowest + 2 * top - 1;
    if (isnan(value)) {
        return wg_flag(in, WG_FLAG_NAN_TO_ZERO) ? 0 : lowest | top;
    }
    const double whole = round_to_whole(value, in->modifiers.rounding);
    if (whole < 0) {
        return whole <= (double)(int64_t)lowest ? lowest : (uint64_t)(int64_t)whole;
    }
    return whole >= (double)highest ? highest : (uint64_t)whole;
}

WG_HANDLER(to_integer) {
    WgDoubles a;
    wg_read_reals(run, 0, &a);
    WG_EACH_LANE {
        a.bits[lane] = float_to_integer(in, a.values[lane]);
    }
    wg_write_sized(run, wg_type_bits(in->modifiers.types[0]), a.bits);
}

/* A NaN keeps its sign and the top of its payload on the way to or from fp64. */
WG_INLINE uint64_t float_to_float(const WgInstruction *in, double value, WgRounding rounding) {
    const WgType to = in->modifiers.types[0], from = in->modifiers.types[1];
    const uint64_t wide = wg_bits_of_double(value) | (isnan(value) ? WG_DOUBLE_QUIET : 0);
    if (to == WG_TYPE_F64) {
        return wide;
    }
    const WgFloatFormat format = wg_format_of(to);
    if (isnan(value) && from == WG_TYPE_F64) {
        return (wide >> 63) * wg_format_sign(format) | wg_format_infinity(format) |
               wide << 12 >> (64 - format.fraction_bits);
    }
    const uint32_t bits = wg_narrow_from_double(format, value, rounding);
    return wg_flag(in, WG_FLAG_FLUSH) && to == WG_TYPE_F32 ? wg_flush(format, bits) : bits;
}

WG_HANDLER(change_format) {
    WgDoubles a;
    wg_read_reals(run, 0, &a);
    WG_EACH_LANE {
        a.bits[lane] = float_to_float(in, a.values[lane], in->modifiers.rounding);
    }
    wg_write_sized(run, wg_type_bits(in->modifiers.types[0]), a.bits);
}

WG_HANDLER(round_float) {
    WgDoubles a;
    wg_read_reals(run, 0, &a);
    WG_EACH_LANE {
        const double whole = round_to_whole(a.values[lane], in->modifiers.rounding);
        a.bits[lane] = float_to_float(in, whole, WG_ROUND_NEAREST);
    }
    wg_write_sized(run, wg_type_bits(in->modifiers.types[0]), a.bits);
}

WG_SCALAR_HANDLER(saturate_integer) {
    WgRow scratch, out;
    const uint32_t *a = wg_read(run, 0, scratch);
    WG_EACH_LANE {
        out[lane] = (uint32_t)wg_saturate((int32_t)a[lane], in->modifiers.types[0]);
    }
    wg_write(run, out);
}

/* Writes (c:a:b), where a and b have the width of the result's type. */
static void write_packed(const WgExecution *run, const uint64_t *a, const uint64_t *b) {
    const uint32_t bits = wg_type_bits(run->instruction->modifiers.types[0]);
    const uint64_t mask = (UINT64_C(1) << bits) - 1;
    uint64_t c[WG_LANES];
    wg_read_part(run, 2, 32, c);
    WG_EACH_LANE {
        c[lane] = (c[lane] << bits | (a[lane] & mask)) << bits | (b[lane] & mask);
    }
    wg_write_sized(run, 32, c);
}

WG_SCALAR_HANDLER(pack_integers) {
    uint64_t values[2][WG_LANES];
    for (uint32_t source = 0; source < 2; source++) {
        wg_read_part(run, source, 32, values[source]);
        WG_EACH_LANE {
            values[source][lane] =
                (uint64_t)wg_saturate((int32_t)values[source][lane], in->modifiers.types[0]);
        }
    }
    write_packed(run, values[0], values[1]);
}

WG_SCALAR_HANDLER(pack_floats_as_integers) {
    WgDoubles values[2];
    for (uint32_t source = 0; source < 2; source++) {
        wg_read_reals(run, source, &values[source]);
        WG_EACH_LANE {
            values[source].bits[lane] = float_to_integer(in, values[source].values[lane]);
        }
    }
    write_packed(run, values[0].bits, values[1].bits);
}

/* E4M3 has no infinity: its top exponent holds numbers, and one NaN. It always saturates. */
static uint32_t e4m3_from_double(double value) {
    if (isnan(value)) {
        return E4M3_NAN;
    }
    const uint64_t magnitude =
        wg_unbounded_magnitude((WgFloatFormat){4, 3}, value, WG_ROUND_NEAREST);
    return (signbit(value) ? 0x80 : 0) | (uint32_t)WG_MIN(magnitude, E4M3_NAN - 1);
}

static double widen_packed(WgType type, uint32_t bits) {
    if (type != WG_TYPE_E4M3) {
        return wg_half_to_float(type == WG_TYPE_E5M2 ? bits << 8 : bits);
    }
    const uint32_t magnitude = bits & 0x7f;
    return magnitude == E4M3_NAN ? NAN
                                 : wg_half_to_float((bits & 0x80) << 8 | magnitude << 7) * 0x1p8;
}

static uint32_t narrow_packed(const WgInstruction *in, double value) {
    const WgType type = in->modifiers.types[0];
    if (wg_flag(in, WG_FLAG_RELU) && value <= 0) {
        value = 0.0;
    }
    if (type == WG_TYPE_E4M3) {
        return e4m3_from_double(value);
    }
    const WgFloatFormat format = type == WG_TYPE_E5M2   ? (WgFloatFormat){5, 2}
                                 : type == WG_TYPE_TF32 ? (WgFloatFormat){8, 10}
                                                        : wg_format_of(type);
    uint32_t bits = wg_narrow_from_double(format, value, in->modifiers.rounding);
    if (wg_flag(in, WG_FLAG_FINITE)) {
        bits -= (bits & ~wg_format_sign(format)) == wg_format_infinity(format);
    }
    return type == WG_TYPE_TF32 ? bits << 13 : bits;
}

/* The one or two numbers that F2FP converts, the lower first. Returns their count. */
static uint32_t read_packed(const WgExecution *run, WgDoubles values[2]) {
    const WgModifiers *modifiers = &run->instruction->modifiers;
    if (modifiers->function != WG_FUNCTION_UNPACK) {
        const uint32_t count = modifiers->function == WG_FUNCTION_PACK_TWO ? 2 : 1;
        for (uint32_t i = 0; i < count; i++) {
            wg_read_reals(run, count - 1 - i, &values[i]);
        }
        return count;
    }
    const uint32_t bits = wg_type_bits(modifiers->types[1]);
    uint64_t pairs[WG_LANES];
    wg_read_part(run, 0, 32, pairs);
    for (uint32_t i = 0; i < 2; i++) {
        WG_EACH_LANE {
            values[i].values[lane] =
                widen_packed(modifiers->types[1], (uint32_t)pairs[lane] >> i * bits);
        }
    }
    return 2;
}

/* Where the results fill only half of the register, the last source's low half goes above them. */
WG_SCALAR_HANDLER(pack_floats) {
    const uint32_t bits = wg_type_bits(in->modifiers.types[0]);
    WgDoubles values[2];
    uint64_t out[WG_LANES];
    const uint32_t count = read_packed(run, values);
    wg_read_part(run, in->source_count - 1U, 16, out);
    for (uint32_t i = count; i-- > 0;) {
        WG_EACH_LANE {
            out[lane] = out[lane] << bits | narrow_packed(in, values[i].values[lane]);
        }
    }
    wg_write_sized(run, 32, out);
}
