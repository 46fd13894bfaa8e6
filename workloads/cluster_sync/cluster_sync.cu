#include <cooperative_groups.h>

// The blocks of a cluster form a ring. In each round a thread publishes its value in shared
// memory, and mixes in the one that the next block published.
extern "C" __global__ void cluster_sync(const unsigned *in, unsigned *out, int rounds) {
    extern __shared__ unsigned published[];
    const cooperative_groups::cluster_group cluster = cooperative_groups::this_cluster();
    const unsigned next = cluster.block_rank() + 1;
    const unsigned *neighbour =
        cluster.map_shared_rank(published, next == cluster.num_blocks() ? 0 : next);

    const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned value = in[thread];
#pragma unroll 1
    for (int round = 0; round < rounds; round++) {
        published[threadIdx.x] = value;
        cluster.sync();
        value = 3 * value + neighbour[threadIdx.x];
        // No block may overwrite its value, or exit, while its neighbour still reads.
        cluster.sync();
    }
    out[thread] = value;
}
