/* Logic, shifts and other work on single bits and bytes. */
#include "sim/isa/lanes.h"

/* Bit 4a + 2b + c of the table is the result. */
WG_INLINE uint32_t look_up(uint32_t table, uint32_t a, uint32_t b, uint32_t c) {
    const uint32_t neither = wg_blend(c, wg_ones_if(table & 0x02), wg_ones_if(table & 0x01));
    const uint32_t only_b = wg_blend(c, wg_ones_if(table & 0x08), wg_ones_if(table & 0x04));
    const uint32_t only_a = wg_blend(c, wg_ones_if(table & 0x20), wg_ones_if(table & 0x10));
    const uint32_t both = wg_blend(c, wg_ones_if(table & 0x80), wg_ones_if(table & 0x40));
    return wg_blend(a, wg_blend(b, both, only_a), wg_blend(b, only_b, neither));
}

WG_HANDLER(logic) {
    WgRow scratch[3], out;
    const uint32_t *a = wg_read(run, 0, scratch[0]), *b = wg_read(run, 1, scratch[1]);
    const uint32_t *c = wg_read(run, 2, scratch[2]);
    const uint32_t table = in->sources[3].value;
    uint32_t non_zero = wg_read_condition(run, 0);
    WG_EACH_LANE {
        out[lane] = look_up(table, a[lane], b[lane], c[lane]);
        non_zero |= wg_lane_if(out[lane] != 0, lane);
    }
    wg_write(run, out);
    wg_write_predicate(run, 0, non_zero);
}

/* The lanes in which a predicate holds, or a register is negative. */
WG_INLINE uint32_t read_truth(const WgExecution *run, uint32_t source) {
    const WgOperand *operand = &run->instruction->sources[source];
    if (operand->part == WG_PART_PREDICATE) {
        return wg_condition(run->warp, (WgPredicate){operand->index, operand->invert});
    }
    WgRow scratch;
    const uint32_t *values = wg_read(run, source, scratch);
    uint32_t negative = 0;
    WG_EACH_LANE {
        negative |= wg_lane_if(values[lane] & WG_SIGN_BIT, lane);
    }
    return negative;
}

WG_HANDLER(predicate_logic) {
    const uint32_t a = read_truth(run, 0), b = read_truth(run, 1), c = read_truth(run, 2);
    wg_write_predicate(run, 0, look_up(in->sources[3].value, a, b, c));
    wg_write_predicate(run, 1, look_up(in->sources[4].value, a, b, c));
}

/* Shifts the pair (c:a) by b. The count stops at the type's width, or wraps round it with .W. */
WG_HANDLER(funnel_shift) {
    WgRow scratch[3], counts, out;
    const uint32_t *low = wg_read(run, 0, scratch[0]), *count = wg_read(run, 1, scratch[1]);
    const uint32_t *high = wg_read(run, 2, scratch[2]);
    const uint32_t width = 8 * wg_type_bytes(in->modifiers.types[0]);
    const uint32_t count_bits = wg_flag(in, WG_FLAG_WRAP) ? width - 1 : UINT32_MAX;
    const uint32_t dropped = wg_flag(in, WG_FLAG_HIGH) ? 32 : 0;
    WG_EACH_LANE {
        counts[lane] = WG_MIN(count[lane] & count_bits, width);
    }
    /* C cannot shift by 64, so each shift goes in two halves. */
    if (wg_flag(in, WG_FLAG_LEFT)) {
        WG_EACH_LANE {
            const uint64_t pair = (uint64_t)high[lane] << 32 | low[lane], n = counts[lane];
            out[lane] = (uint32_t)(pair << n / 2 << (n - n / 2) >> dropped);
        }
    } else {
        const uint32_t extend = wg_ones_if(!wg_is_unsigned(in));
        WG_EACH_LANE {
            const uint32_t sign = (0U - (high[lane] >> 31)) & extend;
            const uint64_t pair = (uint64_t)(high[lane] ^ sign) << 32 | (low[lane] ^ sign);
            const uint64_t n = counts[lane];
            out[lane] = (uint32_t)(pair >> n / 2 >> (n - n / 2) >> dropped) ^ sign;
        }
    }
    wg_write(run, out);
}

