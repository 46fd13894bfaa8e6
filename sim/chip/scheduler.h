/* A sub-core's warp scheduler. Of the warps that could issue in a cycle, it chooses one. */
#ifndef WG_CHIP_SCHEDULER_H
#define WG_CHIP_SCHEDULER_H

#include "sim/api/machine.h"

enum { WG_SUBCORE_WARPS = 16, WG_NO_WARP = WG_SUBCORE_WARPS };

typedef struct {
    /* Its warps from the oldest, or by number for round robin. Sets are of places in this line. */
    uint8_t line[WG_SUBCORE_WARPS];
    WgPolicy policy;
    uint32_t last;       /* the warp that issued last */
    uint32_t last_place; /* as a set */
    bool last_yielded;   /* and asked that another go next */
} WgScheduler;

void wg_scheduler_init(WgScheduler *scheduler, WgPolicy policy);

/* A new warp takes this number, and is the youngest. */
void wg_scheduler_admit(WgScheduler *scheduler, uint32_t warp);

/* Returns the warp that issues. It has no branch that the host could mispredict. */
WG_INLINE uint32_t wg_scheduler_choose(WgScheduler *scheduler, uint32_t candidates) {
    const uint32_t last = scheduler->last_place;
    candidates &= ~(last & (0U - (uint32_t)(scheduler->last_yielded & (candidates != last))));
    uint32_t place;
    if (scheduler->policy == WG_POLICY_HARDWARE) {
        const uint32_t again_or_youngest = (candidates & last) << WG_SUBCORE_WARPS | candidates;
        place = (31 ^ (uint32_t)__builtin_clz(again_or_youngest)) % WG_SUBCORE_WARPS;
    } else {
        const uint32_t later =
            scheduler->policy == WG_POLICY_ROUND_ROBIN ? candidates & ~(2 * last - 1) : 0;
        place = (uint32_t)__builtin_ctz(later != 0 ? later : candidates);
    }
    scheduler->last_place = 1U << place;
    scheduler->last = scheduler->line[place];
    return scheduler->last;
}

#endif
