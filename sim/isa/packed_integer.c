/* Integer instructions that see a register as one, two or four numbers of the instruction's type.
 */
#include "sim/isa/lanes.h"

typedef int64_t Numbers[WG_LANES];

/* The numbers that start at bit `shift` of a source. A minus negates each by itself. */
static void read_numbers(const WgExecution *run, uint32_t source, WgType type, uint32_t shift,
                         Numbers numbers) {
    const WgOperand *operand = &run->instruction->sources[source];
    const uint32_t flip = wg_ones_if(operand->invert), bits = wg_type_bits(type);
    const bool is_unsigned = wg_type_is_unsigned(type);
    WgRow scratch;
    const uint32_t *stored = wg_read_word(run->warp, operand, 0, scratch);
    WG_EACH_LANE {
        const int64_t number = wg_extend((stored[lane] ^ flip) >> shift, bits, is_unsigned);
        numbers[lane] = operand->negate ? -number : number;
    }
}

static void place_numbers(const Numbers numbers, WgType type, uint32_t shift, WgRow out) {
    const uint32_t mask = UINT32_MAX >> (32 - wg_type_bits(type));
    WG_EACH_LANE {
        out[lane] |= ((uint32_t)numbers[lane] & mask) << shift;
    }
}

/* a + b, which wraps round unless the instruction saturates. */
static void sum_numbers(const WgExecution *run, uint32_t shift, Numbers sums) {
    const WgType type = run->instruction->modifiers.types[0];
    Numbers b;
    read_numbers(run, 0, type, shift, sums);
    read_numbers(run, 1, type, shift, b);
    WG_EACH_LANE {
        const int64_t sum = sums[lane] + b[lane];
        sums[lane] = wg_flag(run->instruction, WG_FLAG_SATURATE)
                         ? wg_saturate(sum, type)
                         : wg_extend((uint64_t)sum, wg_type_bits(type), wg_type_is_unsigned(type));
    }
}

/* Whether it is ordinary 32-bit arithmetic, which is worth a short cut. */
WG_INLINE bool is_plain(const WgInstruction *in) {
    return wg_type_bits(in->modifiers.types[0]) == 32 && in->modifiers.flags == 0 &&
           !wg_wants_predicate(in, 0) && !wg_wants_predicate(in, 1);
}

WG_INLINE void sum_words(const WgExecution *run, WgRow sums) {
    WgRow scratch[2];
    const uint32_t *a = wg_read(run, 0, scratch[0]), *b = wg_read(run, 1, scratch[1]);
    WG_EACH_LANE {
        sums[lane] = a[lane] + b[lane];
    }
}

WG_HANDLER(packed_add) {
    const WgType type = in->modifiers.types[0];
    if (is_plain(in)) {
        WgRow sums;
        sum_words(run, sums);
        wg_write(run, sums);
        return;
    }
    WgRow out = {0};
    for (uint32_t shift = 0; shift < 32; shift += wg_type_bits(type)) {
        Numbers sums;
        sum_numbers(run, shift, sums);
        place_numbers(sums, type, shift, out);
    }
    wg_write(run, out);
}

/* Leaves in `best` the smaller where the condition holds, and the larger elsewhere. Returns the
 * lanes in which it was so already. */
static uint32_t keep_extremes(const WgExecution *run, const Numbers rivals, Numbers best) {
    const uint32_t wants_smaller = wg_read_condition(run, 0);
    uint32_t kept = 0;
    WG_EACH_LANE {
        const int64_t extreme = wg_has_lane(wants_smaller, lane) ? WG_MIN(best[lane], rivals[lane])
                                                                 : WG_MAX(best[lane], rivals[lane]);
        kept |= wg_lane_if(extreme == best[lane], lane);
        best[lane] = wg_flag(run->instruction, WG_FLAG_RELU) ? WG_MAX(extreme, 0) : extreme;
    }
    return kept;
}

