/* Integer arithmetic and comparison. An absent source is 0, and an absent carry is false. */
#include "sim/isa/lanes.h"

/* Adds one term to 64-bit sums. -a is ~a + 1 before any truncation, so that it can carry. */
WG_INLINE void add_term(uint64_t sums[WG_LANES], const uint32_t *stored, const WgOperand *operand) {
    const uint32_t flip = wg_ones_if(operand->negate || operand->invert);
    const uint64_t one = operand->negate;
    WG_EACH_LANE {
        sums[lane] += (uint64_t)(stored[lane] ^ flip) + one;
    }
}

WG_INLINE void add_source(const WgExecution *run, uint64_t sums[WG_LANES], uint32_t source) {
    const WgOperand *operand = &run->instruction->sources[source];
    WgRow scratch;
    add_term(sums, wg_read_word(run->warp, operand, 0, scratch), operand);
}

/* Adds the carries that come in, then writes the sum and the carries that go out. */
WG_INLINE void write_sum(const WgExecution *run, uint64_t sums[WG_LANES]) {
    for (uint32_t carry = 0; carry < run->instruction->condition_count; carry++) {
        const uint32_t carries = wg_read_condition(run, carry);
        WG_EACH_LANE {
            sums[lane] += wg_has_lane(carries, lane);
        }
    }
    WgRow out;
    uint32_t once = 0, twice = 0;
    WG_EACH_LANE {
        out[lane] = (uint32_t)sums[lane];
        const uint32_t carried = (uint32_t)(sums[lane] >> 32);
        once |= wg_lane_if(carried > 0, lane);
        twice |= wg_lane_if(carried > 1, lane);
    }
    wg_write(run, out);
    wg_write_predicate(run, 0, once);
    wg_write_predicate(run, 1, twice);
}

WG_INLINE bool uses_carries(const WgInstruction *in) {
    return in->condition_count > 0 || wg_wants_predicate(in, 0) || wg_wants_predicate(in, 1);
}

static void add_pairs(const WgExecution *run) {
    const WgInstruction *in = run->instruction;
    uint64_t sums[WG_LANES], terms[WG_LANES];
    WgRow carried = {0};
    WG_EACH_LANE {
        sums[lane] = (uint64_t)wg_has_lane(wg_read_condition(run, 0), lane) +
                     wg_has_lane(wg_read_condition(run, 1), lane);
    }
    for (uint32_t source = 0; source < in->source_count; source++) {
        const WgOperand *operand = &in->sources[source];
        wg_read_pair(run->warp, operand, terms);
        WG_EACH_LANE {
            const uint64_t term = operand->negate || operand->invert ? ~terms[lane] : terms[lane];
            carried[lane] += __builtin_add_overflow(sums[lane], term, &sums[lane]);
            carried[lane] +=
                __builtin_add_overflow(sums[lane], (uint64_t)operand->negate, &sums[lane]);
        }
    }
    uint32_t once = 0, twice = 0;
    WG_EACH_LANE {
        once |= wg_lane_if(carried[lane] > 0, lane);
        twice |= wg_lane_if(carried[lane] > 1, lane);
    }
    wg_write_pair(run, sums);
    wg_write_predicate(run, 0, once);
    wg_write_predicate(run, 1, twice);
}

WG_HANDLER(add) {
    if (wg_is_64_bit(in)) {
        add_pairs(run);
        return;
    }
    if (uses_carries(in)) {
        uint64_t sums[WG_LANES] = {0};
        for (uint32_t source = 0; source < 3; source++) {
            add_source(run, sums, source);
        }
        write_sum(run, sums);
        return;
    }
    WgRow scratch[3], out;
    const uint32_t *a = wg_read(run, 0, scratch[0]), *b = wg_read(run, 1, scratch[1]);
    const uint32_t *c = wg_read(run, 2, scratch[2]);
    WG_EACH_LANE {
        out[lane] = a[lane] + b[lane] + c[lane];
    }
    wg_write(run, out);
}

WG_INLINE void wide_products(const WgInstruction *in, const uint32_t *a, const uint32_t *b,
                             uint64_t products[WG_LANES]) {
    if (wg_is_unsigned(in)) {
        WG_EACH_LANE {
            products[lane] = (uint64_t)a[lane] * b[lane];
        }
        return;
    }
    WG_EACH_LANE {
        products[lane] = (uint64_t)((int64_t)(int32_t)a[lane] * (int32_t)b[lane]);
    }
}

WG_INLINE void multiply_add_wide(const WgExecution *run, const uint32_t *a, const uint32_t *b) {
    const WgInstruction *in = run->instruction;
    const WgOperand *addend = &in->sources[2];
    uint64_t products[WG_LANES], c[WG_LANES], sums[WG_LANES];
    wide_products(in, a, b, products);
    wg_read_pair(run->warp, addend, c);
    if (uses_carries(in) || addend->negate || addend->invert) {
        const uint32_t carries = addend->negate ? WG_ALL_LANES : wg_read_condition(run, 0);
        const uint64_t flip = addend->negate || addend->invert ? UINT64_MAX : 0;
        uint32_t carried = 0;
        WG_EACH_LANE {
            const uint64_t partial = products[lane] + (c[lane] ^ flip);
            sums[lane] = partial + wg_has_lane(carries, lane);
            carried |= wg_lane_if(partial < products[lane] || sums[lane] < partial, lane);
        }
        wg_write_predicate(run, 0, carried);
    } else {
        WG_EACH_LANE {
            sums[lane] = products[lane] + c[lane];
        }
    }
    if (wg_flag(in, WG_FLAG_WIDE)) {
        wg_write_pair(run, sums);
        return;
    }
    WgRow high;
    WG_EACH_LANE {
        high[lane] = (uint32_t)(sums[lane] >> 32);
    }
    wg_write(run, high);
}

