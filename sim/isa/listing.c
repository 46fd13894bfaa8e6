#include "sim/isa/listing.h"

#include "sim/isa/instruction.h"
#include "sim/isa/listing_data.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    WgListing *listing;
    WgKernelListing *kernel; /* whose code is being read; NULL between kernels */
    const char *file;
    uint32_t line;
    bool awaits_high_word;
} Parser;

const WgKernelListing *wg_listing_function(const WgListing *listing, const char *name,
                                           size_t length) {
    for (size_t i = 0; i < listing->kernel_count; i++) {
        if (wg_is_named(listing->kernels[i].name, name, length)) {
            return &listing->kernels[i];
        }
    }
    return NULL;
}

const WgLabel *wg_listing_label(const WgKernelListing *function, const char *name, size_t length) {
    size_t low = 0, high = function->label_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (strncmp(function->labels[middle].name, name, length) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < function->label_count && wg_is_named(function->labels[low].name, name, length)
               ? &function->labels[low]
               : NULL;
}

static int compare_labels(const void *left, const void *right) {
    return strcmp(((const WgLabel *)left)->name, ((const WgLabel *)right)->name);
}

static WgStatus parse_kernel_fields(WgKernelListing *kernel, char *text, WgError *error) {
    const struct {
        const char *prefix;
        uint32_t *value;
    } fields[] = {{"registers=", &kernel->registers},
                  {" shared=", &kernel->shared_bytes},
                  {" stack=", &kernel->stack_bytes},
                  {" barriers=", &kernel->barriers},
                  {" parameters=", &kernel->parameter_bytes},
                  {" max_threads=", &kernel->max_threads},
                  {" cluster=", &kernel->cluster.x},
                  {",", &kernel->cluster.y},
                  {",", &kernel->cluster.z}};
    for (size_t i = 0; i < WG_COUNT(fields); i++) {
        const char *digits = wg_after(text, fields[i].prefix);
        const uint64_t value = digits == NULL ? 0 : strtoull(digits, &text, 10);
        if (digits == NULL || text == digits || value > INT32_MAX) {
            return WG_FAIL(error, WG_BAD_INPUT, "expected '%s' and a number", fields[i].prefix);
        }
        *fields[i].value = (uint32_t)value;
    }
    return WG_OK;
}

/* NULL if out of memory. */
static WgKernelListing *add_function(WgListing *listing, const char *name) {
    WgKernelListing *all = wg_grow(listing->kernels, listing->kernel_count, sizeof *all);
    if (all == NULL) {
        return NULL;
    }
    listing->kernels = all;
    all[listing->kernel_count].name = name;
    return &all[listing->kernel_count++];
}

static WgStatus parse_kernel(Parser *parser, char *text, WgError *error) {
    WgKernelListing *kernel = add_function(parser->listing, text);
    parser->kernel = NULL;
    if (kernel == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    kernel->is_kernel = true;
    return parse_kernel_fields(kernel, wg_split(text, " "), error);
}

static WgStatus parse_encoding(char *text, uint64_t *word, WgError *error) {
    char *digits = strstr(text, "/* 0x"), *end = NULL;
    if (digits != NULL) {
        *word = strtoull(digits + 3, &end, 16);
    }
    if (end == NULL || wg_after(end, " */") == NULL) {
        return WG_FAIL(error, WG_BAD_INPUT, "expected a word of the instruction's encoding");
    }
    return WG_OK;
}

static WgStatus parse_instruction(Parser *parser, char *text, WgError *error) {
    WgKernelListing *kernel = parser->kernel;
    char *end;
    const uint64_t address = strtoull(text, &end, 16);
    char *code = wg_after(end, "*/");
    if (code == NULL || address != kernel->line_count * WG_INSTRUCTION_BYTES) {
        return WG_FAIL(error, WG_BAD_INPUT, "expected the instruction at address %04zx",
                       kernel->line_count * WG_INSTRUCTION_BYTES);
    }
    WgCodeLine *lines = wg_grow(kernel->lines, kernel->line_count, sizeof *lines);
    if (lines == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    kernel->lines = lines;
    WgCodeLine *line = &lines[kernel->line_count++];
    code += strspn(code, " \t");
    char *comment = wg_split(code, ";");
    for (size_t length = strlen(code); length > 0 && code[length - 1] == ' '; length--) {
        code[length - 1] = '\0';
    }
    *line = (WgCodeLine){.text = code, .file = parser->file, .line = parser->line};
    parser->awaits_high_word = true;
    return parse_encoding(comment, &line->encoding[0], error);
}

static WgStatus parse_label(WgKernelListing *kernel, char *text, WgError *error) {
    WgLabel *labels = wg_grow(kernel->labels, kernel->label_count, sizeof *labels);
    if (labels == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    kernel->labels = labels;
    wg_split(text, ":");
    labels[kernel->label_count++] = (WgLabel){text, (uint32_t)kernel->line_count};
    return WG_OK;
}

static void parse_source_position(Parser *parser, char *text) {
    const char *number = wg_after(wg_split(text, "\""), ", line ");
    parser->file = text;
    parser->line = number == NULL ? 0 : (uint32_t)strtoul(number, NULL, 10);
}

static WgStatus parse_section(Parser *parser, char *text, WgError *error) {
    WgListing *listing = parser->listing;
    char *name = wg_after(text + strspn(text, " \t"), ".text.");
    parser->kernel = NULL;
    if (name == NULL) {
        return WG_OK;
    }
    wg_split(name, ",");
    const WgKernelListing *known = wg_listing_function(listing, name, strlen(name));
    /* nvdisasm does not repeat the position where a kernel starts on the line that came last. */
    parser->file = known != NULL ? parser->file : NULL;
    parser->kernel =
        known != NULL ? &listing->kernels[known - listing->kernels] : add_function(listing, name);
    return parser->kernel != NULL ? WG_OK : WG_OUT_OF_MEMORY(error);
}

static WgStatus parse_code(Parser *parser, char *text, WgError *error) {
    WgKernelListing *kernel = parser->kernel;
    char *address = wg_after(text, "/*"), *position = wg_after(text, "//## File \"");
    if (address != NULL) {
        return parse_instruction(parser, address, error);
    }
    if (position != NULL) {
        parse_source_position(parser, position);
    } else if (text[0] != '\0' && text[strlen(text) - 1] == ':') {
        return parse_label(kernel, text, error);
    } else if (text[0] != '\0' && text[0] != '.' && wg_after(text, "//") == NULL) {
        return WG_FAIL(error, WG_BAD_INPUT, "'%s' is not an instruction or a label", text);
    }
    return WG_OK;
}

static WgStatus parse_line(Parser *parser, char *text, WgError *error) {
    char *kernel = wg_after(text, ".wg.kernel "), *section = wg_after(text, ".section");
    if (parser->awaits_high_word) {
        parser->awaits_high_word = false;
        WgCodeLine *line = &parser->kernel->lines[parser->kernel->line_count - 1];
        return parse_encoding(text, &line->encoding[1], error);
    }
    if (kernel != NULL) {
        return parse_kernel(parser, kernel, error);
    }
    if (wg_after(text, ".wg.") != NULL) {
        return wg_listing_parse_data(parser->listing, wg_after(text, ".wg."), error);
    }
    if (section != NULL && (*section == ' ' || *section == '\t')) {
        return parse_section(parser, section, error);
    }
    return parser->kernel == NULL ? WG_OK : parse_code(parser, text, error);
}

WgStatus wg_listing_parse(WgListing *listing, const char *text, WgError *error) {
    *listing = (WgListing){.text = strdup(text)};
    if (listing->text == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    char *next = wg_split(listing->text, "\n");
    listing->architecture = wg_after(listing->text, ".wg.listing 1 ");
    if (listing->architecture == NULL) {
        return WG_FAIL(error, WG_BAD_INPUT,
                       "this is not a version 1 listing; make listings writes one");
    }
    Parser parser = {.listing = listing};
    for (uint32_t number = 2; *next != '\0' || parser.awaits_high_word; number++) {
        char *line = next + strspn(next, " \t");
        next = wg_split(line, "\n");
        const WgStatus status = parse_line(&parser, line, error);
        if (status != WG_OK) {
            wg_error_prefix(error, "line %u of the listing", number);
            return status;
        }
    }
    for (size_t i = 0; i < listing->kernel_count; i++) {
        WgKernelListing *function = &listing->kernels[i];
        if (function->label_count > 1) {
            qsort(function->labels, function->label_count, sizeof(WgLabel), compare_labels);
        }
    }
    return WG_OK;
}

void wg_listing_free(WgListing *listing) {
    for (size_t i = 0; i < listing->kernel_count; i++) {
        free(listing->kernels[i].lines);
        free(listing->kernels[i].labels);
    }
    wg_listing_free_data(listing);
    free(listing->kernels);
    free(listing->text);
    *listing = (WgListing){0};
}

WgStatus wg_listing_find(const WgListing *listing, const char *name, const WgKernelListing **kernel,
                         WgError *error) {
    *kernel = wg_listing_function(listing, name, strlen(name));
    if (*kernel == NULL || !(*kernel)->is_kernel || (*kernel)->line_count == 0) {
        return WG_FAIL_AS(error, WG_BAD_INPUT, WG_CAUSE_NO_SYMBOL,
                          "the module has no code for a kernel '%s'; give its symbol's name", name);
    }
    return WG_OK;
}

uint64_t wg_code_hash(const WgKernelListing *kernel) {
    uint64_t hash = WG_HASH_SEED;
    for (size_t i = 0; i < kernel->line_count; i++) {
        hash = wg_hash(hash, kernel->lines[i].encoding, sizeof kernel->lines[i].encoding);
    }
    return hash;
}

void wg_describe_line(const WgKernelListing *kernel, uint32_t index, char *text, size_t size) {
    const WgCodeLine *line = &kernel->lines[index];
    if (line->file == NULL) {
        snprintf(text, size, "address %04x (%s)", index * WG_INSTRUCTION_BYTES, line->text);
    } else {
        snprintf(text, size, "%s:%u (%s)", line->file, line->line, line->text);
    }
}
