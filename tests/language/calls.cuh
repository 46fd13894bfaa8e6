// Calls, jump tables, local memory, variables and generic addresses.
#include <cassert>

__device__ __noinline__ uint32_t fibonacci(uint32_t n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

__device__ uint32_t twice(uint32_t x) {
    return 2 * x;
}
__device__ uint32_t mixed(uint32_t x) {
    return mix(x);
}
__device__ uint32_t deep(uint32_t x) {
    return fibonacci(x % 7);
}
__device__ uint32_t (*functions[])(uint32_t) = {twice, mixed, deep};

struct Shape {
    __device__ virtual uint32_t area() const = 0;
    __device__ virtual ~Shape() {
    }
};
struct Square : Shape {
    uint32_t side;
    __device__ explicit Square(uint32_t length) : side(length) {
    }
    __device__ uint32_t area() const override {
        return side * side;
    }
};
struct Dot : Shape {
    __device__ uint32_t area() const override {
        return 1;
    }
};

__device__ __noinline__ uint32_t choose(uint32_t which, uint32_t x, volatile uint32_t *cell) {
    switch (which) {
    case 0:
        return *cell + 1;
    case 1:
        return *cell = x;
    case 2:
        return x / (*cell | 1);
    case 3:
        return *cell ^ 0x55;
    case 4:
        return *cell * x;
    case 5:
        return __brev(*cell);
    case 6:
        return x - *cell;
    default:
        return x;
    }
}

__global__ void calls(uint32_t *out, uint32_t seed) {
    Results results(out);
    const uint32_t x = mix(seed + threadIdx.x);
    uint32_t cell = x >> 9;
    assert(seed != 0);
    results.add(fibonacci(x % 9));
    results.add(__ballot_sync(~0U, x & 1));
    results.add(functions[x % 3](x));
    results.add(choose(x % 8, x, &cell));
    results.add(choose(seed % 8, x, &cell));
    Shape *shape = x % 5 == 0 ? static_cast<Shape *>(new Dot) : new Square(x);
    results.add(shape->area());
    delete shape;
    results.add(malloc(1 << 30) == nullptr);
    results.add(__float_as_uint(__fdiv_rn(__uint_as_float(x >> 9), __uint_as_float(mix(x) >> 2))));
    results.add_wide((uint64_t(x) << 29) / (mix(x) >> x % 32 | 1));
}

// The compiler chooses a table's uniform form only when it is told that the index is uniform.
__global__ void jump_table(uint32_t *out, uint32_t index) {
    uint32_t x = threadIdx.x;
    asm volatile("{\n targets: .branchtargets first, second, third;\n brx.idx.uni %1, targets;\n"
                 "first: mul.lo.u32 %0, %0, %0;\n second: brev.b32 %0, %0;\n"
                 "third: add.u32 %0, %0, 5;\n}"
                 : "+r"(x)
                 : "r"(index));
    Results(out).add(x);
}

template <typename T> __device__ __noinline__ T shuffle_about(uint32_t x, T (*make)(uint32_t)) {
    T items[12];
    for (uint32_t i = 0; i < 12; i++) {
        items[(i * 5 + x % 12) % 12] = make(x + i);
    }
    return items[(x >> 8) % 12];
}

template <typename T> __device__ T narrowed(uint32_t x) {
    return T(mix(x) * 0x100000001ULL);
}
__device__ uint4 four(uint32_t x) {
    return {x, ~x, mix(x), 7};
}

__global__ void local_arrays(uint32_t *out) {
    Results results(out);
    const uint32_t x = mix(threadIdx.x + THREADS * blockIdx.x);
    results.add(shuffle_about(x, narrowed<int8_t>));
    results.add(shuffle_about(x, narrowed<uint16_t>));
    results.add_wide(shuffle_about(x, narrowed<uint64_t>));
    const uint4 wide = shuffle_about(x, four);
    results.add(wide.x + wide.y * wide.z + wide.w);
}

// Two blocks of 1024 threads leave each 32 registers.
__global__ void __launch_bounds__(1024, 2) spills(uint32_t *out, int rounds) {
    uint32_t state[40];
#pragma unroll
    for (int i = 0; i < 40; i++) {
        state[i] = threadIdx.x * i;
    }
#pragma unroll 1
    for (int round = 0; round < rounds; round++) {
#pragma unroll
        for (int i = 0; i < 40; i++) {
            state[i] = state[i] * 33 + state[(i + 13) % 40];
        }
    }
    Results(out).add(state[39]);
}

__device__ uint32_t initialised[4] = {11, 22, 33, 44}, zeroed[50], *pointer = &initialised[2];
__constant__ int8_t bytes[8] = {-1, 2, -3, 4};
__constant__ int16_t halves[4] = {-300, 400};
__constant__ uint64_t pairs[2] = {1, 0xfedcba9876543210};
__constant__ uint32_t from_host[32];

struct Table {
    uint32_t words[8];
    int16_t last;
};

__global__ void variables(uint32_t *out, const __grid_constant__ Table table, int8_t small) {
    __shared__ uint32_t shared[THREADS];
    Results results(out);
    const uint32_t t = threadIdx.x;
    uint32_t local[2] = {t, ~t};
    shared[t] = 3 * t;
    results.add(initialised[t % 4] + zeroed[t % 50] + *pointer);
    results.add(bytes[t % 8] * halves[t % 4] + bytes[small + 3] + table.last + small);
    results.add_wide(pairs[t % 2]);
    const uint32_t *volatile places[] = {&local[t & 1], &shared[t], &initialised[t % 4],
                                         &from_host[t % 32], &table.words[t % 8]};
    const uint32_t *place = places[t % 5];
    results.add(*place);
    results.add(t % 5 < 3 ? __isLocal(place) + 2 * __isShared(place) + 4 * __isGlobal(place) : 0);
}

__global__ void special_registers(uint32_t *out) {
    Results results(out);
    uint32_t value;
#define READ(name)                                        \
    asm volatile("mov.u32 %0, %" name ";" : "=r"(value)); \
    results.add(value)
    READ("%lanemask_eq");
    READ("%lanemask_lt");
    READ("%lanemask_le");
    READ("%lanemask_gt");
    READ("%lanemask_ge");
    READ("%dynamic_smem_size");
    READ("%total_smem_size");
    const long long start = clock64();
    __nanosleep(200);
    results.add(clock64() > start);
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
    cudaTriggerProgrammaticLaunchCompletion();
#endif
}

__global__ void printing() {
    const int t = threadIdx.x;
    const char word[] = {'a', char('b' + t), 0};
    printf("%d %5u|%-5x|%05o|%+i %c %s %6.1s|%%\n", -t, t, 255 + t, t, t, 'A' + t, word, "text");
    if (t == 1) {
        printf("%lld %llx %lu %hd %f %.2e %10.3g %a %*d\n", -1LL << 40, ~0ULL, 1UL << 33, short(-5),
               1.5f, 12345.678, 1e-5, 0.75, 4, 7);
        printf("%p %p %s %f\n", (void *)nullptr, (void *)0x1234, (char *)nullptr,
               1 / double(t - 1));
        printf("it took %d\n", printf("%d %d: ", 1, 2));
    }
}

inline void run_calls() {
    check(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
    RUN(calls, 77);
    RUN(jump_table, 1);
    RUN(local_arrays);
    RUN(spills, 3);
    uint32_t words[32];
    for (uint32_t i = 0; i < 32; i++) {
        words[i] = mix(i);
    }
    check(cudaMemcpyToSymbol(from_host, words, sizeof words));
    RUN(variables, Table{{1, 2, 3, 4, 5, 6, 7, 8}, -9}, int8_t(-1));
    report("special_registers",
           [](uint32_t *out) { special_registers<<<BLOCKS, THREADS, 256>>>(out); });
    printing<<<1, 3>>>();
    check(cudaDeviceSynchronize());
}
