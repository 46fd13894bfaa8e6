// Kernels that reach the opcode table. The functions outside __CUDACC__ are also plain C, so the
// host compiles the same text as its reference.
#include <stdint.h>

#define CONFORMANCE_THREADS 2048
#define CONFORMANCE_RESULTS 48
#define PUT(value) (out[CONFORMANCE_THREADS * count++] = (uint32_t)(value))
#define PUT64(value) (PUT(value), PUT((uint64_t)(value) >> 32))
#define PUT_FLOAT(value) PUT(__float_as_uint(value))
#define PUT_DOUBLE(value) (isnan(value) ? PUT64(1) : PUT64((uint64_t)__double_as_longlong(value)))

static __device__ void integers(uint32_t a, uint32_t b, uint32_t c, uint32_t *out) {
    const int32_t sa = (int32_t)a, sb = (int32_t)b;
    const uint64_t x = (uint64_t)a << 32 | c, y = (uint64_t)b << 32 | (a ^ c);
    uint32_t count = 0;
    PUT(a + b - c);
    PUT(a * b + c);
    PUT((a << 5) + b);
    PUT((a >> 7) + c);
    PUT(__umulhi(a, b));
    PUT(__mulhi(sa, sb));
    PUT64((uint64_t)a * b + y);
    PUT64((int64_t)sa * sb);
    PUT64(x + y);
    PUT64(x - y);
    PUT64(x + y + (x ^ 0x1234567890U));
    PUT64(x * y);
    PUT64(__umul64hi(x, y));
    PUT64((x << 3) + y);
    PUT64(((uint64_t)(int64_t)sa << 2) + y);
    PUT(a / (b | 1));
    PUT(a % (c | 1));
    PUT(sa / (int32_t)(b >> 1 | 1));
    PUT(sa < sb ? a : b);
    PUT(a > c ? a : c);
    PUT(sa < 0 ? 0 - a : a);
    PUT(x < y ? a : c);
    PUT((int64_t)x >= (int64_t)y ? b : c);
    PUT(x == y || sa <= sb ? 3 : b);
    PUT((a < b) != (b < c) && a != c ? a : 7);
}

static __device__ void bits(uint32_t a, uint32_t b, uint32_t c, uint32_t *out) {
    const uint64_t x = (uint64_t)a << 32 | c;
    uint32_t count = 0;
    PUT((a & b) | (~a & c));
    PUT(a ^ b ^ c);
    PUT((a & b) != 0 ? c : b);
    PUT(a << (b & 31));
    PUT(a >> (b & 31));
    PUT((int32_t)a >> (b & 31));
    PUT64(x << (b & 63));
    PUT64(x >> (b & 63));
    PUT64((int64_t)x >> (b & 63));
    PUT(__funnelshift_l(a, c, b));
    PUT(__funnelshift_r(a, c, b));
    PUT(__funnelshift_lc(a, c, b));
    PUT(__funnelshift_rc(a, c, b));
    PUT(__byte_perm(a, c, b));
    PUT((int32_t)(int8_t)(a >> 8));
    PUT(__popc(a));
    PUT(__clz((int32_t)a));
    PUT(__ffs((int32_t)b));
    PUT(__brev(c));
}

static __device__ void floats(uint32_t a, uint32_t b, uint32_t c, uint32_t *out) {
    const float x = __uint_as_float(a), y = __uint_as_float(b), z = __uint_as_float(c);
    uint32_t count = 0;
    PUT_FLOAT(__fadd_rn(x, -y));
    PUT_FLOAT(__fmul_rn(fabsf(x), y));
    PUT_FLOAT(__fmul_rz(x, z));
    PUT_FLOAT(fmaf(x, y, z));
    PUT_FLOAT(fmaf(x, -1.25F, -fabsf(z)));
    PUT_FLOAT(__saturatef(__fadd_rn(x, y)));
    PUT_FLOAT(fminf(x, y));
    PUT_FLOAT(fmaxf(x, z));
    PUT(x < y ? a : c);
    PUT(!(x >= z) ? a : b);
    PUT(x == y || isnan(z) ? 1 : c);
    PUT_FLOAT(__fadd_rn(x == INFINITY || y <= 0.5F ? z : -3.0F, 1.0F));
    PUT_FLOAT((float)a);
    PUT_FLOAT((float)(int32_t)b);
    PUT_FLOAT(__uint2float_ru(a));
    PUT_FLOAT(__int2float_rd((int32_t)b));
    PUT_FLOAT(__int2float_rz((int32_t)c));
    PUT(__float2int_rz(x));
    PUT(__float2int_rn(y));
    PUT(__float2int_rd(z));
    PUT(__float2uint_ru(x));
}

