/* Since an SM last ran, the others have pushed it out of the host's cache. Asking for all that it
 * will need lets those misses overlap: with each other, and with the run of the SM before it. */
#ifndef WG_CHIP_WARM_UP_H
#define WG_CHIP_WARM_UP_H

#include "sim/chip/sm.h"

/* For an SM's cycles before `until`. It starts with the rest zeroed. */
struct WgWarmUp {
    const WgSm *sm; /* NULL once it is over */
    uint64_t until;
    uint32_t steps;
    uint32_t places;                    /* the set of blocks that are left */
    uint64_t unseen, unread, accessing; /* those of slots: their warps, registers and data */
};

/* Each step asks for a little, and reads only what earlier ones have asked for. */
void wg_warm_up_step(WgWarmUp *warm_up);
void wg_warm_up_finish(WgWarmUp *warm_up);

/* For the answers to the first `count` requests in its L1's queue. */
void wg_warm_up_for_answers(const WgSm *sm, uint32_t count);

/* For giving the room of the block at `place` to another. */
void wg_warm_up_for_block(const WgSm *sm, uint32_t place);

/* For a warp's next instruction, a global access with a shortcut: what its outer lanes reach. */
void wg_warm_up_for_access(const WgSm *sm, const WgResidentWarp *warp, const WgInstruction *next);

/* What each issue of a warp uses, but for its registers. */
WG_INLINE void wg_prefetch_warp(const WgResidentWarp *warp) {
    wg_prefetch(warp->boards.clear_at, offsetof(WgResidentWarp, state.uniforms[16]) -
                                           offsetof(WgResidentWarp, boards.clear_at));
}

/* A chip's registers are far more than the host's cache holds, and other warps issue meanwhile. */
WG_INLINE void wg_prefetch_operands(const WgResidentWarp *warp, const WgInstruction *next) {
#pragma GCC unroll 4
    for (uint32_t i = 0; i < WG_HINTED_ROWS; i++) {
        wg_prefetch((const uint8_t *)warp->state.registers + next->rows[i], sizeof(WgRow));
    }
}

#endif
