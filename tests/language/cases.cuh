// What every case shares. A case's kernel gives each thread some words to fill, and the program
// prints one line for each word: its hash over all threads.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int BLOCKS = 2, THREADS = 128, ALL_THREADS = BLOCKS * THREADS, MOST_WORDS = 96;

struct Results {
    uint32_t *next;
    __device__ explicit Results(uint32_t *out) : next(out + blockIdx.x * THREADS + threadIdx.x) {
    }
    __device__ void add(uint32_t word) {
        *next = word;
        next += ALL_THREADS;
    }
    __device__ void add_wide(uint64_t pair) {
        add(uint32_t(pair) + 3 * uint32_t(pair >> 32));
    }
};

__host__ __device__ inline uint32_t mix(uint32_t x) {
    x = (x ^ x >> 16) * 0x7feb352dU + 1;
    return (x ^ x >> 15) * 0x846ca68bU;
}

inline void check(cudaError_t result) {
    if (result != cudaSuccess) {
        printf("failed: %s\n", cudaGetErrorName(result));
        exit(1);
    }
}

template <typename Launch> std::vector<uint32_t> collect(Launch launch) {
    std::vector<uint32_t> words(MOST_WORDS * ALL_THREADS);
    uint32_t *out;
    check(cudaMalloc(&out, words.size() * 4));
    check(cudaMemset(out, 0, words.size() * 4));
    launch(out);
    check(cudaGetLastError());
    check(cudaMemcpy(words.data(), out, words.size() * 4, cudaMemcpyDeviceToHost));
    check(cudaFree(out));
    return words;
}

template <typename Launch> void report(const char *name, Launch launch) {
    const std::vector<uint32_t> words = collect(launch);
    printf("%s:", name);
    for (int word = 0; word < MOST_WORDS; word++) {
        uint32_t hash = 0, any = 0;
        for (int thread = 0; thread < ALL_THREADS; thread++) {
            hash = mix(hash + words[word * ALL_THREADS + thread]);
            any |= words[word * ALL_THREADS + thread];
        }
        if (any != 0) {
            printf(" %d=%06x", word, hash >> 8);
        }
    }
    printf("\n");
}

#define RUN(kernel, ...) \
    report(#kernel, [&](uint32_t *out) { kernel<<<BLOCKS, THREADS>>>(out, ##__VA_ARGS__); })
