// Kernels that time one kind of step on the SM's own clock. steps.h is their host side.

constexpr int STEPS = 16;
constexpr int CHAINS = 4;

__device__ unsigned read_clock() {
    unsigned cycles;
    asm volatile("mov.u32 %0, %%clock;" : "=r"(cycles)::"memory");
    return cycles;
}

template <int Count, class Step> __device__ unsigned run_loop(unsigned rounds, Step step) {
#pragma unroll 1
    for (; rounds > 0; rounds--) {
#pragma unroll
        for (int i = 0; i < Count; i++) {
            step(i);
        }
    }
    const unsigned end = read_clock();
    __syncthreads();
    return end;
}

// Runs a loop of STEPS steps, then one of twice as many, so that the loop's own cost drops out of
// their difference. The first pass warms the caches. Each warp leaves three clocks, and a result
// that keeps the steps alive.
template <class Step, class Result>
__device__ void time_steps(uint4 *clocks, unsigned rounds, Step step, Result result) {
    uint4 times;
#pragma unroll 1
    for (int pass = 0; pass < 2; pass++) {
        times.x = run_loop<0>(0, step);
        times.y = run_loop<STEPS>(rounds, step);
        times.z = run_loop<2 * STEPS>(rounds, step);
    }
    times.w = result();
    clocks[(blockIdx.x * blockDim.x + threadIdx.x) / 32] = times;
}

template <class To, class From> __device__ To same_bits(From value) {
    static_assert(sizeof(To) <= sizeof(From));
    To result;
    memcpy(&result, &value, sizeof result);
    return result;
}

// Each warp issues 64 stores that conflict, or twice as many, and notes how long that took. A loop
// would make it wait for each turn's last store.
extern "C" __global__ void fill_queue(unsigned *cycles, unsigned is_long) {
    __shared__ volatile unsigned rows[32][32];
    const auto store = [&] {
#pragma unroll
        for (int i = 0; i < 64; i++) {
            rows[threadIdx.x % 32][i % 32] = 0;
        }
    };
#pragma unroll 1
    for (int pass = 0; pass < 2; pass++) {
        __syncthreads_or(rows[0][0]); // the load waits for the earlier stores
        const unsigned start = read_clock();
        if (is_long) {
            store();
        }
        store();
        cycles[threadIdx.x / 32] = read_clock() - start;
    }
}

// One chain of dependent operations shows a latency, and several show a rate.
template <class Value, int Chains, class Operation>
__device__ void time_chains(uint4 *clocks, unsigned rounds, Operation operation) {
    Value values[Chains];
    for (int i = 0; i < Chains; i++) {
        values[i] = same_bits<Value>((size_t)threadIdx.x + i);
    }
    const auto step = [&](int i) { values[i % Chains] = operation(values[i % Chains]); };
    time_steps(clocks, rounds, step, [&] {
        Value sum = values[0];
        for (int i = 1; i < Chains; i++) {
            sum += values[i];
        }
        return same_bits<unsigned>(sum);
    });
}

template <class Step> __device__ void time_effects(uint4 *clocks, unsigned rounds, Step step) {
    time_steps(clocks, rounds, step, [] { return 0u; });
}

__device__ float power_of_two(float exponent) {
    asm volatile("ex2.approx.ftz.f32 %0, %0;" : "+f"(exponent));
    return exponent;
}

__device__ unsigned swap_with_neighbour(unsigned value) {
    return __shfl_xor_sync(~0u, value, 1);
}

extern "C" __global__ void int32_rate(uint4 *clocks, unsigned rounds) {
    time_chains<unsigned, CHAINS>(clocks, rounds,
                                  [](unsigned x) { return __funnelshift_l(x, x, x); });
}

extern "C" __global__ void imad_rate(uint4 *clocks, unsigned rounds) {
    time_chains<unsigned, CHAINS>(clocks, rounds, [](unsigned x) { return x * x + 3; });
}

extern "C" __global__ void fp32_rate(uint4 *clocks, unsigned rounds) {
    time_chains<float, CHAINS>(clocks, rounds, [](float x) { return x + 0.3f; });
}

