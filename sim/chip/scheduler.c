#include "sim/chip/scheduler.h"

void wg_scheduler_init(WgScheduler *scheduler, WgPolicy policy) {
    *scheduler = (WgScheduler){.policy = policy, .last = WG_NO_WARP};
    for (uint32_t warp = 0; warp < WG_SUBCORE_WARPS; warp++) {
        scheduler->line[warp] = (uint8_t)warp;
    }
}

void wg_scheduler_admit(WgScheduler *scheduler, uint32_t warp) {
    if (scheduler->policy == WG_POLICY_ROUND_ROBIN) {
        return;
    }
    uint32_t place = WG_SUBCORE_WARPS;
    uint8_t moved = (uint8_t)warp;
    do {
        const uint8_t displaced = scheduler->line[--place];
        scheduler->line[place] = moved;
        moved = displaced;
    } while (moved != warp);
    if (scheduler->last == warp) {
        scheduler->last_place = 1U << (WG_SUBCORE_WARPS - 1);
    } else if (scheduler->last_place >> place != 0) {
        scheduler->last_place >>= 1;
    }
}
