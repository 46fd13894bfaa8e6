// Each load waits for the one before, so only other warps can hide its latency. HELD values stay
// in registers meanwhile, and crowd those warps out.
template <int HELD>
__device__ __forceinline__ void chase(const unsigned *table, unsigned *out, unsigned mask,
                                      int rounds, int steps) {
    const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned held[HELD];
#pragma unroll
    for (int i = 0; i < HELD; i++) {
        held[i] = i;
    }
    unsigned position = thread / 32;
#pragma unroll 1
    for (int round = 0; round < rounds; round++) {
#pragma unroll 1
        for (int step = 0; step < steps; step++) {
            position += __ldcg(&table[position & mask]);
        }
#pragma unroll
        for (int i = 0; i < HELD; i++) {
            held[i] = held[i] * position + i;
        }
    }
    unsigned sum = 0;
#pragma unroll
    for (int i = 0; i < HELD; i++) {
        sum += held[i];
    }
    out[thread] = sum + thread;
}

#define KERNEL(HELD)                                                                    \
    extern "C" __global__ void occupancy_##HELD(const unsigned *table, unsigned *out,   \
                                                unsigned mask, int rounds, int steps) { \
        chase<HELD>(table, out, mask, rounds, steps);                                   \
    }

KERNEL(16)
KERNEL(48)
KERNEL(112)
KERNEL(240)
