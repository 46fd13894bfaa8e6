/* Since an SM last ran, the others have pushed it out of the host's cache. Asking for all that it
 * will need at once lets those misses overlap. */
#ifndef WG_CHIP_WARM_UP_H
#define WG_CHIP_WARM_UP_H

#include "sim/chip/sm.h"

/* For the cycles before `until`. */
void wg_warm_up(const WgSm *sm, uint64_t until);

/* What each issue of a warp uses, but for its registers. */
WG_INLINE void wg_prefetch_warp(const WgResidentWarp *warp) {
    wg_prefetch(warp->boards.clear_at, offsetof(WgResidentWarp, state.uniforms[16]) -
                                           offsetof(WgResidentWarp, boards.clear_at));
}

WG_INLINE void wg_prefetch_coming_rows(const WgResidentWarp *warp) {
    WG_FOR_BITS_IN(row, warp->code[warp->state.pc].coming_rows) {
        wg_prefetch(warp->state.registers[row], sizeof(WgRow));
    }
}

#endif
