/* Reads the PTX that a listing carries, as docs/listing.md describes it. */
#ifndef WG_WINDOW_PTX_H
#define WG_WINDOW_PTX_H

#include "sim/api/base.h"

typedef struct {
    const char *text; /* not terminated */
    size_t length;
    uint32_t source_line;
} WgPtxStatement;

/* Where the kernel's statements start; NULL if the listing has none for it. */
const char *wg_ptx_find(const char *listing, const char *kernel);

/* Reads the statement at *next, which may be NULL, and moves past it. False after the last. */
bool wg_ptx_next(const char **next, WgPtxStatement *statement);

#endif