/* The predicates say, for the low and the high number, whether a was taken. */
static void packed_extremes(const WgExecution *run, bool adds_first) {
    const WgType type = run->instruction->modifiers.types[0];
    const uint32_t bits = wg_type_bits(type);
    WgRow out = {0};
    uint32_t kept[4] = {0};
    for (uint32_t shift = 0; shift < 32; shift += bits) {
        Numbers best, rivals;
        if (adds_first) {
            sum_numbers(run, shift, best);
        } else {
            read_numbers(run, 0, type, shift, best);
        }
        for (uint32_t source = 1U + adds_first; source < run->instruction->source_count; source++) {
            read_numbers(run, source, type, shift, rivals);
            kept[shift / bits] = keep_extremes(run, rivals, best);
        }
        place_numbers(best, type, shift, out);
    }
    wg_write(run, out);
    wg_write_predicate(run, 0, kept[0]);
    wg_write_predicate(run, 1, kept[1]);
}

WG_INLINE void extremes(const WgExecution *run, bool adds_first) {
    const WgInstruction *in = run->instruction;
    if (!is_plain(in)) {
        packed_extremes(run, adds_first);
        return;
    }
    const uint32_t wants_smaller = wg_read_condition(run, 0);
    const uint32_t bias = wg_is_unsigned(in) ? WG_SIGN_BIT : 0;
    WgRow scratch, best;
    if (adds_first) {
        sum_words(run, best);
    } else {
        memcpy(best, wg_read(run, 0, scratch), sizeof best);
    }
    for (uint32_t source = 1U + adds_first; source < in->source_count; source++) {
        const uint32_t *rivals = wg_read(run, source, scratch);
        WG_EACH_LANE {
            const bool is_lower = (int32_t)(best[lane] ^ bias) < (int32_t)(rivals[lane] ^ bias);
            const uint32_t keeps = wg_ones_if(is_lower == wg_has_lane(wants_smaller, lane));
            best[lane] = wg_blend(keeps, best[lane], rivals[lane]);
        }
    }
    wg_write(run, best);
}

WG_HANDLER(packed_min_max) {
    extremes(run, false);
}

WG_HANDLER(add_min_max) {
    extremes(run, true);
}

/* |a - b|. A whole word's is added to c, as bytes' are with .ACC. */
WG_SCALAR_HANDLER(distance) {
    const WgType type = in->modifiers.types[0];
    const bool accumulates = wg_type_bits(type) == 32 || wg_flag(in, WG_FLAG_ACCUMULATE);
    WgRow scratch, out = {0};
    if (accumulates) {
        memcpy(out, wg_read(run, 2, scratch), sizeof out);
    }
    for (uint32_t shift = 0; shift < 32; shift += wg_type_bits(type)) {
        Numbers a, b;
        read_numbers(run, 0, type, shift, a);
        read_numbers(run, 1, type, shift, b);
        WG_EACH_LANE {
            const int64_t distance = WG_MAX(a[lane], b[lane]) - WG_MIN(a[lane], b[lane]);
            out[lane] += (uint32_t)distance << (accumulates ? 0 : shift);
        }
    }
    wg_write(run, out);
}

/* c, plus each number of a times a byte of b. .HI starts at b's third byte. */
WG_SCALAR_HANDLER(dot_product) {
    const uint32_t bits = wg_type_bits(in->modifiers.types[0]);
    const uint32_t first = wg_flag(in, WG_FLAG_HIGH) ? 2 : 0;
    WgRow scratch, out;
    memcpy(out, wg_read(run, 2, scratch), sizeof out);
    for (uint32_t i = 0; i < 32 / bits; i++) {
        Numbers a, b;
        read_numbers(run, 0, in->modifiers.types[0], i * bits, a);
        read_numbers(run, 1, in->modifiers.types[1], (first + i) % 4 * 8, b);
        WG_EACH_LANE {
            out[lane] += (uint32_t)(a[lane] * b[lane]);
        }
    }
    wg_write(run, out);
}
