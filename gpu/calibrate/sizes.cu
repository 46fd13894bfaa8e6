// Kernels that show how much a cache holds, and ones that show where and when blocks start.

constexpr unsigned LINK_BYTES = 5 * 128; // an odd number of lines falls evenly on slices

// The cycles of `steps` loads in a row, which go round `pieces` that lie `apart` bytes apart. Each
// has a line of its own. `zero` makes it wait for the one before, whatever the memory holds.
__device__ unsigned chase(const char *data, unsigned steps, unsigned pieces, unsigned apart,
                          unsigned zero) {
    const unsigned start = (unsigned)clock();
    unsigned word = 0;
#pragma unroll 1
    for (unsigned step = 0, piece = 0; step < steps; step++) {
        const char *place = data + (size_t)piece * apart + step * LINK_BYTES;
        word = __ldcg((const unsigned *)(place + (word & zero)));
        piece = piece + 1 == pieces ? 0 : piece + 1;
    }
    return (word & zero) == 0 ? (unsigned)clock() - start : 0;
}

// The first lap brings the lines into L2.
extern "C" __global__ void chase_pieces(unsigned *cycles, unsigned steps, const char *data,
                                        unsigned pieces, unsigned apart, unsigned zero) {
#pragma unroll 1
    for (int lap = 0; lap < 2; lap++) {
        *cycles = chase(data, steps, pieces, apart, zero);
    }
}

// One block reads or writes `count` elements, and then chases through the first of them.
extern "C" __global__ void chase_after(unsigned *cycles, unsigned steps, uint4 *data,
                                       unsigned count, unsigned is_write, unsigned zero) {
    unsigned bits = 0;
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < count; i += blockDim.x) {
        if (is_write) {
            __stcg(&data[i], make_uint4(i, i, i, i));
        } else {
            const uint4 value = __ldcg(&data[i]);
            bits |= value.x & value.y & value.z & value.w;
        }
    }
    __threadfence();
    if (__syncthreads_or(bits & zero) == 0 && threadIdx.x == 0) {
        *cycles = chase((const char *)data, steps, 1, 0, zero);
    }
}

// It stays for long enough that the whole grid is one wave.
extern "C" __global__ void note_sm(unsigned *sms, unsigned nanoseconds) {
    asm("mov.u32 %0, %%smid;" : "=r"(sms[blockIdx.x]));
    __nanosleep(nanoseconds);
}

// The same, with its SM's clock beside the SM. It loads no parameter until it has slept, since
// constant loads hold up the starts of later warps.
extern "C" __global__ void note_start(uint2 *starts) {
    unsigned cycle, sm;
    asm volatile("mov.u32 %0, %%clock;" : "=r"(cycle));
    __nanosleep(20000);
    asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
    if (threadIdx.x == 0) {
        starts[blockIdx.x] = make_uint2(sm, cycle);
    }
}

// A loop of `kib` KiB of code, in stretches of 8. Each is a little short, so that the loop's own
// instructions fit too. It leaves the cycles of its last lap.
extern "C" __global__ void code_laps(unsigned *cycles, unsigned laps, unsigned kib) {
    float values[4] = {(float)threadIdx.x, (float)threadIdx.y, (float)threadIdx.z, (float)laps};
    unsigned start = 0;
#pragma unroll 1
    for (; laps > 0; laps--) {
        start = (unsigned)clock();
#pragma unroll
        for (unsigned done = 0; done < 64; done += 8) {
            if (done >= kib) {
                break;
            }
#pragma unroll
            for (int i = 0; i < 496; i++) {
                asm volatile("add.f32 %0, %0, 0f3f800000;" : "+f"(values[i % 4]));
            }
        }
    }
    cycles[0] = (unsigned)clock() - start;
    cycles[1] = __float_as_uint(values[0] + values[1] + values[2] + values[3]);
}
