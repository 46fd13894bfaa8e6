/* The time that global, local and texture accesses take between a warp and its SM's L1. */
#ifndef WG_CHIP_SM_L1_H
#define WG_CHIP_SM_L1_H

#include "sim/chip/memory_job.h"
#include "sim/memory/port.h"

/* A load that `is_mailed` passes L1 by. */
void wg_time_global(const WgMemoryJob *job, const WgFootprint *footprint, bool is_mailed);

void wg_time_local(const WgMemoryJob *job);

/* Times a global load that L1 may serve, or a store of whole sectors that it keeps. */
void wg_sm_book_plain(WgSm *sm, WgResidentWarp *warp, const WgExecution *run, WgAccessKind kind,
                      const WgFootprint *footprint, uint32_t bank_passes);

/* What a global access takes of L1 if it hits. */
WgLsuWork wg_global_work(const WgMachine *machine, const WgAccess *access,
                         const WgFootprint *footprint);

/* Times the reads of a texture instruction, whose results are there already. */
void wg_sm_texture(WgSm *sm, WgResidentWarp *warp, WgAccess *access, uint64_t now);

/* Takes in an answer from the crossbar. A warp gets those of its loads in the order of their issue.
 */
void wg_sm_receive(WgSm *sm, WgAnswer answer, uint64_t now);

static inline bool wg_takes_one_pass(const WgFootprint *footprint, uint32_t access_bytes) {
    return footprint->line_count == 1 && access_bytes <= 4;
}

/* While L1's queue is full, all that comes after a global access waits too. */
static inline void wg_sm_await_l1(WgSm *sm) {
    const uint64_t room_at = wg_l1_room_at(&sm->l1);
    sm->lsu.path_free_at = WG_MAX(sm->lsu.path_free_at, room_at);
}

#endif
