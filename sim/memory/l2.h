/* L2: a write-back cache in two partitions of slices, in front of DRAM.
 *
 * Each line has a home partition. An SM asks the partition near it, which fetches a line whose
 * home is far, and keeps a copy. Each pair of slices has a link of its own for that. Writes pass
 * through the near partition to the home, and atomics go straight there. What reaches the home
 * without passing the copy ends it. Only some of a set's lines may be dirty at once.
 *
 * Returned cycles leave out l2.latency, which every request pays on its way back. */
#ifndef WG_MEMORY_L2_H
#define WG_MEMORY_L2_H

#include "sim/memory/cache.h"
#include "sim/memory/coalescer.h"
#include "sim/memory/dram.h"

enum { WG_MAX_PARTITIONS = 2, WG_MAX_SLICES = 1024, WG_LINK_SLICES = 2 };

typedef struct {
    WgCache tags;
    WgLink slices[WG_MAX_SLICES];
    WgLink atomic_units[WG_MAX_SLICES];
    uint64_t last_atomics[WG_MAX_SLICES];           /* the line and sectors of each unit's latest */
    WgLink inbound[WG_MAX_SLICES / WG_LINK_SLICES]; /* from the other partition */
} WgPartition;

typedef struct {
    const WgMachine *machine;
    WgPartition partitions[WG_MAX_PARTITIONS];
    WgDram dram;
    uint32_t line_bytes; /* what a slice takes the time of for a whole line */
    uint32_t dirty_ways;
} WgL2;

/* Where a line belongs. Its set and slice are the same in both partitions. */
typedef struct {
    uint32_t set;
    uint16_t slice, home;
} WgL2Place;

/* Some sectors of one line, as an SM asks for them. */
typedef struct {
    uint64_t line;
    WgL2Place place;
    uint8_t sectors;
    uint32_t near; /* the SM's partition */
    uint64_t now;
    WgCounters *counters;
    WgWriteForm form;
} WgL2Request;

/* `l2` must be zeroed, and be freed whatever the status. */
WgStatus wg_l2_create(WgL2 *l2, const WgMachine *machine, WgError *error);
void wg_l2_free(WgL2 *l2);

/* L2 and DRAM have clocks of their own, so they keep their bytes a second when the SMs' changes. */
void wg_l2_set_clock(WgL2 *l2, uint32_t clock_mhz);

WgL2Place wg_l2_place(const WgL2 *l2, uint64_t line);

/* Has the host fetch the tags that a request from that partition will need. */
void wg_l2_prefetch(const WgL2 *l2, WgL2Place place, uint32_t near);

uint64_t wg_l2_read(WgL2 *l2, const WgL2Request *request);
uint64_t wg_l2_write(WgL2 *l2, const WgL2Request *request);
uint64_t wg_l2_atomic(WgL2 *l2, const WgL2Request *request);

/* Leaves L2 as a copy from the host does: its lines are clean, since DRAM is idle and far faster
 * than the bus. Where kernels have filled L2, only its last few MB stay. The copy's own time is not
 * counted here. */
void wg_l2_receive_copy(WgL2 *l2, uint64_t address, uint64_t bytes);

/* A fill leaves its lines dirty, and in both partitions. */
void wg_l2_receive_fill(WgL2 *l2, uint64_t address, uint64_t bytes);

#endif
