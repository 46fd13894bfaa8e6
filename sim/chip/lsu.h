/* The load/store unit's queues. Each sub-core buffers a few memory instructions, and passes one on
 * as fast as its registers can follow, while their common queue has room. The SM's one data path
 * then takes a cycle for each pass that they need, and beside it L1's tags take one for each
 * lookup. What misses takes its passes later (returns.h). */
#ifndef WG_CHIP_LSU_H
#define WG_CHIP_LSU_H

#include "sim/api/host.h"
#include "sim/api/machine.h"
#include "sim/chip/returns.h"

enum { WG_MAX_LSU_QUEUE = 32 };

/* A store's wide address and four words. */
enum { WG_MOST_REGISTERS_SENT = 6 };

typedef struct {
    _Alignas(WG_HOST_LINE_BYTES) uint32_t oldest;
    uint64_t next_start, next_pass;
    uint64_t admitted_at; /* when the common queue has room for its latest */
    uint64_t stored_at;   /* when its global stores' conflicts let a global load pass */
    uint64_t left_at[WG_MAX_LSU_QUEUE]; /* a ring: when the last few instructions leave */
} WgLsuQueue;

typedef struct {
    const WgMachine *machine;
    uint64_t path_free_at, tags_free_at;
    uint64_t flushed_at;     /* path_free_at, as the latest barrier left it */
    uint64_t bypass_free_at; /* for the requests of copies that bypass L1 */
    uint64_t yields_until;
    double stretch; /* until then, the cycles that the tensor cores take for each other pass */
    WgReturns returns;
    WgLsuQueue queues[WG_SUBCORES], common;
} WgLsu;

typedef struct {
    uint32_t passes, lookups;
    uint32_t conflicts; /* those of the passes that bank conflicts add */
    uint32_t sent;      /* the registers that leave its sub-core, one an interval */
    bool is_paced;      /* its sub-core takes only one of its passes an interval */
} WgLsuWork;

/* From a load's last pass to its result, beyond a single pass's latency. Its conflicts get only
 * every other cycle, and a wide load's further parts every third; others have those between. */
WG_INLINE uint32_t wg_lsu_gaps(WgLsuWork work) {
    return work.conflicts + 2 * (work.passes - work.conflicts - 1);
}

typedef struct {
    uint64_t left; /* its sub-core's queue, with its operands */
    uint64_t last_pass;
} WgLsuTimes;

/* Returns when the queue had room for the instruction. */
WG_INLINE uint64_t wg_lsu_pass_queue(WgLsuQueue *queue, uint32_t places, uint64_t leaves) {
    const uint64_t room_at = queue->left_at[queue->oldest];
    queue->left_at[queue->oldest] = leaves;
    queue->oldest = queue->oldest + 1 == places ? 0 : queue->oldest + 1;
    return room_at;
}

/* When L1 would be through with the lookups of an instruction issued at `now`. */
WG_INLINE uint64_t wg_lsu_lookup_at(WgLsu *lsu, uint32_t subcore, uint32_t lookups, uint64_t now) {
    const uint64_t busy_until = wg_returns_busy_until(&lsu->returns, now);
    const uint64_t path_turn = WG_MAX(busy_until, lsu->path_free_at);
    return WG_MAX(WG_MAX(path_turn, lsu->queues[subcore].next_start),
                  WG_MAX(now, lsu->tags_free_at) + lookups - 1);
}

