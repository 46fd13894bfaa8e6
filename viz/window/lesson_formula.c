#include "viz/window/lesson_formula.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    WgFigureScope scope;
    const char *next;
    WgError *error;
} Reader;

static char peek(Reader *reader) {
    reader->next += strspn(reader->next, " ");
    return *reader->next;
}

static bool drop_prefix(const char **name, const char *prefix) {
    const bool has_prefix = strncmp(*name, prefix, strlen(prefix)) == 0;
    *name += has_prefix ? strlen(prefix) : 0;
    return has_prefix;
}

static WgStatus resolve(const Reader *reader, const char *name, WgQuantity *quantity) {
    bool is_before = drop_prefix(&name, "before.");
    const bool is_measured = drop_prefix(&name, "measured.");
    is_before |= drop_prefix(&name, "before.");
    WG_REQUIRE(!is_before || reader->scope.before != NULL, reader->error,
               "before.%s is the question's figure, so only an [answer] can quote it", name);
    WG_REQUIRE(!is_measured || reader->scope.allows_measured, reader->error,
               "not every run has a measurement; quote measured.%s under \"measured =\"", name);
    return wg_look_up_figure(is_before ? reader->scope.before : reader->scope.now, is_measured,
                             name, quantity, reader->error);
}

static WgStatus read_operand(Reader *reader, WgQuantity *quantity) {
    if (isdigit((uint8_t)peek(reader))) {
        char *end = NULL;
        const double value = strtod(reader->next, &end);
        const bool is_share = *end == '%';
        *quantity = is_share
                        ? (WgQuantity){value / 100, WG_AS_SHARE}
                        : (WgQuantity){value, value == floor(value) ? WG_AS_COUNT : WG_AS_REAL};
        reader->next = end + is_share;
        return WG_OK;
    }
    char name[WG_NAME_SIZE];
    size_t length = 0;
    for (; length + 1 < sizeof name; length++) {
        const uint8_t letter = (uint8_t)reader->next[length];
        if (!isalnum(letter) && letter != '_' && letter != '.') {
            break;
        }
        name[length] = (char)tolower(letter);
    }
    name[length] = '\0';
    WG_REQUIRE(length > 0, reader->error, "expected a figure or a number at \"%.20s\"",
               reader->next);
    reader->next += length;
    return resolve(reader, name, quantity);
}

/* A time or size keeps its unit when it is scaled. Any other quotient is a plain number. */
static WgQuantity combine(WgQuantity a, char sign, WgQuantity b) {
    const WgNotation wider = WG_MAX(a.notation, b.notation);
    switch (sign) {
    case '+':
        return (WgQuantity){a.value + b.value, wider};
    case '-':
        return (WgQuantity){a.value - b.value, wider};
    case '*':
        return (WgQuantity){a.value * b.value, wider};
    default:
        if (a.notation >= WG_AS_TIME && b.notation < WG_AS_TIME) {
            return (WgQuantity){a.value / b.value, a.notation};
        }
        return (WgQuantity){a.value / b.value,
                            b.notation == WG_AS_TIME ? WG_AS_FACTOR : WG_AS_REAL};
    }
}

static WgStatus read_chain(Reader *reader, const char *signs,
                           WgStatus (*read_part)(Reader *, WgQuantity *), WgQuantity *result) {
    WG_TRY(read_part(reader, result));
    while (peek(reader) != '\0' && strchr(signs, peek(reader)) != NULL) {
        const char sign = *reader->next++;
        WgQuantity part;
        WG_TRY(read_part(reader, &part));
        *result = combine(*result, sign, part);
    }
    return WG_OK;
}

static WgStatus read_product(Reader *reader, WgQuantity *result) {
    return read_chain(reader, "*/", read_operand, result);
}

static WgStatus read_formula(Reader *reader, WgQuantity *result) {
    return read_chain(reader, "+-", read_product, result);
}

WgStatus wg_fill_in(WgFigureScope scope, const char *text, char *filled, size_t size,
                    WgError *error) {
    Reader reader = {scope, text, error};
    filled[0] = '\0';
    while (*reader.next != '\0') {
        size_t plain = 1;
        const char *start = reader.next;
        WgText value = {""};
        if (strncmp(start, "{{", 2) == 0 || strncmp(start, "}}", 2) == 0) {
            reader.next += 2;
        } else if (*start == '{') {
            WgQuantity quantity;
            reader.next++;
            WG_TRY(read_formula(&reader, &quantity));
            WG_REQUIRE(peek(&reader) == '}', error,
                       "\"%.24s\" lacks its }; write {{ for a brace that starts no figure", start);
            reader.next++;
            plain = 0;
            value = wg_say_quantity(quantity);
        } else {
            plain += strcspn(start + 1, "{}");
            reader.next += plain;
        }
        const size_t used = strlen(filled);
        snprintf(filled + used, size - used, "%.*s%s", (int)plain, start, value.text);
    }
    return WG_OK;
}

WgStatus wg_judge_claim(WgFigureScope scope, const char *claim, WgVerdict *verdict,
                        WgError *error) {
    Reader reader = {scope, claim, error};
    WgQuantity left, right;
    WG_TRY(read_formula(&reader, &left));
    const char sign = peek(&reader);
    WG_REQUIRE(sign == '<' || sign == '>' || sign == '=', error,
               "expected <, > or = between two formulas, as in \"lanes < 20\"");
    reader.next++;
    WG_TRY(read_formula(&reader, &right));
    WG_REQUIRE(peek(&reader) == '\0', error, "\"%.20s\" follows the claim; give one claim a line",
               reader.next);
    const bool holds = sign == '<'   ? left.value < right.value
                       : sign == '>' ? left.value > right.value
                                     : fabs(left.value - right.value) <= 1e-9 * fabs(right.value);
    *verdict = isnan(left.value) || isnan(right.value) ? WG_CLAIM_UNKNOWN
               : holds                                 ? WG_CLAIM_HOLDS
                                                       : WG_CLAIM_FAILS;
    return WG_OK;
}
