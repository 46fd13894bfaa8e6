#include "sim/isa/arithmetic_form.h"

#include "sim/isa/narrow_float.h"
#include "sim/isa/opcodes.h"

/* The rows that are no arithmetic all follow those that are. */
static bool is_arithmetic(const WgInstruction *in) {
    return in->opcode < WG_ARITHMETIC_OPCODE_COUNT;
}

static bool takes(const WgInstruction *in, char kind) {
    return strchr(wg_opcodes[in->opcode].operands, kind) != NULL;
}

/* What a conversion's words name, where they name only one of its two types or neither. */
typedef enum { NO_CONVERSION, TO_FLOAT, TO_INTEGER, IN_PLACE, TO_HALF } Conversion;

static Conversion conversion_of(const WgInstruction *in) {
    switch (in->opcode) {
    case WG_OP_I2F:
    case WG_OP_I2FP:
    case WG_OP_UI2F:
    case WG_OP_UI2FP:
        return TO_FLOAT;
    case WG_OP_F2I:
    case WG_OP_F2IP:
    case WG_OP_UF2I:
    case WG_OP_UF2IP:
        return TO_INTEGER;
    case WG_OP_F2FP:
    case WG_OP_UF2FP:
        return TO_HALF;
    default:
        return takes(in, 'e') ? IN_PLACE : NO_CONVERSION;
    }
}

static uint32_t words_of(WgType type) {
    return wg_type_bits(type) == 64 ? 2 : 1;
}

uint32_t wg_source_words(const WgInstruction *in, uint32_t source) {
    if (in->opcode == WG_OP_IMAD || in->opcode == WG_OP_UIMAD) {
        return source == 2 && (in->modifiers.flags & (WG_FLAG_WIDE | WG_FLAG_HIGH)) != 0 ? 2 : 1;
    }
    if (conversion_of(in) != NO_CONVERSION) {
        return words_of(in->modifiers.types[1]);
    }
    return takes(in, 'g') ? 2 : takes(in, 'q') ? words_of(in->modifiers.types[0]) : 1;
}

uint32_t wg_arithmetic_result_words(const WgInstruction *in) {
    if (conversion_of(in) != NO_CONVERSION || (takes(in, 'q') && in->opcode != WG_OP_MATCH)) {
        return words_of(in->modifiers.types[0]);
    }
    return takes(in, 'g') || (in->modifiers.flags & WG_FLAG_WIDE) != 0 ? 2 : 1;
}

static void complete_types(Conversion conversion, uint8_t types[2]) {
    if (conversion == TO_FLOAT || conversion == TO_INTEGER) {
        uint8_t real = WG_TYPE_F32, whole = WG_TYPE_S32;
        for (uint32_t i = 0; i < 2 && types[i] != WG_TYPE_DEFAULT; i++) {
            *(wg_type_is_float(types[i]) ? &real : &whole) = types[i];
        }
        types[0] = conversion == TO_FLOAT ? real : whole;
        types[1] = conversion == TO_FLOAT ? whole : real;
        return;
    }
    if (types[0] == WG_TYPE_DEFAULT) {
        types[0] = conversion == TO_HALF ? WG_TYPE_F16 : WG_TYPE_F32;
    }
    if (types[1] == WG_TYPE_DEFAULT) {
        types[1] = conversion == TO_HALF ? WG_TYPE_F32 : types[0];
    }
}

static bool is_unsettled(const WgOperand *operand) {
    return operand->part == WG_PART_DOUBLE || operand->part == WG_PART_ENCODED;
}

/* An immediate's bits in a type. A NaN's are those of the encoding, from bit `shift`. */
static uint64_t encode(const WgOperand *operand, WgType type, uint32_t shift) {
    const uint64_t bits = (uint64_t)operand->upper << 32 | operand->value;
    if (operand->part == WG_PART_ENCODED) {
        return type == WG_TYPE_F64 ? bits << 32 : bits >> shift;
    }
    return type == WG_TYPE_F64
               ? bits
               : wg_narrow_from_double(wg_format_of(type), wg_double_of(bits), WG_ROUND_NEAREST);
}

