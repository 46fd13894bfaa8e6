/* L2: a write-back cache in two partitions of slices, in front of DRAM.
 *
 * Each line has a home partition. An SM asks the partition near it, which fetches whole bursts of a
 * line whose home is far, and keeps a copy. Each pair of slices has a link of its own for that.
 * Writes pass through the near partition to the home, and atomics go straight there. What reaches
 * the home without passing the copy ends it. Only some of a set's lines may be dirty at once.
 *
 * Returned cycles leave out l2.latency, which every request pays on its way back. */
#ifndef WG_MEMORY_L2_H
#define WG_MEMORY_L2_H

#include "sim/memory/cache.h"
#include "sim/memory/coalescer.h"
#include "sim/memory/dram.h"

enum { WG_MAX_PARTITIONS = 2, WG_MAX_SLICES = 1024 };

typedef struct {
    _Alignas(WG_HOST_LINE_BYTES) WgLink port;
    uint64_t chained; /* the line and sectors of a chain of floating-point additions */
    double chain_ends_at;
    WgLink inbound; /* from the other partition; the first of a pair's serves both */
} WgSlice;

typedef struct {
    WgCache tags;
    WgSlice slices[WG_MAX_SLICES];
} WgPartition;

typedef struct {
    const WgMachine *machine;
    WgAddressMap map;
    uint32_t line_bytes; /* what a slice takes the time of for a whole line */
    uint32_t dirty_ways;
    WgPartition partitions[WG_MAX_PARTITIONS];
    WgDram dram;
} WgL2;

/* Some sectors of one line, as an SM asks for them. */
typedef struct {
    uint64_t line;
    WgL2Place place;
    uint8_t sectors;
    uint32_t near; /* the SM's partition */
    uint64_t now;
    WgTraffic *traffic;
    WgWriteForm form;
} WgL2Request;

/* `l2` must be zeroed, and be freed whatever the status. */
WgStatus wg_l2_create(WgL2 *l2, const WgMachine *machine, WgError *error);
void wg_l2_free(WgL2 *l2);

/* L2 and DRAM have clocks of their own, so they keep their bytes a second when the SMs' changes. */
void wg_l2_set_clock(WgL2 *l2, uint32_t clock_mhz);

/* Has the host fetch the tags that a request from that partition will need. */
void wg_l2_prefetch(const WgL2 *l2, WgL2Place place, uint32_t near);

/* Each changes nothing outside its line's shard. */
uint64_t wg_l2_read(WgL2 *l2, const WgL2Request *request);
uint64_t wg_l2_write(WgL2 *l2, const WgL2Request *request);
uint64_t wg_l2_atomic(WgL2 *l2, const WgL2Request *request);

/* Comes before a read that is right behind a write to its line. */
void wg_l2_await_write(WgL2 *l2, const WgL2Request *request);

#define WG_ALL_SHARDS UINT32_MAX

/* Leaves a set of L2's shards as a copy from the host does: its lines are clean, since DRAM is idle
 * and far faster than the bus. Where kernels have filled L2, only its last few MB stay. The copy's
 * own time is not counted here. */
void wg_l2_receive_copy(WgL2 *l2, uint64_t address, uint64_t bytes, uint32_t shards);

/* A fill leaves its lines dirty, and in both partitions. */
void wg_l2_receive_fill(WgL2 *l2, uint64_t address, uint64_t bytes, uint32_t shards);

/* Memory that is released leaves L2, and is not written back. */
void wg_l2_release(WgL2 *l2, uint64_t address, uint64_t bytes);

#endif