/* PRMT's selectors. In a mode, the low two bits of b choose among four fixed ones. */
WG_INLINE const uint32_t *read_selectors(const WgExecution *run, WgRow scratch) {
    static const uint16_t fixed[][4] = {
        [WG_FUNCTION_EXTRACT_FORWARD] = {0x3210, 0x4321, 0x5432, 0x6543},
        [WG_FUNCTION_EXTRACT_BACKWARD] = {0x5670, 0x6701, 0x7012, 0x0123},
        [WG_FUNCTION_REPEAT_BYTE] = {0x0000, 0x1111, 0x2222, 0x3333},
        [WG_FUNCTION_CLAMP_LEFT] = {0x3210, 0x3211, 0x3222, 0x3333},
        [WG_FUNCTION_CLAMP_RIGHT] = {0x0000, 0x1110, 0x2210, 0x3210},
        [WG_FUNCTION_REPEAT_HALF] = {0x1010, 0x3232, 0x1010, 0x3232},
    };
    const uint32_t *b = wg_read(run, 1, scratch);
    const WgFunction mode = run->instruction->modifiers.function;
    if (mode == WG_FUNCTION_NONE) {
        return b;
    }
    WG_EACH_LANE {
        scratch[lane] = fixed[mode][b[lane] % 4];
    }
    return scratch;
}

/* Each nibble of b picks a byte of (c:a); its top bit asks for that byte's sign instead. */
WG_HANDLER(permute) {
    WgRow scratch[3], out = {0};
    const uint32_t *a = wg_read(run, 0, scratch[0]), *selector = read_selectors(run, scratch[1]);
    const uint32_t *c = wg_read(run, 2, scratch[2]);
    for (uint32_t byte = 0; byte < 4; byte++) {
        WG_EACH_LANE {
            const uint32_t nibble = selector[lane] >> 4 * byte;
            const uint32_t word = wg_blend(wg_ones_if(nibble & 4), c[lane], a[lane]);
            const uint32_t picked = word >> 8 * (nibble & 3);
            const uint32_t sign = wg_ones_if(picked & 0x80);
            out[lane] |= (wg_blend(wg_ones_if(nibble & 8), sign, picked) & 0xff) << 8 * byte;
        }
    }
    wg_write(run, out);
}

/* The lowest `count` bits. The count stops at 32, or wraps round it with .W. */
WG_INLINE uint32_t low_bits(const WgInstruction *in, uint32_t count) {
    count &= wg_flag(in, WG_FLAG_WRAP) ? 31 : UINT32_MAX;
    return count < 32 ? (1U << count) - 1 : UINT32_MAX;
}

/* b ones, from bit a up. */
WG_HANDLER(bit_mask) {
    WgRow scratch[2], out;
    const uint32_t *a = wg_read(run, 0, scratch[0]), *b = wg_read(run, 1, scratch[1]);
    WG_EACH_LANE {
        out[lane] = low_bits(in, b[lane]) * (low_bits(in, a[lane]) + 1);
    }
    wg_write(run, out);
}

/* The lowest b bits of a, extended. */
WG_HANDLER(extend_field) {
    WgRow scratch[2], out;
    const uint32_t *a = wg_read(run, 0, scratch[0]), *b = wg_read(run, 1, scratch[1]);
    const uint32_t extend = wg_ones_if(!wg_is_unsigned(in));
    WG_EACH_LANE {
        const uint32_t field = low_bits(in, b[lane]), sign = (field ^ field >> 1) & extend;
        out[lane] = ((a[lane] & field) ^ sign) - sign;
    }
    wg_write(run, out);
}

WG_HANDLER(count_bits) {
    WgRow scratch, out;
    const uint32_t *a = wg_read(run, 0, scratch);
    WG_EACH_LANE {
        out[lane] = (uint32_t)__builtin_popcount(a[lane]);
    }
    wg_write(run, out);
}

/* The position of the highest bit that differs from the sign, or -1. .SH counts from the top. */
WG_HANDLER(find_leading) {
    WgRow scratch, out;
    const uint32_t *a = wg_read(run, 0, scratch);
    const uint32_t reverse = wg_flag(in, WG_FLAG_SHIFT_COUNT) ? 0 : 31;
    WG_EACH_LANE {
        const uint32_t bits = a[lane] ^ wg_ones_if(!wg_is_unsigned(in) && a[lane] & WG_SIGN_BIT);
        out[lane] = bits == 0 ? UINT32_MAX : (uint32_t)__builtin_clz(bits) ^ reverse;
    }
    wg_write(run, out);
}

WG_HANDLER(reverse_bits) {
    WgRow scratch, out;
    const uint32_t *a = wg_read(run, 0, scratch);
    WG_EACH_LANE {
        uint32_t bits = __builtin_bswap32(a[lane]);
        bits = wg_blend(0x0f0f0f0f, bits >> 4, bits << 4);
        bits = wg_blend(0x33333333, bits >> 2, bits << 2);
        out[lane] = wg_blend(0x55555555, bits >> 1, bits << 1);
    }
    wg_write(run, out);
}
