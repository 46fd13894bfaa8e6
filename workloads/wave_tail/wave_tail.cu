// Every block takes the same time, so the grid runs in waves. One block past a full wave costs a
// whole wave more.
extern "C" __global__ void wave_tail(const float *seeds, unsigned *out, int steps) {
    const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
    const float seed = seeds[threadIdx.x];
    float value = seed;
#pragma unroll 1
    for (int step = 0; step < steps; step++) {
#pragma unroll
        for (int i = 0; i < 16; i++) {
            value = fmaf(value, 0.9999f, seed);
        }
    }
    out[thread] = __float_as_uint(value) + thread;
}