static __device__ void doubles(uint32_t a, uint32_t b, uint32_t c, uint32_t *out) {
    const double x = __hiloint2double((int32_t)a, (int32_t)b);
    const double y = __hiloint2double((int32_t)b, (int32_t)c);
    const double z = __hiloint2double((int32_t)c, (int32_t)a);
    uint32_t count = 0;
    PUT_DOUBLE(__dadd_rn(x, -y));
    PUT_DOUBLE(__dmul_rn(fabs(x), z));
    PUT_DOUBLE(fma(x, y, z));
    PUT_DOUBLE(fma(x, -2.5, y));
    PUT(x < y ? a : c);
    PUT(!(y >= z) ? a : b);
}

// Nested loops and branches whose trip counts differ from lane to lane.
static __device__ void branches(uint32_t a, uint32_t b, uint32_t c, uint32_t *out) {
    uint32_t count = 0, value = a;
    for (uint32_t i = 0; i < b % 8; i++) {
        for (uint32_t j = 0; j < c % 8; j++) {
            value = value * 33 + j;
            if (value % 16 == 3) {
                break;
            }
            if (value % 64 == 5) {
                PUT(value);
                return;
            }
        }
        if (value % 4 == 0) {
            continue;
        }
        out[CONFORMANCE_THREADS * (2 + i)] = value;
        value ^= value >> 3;
    }
    PUT(~value);
    PUT(b);
}

#ifdef __CUDACC__

#define OPERANDS                                                         \
    const uint32_t thread = blockIdx.x * blockDim.x + threadIdx.x;       \
    const uint32_t a = in[thread], b = in[thread + CONFORMANCE_THREADS]; \
    const uint32_t c = in[thread + 2 * CONFORMANCE_THREADS];             \
    out += thread

#define KERNEL(name)                                                            \
    extern "C" __global__ void test_##name(const uint32_t *in, uint32_t *out) { \
        OPERANDS;                                                               \
        name(a, b, c, out);                                                     \
    }

KERNEL(integers)
KERNEL(bits)
KERNEL(floats)
KERNEL(doubles)
KERNEL(branches)

constexpr uint32_t ALL = 0xffffffff;

extern "C" __global__ void test_collectives(const uint32_t *in, uint32_t *out) {
    OPERANDS;
    uint32_t count = 0;
    PUT(__shfl_sync(ALL, a, b));
    PUT(__shfl_sync(ALL, a, b, 8));
    PUT(__shfl_up_sync(ALL, a, 3, 16));
    PUT(__shfl_down_sync(ALL, a, 5, 16));
    PUT(__shfl_xor_sync(ALL, a, 9));
    PUT(__ballot_sync(ALL, a < b));
    PUT(__any_sync(ALL, c % 32 == 0));
    PUT(__all_sync(ALL, c % 32 != 1));
    PUT(__reduce_add_sync(ALL, a));
    PUT(__reduce_min_sync(ALL, (int32_t)a));
    PUT(__reduce_max_sync(ALL, a));
    PUT(__reduce_and_sync(ALL, a | b | c));
    PUT(__reduce_xor_sync(ALL, b));
}

// Each result has an argument that keeps its approximation tight.
extern "C" __global__ void test_functions(const uint32_t *in, uint32_t *out) {
    const uint32_t thread = blockIdx.x * blockDim.x + threadIdx.x;
    const float x = __uint_as_float(in[thread] >> 9 | 0x3f800000);
    float root, reciprocal;
    asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(x));
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(reciprocal) : "f"(x));
    uint32_t count = 0;
    out += thread;
    PUT_FLOAT(reciprocal);
    PUT_FLOAT(root);
    PUT_FLOAT(rsqrtf(x));
    PUT_FLOAT(exp2f(x));
    PUT_FLOAT(__log2f(x));
    PUT_FLOAT(__sinf(x));
    PUT_FLOAT(__cosf(x));
}

