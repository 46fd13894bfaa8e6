/* The GigaThread engine: decides which SMs each cluster runs on. A launch without clusters counts
 * as one with clusters of one block.
 *
 * The first wave follows the order measured on an H100. It fills the chip in levels, a block for
 * each SM in a level, and the lone pairs come first. Single blocks then go to a whole GPC at a
 * time, while the lone pairs take their later levels early; clusters go one to a GPC in turn. A
 * last, partial level is spread over the GPCs, and over TPCs within them. A wave onto a chip
 * that holds other grids starts with the SMs that have most room. After a wave, a cluster goes
 * wherever room appears. Its blocks always lie on different SMs of one GPC. */
#ifndef WG_CHIP_GIGATHREAD_H
#define WG_CHIP_GIGATHREAD_H

#include "sim/api/machine.h"

enum { WG_MAX_CLUSTER_BLOCKS = 16 };

typedef struct {
    uint64_t cluster;                    /* its number in the grid */
    uint16_t sms[WG_MAX_CLUSTER_BLOCKS]; /* by rank */
} WgPlacement;

/* SMs that can share a cluster: a GPC, or a lone pair. */
typedef struct {
    uint32_t first, size; /* a range of `members` */
} WgSmGroup;

typedef struct {
    const WgMachine *machine;
    uint32_t cluster_blocks, first_gpc;
    uint64_t next_cluster, cluster_count;
    uint32_t group_count; /* the GPCs come first */
    WgSmGroup groups[WG_MAX_SMS];
    uint16_t members[WG_MAX_SMS];
    uint16_t group_of_sm[WG_MAX_SMS];
    uint8_t room[WG_MAX_SMS]; /* blocks that each SM can still take; the caller adds to it */
} WgGigaThread;

void wg_gigathread_init(WgGigaThread *engine, const WgMachine *machine, uint64_t cluster_count,
                        uint32_t cluster_blocks, uint32_t blocks_per_sm);

/* `wave` has room for a placement more than fit. Returns how many it holds, in the order
 * of their clusters. */
uint32_t wg_gigathread_wave(WgGigaThread *engine, WgPlacement *wave);

/* Places the next cluster, if the room on `sm` lets it fit. */
bool wg_gigathread_refill(WgGigaThread *engine, uint32_t sm, WgPlacement *placement);

#endif