// Each multiply-add reads three registers that the one before did not. A vector's parts lie in
// neighbouring registers, so these reads fall evenly on the banks.
extern "C" __global__ void operand_rate(uint4 *clocks, unsigned rounds) {
    const float4 *vectors = (const float4 *)clocks + threadIdx.x % 2;
    const float4 a = __ldcg(vectors), b = __ldcg(vectors + 2);
    const float factors[CHAINS] = {a.x, a.y, b.x, b.y}, terms[CHAINS] = {a.z, a.w, b.z, b.w};
    float sums[CHAINS] = {};
    const auto step = [&](int i) {
        sums[i % CHAINS] = fmaf(sums[i % CHAINS], factors[i % CHAINS], terms[i % CHAINS]);
    };
    time_steps(clocks, rounds, step,
               [&] { return same_bits<unsigned>(sums[0] + sums[1] + sums[2] + sums[3]); });
}

extern "C" __global__ void fp64_rate(uint4 *clocks, unsigned rounds) {
    time_chains<double, CHAINS>(clocks, rounds, [](double x) { return x + 3.0; });
}

extern "C" __global__ void sfu_rate(uint4 *clocks, unsigned rounds) {
    time_chains<float, CHAINS>(clocks, rounds, power_of_two);
}

extern "C" __global__ void sfu_latency(uint4 *clocks, unsigned rounds) {
    time_chains<float, 1>(clocks, rounds, power_of_two);
}

extern "C" __global__ void shuffle_rate(uint4 *clocks, unsigned rounds) {
    time_chains<unsigned, CHAINS>(clocks, rounds, swap_with_neighbour);
}

extern "C" __global__ void reduce_rate(uint4 *clocks, unsigned rounds) {
#if __CUDA_ARCH__ >= 800
    time_chains<unsigned, CHAINS>(
        clocks, rounds, [](unsigned x) { return __reduce_add_sync(~0u, x) ^ threadIdx.x; });
#endif
}

extern "C" __global__ void shuffle_latency(uint4 *clocks, unsigned rounds) {
    time_chains<unsigned, 1>(clocks, rounds, swap_with_neighbour);
}

extern "C" __global__ void block_barrier(uint4 *clocks, unsigned rounds) {
    time_effects(clocks, rounds, [](int) { __syncthreads(); });
}

extern "C" __global__ void block_fence(uint4 *clocks, unsigned rounds) {
    time_effects(clocks, rounds, [](int) { asm volatile("fence.acq_rel.cta;" ::: "memory"); });
}

extern "C" __global__ void device_fence(uint4 *clocks, unsigned rounds) {
    time_effects(clocks, rounds, [](int) { asm volatile("fence.acq_rel.gpu;" ::: "memory"); });
}

extern "C" __global__ void system_fence(uint4 *clocks, unsigned rounds) {
    time_effects(clocks, rounds, [](int) { asm volatile("fence.acq_rel.sys;" ::: "memory"); });
}

// In each round two warps leave a barrier and fence, but bank conflicts hold one of them back for a
// little longer each time. Each leaves its clocks from before and after.
extern "C" __global__ void fence_pairs(uint2 *clocks, unsigned rounds) {
    __shared__ volatile unsigned banks[32][32];
    const unsigned warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    banks[lane][0] = 0;
#pragma unroll 1
    for (unsigned round = 0; round < rounds; round++) {
        const unsigned row = warp == round % 2 ? min(lane, round / 2) : 0;
        __syncthreads();
        if (banks[row][0] != 0) {
            return;
        }
        const unsigned before = read_clock();
        asm volatile("fence.acq_rel.gpu;" ::: "memory");
        clocks[2 * round + warp] = {before, read_clock()};
    }
}

// Each step is a loop of mask + 1 turns, whose branch is taken in all but the last.
extern "C" __global__ void short_loops(uint4 *clocks, unsigned rounds, unsigned mask) {
    unsigned turns = 0;
    const auto step = [&](int) {
#pragma unroll 1
        do {
            asm volatile("add.u32 %0, %0, 1;" : "+r"(turns));
        } while (turns & mask);
    };
    time_steps(clocks, rounds, step, [&] { return turns; });
}

