#include "sim/chip/lsu.h"

uint64_t wg_lsu_enqueue(WgLsu *lsu, uint32_t subcore, uint32_t passes, uint64_t now) {
    WgLsuQueue *queue = &lsu->queues[subcore];
    /* The path is booked at once, so that one sub-core's backlog does not idle it for the others.
     */
    const uint64_t path_turn = WG_MAX(now, lsu->path_free_at);
    const uint64_t queue_turn = WG_MAX(now, queue->next_start);
    const uint64_t start = WG_MAX(path_turn, queue_turn);
    lsu->path_free_at = path_turn + passes;
    queue->next_start = queue_turn + lsu->machine->lsu_subcore_interval;
    queue->left_at[queue->oldest] = start;
    queue->oldest = queue->oldest + 1 == lsu->machine->lsu_queue ? 0 : queue->oldest + 1;
    return start + passes - 1;
}
