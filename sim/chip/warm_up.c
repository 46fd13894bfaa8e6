#include "sim/chip/warm_up.h"

#include "sim/chip/warp_pool.h"

/* Of more than this, an epoch is unlikely to touch most. */
enum { MOST_SHARED_BYTES = 4096 };

enum { WARPS_A_STEP = 2, STEPS_TO_ARRIVE = 2 };

static uint64_t slots_in(uint64_t seats) {
    uint64_t slots = 0;
    WG_FOR_BITS_IN(seat, seats) {
        slots |= UINT64_C(1) << wg_slot_of_seat(seat);
    }
    return slots;
}

static void approach_units(const WgSm *sm) {
    wg_approach(sm, offsetof(WgSm, allocator));
    wg_approach(&sm->readiness, sizeof sm->readiness);
    wg_approach(&sm->schedulers, sizeof sm->schedulers);
    for (uint32_t index = 0; index < WG_SUBCORES; index++) {
        wg_approach(&sm->register_files[index], 1);
        wg_approach(&sm->lsu.queues[index], 2 * WG_HOST_LINE_BYTES);
    }
    wg_approach(&sm->lsu.common, 3 * WG_HOST_LINE_BYTES);
    wg_approach(&sm->lsu, offsetof(WgLsu, returns.booked));
    wg_approach(&sm->l1, offsetof(WgL1, writes.lines));
}

static uint32_t take_slot(uint64_t *slots) {
    const uint32_t slot = (uint32_t)__builtin_ctzll(*slots);
    *slots &= *slots - 1;
    return slot;
}

static void approach_warp(const WgResidentWarp *warp) {
    wg_approach(warp->boards.unanswered, offsetof(WgResidentWarp, state.uniforms[16]) -
                                             offsetof(WgResidentWarp, boards.unanswered));
}

static void approach_registers(WgWarmUp *warm_up, uint32_t slot) {
    const WgResidentWarp *warp = &warm_up->sm->warps[slot];
    const WgInstruction *next = &warp->code[warp->state.pc];
    WG_FOR_BITS_IN(row, next->coming_rows) {
        wg_approach(warp->state.registers[row], sizeof(WgRow));
    }
    wg_approach(&warm_up->sm->blocks[warp->block], offsetof(WgResidentBlock, barriers) + 1);
    if (warp->state.pc == 0) {
        wg_approach(&warp->place, sizeof warp->place);
    }
    warm_up->places |= 1U << warp->block;
    warm_up->accessing |= (uint64_t)(next->shortcut >= WG_SHORTCUT_GLOBAL_LOAD) << slot;
}

/* With its warps that wait at the usual barrier. */
static void approach_block(const WgSm *sm, const WgResidentBlock *block) {
    wg_approach(&block->tenant->account, sizeof block->tenant->account);
    if (block->shared_span <= MOST_SHARED_BYTES) {
        wg_approach(block->shared, block->shared_span);
    }
    WG_FOR_BITS_IN(slot, block->barriers.barriers[0].waiting) {
        approach_warp(&sm->warps[slot]);
    }
}

static void approach_contents(WgWarmUp *warm_up) {
    const WgSm *sm = warm_up->sm;
    if (warm_up->unread != 0) {
        for (uint32_t i = 0; i < WARPS_A_STEP && warm_up->unread != 0; i++) {
            approach_registers(warm_up, take_slot(&warm_up->unread));
        }
    } else if (warm_up->places != 0) {
        approach_block(sm, &sm->blocks[__builtin_ctz(warm_up->places)]);
        warm_up->places &= warm_up->places - 1;
    } else if (warm_up->accessing != 0) {
        for (uint32_t i = 0; i < 2 * WARPS_A_STEP && warm_up->accessing != 0; i++) {
            const WgResidentWarp *warp = &sm->warps[take_slot(&warm_up->accessing)];
            wg_warm_up_for_access(sm, warp, &warp->code[warp->state.pc]);
        }
    } else {
        warm_up->sm = NULL;
    }
}

void wg_warm_up_step(WgWarmUp *warm_up) {
    const WgSm *sm = warm_up->sm;
    const uint32_t step = warm_up->steps++;
    if (step == 0) {
        approach_units(sm);
    } else if (step == STEPS_TO_ARRIVE) {
        warm_up->unseen = warm_up->unread =
            slots_in(wg_seats_ready_before(&sm->readiness, warm_up->until));
    }
    for (uint32_t i = 0; i < 2 * WARPS_A_STEP && warm_up->unseen != 0; i++) {
        approach_warp(&sm->warps[take_slot(&warm_up->unseen)]);
    }
    if (step >= 2 * STEPS_TO_ARRIVE) {
        approach_contents(warm_up);
    }
}

void wg_warm_up_finish(WgWarmUp *warm_up) {
    while (warm_up->sm != NULL) {
        wg_warm_up_step(warm_up);
    }
}

void wg_warm_up_for_access(const WgSm *sm, const WgResidentWarp *warp, const WgInstruction *next) {
    const WgAddress first = wg_wide_address(&warp->state, &next->address, 0);
    const WgAddress last = wg_wide_address(&warp->state, &next->address, WG_LANES - 1);
    const WgAllocation *allocation = wg_space_nearest(sm->global, first);
    if (wg_allocation_holds(allocation, first, 1) && wg_allocation_holds(allocation, last, 1)) {
        wg_prefetch(allocation->bytes + (first - allocation->base), 1);
        wg_prefetch(allocation->bytes + (last - allocation->base), 1);
        wg_cache_prefetch(&sm->l1.tags, first / WG_LINE_BYTES);
        if ((first ^ last) >= WG_LINE_BYTES) {
            wg_cache_prefetch(&sm->l1.tags, last / WG_LINE_BYTES);
        }
    }
}

void wg_warm_up_for_answers(const WgSm *sm, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const WgRequest *request = wg_l1_queued(&sm->l1, i);
        if (i < WG_L1_LOOK_AHEAD) {
            wg_cache_prefetch(&sm->l1.tags, request->line);
        }
        if (request->is_last && request->ticket < WG_FIRST_EVENT_TICKET) {
            const WgResidentWarp *warp = &sm->warps[wg_ticket_slot(request->ticket)];
            wg_prefetch(warp->boards.unanswered, 1);
            wg_prefetch(warp->boards.clear_at, offsetof(WgResidentWarp, state.predicates) -
                                                   offsetof(WgResidentWarp, boards.clear_at));
        }
    }
}

void wg_warm_up_for_block(const WgSm *sm, uint32_t place) {
    wg_prefetch(&sm->blocks[place], offsetof(WgResidentBlock, barriers) + 1);
    wg_prefetch(&sm->next_issue, offsetof(WgSm, readiness) - offsetof(WgSm, next_issue));
}
