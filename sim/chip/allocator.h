/* An SM's resource allocator: gives a block its place, its warp slots, and with them its register
 * rows and shared memory. The blocks of one launch are all alike, so a place fixes their offsets.
 *
 * A warp's sub-core is its slot modulo 4. As on an H100, warps go to the sub-cores in turn, each
 * to the lowest free slot there, and a block that ends a turn exactly shifts the next one by one.
 */
#ifndef WG_CHIP_ALLOCATOR_H
#define WG_CHIP_ALLOCATOR_H

#include "sim/api/occupancy.h"

enum { WG_MAX_SM_BLOCKS = 32, WG_MAX_SM_WARPS = 64, WG_MAX_BLOCK_WARPS = 32 };

typedef struct {
    uint32_t place; /* among the SM's blocks */
    uint8_t slots[WG_MAX_BLOCK_WARPS];
} WgAllotment;

typedef struct {
    uint32_t warps_per_block;
    uint64_t free_slots;
    uint32_t free_places;
    uint32_t next_subcore; /* carries over from launch to launch */
} WgAllocator;

/* Frees everything, for a launch with this occupancy. */
void wg_allocator_reset(WgAllocator *allocator, const WgMachine *machine,
                        const WgOccupancy *occupancy);

/* A place must be free. */
WgAllotment wg_allocator_take(WgAllocator *allocator);
void wg_allocator_return(WgAllocator *allocator, const WgAllotment *allotment);

/* The first of a warp's rows in its sub-core's register file. */
static inline uint32_t wg_first_row(uint32_t slot, const WgOccupancy *occupancy) {
    return slot / WG_SUBCORES * occupancy->rows_per_warp;
}

#endif
