#include "sim/isa/quick.h"

#include "sim/isa/lanes.h"

#define EITHER_PIPE(name) WG_OP_##name : case WG_OP_U##name

static bool has_sign(const WgInstruction *in, uint32_t source) {
    const WgOperand *operand = &in->sources[source];
    return operand->negate || operand->invert || operand->absolute;
}

static bool has_signs(const WgInstruction *in) {
    return has_sign(in, 0) || has_sign(in, 1) || has_sign(in, 2);
}

static bool sets_predicates(const WgInstruction *in) {
    return wg_wants_predicate(in, 0) || wg_wants_predicate(in, 1);
}

/* A sum is plain, or takes signs and carries, or gives carries. */
static const WgHandler *sum_form(const WgInstruction *in, const WgHandler *plain,
                                 const WgHandler *full, const WgHandler *carrying) {
    if (has_signs(in) || in->condition_count > 0) {
        return sets_predicates(in) ? NULL : full;
    }
    return sets_predicates(in) ? carrying : plain;
}

static const WgHandler *product_form(const WgQuickHandlers *quick, const WgInstruction *in) {
    if (wg_flag(in, WG_FLAG_WIDE) || wg_flag(in, WG_FLAG_HIGH)) {
        return sum_form(in,
                        wg_is_unsigned(in) ? quick->multiply_wide_unsigned : quick->multiply_wide,
                        NULL, NULL);
    }
    return has_sign(in, 0) || has_sign(in, 1)
               ? NULL
               : sum_form(in, quick->multiply_add, quick->multiply_add_fully, NULL);
}

static const WgHandler *comparison_form(const WgQuickHandlers *quick, const WgInstruction *in) {
    const bool is_plain = in->modifiers.function == WG_FUNCTION_AND && in->modifiers.flags == 0 &&
                          in->predicate_results[0] < WG_PT && !wg_wants_predicate(in, 1);
    switch (is_plain ? in->modifiers.comparison : 0) {
    case WG_EQUAL:
    case WG_LESS | WG_GREATER:
        return quick->equal;
    case WG_LESS:
    case WG_GREATER | WG_EQUAL:
        return wg_is_unsigned(in) ? quick->less_unsigned : quick->less;
    case WG_GREATER:
    case WG_LESS | WG_EQUAL:
        return wg_is_unsigned(in) ? quick->greater_unsigned : quick->greater;
    default:
        return quick->compare;
    }
}

/* A fixed count that moves one word of the pair alone is a plain shift. */
static const WgHandler *shift_form(const WgQuickHandlers *quick, const WgInstruction *in) {
    const bool is_left = wg_flag(in, WG_FLAG_LEFT);
    if (has_signs(in)) {
        return NULL;
    }
    if (in->sources[1].kind != WG_IMMEDIATE || in->sources[1].value >= 32 ||
        is_left == wg_flag(in, WG_FLAG_HIGH)) {
        return quick->funnel_shift;
    }
    return is_left              ? quick->shift_left
           : wg_is_unsigned(in) ? quick->shift_right_unsigned
                                : quick->shift_right;
}

static const WgHandler *integer_form(const WgQuickHandlers *quick, const WgInstruction *in) {
    switch (in->opcode) {
    case EITHER_PIPE(VIADD):
        return wg_type_bits(in->modifiers.types[0]) == 32 && in->modifiers.flags == 0
                   ? sum_form(in, quick->add, quick->add_fully, NULL)
                   : NULL;
    case WG_OP_IADD:
    case EITHER_PIPE(IADD3):
        return sum_form(in, quick->add, quick->add_fully, quick->add_carrying);
    case EITHER_PIPE(IMAD):
        return product_form(quick, in);
    case EITHER_PIPE(LEA):
        return sum_form(in, wg_flag(in, WG_FLAG_HIGH) ? quick->shift_add_fully : quick->shift_add,
                        quick->shift_add_fully,
                        wg_flag(in, WG_FLAG_HIGH) ? NULL : quick->shift_add_carrying);
    default:
        break;
    }
    switch (has_signs(in) ? WG_OP_NOP : in->opcode) {
    case EITHER_PIPE(MOV):
        return quick->move;
    case EITHER_PIPE(SEL):
        return quick->select;
    case EITHER_PIPE(ISETP):
        return comparison_form(quick, in);
    case EITHER_PIPE(LOP3):
        return quick->logic;
    default:
        return NULL;
    }
}

