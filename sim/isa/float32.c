/* fp32 arithmetic, special functions and conversions. Arithmetic is exact to the bit. Special
 * functions are correctly rounded, which the hardware's are not. */
#include "sim/isa/lanes.h"

#include <math.h>

#define EXPONENT_BITS UINT32_C(0x7f800000)
#define GPU_NAN UINT32_C(0x7fffffff)
#define TURN 6.283185307179586476925

typedef union {
    float values[WG_LANES];
    WgRow bits;
} Floats;

WG_INLINE void flush_denormals(Floats *floats) {
    WG_EACH_LANE {
        floats->bits[lane] &= wg_ones_if(floats->bits[lane] & EXPONENT_BITS) | WG_SIGN_BIT;
    }
}

WG_INLINE void read_floats(const WgExecution *run, uint32_t source, Floats *floats) {
    const WgOperand *operand = &run->instruction->sources[source];
    const uint32_t keep = operand->absolute ? ~WG_SIGN_BIT : UINT32_MAX;
    const uint32_t flip = operand->negate ? WG_SIGN_BIT : 0;
    WgRow scratch;
    const uint32_t *stored = wg_read_word(run->warp, operand, 0, scratch);
    WG_EACH_LANE {
        floats->bits[lane] = (stored[lane] & keep) ^ flip;
    }
    if (wg_flag(run->instruction, WG_FLAG_FLUSH)) {
        flush_denormals(floats);
    }
}

/* A GPU has one NaN, whatever the payloads that went in. */
WG_INLINE void unify_nans(Floats *floats) {
    WG_EACH_LANE {
        const bool is_nan = (int32_t)(floats->bits[lane] & ~WG_SIGN_BIT) > (int32_t)EXPONENT_BITS;
        floats->bits[lane] = wg_blend(wg_ones_if(is_nan), GPU_NAN, floats->bits[lane]);
    }
}

WG_INLINE void write_floats(const WgExecution *run, Floats *floats) {
    if (wg_flag(run->instruction, WG_FLAG_FLUSH)) {
        flush_denormals(floats);
    }
    if (wg_flag(run->instruction, WG_FLAG_SATURATE)) {
        WG_EACH_LANE {
            const float value = floats->values[lane];
            floats->values[lane] = value > 0.0F ? WG_MIN(value, 1.0F) : 0.0F;
        }
    }
    unify_nans(floats);
    wg_write(run, floats->bits);
}

WG_HANDLER(float_add) {
    Floats a, b;
    read_floats(run, 0, &a);
    read_floats(run, 1, &b);
    WG_EACH_LANE {
        a.values[lane] += b.values[lane];
    }
    write_floats(run, &a);
}

static float round_to_float(double exact, WgRounding rounding) {
    const float nearest = (float)exact;
    if (rounding == WG_ROUND_ZERO) {
        rounding = exact < 0 ? WG_ROUND_UP : WG_ROUND_DOWN;
    }
    if (rounding == WG_ROUND_DOWN && nearest > exact) {
        return nextafterf(nearest, -INFINITY);
    }
    return rounding == WG_ROUND_UP && nearest < exact ? nextafterf(nearest, INFINITY) : nearest;
}

WG_HANDLER(float_multiply) {
    Floats a, b;
    read_floats(run, 0, &a);
    read_floats(run, 1, &b);
    if (in->modifiers.rounding == WG_ROUND_NEAREST) {
        WG_EACH_LANE {
            a.values[lane] *= b.values[lane];
        }
    } else {
        WG_EACH_LANE {
            a.values[lane] =
                round_to_float((double)a.values[lane] * b.values[lane], in->modifiers.rounding);
        }
    }
    write_floats(run, &a);
}

WG_HANDLER(float_fma) {
    Floats a, b, c;
    read_floats(run, 0, &a);
    read_floats(run, 1, &b);
    read_floats(run, 2, &c);
    WG_EACH_LANE {
        a.values[lane] = fmaf(a.values[lane], b.values[lane], c.values[lane]);
    }
    write_floats(run, &a);
}

WG_HANDLER(float_select) {
    Floats a, b;
    read_floats(run, 0, &a);
    read_floats(run, 1, &b);
    wg_write_choice(run, a.bits, b.bits);
}

/* The smaller where the condition holds, the larger elsewhere. -0 is below +0, and a NaN loses. */
WG_HANDLER(float_min_max) {
    Floats a, b, smaller, larger;
    read_floats(run, 0, &a);
    read_floats(run, 1, &b);
    WG_EACH_LANE {
        const float x = a.values[lane], y = b.values[lane];
        const bool a_is_lower = x < y || (x == y && signbit(x));
        smaller.bits[lane] = isnan(y) || a_is_lower ? a.bits[lane] : b.bits[lane];
        larger.bits[lane] = isnan(y) || !(a_is_lower || isnan(x)) ? a.bits[lane] : b.bits[lane];
    }
    unify_nans(&smaller);
    unify_nans(&larger);
    wg_write_choice(run, smaller.bits, larger.bits);
}

WG_HANDLER(float_compare) {
    Floats a, b;
    read_floats(run, 0, &a);
    read_floats(run, 1, &b);
    uint32_t less = 0, equal = 0, greater = 0;
    WG_EACH_LANE {
        less |= wg_lane_if(a.values[lane] < b.values[lane], lane);
        equal |= wg_lane_if(a.values[lane] == b.values[lane], lane);
        greater |= wg_lane_if(a.values[lane] > b.values[lane], lane);
    }
    wg_write_comparison(run, wg_comparison_holds(in, less, equal, greater));
}

static double special_function(WgFunction function, double x) {
    switch (function) {
    case WG_FUNCTION_RSQ:
        return 1.0 / sqrt(x);
    case WG_FUNCTION_SQRT:
        return sqrt(x);
    case WG_FUNCTION_EX2:
        return exp2(x);
    case WG_FUNCTION_LG2:
        return log2(x);
    case WG_FUNCTION_SIN:
        return sin(TURN * (x - trunc(x)));
    case WG_FUNCTION_COS:
        return cos(TURN * (x - trunc(x)));
    default:
        return 1.0 / x;
    }
}

WG_HANDLER(float_function) {
    Floats a;
    read_floats(run, 0, &a);
    flush_denormals(&a);
    WG_FOR_BITS_IN(lane, run->lanes) {
        a.values[lane] = (float)special_function(in->modifiers.function, a.values[lane]);
    }
    flush_denormals(&a);
    write_floats(run, &a);
}

WG_HANDLER(to_float) {
    WgRow scratch;
    Floats out;
    const uint32_t *a = wg_read(run, 0, scratch);
    WG_EACH_LANE {
        const double exact = wg_is_unsigned(in) ? (double)a[lane] : (double)(int32_t)a[lane];
        out.values[lane] = round_to_float(exact, in->modifiers.rounding);
    }
    wg_write(run, out.bits);
}

static double round_to_whole(double value, WgRounding rounding) {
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

/* Saturates, and gives 0 for a NaN. */
WG_HANDLER(to_integer) {
    const double lowest = wg_is_unsigned(in) ? 0.0 : INT32_MIN;
    const double highest = wg_is_unsigned(in) ? (double)UINT32_MAX : (double)INT32_MAX;
    Floats a;
    WgRow out;
    read_floats(run, 0, &a);
    WG_EACH_LANE {
        const double whole = round_to_whole(a.values[lane], in->modifiers.rounding);
        out[lane] = isnan(whole) ? 0 : (uint32_t)(int64_t)WG_MIN(WG_MAX(whole, lowest), highest);
    }
    wg_write(run, out);
}
