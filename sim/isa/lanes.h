/* What handlers are written with. A handler is a few loops over 32 lanes, which the compiler turns
 * into vector code once for each kind of host. */
#ifndef WG_ISA_LANES_H
#define WG_ISA_LANES_H

#include "sim/isa/execution.h"
#include "sim/isa/opcodes.h"
#include "sim/isa/vector.h"

#include <string.h>

/* Opens a handler's body, in which `run` is the execution, `in` its instruction. */
#define WG_HANDLER(name)                                                                \
    WG_INLINE void name##_body(WgExecution *run, const WgInstruction *in);              \
    static void name##_portable(WgExecution *run) {                                     \
        name##_body(run, run->instruction);                                             \
    }                                                                                   \
    WG_FOR_AVX2 static void name##_avx2(WgExecution *run) {                             \
        name##_body(run, run->instruction);                                             \
    }                                                                                   \
    WG_FOR_AVX512 static void name##_avx512(WgExecution *run) {                         \
        name##_body(run, run->instruction);                                             \
    }                                                                                   \
    const WgHandler wg_handle_##name[WG_VECTORS_COUNT] = {name##_portable, name##_avx2, \
                                                          name##_avx512};               \
    WG_INLINE void name##_body(__attribute__((unused)) WgExecution *run,                \
                               __attribute__((unused)) const WgInstruction *in)

/* The same for a handler that goes lane by lane, and so is compiled only once. */
#define WG_SCALAR_HANDLER(name)                                                         \
    WG_INLINE void name##_body(WgExecution *run, const WgInstruction *in);              \
    static void name##_scalar(WgExecution *run) {                                       \
        name##_body(run, run->instruction);                                             \
    }                                                                                   \
    const WgHandler wg_handle_##name[WG_VECTORS_COUNT] = {name##_scalar, name##_scalar, \
                                                          name##_scalar};               \
    WG_INLINE void name##_body(__attribute__((unused)) WgExecution *run,                \
                               __attribute__((unused)) const WgInstruction *in)

#define WG_EACH_LANE for (uint32_t lane = 0; lane < WG_LANES; lane++)

#define WG_SIGN_BIT UINT32_C(0x80000000)

/* A table vectorises on every host; a shift by the lane does not. */
static const WgRow wg_lane_bit = {
    1U << 0,  1U << 1,  1U << 2,  1U << 3,  1U << 4,  1U << 5,  1U << 6,  1U << 7,
    1U << 8,  1U << 9,  1U << 10, 1U << 11, 1U << 12, 1U << 13, 1U << 14, 1U << 15,
    1U << 16, 1U << 17, 1U << 18, 1U << 19, 1U << 20, 1U << 21, 1U << 22, 1U << 23,
    1U << 24, 1U << 25, 1U << 26, 1U << 27, 1U << 28, 1U << 29, 1U << 30, 1U << 31};

WG_INLINE uint32_t wg_ones_if(bool condition) {
    return 0U - (uint32_t)condition;
}

WG_INLINE uint32_t wg_blend(uint32_t mask, uint32_t where_set, uint32_t elsewhere) {
    return (where_set & mask) | (elsewhere & ~mask);
}

WG_INLINE bool wg_has_lane(uint32_t lanes, uint32_t lane) {
    return (lanes & wg_lane_bit[lane]) != 0;
}

/* For gathering a set: the lane's bit if the condition holds. */
WG_INLINE uint32_t wg_lane_if(bool condition, uint32_t lane) {
    return wg_ones_if(condition) & wg_lane_bit[lane];
}

WG_INLINE bool wg_flag(const WgInstruction *in, WgFlag flag) {
    return (in->modifiers.flags & flag) != 0;
}

WG_INLINE bool wg_is_unsigned(const WgInstruction *in) {
    return wg_type_is_unsigned(in->modifiers.types[0]);
}

/* Of the opcodes whose sources are of kind q: whether those are pairs. */
WG_INLINE bool wg_is_64_bit(const WgInstruction *in) {
    return in->modifiers.types[0] == WG_TYPE_U64 || in->modifiers.types[0] == WG_TYPE_S64;
}

/* The low `bits` bits of a value, from 1 to 64 of them, extended. */
WG_INLINE int64_t wg_extend(uint64_t value, uint32_t bits, bool is_unsigned) {
    const uint64_t top = UINT64_C(1) << (bits - 1), sign = is_unsigned ? 0 : top;
    return (int64_t)(((value & (2 * top - 1)) ^ sign) - sign);
}

