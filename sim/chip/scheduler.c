#include "sim/chip/scheduler.h"

void wg_scheduler_init(WgScheduler *scheduler, WgPolicy policy) {
    *scheduler = (WgScheduler){.policy = policy, .last = WG_NO_WARP, .next_wake = UINT64_MAX};
}

void wg_scheduler_admit(WgScheduler *scheduler, uint32_t warp) {
    scheduler->birth[warp] = scheduler->births++;
}

/* Valid for any cycle since the last hold began. */
static uint64_t busy_before(const WgBusyTime *busy, uint64_t cycle) {
    return busy->busy_cycles - (busy->free_at > cycle ? busy->free_at - cycle : 0);
}

void wg_scheduler_wake(WgScheduler *scheduler, uint64_t now) {
    if (now < scheduler->next_wake) {
        return;
    }
    uint64_t next_wake = UINT64_MAX;
    uint32_t woken = 0;
    WG_FOR_BITS_IN(warp, scheduler->sleeping) {
        const uint64_t ready_at = scheduler->ready_at[warp];
        woken |= (uint32_t)(ready_at <= now) << warp;
        next_wake = WG_MIN(next_wake, ready_at <= now ? UINT64_MAX : ready_at);
    }
    WG_FOR_BITS_IN(warp, woken) {
        const uint64_t ready_at = scheduler->ready_at[warp];
        const uint8_t pipe = scheduler->pipe_of[warp];
        scheduler->needing[pipe] |= 1U << warp;
        scheduler->pipe_busy_when_ready[warp] = busy_before(&scheduler->pipes[pipe], ready_at);
        scheduler->dispatcher_busy_when_ready[warp] = busy_before(&scheduler->dispatcher, ready_at);
    }
    scheduler->sleeping &= ~woken;
    scheduler->ready |= woken;
    scheduler->next_wake = next_wake;
}

static uint32_t by_age(const WgScheduler *scheduler, uint32_t candidates, bool youngest) {
    const uint64_t reverse = youngest ? 0 : UINT64_MAX;
    uint64_t best = 0;
    WG_FOR_BITS_IN(warp, candidates) {
        const uint64_t key = (scheduler->birth[warp] ^ reverse) * WG_SUBCORE_WARPS + warp;
        best = WG_MAX(best, key);
    }
    return (uint32_t)(best % WG_SUBCORE_WARPS);
}

static uint32_t apply_policy(const WgScheduler *scheduler, uint32_t candidates) {
    const uint32_t last = 1U << scheduler->last;
    if (scheduler->last_yielded && candidates != last) {
        candidates &= ~last;
    }
    if (scheduler->policy == WG_POLICY_ROUND_ROBIN) {
        const uint32_t later = candidates & ~(2 * last - 1);
        return (uint32_t)__builtin_ctz(later != 0 ? later : candidates);
    }
    const bool is_hardware = scheduler->policy == WG_POLICY_HARDWARE;
    return is_hardware && (candidates & last) != 0 ? scheduler->last
                                                   : by_age(scheduler, candidates, is_hardware);
}

bool wg_scheduler_withdraw(WgScheduler *scheduler, uint32_t warp) {
    const uint32_t bit = 1U << warp;
    const bool was_offered = ((scheduler->ready | scheduler->sleeping) & bit) != 0;
    scheduler->ready &= ~bit;
    scheduler->sleeping &= ~bit;
    scheduler->needing[scheduler->pipe_of[warp]] &= ~bit;
    return was_offered;
}

uint32_t wg_scheduler_choose(WgScheduler *scheduler, uint64_t now, WgIssueDelay *delay) {
    uint32_t candidates = 0;
    for (uint32_t pipe = 0; pipe < WG_PIPE_COUNT; pipe++) {
        candidates |= scheduler->pipes[pipe].free_at <= now ? scheduler->needing[pipe] : 0;
    }
    if (candidates == 0 || scheduler->dispatcher.free_at > now) {
        return WG_NO_WARP;
    }
    const uint32_t warp = apply_policy(scheduler, candidates);
    const uint64_t waited = now - scheduler->ready_at[warp];
    const uint64_t dispatcher_busy =
        scheduler->dispatcher.busy_cycles - scheduler->dispatcher_busy_when_ready[warp];
    delay->pipe_busy = scheduler->pipes[scheduler->pipe_of[warp]].busy_cycles -
                       scheduler->pipe_busy_when_ready[warp];
    /* A cycle in which both were busy counts once. */
    delay->dispatcher_busy = WG_MIN(dispatcher_busy, waited - delay->pipe_busy);
    wg_scheduler_withdraw(scheduler, warp);
    scheduler->last = warp;
    return warp;
}

uint64_t wg_scheduler_next_cycle(const WgScheduler *scheduler, uint64_t now) {
    uint64_t next = scheduler->next_wake;
    for (uint32_t pipe = 0; scheduler->ready != 0 && pipe < WG_PIPE_COUNT; pipe++) {
        next = WG_MIN(next, scheduler->needing[pipe] != 0 ? scheduler->pipes[pipe].free_at : next);
    }
    return WG_MAX(WG_MAX(next, now + 1), scheduler->dispatcher.free_at);
}
