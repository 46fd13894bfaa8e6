/* The parts of the listing parser that read a module's data and source files. */
#ifndef WG_ISA_LISTING_DATA_H
#define WG_ISA_LISTING_DATA_H

#include "sim/isa/listing.h"

#include <string.h>

/* Reads what follows ".wg." on a line. Lines that are not about data or source are left alone. */
WgStatus wg_listing_parse_data(WgListing *listing, char *text, WgError *error);
void wg_listing_free_data(WgListing *listing);

static inline char *wg_after(char *text, const char *prefix) {
    const size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

/* Terminates `text` at the first of `stops`, and returns what follows. */
static inline char *wg_split(char *text, const char *stops) {
    char *end = text + strcspn(text, stops);
    if (*end != '\0') {
        *end++ = '\0';
    }
    return end;
}

static inline bool wg_is_named(const char *whole, const char *name, size_t length) {
    return strncmp(whole, name, length) == 0 && whole[length] == '\0';
}

#endif
