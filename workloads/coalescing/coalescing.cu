// Neighbouring lanes read words `stride` apart. Memory moves in 32-byte sectors, so what lies
// between them is fetched too, and thrown away.
extern "C" __global__ void coalescing(const unsigned *in, unsigned *out, int n, int stride,
                                      int offset) {
    const int thread = blockIdx.x * blockDim.x + threadIdx.x;
    const int threads = gridDim.x * blockDim.x;
    unsigned sum = 0;
    for (int first = thread; first < n; first += 4 * threads) {
#pragma unroll
        for (int k = 0; k < 4; k++) {
            const int i = first + k * threads;
            sum += i < n ? in[i * stride + offset] : 0;
        }
    }
    out[thread] = sum;
}
