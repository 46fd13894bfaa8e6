/* Where a line belongs in L2 and DRAM.
 *
 * Both are cut into shards that share nothing: some slices of each partition with their links and
 * sets, and the DRAM channels behind them. So the host's threads can serve a shard each. */
#ifndef WG_MEMORY_ADDRESS_MAP_H
#define WG_MEMORY_ADDRESS_MAP_H

#include "sim/api/machine.h"

enum { WG_MAX_SHARDS = 32, WG_LINK_SLICES = 2 };

typedef struct {
    uint32_t partitions, slices; /* of one partition */
    uint32_t shards;
    uint32_t shard_slices, shard_sets; /* of one partition */
    uint32_t dies, shard_channels;     /* of one die */
} WgAddressMap;

/* A line's set and slice are the same in both partitions. */
typedef struct {
    uint32_t set;
    uint16_t slice;
    uint8_t shard, home;
} WgL2Place;

typedef struct {
    uint32_t channel;
    uint32_t row; /* among its channel's */
} WgDramPlace;

/* For a partition of that many sets. */
WgAddressMap wg_address_map(const WgMachine *machine, uint32_t sets);

/* The set of those lines of a run with one home that lie in a set of shards. */
uint32_t wg_run_lines_in(const WgAddressMap *map, uint64_t first_line, uint32_t shards);

WgL2Place wg_l2_place(const WgAddressMap *map, uint64_t line);
WgDramPlace wg_dram_place(const WgAddressMap *map, uint64_t line);

#endif
