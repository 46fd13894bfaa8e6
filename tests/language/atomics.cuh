// Every atomic on a cell of the thread's own, with edge operands; then many threads on one cell.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

__device__ inline uint32_t edge(uint32_t index) {
    const uint32_t edges[] = {0,          1,          0x7fffffff, 0x80000000,
                              0xffffffff, 0x007fffff, 0x00800000, 0x80800001,
                              0x7f800000, 0xff800000, 0x3f800000, 0x3c007bff,
                              0x83ff0001, 0x7fc00001, 0x4b800001, 0x7c00fc00};
    return edges[index % 16];
}

template <typename T> __device__ T as(uint64_t bits) {
    T value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

template <typename T, typename Operation>
__device__ __forceinline__ void try_on(void *cell, Results &results, Operation operation) {
    const uint32_t thread = blockIdx.x * THREADS + threadIdx.x;
    uint64_t *pair = static_cast<uint64_t *>(cell);
    *pair = uint64_t(edge(thread + thread / 16)) << 32 | edge(thread);
    asm volatile("" ::: "memory");
    const T old = operation(static_cast<T *>(cell),
                            as<T>(uint64_t(edge(thread / 16 * 3)) << 32 | edge(thread / 16)));
    uint64_t returned = 0;
    memcpy(&returned, &old, sizeof old);
    results.add_wide(*static_cast<volatile uint64_t *>(pair) * 7 + returned);
}

#define TRY(type, call) try_on<type>(cell, results, [](type *p, type v) { return call; })

__device__ __forceinline__ void try_all(void *cell, Results results) {
    using u64 = unsigned long long;
    TRY(uint32_t, atomicAdd(p, v));
    TRY(uint32_t, atomicAdd_block(p, v) + atomicSub_system(p, 3));
    TRY(uint32_t, atomicMin(p, v));
    TRY(int32_t, atomicMax(p, v));
    TRY(uint32_t, atomicInc(p, v));
    TRY(uint32_t, atomicDec(p, v));
    TRY(uint32_t, atomicAnd(p, v) + atomicOr(p, v >> 3) + atomicXor(p, v));
    TRY(uint32_t, atomicExch(p, v));
    TRY(uint32_t, atomicCAS(p, v, 5));
    TRY(uint32_t, (atomicAdd(p, 1), v));
    TRY(u64, atomicAdd(p, v));
    TRY(u64, atomicMax(p, v) + atomicXor(p, v));
    TRY(long long, atomicMin(p, v));
    TRY(u64, atomicExch(p, v) + atomicCAS(p, v & ~2ULL, 9));
    TRY(unsigned short, atomicCAS(p + 1, v, (unsigned short)6));
    TRY(float, atomicAdd(p, v));
    TRY(float, (atomicAdd(p, v), v));
    TRY(double, atomicAdd(p, isnan(v) ? 1 : v)); // of two NaNs, the compiler chooses one
    TRY(__half, atomicAdd(p + 1, v));
    TRY(__half2, atomicAdd(p, v));
    TRY(__nv_bfloat162, atomicAdd(p, v));
}

__device__ uint4 cells[ALL_THREADS];

__global__ void global_atomics(uint32_t *out) {
    try_all(&cells[blockIdx.x * THREADS + threadIdx.x], Results(out));
}

__global__ void shared_atomics(uint32_t *out) {
    __shared__ uint64_t own[THREADS];
    try_all(&own[threadIdx.x], Results(out));
}

__global__ void generic_atomics(uint32_t *out) {
    __shared__ uint64_t own[THREADS];
    void *volatile places[] = {&own[threadIdx.x], &cells[blockIdx.x * THREADS + threadIdx.x]};
    try_all(places[threadIdx.x % 3 == 0], Results(out));
}

__global__ void wide_atomics(uint32_t *out) {
#if __CUDA_ARCH__ >= 900
    Results results(out);
    const uint32_t t = blockIdx.x * THREADS + threadIdx.x;
    const uint4 value = {edge(t), edge(t / 16), edge(t + 5), edge(t / 4)};
    const float4 floats = {__uint_as_float(value.y), __uint_as_float(value.x), 1, 2};
    cells[t] = value;
    results.add(atomicCAS(&cells[t], uint4{value.x, value.y, value.z, 1}, uint4{1, 2, 3, 4}).w);
    results.add(__float_as_uint(atomicAdd(reinterpret_cast<float4 *>(&cells[t]), floats).z));
    const uint4 last = atomicExch(&cells[t], value);
    results.add(last.x + 3 * last.y + 5 * last.z + 7 * last.w);
#endif
}

__global__ void everyone_adds(uint32_t *out) {
    atomicAdd(out, blockIdx.x % 3 + threadIdx.x % 2);
    atomicAdd(reinterpret_cast<float *>(out + ALL_THREADS), 1.0f);
}

// Only many threads on one cell show whether a generic access to shared memory is atomic.
__global__ void crowded_generic(uint32_t *out) {
    using u64 = unsigned long long;
    __shared__ u64 shared[6];
    u64 *volatile hidden = shared;
    u64 *cell = hidden;
    if (threadIdx.x < 6) {
        shared[threadIdx.x] = 0;
    }
    __syncthreads();
    for (u64 seen = 0, old; (old = atomicCAS(&cell[0], seen, seen + 0x100000001)) != seen;) {
        seen = old;
    }
    atomicAdd(&cell[1], atomicExch(&cell[2], threadIdx.x + 1));
    atomicMax(&cell[3], mix(threadIdx.x));
    atomicAdd(reinterpret_cast<double *>(&cell[4]), 1.0);
    atomicAdd(reinterpret_cast<float *>(&cell[5]), 1.0f);
    __syncthreads();
    Results results(out);
    for (const u64 total : {shared[0], shared[1] + shared[2], shared[3], shared[4], shared[5]}) {
        results.add_wide(total);
    }
}

// Correct code, for which the compiler touches a little more than there is.
__global__ void widened(uint32_t *out, __half *lone) {
    extern __shared__ __align__(16) uint32_t three[];
    if (threadIdx.x < 3) {
        three[threadIdx.x] = mix(threadIdx.x);
    }
    __syncthreads();
    Results(out).add(three[0] + three[1] + three[2]);
    atomicAdd(lone, __float2half(1));
}

__global__ void print_unterminated(const __half *lone) {
    printf("%.2s\n", reinterpret_cast<const char *>(lone));
}

// Each lane takes the lock in turn, while the others of its warp spin.
__global__ void spin_lock(uint32_t *out) {
    __shared__ uint32_t lock, count;
    if (threadIdx.x == 0) {
        lock = count = 0;
    }
    __syncthreads();
    while (atomicCAS(&lock, 0, 1) != 0) {
    }
    __threadfence_block();
    *(volatile uint32_t *)&count = *(volatile uint32_t *)&count + threadIdx.x;
    __threadfence_block();
    atomicExch(&lock, 0);
    __syncthreads();
    Results(out).add(count);
}

inline void run_atomics() {
    RUN(global_atomics);
    RUN(shared_atomics);
    RUN(generic_atomics);
    RUN(wide_atomics);
    report("everyone_adds", [](uint32_t *out) { everyone_adds<<<640, 256>>>(out); });
    RUN(crowded_generic);
    __half *lone;
    check(cudaMalloc(&lone, sizeof *lone));
    check(cudaMemset(lone, 0, sizeof *lone));
    report("widened", [=](uint32_t *out) { widened<<<BLOCKS, THREADS, 12>>>(out, lone); });
    check(cudaMemset(lone, 'x', sizeof *lone));
    print_unterminated<<<1, 1>>>(lone);
    check(cudaDeviceSynchronize());
    RUN(spin_lock);
}
