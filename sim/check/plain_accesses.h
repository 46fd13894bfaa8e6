/* The usual loads and stores: of memory that is in bounds, after all earlier accesses that could
 * conflict. They need only their stamps, and get them a run of neighbouring lanes at a time. */
#ifndef WG_CHECK_PLAIN_ACCESSES_H
#define WG_CHECK_PLAIN_ACCESSES_H

#include "sim/check/state.h"

typedef struct {
    WgSpace space;
    uint32_t bytes; /* of each lane */
    WgStamp stamp;  /* of lane 0. A store's releases nothing. */
    const uint64_t *addresses;
    const WgRow *values; /* of a store, if its stamp has them */
} WgPlainAccess;

/* Stamps lanes in order, and returns those from the first that needs a closer look. */
uint32_t wg_pass_plain_lanes(WgCheckedWarp *warp, const WgPlainAccess *access, uint32_t lanes);

#endif
