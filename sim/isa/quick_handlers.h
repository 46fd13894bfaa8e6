/* The handlers of quick.h's forms. A file for each width of vector includes them. */
#ifndef WG_ISA_QUICK_HANDLERS_H
#define WG_ISA_QUICK_HANDLERS_H

#include "sim/isa/floats.h"
#include "sim/isa/quick.h"

#ifndef WG_VECTOR_BYTES
#define WG_QUICK_HANDLERS \
    { 0 }
#else

/* One run of a form. Its shape is a constant. */
typedef struct {
    WgExecution *run;
    const WgInstruction *in;
    uint32_t shape;
} Step;

#define SHAPED(name, shape)                                  \
    WG_WIDE static void name##_##shape(WgExecution *run) {   \
        name##_body((Step){run, run->instruction, (shape)}); \
    }

// clang-format off
#define FORM(name) \
    WG_WIDE_INLINE void name##_body(Step step); \
    SHAPED(name, 0) SHAPED(name, 1) SHAPED(name, 2) SHAPED(name, 3) \
    SHAPED(name, 4) SHAPED(name, 5) SHAPED(name, 6) SHAPED(name, 7) \
    WG_WIDE_INLINE void name##_body(Step step)

#define ALL_SHAPES(name) \
    {name##_0, name##_1, name##_2, name##_3, name##_4, name##_5, name##_6, name##_7},
#define NO_SHAPE(name) name,
#define WG_QUICK_HANDLERS {WG_QUICK_FORMS(ALL_SHAPES) WG_QUICK_SYSTEM_FORMS(NO_SHAPE)}
// clang-format on

#define EACH WG_EACH_VECTOR(WG_ROW_VECTORS)

/* Of a source that all lanes share. */
WG_INLINE uint32_t shared_word(Step step, uint32_t source, uint32_t word) {
    const WgOperand *operand = &step.in->sources[source];
    const uint32_t *immediate = word == 0 ? &operand->value : &operand->upper;
    return *(operand->kind == WG_UNIFORM ? &step.run->warp->uniforms[operand->index + word]
                                         : immediate);
}

WG_WIDE_INLINE WgVectorRow read_word(Step step, uint32_t source, uint32_t word) {
    return (step.shape >> source & 1) != 0
               ? wg_row_load(step.run->warp->registers[step.in->sources[source].index + word])
               : wg_row_of(shared_word(step, source, word));
}

WG_WIDE_INLINE WgVectorRow read_source(Step step, uint32_t source) {
    return read_word(step, source, 0);
}

WG_WIDE_INLINE void write_word(Step step, uint32_t word, WgVectorRow values) {
    const WgOperand *destination = &step.in->destination;
    WgWarp *warp = step.run->warp;
    if (__builtin_expect(destination->kind == WG_REGISTER, 1)) {
        wg_row_store(warp->registers[destination->index + word], values, step.run->lanes);
    } else if (step.shape == 0 && destination->kind == WG_UNIFORM) {
        warp->uniforms[destination->index + word] = values.of[0][0];
    }
}

WG_WIDE_INLINE void write_result(Step step, WgVectorRow values) {
    write_word(step, 0, values);
}

WG_WIDE_INLINE WgVectorRow plus(WgVectorRow a, WgVectorRow b) {
    EACH {
        a.of[v] += b.of[v];
    }
    return a;
}

WG_WIDE_INLINE WgVectorRow times(WgVectorRow a, WgVectorRow b) {
    EACH {
        a.of[v] *= b.of[v];
    }
    return a;
}

WG_WIDE_INLINE WgVectorRow flipped(WgVectorRow a, uint32_t bits) {
    EACH {
        a.of[v] ^= bits;
    }
    return a;
}

WG_WIDE_INLINE WgVectorRow chosen(uint32_t lanes, WgVectorRow in_those, WgVectorRow elsewhere) {
    EACH {
        in_those.of[v] =
            wg_vector_choose(wg_vector_share(lanes, v), in_those.of[v], elsewhere.of[v]);
    }
    return in_those;
}

FORM(move) {
    write_result(step, read_source(step, 0));
}

FORM(select) {
    write_result(
        step, chosen(wg_read_condition(step.run, 0), read_source(step, 0), read_source(step, 1)));
}

/* With that source's - or ~ applied. */
WG_WIDE_INLINE WgVectorRow signed_as(Step step, uint32_t source, WgVectorRow values) {
    const WgOperand *operand = &step.in->sources[source];
    return plus(flipped(values, wg_ones_if(operand->negate | operand->invert)),
                wg_row_of(operand->negate));
}

WG_WIDE_INLINE WgVectorRow read_signed(Step step, uint32_t source) {
    return signed_as(step, source, read_source(step, source));
}

WG_WIDE_INLINE void write_with_carries_in(Step step, WgVectorRow sum) {
    for (uint32_t carry = 0; carry < step.in->condition_count; carry++) {
        sum = chosen(wg_read_condition(step.run, carry), plus(sum, wg_row_of(1)), sum);
    }
    write_result(step, sum);
}

WG_WIDE_INLINE void write_with_carries_out(Step step, WgVectorRow a, WgVectorRow b, WgVectorRow c) {
    const WgVectorRow partial = plus(a, b), sum = plus(partial, c);
    const uint32_t first = wg_row_above(a, partial), second = wg_row_above(partial, sum);
    write_result(step, sum);
    wg_write_predicate(step.run, 0, first | second);
    wg_write_predicate(step.run, 1, first & second);
}

FORM(add) {
    write_result(step,
                 plus(plus(read_source(step, 0), read_source(step, 1)), read_source(step, 2)));
}

FORM(add_fully) {
    write_with_carries_in(
        step, plus(plus(read_signed(step, 0), read_signed(step, 1)), read_signed(step, 2)));
}

FORM(add_carrying) {
    write_with_carries_out(step, read_source(step, 0), read_source(step, 1), read_source(step, 2));
}

FORM(multiply_add) {
    write_result(step,
                 plus(times(read_source(step, 0), read_source(step, 1)), read_source(step, 2)));
}

FORM(multiply_add_fully) {
    write_with_carries_in(
        step, plus(times(read_source(step, 0), read_source(step, 1)), read_signed(step, 2)));
}

/* Even and odd lanes are multiplied apart, in 64 bits each. */
WG_WIDE_INLINE void multiply_in_pairs(Step step, bool is_signed) {
    const uint64_t low_word = UINT32_MAX;
    const WgVectorRow a = read_source(step, 0), b = read_source(step, 1);
    WgVectorRow low = read_word(step, 2, 0), high = read_word(step, 2, 1);
    EACH {
        const WgPairVector x = (WgPairVector)a.of[v], y = (WgPairVector)b.of[v];
        const WgPairVector lows = (WgPairVector)low.of[v], highs = (WgPairVector)high.of[v];
        const WgPairVector even =
            wg_vector_multiply_pairs(x, y, is_signed) + ((lows & low_word) | highs << 32);
        const WgPairVector odd = wg_vector_multiply_pairs(x >> 32, y >> 32, is_signed) +
                                 (lows >> 32 | (highs & ~low_word));
        low.of[v] = (WgVector)((even & low_word) | odd << 32);
        high.of[v] = (WgVector)(even >> 32 | (odd & ~low_word));
    }
    if (wg_flag(step.in, WG_FLAG_WIDE)) {
        write_word(step, 0, low);
        write_word(step, 1, high);
    } else {
        write_result(step, high);
    }
}

FORM(multiply_wide) {
    multiply_in_pairs(step, true);
}

FORM(multiply_wide_unsigned) {
    multiply_in_pairs(step, false);
}

WG_INLINE uint32_t lea_count(const WgInstruction *in) {
    return in->sources[in->source_count - 1].value % 32;
}

WG_WIDE_INLINE WgVectorRow read_shifted(Step step) {
    WgVectorRow a = read_source(step, 0);
    const uint32_t count = lea_count(step.in);
    EACH {
        a.of[v] <<= count;
    }
    return a;
}

FORM(shift_add) {
    write_result(step, plus(read_shifted(step), read_source(step, 1)));
}

FORM(shift_add_carrying) {
    write_with_carries_out(step, read_shifted(step), read_source(step, 1), wg_row_of(0));
}

FORM(shift_add_fully) {
    WgVectorRow shifted = read_shifted(step);
    if (wg_flag(step.in, WG_FLAG_HIGH)) {
        const WgVectorRow a = read_source(step, 0), c = read_source(step, 2);
        const uint32_t count = lea_count(step.in);
        const uint32_t extend = wg_ones_if(wg_flag(step.in, WG_FLAG_SIGN_EXTEND));
        EACH {
            const WgVector sign = (WgVector)((WgSignedVector)a.of[v] >> 31);
            shifted.of[v] =
                ((sign & extend) | (c.of[v] & ~extend)) << count | a.of[v] >> 1 >> (31 - count);
        }
    }
    write_with_carries_in(step, plus(signed_as(step, 0, shifted), read_signed(step, 1)));
}

FORM(shift_left) {
    WgVectorRow a = read_source(step, 0);
    EACH {
        a.of[v] <<= step.in->sources[1].value;
    }
    write_result(step, a);
}

FORM(shift_right) {
    WgVectorRow c = read_source(step, 2);
    EACH {
        c.of[v] = (WgVector)((WgSignedVector)c.of[v] >> step.in->sources[1].value);
    }
    write_result(step, c);
}

FORM(shift_right_unsigned) {
    WgVectorRow c = read_source(step, 2);
    EACH {
        c.of[v] >>= step.in->sources[1].value;
    }
    write_result(step, c);
}

/* The result is the 32 bits of the pair from some bit on, which may lie outside it. */
FORM(funnel_shift) {
    const WgInstruction *in = step.in;
    const WgVectorRow count = read_source(step, 1), upper = read_source(step, 2);
    const uint32_t width = wg_is_64_bit(in) ? 64 : 32;
    const uint32_t count_bits = wg_flag(in, WG_FLAG_WRAP) ? width - 1 : UINT32_MAX;
    const uint32_t dropped = wg_flag(in, WG_FLAG_HIGH) ? 32 : 0;
    const uint32_t left = wg_ones_if(wg_flag(in, WG_FLAG_LEFT));
    const uint32_t extend = wg_ones_if(!wg_is_unsigned(in)) & ~left;
    WgVectorRow out = read_source(step, 0);
    EACH {
        const WgVector moved = wg_vector_min(count.of[v] & count_bits, wg_vector_of(width));
        const WgVector first = (moved ^ left) + (dropped - left);
        const WgVector sign = (WgVector)((WgSignedVector)upper.of[v] >> 31) & extend;
        const WgVector low = out.of[v] ^ sign, high = upper.of[v] ^ sign;
        out.of[v] =
            (wg_vector_shift_right(low, first) | wg_vector_shift_left(low, -first) |
             wg_vector_shift_right(high, first - 32) | wg_vector_shift_left(high, 32 - first)) ^
            sign;
    }
    write_result(step, out);
}

WG_WIDE_INLINE WgVector blend(WgVector mask, WgVector where_set, WgVector elsewhere) {
    return (where_set & mask) | (elsewhere & ~mask);
}

/* The table's two bits from `first` on, chosen by c. */
WG_WIDE_INLINE WgVector look_up_two(WgVector table, uint32_t first, WgVector c) {
    return blend(c, (WgVector)((WgSignedVector)(table << (30 - first)) >> 31),
                 (WgVector)((WgSignedVector)(table << (31 - first)) >> 31));
}

FORM(logic) {
    const WgVector table = wg_vector_of(step.in->sources[3].value);
    const WgVectorRow b = read_source(step, 1), c = read_source(step, 2);
    WgVectorRow out = read_source(step, 0);
    EACH {
        out.of[v] =
            blend(out.of[v],
                  blend(b.of[v], look_up_two(table, 6, c.of[v]), look_up_two(table, 4, c.of[v])),
                  blend(b.of[v], look_up_two(table, 2, c.of[v]), look_up_two(table, 0, c.of[v])));
    }
    write_result(step, out);
    if (wg_wants_predicate(step.in, 0)) {
        wg_set_predicate(step.run, step.in->predicate_results[0],
                         wg_row_share_bits(out, out) | wg_read_condition(step.run, 0));
    }
}

/* `lanes` are those of one outcome. The comparison wants that one, or else the other two. */
WG_INLINE void write_outcome(Step step, uint32_t outcome, uint32_t lanes) {
    const uint32_t holds = lanes ^ wg_ones_if(step.in->modifiers.comparison != outcome);
    uint32_t *predicate = &step.run->warp->predicates[step.in->predicate_results[0]];
    *predicate = wg_blend(step.run->lanes, holds & wg_read_condition(step.run, 0), *predicate);
}

FORM(equal) {
    write_outcome(step, WG_EQUAL, wg_row_equal(read_source(step, 0), read_source(step, 1)));
}

FORM(less) {
    write_outcome(step, WG_LESS, wg_row_greater(read_source(step, 1), read_source(step, 0)));
}

FORM(less_unsigned) {
    write_outcome(step, WG_LESS, wg_row_above(read_source(step, 1), read_source(step, 0)));
}

FORM(greater) {
    write_outcome(step, WG_GREATER, wg_row_greater(read_source(step, 0), read_source(step, 1)));
}

FORM(greater_unsigned) {
    write_outcome(step, WG_GREATER, wg_row_above(read_source(step, 0), read_source(step, 1)));
}

FORM(compare) {
    const WgVectorRow a = read_source(step, 0), b = read_source(step, 1);
    const uint32_t greater = wg_is_unsigned(step.in) ? wg_row_above(a, b) : wg_row_greater(a, b);
    const uint32_t equal = wg_row_equal(a, b);
    const uint32_t holds = wg_comparison_holds(step.in, ~(greater | equal), equal, greater);
    const uint32_t tied = equal & wg_ones_if(wg_flag(step.in, WG_FLAG_CARRY));
    wg_write_comparison(step.run, wg_blend(tied, wg_read_condition(step.run, 1), holds));
}

WG_WIDE_INLINE WgVectorRow read_floats(Step step, uint32_t source) {
    const WgOperand *operand = &step.in->sources[source];
    const uint32_t keep = ~((uint32_t)operand->absolute << 31);
    WgVectorRow values = read_source(step, source);
    EACH {
        values.of[v] &= keep;
    }
    return flipped(values, (uint32_t)operand->negate << 31);
}

WG_WIDE_INLINE void write_floats(Step step, WgVectorRow values) {
    EACH {
        values.of[v] = wg_vector_replace_nans(values.of[v], wg_vector_of(WG_FLOAT_NAN));
    }
    write_result(step, values);
}

FORM(float_add) {
    WgVectorRow a = read_floats(step, 0);
    const WgVectorRow b = read_floats(step, 1);
    EACH {
        a.of[v] = (WgVector)((WgFloatVector)a.of[v] + (WgFloatVector)b.of[v]);
    }
    write_floats(step, a);
}

FORM(float_multiply) {
    WgVectorRow a = read_floats(step, 0);
    const WgVectorRow b = read_floats(step, 1);
    EACH {
        a.of[v] = (WgVector)((WgFloatVector)a.of[v] * (WgFloatVector)b.of[v]);
    }
    write_floats(step, a);
}

WG_WIDE_INLINE void write_fused(Step step, WgVectorRow a, WgVectorRow b, WgVectorRow c) {
    EACH {
        a.of[v] = wg_vector_fuse(a.of[v], b.of[v], c.of[v]);
    }
    write_floats(step, a);
}

FORM(float_fma) {
    write_fused(step, read_source(step, 0), read_source(step, 1), read_source(step, 2));
}

FORM(float_fma_with_signs) {
    write_fused(step, read_floats(step, 0), read_floats(step, 1), read_floats(step, 2));
}

FORM(float_compare) {
    const WgVectorRow a = read_floats(step, 0), b = read_floats(step, 1);
    wg_write_comparison(step.run,
                        wg_comparison_holds(step.in, wg_row_floats_above(b, a),
                                            wg_row_floats_equal(a, b), wg_row_floats_above(a, b)));
}

WG_INLINE void run_opcodes_own(WgExecution *run) {
    const WgVectors vectors = WG_VECTOR_BYTES == 64 ? WG_VECTORS_AVX512 : WG_VECTORS_AVX2;
    wg_opcodes[run->instruction->opcode].handlers[vectors](run);
}

WG_WIDE static void read_parameter(WgExecution *run) {
    const Step step = {run, run->instruction, 0};
    const WgConstantBank *bank = &run->environment->constants;
    const uint32_t first = (uint32_t)step.in->address.offset / 4;
    const bool is_pair = step.in->system.bytes == 8;
    if (!bank->known[first] || !bank->known[first + is_pair] || run->trap != WG_TRAP_NONE) {
        run_opcodes_own(run);
        return;
    }
    run->constant_offset = 4 * first;
    run->constant_turns = 1;
    write_word(step, 0, wg_row_of(bank->words[first]));
    if (is_pair) {
        write_word(step, 1, wg_row_of(bank->words[first + 1]));
    }
}

static void branch(WgExecution *run) {
    if (run->lanes != run->warp->active) {
        run_opcodes_own(run);
        return;
    }
    run->jumped = true;
    run->warp->pc = run->instruction->target;
}

WG_WIDE static void barrier(WgExecution *run) {
    WgWarp *warp = run->warp;
    const WgOperand *sources = run->instruction->sources;
    if (warp->active != warp->live) {
        run_opcodes_own(run);
        return;
    }
    warp->vote = (WgBarrierVote){.id = sources[0].value % WG_BLOCK_BARRIERS,
                                 .expected_threads = sources[1].value & WG_BARRIER_COUNT_MASK,
                                 .threads = (uint32_t)__builtin_popcount(run->lanes)};
    wg_warp_wait_as_one(warp);
}

#endif
#endif
