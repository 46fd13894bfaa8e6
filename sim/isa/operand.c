#include "sim/isa/operand.h"

#include "sim/api/base.h"
#include "sim/isa/narrow_float.h"
#include "sim/isa/text.h"

#include <errno.h>

enum { LANE_REGISTERS = 255 };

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

bool wg_parse_predicate(const char *text, WgPredicate *predicate) {
    const bool invert = wg_skip_prefix(&text, "!"), uniform = wg_skip_prefix(&text, "U");
    uint8_t index = WG_PT;
    if (strcmp(text, "PT") != 0 && !wg_parse_index(text, "P", WG_PT, &index)) {
        return false;
    }
    *predicate = (WgPredicate){(uint8_t)(index + (uniform ? WG_UP0 : 0)), invert};
    return true;
}

static bool parse_suffix(char kind, const char *suffix, WgOperand *operand) {
    static const struct {
        const char *suffix, *kinds;
        WgPart part;
    } table[] = {
        {"B1", "a", WG_PART_BYTE_1},       {"B2", "a", WG_PART_BYTE_2},
        {"B3", "a", WG_PART_BYTE_3},       {"H1", "ae", WG_PART_BYTE_2},
        {"24", "a", WG_PART_WHOLE},        {"28", "a", WG_PART_WHOLE},
        {"H0_H0", "h", WG_PART_LOW_TWICE}, {"H1_H1", "h", WG_PART_HIGH_TWICE},
        {"H0_NH1", "h", WG_PART_SWAPPED},  {"F32", "h", WG_PART_FLOAT_TWICE},
        {"SIGN", "j", WG_PART_SIGN},
    };
    for (size_t i = 0; i < WG_COUNT(table); i++) {
        if (strcmp(suffix, table[i].suffix) == 0) {
            operand->part = (uint8_t)table[i].part;
            return strchr(table[i].kinds, kind) != NULL;
        }
    }
    operand->reuse = true;
    return strcmp(suffix, "reuse") == 0;
}

static bool is_real(char kind) {
    return strchr("fghe", kind) != NULL;
}

/* A register with its signs and suffixes. The closing bar may stand before or after those. */
static bool parse_marked_register(char kind, const char *text, WgOperand *operand) {
    char copy[WG_OPERAND_TEXT_SIZE], *rest;
    const bool negate = wg_skip_prefix(&text, "-"), invert = wg_skip_prefix(&text, "~");
    const bool absolute = wg_skip_prefix(&text, "|");
    wg_copy_text(copy, sizeof copy, text);
    char *bar = strchr(copy, '|');
    if (bar != NULL) {
        memmove(bar, bar + 1, strlen(bar));
    }
    const char *name = strtok_r(copy, ".", &rest);
    if (absolute != (bar != NULL) || name == NULL || !wg_parse_register(name, operand)) {
        return false;
    }
    operand->negate = negate;
    operand->invert = invert;
    operand->absolute = absolute;
    bool known = is_real(kind) ? !invert : !absolute;
    for (const char *suffix; known && (suffix = strtok_r(NULL, ".", &rest)) != NULL;) {
        known = parse_suffix(kind, suffix, operand);
    }
    return known;
}

static WgOperand immediate(uint64_t bits, WgPart part) {
    return (WgOperand){.kind = WG_IMMEDIATE,
                       .part = (uint8_t)part,
                       .value = (uint32_t)bits,
                       .upper = (uint32_t)(bits >> 32)};
}

static bool parse_real(char kind, const char *text, uint32_t encoded, WgOperand *operand) {
    if (strstr(text, "NAN") != NULL) {
        *operand = kind == 'g' ? immediate((uint64_t)encoded << 32, WG_PART_WHOLE)
                               : immediate(encoded, kind == 'f' ? WG_PART_WHOLE : WG_PART_ENCODED);
        return true;
    }
    double value;
    if (!wg_parse_decimal(text, &value)) {
        return false;
    }
    *operand = kind == 'f' ? immediate(wg_bits_of_float((float)value), WG_PART_WHOLE)
                           : immediate(wg_bits_of_double(value),
                                       kind == 'g' ? WG_PART_WHOLE : WG_PART_DOUBLE);
    return true;
}

static bool parse_whole_number(char kind, const char *text, WgOperand *operand) {
    char *end;
    uint32_t narrow;
    errno = 0;
    *operand = immediate(strtoull(text, &end, 0), WG_PART_WHOLE);
    return kind == 'q' ? end != text && *end == '\0' && errno == 0
                       : wg_parse_integer(text, &narrow);
}

static bool parse_truth(const char *text, WgOperand *operand) {
    WgPredicate predicate;
    if (wg_parse_predicate(text, &predicate)) {
        *operand = (WgOperand){
            .part = WG_PART_PREDICATE, .index = predicate.index, .invert = predicate.invert};
        return true;
    }
    return parse_marked_register('j', text, operand) && operand->part == WG_PART_SIGN;
}

bool wg_parse_source(char kind, const char *text, const uint64_t encoding[2], uint32_t position,
                     WgOperand *operand) {
    (void)position;
    if (kind == 'j') {
        return parse_truth(text, operand);
    }
    if (kind == 'r') {
        *operand = immediate(wg_skip_prefix(&text, "U") ? WG_UP0 : 0, WG_PART_WHOLE);
        return strcmp(text, "PR") == 0;
    }
    if (parse_marked_register(kind, text, operand)) {
        return kind != 'n' || operand->kind == WG_IMMEDIATE;
    }
    return is_real(kind) ? parse_real(kind, text, (uint32_t)(encoding[0] >> 32), operand)
                         : parse_whole_number(kind, text, operand);
}
