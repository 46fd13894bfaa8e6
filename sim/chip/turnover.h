/* Blocks that end, and those that the GigaThread engine starts in their room. */
#ifndef WG_CHIP_TURNOVER_H
#define WG_CHIP_TURNOVER_H

#include "sim/chip/run.h"

/* Offers the chip's room to each grid that has become the first in line. */
void wg_start_waves(WgRun *run, uint64_t cycle);

/* Replaces the blocks that ended before `until`, in time order. Returns the next end that is
 * already known, or UINT64_MAX. */
uint64_t wg_replace_blocks(WgRun *run, uint64_t until);

/* Does the same. But where one grid's blocks only take each other's room, it just names the heirs,
 * and leaves the rest to each SM's call of wg_hand_down. */
void wg_begin_replacing_blocks(WgRun *run, uint64_t until);
void wg_hand_down(WgRun *run, uint32_t sm);

#endif
