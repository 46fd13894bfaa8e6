/* The load/store unit's queues. Each sub-core buffers a few memory instructions and passes one on
 * at an interval; the SM's one data path then takes a cycle for each pass that they need. */
#ifndef WG_CHIP_LSU_H
#define WG_CHIP_LSU_H

#include "sim/api/machine.h"

enum { WG_MAX_LSU_QUEUE = 32 };

typedef struct {
    uint64_t left_at[WG_MAX_LSU_QUEUE]; /* a ring: when the last lsu.queue instructions leave */
    uint32_t oldest;
    uint64_t next_start;
} WgLsuQueue;

typedef struct {
    const WgMachine *machine;
    WgLsuQueue queues[WG_SUBCORES];
    uint64_t path_free_at;
    uint64_t bypass_free_at; /* for the requests of copies that bypass L1 */
    uint64_t yields_until;
    double stretch; /* until then, the cycles that the tensor cores take for each other pass */
} WgLsu;

/* Queues an instruction issued at `now`. Returns the cycle of its last pass. */
WG_INLINE uint64_t wg_lsu_enqueue(WgLsu *lsu, uint32_t subcore, uint32_t passes, uint64_t now) {
    WgLsuQueue *queue = &lsu->queues[subcore];
    /* The path is booked at once, so that one sub-core's backlog does not idle it for the others.
     */
    uint64_t path_turn = WG_MAX(now, lsu->path_free_at);
    if (path_turn < lsu->yields_until) {
        path_turn = WG_MIN(path_turn + (uint64_t)(passes * lsu->stretch + 0.5), lsu->yields_until);
    }
    const uint64_t queue_turn = WG_MAX(now, queue->next_start);
    const uint64_t start = WG_MAX(path_turn, queue_turn);
    lsu->path_free_at = path_turn + passes;
    queue->next_start = queue_turn + lsu->machine->lsu_subcore_interval;
    queue->left_at[queue->oldest] = start;
    queue->oldest = queue->oldest + 1 == lsu->machine->lsu_queue ? 0 : queue->oldest + 1;
    return start + passes - 1;
}

/* Gives the tensor cores `passes`, spread over a span of time, before any instruction's. */
void wg_lsu_yield(WgLsu *lsu, uint32_t passes, uint64_t start, uint64_t end);

/* When the sub-core's queue has room again. */
static inline uint64_t wg_lsu_room_at(const WgLsu *lsu, uint32_t subcore) {
    return lsu->queues[subcore].left_at[lsu->queues[subcore].oldest];
}

#endif
