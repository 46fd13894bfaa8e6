/* A launch that the front end has checked and decoded. Nothing in it changes while it runs. */
#ifndef WG_CHIP_GRID_H
#define WG_CHIP_GRID_H

#include "sim/api/occupancy.h"
#include "sim/isa/constant_bank.h"
#include "sim/isa/decode.h"

typedef struct {
    const WgKernelListing *kernel;
    WgInstruction *code;
    WgDim3 size, block, cluster;
    uint32_t cluster_blocks;
    uint32_t shared_bytes; /* of each block: static and dynamic */
    WgOccupancy occupancy;
    bool uses_cluster_barrier;
    WgConstantBank constants;
} WgGrid;

/* Refuses an impossible launch. The caller frees the grid whatever the status. */
WgStatus wg_grid_create(WgGrid *grid, const WgMachine *machine, const WgKernelListing *kernel,
                        const WgLaunch *launch, WgVectors vectors, WgError *error);
void wg_grid_free(WgGrid *grid);

/* The block index of a cluster's member. */
WgDim3 wg_grid_block(const WgGrid *grid, uint64_t cluster, uint32_t rank);

#endif
