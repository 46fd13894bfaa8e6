/* fp32 arithmetic and comparison. */
#include "sim/isa/floats.h"

#include <float.h>

typedef enum { SUM, PRODUCT, FUSED } Operation;

/* In any rounding mode, and with any scale. A double holds the product exactly. */
static void round_once(const WgInstruction *in, Operation operation, const WgFloats sources[3],
                       WgFloats *out) {
    const double scale = ldexp(1.0, in->modifiers.number);
    WG_EACH_LANE {
        double exact =
            sources[0].values[lane] * (operation == SUM ? 1.0 : sources[1].values[lane] * scale);
        if (operation != PRODUCT) {
            exact = wg_sticky_sum(exact, sources[operation == SUM ? 1 : 2].values[lane],
                                  in->modifiers.rounding);
        }
        out->bits[lane] = wg_round_result(in, WG_FORMAT_FLOAT, exact);
    }
}

/* Whether the host's own result will do. It may have rounded up a result that is to be flushed. */
WG_INLINE bool host_rounds_alike(const WgInstruction *in, const WgFloats *results) {
    uint32_t doubtful = 0;
    if (wg_flag(in, WG_FLAG_FLUSH)) {
        WG_EACH_LANE {
            doubtful |= fabsf(results->values[lane]) == FLT_MIN;
        }
    }
    return in->modifiers.rounding == WG_ROUND_NEAREST && in->modifiers.number == 0 && !doubtful;
}

WG_INLINE void compute(const WgExecution *run, Operation operation) {
    WgFloats sources[3], out;
    wg_read_floats(run, 0, &sources[0]);
    wg_read_floats(run, 1, &sources[1]);
    if (operation == FUSED) {
        wg_read_floats(run, 2, &sources[2]);
    }
    WG_EACH_LANE {
        const float a = sources[0].values[lane], b = sources[1].values[lane];
        out.values[lane] = operation == SUM       ? a + b
                           : operation == PRODUCT ? a * b
                                                  : fmaf(a, b, sources[2].values[lane]);
    }
    if (!host_rounds_alike(run->instruction, &out)) {
        round_once(run->instruction, operation, sources, &out);
    }
    wg_write_floats(run, &out);
}

WG_HANDLER(float_add) {
    compute(run, SUM);
}

WG_HANDLER(float_multiply) {
    compute(run, PRODUCT);
}

WG_HANDLER(float_fma) {
    compute(run, FUSED);
}

WG_HANDLER(float_select) {
    WgFloats a, b;
    wg_read_floats(run, 0, &a);
    wg_read_floats(run, 1, &b);
    wg_write_choice(run, a.bits, b.bits);
}

WG_HANDLER(float_min_max) {
    WgFloats a, b;
    WgRow scratch[2];
    wg_read_floats(run, 0, &a);
    wg_read_floats(run, 1, &b);
    wg_choose_extremes(run, &a, &b);
    if (wg_flag(in, WG_FLAG_XOR_SIGN)) {
        const uint32_t *stored_a = wg_read_word(run->warp, &in->sources[0], 0, scratch[0]);
        const uint32_t *stored_b = wg_read_word(run->warp, &in->sources[1], 0, scratch[1]);
        WG_EACH_LANE {
            a.bits[lane] = wg_blend(WG_SIGN_BIT, stored_a[lane] ^ stored_b[lane], a.bits[lane]);
        }
    }
    wg_write_floats(run, &a);
}

WG_INLINE uint32_t compare_sources(const WgExecution *run) {
    WgFloats a, b;
    wg_read_floats(run, 0, &a);
    wg_read_floats(run, 1, &b);
    return wg_compare_floats(run->instruction, &a, &b);
}

WG_HANDLER(float_compare) {
    wg_write_comparison(run, compare_sources(run));
}

WG_HANDLER(float_truth) {
    const uint32_t holds = wg_join(run, compare_sources(run));
    WgRow out;
    WG_EACH_LANE {
        out[lane] = wg_ones_if(wg_has_lane(holds, lane)) & wg_bits_of_float(1.0F);
    }
    wg_write(run, out);
}

/* Whether a / b needs the careful routine. Either way the quotient comes out the same. */
WG_HANDLER(check_division) {
    WgFloats a, b;
    wg_read_floats(run, 0, &a);
    wg_read_floats(run, 1, &b);
    uint32_t unsafe = 0;
    WG_EACH_LANE {
        const int32_t over = (int32_t)(a.bits[lane] >> 23 & 0xff) - 127;
        const int32_t under = (int32_t)(b.bits[lane] >> 23 & 0xff) - 127;
        unsafe |= wg_lane_if((over <= -103) | (over >= 128) | (under <= -126) | (under >= 125) |
                                 (over - under <= -125) | (over - under >= 127),
                             lane);
    }
    wg_write_predicate(run, 0, unsafe);
}
