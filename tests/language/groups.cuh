// Barriers, and lanes, warps and blocks that work together.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;

__global__ void barriers(uint32_t *out, uint32_t id, uint32_t count) {
    __shared__ uint32_t handed[THREADS];
    Results results(out);
    const uint32_t t = threadIdx.x;
    results.add(__syncthreads_count(mix(t) % 3 == 0));
    results.add(__syncthreads_and(t != 77 || blockIdx.x == 0) +
                2 * __syncthreads_or(t == 99 * blockIdx.x + 50));
    if (t < 64) {
        handed[t] = mix(t);
        asm volatile("bar.arrive %0, %1;" ::"r"(id), "r"(count) : "memory");
    } else {
        asm volatile("bar.sync %0, %1;" ::"r"(id), "r"(count) : "memory");
        results.add(handed[t - 64]);
        asm volatile("bar.sync 5, %0;" ::"r"(count / 2) : "memory");
    }
}

// The lanes meet at different instructions, each with registers of its own.
__global__ void meeting_apart(uint32_t *out, uint32_t split) {
    Results results(out);
    const uint32_t t = threadIdx.x, x = mix(t);
    if (t % 32 < split) {
        results.add(__shfl_xor_sync(~0U, x, 17));
        results.add(__ballot_sync(~0U, x & 4));
        results.add(__match_any_sync(~0U, x % 4));
    } else {
        atomicAdd(&out[(MOST_WORDS - 1) * ALL_THREADS], x);
        results.add(~__shfl_xor_sync(~0U, x * 3, 5));
        results.add(~__ballot_sync(~0U, x & 2));
        results.add(~__match_any_sync(~0U, x % 3));
    }
}

__global__ void broadcast_after_branch(uint32_t *out) {
    Results results(out);
    uint32_t x = 0;
    if (threadIdx.x % 32 == 0) {
        x = fibonacci(threadIdx.x / 32 + 3);
    }
    x = __shfl_sync(~0U, x, 0) + threadIdx.x;
    results.add(x);
    results.add(__funnelshift_l(mix(x), mix(x), x) ^ (mix(x) >> 7 | mix(x) << 25));
    for (uint32_t i = 0; i < 9; i++) {
        for (uint32_t j = 0; j < 9; j++) {
            if (mix(x + 9 * i + j) % 31 == 0) {
                goto found;
            }
            x += fibonacci(j % 2);
        }
    }
    x = ~x;
found:
    results.add(__shfl_down_sync(~0U, x, 3));
}

__global__ void tiles(uint32_t *out) {
    Results results(out);
    const uint32_t x = mix(threadIdx.x);
    const cg::thread_block block = cg::this_thread_block();
    const auto eight = cg::tiled_partition<8>(block);
    results.add(eight.ballot(x & 1) + 256 * eight.all(x % 9 != 0) + 512 * eight.any(x % 9 == 0));
    results.add(cg::reduce(eight, x, cg::plus<uint32_t>()));
    results.add(eight.shfl_up(x, 2));
    const auto alike = cg::labeled_partition(cg::tiled_partition<32>(block), x % 3);
    results.add(cg::reduce(alike, x, cg::greater<uint32_t>()) + alike.thread_rank());
}

// A tile of several warps meets in the shared memory that the driver reserves.
__global__ void wide_tiles(uint32_t *out) {
#if __CUDA_ARCH__ >= 800
    const auto tile = cg::tiled_partition<64>(cg::this_thread_block());
    Results(out).add(cg::reduce(tile, mix(threadIdx.x), cg::bit_xor<uint32_t>()));
#endif
}

__global__ void whole_grid(uint32_t *out) {
    const cg::grid_group grid = cg::this_grid();
    const uint32_t rank = grid.thread_rank();
    uint32_t x = rank;
    for (int round = 0; round < 3; round++) {
        out[rank] = mix(x);
        grid.sync();
        x = out[(rank + 150) % ALL_THREADS];
        grid.sync();
    }
}

#if HAS_CLUSTERS
__global__ void __cluster_dims__(BLOCKS) cluster_ring(uint32_t *out) {
    __shared__ uint32_t words[THREADS];
    __shared__ unsigned long long total;
    const cg::cluster_group cluster = cg::this_cluster();
    total = 0;
    words[threadIdx.x] = mix(cluster.thread_rank());
    cluster.sync();
    const uint32_t old =
        atomicAdd(cluster.map_shared_rank(&words[threadIdx.x], cluster.block_rank() ^ 1), 5);
    atomicAdd(cluster.map_shared_rank(&total, threadIdx.x % 2), 0x100000001ULL * threadIdx.x);
    cluster.sync();
    Results results(out);
    results.add(old ^ mix(words[threadIdx.x]));
    results.add_wide(total);
}
#endif

inline void run_groups() {
    RUN(barriers, 3, THREADS);
    RUN(meeting_apart, 11);
    RUN(broadcast_after_branch);
    RUN(tiles);
    RUN(wide_tiles);
    report("whole_grid", [](uint32_t *out) {
        void *arguments[] = {&out};
        check(cudaLaunchCooperativeKernel((void *)whole_grid, BLOCKS, THREADS, arguments));
    });
#if HAS_CLUSTERS
    RUN(cluster_ring);
#endif
}
