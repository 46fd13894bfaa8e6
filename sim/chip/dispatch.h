/* One grid's blocks coming and going: the GigaThread engine's choices, carried out on the SMs. */
#ifndef WG_CHIP_DISPATCH_H
#define WG_CHIP_DISPATCH_H

#include "sim/api/record.h"
#include "sim/chip/chip.h"
#include "sim/chip/profiler.h"

struct WgDispatch {
    WgChip *chip;
    const WgGrid *grid;
    const WgKernelRecord *kernel; /* blocks go into its reserved placement as they end */
    uint32_t kernel_number;       /* in launch order */
    uint32_t urgency;             /* a higher one gets room first */
    WgDispatch *next;             /* in a list of its run */

    WgTenant *tenants; /* one for each SM */
    WgGigaThread engine;
    WgProfiler profiler;
    uint64_t origin; /* the cycle in which the first block starts; UINT64_MAX before */
    uint64_t finished_blocks, last_end;
    uint64_t last_heard;               /* when the engine got to the last block that ended */
    uint64_t let_go_blocks, let_go_at; /* that have let dependents start, or ended; the latest */
    uint64_t prerequisites_end; /* of a programmatic dependent; UINT64_MAX until it is known */
    uint64_t next_pause;        /* from the origin */
};

/* The caller frees `dispatch` whatever the status. */
WgStatus wg_dispatch_create(WgDispatch *dispatch, WgChip *chip, const WgGrid *grid,
                            const WgKernelRecord *kernel, WgError *error);
void wg_dispatch_free(WgDispatch *dispatch);

/* Has it keep a profile. */
WgStatus wg_dispatch_profile(WgDispatch *dispatch, WgError *error);

static inline bool wg_dispatch_has_waiting_blocks(const WgDispatch *dispatch) {
    return dispatch->engine.next_cluster < dispatch->engine.cluster_count;
}

/* Starts waiting blocks at `cycle` wherever the chip has room. */
void wg_dispatch_wave(WgDispatch *dispatch, uint64_t cycle);

/* The same, where the only room since the last wave or refill is what has appeared on `sm`. */
void wg_dispatch_refill(WgDispatch *dispatch, uint32_t sm, uint64_t cycle);

/* Records a block that has ended and frees its room. The engine hears of it at `heard`. */
void wg_dispatch_retire(WgDispatch *dispatch, WgSm *sm, uint32_t place, uint64_t heard);

/* The part of that which its SM's thread can do beforehand: putting its spans in the record. */
void wg_dispatch_record(const WgSm *sm, WgResidentBlock *block);

/* Whether the SM has all the blocks that it may, so that each end makes room for exactly one. */
bool wg_dispatch_fills(const WgDispatch *dispatch, uint32_t sm);

/* On such an SM, these two do what retiring and refilling would. The first gives the number of the
 * block that comes next, and the second touches no other SM. */
uint64_t wg_dispatch_name_heir(WgDispatch *dispatch, WgSm *sm, uint32_t place, uint64_t heard);
void wg_dispatch_hand_down(WgDispatch *dispatch, WgSm *sm, uint32_t place, uint64_t heir,
                           uint64_t cycle);

/* Whether all blocks have ended, and all their requests have left their SMs. */
bool wg_dispatch_is_over(const WgDispatch *dispatch);

/* Of one that is over: when L2 has its last write, and the engine has heard of its last block. */
uint64_t wg_dispatch_end(const WgDispatch *dispatch);

WgCounters wg_dispatch_counters(const WgDispatch *dispatch);

#endif
