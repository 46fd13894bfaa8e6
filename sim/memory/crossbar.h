/* The crossbar: carries each L1's requests to L2, and works out when they are answered.
 *
 * Each GPC has a bandwidth in each direction. Requests are served in the order of their ticks, and
 * within one in that of their SMs. A read cannot overtake its own SM's writes, however long they
 * wait, but passes those of others. */
#ifndef WG_MEMORY_CROSSBAR_H
#define WG_MEMORY_CROSSBAR_H

#include "sim/memory/merger.h"
#include "sim/memory/port.h"

/* What the SMs of one GPC share. */
typedef struct {
    _Alignas(WG_HOST_LINE_BYTES) WgLink inbound;
    WgLink outbound, fences, translator;
    uint64_t backlog_end; /* of `inbound`, as the sending began */
    WgMerger merger;
    uint32_t sm_count;
    uint16_t sms[WG_MAX_SMS];
} WgGpcPort;

typedef struct {
    WgL2 *l2;
    WgNvlink nvlink;
    uint32_t port_count;
    WgPort ports[WG_MAX_SMS];
    /* Hears an instruction's answer, once SM `port` has run up to `now`. */
    void (*complete)(void *context, uint32_t port, WgAnswer answer, uint64_t now);
    void *context;
    uint32_t gpc_count, merger_share;
    WgGpcPort gpcs[WG_MAX_GPCS];
} WgCrossbar;

/* Adds the next SM's port. */
void wg_crossbar_connect(WgCrossbar *crossbar, WgL1 *l1);

/* Lets one SM's requests leave, once it has run up to `until`. */
void wg_crossbar_release(WgCrossbar *crossbar, uint32_t sm, uint64_t until);

/* Follows that for all SMs. Returns whether the sending is worth taking in parts, and can be. */
bool wg_crossbar_begin(WgCrossbar *crossbar);

/* Then serves, in time order, every request that has left. */
void wg_crossbar_send(WgCrossbar *crossbar, uint64_t until);

/* The same in parts, which can run side by side: each shard of L2, and after them each GPC. */
void wg_crossbar_serve_shard(WgCrossbar *crossbar, uint32_t shard);
void wg_crossbar_serve_gpc(WgCrossbar *crossbar, uint32_t gpc, uint64_t until);

/* Then tells one SM its answers, which touches no other. Nothing completes before `until`. */
void wg_crossbar_answer(WgCrossbar *crossbar, uint32_t sm, uint64_t until);

/* When the next request can leave, or any that can before `soon`; UINT64_MAX if none waits. */
uint64_t wg_crossbar_next_event(const WgCrossbar *crossbar, uint64_t soon);

#endif
