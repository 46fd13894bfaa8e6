__device__ __forceinline__ unsigned warp_sum(unsigned value) {
    for (int distance = 16; distance > 0; distance /= 2) {
        value += __shfl_down_sync(0xffffffffu, value, distance);
    }
    return value;
}

// Each thread sums a slice. Shuffles fold a warp, then the warps' sums; an atomic adds the block.
extern "C" __global__ void reduce(const unsigned *values, unsigned *total, int n) {
    __shared__ unsigned warp_sums[32];
    const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    unsigned sum = 0;
#pragma unroll 1
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        sum += values[i];
    }
    sum = warp_sum(sum);
    if (lane == 0) {
        warp_sums[warp] = sum;
    }
    __syncthreads();
    if (warp == 0) {
        sum = warp_sum(lane < blockDim.x / 32 ? warp_sums[lane] : 0);
        if (lane == 0) {
            atomicAdd(total, sum);
        }
    }
}
