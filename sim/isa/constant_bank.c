#include "sim/isa/constant_bank.h"

#include <math.h>
#include <string.h>

enum {
    BLOCK_SIZE = 0x00,
    GRID_SIZE = 0x0c,
    STACK_POINTER = 0x28,
    DYNAMIC_SHARED = 0x2c,
    SM_COUNT = 0x10c,
    HAS_CLUSTERS = 0x140,
    CLUSTER_SIZE = 0x144,
    CLUSTER_RECIPROCALS = 0x150,
    CLUSTER_GRID = 0x15c,
    CLUSTER_BLOCKS = 0x188,
    MEMORY_DESCRIPTOR = 0x208,
};

/* Every kernel loads a stack pointer, though the model has no local memory for it to point at. */
enum { STACK_TOP = 0xfffdc0 };

static void put(WgConstantBank *bank, uint32_t offset, uint32_t value) {
    bank->words[offset / 4] = value;
    bank->known[offset / 4] = true;
}

static void put_shape(WgConstantBank *bank, uint32_t offset, WgDim3 shape) {
    put(bank, offset, shape.x);
    put(bank, offset + 4, shape.y);
    put(bank, offset + 8, shape.z);
}

/* Code divides by multiplying and truncating, so the reciprocal must not fall short. */
static uint32_t reciprocal_bits(uint32_t size) {
    float reciprocal = 1.0F / (float)size;
    if ((double)reciprocal * size < 1.0) {
        reciprocal = nextafterf(reciprocal, 1.0F);
    }
    uint32_t bits;
    memcpy(&bits, &reciprocal, sizeof bits);
    return bits;
}

WgDim3 wg_cluster_shape(const WgLaunch *launch) {
    return wg_volume(launch->cluster) == 0 ? (WgDim3){1, 1, 1} : launch->cluster;
}

void wg_constant_bank_fill(WgConstantBank *bank, const WgLaunch *launch, uint32_t sm_count) {
    const WgDim3 grid = launch->grid, cluster = wg_cluster_shape(launch);
    memset(bank, 0, sizeof *bank);
    put_shape(bank, BLOCK_SIZE, launch->block);
    put_shape(bank, GRID_SIZE, grid);
    put(bank, STACK_POINTER, STACK_TOP);
    put(bank, DYNAMIC_SHARED, launch->dynamic_shared_bytes);
    put(bank, SM_COUNT, sm_count);
    put(bank, HAS_CLUSTERS, wg_volume(launch->cluster) != 0);
    put_shape(bank, CLUSTER_SIZE, cluster);
    put_shape(bank, CLUSTER_RECIPROCALS,
              (WgDim3){reciprocal_bits(cluster.x), reciprocal_bits(cluster.y),
                       reciprocal_bits(cluster.z)});
    put_shape(bank, CLUSTER_GRID,
              (WgDim3){grid.x / cluster.x, grid.y / cluster.y, grid.z / cluster.z});
    put(bank, CLUSTER_BLOCKS, (uint32_t)wg_volume(cluster));
    put(bank, MEMORY_DESCRIPTOR, 0);
    put(bank, MEMORY_DESCRIPTOR + 4, 0);
    for (uint32_t offset = 0; offset < launch->argument_bytes; offset += 4) {
        uint32_t word = 0;
        memcpy(&word, launch->arguments + offset, WG_MIN(4, launch->argument_bytes - offset));
        put(bank, WG_PARAMETER_OFFSET + offset, word);
    }
}