/* The nearest value that an integer type of at most 32 bits holds. */
WG_INLINE int64_t wg_saturate(int64_t value, WgType type) {
    const int64_t span = INT64_C(1) << wg_type_bits(type);
    const int64_t lowest = wg_type_is_unsigned(type) ? 0 : -span / 2;
    return WG_MIN(WG_MAX(value, lowest), lowest + span - 1);
}

/* Word `word` of an operand, as stored. Uses `scratch` unless the operand is a register. */
WG_INLINE const uint32_t *wg_read_word(const WgWarp *warp, const WgOperand *operand, uint32_t word,
                                       WgRow scratch) {
    if (operand->kind == WG_REGISTER) {
        return warp->registers[operand->index + word];
    }
    const uint32_t value = operand->kind == WG_UNIFORM ? warp->uniforms[operand->index + word]
                           : word == 0                 ? operand->value
                                                       : operand->upper;
    WG_EACH_LANE {
        scratch[lane] = value;
    }
    return scratch;
}

/* An integer source, with its - or ~ applied. */
WG_INLINE const uint32_t *wg_read(const WgExecution *run, uint32_t source, WgRow scratch) {
    const WgOperand *operand = &run->instruction->sources[source];
    const uint32_t *stored = wg_read_word(run->warp, operand, 0, scratch);
    if (!operand->negate && !operand->invert) {
        return stored;
    }
    const uint32_t one = operand->negate;
    WgRow flipped;
    WG_EACH_LANE {
        flipped[lane] = ~stored[lane] + one;
    }
    return memcpy(scratch, flipped, sizeof flipped);
}

/* The same in the first lane that runs. */
WG_INLINE uint32_t wg_read_first(const WgExecution *run, uint32_t source) {
    const WgOperand *operand = &run->instruction->sources[source];
    const WgWarp *warp = run->warp;
    const uint32_t stored = operand->kind == WG_IMMEDIATE ? operand->value
                            : operand->kind == WG_UNIFORM
                                ? warp->uniforms[operand->index]
                                : warp->registers[operand->index][wg_first_lane(run->lanes)];
    return (stored ^ wg_ones_if(operand->negate | operand->invert)) + operand->negate;
}

/* Two adjacent registers as 64-bit values, as stored. */
WG_INLINE void wg_read_pair(const WgWarp *warp, const WgOperand *operand,
                            uint64_t values[WG_LANES]) {
    WgRow scratch[2];
    const uint32_t *low = wg_read_word(warp, operand, 0, scratch[0]);
    const uint32_t *high = wg_read_word(warp, operand, 1, scratch[1]);
    WG_EACH_LANE {
        values[lane] = (uint64_t)high[lane] << 32 | low[lane];
    }
}

/* A source of up to 64 bits, in the low bits of each value, with no sign applied. */
WG_INLINE void wg_read_part(const WgExecution *run, uint32_t source, uint32_t bits,
                            uint64_t values[WG_LANES]) {
    const WgOperand *operand = &run->instruction->sources[source];
    if (bits == 64) {
        wg_read_pair(run->warp, operand, values);
        return;
    }
    WgRow scratch;
    const uint32_t *stored = wg_read_word(run->warp, operand, 0, scratch);
    const uint32_t shift = 8U * operand->part, mask = UINT32_MAX >> (32 - bits);
    WG_EACH_LANE {
        values[lane] = stored[lane] >> shift & mask;
    }
}

WG_INLINE uint32_t wg_read_condition(const WgExecution *run, uint32_t condition) {
    return wg_condition(run->warp, run->instruction->conditions[condition]);
}

WG_INLINE void wg_write_lanes(uint32_t *restrict row, const uint32_t *restrict values,
                              uint32_t lanes) {
    if (lanes == WG_ALL_LANES) {
        WG_EACH_LANE {
            row[lane] = values[lane];
        }
        return;
    }
    WG_EACH_LANE {
        row[lane] = wg_blend(wg_ones_if(wg_has_lane(lanes, lane)), values[lane], row[lane]);
    }
}

