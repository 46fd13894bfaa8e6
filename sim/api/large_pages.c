#define _DEFAULT_SOURCE /* for madvise */

#include "sim/api/large_pages.h"

#include <sys/mman.h>
#include <unistd.h>

static size_t way_to_large_page(const void *bytes) {
    return (0 - (uintptr_t)bytes) % WG_LARGE_PAGE_BYTES;
}

void *wg_large_map(size_t size) {
    if (size < WG_LARGE_PAGE_BYTES) {
        return wg_host_map(size);
    }
    const size_t kept = wg_round_up(size, (uint64_t)sysconf(_SC_PAGESIZE));
    uint8_t *bytes = wg_host_map(kept + WG_LARGE_PAGE_BYTES);
    if (bytes == NULL) {
        return NULL;
    }
    const size_t before = way_to_large_page(bytes);
    wg_host_unmap(before > 0 ? bytes : NULL, before);
    wg_host_unmap(bytes + before + kept, WG_LARGE_PAGE_BYTES - before);
    return bytes + before;
}

void wg_large_expect_use(void *bytes, size_t size) {
    const size_t before = WG_MIN(way_to_large_page(bytes), size);
    const size_t whole = (size - before) / WG_LARGE_PAGE_BYTES * WG_LARGE_PAGE_BYTES;
    if (whole > 0) {
#ifdef MADV_HUGEPAGE
        (void)madvise((uint8_t *)bytes + before, whole, MADV_HUGEPAGE); /* it is only advice */
#endif
    }
}
