/* Where a functional run's short blocks live and end.
 *
 * A chip's warps and registers take far more than the host's cache, and many blocks end within
 * their first round. So an SM whose blocks are all new runs that round in a room that belongs to
 * the host's thread, and a few more while it posts no mail and cannot poll. Only the warps that
 * outlast those move to the SM's own. */
#ifndef WG_CHIP_WORKBENCH_H
#define WG_CHIP_WORKBENCH_H

#include "sim/chip/sm.h"

/* Runs a round of an SM, or those few. `bench` has wg_sm_warp_bytes, which mean nothing between
 * calls. */
void wg_run_round(WgSm *sm, const WgSmLoops *loops, void *bench, uint32_t instructions);

#endif
