// A block stages square tiles of a and b in shared memory, so that it reads each element once.
template <int TILE>
__device__ __forceinline__ void multiply(const float *a, const float *b, float *c, int n) {
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    const int x = threadIdx.x, y = threadIdx.y;
    const int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
    float sum = 0.0f;
    for (int start = 0; start < n; start += TILE) {
        a_tile[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0.0f;
        b_tile[y][x] = column < n && start + y < n ? b[(start + y) * n + column] : 0.0f;
        __syncthreads();
        for (int k = 0; k < TILE; k++) {
            sum += a_tile[y][k] * b_tile[k][x];
        }
        __syncthreads();
    }
    if (row < n && column < n) {
        c[row * n + column] = sum;
    }
}

extern "C" __global__ void matmul_tiled_8(const float *a, const float *b, float *c, int n) {
    multiply<8>(a, b, c, n);
}

extern "C" __global__ void matmul_tiled_16(const float *a, const float *b, float *c, int n) {
    multiply<16>(a, b, c, n);
}

extern "C" __global__ void matmul_tiled_32(const float *a, const float *b, float *c, int n) {
    multiply<32>(a, b, c, n);
}
