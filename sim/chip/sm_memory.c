#include "sim/chip/sm_memory.h"

#include "sim/chip/diagnosis.h"
#include "sim/chip/locate.h"
#include "sim/chip/shared_atomic.h"
#include "sim/chip/sm_l1.h"
#include "sim/chip/warp_pool.h"
#include "sim/isa/opcodes.h"

#include <string.h>

uint64_t wg_sm_use_lsu(WgSm *sm, WgResidentWarp *warp, const WgInstruction *instruction,
                       uint32_t passes, uint64_t now) {
    return wg_pass_through_lsu(sm, warp, instruction, (WgLsuWork){.passes = passes}, now);
}

static uint64_t use_lsu(const WgMemoryJob *job, uint32_t passes) {
    return wg_sm_use_lsu(job->sm, job->warp, job->instruction, passes, job->now);
}

static void await_delivery(const WgMemoryJob *job, WgMail *mail) {
    mail->ticket = wg_ticket_for_result(job);
    if (wg_has_result(job)) {
        wg_await_result(job);
    }
}

bool wg_sm_faults(WgSm *sm, const WgResidentWarp *warp, uint64_t now, const WgAccess *access,
                  uint32_t bad_lanes) {
    if (bad_lanes != 0) {
        wg_sm_fail_access(sm, warp, warp->issued_pc, now, access, wg_first_lane(bad_lanes));
    }
    return bad_lanes != 0;
}

static bool faulted(const WgMemoryJob *job, uint32_t bad_lanes) {
    return wg_sm_faults(job->sm, job->warp, job->now, job->access, bad_lanes);
}

static void access_shared(const WgMemoryJob *job) {
    WgSm *sm = job->sm;
    const WgAccess *access = job->access;
    uint8_t *host[WG_LANES];
    if (faulted(job, wg_locate_shared(wg_grid_of(sm, job->warp), &sm->blocks[job->warp->block],
                                      access, host))) {
        return;
    }
    wg_counters_of(job->warp)->counts[WG_COUNTER_SHARED_REQUESTS]++;
    const uint32_t banks = sm->machine->shared_banks;
    WgBankCost cost = {0};
    if (access->kind == WG_ATOMIC && wg_shared_atomic_takes_turns(job->instruction)) {
        cost = wg_shared_atomic_perform(job->access, host, banks);
    } else {
        wg_access_perform(access, host);
        if (sm->is_timed) {
            cost = wg_bank_cost(access->addresses, access->lanes, access->bytes, banks);
        }
    }
    if (sm->is_timed) {
        wg_sm_book_shared(sm, job->warp, job->instruction, cost, job->now);
    }
}

static void access_remote(const WgMemoryJob *job) {
    const uint64_t leaves = job->sm->is_timed ? use_lsu(job, 1) : job->now;
    WgMail *mail = wg_warp_post(job->sm, job->warp, WG_MAIL_REMOTE, leaves);
    if (mail != NULL) {
        memcpy(&mail->access, job->access, wg_access_size(job->access));
        await_delivery(job, mail);
    }
}

void wg_sm_access_remote(WgSm *sm, WgResidentWarp *warp, WgAccess *access, uint64_t now) {
    access_remote(&(WgMemoryJob){sm, warp, access->instruction, access, now});
}

static void access_global(const WgMemoryJob *job) {
    WgSm *sm = job->sm;
    const WgAccess *access = job->access;
    uint8_t *host[WG_LANES];
    if (faulted(job, wg_locate_global(sm->global, access, host))) {
        return;
    }
    WgFootprint footprint;
    wg_coalesce(access->addresses, access->lanes, &footprint);
    for (uint32_t i = 0; sm->is_timed && access->kind != WG_ATOMIC && i < footprint.line_count;
         i++) {
        wg_cache_prefetch(&sm->l1.tags, footprint.lines[i]);
    }
    WgMail *mail = NULL;
    if ((access->kind != WG_LOAD || !wg_mailbox_load(&sm->mailbox, access, host)) &&
        (mail = wg_warp_post(sm, job->warp, WG_MAIL_GLOBAL, job->now)) != NULL) {
        wg_mailbox_enclose(&sm->mailbox, mail, access, host);
    }
    wg_count_global(wg_counters_of(job->warp)->counts, access->kind, &footprint);
    if (sm->is_timed) {
        wg_time_global(job, &footprint, mail != NULL);
    } else if (mail != NULL) {
        await_delivery(job, mail);
    }
}

