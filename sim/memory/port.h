/* An SM's end of the crossbar: when its L1's requests leave, and when their answers are back.
 *
 * The port has a bandwidth in each direction, of which a read's address takes as much as a sector
 * does, and a limit on requests in flight, which is lower for a write. Past that limit requests
 * stay in the L1's queue, which fills and stalls the SM: that is back-pressure.
 *
 * Nothing here touches another SM, so the host's threads can share the ports. */
#ifndef WG_MEMORY_PORT_H
#define WG_MEMORY_PORT_H

#include "sim/memory/fence.h"
#include "sim/memory/l1.h"
#include "sim/memory/nvlink.h"
#include "sim/memory/tlb.h"

/* Requests that leave within one tick count as simultaneous. Fewer ticks than this are served at
 * once. */
enum { WG_TICK_CYCLES = 16, WG_MOST_TICKS = 24 };

/* When the requests of one instruction are answered. */
typedef struct {
    uint64_t first, last; /* 0 before any is */
    uint16_t ticket;
    uint8_t passes; /* of the SM's data path, which it has yet to take */
} WgAnswer;

typedef struct {
    _Alignas(WG_HOST_LINE_BYTES) WgL1 *l1;
    uint32_t sent_count; /* requests at the head of the queue whose answers L1 has yet to hear */
    uint32_t ticks;      /* the set of those in which they leave, counted back from the last */
    uint16_t sent_in_tick[WG_MOST_TICKS];
    WgRequest *latest[WG_MAX_SHARDS]; /* the heads of lists of them, for each shard of L2 */
    uint32_t flights;                 /* those of them that go to L2 */
    WgLink to_sm, to_l2;
    WgAnswer answer; /* so far, to the instruction being sent */
    WgTlb tlb;

    /* These never change, so every core can keep them. */
    _Alignas(WG_HOST_LINE_BYTES) uint32_t gpc;
    uint32_t partition;
    uint32_t latency;    /* to L2 and back, over all slices */
    uint32_t page_shift; /* from a line to its page */

    /* The rest is for the thread that serves the GPC. */
    _Alignas(WG_HOST_LINE_BYTES) WgFenceRound fence;
    /* When L2 has all the writes so far, less the way to the far partition: a fence goes it too. */
    uint64_t writes_taken;
    uint64_t last_write_taken; /* the same for the latest alone, which later reads follow */
} WgPort;

/* The partition of L2 that an SM asks. */
uint32_t wg_partition_near(const WgMachine *machine, uint32_t sm);

WgPort wg_port_of(WgL1 *l1, uint32_t sm);

/* When the next request can leave; UINT64_MAX if none waits. */
uint64_t wg_port_next_event(const WgPort *port);

/* Lets every request go that can leave before `until`, and works out where to. It may be called
 * again for the same `until`. */
void wg_port_release(WgPort *port, const WgL2 *l2, const WgNvlink *nvlink, uint64_t until);

/* Takes the oldest request that has been served out of L1's queue. Returns its instruction's
 * answer, which has no ticket until that is complete. */
WgAnswer wg_port_receive(WgPort *port);

#endif
