#include "viz/cli/kernel_argument.h"

#include "sim/api/file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define FORMS "write such as i32=7, f32=0.5, f32:1024 or f32:1024,seed=1,out=y.bin"
#define MAX_BUFFER_BYTES (UINT64_C(1) << 36)

struct ElementType {
    const char *name; /* its first letter is its kind */
    uint32_t size;
};

static const ElementType types[] = {{"i8", 1},  {"u8", 1},  {"i16", 2}, {"u16", 2}, {"i32", 4},
                                    {"u32", 4}, {"i64", 8}, {"u64", 8}, {"f32", 4}, {"f64", 8}};

static const ElementType *find_type(const char *name, size_t length) {
    for (size_t i = 0; i < WG_COUNT(types); i++) {
        if (strlen(types[i].name) == length && strncmp(types[i].name, name, length) == 0) {
            return &types[i];
        }
    }
    return NULL;
}

static void store_real(const ElementType *type, double value, void *element) {
    const float narrow = (float)value;
    memcpy(element, type->size == sizeof narrow ? (const void *)&narrow : &value, type->size);
}

/* Decimal, or hexadecimal after 0x. */
static bool read_whole(const char *text, uint64_t most, uint64_t *value) {
    char *end = NULL;
    errno = 0;
    *value = strtoull(text, &end, strncmp(text, "0x", 2) == 0 ? 16 : 10);
    return text[0] >= '0' && text[0] <= '9' && *end == '\0' && errno == 0 && *value <= most;
}

static bool read_scalar(const ElementType *type, const char *text, uint64_t *bits) {
    if (type->name[0] == 'f') {
        char *end = NULL;
        store_real(type, strtod(text, &end), bits);
        return end != text && *end == '\0';
    }
    const bool is_signed = type->name[0] == 'i';
    const bool is_negative = is_signed && text[0] == '-';
    const uint64_t most = UINT64_MAX >> (64 - 8 * type->size + is_signed);
    const bool fits = read_whole(text + is_negative, most + is_negative, bits);
    *bits = is_negative ? -*bits : *bits;
    return fits;
}

static WgStatus parse_bytes(KernelArgument *argument, const char *digits, WgError *error) {
    const size_t length = strlen(digits);
    WG_REQUIRE(length > 0 && length % 2 == 0 && strspn(digits, "0123456789abcdefABCDEF") == length,
               error, "give two hexadecimal digits for each byte");
    WG_TRY(wg_bytes_copy(&argument->content, digits, length / 2, error));
    for (size_t i = 0; i < length / 2; i++) {
        const char pair[] = {digits[2 * i], digits[2 * i + 1], '\0'};
        argument->content.data[i] = (char)strtoul(pair, NULL, 16);
    }
    return WG_OK;
}

/* Floats from 0 to 1, and integers of random bits. */
static void fill_seeded(KernelArgument *argument, uint64_t seed) {
    const ElementType *type = argument->type;
    for (size_t at = 0; at < argument->content.size; at += type->size) {
        const uint64_t bits = wg_random(&seed);
        if (type->name[0] == 'f') {
            store_real(type, (double)(bits >> 40) * 0x1p-24, argument->content.data + at);
        } else {
            memcpy(argument->content.data + at, &bits, type->size);
        }
    }
}

typedef struct {
    uint64_t count, seed; /* a count of 0 is the input file's */
    bool is_seeded;
    char input_path[WG_PATH_SIZE];
} Filling;

static const char *value_after(const char *part, const char *key) {
    return strncmp(part, key, strlen(key)) == 0 ? part + strlen(key) : NULL;
}

/* Only a comma before another part ends one, so that a path may hold commas. */
static size_t part_length(const char *text) {
    const char *comma = strchr(text, ',');
    while (comma != NULL && !value_after(comma, ",seed=") && !value_after(comma, ",in=") &&
           !value_after(comma, ",out=") && !value_after(comma, ",print,") &&
           strcmp(comma, ",print") != 0) {
        comma = strchr(comma + 1, ',');
    }
    return comma != NULL ? (size_t)(comma - text) : strlen(text);
}

