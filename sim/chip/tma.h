/* An SM's tensor memory accelerator. It works through a queue of copies in order, a piece at a
 * time, and a warp that finds the queue full waits for room.
 *
 * A load's piece asks L2 through the SM's port, and lands when the last of its lines is back. A
 * store's piece leaves shared memory when it is sent, and that is all that a bulk group waits for,
 * with or without .read. A piece for other SMs gets there by mail, so a multicast reads L2 once.
 *
 * tma_issue.c checks an instruction, tma.c works on the queue, and tma_delivery.c carries out the
 * mail. Cache hints and a map's L2 promotion are ignored. A map is read when the instruction
 * issues; the cache of maps holds only times. */
#ifndef WG_CHIP_TMA_H
#define WG_CHIP_TMA_H

#include "sim/chip/allocator.h"
#include "sim/chip/copy_groups.h"
#include "sim/isa/bulk.h"
#include "sim/memory/box.h"

enum { WG_TMA_MAX_QUEUE = 16, WG_TMA_CACHED_MAPS = 16, WG_TMA_PARCEL_BYTES = 1024 };
enum { WG_TMA_RING = WG_TMA_MAX_QUEUE + WG_MAX_SM_WARPS };

typedef struct {
    WgBox box;
    WgBulkRoute route;
    WgBulkReduction reduction;
    uint32_t source, target, mbarrier; /* shared addresses, less any rank */
    uint32_t receivers;                /* a set of cluster ranks */
    uint32_t slot, warp, pc;           /* of the warp that asked, with its number in its block */
    WgGroupMember group;               /* of a store */
    uint64_t issued_at, starts_at;
} WgTmaCopy;

typedef struct {
    WgTmaCopy copy;
    WgBoxPart part;
} WgTmaPiece;

/* A piece in the mail. Only a store's carries its bytes. */
typedef struct {
    WgTmaPiece piece;
    uint8_t bytes[WG_TMA_PARCEL_BYTES];
} WgTmaParcel;

typedef struct {
    WgAddress address;
    uint64_t fetched_at;
} WgCachedMap;

typedef struct {
    /* A ring. Each copy past the machine's tma.queue holds its warp. */
    WgTmaCopy *queue;
    uint32_t head, length;
    uint32_t position; /* within the first copy */
    uint32_t pieces_in_flight;
    double free_at;
    WgCachedMap maps[WG_TMA_CACHED_MAPS];
    uint32_t oldest_map;
} WgTma;

/* These two take an instruction that the warp in `slot` has just executed. */
void wg_tma_issue(WgSm *sm, uint32_t slot, const WgExecution *run);
void wg_tma_control(WgSm *sm, uint32_t slot, const WgExecution *run);

void wg_tma_forget_maps(WgTma *tma);

/* The rest is for the unit's own files. */

void wg_tma_enqueue(WgSm *sm, const WgTmaCopy *copy);

/* Has a load's piece land in the block at `place`, which may be on another SM than the copy's. */
void wg_tma_land_at(WgSm *sm, uint32_t place, const WgTmaPiece *piece, uint64_t cycle);

/* Where a shared address, less its rank, lies in the block at `place`. */
WgBoxPlace wg_tma_place(const WgSm *sm, uint32_t place, uint32_t address);

#endif
