#include "sim/chip/barrier.h"

static uint64_t open_if_complete(WgBarrier *barrier, uint32_t live_warps) {
    const uint64_t waiting = barrier->waiting;
    if (barrier->arrived < (barrier->expected != 0 ? barrier->expected : live_warps)) {
        return 0;
    }
    *barrier = (WgBarrier){0};
    return waiting;
}

uint64_t wg_barrier_arrive(WgBlockBarriers *block, uint32_t id, uint32_t expected_warps,
                           uint64_t waiting) {
    WgBarrier *barrier = &block->barriers[id];
    barrier->arrived++;
    barrier->expected = expected_warps;
    barrier->waiting |= waiting;
    return open_if_complete(barrier, block->live_warps);
}

uint64_t wg_barrier_exit(WgBlockBarriers *block) {
    uint64_t released = 0;
    block->live_warps--;
    for (uint32_t id = 0; id < WG_BLOCK_BARRIERS; id++) {
        if (block->barriers[id].arrived != 0) {
            released |= open_if_complete(&block->barriers[id], block->live_warps);
        }
    }
    return released;
}