// A word that holds its own address is chased with no address arithmetic. Only every fourth warp
// takes part, so that all the loads come from one sub-core.
template <int Chains> __device__ void chase_shared(uint4 *clocks, unsigned rounds) {
    __shared__ unsigned words[Chains];
    unsigned addresses[Chains];
    for (int i = 0; i < Chains; i++) {
        words[i] = addresses[i] = (unsigned)__cvta_generic_to_shared(&words[i]);
    }
    const auto step = [&](int i) {
        asm volatile("ld.volatile.shared.u32 %0, [%0];" : "+r"(addresses[i % Chains]));
    };
    time_steps(clocks, threadIdx.x / 32 % 4 == 0 ? rounds : 0, step, [&] { return addresses[0]; });
}

extern "C" __global__ void shared_latency(uint4 *clocks, unsigned rounds) {
    chase_shared<1>(clocks, rounds);
}

extern "C" __global__ void subcore_rate(uint4 *clocks, unsigned rounds) {
    chase_shared<CHAINS>(clocks, rounds);
}

// Each link holds the next one's address. The strides, in bytes, choose each lane's first.
extern "C" __global__ void global_chase(uint4 *clocks, unsigned rounds, const char *links,
                                        unsigned block_stride, unsigned lane_stride) {
    const char *link = links + blockIdx.x * block_stride + threadIdx.x % 32 * lane_stride;
    const auto step = [&](int) { asm volatile("ld.global.u64 %0, [%0];" : "+l"(link)); };
    time_steps(clocks, rounds, step, [&] { return (unsigned)(size_t)link; });
}

// Kernel parameters lie in constant memory. Each word holds the next one's offset in bytes.
struct Offsets {
    unsigned words[1000];
};

__device__ unsigned follow(const Offsets &offsets, unsigned offset) {
    return *(const unsigned *)((const char *)offsets.words + offset);
}

extern "C" __global__ void constant_chase(uint4 *clocks, unsigned rounds, const Offsets offsets) {
    unsigned offset = offsets.words[threadIdx.x / 32];
    time_steps(
        clocks, rounds, [&](int) { offset = follow(offsets, offset); }, [&] { return offset; });
}

// Each lane stays on a word of its own.
extern "C" __global__ void constant_spread(uint4 *clocks, unsigned rounds, const Offsets offsets) {
    unsigned offset = offsets.words[threadIdx.x % 32];
    time_steps(
        clocks, rounds, [&](int) { offset = follow(offsets, offset); }, [&] { return offset; });
}

// Each texel holds its own index.
template <int Chains>
__device__ void chase_texels(uint4 *clocks, unsigned rounds, cudaTextureObject_t texture) {
    time_chains<int, Chains>(clocks, rounds,
                             [=](int index) { return tex1Dfetch<int>(texture, index); });
}

extern "C" __global__ void texture_latency(uint4 *clocks, unsigned rounds,
                                           cudaTextureObject_t texture) {
    chase_texels<1>(clocks, rounds, texture);
}

extern "C" __global__ void texture_rate(uint4 *clocks, unsigned rounds,
                                        cudaTextureObject_t texture) {
    chase_texels<CHAINS>(clocks, rounds, texture);
}

// Times a chase of `steps` from each of the first three words.
extern "C" __global__ void constant_first_touch(volatile unsigned *cycles, unsigned steps,
                                                const Offsets offsets) {
#pragma unroll 1
    for (unsigned pass = 0; pass < 3; pass++) {
        unsigned offset = offsets.words[pass + threadIdx.x / 32];
        const unsigned start = read_clock();
#pragma unroll 1
        for (unsigned i = 0; i < steps; i++) {
            offset = follow(offsets, offset);
        }
        cycles[pass] = offset; // waits for the last load
        cycles[pass] = read_clock() - start;
    }
}

