/* Host memory for what is large. A host hands out each small page with a fault of its own, which
 * costs a short run more than all its instructions do. */
#ifndef WG_API_LARGE_PAGES_H
#define WG_API_LARGE_PAGES_H

#include "sim/api/base.h"
#include "sim/api/host.h"

enum { WG_LARGE_PAGE_BYTES = 2 << 20 };

/* A size of more than one large page, rounded up to whole ones. */
static inline size_t wg_large_size(size_t size) {
    return size < WG_LARGE_PAGE_BYTES ? size : wg_round_up(size, WG_LARGE_PAGE_BYTES);
}

/* As wg_host_map, but what can fill a large page starts one. Give it back with wg_host_unmap. */
void *wg_large_map(size_t size);

/* Asks for large pages, where they fit within bytes of which most will be touched. */
void wg_large_expect_use(void *bytes, size_t size);

#endif
