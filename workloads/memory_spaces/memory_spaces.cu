// The same look-ups in one small table, kept in global, constant, texture or local memory. The
// lanes of a warp want `distinct` different entries at a time.
constexpr unsigned ENTRIES = 32, READS_PER_STEP = 8;

__constant__ unsigned constant_table[ENTRIES];

template <typename Read>
__device__ __forceinline__ void look_up(unsigned *out, unsigned distinct, int steps, Read read) {
    const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned first = threadIdx.x % distinct, sum = 0;
#pragma unroll 1
    for (int step = 0; step < steps; step++, first++) {
#pragma unroll
        for (unsigned k = 0; k < READS_PER_STEP; k++) {
            sum = 3 * sum + read((first + 3 * k) % ENTRIES);
        }
    }
    out[thread] = sum + thread;
}

extern "C" __global__ void from_global(const unsigned *table, unsigned *out, unsigned distinct,
                                       int steps) {
    look_up(out, distinct, steps, [=](unsigned i) { return table[i]; });
}

extern "C" __global__ void from_constant(const unsigned *, unsigned *out, unsigned distinct,
                                         int steps) {
    look_up(out, distinct, steps, [](unsigned i) { return constant_table[i]; });
}

extern "C" __global__ void from_texture(cudaTextureObject_t table, unsigned *out, unsigned distinct,
                                        int steps) {
    look_up(out, distinct, steps, [=](unsigned i) { return tex1Dfetch<unsigned>(table, i); });
}

// Registers cannot be indexed, so each thread's own copy lies in local memory.
extern "C" __global__ void from_local(const unsigned *table, unsigned *out, unsigned distinct,
                                      int steps) {
    unsigned own[ENTRIES];
    for (unsigned i = 0; i < ENTRIES; i++) {
        own[i] = table[i];
    }
    look_up(out, distinct, steps, [&](unsigned i) { return own[i]; });
}
