// Launches from kernels, timed by the device's own clock.
#include <cstdint>

// The places of the times that these kernels write.
enum { FIRST_CALL, LAST_RETURN, LAST_START };

static __device__ unsigned long long now(void) {
    unsigned long long ns;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(ns) : : "memory");
    return ns;
}

extern "C" __global__ void leaf(unsigned long long *times) {
    atomicMax(&times[LAST_START], now());
}

// Each thread launches `count` leaves in a row.
extern "C" __global__ void fan(unsigned long long *times, uint32_t count) {
    const unsigned long long first = now();
    for (uint32_t i = 0; i < count; i++) {
        leaf<<<1, 1, 0, cudaStreamFireAndForget>>>(times);
    }
    times[LAST_RETURN] = now();
    times[FIRST_CALL] = first;
}

// One thread in each of a grid's first `width` blocks launches a child. As in a real tree, and
// unlike in a row of calls, each call comes from a block that has only just started.
extern "C" __global__ void descend(unsigned long long *times, uint32_t levels, uint32_t width,
                                   uint32_t is_tail) {
    const unsigned long long start = now();
    if (blockIdx.x >= width || threadIdx.x != 0) {
        return;
    }
    if (levels > 0) {
        descend<<<gridDim.x, blockDim.x, 0,
                  is_tail ? cudaStreamTailLaunch : cudaStreamFireAndForget>>>(times, levels - 1,
                                                                              width, is_tail);
    }
    atomicCAS(&times[FIRST_CALL], 0, start);
    atomicMax(&times[LAST_START], start);
}
