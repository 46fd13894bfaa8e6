#include "sim/isa/listing_data.h"

#include <stdlib.h>

/* No section is larger than a GPU's memory. */
#define LARGEST_NUMBER (UINT64_C(1) << 40)

static WgStatus read_numbers(char *text, uint64_t *numbers, size_t count, WgError *error) {
    for (size_t i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtoull(text, &end, 10);
        WG_REQUIRE(end != text && (numbers[i] < LARGEST_NUMBER || -numbers[i] < LARGEST_NUMBER),
                   error, "expected %zu numbers after the name", count);
        text = end;
    }
    return WG_OK;
}

static WgStatus check_range(const WgListing *listing, uint64_t offset, uint64_t size,
                            WgError *error) {
    WG_REQUIRE(listing->section_count > 0, error, "expected .wg.data before this");
    const uint64_t room = listing->sections[listing->section_count - 1].size;
    WG_REQUIRE(size <= room && offset <= room - size, error, "this lies outside its section");
    return WG_OK;
}

static WgStatus parse_section(WgListing *listing, char *text, WgError *error) {
    uint64_t size;
    WG_TRY(read_numbers(wg_split(text, " "), &size, 1, error));
    WG_REQUIRE(size > 0 && size < LARGEST_NUMBER, error, "a section cannot have that size");
    WgDataSection *all = wg_grow(listing->sections, listing->section_count, sizeof *all);
    if (all == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    listing->sections = all;
    all[listing->section_count++] = (WgDataSection){text, size, NULL};
    return WG_OK;
}

static uint32_t digit_value(char digit) {
    return (uint32_t)(digit <= '9' ? digit - '0' : digit - 'a' + 10);
}

static WgStatus parse_bytes(WgListing *listing, char *text, WgError *error) {
    const char *digits = wg_split(text, " ");
    const size_t count = strspn(digits, "0123456789abcdef") / 2;
    uint64_t offset;
    WG_TRY(read_numbers(text, &offset, 1, error));
    WG_TRY(check_range(listing, offset, count, error));
    WG_REQUIRE(digits[2 * count] == '\0', error, "expected pairs of hexadecimal digits");
    WgDataSection *section = &listing->sections[listing->section_count - 1];
    if (section->bytes == NULL && (section->bytes = calloc(section->size, 1)) == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < count; i++) {
        section->bytes[offset + i] =
            (uint8_t)(digit_value(digits[2 * i]) << 4 | digit_value(digits[2 * i + 1]));
    }
    return WG_OK;
}

static WgStatus parse_symbol(WgListing *listing, char *text, WgError *error) {
    uint64_t numbers[3];
    WG_TRY(read_numbers(wg_split(text, " "), numbers, WG_COUNT(numbers), error));
    WG_TRY(check_range(listing, numbers[0], numbers[1], error));
    WgDataSymbol *all = wg_grow(listing->symbols, listing->symbol_count, sizeof *all);
    if (all == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    listing->symbols = all;
    all[listing->symbol_count++] =
        (WgDataSymbol){text, listing->section_count - 1, numbers[0], numbers[1], numbers[2] != 0};
    return WG_OK;
}

static WgStatus parse_relocation(WgListing *listing, char *text, WgError *error) {
    uint64_t numbers[2];
    WG_TRY(read_numbers(wg_split(text, " "), numbers, WG_COUNT(numbers), error));
    WG_TRY(check_range(listing, numbers[0], sizeof(WgAddress), error));
    WgRelocation *all = wg_grow(listing->relocations, listing->relocation_count, sizeof *all);
    if (all == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    listing->relocations = all;
    all[listing->relocation_count++] =
        (WgRelocation){text, listing->section_count - 1, numbers[0], numbers[1]};
    return WG_OK;
}

static WgStatus parse_source(WgListing *listing, char *text, WgError *error) {
    uint64_t size;
    const char *name = wg_split(text, " ");
    WG_TRY(read_numbers(text, &size, 1, error));
    WG_REQUIRE(size < INT32_MAX, error, "a source file cannot have that size");
    WgSourceFile *all = wg_grow(listing->sources, listing->source_count, sizeof *all);
    if (all == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    listing->sources = all;
    WgSourceFile *source = &all[listing->source_count++];
    *source = (WgSourceFile){.name = name, .text = calloc(size + 2, 1), .room = size + 1};
    return source->text != NULL ? WG_OK : WG_OUT_OF_MEMORY(error);
}

static WgStatus parse_source_line(WgListing *listing, char *text, WgError *error) {
    WG_REQUIRE(listing->source_count > 0, error, "expected .wg.source before this");
    WgSourceFile *source = &listing->sources[listing->source_count - 1];
    const size_t length = strlen(text);
    WG_REQUIRE(length < source->room - source->length, error, "the source passes its size");
    memcpy(source->text + source->length, text, length);
    source->length += length;
    source->text[source->length++] = '\n';
    return WG_OK;
}

WgStatus wg_listing_parse_data(WgListing *listing, char *text, WgError *error) {
    static const struct {
        const char *word;
        WgStatus (*parse)(WgListing *, char *, WgError *);
    } lines[] = {{"data ", parse_section},  {"bytes ", parse_bytes},
                 {"symbol ", parse_symbol}, {"address ", parse_relocation},
                 {"source ", parse_source}, {"text ", parse_source_line}};
    for (size_t i = 0; i < WG_COUNT(lines); i++) {
        char *rest = wg_after(text, lines[i].word);
        if (rest != NULL) {
            return lines[i].parse(listing, rest, error);
        }
    }
    return WG_OK;
}

void wg_listing_free_data(WgListing *listing) {
    for (size_t i = 0; i < listing->section_count; i++) {
        free(listing->sections[i].bytes);
    }
    for (size_t i = 0; i < listing->source_count; i++) {
        free(listing->sources[i].text);
    }
    free(listing->sections);
    free(listing->symbols);
    free(listing->relocations);
    free(listing->sources);
}

const WgDataSymbol *wg_listing_symbol(const WgListing *listing, const char *name, size_t length) {
    for (size_t i = 0; i < listing->symbol_count; i++) {
        if (wg_is_named(listing->symbols[i].name, name, length)) {
            return &listing->symbols[i];
        }
    }
    return NULL;
}
