#include "sim/memory/space.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define FIRST_ADDRESS UINT64_C(0x7f0000000000)

/* An unmapped gap after each allocation turns an overrun into a fault. */
enum { GAP = 1 << 16 };

static size_t count_up_to(const WgSpaceMap *space, WgAddress address) {
    size_t low = 0, high = space->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (space->allocations[middle].base <= address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

const WgAllocation *wg_space_nearest(const WgSpaceMap *space, WgAddress address) {
    const size_t count = count_up_to(space, address);
    return count == 0 ? NULL : &space->allocations[count - 1];
}

uint8_t *wg_space_bytes(const WgSpaceMap *space, WgAddress address, uint64_t size) {
    const WgAllocation *allocation = wg_space_nearest(space, address);
    return wg_allocation_holds(allocation, address, size)
               ? allocation->bytes + (address - allocation->base)
               : NULL;
}

static bool is_vacant(const WgSpaceMap *space, WgAddress base, uint64_t size) {
    if (base > UINT64_MAX - size - 2 * (uint64_t)GAP) {
        return false;
    }
    const WgAllocation *before = wg_space_nearest(space, base + size - 1);
    return before == NULL || before->base + before->size <= base;
}

WgStatus wg_space_allocate(WgSpaceMap *space, uint64_t size, WgAddress *address, WgError *error) {
    if (size == 0 || size > space->capacity - space->used) {
        return WG_FAIL(error, WG_BAD_INPUT,
                       "cannot allocate %" PRIu64 " bytes of device memory; ask for 1 to %" PRIu64,
                       size, space->capacity - space->used);
    }
    const WgAddress base =
        *address != 0 ? *address : wg_round_up(WG_MAX(space->end + GAP, FIRST_ADDRESS), GAP);
    if (!is_vacant(space, base, size)) {
        return WG_FAIL(error, WG_BAD_INPUT, "cannot allocate at 0x%" PRIx64 ": it is taken", base);
    }
    WgAllocation *all = wg_grow(space->allocations, space->count, sizeof *all);
    if (all == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    space->allocations = all;
    uint8_t *bytes = calloc(size, 1);
    if (bytes == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    const size_t index = count_up_to(space, base);
    memmove(&all[index + 1], &all[index], (space->count - index) * sizeof *all);
    all[index] = (WgAllocation){base, size, bytes};
    space->count++;
    space->used += size;
    space->end = WG_MAX(space->end, base + size);
    *address = base;
    return WG_OK;
}

WgStatus wg_space_release(WgSpaceMap *space, WgAddress address, WgError *error) {
    const size_t next = count_up_to(space, address);
    if (next == 0 || space->allocations[next - 1].base != address) {
        return WG_FAIL(error, WG_BAD_INPUT,
                       "cannot release 0x%" PRIx64 ": no live allocation starts there", address);
    }
    WgAllocation *allocation = &space->allocations[next - 1];
    space->used -= allocation->size;
    free(allocation->bytes);
    memmove(allocation, allocation + 1, (space->count - next) * sizeof *allocation);
    space->count--;
    return WG_OK;
}

void wg_space_free(WgSpaceMap *space) {
    for (size_t i = 0; i < space->count; i++) {
        free(space->allocations[i].bytes);
    }
    free(space->allocations);
    *space = (WgSpaceMap){0};
}
