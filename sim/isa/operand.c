#include "sim/isa/operand.h"

#include "sim/api/base.h"
#include "sim/isa/text.h"

#include <math.h>

enum { LANE_REGISTERS = 255 };

typedef enum { AS_INTEGER, AS_FLOAT16, AS_FLOAT32, AS_FLOAT64 } NumberForm;

static uint32_t half_bits(double value) {
    const double magnitude = fabs(value);
    const uint32_t sign = signbit(value) ? 0x8000 : 0;
    if (magnitude >= 65520.0) {
        return sign | 0x7c00;
    }
    const int32_t exponent = magnitude < 0x1p-14 ? -14 : ilogb(magnitude);
    const uint32_t mantissa = (uint32_t)nearbyint(ldexp(magnitude, 10 - exponent));
    return sign | (((uint32_t)(exponent + 14) << 10) + mantissa);
}

static bool parse_real(const char *text, NumberForm form, uint32_t encoded, uint32_t *bits) {
    if (strstr(text, "NAN") != NULL) {
        *bits = encoded;
        return true;
    }
    char *end;
    const double value = strtod(text, &end);
    if (end == text || *end != '\0' || isnan(value)) {
        return false;
    }
    if (form == AS_FLOAT16) {
        *bits = half_bits(value);
    } else if (form == AS_FLOAT32) {
        const float narrow = (float)value;
        memcpy(bits, &narrow, sizeof narrow);
    } else {
        uint64_t wide;
        memcpy(&wide, &value, sizeof wide);
        *bits = (uint32_t)(wide >> 32);
    }
    return true;
}

bool wg_parse_register(const char *text, WgOperand *operand) {
    *operand = (WgOperand){.kind = WG_IMMEDIATE};
    if (strcmp(text, "RZ") == 0 || strcmp(text, "URZ") == 0) {
        return true;
    }
    operand->kind = text[0] == 'U' ? WG_UNIFORM : WG_REGISTER;
    if (strcmp(text, WG_CONSTANT_REGISTER_NAME) == 0) {
        operand->index = WG_CONSTANT_REGISTER;
        return true;
    }
    return wg_parse_index(text, "R", LANE_REGISTERS, &operand->index) ||
           wg_parse_index(text, "UR", WG_UNIFORM_REGISTERS, &operand->index);
}

static bool parse_value(const char *text, NumberForm form, uint32_t encoded, WgOperand *operand) {
    char copy[WG_OPERAND_TEXT_SIZE];
    const char *name = text;
    const bool negate = wg_skip_prefix(&name, "-"), invert = wg_skip_prefix(&name, "~");
    const bool absolute = wg_skip_prefix(&name, "|");
    wg_copy_text(copy, sizeof copy, name);
    const bool reuse = wg_cut_suffix(copy, ".reuse");
    if (absolute == wg_cut_suffix(copy, "|") && wg_parse_register(copy, operand)) {
        operand->negate = negate;
        operand->invert = invert;
        operand->absolute = absolute;
        operand->reuse = reuse;
        return form == AS_INTEGER ? !absolute : !invert;
    }
    *operand = (WgOperand){.kind = WG_IMMEDIATE};
    return form == AS_INTEGER ? wg_parse_integer(text, &operand->value)
                              : parse_real(text, form, encoded, &operand->value);
}

bool wg_parse_predicate(const char *text, WgPredicate *predicate) {
    const bool invert = wg_skip_prefix(&text, "!"), uniform = wg_skip_prefix(&text, "U");
    uint8_t index = WG_PT;
    if (strcmp(text, "PT") != 0 && !wg_parse_index(text, "P", WG_PT, &index)) {
        return false;
    }
    *predicate = (WgPredicate){(uint8_t)(index + (uniform ? WG_UP0 : 0)), invert};
    return true;
}

bool wg_parse_source(char kind, const char *text, const uint64_t encoding[2], uint32_t position,
                     WgOperand *operand) {
    const uint32_t field = (uint32_t)(encoding[0] >> 32);
    switch (kind) {
    case 'f':
        return parse_value(text, AS_FLOAT32, field, operand);
    case 'g':
        return parse_value(text, AS_FLOAT64, field, operand);
    case 'h':
        return parse_value(text, AS_FLOAT16, position == 2 ? field >> 16 : field & 0xffff,
                           operand) &&
               operand->kind == WG_IMMEDIATE;
    case 'z':
        *operand = (WgOperand){.kind = WG_IMMEDIATE};
        return strcmp(text + (text[0] == '-'), "RZ") == 0;
    case 'n':
        return parse_value(text, AS_INTEGER, field, operand) && operand->kind == WG_IMMEDIATE;
    default:
        return parse_value(text, AS_INTEGER, field, operand);
    }
}
