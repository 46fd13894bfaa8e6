#include "sim/chip/scheduler.h"

/* A scheduler tries the same warp again or those after it, as its policy has it, then all but one
 * that yielded, and then any. Each of those sets is linear in the last warp's bit. */
static void set_rules(WgScheduler *scheduler) {
    const uint64_t second_set = UINT64_C(1) << WG_SUBCORE_WARPS;
    const bool takes_turns = scheduler->policy == WG_POLICY_ROUND_ROBIN;
    const uint64_t later = takes_turns ? 0 - UINT64_C(2) : 0;
    scheduler->usual_choices = UINT64_C(0xffffffff0000) + (takes_turns ? second_set : 0);
    scheduler->factors[false] = later + (scheduler->policy == WG_POLICY_HARDWARE);
    scheduler->factors[true] = later - second_set;
}

void wg_scheduler_init(WgScheduler *scheduler, WgPolicy policy) {
    *scheduler = (WgScheduler){.policy = policy, .last = WG_NO_WARP};
    set_rules(scheduler);
    if (policy == WG_POLICY_ROUND_ROBIN) {
        scheduler->last_place = 1U << (WG_SUBCORE_WARPS - 1);
    }
    for (uint32_t warp = 0; warp < WG_SUBCORE_WARPS; warp++) {
        scheduler->line[warp] = (uint8_t)warp;
        scheduler->peers[warp] = (uint16_t)(1U << warp);
    }
    wg_scheduler_plan(scheduler, false);
}

static void find_peers(WgScheduler *scheduler) {
    uint16_t places_of[UINT8_MAX + 1];
    for (uint32_t warp = 0; warp < WG_SUBCORE_WARPS; warp++) {
        places_of[scheduler->blocks[warp]] = 0;
    }
    for (uint32_t place = 0; place < WG_SUBCORE_WARPS; place++) {
        places_of[scheduler->blocks[scheduler->line[place]]] |= (uint16_t)(1U << place);
    }
    for (uint32_t place = 0; place < WG_SUBCORE_WARPS; place++) {
        scheduler->peers[place] = places_of[scheduler->blocks[scheduler->line[place]]];
    }
}

void wg_scheduler_admit(WgScheduler *scheduler, uint32_t warp, uint32_t block) {
    if (scheduler->policy == WG_POLICY_ROUND_ROBIN) {
        return;
    }
    uint32_t moved = warp;
    for (uint32_t place = WG_SUBCORE_WARPS - 1;; place--) {
        const uint32_t displaced = scheduler->line[place];
        scheduler->line[place] = (uint8_t)moved;
        scheduler->last_place = moved == scheduler->last ? 1U << place : scheduler->last_place;
        moved = displaced;
        if (moved == warp) {
            const uint32_t ahead = (1U << place) - 1;
            scheduler->due = (scheduler->due & ahead) | (scheduler->due >> 1 & ~ahead);
            break;
        }
    }
    if (scheduler->policy == WG_POLICY_HARDWARE) {
        scheduler->blocks[warp] = (uint8_t)block;
        find_peers(scheduler);
    }
    wg_scheduler_plan(scheduler, scheduler->last_yielded);
}
