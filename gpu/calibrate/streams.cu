// Kernels that are timed as a whole, and a chase that times each of its loads.

extern "C" __global__ void empty() {
}

extern "C" __global__ void spin(unsigned cycles) {
    const unsigned start = (unsigned)clock();
    while ((unsigned)clock() - start < cycles) {
    }
}

// It outlasts the starts of its programmatic dependents.
extern "C" __global__ void trigger(unsigned cycles) {
#if __CUDA_ARCH__ >= 900
    cudaTriggerProgrammaticLaunchCompletion();
#endif
    for (const unsigned start = (unsigned)clock(); (unsigned)clock() - start < cycles;) {
    }
}

// Each round moves on by an odd number of blocks, so that where `mask` wraps the index a block
// meets all of the data before any of it again. Reads pass L1 by, or a fast warp would hit there.
__device__ unsigned element(unsigned round, unsigned mask) {
    return ((round * (gridDim.x | 1) + blockIdx.x) * blockDim.x + threadIdx.x) & mask;
}

extern "C" __global__ void __launch_bounds__(1024)
    stream_read(uint4 *data, unsigned rounds, unsigned mask) {
    unsigned bits = 0;
#pragma unroll 4
    for (unsigned round = 0; round < rounds; round++) {
        const uint4 value = __ldcg(&data[element(round, mask)]);
        bits |= value.x & value.y & value.z & value.w;
    }
    if (bits == 0x5eed5eed) { // keeps the loads alive
        data->x = 0;
    }
}

extern "C" __global__ void stream_write(uint4 *data, unsigned rounds, unsigned mask) {
#pragma unroll 4
    for (unsigned round = 0; round < rounds; round++) {
        data[element(round, mask)] = make_uint4(round, round, round, round);
    }
}

// For blocks of one thread. The index keeps the compiler from merging a warp's additions.
extern "C" __global__ void add_to_one_word(unsigned *word, unsigned rounds) {
#pragma unroll 4
    for (unsigned round = 0; round < rounds; round++) {
        atomicAdd(word + threadIdx.x, round);
    }
}

// Every time includes the same few cycles for the store and the clocks.
extern "C" __global__ void trace_chase(volatile unsigned *cycles, unsigned steps,
                                       const char *link) {
#pragma unroll 1
    for (unsigned i = 0; i < steps; i++) {
        const unsigned start = (unsigned)clock();
        asm volatile("ld.global.u64 %0, [%0];" : "+l"(link)::"memory");
        *(const char *volatile *)&cycles[steps] = link; // waits for the load
        cycles[i] = (unsigned)clock() - start;
    }
}

// Each block notes the time of its second lap.
extern "C" __global__ void lap_chase(unsigned *cycles, unsigned steps, const char *first) {
#pragma unroll 1
    for (int lap = 0; lap < 2; lap++) {
        const char *link = first;
        const unsigned start = (unsigned)clock();
#pragma unroll 1
        for (unsigned i = 0; i < steps; i++) {
            asm volatile("ld.global.cg.u64 %0, [%0];" : "+l"(link)::"memory");
        }
        cycles[blockIdx.x] = link != nullptr ? (unsigned)clock() - start : 0;
    }
}
