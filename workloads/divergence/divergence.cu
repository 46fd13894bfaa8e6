// Every path costs the same. Its own multiplier keeps the compiler from merging it with another.
template <unsigned PATH> __device__ __forceinline__ unsigned walk(unsigned value, int steps) {
#pragma unroll 1
    for (int step = 0; step < steps; step++) {
#pragma unroll
        for (int i = 0; i < 4; i++) {
            value = (value ^ (value >> 15)) * (0x9e3779b1u + 2 * PATH);
        }
    }
    return value;
}

// Runs of `group` threads take each of `paths` paths in turn. A warp walks its paths one by one.
extern "C" __global__ void divergence(const unsigned *seeds, unsigned *out, unsigned paths,
                                      unsigned group, int steps) {
    const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned path = threadIdx.x / group % paths;
    unsigned value = seeds[threadIdx.x];
    if (path & 4) {
        if (path & 2) {
            value = path & 1 ? walk<7>(value, steps) : walk<6>(value, steps);
        } else {
            value = path & 1 ? walk<5>(value, steps) : walk<4>(value, steps);
        }
    } else if (path & 2) {
        value = path & 1 ? walk<3>(value, steps) : walk<2>(value, steps);
    } else {
        value = path & 1 ? walk<1>(value, steps) : walk<0>(value, steps);
    }
    out[thread] = value + thread;
}