/* `values` must not be a register. */
WG_INLINE void wg_write_word(const WgExecution *run, uint32_t word, const WgRow values) {
    const WgOperand *destination = &run->instruction->destination;
    if (destination->kind == WG_REGISTER) {
        wg_write_lanes(run->warp->registers[destination->index + word], values, run->lanes);
    } else if (destination->kind == WG_UNIFORM) {
        run->warp->uniforms[destination->index + word] = values[wg_first_lane(run->lanes)];
    }
}

WG_INLINE void wg_write(const WgExecution *run, const WgRow values) {
    wg_write_word(run, 0, values);
}

WG_INLINE void wg_write_same(const WgExecution *run, uint32_t word, uint32_t value) {
    WgRow values;
    WG_EACH_LANE {
        values[lane] = value;
    }
    wg_write_word(run, word, values);
}

/* The low words, and the upper ones too if the result has 64 bits. */
WG_INLINE void wg_write_sized(const WgExecution *run, uint32_t bits,
                              const uint64_t values[WG_LANES]) {
    WgRow low, high;
    WG_EACH_LANE {
        low[lane] = (uint32_t)values[lane];
        high[lane] = (uint32_t)(values[lane] >> 32);
    }
    wg_write_word(run, 0, low);
    if (bits == 64) {
        wg_write_word(run, 1, high);
    }
}

WG_INLINE void wg_write_pair(const WgExecution *run, const uint64_t values[WG_LANES]) {
    wg_write_sized(run, 64, values);
}

WG_INLINE bool wg_wants_predicate(const WgInstruction *in, uint32_t result) {
    return in->predicate_results[result] % WG_UP0 != WG_PT;
}

WG_INLINE void wg_set_predicate(const WgExecution *run, uint32_t index, uint32_t lanes) {
    uint32_t *predicate = &run->warp->predicates[index];
    *predicate = index >= WG_UP0 ? wg_ones_if((lanes & run->lanes) != 0)
                                 : wg_blend(run->lanes, lanes, *predicate);
}

WG_INLINE void wg_write_predicate(const WgExecution *run, uint32_t result, uint32_t lanes) {
    if (wg_wants_predicate(run->instruction, result)) {
        wg_set_predicate(run, run->instruction->predicate_results[result], lanes);
    }
}

/* AND, OR, XOR, ADD, MIN or MAX. */
WG_INLINE uint32_t wg_combine(WgFunction function, bool is_signed, uint32_t a, uint32_t b) {
    const uint32_t bias = is_signed ? WG_SIGN_BIT : 0;
    switch (function) {
    case WG_FUNCTION_OR:
        return a | b;
    case WG_FUNCTION_XOR:
        return a ^ b;
    case WG_FUNCTION_ADD:
        return a + b;
    case WG_FUNCTION_MIN:
        return (a ^ bias) < (b ^ bias) ? a : b;
    case WG_FUNCTION_MAX:
        return (a ^ bias) > (b ^ bias) ? a : b;
    default:
        return a & b;
    }
}

/* The lanes in which the instruction's comparison holds, given those of three outcomes. */
WG_INLINE uint32_t wg_comparison_holds(const WgInstruction *in, uint32_t less, uint32_t equal,
                                       uint32_t greater) {
    const uint8_t wanted = in->modifiers.comparison;
    return (wanted & WG_LESS ? less : 0) | (wanted & WG_EQUAL ? equal : 0) |
           (wanted & WG_GREATER ? greater : 0) |
           (wanted & WG_UNORDERED ? ~(less | equal | greater) : 0);
}

/* A comparison's lanes, joined with the first condition by AND, OR or XOR. */
WG_INLINE uint32_t wg_join(const WgExecution *run, uint32_t holds) {
    return wg_combine(run->instruction->modifiers.function, false, holds,
                      wg_read_condition(run, 0));
}

/* The two results of a SETP: the comparison and its opposite. */
WG_INLINE void wg_write_comparison(const WgExecution *run, uint32_t holds) {
    const uint32_t first = wg_join(run, holds), second = wg_join(run, ~holds);
    wg_write_predicate(run, 0, first);
    wg_write_predicate(run, 1, second);
}

/* a where the first condition holds, b elsewhere. */
WG_INLINE void wg_write_choice(const WgExecution *run, const uint32_t *a, const uint32_t *b) {
    const uint32_t condition = wg_read_condition(run, 0);
    WgRow out;
    WG_EACH_LANE {
        out[lane] = wg_blend(wg_ones_if(wg_has_lane(condition, lane)), a[lane], b[lane]);
    }
    wg_write(run, out);
}

#endif
