/* Global memory: the device's allocations and their bytes. It knows nothing of time. */
#ifndef WG_MEMORY_SPACE_H
#define WG_MEMORY_SPACE_H

#include "sim/api/device.h"

/* An allocation's bytes run on far enough for an aligned access that starts within it. */
enum { WG_WIDEST_ACCESS = 16 };

typedef enum {
    WG_BACKING_DEVICE,
    WG_BACKING_SHARED,   /* which the host reaches at the same address, if that was free */
    WG_BACKING_BORROWED, /* the host's own memory */
    WG_BACKING_INTERNAL, /* the driver's, which has addresses of its own and takes no capacity */
} WgBacking;

typedef struct {
    uint32_t gpu, context;
    uint32_t holding; /* its row in the ledger, counted from 1; 0 for none */
    bool is_pinned;   /* it lies in the host */
} WgOwner;

typedef struct {
    WgAddress base;
    uint64_t size;
    uint8_t *bytes;
    WgBacking backing;
    WgOwner owner;
    bool is_eager; /* it has asked for large pages */
} WgAllocation;

/* Zeroed but for its capacity, it is empty. */
typedef struct {
    uint64_t capacity, used;
    WgAddress end, internal_end; /* of the highest allocations so far; addresses are never reused */
    WgOwner owner;               /* of what is allocated next */
    size_t count;
    WgAllocation *allocations; /* by address */
} WgSpaceMap;

/* New memory reads as 0. A non-zero *address asks for that address. */
WgStatus wg_space_allocate(WgSpaceMap *space, WgBacking backing, uint64_t size, WgAddress *address,
                           WgError *error);
WgStatus wg_space_borrow(WgSpaceMap *space, void *host, uint64_t size, WgAddress *address,
                         WgError *error);
WgStatus wg_space_release(WgSpaceMap *space, WgAddress address, WgError *error);
void wg_space_free(WgSpaceMap *space);

/* The last allocation that starts at or before `address`, or NULL. */
const WgAllocation *wg_space_nearest(const WgSpaceMap *space, WgAddress address);

static inline bool wg_allocation_holds(const WgAllocation *allocation, WgAddress address,
                                       uint64_t size) {
    return allocation != NULL && size <= allocation->size &&
           address - allocation->base <= allocation->size - size;
}

/* The host bytes of a range that lies within one allocation, or NULL. */
uint8_t *wg_space_bytes(const WgSpaceMap *space, WgAddress address, uint64_t size);

#endif
