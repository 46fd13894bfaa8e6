/* A sub-core's warp scheduler. Of the warps that could issue in a cycle, it chooses one.
 *
 * The hardware's stays with the last warp unless that yields. Otherwise it takes the oldest block,
 * whose warps take turns. */
#ifndef WG_CHIP_SCHEDULER_H
#define WG_CHIP_SCHEDULER_H

#include "sim/api/machine.h"

enum { WG_SUBCORE_WARPS = 16, WG_NO_WARP = WG_SUBCORE_WARPS };

typedef struct {
    /* Its warps, in the order that its policy likes them. Sets are of places in this line. */
    uint8_t line[WG_SUBCORE_WARPS];
    uint64_t choices;                   /* three sets of 16 bits, which it tries in turn */
    uint64_t usual_choices, factors[2]; /* which give those from `last_place` */
    uint16_t peers[WG_SUBCORE_WARPS];   /* for each place, those that take turns with it */
    uint32_t due;                       /* the places behind the last of their peers to issue */
    WgPolicy policy;
    uint32_t last, last_place;        /* the warp that issued last, and its place as a set */
    bool last_yielded;                /* it asked that another go next */
    uint8_t blocks[WG_SUBCORE_WARPS]; /* of each warp */
} WgScheduler;

void wg_scheduler_init(WgScheduler *scheduler, WgPolicy policy);

/* A new warp takes this number, and is the youngest. `block` tells resident blocks apart. */
void wg_scheduler_admit(WgScheduler *scheduler, uint32_t warp, uint32_t block);

/* The place of the warp that it would choose. */
WG_INLINE uint32_t wg_scheduler_prefer(const WgScheduler *scheduler, uint32_t candidates) {
    const uint64_t tried = candidates * UINT64_C(0x100010001) & scheduler->choices;
    const uint32_t first = (uint32_t)__builtin_ctzll(tried);
    const uint32_t rivals = (uint32_t)(tried >> (first & (0U - WG_SUBCORE_WARPS))) &
                            scheduler->peers[first % WG_SUBCORE_WARPS];
    return (uint32_t)__builtin_ctz((rivals & scheduler->due) | rivals << WG_SUBCORE_WARPS) %
           WG_SUBCORE_WARPS;
}

/* Returns the warp in that place, which issues. */
WG_INLINE uint32_t wg_scheduler_choose(WgScheduler *scheduler, uint32_t place) {
    const uint32_t peers = scheduler->peers[place];
    scheduler->due = (scheduler->due & ~peers) | (peers & (0U - (2U << place)));
    scheduler->last_place = 1U << place;
    scheduler->last = scheduler->line[place];
    return scheduler->last;
}

/* Follows each choice. */
WG_INLINE void wg_scheduler_plan(WgScheduler *scheduler, bool yields) {
    scheduler->last_yielded = yields;
    scheduler->choices =
        scheduler->usual_choices + scheduler->last_place * scheduler->factors[yields];
}

#endif
