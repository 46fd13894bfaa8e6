/* Binds a table of function pointers to a shared library that is opened at run time. */
#ifndef WG_DRIVER_LIBRARY_H
#define WG_DRIVER_LIBRARY_H

#include <stddef.h>

typedef struct {
    const char *name;
    size_t offset; /* of its pointer in the table */
} WgSymbol;

/* NULL if it cannot be opened. It is never closed, since NVIDIA's libraries leave threads. */
void *wg_library_open(const char *name);

/* Returns the first symbol that is missing, or NULL. */
const char *wg_library_bind(void *library, const WgSymbol *symbols, size_t count, void *table);

#endif
