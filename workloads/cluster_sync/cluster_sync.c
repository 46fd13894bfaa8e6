#include "workloads/host.h"

#include <string.h>

enum { CLUSTER, ROUNDS, BLOCKS, BLOCK };

static void pass_round_ring(uint32_t *first, size_t block, uint32_t cluster) {
    const uint32_t wrapped = first[0];
    for (uint32_t rank = 0; rank < cluster; rank++) {
        const uint32_t next = rank + 1 == cluster ? wrapped : first[(rank + 1) * block];
        first[rank * block] = 3 * first[rank * block] + next;
    }
}

static WgStatus run_cluster_sync(WgWorkloadRun *run, WgError *error) {
    const uint32_t cluster = run->values[CLUSTER], rounds = run->values[ROUNDS];
    const uint32_t blocks = run->values[BLOCKS], block = run->values[BLOCK];
    WgBuffer in, out;
    WG_TRY(wg_input(run, (uint64_t)blocks * block, WG_FILL_WORDS, &in, error));
    WG_TRY(wg_output(run, in.count, &out, error));

    WgLaunch launch = wg_linear_launch(run, "cluster_sync", blocks, block);
    launch.cluster = (WgDim3){cluster, 1, 1};
    launch.dynamic_shared_bytes = block * (uint32_t)sizeof(uint32_t);
    wg_push_address(&launch, in.address);
    wg_push_address(&launch, out.address);
    wg_push_u32(&launch, rounds);
    WG_TRY(wg_launch(run->device, &launch, error));

    memcpy(out.words, in.words, in.count * sizeof(uint32_t));
    for (size_t first = 0; first < blocks; first += cluster) {
        for (uint32_t thread = 0; thread < block; thread++) {
            for (uint32_t round = 0; round < rounds; round++) {
                pass_round_ring(&out.words[first * block + thread], block, cluster);
            }
        }
    }
    return wg_check(run, &out, error);
}

const WgWorkload wg_workload_cluster_sync = {
    .name = "cluster_sync",
    .summary = "Passes values round each cluster through remote shared memory and its barrier",
    .parameters = {[CLUSTER] = {"cluster", 4, 1, 1024, "Blocks in a cluster"},
                   [ROUNDS] = {"rounds", 16, 0, 1 << 20, "Exchanges, of two barriers each"},
                   [BLOCKS] = WG_BLOCKS_PARAMETER(112),
                   [BLOCK] = WG_BLOCK_PARAMETER(256)},
    .variants = {"cluster=1", "cluster=2", "cluster=8", "cluster=16", "blocks=448"},
    .run = run_cluster_sync,
};
