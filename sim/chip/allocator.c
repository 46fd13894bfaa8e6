#include "sim/chip/allocator.h"

#include <string.h>

#define FIRST_SUBCORE_SLOTS UINT64_C(0x1111111111111111)

static uint64_t lowest_bits(uint32_t count) {
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

/* Gap `index` lies before the piece of that index, and the last one after them all. */
static uint32_t gap_start(const WgPieces *pieces, uint32_t index) {
    return index == 0 ? 0 : pieces->taken[index - 1].end;
}

/* Past the last gap if none is large enough. */
static uint32_t first_gap(const WgPieces *pieces, uint32_t size) {
    uint32_t index = 0, start = 0;
    for (; index < pieces->count; start = pieces->taken[index++].end) {
        if (pieces->taken[index].start - start >= size) {
            return index;
        }
    }
    return index + (pieces->capacity - start < size);
}

static uint32_t pieces_that_fit(const WgPieces *pieces, uint32_t size) {
    uint32_t fitting = 0, start = 0;
    for (uint32_t index = 0; index < pieces->count; start = pieces->taken[index++].end) {
        const uint32_t gap = pieces->taken[index].start - start;
        fitting += gap >= size ? gap / size : 0;
    }
    return fitting + (pieces->capacity - start) / size;
}

static uint32_t take_piece(WgPieces *pieces, uint32_t index, uint32_t size) {
    const uint32_t start = gap_start(pieces, index);
    memmove(&pieces->taken[index + 1], &pieces->taken[index],
            (pieces->count++ - index) * sizeof pieces->taken[0]);
    pieces->taken[index].start = start;
    pieces->taken[index].end = start + size;
    return start;
}

static void return_piece(WgPieces *pieces, uint32_t start) {
    uint32_t index = 0;
    while (pieces->taken[index].start != start) {
        index++;
    }
    memmove(&pieces->taken[index], &pieces->taken[index + 1],
            (--pieces->count - index) * sizeof pieces->taken[0]);
}

/* No piece is empty, so that its start names it. */
static uint32_t rows_of(const WgDemand *demand) {
    return WG_MAX(demand->rows_per_warp, 1);
}

static uint32_t storage_of(const WgDemand *demand) {
    return WG_MAX(demand->stored_bytes, sizeof(uint64_t[2]));
}

void wg_allocator_init(WgAllocator *allocator, const WgMachine *machine, uint32_t storage_bytes) {
    *allocator = (WgAllocator){.free_slots = lowest_bits(machine->sm_max_warps),
                               .free_places = (uint32_t)lowest_bits(machine->sm_max_blocks),
                               .free_barriers = machine->sm_barriers,
                               .free_shared_bytes = machine->shared_size,
                               .storage.capacity = storage_bytes};
    for (uint32_t subcore = 0; subcore < WG_SUBCORES; subcore++) {
        allocator->rows[subcore].capacity = machine->registers_rows;
    }
}

static uint64_t free_slots_of(const WgAllocator *allocator, uint32_t subcore) {
    return allocator->free_slots & FIRST_SUBCORE_SLOTS << subcore;
}

static uint32_t within(uint32_t room, uint32_t available, uint32_t each) {
    return each == 0 ? room : WG_MIN(room, available / each);
}

uint32_t wg_allocator_room(const WgAllocator *allocator, const WgDemand *demand) {
    uint32_t warps = 0, room = (uint32_t)__builtin_popcount(allocator->free_places);
    for (uint32_t subcore = 0; subcore < WG_SUBCORES; subcore++) {
        warps += within((uint32_t)__builtin_popcountll(free_slots_of(allocator, subcore)),
                        pieces_that_fit(&allocator->rows[subcore], rows_of(demand)), 1);
    }
    room = within(room, warps, demand->warps);
    room = within(room, allocator->free_barriers, demand->barriers);
    room = within(room, allocator->free_shared_bytes, demand->shared_bytes);
    return within(room, pieces_that_fit(&allocator->storage, storage_of(demand)), 1);
}

static uint32_t next_subcore_with_room(WgAllocator *allocator, uint32_t rows, uint32_t *gap) {
    for (;;) {
        const uint32_t subcore = allocator->next_subcore;
        const WgPieces *file = &allocator->rows[subcore];
        allocator->next_subcore = (subcore + 1) % WG_SUBCORES;
        *gap = first_gap(file, rows);
        if (free_slots_of(allocator, subcore) != 0 && *gap <= file->count) {
            return subcore;
        }
    }
}

WgAllotment wg_allocator_take(WgAllocator *allocator, const WgDemand *demand) {
    uint32_t gap = first_gap(&allocator->storage, storage_of(demand));
    WgAllotment allotment = {.place = (uint32_t)__builtin_ctz(allocator->free_places),
                             .shared_offset =
                                 take_piece(&allocator->storage, gap, storage_of(demand))};
    allocator->free_places &= ~(1U << allotment.place);
    allocator->free_barriers -= demand->barriers;
    allocator->free_shared_bytes -= demand->shared_bytes;
    for (uint32_t warp = 0; warp < demand->warps; warp++) {
        const uint32_t subcore = next_subcore_with_room(allocator, rows_of(demand), &gap);
        allotment.slots[warp] = (uint8_t)__builtin_ctzll(free_slots_of(allocator, subcore));
        allotment.first_rows[warp] =
            (uint16_t)take_piece(&allocator->rows[subcore], gap, rows_of(demand));
        allocator->free_slots &= ~(UINT64_C(1) << allotment.slots[warp]);
    }
    if (demand->warps % WG_SUBCORES == 0) {
        allocator->next_subcore = (allocator->next_subcore + 1) % WG_SUBCORES;
    }
    return allotment;
}

void wg_allocator_return(WgAllocator *allocator, const WgDemand *demand,
                         const WgAllotment *allotment) {
    allocator->free_places |= 1U << allotment->place;
    allocator->free_barriers += demand->barriers;
    allocator->free_shared_bytes += demand->shared_bytes;
    return_piece(&allocator->storage, allotment->shared_offset);
    for (uint32_t warp = 0; warp < demand->warps; warp++) {
        const uint32_t slot = allotment->slots[warp];
        allocator->free_slots |= UINT64_C(1) << slot;
        return_piece(&allocator->rows[slot % WG_SUBCORES], allotment->first_rows[warp]);
    }
}