// Loads and stores of every width, read back at once, and through generic pointers.
extern "C" __global__ void test_memory(const uint32_t *in, uint32_t *out) {
    __shared__ uint4 staged[256];
    uint32_t *const first = out;
    OPERANDS;
    uint32_t count = 0;
    PUT(((const uint8_t *)in)[thread]);
    PUT(((const int8_t *)in)[thread + 1]);
    PUT(((const uint16_t *)in)[thread]);
    PUT(((const int16_t *)in)[thread + 1]);
    PUT64(((const uint64_t *)in)[thread]);
    staged[threadIdx.x] = ((const uint4 *)in)[thread / 2];
    __syncthreads();
    const uint4 other = staged[threadIdx.x ^ 37];
    PUT(other.x + 2 * other.y + 3 * other.z + 4 * other.w);
    const uint32_t *either = a & 1 ? &in[thread ^ 1] : &staged[threadIdx.x ^ 64].y;
    PUT(*either);
    __syncthreads();

    volatile uint32_t *const mine = &out[CONFORMANCE_THREADS * count++];
    *mine = a;
    ((volatile uint8_t *)mine)[1] = (uint8_t)b;
    ((volatile uint16_t *)mine)[1] = (uint16_t)c;
    PUT(*mine);
    uint32_t *const target = b & 1 ? &out[CONFORMANCE_THREADS * count] : &staged[threadIdx.x].x;
    staged[threadIdx.x].x = 0;
    *target = c;
    count++;
    __syncthreads();
    PUT(staged[threadIdx.x].x);
    ((uint2 *)&first[CONFORMANCE_THREADS * count])[thread] = make_uint2(a, b);
}

// Only totals are kept, since they do not depend on the order of the threads.
extern "C" __global__ void test_atomics(const uint32_t *in, uint32_t *out) {
    __shared__ uint32_t sums[4];
    uint32_t *const totals = out + CONFORMANCE_THREADS;
    OPERANDS;
    if (threadIdx.x < 4) {
        sums[threadIdx.x] = 0;
    }
    __syncthreads();
    atomicAdd(&sums[b % 4], a);
    atomicAdd(&totals[b % 4], a);
    atomicMax(&totals[4 + b % 4], a);
    atomicMin((int32_t *)&totals[8 + b % 4], (int32_t)a);
    atomicXor(&totals[12 + b % 4], c);
    atomicOr(&totals[16 + b % 4], 1U << c % 32);
    atomicXor(&totals[20 + b % 4], atomicAdd(&totals[24 + b % 4], 1));
    const uint32_t before = atomicExch(out, a);
    atomicCAS(out, c & 1 ? a : ~a, b + before);
    __syncthreads();
    if (threadIdx.x < 4) {
        atomicAdd(&totals[28 + threadIdx.x], sums[threadIdx.x]);
    }
}

// The threads of the first warp take turns at a lock, and two more hand a value over at a barrier.
extern "C" __global__ void test_waiting(const uint32_t *in, uint32_t *out) {
    __shared__ uint32_t handed[32];
    uint32_t *const lock = out + CONFORMANCE_THREADS, *const total = lock + 1;
    const uint32_t thread = blockIdx.x * blockDim.x + threadIdx.x, warp = threadIdx.x / 32;
    if (thread < 32) {
        while (atomicCAS(lock, 0, 1) != 0) {
        }
        __threadfence();
        *(volatile uint32_t *)total = *(volatile uint32_t *)total + in[thread];
        __threadfence();
        atomicExch(lock, 0);
    } else if (warp == 1) {
        handed[threadIdx.x % 32] = in[thread];
        __threadfence_block();
        asm volatile("bar.arrive 1, 64;" ::: "memory");
    } else if (warp == 2) {
        asm volatile("bar.sync 1, 64;" ::: "memory");
        out[thread] = handed[31 - threadIdx.x % 32];
    }
}

#endif
