#include "sim/chip/warm_up.h"

#include "sim/chip/warp_pool.h"

/* Of more than this, an epoch is unlikely to touch most. */
enum { MOST_SHARED_BYTES = 4096 };

static uint64_t slots_in(uint64_t seats) {
    uint64_t slots = 0;
    WG_FOR_BITS_IN(seat, seats) {
        slots |= UINT64_C(1) << wg_slot_of_seat(seat);
    }
    return slots;
}

static void prefetch_units(const WgSm *sm) {
    wg_prefetch(&sm->readiness, sizeof sm->readiness);
    wg_prefetch(&sm->schedulers, sizeof sm->schedulers);
    for (uint32_t index = 0; index < WG_SUBCORES; index++) {
        wg_prefetch(&sm->register_files[index], 1);
        wg_prefetch(&sm->lsu.queues[index], 2 * WG_HOST_LINE_BYTES);
    }
    wg_prefetch(&sm->lsu.common, 3 * WG_HOST_LINE_BYTES);
    wg_prefetch(&sm->lsu, 1);
    wg_prefetch(&sm->l1, offsetof(WgL1, writes.lines));
}

/* Returns the slots of its warps that wait at the usual barrier. */
static uint64_t prefetch_block(const WgResidentBlock *block) {
    wg_prefetch(&block->tenant->account, sizeof block->tenant->account);
    if (block->shared_span <= MOST_SHARED_BYTES) {
        wg_prefetch(block->shared, block->shared_span);
    }
    return block->barriers.barriers[0].waiting;
}

void wg_warm_up(const WgSm *sm, uint64_t until) {
    prefetch_units(sm);
    const uint64_t due = slots_in(wg_seats_ready_before(&sm->readiness, until));
    WG_FOR_BITS_IN(slot, due) {
        wg_prefetch(sm->warps[slot].boards.unanswered, 1);
        wg_prefetch_warp(&sm->warps[slot]);
    }
    uint32_t places = 0;
    uint64_t accessing = 0;
    WG_FOR_BITS_IN(slot, due) {
        const WgResidentWarp *warp = &sm->warps[slot];
        const uint32_t line = wg_fetch_line(warp->tenant->code_hash, warp->state.pc) + 1;
        places |= 1U << warp->block;
        wg_prefetch_coming_rows(warp);
        wg_prefetch(&sm->fetch.near[wg_fetch_place(sm->machine, line)], 1);
        if (warp->code[warp->state.pc].shortcut >= WG_SHORTCUT_GLOBAL_LOAD) {
            accessing |= UINT64_C(1) << slot;
        }
        if (warp->state.pc == 0) {
            wg_prefetch(&warp->place, sizeof warp->place);
        }
    }
    uint64_t waiting = 0;
    WG_FOR_BITS_IN(place, places) {
        waiting |= prefetch_block(&sm->blocks[place]);
    }
    WG_FOR_BITS_IN(slot, waiting) {
        wg_prefetch_warp(&sm->warps[slot]);
    }
    WG_FOR_BITS_IN(slot, accessing) {
        const WgResidentWarp *warp = &sm->warps[slot];
        wg_warm_up_for_access(sm, warp, &warp->code[warp->state.pc]);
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

void wg_warm_up_for_retirement(const WgSm *sm, uint32_t place) {
    const WgResidentBlock *block = &sm->blocks[place];
    for (uint32_t number = 0; number < block->tenant->grid->demand.warps; number++) {
        const WgResidentWarp *warp = &sm->warps[block->allotment.slots[number]];
        wg_prefetch(&warp->boards.started_at, 1);
        wg_prefetch(&warp->boards.charged_until, 1);
    }
}