// All zeros. A stretch is what comes from L2 at once, and holds four lines of an SM's.
constexpr unsigned STRETCHES = 16, STRETCH_WORDS = 64, LINE_WORDS = 16;
__constant__ unsigned constant_table[STRETCHES * STRETCH_WORDS];

// Each of 32 warps goes round lines of its own, and so always misses.
__constant__ unsigned wide_table[32 * STEPS * LINE_WORDS];

extern "C" __global__ void table_misses(uint4 *clocks, unsigned rounds) {
    const unsigned warp = threadIdx.x / 32;
    unsigned zero = 0;
    const auto load = [&](int step) {
        zero = wide_table[(warp * STEPS + (warp + step) % STEPS) * LINE_WORDS + zero];
    };
    time_steps(clocks, rounds, load, [&] { return zero; });
}

// Not inlined, or the compiler would read its operands once for all passes.
__device__ __noinline__ unsigned use_operands(unsigned value) {
#pragma unroll
    for (unsigned line = 0; line < STRETCHES; line++) {
        value = value * value + constant_table[line * LINE_WORDS];
    }
    return value;
}

// The first warp chases through the stretches' first lines, then their second, and so on. Then it
// brings the operands' code near for the second warp, which uses them twice.
extern "C" __global__ void table_first_touch(volatile unsigned *cycles, unsigned passes) {
    const unsigned warp = threadIdx.x / 32;
    unsigned value = warp;
#pragma unroll 1
    for (unsigned pass = 0; pass < passes && warp == 0; pass++) {
        const unsigned start = read_clock();
#pragma unroll 1
        for (unsigned i = 0; i < STRETCHES; i++) {
            value = constant_table[value + i * STRETCH_WORDS + pass * LINE_WORDS];
        }
        cycles[pass] = value;
        cycles[pass] = read_clock() - start;
    }
#pragma unroll 1
    for (unsigned pass = passes; pass < passes + 3; pass++) {
        __syncthreads();
        if (warp == (pass > passes)) {
            const unsigned start = read_clock();
            cycles[pass] = value = use_operands(value);
            cycles[pass] = read_clock() - start;
        }
    }
}

#if __CUDA_ARCH__ >= 900
constexpr int CLUSTER = 4;

__device__ void meet_cluster() {
    asm volatile("barrier.cluster.arrive.aligned; barrier.cluster.wait.aligned;" ::: "memory");
}

extern "C" __global__ void __cluster_dims__(CLUSTER)
    cluster_barrier(uint4 *clocks, unsigned rounds) {
    time_effects(clocks, rounds, [](int) {
        asm volatile("barrier.cluster.arrive.relaxed.aligned; barrier.cluster.wait.aligned;");
    });
}

// Each block chases a word in the next block's shared memory.
extern "C" __global__ void __cluster_dims__(CLUSTER) remote_chase(uint4 *clocks, unsigned rounds) {
    __shared__ void *word;
    const unsigned next = (__clusterRelativeBlockRank() + 1) % CLUSTER;
    void *link = __cluster_map_shared_rank(&word, next);
    word = __cluster_map_shared_rank(&word, __clusterRelativeBlockRank());
    meet_cluster();
    const auto step = [&](int) { asm volatile("ld.u64 %0, [%0];" : "+l"(link)); };
    time_steps(clocks, rounds, step, [&] { return (unsigned)(size_t)link; });
    meet_cluster();
}

extern "C" __global__ void cluster_fence(uint4 *clocks, unsigned rounds) {
    time_effects(clocks, rounds, [](int) { meet_cluster(); });
}

// Block 0 stores into block 1, and every other block into block 0.
extern "C" __global__ void remote_stores(uint4 *, unsigned rounds) {
    __shared__ uint4 words[1024];
    void *word = __cluster_map_shared_rank(&words[threadIdx.x], __clusterRelativeBlockRank() == 0);
    meet_cluster();
#pragma unroll 1
    for (; rounds > 0; rounds--) {
        asm volatile("st.volatile.v4.u32 [%0], {%1, %1, %1, %1};" ::"l"(word), "r"(rounds));
    }
    meet_cluster();
}

