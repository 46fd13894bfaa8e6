/* The crossbar: carries each L1's requests to L2, and works out when they are answered.
 *
 * Each GPC has a bandwidth in each direction. Requests are served in the order of their ticks, and
 * within one in that of their SMs. A read cannot overtake its own SM's writes, however long they
 * wait, but passes those of others. */
#ifndef WG_MEMORY_CROSSBAR_H
#define WG_MEMORY_CROSSBAR_H

#include "sim/memory/merger.h"
#include "sim/memory/port.h"

typedef struct {
    WgL2 *l2;
    WgNvlink nvlink;
    uint32_t port_count;
    WgPort ports[WG_MAX_SMS];
    /* Hears that the instruction with `ticket` on SM `port` is complete at `cycle`. */
    void (*complete)(void *context, uint32_t port, uint16_t ticket, uint64_t cycle);
    void *context;
    WgLink to_gpc[WG_MAX_GPCS], from_gpc[WG_MAX_GPCS];
    WgLink fence_links[WG_MAX_GPCS], translators[WG_MAX_GPCS];
    WgMerger mergers[WG_MAX_GPCS];
} WgCrossbar;

/* Adds the next SM's port. */
void wg_crossbar_connect(WgCrossbar *crossbar, WgL1 *l1);

/* Does one SM's part of sending ahead of the rest, once it has run up to `until`. */
void wg_crossbar_release(WgCrossbar *crossbar, uint32_t sm, uint64_t until);

/* Sends, in time order, every request that can leave before `until`. */
void wg_crossbar_send(WgCrossbar *crossbar, uint64_t until);

/* Then tells one SM its answers, which touches no other. Nothing completes before `until`. */
void wg_crossbar_answer(WgCrossbar *crossbar, uint32_t sm, uint64_t until);

/* When the next request can leave; UINT64_MAX if none waits. */
uint64_t wg_crossbar_next_event(const WgCrossbar *crossbar);

#endif
