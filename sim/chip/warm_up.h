/* Since an SM last ran, the others have pushed it out of the host's cache. Asking for all that it
 * will need at once lets those misses overlap. */
#ifndef WG_CHIP_WARM_UP_H
#define WG_CHIP_WARM_UP_H

#include "sim/chip/sm.h"

/* For the cycles before `until`. */
void wg_warm_up(const WgSm *sm, uint64_t until);

/* For the answers to the first `count` requests in its L1's queue. */
void wg_warm_up_for_answers(const WgSm *sm, uint32_t count);

/* For recording the block at `place`, and giving its room to another. The second reads what the
 * first fetches. */
void wg_warm_up_for_block(const WgSm *sm, uint32_t place);
void wg_warm_up_for_retirement(const WgSm *sm, uint32_t place);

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

WG_INLINE void wg_prefetch_coming_rows(const WgResidentWarp *warp) {
    WG_FOR_BITS_IN(row, warp->code[warp->state.pc].coming_rows) {
        wg_prefetch(warp->state.registers[row], sizeof(WgRow));
    }
}

#endif