static void settle_immediates(WgInstruction *in) {
    const bool upper_only = in->modifiers.function == WG_FUNCTION_RCP_UPPER ||
                            in->modifiers.function == WG_FUNCTION_RSQ_UPPER;
    for (WgOperand *source = in->sources; source < in->sources + in->source_count; source++) {
        if (is_unsettled(source)) {
            const uint64_t bits = upper_only ? encode(source, WG_TYPE_F64, 0) >> 32
                                             : encode(source, in->modifiers.types[1], 0);
            *source = (WgOperand){.value = (uint32_t)bits, .upper = (uint32_t)(bits >> 32)};
        }
    }
}

/* An immediate pair of halves is written as two operands, the upper first. */
static WgStatus join_halves(WgInstruction *in, WgError *error) {
    const WgType type = in->modifiers.types[0] == WG_TYPE_BF16 ? WG_TYPE_BF16 : WG_TYPE_F16;
    for (uint32_t i = 0; i < in->source_count; i++) {
        WgOperand *pair = &in->sources[i];
        if (is_unsettled(pair)) {
            const bool has_two = i + 1 < in->source_count && is_unsettled(&pair[1]);
            WG_REQUIRE(has_two || in->modifiers.types[0] == WG_TYPE_F32, error,
                       "half of an immediate is missing");
            const uint64_t low = encode(&pair[has_two], type, 0) & 0xffff;
            pair[0] = (WgOperand){.value = (uint32_t)(encode(pair, type, 16) << 16 | low)};
            if (has_two) {
                memmove(&pair[1], &pair[2], (in->source_count - i - 2) * sizeof *pair);
                in->sources[--in->source_count] = (WgOperand){0};
            }
        }
    }
    const uint32_t wanted = in->opcode == WG_OP_HFMA2 ? 3 : 2;
    WG_REQUIRE(in->source_count == wanted, error, "it takes %u sources", wanted);
    return WG_OK;
}

/* A move of all the predicates leaves out its mask, which is its last source. */
static void complete_mask(WgInstruction *in) {
    if (in->source_count < 3) {
        in->sources[2] = (WgOperand){.value = 0xff};
        in->source_count = 3;
    }
}

static WgStatus check_form(const WgInstruction *in, WgError *error) {
    const WgModifiers *modifiers = &in->modifiers;
    switch (in->opcode) {
    case WG_OP_IMNMX:
    case WG_OP_UIMNMX:
        WG_REQUIRE(in->predicate_results[0] % WG_UP0 == WG_PT &&
                       in->predicate_results[1] % WG_UP0 == WG_PT &&
                       in->conditions[1].index % WG_UP0 == WG_PT && in->conditions[1].invert,
                   error, "the model does not know what its further predicates mean");
        break;
    case WG_OP_MUFU:
    case WG_OP_F2FP:
    case WG_OP_UF2FP:
    case WG_OP_SHFL:
    case WG_OP_MATCH:
        WG_REQUIRE(modifiers->function != WG_FUNCTION_NONE, error, "a modifier is missing");
        break;
    default:
        break;
    }
    for (uint32_t i = 0; i < in->source_count && takes(in, 'q'); i++) {
        const WgOperand *source = &in->sources[i];
        const bool fits =
            source->upper == 0 || (source->upper == UINT32_MAX && source->value >> 31);
        WG_REQUIRE(fits || wg_source_words(in, i) == 2, error, "an immediate is too wide");
    }
    return WG_OK;
}

WgStatus wg_arithmetic_finish(WgInstruction *in, WgError *error) {
    if (!is_arithmetic(in)) {
        return WG_OK;
    }
    if (takes(in, 'r')) {
        complete_mask(in);
    }
    if (takes(in, 'h')) {
        return join_halves(in, error);
    }
    if (conversion_of(in) != NO_CONVERSION) {
        complete_types(conversion_of(in), in->modifiers.types);
        settle_immediates(in);
    }
    return check_form(in, error);
}
