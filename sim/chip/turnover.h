/* Blocks that end, and those that the GigaThread engine starts in their room. */
#ifndef WG_CHIP_TURNOVER_H
#define WG_CHIP_TURNOVER_H

#include "sim/chip/run.h"

/* Offers the chip's room to each grid that has become the first in line. */
void wg_start_waves(WgRun *run, uint64_t cycle);

/* Replaces the blocks that ended before `until`, in time order. Returns the next end that is
 * already known, or UINT64_MAX. */
uint64_t wg_replace_blocks(WgRun *run, uint64_t until);

#endif
