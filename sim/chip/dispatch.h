/* A grid's blocks coming and going: the GigaThread engine's choices, carried out on the SMs. */
#ifndef WG_CHIP_DISPATCH_H
#define WG_CHIP_DISPATCH_H

#include "sim/api/record.h"
#include "sim/chip/chip.h"

typedef struct {
    uint64_t cycle;
    uint32_t sm, place;
} WgBlockEnd;

typedef struct {
    WgChip *chip;
    const WgGrid *grid;
    WgKernelRecord *kernel;
    uint64_t origin; /* the cycle in which the first block starts */
    WgGigaThread engine;
    WgLink engine_port; /* its unit is a block */
    WgCluster *clusters;
    uint32_t *unused_clusters, unused_count;
    WgBlockEnd *ends;
    uint64_t finished_blocks, last_end;
    uint64_t last_heard; /* when the engine got to the last block that ended */
} WgDispatch;

/* Starts the first wave at the chip's cycle. The caller frees `dispatch` whatever the status. */
WgStatus wg_dispatch_start(WgDispatch *dispatch, WgChip *chip, const WgGrid *grid,
                           WgKernelRecord *kernel, WgError *error);
void wg_dispatch_free(WgDispatch *dispatch);

/* Records the blocks that ended before `until`, in time order, and starts others in their room.
 * Returns the next end that is already known, or UINT64_MAX. */
uint64_t wg_dispatch_replace(WgDispatch *dispatch, uint64_t until);

#endif