/* Queues an instruction issued at `now`. */
WG_INLINE WgLsuTimes wg_lsu_enqueue(WgLsu *lsu, uint32_t subcore, WgLsuWork work, uint64_t now) {
    const uint32_t passes = work.passes, common = lsu->machine->lsu_common_queue;
    const uint64_t interval = lsu->machine->lsu_subcore_interval;
    WgLsuQueue *queue = &lsu->queues[subcore];
    /* The path is booked at once, so that one sub-core's backlog does not idle it for the others.
     */
    const uint64_t busy_until = wg_returns_busy_until(&lsu->returns, now);
    uint64_t path_turn = WG_MAX(busy_until, lsu->path_free_at);
    lsu->returns.busy_until = busy_until + passes;
    if (path_turn < lsu->yields_until) {
        const uint64_t yielded =
            WG_MIN((uint64_t)(passes * lsu->stretch + 0.5), lsu->yields_until - path_turn);
        path_turn += yielded;
        lsu->returns.busy_until += yielded;
    }
    const uint64_t queue_turn = WG_MAX(now, queue->next_start);
    const uint64_t pass_turn = WG_MAX(queue_turn, queue->next_pass);
    uint64_t start = WG_MAX(path_turn, pass_turn);
    if (work.lookups > 0) {
        lsu->tags_free_at = WG_MAX(now, lsu->tags_free_at) + work.lookups;
        start = WG_MAX(start + passes, lsu->tags_free_at) - passes;
    }
    lsu->path_free_at = path_turn + passes;
    queue->next_start = queue_turn + WG_MAX(work.sent, 1) * interval;
    queue->next_pass = work.is_paced ? pass_turn + passes * interval : queue->next_pass;
    const uint64_t room_at = common > 0 ? wg_lsu_pass_queue(&lsu->common, common, start) : start;
    queue->admitted_at = room_at;
    const uint64_t left = WG_MAX(room_at, queue_turn);
    wg_lsu_pass_queue(queue, lsu->machine->lsu_queue, left);
    return (WgLsuTimes){left, start + passes - 1};
}

/* Special functions and indexed constant loads leave a sub-core by the same way. They do not wait
 * for it here, so they may not book it further ahead than a queue of the widest stores would. */
WG_INLINE void wg_lsu_send_other(WgLsu *lsu, uint32_t subcore, uint64_t now) {
    const WgMachine *machine = lsu->machine;
    const uint64_t horizon =
        now + (uint64_t)machine->lsu_queue * WG_MOST_REGISTERS_SENT * machine->lsu_subcore_interval;
    uint64_t *next_start = &lsu->queues[subcore].next_start;
    if (*next_start < horizon) {
        *next_start = WG_MAX(*next_start, now) + machine->lsu_other_interval;
    }
}

/* Takes the data path for something other than an instruction. */
WG_INLINE void wg_lsu_occupy(WgLsu *lsu, uint32_t cycles, uint64_t now) {
    lsu->returns.busy_until = WG_MAX(lsu->returns.busy_until, now) + cycles;
    lsu->path_free_at = WG_MAX(lsu->path_free_at, now) + cycles;
}

/* A barrier's release puts a mark between the accesses before it and those after, and does not wait
 * for that to pass. */
WG_INLINE void wg_lsu_flush(WgLsu *lsu, uint64_t now) {
    if (lsu->path_free_at != lsu->flushed_at) {
        wg_lsu_occupy(lsu, lsu->machine->lsu_barrier_flush, now);
        lsu->flushed_at = lsu->path_free_at;
    }
}

/* Gives the tensor cores `passes`, spread over a span of time, before any instruction's. */
void wg_lsu_yield(WgLsu *lsu, uint32_t passes, uint64_t start, uint64_t end);

/* The other sub-cores whose instructions wait for the common queue, if this one's latest does. */
static inline uint32_t wg_lsu_rivals(const WgLsu *lsu, uint32_t subcore, uint64_t now) {
    if (lsu->queues[subcore].admitted_at <= now) {
        return 0;
    }
    uint32_t waiting = 0;
    for (uint32_t i = 0; i < WG_SUBCORES; i++) {
        waiting += lsu->queues[i].admitted_at > now;
    }
    return waiting - 1;
}

/* When the sub-core's queue has room again. */
static inline uint64_t wg_lsu_room_at(const WgLsu *lsu, uint32_t subcore) {
    return lsu->queues[subcore].left_at[lsu->queues[subcore].oldest];
}

#endif
