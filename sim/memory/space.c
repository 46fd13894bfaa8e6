#define _DEFAULT_SOURCE /* for MAP_ANON */

#include "sim/memory/space.h"

#include "sim/api/large_pages.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Far from where a host process keeps its own memory, so a pointer tells whose it is. The first two
 * also differ in the 38 bits that caches' tags keep. */
#define FIRST_INTERNAL_ADDRESS UINT64_C(0x1f3000000000)
#define FIRST_ADDRESS UINT64_C(0x200000000000)
#define LAST_ADDRESS UINT64_C(0x400000000000)

/* An unmapped gap after each allocation turns an overrun into a fault. */
enum { GAP = 1 << 16 };

/* A large page costs all of itself at the first touch, so only the first allocations risk it. */
enum { MOST_EAGER_BYTES = 32 << 20 };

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

static bool is_large(const WgAllocation *allocation) {
    return allocation->backing == WG_BACKING_DEVICE && allocation->size >= WG_LARGE_PAGE_BYTES;
}

static uint8_t *take_bytes(const WgSpaceMap *space, WgAllocation *allocation) {
    if (is_large(allocation)) {
        uint8_t *bytes = wg_large_map(allocation->size + WG_WIDEST_ACCESS);
        allocation->is_eager = bytes != NULL && space->used + allocation->size <= MOST_EAGER_BYTES;
        if (allocation->is_eager) {
            wg_large_expect_use(bytes, allocation->size);
        }
        return bytes;
    }
    if (allocation->backing != WG_BACKING_SHARED) {
        return calloc(allocation->size + WG_WIDEST_ACCESS, 1);
    }
    void *wanted = (void *)(uintptr_t)allocation->base;
    void *bytes =
        mmap(wanted, allocation->size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    return bytes == MAP_FAILED ? NULL : bytes;
}

static void give_back_bytes(const WgAllocation *allocation) {
    if (is_large(allocation)) {
        wg_host_unmap(allocation->bytes, allocation->size + WG_WIDEST_ACCESS);
    } else if (allocation->backing == WG_BACKING_SHARED) {
        munmap(allocation->bytes, allocation->size);
    } else if (allocation->backing != WG_BACKING_BORROWED) {
        free(allocation->bytes);
    }
}

/* Takes bytes for an allocation that has none. */
static WgStatus insert(WgSpaceMap *space, WgAllocation added, WgError *error) {
    if (!is_vacant(space, added.base, added.size)) {
        return WG_FAIL_AS(error, WG_BAD_INPUT, WG_CAUSE_INVALID_VALUE,
                          "cannot allocate at 0x%" PRIx64 ": it is taken", added.base);
    }
    WgAllocation *all = wg_grow(space->allocations, space->count, sizeof *all);
    space->allocations = all != NULL ? all : space->allocations;
    if (all == NULL || (added.bytes == NULL && (added.bytes = take_bytes(space, &added)) == NULL)) {
        const WgStatus status = WG_OUT_OF_MEMORY(error);
        error->cause = WG_CAUSE_NO_MEMORY;
        return status;
    }
    const size_t index = count_up_to(space, added.base);
    memmove(&all[index + 1], &all[index], (space->count++ - index) * sizeof *all);
    all[index] = added;
    return WG_OK;
}

WgStatus wg_space_allocate(WgSpaceMap *space, WgBacking backing, uint64_t size, WgAddress *address,
                           WgError *error) {
    const bool is_internal = backing == WG_BACKING_INTERNAL;
    if (size == 0 || size > space->capacity - (is_internal ? 0 : space->used)) {
        return WG_FAIL_AS(
            error, WG_BAD_INPUT, size == 0 ? WG_CAUSE_INVALID_VALUE : WG_CAUSE_NO_MEMORY,
            "cannot allocate %" PRIu64 " bytes of device memory; ask for 1 to %" PRIu64, size,
            space->capacity - space->used);
    }
    WgAddress *end = is_internal ? &space->internal_end : &space->end;
    const WgAddress first = is_internal ? FIRST_INTERNAL_ADDRESS : FIRST_ADDRESS;
    const WgAddress base = *address != 0 ? *address : wg_round_up(WG_MAX(*end + GAP, first), GAP);
    WG_TRY(insert(space, (WgAllocation){base, size, NULL, backing, space->owner, false}, error));
    space->used += backing == WG_BACKING_DEVICE ? size : 0;
    *end = base < LAST_ADDRESS ? WG_MAX(*end, base + size) : *end;
    *address = base;
    return WG_OK;
}

WgStatus wg_space_borrow(WgSpaceMap *space, void *host, uint64_t size, WgAddress *address,
                         WgError *error) {
    WG_REQUIRE(host != NULL && size > 0, error, "cannot map no memory; give at least one byte");
    *address = (uintptr_t)host;
    return insert(space,
                  (WgAllocation){*address, size, host, WG_BACKING_BORROWED, space->owner, false},
                  error);
}

WgStatus wg_space_release(WgSpaceMap *space, WgAddress address, WgError *error) {
    const size_t next = count_up_to(space, address);
    if (next == 0 || space->allocations[next - 1].base != address) {
        return WG_FAIL_AS(error, WG_BAD_INPUT, WG_CAUSE_INVALID_VALUE,
                          "cannot release 0x%" PRIx64 ": no live allocation starts there", address);
    }
    WgAllocation *allocation = &space->allocations[next - 1];
    space->used -= allocation->backing == WG_BACKING_DEVICE ? allocation->size : 0;
    give_back_bytes(allocation);
    memmove(allocation, allocation + 1, (space->count - next) * sizeof *allocation);
    space->count--;
    return WG_OK;
}

void wg_space_free(WgSpaceMap *space) {
    for (size_t i = 0; i < space->count; i++) {
        give_back_bytes(&space->allocations[i]);
    }
    free(space->allocations);
    *space = (WgSpaceMap){0};
}
