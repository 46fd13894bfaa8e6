/* Taking an operand's text apart. */
#ifndef WG_ISA_TEXT_H
#define WG_ISA_TEXT_H

#include <ctype.h>
#include <locale.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static inline bool wg_skip_prefix(const char **text, const char *prefix) {
    const size_t length = strlen(prefix);
    const bool found = strncmp(*text, prefix, length) == 0;
    *text += found ? length : 0;
    return found;
}

static inline bool wg_cut_suffix(char *text, const char *suffix) {
    const size_t length = strlen(text), suffix_length = strlen(suffix);
    const bool found =
        length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
    text[found ? length - suffix_length : length] = '\0';
    return found;
}

static inline bool wg_parse_index(const char *text, const char *prefix, uint32_t count,
                                  uint8_t *index) {
    if (!wg_skip_prefix(&text, prefix) || !isdigit((unsigned char)text[0])) {
        return false;
    }
    char *end;
    const uint64_t number = strtoull(text, &end, 10);
    *index = (uint8_t)number;
    return *end == '\0' && number < count;
}

static inline bool wg_parse_integer(const char *text, uint32_t *value) {
    char *end;
    const int64_t number = strtoll(text, &end, 0);
    *value = (uint32_t)number;
    return end != text && *end == '\0' && number >= INT32_MIN && number <= UINT32_MAX;
}

/* With a decimal point, whatever locale the program that hosts the model has chosen. */
static inline bool wg_parse_decimal(const char *text, double *value) {
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (plain == (locale_t)0) {
        return false;
    }
    const locale_t chosen = uselocale(plain);
    char *end;
    *value = strtod(text, &end);
    uselocale(chosen);
    freelocale(plain);
    return end != text && *end == '\0' && !isnan(*value);
}

#endif
