/* The crossbar: carries each L1's requests to L2, and works out when they are answered.
 *
 * Each GPC has a bandwidth in each direction. So has each SM's port, with a limit on requests in
 * flight. Past that limit requests stay in the L1's queue, which fills and stalls the SM: that is
 * back-pressure. */
#ifndef WG_MEMORY_CROSSBAR_H
#define WG_MEMORY_CROSSBAR_H

#include "sim/memory/fence.h"
#include "sim/memory/l1.h"
#include "sim/memory/l2.h"
#include "sim/memory/merger.h"
#include "sim/memory/nvlink.h"

typedef struct {
    WgL1 *l1;
    uint32_t gpc, partition;
    uint32_t latency; /* to L2 and back, over all slices */
    WgLink to_sm, to_l2;
    uint32_t sent_count; /* requests at the head of the queue whose answers L1 has yet to hear */
    uint64_t instruction_done; /* the slowest answer so far to the instruction being sent */
    /* When L2 has all the writes so far, less the way to the far partition: a fence goes it too. */
    uint64_t writes_taken;
    WgFenceRound fence;
} WgPort;

typedef struct {
    WgL2 *l2;
    WgNvlink nvlink;
    uint32_t port_count;
    WgPort ports[WG_MAX_SMS];
    /* Hears that the instruction with `ticket` on SM `port` is complete at `cycle`. */
    void (*complete)(void *context, uint32_t port, uint16_t ticket, uint64_t cycle);
    void *context;
    WgLink to_gpc[WG_MAX_GPCS], from_gpc[WG_MAX_GPCS];
    WgLink fence_links[WG_MAX_GPCS];
    WgMerger mergers[WG_MAX_GPCS];
} WgCrossbar;

/* The partition of L2 that an SM asks. */
uint32_t wg_partition_near(const WgMachine *machine, uint32_t sm);

/* Adds the next SM's port. */
void wg_crossbar_connect(WgCrossbar *crossbar, WgL1 *l1);

/* Sends, in time order, every request that can leave before `until`. */
void wg_crossbar_send(WgCrossbar *crossbar, uint64_t until);

/* Then tells one SM its answers, which touches no other. Nothing completes before `until`. */
void wg_crossbar_answer(WgCrossbar *crossbar, uint32_t sm, uint64_t until);

/* When the next request can leave; UINT64_MAX if none waits. */
uint64_t wg_crossbar_next_event(const WgCrossbar *crossbar);

#endif