// Each lane adds to a line of its own in the next block.
template <unsigned Lanes> __device__ void add_remotely(unsigned rounds) {
    __shared__ unsigned lines[32][33];
    const unsigned next = (__clusterRelativeBlockRank() + 1) % __clusterSizeInBlocks();
    unsigned *word = (unsigned *)__cluster_map_shared_rank(lines[threadIdx.x % 32], next);
    meet_cluster();
#pragma unroll 1
    for (; rounds > 0 && threadIdx.x % 32 < Lanes; rounds--) {
        atomicAdd(word, rounds);
    }
    meet_cluster();
}

extern "C" __global__ void remote_atomics(uint4 *, unsigned rounds) {
    add_remotely<32>(rounds);
}

extern "C" __global__ void remote_line(uint4 *, unsigned rounds) {
    add_remotely<1>(32 * rounds);
}

// The address of two mbarriers, side by side.
__device__ unsigned make_mbarriers(unsigned count) {
    __shared__ unsigned long long barriers[2];
    const unsigned address = (unsigned)__cvta_generic_to_shared(barriers);
    asm volatile(
        "mbarrier.init.shared.b64 [%0], %1; mbarrier.init.shared.b64 [%0 + 8], %1;" ::"r"(address),
        "r"(count));
    __syncthreads();
    return address;
}

// An arrival that ends a phase takes longer, so few do.
extern "C" __global__ void arrive_rate(uint4 *clocks, unsigned rounds) {
    const unsigned barrier = make_mbarriers(1 << 19);
    time_effects(clocks, rounds,
                 [=](int) { asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(barrier)); });
}

// Checks one mbarrier, and arrives at another if its phase has ended.
#define CHECK_AND_ARRIVE(check, checked, parity, next)                              \
    asm volatile("{.reg .pred p; mbarrier." check ".parity.shared.b64 p, [%0], %1;" \
                 "@p mbarrier.arrive.shared.b64 _, [%2];}" ::"r"(checked),          \
                 "r"(parity), "r"(next))

// No phase ends in these two, so all that the arrival does is to wait for the check.
extern "C" __global__ void test_waits(uint4 *clocks, unsigned rounds) {
    const unsigned barrier = make_mbarriers(1);
    time_effects(clocks, rounds, [=](int) { CHECK_AND_ARRIVE("test_wait", barrier, 0, barrier); });
}

extern "C" __global__ void try_waits(uint4 *clocks, unsigned rounds) {
    const unsigned barrier = make_mbarriers(1);
    time_effects(clocks, rounds, [=](int) { CHECK_AND_ARRIVE("try_wait", barrier, 0, barrier); });
}

// The same as test_waits, but each check needs the token of an arrival.
extern "C" __global__ void tokens(uint4 *clocks, unsigned rounds) {
    const unsigned barrier = make_mbarriers(1 << 19);
    time_effects(clocks, rounds, [=](int) {
        asm volatile(
            "{.reg .b64 t; .reg .pred p; mbarrier.arrive.shared.b64 t, [%0];"
            "mbarrier.test_wait.shared.b64 p, [%0], t; @p mbarrier.arrive.shared.b64 _, [%0];}" ::
                "r"(barrier));
    });
}

extern "C" __global__ void check_rate(uint4 *clocks, unsigned rounds) {
    const unsigned barrier = make_mbarriers(1);
    unsigned ended = 0;
    const auto step = [&](int) {
        asm volatile(
            "{.reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%1], 0; @p add.u32 %0, %0, 1;}"
            : "+r"(ended)
            : "r"(barrier));
    };
    time_steps(clocks, rounds, step, [&] { return ended; });
}

// Two warps wake each other, so a step is two wakes.
extern "C" __global__ void wakes(uint4 *clocks, unsigned rounds) {
    const unsigned first = make_mbarriers(32), own = threadIdx.x / 32 * 8;
    if (own == 0) {
        asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(first));
    }
    time_effects(clocks, rounds,
                 [=](int i) { CHECK_AND_ARRIVE("try_wait", first + own, i % 2, first + 8 - own); });
}
#endif
