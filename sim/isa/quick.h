/* Quick forms: the commonest ways to write the commonest instructions.
 *
 * An opcode's own handler reads its modifiers and its operands' kinds each time that it runs. A
 * quick form's has those decided, and is written in the host's vectors. The portable path has none,
 * which makes it the reference that they are tested against. */
#ifndef WG_ISA_QUICK_H
#define WG_ISA_QUICK_H

#include "sim/isa/opcodes.h"

// clang-format off
#define WG_QUICK_FORMS(X) \
    X(move) X(select) \
    X(add) X(add_fully) X(add_carrying) \
    X(multiply_add) X(multiply_add_fully) X(multiply_wide) X(multiply_wide_unsigned) \
    X(shift_add) X(shift_add_fully) X(shift_add_carrying) \
    X(shift_left) X(shift_right) X(shift_right_unsigned) X(funnel_shift) X(logic) \
    X(equal) X(less) X(less_unsigned) X(greater) X(greater_unsigned) X(compare) \
    X(float_add) X(float_multiply) X(float_fma) X(float_fma_with_signs) X(float_compare)

/* These have one shape. */
#define WG_QUICK_SYSTEM_FORMS(X) X(read_parameter) X(branch) X(barrier)
// clang-format on

/* A shape is the set of the first three sources that are registers. */
enum { WG_SHAPES = 8 };

typedef struct {
#define WG_BY_SHAPE(name) WgHandler name[WG_SHAPES];
    WG_QUICK_FORMS(WG_BY_SHAPE)
#undef WG_BY_SHAPE
#define WG_ALONE(name) WgHandler name;
    WG_QUICK_SYSTEM_FORMS(WG_ALONE)
#undef WG_ALONE
} WgQuickHandlers;

extern const WgQuickHandlers wg_quick_avx2, wg_quick_avx512;

/* Gives a decoded instruction its quick handler or its shortcut, if it has one. */
void wg_quicken(WgInstruction *instruction, WgVectors vectors);

#endif
