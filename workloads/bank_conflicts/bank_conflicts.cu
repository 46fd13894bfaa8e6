constexpr int WORDS = 2048, READS_PER_STEP = 8;

// Neighbouring lanes read shared words `stride` apart. Different words in one of the 32 banks
// take a pass each, while one word goes to any number of lanes at once.
extern "C" __global__ void bank_conflicts(const unsigned *in, unsigned *out, unsigned stride,
                                          int steps) {
    __shared__ unsigned words[WORDS + READS_PER_STEP];
#pragma unroll 1
    for (int i = threadIdx.x; i < WORDS + READS_PER_STEP; i += blockDim.x) {
        words[i] = in[i];
    }
    __syncthreads();

    const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned sum = 0;
#pragma unroll 1
    for (int step = 0; step < steps; step++) {
        const unsigned first = (threadIdx.x * stride + step) % WORDS;
#pragma unroll
        for (int k = 0; k < READS_PER_STEP; k++) {
            sum += words[first + k];
        }
    }
    out[thread] = sum + thread;
}
