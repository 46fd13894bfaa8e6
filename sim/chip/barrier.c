#include "sim/chip/barrier.h"

uint64_t wg_barrier_exit(WgBlockBarriers *block) {
    uint64_t released = 0;
    block->live_warps--;
    WG_FOR_BITS_IN(id, block->reached) {
        released |= wg_barrier_open_if_complete(block, id);
    }
    return released;
}
