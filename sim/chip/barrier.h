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
    uint32_t reached; /* the set of barriers at which a warp has arrived */
    WgBarrier barriers[WG_BLOCK_BARRIERS];
} WgBlockBarriers;

static inline uint64_t wg_barrier_open_if_complete(WgBlockBarriers *block, uint32_t id) {
    WgBarrier *barrier = &block->barriers[id];
    const uint64_t waiting = barrier->waiting;
    if (barrier->arrived < (barrier->expected != 0 ? barrier->expected : block->live_warps)) {
        return 0;
    }
    *barrier = (WgBarrier){0};
    block->reached &= ~(1U << id);
    return waiting;
}

/* Both return the set of warp slots that may now go on. `waiting` is the arriving warp's bit, or 0
 * if it does not wait. */
static inline uint64_t wg_barrier_arrive(WgBlockBarriers *block, uint32_t id,
                                         uint32_t expected_warps, uint64_t waiting) {
    WgBarrier *barrier = &block->barriers[id];
    barrier->arrived++;
    barrier->expected = expected_warps;
    barrier->waiting |= waiting;
    block->reached |= 1U << id;
    return wg_barrier_open_if_complete(block, id);
}

uint64_t wg_barrier_exit(WgBlockBarriers *block);

#endif
