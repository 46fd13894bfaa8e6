/* What the host that runs the model has to offer. */
#ifndef WG_API_HOST_H
#define WG_API_HOST_H

#include <stddef.h>
#include <stdint.h>

enum { WG_HOST_LINE_BYTES = 64 }; /* of its caches */

/* Has the host fetch some bytes into its cache. Without the empty statement, GCC drops the calls of
 * a function that does nothing else. */
static inline void wg_prefetch(const void *bytes, size_t size) {
#pragma GCC unroll 16
    for (size_t at = 0; at < size; at += WG_HOST_LINE_BYTES) {
        __builtin_prefetch((const uint8_t *)bytes + at);
    }
    __asm__ volatile("");
}

/* The same for what is not needed yet, and so is to stay out of the smallest cache. */
static inline void wg_approach(const void *bytes, size_t size) {
#pragma GCC unroll 16
    for (size_t at = 0; at < size; at += WG_HOST_LINE_BYTES) {
        __builtin_prefetch((const uint8_t *)bytes + at, 0, 2);
    }
    __asm__ volatile("");
}

/* The same for one line that is about to change, and that another core may hold. */
static inline void wg_prefetch_to_write(const void *bytes) {
#ifdef __x86_64__
    __asm__ volatile("prefetchw (%0)" : : "r"(bytes));
#else
    __builtin_prefetch(bytes, 1);
#endif
}

/* The cores that this process may use, within its affinity and its container's quota. */
uint32_t wg_host_cores(void);

/* Zeroed memory that starts a page and costs nothing until it is touched; NULL if there is none. */
void *wg_host_map(size_t size);
void wg_host_unmap(void *bytes, size_t size);

/* Makes such memory as it was when it was mapped. */
void wg_host_wipe(void *bytes, size_t size);

#endif