WG_HANDLER(multiply_add) {
    WgRow scratch[3], out;
    const uint32_t *a = wg_read(run, 0, scratch[0]), *b = wg_read(run, 1, scratch[1]);
    if (wg_flag(in, WG_FLAG_WIDE) || wg_flag(in, WG_FLAG_HIGH)) {
        multiply_add_wide(run, a, b);
    } else if (uses_carries(in)) {
        uint64_t sums[WG_LANES];
        WG_EACH_LANE {
            sums[lane] = (uint32_t)(a[lane] * b[lane]);
        }
        add_source(run, sums, 2);
        write_sum(run, sums);
    } else {
        const uint32_t *c = wg_read(run, 2, scratch[2]);
        WG_EACH_LANE {
            out[lane] = a[lane] * b[lane] + c[lane];
        }
        wg_write(run, out);
    }
}

/* (a << n) + b. With .HI it is the upper word of (c:a) << n, where .SX32 makes c the sign of a. */
WG_HANDLER(shift_add) {
    WgRow scratch[2], shifted;
    const uint32_t *a = wg_read_word(run->warp, &in->sources[0], 0, scratch[0]);
    const uint32_t shift = in->sources[in->source_count - 1].value % 32;
    if (wg_flag(in, WG_FLAG_HIGH)) {
        const uint32_t *c = wg_read_word(run->warp, &in->sources[2], 0, scratch[1]);
        const uint32_t extend = wg_ones_if(wg_flag(in, WG_FLAG_SIGN_EXTEND));
        WG_EACH_LANE {
            const uint32_t high = wg_blend(extend, 0U - (a[lane] >> 31), c[lane]);
            shifted[lane] = high << shift | a[lane] >> 1 >> (31 - shift);
        }
    } else {
        WG_EACH_LANE {
            shifted[lane] = a[lane] << shift;
        }
    }
    uint64_t sums[WG_LANES] = {0};
    add_term(sums, shifted, &in->sources[0]);
    add_source(run, sums, 1);
    write_sum(run, sums);
}

WG_HANDLER(absolute) {
    WgRow scratch, out;
    const uint32_t *a = wg_read(run, 0, scratch);
    WG_EACH_LANE {
        out[lane] = a[lane] & WG_SIGN_BIT ? 0U - a[lane] : a[lane];
    }
    wg_write(run, out);
}

/* Finds the lanes in which a < b, and those in which a = b. */
WG_INLINE void order_words(const WgExecution *run, uint32_t *less, uint32_t *equal) {
    WgRow scratch[2];
    const uint32_t *a = wg_read(run, 0, scratch[0]), *b = wg_read(run, 1, scratch[1]);
    const uint32_t bias = wg_is_unsigned(run->instruction) ? WG_SIGN_BIT : 0;
    WG_EACH_LANE {
        *less |= wg_lane_if((int32_t)(a[lane] ^ bias) < (int32_t)(b[lane] ^ bias), lane);
        *equal |= wg_lane_if(a[lane] == b[lane], lane);
    }
}

WG_INLINE void order_pairs(const WgExecution *run, uint32_t *less, uint32_t *equal) {
    uint64_t a[WG_LANES], b[WG_LANES];
    wg_read_pair(run->warp, &run->instruction->sources[0], a);
    wg_read_pair(run->warp, &run->instruction->sources[1], b);
    const uint64_t bias = (uint64_t)wg_is_unsigned(run->instruction) << 63;
    WG_EACH_LANE {
        *less |= wg_lane_if((int64_t)(a[lane] ^ bias) < (int64_t)(b[lane] ^ bias), lane);
        *equal |= wg_lane_if(a[lane] == b[lane], lane);
    }
}

/* The smaller where the condition holds, the larger elsewhere. */
WG_HANDLER(min_max) {
    const uint32_t bits = wg_type_bits(in->modifiers.types[0]);
    uint32_t less = 0, equal = 0;
    if (bits == 64) {
        order_pairs(run, &less, &equal);
    } else {
        order_words(run, &less, &equal);
    }
    const uint32_t takes_b = less ^ wg_read_condition(run, 0);
    uint64_t a[WG_LANES], b[WG_LANES];
    wg_read_part(run, 0, bits, a);
    wg_read_part(run, 1, bits, b);
    WG_EACH_LANE {
        a[lane] = wg_has_lane(takes_b, lane) ? b[lane] : a[lane];
    }
    wg_write_sized(run, bits, a);
}

WG_HANDLER(compare) {
    uint32_t less = 0, equal = 0;
    if (wg_is_64_bit(in)) {
        order_pairs(run, &less, &equal);
    } else {
        order_words(run, &less, &equal);
    }
    uint32_t holds = wg_comparison_holds(in, less, equal, ~(less | equal));
    if (wg_flag(in, WG_FLAG_CARRY)) {
        /* Where the upper words tie, the lower words' comparison decides. */
        holds = wg_blend(equal, wg_read_condition(run, 1), holds);
    }
    wg_write_comparison(run, holds);
}
