#include "sim/isa/operand.h"

#include "sim/api/base.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LANE_REGISTERS = 255, OPERAND_SIZE = 96 };

static bool skip_prefix(const char **text, const char *prefix) {
    const size_t length = strlen(prefix);
    const bool found = strncmp(*text, prefix, length) == 0;
    *text += found ? length : 0;
    return found;
}

static bool cut_suffix(char *text, const char *suffix) {
    const size_t length = strlen(text), suffix_length = strlen(suffix);
    const bool found =
        length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
    text[found ? length - suffix_length : length] = '\0';
    return found;
}

static bool parse_index(const char *text, const char *prefix, uint32_t count, uint8_t *index) {
    if (!skip_prefix(&text, prefix) || !isdigit((unsigned char)text[0])) {
        return false;
    }
    char *end;
    const uint64_t number = strtoull(text, &end, 10);
    *index = (uint8_t)number;
    return *end == '\0' && number < count;
}

static bool parse_integer(const char *text, uint32_t *value) {
    char *end;
    const int64_t number = strtoll(text, &end, 0);
    *value = (uint32_t)number;
    return end != text && *end == '\0' && number >= INT32_MIN && number <= UINT32_MAX;
}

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

static bool parse_real(const char *text, WgNumberForm form, uint32_t encoded, uint32_t *bits) {
    if (strstr(text, "NAN") != NULL) {
        *bits = encoded;
        return true;
    }
    char *end;
    const double value = strtod(text, &end);
    if (end == text || *end != '\0' || isnan(value)) {
        return false;
    }
    if (form == WG_AS_FLOAT16) {
        *bits = half_bits(value);
    } else if (form == WG_AS_FLOAT32) {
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
    return parse_index(text, "R", LANE_REGISTERS, &operand->index) ||
           parse_index(text, "UR", WG_UNIFORM_REGISTERS, &operand->index);
}

bool wg_parse_source(const char *text, WgNumberForm form, uint32_t encoded, WgOperand *operand) {
    char copy[OPERAND_SIZE];
    const char *name = text;
    const bool negate = skip_prefix(&name, "-"), invert = skip_prefix(&name, "~");
    const bool absolute = skip_prefix(&name, "|");
    wg_copy_text(copy, sizeof copy, name);
    const bool reuse = cut_suffix(copy, ".reuse");
    if (absolute == cut_suffix(copy, "|") && wg_parse_register(copy, operand)) {
        operand->negate = negate;
        operand->invert = invert;
        operand->absolute = absolute;
        operand->reuse = reuse;
        return form == WG_AS_INTEGER ? !absolute : !invert;
    }
    *operand = (WgOperand){.kind = WG_IMMEDIATE};
    return form == WG_AS_INTEGER ? parse_integer(text, &operand->value)
                                 : parse_real(text, form, encoded, &operand->value);
}

bool wg_parse_predicate(const char *text, WgPredicate *predicate) {
    const bool invert = skip_prefix(&text, "!"), uniform = skip_prefix(&text, "U");
    uint8_t index = WG_PT;
    if (strcmp(text, "PT") != 0 && !parse_index(text, "P", WG_PT, &index)) {
        return false;
    }
    *predicate = (WgPredicate){(uint8_t)(index + (uniform ? WG_UP0 : 0)), invert};
    return true;
}

static bool parse_address_term(char *term, WgAddressOperand *address) {
    const bool wide = cut_suffix(term, ".64");
    WgOperand base;
    uint32_t offset;
    if (wg_parse_register(term, &base)) {
        if (base.kind == WG_REGISTER) {
            address->lane_base = base;
            address->wide = wide;
        } else if (base.kind == WG_UNIFORM) {
            address->uniform_base = base;
        }
        return true;
    }
    if (!parse_integer(term, &offset)) {
        return false;
    }
    address->offset = (int32_t)offset;
    return true;
}

static bool parse_bracketed_sum(const char *text, WgAddressOperand *address) {
    char copy[OPERAND_SIZE], *rest;
    wg_copy_text(copy, sizeof copy, text);
    *address = (WgAddressOperand){0};
    if (copy[0] != '[' || !cut_suffix(copy, "]")) {
        return false;
    }
    for (char *term = strtok_r(copy + 1, "+", &rest); term != NULL;
         term = strtok_r(NULL, "+", &rest)) {
        if (!parse_address_term(term, address)) {
            return false;
        }
    }
    return true;
}

bool wg_parse_address(const char *text, WgAddressOperand *address) {
    /* The descriptor carries only cache policy. */
    if (skip_prefix(&text, "desc[")) {
        text += strcspn(text, "[");
    }
    return parse_bracketed_sum(text, address);
}

bool wg_parse_constant(const char *text, WgAddressOperand *address) {
    return skip_prefix(&text, "c[0x0]") && parse_bracketed_sum(text, address);
}

bool wg_parse_special(const char *text, WgOperand *operand) {
#define NAME(id, name) name,
    static const char *const names[] = {WG_SPECIAL_REGISTERS(NAME)};
#undef NAME
    for (uint32_t special = 0; special < WG_SPECIAL_COUNT; special++) {
        if (strcmp(text, names[special]) == 0) {
            *operand = (WgOperand){.kind = WG_IMMEDIATE, .value = special};
            return true;
        }
    }
    return false;
}

bool wg_parse_convergence_barrier(const char *text, WgOperand *operand) {
    uint8_t index = 0;
    const bool parsed = parse_index(text, "B", WG_CONVERGENCE_BARRIERS, &index);
    *operand = (WgOperand){.kind = WG_IMMEDIATE, .value = index};
    return parsed;
}
