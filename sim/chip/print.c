#include "sim/chip/print.h"

#include "sim/chip/locate.h"

#include <stdlib.h>
#include <string.h>

enum { SPECIFICATION_SIZE = 64, WIDEST_FIELD = 1 << 16 };

typedef struct {
    WgThread thread;
    WgAddress next;
    int32_t count; /* -1 once one was out of reach */
} Arguments;

char *wg_thread_string(WgThread thread, WgAddress address, size_t longest) {
    char *text = NULL;
    for (size_t length = 0;; length++) {
        char *grown = wg_grow(text, length, 1);
        text = grown != NULL ? grown : text;
        if (grown == NULL ||
            (length < longest && !wg_thread_read(thread.sm, thread.warp, thread.lane,
                                                 address + length, 1, &text[length]))) {
            free(text);
            return NULL;
        }
        if (text[length] == '\0') {
            return text;
        }
    }
}

/* Each argument lies at its natural alignment. */
static uint64_t take(Arguments *arguments, uint32_t size) {
    const WgThread thread = arguments->thread;
    const WgAddress address = wg_round_up(arguments->next, size);
    uint64_t value = 0;
    const bool reached = wg_thread_read(thread.sm, thread.warp, thread.lane, address, size, &value);
    arguments->next = address + size;
    arguments->count = reached && arguments->count >= 0 ? arguments->count + 1 : -1;
    return value;
}

/* A width or a precision; `absent` if the format has none here. */
static int32_t read_field(const char **format, Arguments *arguments, int32_t absent) {
    char *end;
    int64_t value = absent;
    if (**format == '*') {
        value = (int32_t)take(arguments, 4);
        ++*format;
    } else if (**format >= '0' && **format <= '9') {
        value = strtoll(*format, &end, 10);
        *format = end;
    }
    return (int32_t)WG_MAX(-WIDEST_FIELD, WG_MIN(value, WIDEST_FIELD));
}

/* The bytes of an integer, from the letters before its conversion. */
static uint32_t read_length(const char **format) {
    const char *letters = *format;
    *format += strspn(letters, "hlLzjt");
    return *format == letters ? 4 : letters[0] != 'h' ? 8 : letters[1] == 'h' ? 1 : 2;
}

static uint64_t take_integer(Arguments *arguments, uint32_t bytes, bool is_signed) {
    const uint64_t sign = UINT64_C(1) << (8 * bytes - 1);
    const uint64_t value = take(arguments, WG_MAX(bytes, 4)) & (2 * sign - 1);
    return is_signed ? (value ^ sign) - sign : value;
}

static void print_string(FILE *out, const char *form, int32_t width, int32_t precision,
                         Arguments *arguments) {
    const WgAddress address = take(arguments, 8);
    char *text = address != 0 ? wg_thread_string(arguments->thread, address,
                                                 precision < 0 ? SIZE_MAX : (size_t)precision)
                              : NULL;
    fprintf(out, form, width, precision, text != NULL ? text : "(null)");
    arguments->count = address != 0 && text == NULL ? -1 : arguments->count;
    free(text);
}

/* Prints the conversion at `start`, and returns what follows it. */
static const char *convert(FILE *out, const char *start, Arguments *arguments) {
    const int32_t flags = (int32_t)WG_MIN(strspn(start + 1, "#0- +"), SPECIFICATION_SIZE / 2);
    const char *at = start + 1 + flags;
    const int32_t width = read_field(&at, arguments, 0);
    const int32_t precision = *at == '.' ? (at++, read_field(&at, arguments, 0)) : -1;
    const uint32_t bytes = read_length(&at);
    const char kind = *at;
    const bool is_integer = kind != '\0' && strchr("diouxX", kind) != NULL;
    char form[SPECIFICATION_SIZE];
    snprintf(form, sizeof form, "%%%.*s*.*%s%c", flags, start + 1, is_integer ? "j" : "", kind);
    if (is_integer) {
        fprintf(out, form, width, precision,
                (uintmax_t)take_integer(arguments, bytes, kind == 'd' || kind == 'i'));
    } else if (kind != '\0' && strchr("eEfFgGaA", kind) != NULL) {
        const uint64_t bits = take(arguments, 8);
        double value;
        memcpy(&value, &bits, sizeof value);
        fprintf(out, form, width, precision, value);
    } else if (kind == 'c') {
        fprintf(out, form, width, -1, (int32_t)take(arguments, 4));
    } else if (kind == 'p') {
        fprintf(out, form, width, -1, (void *)(uintptr_t)take(arguments, 8));
    } else if (kind == 's') {
        print_string(out, form, width, precision, arguments);
    } else if (kind == '%') {
        fputc('%', out);
    } else {
        fwrite(start, 1, (size_t)(at - start) + (kind != '\0'), out);
    }
    return at + (kind != '\0');
}

int32_t wg_thread_print(FILE *out, WgThread thread, const char *format, WgAddress arguments) {
    Arguments rest = {thread, arguments, 0};
    while (*format != '\0') {
        if (*format == '%') {
            format = convert(out, format, &rest);
        } else {
            fputc(*format++, out);
        }
    }
    return rest.count;
}
