/* How many blocks of a kernel an SM holds at once, with the hardware's rounding. */
#ifndef WG_API_OCCUPANCY_H
#define WG_API_OCCUPANCY_H

#include "sim/api/machine.h"

enum { WG_MAX_THREAD_REGISTERS = 255 };

#define WG_LIMITS(X)           \
    X(WARPS, "warps")          \
    X(BLOCKS, "blocks")        \
    X(REGISTERS, "registers")  \
    X(SHARED, "shared_memory") \
    X(BARRIERS, "barriers")

#define WG_LIMIT_ID(id, name) WG_LIMIT_##id,
typedef enum { WG_LIMITS(WG_LIMIT_ID) WG_LIMIT_COUNT } WgLimit;
#undef WG_LIMIT_ID

typedef struct {
    uint32_t threads;
    uint32_t registers;    /* of each thread */
    uint32_t shared_bytes; /* static and dynamic, without the reserved part */
    uint32_t barriers;
} WgBlockNeeds;

typedef struct {
    uint32_t blocks_per_sm;
    WgLimit limited_by;                     /* the first of the tightest limits */
    uint32_t blocks_within[WG_LIMIT_COUNT]; /* what each limit alone allows; UINT32_MAX for any */
    uint32_t warps_per_block;
    uint32_t rows_per_warp;          /* register rows, rounded up */
    uint32_t shared_bytes_per_block; /* with the reserved part, rounded up */
} WgOccupancy;

const char *wg_limit_name(WgLimit limit);

/* Fills `occupancy` in any case. If not one block fits, it fails and says what to change. */
WgStatus wg_occupancy(const WgMachine *machine, WgBlockNeeds needs, WgOccupancy *occupancy,
                      WgError *error);

#endif