static void access_local(const WgMemoryJob *job) {
    WgSm *sm = job->sm;
    const WgAccess *access = job->access;
    uint8_t *host[WG_LANES];
    if (access->kind == WG_ATOMIC) {
        wg_sm_fail(
            sm, job->warp, job->warp->issued_pc, job->now, WG_CAUSE_ADDRESS_SPACE,
            "there are no atomics on local memory; put the variable in shared or global memory");
        return;
    }
    if (faulted(job, wg_locate_local(sm, job->warp, access, host))) {
        return;
    }
    wg_access_perform(access, host);
    wg_counters_of(job->warp)->counts[WG_COUNTER_LOCAL_REQUESTS]++;
    if (sm->is_timed) {
        wg_time_local(job);
    }
}

static void access_part(const WgMemoryJob *job, uint32_t lanes, WgSpace space,
                        void (*route)(const WgMemoryJob *)) {
    if (lanes != 0) {
        job->access->lanes = lanes;
        job->access->space = space;
        route(job);
    }
}

/* The lanes of one generic access may lie in global, local, own shared and remote shared memory. */
static void access_generic(const WgMemoryJob *job) {
    const uint32_t lanes = job->access->lanes, rank = job->warp->place.cluster_rank;
    uint32_t shared = 0, own = 0, local = 0;
    WG_FOR_BITS_IN(lane, lanes) {
        const uint64_t address = job->access->addresses[lane];
        shared |= (uint32_t)(address >> 32 == WG_SHARED_WINDOW) << lane;
        local |= (uint32_t)(address >> 32 == WG_LOCAL_WINDOW) << lane;
        own |= (uint32_t)((uint32_t)address >> WG_SHARED_RANK_SHIFT == rank) << lane;
    }
    access_part(job, local, WG_SPACE_LOCAL, access_local);
    access_part(job, lanes & ~shared & ~local, WG_SPACE_GLOBAL, access_global);
    access_part(job, shared & own, WG_SPACE_SHARED, access_shared);
    access_part(job, shared & ~own, WG_SPACE_SHARED, access_remote);
}

void wg_sm_access(WgSm *sm, WgResidentWarp *warp, const WgInstruction *instruction,
                  WgAccess *access, uint64_t now) {
    const WgMemoryJob job = {sm, warp, instruction, access, now};
    if (access->space == WG_SPACE_GLOBAL) {
        access_global(&job);
    } else if (access->space == WG_SPACE_SHARED) {
        access_shared(&job);
    } else if (access->space == WG_SPACE_LOCAL) {
        access_local(&job);
    } else {
        access_generic(&job);
    }
}

/* Mail is delivered in order, so a fence only has to hold the warp until the epoch is over: a load
 * after it then cannot overtake an atomic before it. */
static void device_fence(WgSm *sm, WgResidentWarp *warp, WgRequestKind kind, uint64_t cycle) {
    const uint16_t ticket = wg_ticket(warp->place.slot, WG_FENCE_SCOREBOARD);
    WgMail *mail = NULL;
    if (sm->is_timed) {
        wg_l1_send(&sm->l1, &(WgFootprint){.line_count = 1},
                   (WgRequest){.cycle = cycle, .kind = (uint8_t)kind, .ticket = ticket});
    } else if ((mail = wg_warp_post(sm, warp, WG_MAIL_FENCE, cycle)) != NULL) {
        mail->ticket = ticket;
    }
    wg_scoreboard_await(&warp->boards, WG_FENCE_SCOREBOARD, WG_STALL_MEMBAR);
}

void wg_sm_call_service(WgSm *sm, WgResidentWarp *warp, const WgExecution *run) {
    WgMail *mail = wg_warp_post(sm, warp, WG_MAIL_SERVICE, run->cycle);
    if (mail != NULL) {
        mail->access.lanes = run->lanes;
        mail->ticket = wg_ticket(warp->place.slot, WG_FENCE_SCOREBOARD);
        wg_scoreboard_await(&warp->boards, WG_FENCE_SCOREBOARD, WG_STALL_LONG_SCOREBOARD);
    }
}

void wg_sm_fence(WgSm *sm, WgResidentWarp *warp, const WgInstruction *instruction, uint64_t now) {
    const uint32_t passes = sm->machine->lsu_fence_interval;
    const uint64_t cycle = wg_sm_use_lsu(sm, warp, instruction, passes, now) + 1 - passes;
    if ((instruction->modifiers.flags & WG_FLAG_DEVICE_SCOPE) != 0) {
        const bool is_system = (instruction->modifiers.flags & WG_FLAG_SYSTEM_SCOPE) != 0;
        device_fence(sm, warp, is_system ? WG_REQUEST_SYSTEM_FENCE : WG_REQUEST_FENCE, cycle);
    } else {
        wg_scoreboard_hold(&warp->boards, WG_FENCE_SCOREBOARD, WG_STALL_MEMBAR,
                           cycle + sm->machine->lsu_block_fence);
    }
}
