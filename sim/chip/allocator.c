#include "sim/chip/allocator.h"

#define FIRST_SUBCORE_SLOTS UINT64_C(0x1111111111111111)

static uint64_t lowest_bits(uint32_t count) {
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

void wg_allocator_reset(WgAllocator *allocator, const WgMachine *machine,
                        const WgOccupancy *occupancy) {
    const uint32_t warps_with_rows =
        machine->registers_rows / WG_MAX(occupancy->rows_per_warp, 1) * WG_SUBCORES;
    allocator->warps_per_block = occupancy->warps_per_block;
    allocator->free_slots = lowest_bits(WG_MIN(machine->sm_max_warps, warps_with_rows));
    allocator->free_places = (uint32_t)lowest_bits(occupancy->blocks_per_sm);
}

static uint8_t take_slot(WgAllocator *allocator) {
    uint64_t candidates = 0;
    while (candidates == 0) {
        candidates = allocator->free_slots & FIRST_SUBCORE_SLOTS << allocator->next_subcore;
        allocator->next_subcore = (allocator->next_subcore + 1) % WG_SUBCORES;
    }
    const uint8_t slot = (uint8_t)__builtin_ctzll(candidates);
    allocator->free_slots &= ~(UINT64_C(1) << slot);
    return slot;
}

WgAllotment wg_allocator_take(WgAllocator *allocator) {
    WgAllotment allotment = {.place = (uint32_t)__builtin_ctz(allocator->free_places)};
    allocator->free_places &= ~(1U << allotment.place);
    for (uint32_t warp = 0; warp < allocator->warps_per_block; warp++) {
        allotment.slots[warp] = take_slot(allocator);
    }
    if (allocator->warps_per_block % WG_SUBCORES == 0) {
        allocator->next_subcore = (allocator->next_subcore + 1) % WG_SUBCORES;
    }
    return allotment;
}

void wg_allocator_return(WgAllocator *allocator, const WgAllotment *allotment) {
    allocator->free_places |= 1U << allotment->place;
    for (uint32_t warp = 0; warp < allocator->warps_per_block; warp++) {
        allocator->free_slots |= UINT64_C(1) << allotment->slots[warp];
    }
}
