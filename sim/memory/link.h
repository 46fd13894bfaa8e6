/* Anything that serves work at a fixed rate, first come first served: a port, a slice, a channel.
 *
 * A request books every link on its path at the moment that it is sent, and waits for the slowest.
 * Bookings then always come in time order, and each link's rate holds exactly. */
#ifndef WG_MEMORY_LINK_H
#define WG_MEMORY_LINK_H

#include <stdint.h>

typedef struct {
    double cycles_per_unit;
    double free_at;
} WgLink;

static inline WgLink wg_link_of_rate(double units_per_cycle) {
    return (WgLink){.cycles_per_unit = 1.0 / units_per_cycle};
}

/* One of `count` equal links that together move `gigabytes_per_second`. Its unit is a byte. */
static inline WgLink wg_link_share(double gigabytes_per_second, uint32_t clock_mhz,
                                   uint32_t count) {
    return wg_link_of_rate(gigabytes_per_second * 1000.0 / clock_mhz / count);
}

/* Returns the cycle in which the work starts. */
static inline uint64_t wg_link_book(WgLink *link, uint64_t now, uint32_t units) {
    const double start = link->free_at > (double)now ? link->free_at : (double)now;
    link->free_at = start + units * link->cycles_per_unit;
    return (uint64_t)(int64_t)start;
}

#endif