static const WgHandler *float_form(const WgQuickHandlers *quick, const WgInstruction *in) {
    if (in->modifiers.flags != 0 || in->modifiers.rounding != WG_ROUND_NEAREST ||
        in->modifiers.number != 0) {
        return NULL;
    }
    switch (in->opcode) {
    case WG_OP_FADD:
        return quick->float_add;
    case WG_OP_FMUL:
        return quick->float_multiply;
    case WG_OP_FFMA:
        return has_signs(in) ? quick->float_fma_with_signs : quick->float_fma;
    case WG_OP_FSETP:
        return quick->float_compare;
    case WG_OP_FSEL:
        return has_signs(in) ? NULL : quick->select;
    default:
        return NULL;
    }
}

static WgHandler arithmetic_handler(const WgQuickHandlers *quick, const WgInstruction *in) {
    uint32_t shape = 0;
    for (uint32_t source = 0; source < 3; source++) {
        shape |= (uint32_t)(in->sources[source].kind == WG_REGISTER) << source;
    }
    const bool shifts = in->opcode == WG_OP_SHF || in->opcode == WG_OP_USHF;
    const WgHandler *form = shifts             ? shift_form(quick, in)
                            : wg_is_64_bit(in) ? NULL
                                               : integer_form(quick, in);
    form = form != NULL ? form : float_form(quick, in);
    return form != NULL && (in->destination.kind != WG_UNIFORM || shape == 0) ? form[shape] : NULL;
}

static bool is_whole_words(const WgInstruction *in) {
    return in->system.bytes == 4 || in->system.bytes == 8 || in->system.bytes == 16;
}

static WgHandler system_handler(const WgQuickHandlers *quick, const WgInstruction *in) {
    const WgAddressOperand *address = &in->address;
    if (in->opcode == WG_OP_LDC || in->opcode == WG_OP_LDCU || in->opcode == WG_OP_ULDC) {
        const uint32_t offset = (uint32_t)address->offset;
        const bool is_fixed =
            address->lane_base.kind == WG_IMMEDIATE && address->uniform_base.kind == WG_IMMEDIATE;
        return is_fixed && address->bank == 0 && is_whole_words(in) && in->system.bytes <= 8 &&
                       offset % in->system.bytes == 0 && offset < WG_LATEST_PARAMETERS
                   ? quick->read_parameter
                   : NULL;
    }
    if (in->opcode == WG_OP_BAR) {
        return in->sources[0].kind == WG_IMMEDIATE && in->sources[1].kind == WG_IMMEDIATE &&
                       !has_signs(in) && in->condition_count == 0 && !wg_flag(in, WG_FLAG_ARRIVE) &&
                       in->modifiers.function != WG_FUNCTION_AND
                   ? quick->barrier
                   : NULL;
    }
    return wg_is_plain_branch(in) ? quick->branch : NULL;
}

static WgShortcut shortcut_of(const WgInstruction *in) {
    const bool loads = in->opcode == WG_OP_LDS || in->opcode == WG_OP_LDG;
    const bool stores = in->opcode == WG_OP_STS || in->opcode == WG_OP_STG;
    if (!is_whole_words(in) || !(stores || (loads && in->destination.kind == WG_REGISTER))) {
        return WG_SHORTCUT_NONE;
    }
    if (in->pipe == WG_PIPE_MEMORY) {
        return in->address.wide ? WG_SHORTCUT_NONE
               : loads          ? WG_SHORTCUT_SHARED_LOAD
                                : WG_SHORTCUT_SHARED_STORE;
    }
    if (!in->address.wide || in->address.lane_base.kind != WG_REGISTER ||
        (in->system.flags & WG_SYSTEM_STRONG) != 0) {
        return WG_SHORTCUT_NONE;
    }
    return loads ? WG_SHORTCUT_GLOBAL_LOAD : WG_SHORTCUT_GLOBAL_STORE;
}

void wg_quicken(WgInstruction *in, WgVectors vectors) {
    if (vectors == WG_VECTORS_PORTABLE) {
        return;
    }
    const WgQuickHandlers *quick = vectors == WG_VECTORS_AVX2 ? &wg_quick_avx2 : &wg_quick_avx512;
    const WgHandler handler =
        in->opcode < WG_OP_S2R ? arithmetic_handler(quick, in) : system_handler(quick, in);
    in->handler = handler != NULL ? handler : in->handler;
    in->shortcut = (uint8_t)shortcut_of(in);
}