static WgStatus take_part(KernelArgument *argument, Filling *filling, const char *part,
                          WgError *error) {
    if (strcmp(part, "print") == 0) {
        argument->is_printed = true;
    } else if (value_after(part, "seed=")) {
        filling->is_seeded = true;
        WG_REQUIRE(read_whole(value_after(part, "seed="), UINT64_MAX, &filling->seed), error,
                   "give a whole number as the seed");
    } else if (value_after(part, "in=")) {
        wg_copy_text(filling->input_path, WG_PATH_SIZE, value_after(part, "in="));
    } else if (value_after(part, "out=")) {
        wg_copy_text(argument->output_path, WG_PATH_SIZE, value_after(part, "out="));
        return wg_file_check_writable(argument->output_path, error);
    } else {
        WG_REQUIRE(read_whole(part, MAX_BUFFER_BYTES / argument->type->size, &filling->count),
                   error, "'%s' is no count of elements; " FORMS, part);
    }
    return WG_OK;
}

static WgStatus fill_buffer(KernelArgument *argument, const Filling *filling, WgError *error) {
    const uint32_t size = argument->type->size;
    WgBytes *content = &argument->content;
    if (filling->input_path[0] != '\0') {
        WG_REQUIRE(!filling->is_seeded, error, "give either seed= or in=");
        WG_TRY(wg_read_file(filling->input_path, content, error));
        WG_REQUIRE(content->size > 0 && content->size % size == 0 &&
                       (filling->count == 0 || content->size == filling->count * size),
                   error, "%s has %zu bytes; give a count and a type that fit it",
                   filling->input_path, content->size);
        return WG_OK;
    }
    WG_REQUIRE(filling->count > 0, error, "a buffer needs a count or an in= file; " FORMS);
    *content = (WgBytes){calloc(filling->count + 1, size), filling->count * size};
    if (content->data == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    if (filling->is_seeded) {
        fill_seeded(argument, filling->seed);
    }
    return WG_OK;
}

static WgStatus parse_buffer(KernelArgument *argument, const char *text, WgError *error) {
    argument->is_buffer = true;
    Filling filling = {0};
    while (*text != '\0') {
        const size_t length = part_length(text);
        char part[WG_PATH_SIZE];
        snprintf(part, sizeof part, "%.*s", (int)length, text);
        WG_TRY(take_part(argument, &filling, part, error));
        text += length + (text[length] == ',');
    }
    return fill_buffer(argument, &filling, error);
}

static WgStatus parse_word(KernelArgument *argument, const char *word, WgError *error) {
    if (value_after(word, "bytes=")) {
        return parse_bytes(argument, value_after(word, "bytes="), error);
    }
    const size_t length = strcspn(word, "=:");
    argument->type = find_type(word, length);
    WG_REQUIRE(argument->type != NULL && word[length] != '\0', error, FORMS);
    if (word[length] == ':') {
        return parse_buffer(argument, word + length + 1, error);
    }
    uint64_t bits = 0;
    WG_REQUIRE(read_scalar(argument->type, word + length + 1, &bits), error,
               "give a number that fits %s", argument->type->name);
    return wg_bytes_copy(&argument->content, &bits, argument->type->size, error);
}

WgStatus parse_kernel_argument(KernelArgument *argument, const char *word, WgError *error) {
    *argument = (KernelArgument){0};
    const WgStatus status = parse_word(argument, word, error);
    if (status != WG_OK) {
        wg_error_prefix(error, "cannot use the argument '%s'", word);
    }
    return status;
}

/* With enough digits to give the bits back. */
static void print_element(const ElementType *type, const void *element) {
    union {
        uint64_t whole;
        float narrow;
        double wide;
    } value = {0};
    memcpy(&value, element, type->size);
    const uint64_t sign = UINT64_C(1) << (8 * type->size - 1);
    if (type->name[0] == 'u') {
        printf("%" PRIu64, value.whole);
    } else if (type->name[0] == 'i') {
        printf("%" PRId64, (int64_t)((value.whole ^ sign) - sign));
    } else if (type->size == sizeof value.narrow) {
        printf("%.9g", (double)value.narrow);
    } else {
        printf("%.17g", value.wide);
    }
}

WgStatus deliver_buffer(const KernelArgument *argument, const void *content, WgError *error) {
    const size_t size = argument->content.size;
    for (size_t at = 0; argument->is_printed && at < size; at += argument->type->size) {
        print_element(argument->type, (const char *)content + at);
        putchar(at + argument->type->size < size ? ' ' : '\n');
    }
    return argument->output_path[0] != '\0'
               ? wg_write_file(argument->output_path, content, size, error)
               : WG_OK;
}
