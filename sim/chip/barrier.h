/* A block's barriers. They count warps, and a warp that has exited is no longer waited for. */
#ifndef WG_CHIP_BARRIER_H
#define WG_CHIP_BARRIER_H

#include "sim/isa/instruction.h"

typedef struct {
    uint32_t arrived;
    uint32_t expected; /* 0 for every live warp */
    uint64_t waiting;  /* a set of warp slots */
} WgBarrier;

typedef struct {
    uint32_t live_warps;
    WgBarrier barriers[WG_BLOCK_BARRIERS];
} WgBlockBarriers;

/* Both return the set of warp slots that may now go on. `waiting` is the arriving warp's bit, or 0
 * if it does not wait. */
uint64_t wg_barrier_arrive(WgBlockBarriers *block, uint32_t id, uint32_t expected_warps,
                           uint64_t waiting);
uint64_t wg_barrier_exit(WgBlockBarriers *block);

#endif
