/* fp32 arithmetic and comparison. */
#include "sim/isa/floats.h"

/* a * b * scale + c in any rounding mode. A double holds the product exactly. */
static void round_once(const WgInstruction *in, WgFloats *a, const WgFloats *b, const WgFloats *c) {
    const double scale = ldexp(1.0, in->modifiers.number);
    WG_EACH_LANE {
        double exact = (double)a->values[lane] * (b == NULL ? 1.0 : b->values[lane]) * scale;
        if (c != NULL) {
            exact = wg_sticky_sum(exact, c->values[lane], in->modifiers.rounding);
        }
        a->bits[lane] = wg_narrow_from_double(WG_FORMAT_FLOAT, exact, in->modifiers.rounding);
    }
}

WG_INLINE bool host_rounds_alike(const WgInstruction *in) {
    return in->modifiers.rounding == WG_ROUND_NEAREST && in->modifiers.number == 0;
}

WG_HANDLER(float_add) {
    WgFloats a, b;
    wg_read_floats(run, 0, &a);
    wg_read_floats(run, 1, &b);
    if (host_rounds_alike(in)) {
        WG_EACH_LANE {
            a.values[lane] += b.values[lane];
        }
    } else {
        round_once(in, &a, NULL, &b);
    }
    wg_write_floats(run, &a);
}

WG_HANDLER(float_multiply) {
    WgFloats a, b;
    wg_read_floats(run, 0, &a);
    wg_read_floats(run, 1, &b);
    if (host_rounds_alike(in)) {
        WG_EACH_LANE {
            a.values[lane] *= b.values[lane];
        }
    } else {
        round_once(in, &a, &b, NULL);
    }
    wg_write_floats(run, &a);
}

WG_HANDLER(float_fma) {
    WgFloats a, b, c;
    wg_read_floats(run, 0, &a);
    wg_read_floats(run, 1, &b);
    wg_read_floats(run, 2, &c);
    if (host_rounds_alike(in)) {
        WG_EACH_LANE {
            a.values[lane] = fmaf(a.values[lane], b.values[lane], c.values[lane]);
        }
    } else {
        round_once(in, &a, &b, &c);
    }
    wg_write_floats(run, &a);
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
