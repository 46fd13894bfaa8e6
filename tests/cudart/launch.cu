/* Launches, kernels' attributes, occupancy, printed text and faults. */
#include "tests/cudart/cases.h"

#include <cassert>
#include <cooperative_groups.h>

struct Mixed {
    int8_t small;
    int64_t large;
    int16_t rest[3];
};

static __global__ void mark(int32_t *word) {
    atomicAdd(word, 1);
}

static __global__ void nothing(void) {
}

static __global__ void gather(int8_t a, Mixed b, int16_t c, int4 d, int32_t *sum) {
    *sum = a + b.small + (int32_t)(b.large >> 32) + b.rest[2] + c + d.w;
}

static __global__ void __launch_bounds__(128) bounded(int32_t *word) {
    __shared__ int32_t staged[1024];
    staged[threadIdx.x] = *word;
    __syncthreads();
    word[1] = staged[word[2]];
}

static __global__ void last_shared(int32_t *word, uint32_t count) {
    extern __shared__ int32_t dynamic[];
    dynamic[count - 1 - threadIdx.x] = count + threadIdx.x;
    __syncthreads();
    *word = dynamic[count - blockDim.x];
}

static __global__ void meet(int32_t *words) {
    atomicAdd(&words[0], 1);
    cooperative_groups::this_grid().sync();
    atomicAdd(&words[1], words[0]);
}

static __global__ void add_ranks(int32_t *word) {
    atomicAdd(word, (int32_t)cooperative_groups::this_cluster().block_rank());
}

static __global__ void __cluster_dims__(2, 1, 1) paired(int32_t *word) {
    atomicAdd(word, (int32_t)cooperative_groups::this_cluster().block_rank());
}

static __global__ void speak(int32_t number) {
    printf("kernel %d says %s %.2f\n", number, "hello", 1.5);
}

static __global__ void insist(int32_t number) {
#line 1000
    assert(number == 0);
}

static __global__ void give_up(void) {
    __trap();
}

static int32_t *launch_first(int32_t *word) {
    mark<<<3, 1>>>(word);
    return word;
}

CASE(launches) {
    int32_t *word = device_words(4);
    void *arguments[] = {&word};
    LAUNCH(gather<<<1, 1>>>(1, {20, 300LL << 32, {0, 0, 4000}}, -5, {0, 0, 0, 60000}, word));
    VALUE(word_at(word));
    MUST(cudaMemset(word, 0, 4));
    LAUNCH(mark<<<dim3(2, 3, 4), dim3(5, 2, 3)>>>(launch_first(word)));
    SHOW(cudaLaunchKernel((const void *)mark, 2, 32, arguments));
    const cudaLaunchConfig_t config = {1, 7};
    SHOW(cudaLaunchKernelEx(&config, mark, word));
    VALUE(word_at(word));
    SHOW(cudaLaunchKernel((const void *)nothing, 1, 1, nullptr));
    LAUNCH(mark<<<0, 1>>>(word));
    LAUNCH(mark<<<1, 0>>>(word));
    LAUNCH(mark<<<1, 1025>>>(word));
    LAUNCH(mark<<<1, dim3(32, 33)>>>(word));
    LAUNCH(mark<<<1, dim3(1, 1, 65)>>>(word));
    LAUNCH(mark<<<dim3(1, 65536), 1>>>(word));
    LAUNCH(bounded<<<1, 129>>>(word));
    LAUNCH(bounded<<<1, 128, 45057>>>(word));
    SHOW(cudaLaunchKernel((const void *)nullptr, 1, 1, arguments));
    SHOW(cudaLaunchKernel((const void *)launch_first, 1, 1, arguments));

    /* An error that is not a fault lasts until it is read, and harms nothing. */
    mark<<<0, 1>>>(word);
    KEEP(cudaDeviceSynchronize());
    KEEP(cudaPeekAtLastError());
    KEEP(cudaSetDevice(5));
    KEEP(cudaGetLastError());
    KEEP(cudaGetLastError());
}

CASE(large_shared) {
    const cudaFuncAttribute most = cudaFuncAttributeMaxDynamicSharedMemorySize;
    int32_t *word = device_words(1);
    LAUNCH(last_shared<<<1, 64, 49152>>>(word, 12288));
    VALUE(word_at(word));
    LAUNCH(last_shared<<<1, 64, 49153>>>(word, 12288));
    SHOW(cudaFuncSetAttribute(last_shared, most, 232449));
    SHOW(cudaFuncSetAttribute(last_shared, most, -1));
    SHOW(cudaFuncSetAttribute(bounded, most, 232448));
    SHOW(cudaFuncSetAttribute(last_shared, most, 232448));
    LAUNCH(last_shared<<<1, 64, 232448>>>(word, 58112));
    VALUE(word_at(word));
    SHOW(cudaFuncSetAttribute(last_shared, most, 1024));
    LAUNCH(last_shared<<<1, 64, 2048>>>(word, 512));
}

static void show_attributes(const void *kernel) {
    cudaFuncAttributes a = {};
    MUST(cudaFuncGetAttributes(&a, kernel));
    printf("shared %zu, local %zu, threads %d, registers %d, PTX %d, binary %d, dynamic %d, "
           "carve-out %d, cluster %d: %d x %d x %d, large %d\n",
           a.sharedSizeBytes, a.localSizeBytes, a.maxThreadsPerBlock, a.numRegs, a.ptxVersion,
           a.binaryVersion, a.maxDynamicSharedSizeBytes, a.preferredShmemCarveout,
           a.clusterDimMustBeSet, a.requiredClusterWidth, a.requiredClusterHeight,
           a.requiredClusterDepth, a.nonPortableClusterSizeAllowed);
}

CASE(attributes) {
    SHOW(cudaFuncSetAttribute(mark, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
    SHOW(cudaFuncSetAttribute(mark, cudaFuncAttributePreferredSharedMemoryCarveout, 50));
    SHOW(cudaFuncSetAttribute(mark, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
    SHOW(cudaFuncSetAttribute(mark, (cudaFuncAttribute)3, 1));
    SHOW(cudaFuncSetAttribute(paired, cudaFuncAttributeRequiredClusterWidth, 4));
    SHOW(cudaFuncSetCacheConfig(nothing, cudaFuncCachePreferShared));
    show_attributes((const void *)mark);
    show_attributes((const void *)bounded);
    show_attributes((const void *)paired);
    cudaFuncAttributes attributes;
    SHOW(cudaFuncGetAttributes(nullptr, mark));
    SHOW(cudaFuncGetAttributes(&attributes, (const void *)nullptr));
    SHOW(cudaFuncGetAttributes(&attributes, launch_first));
#if CUDART_VERSION >= 12040
    const char *name = "";
    SHOW(cudaFuncGetName(&name, (const void *)mark));
    puts(name);
    for (size_t index = 0; index < 6; index++) {
        size_t offset = 0, size = 0;
        const cudaError_t result =
            cudaFuncGetParamInfo((const void *)gather, index, &offset, &size);
        printf("parameter %zu: %s, %zu bytes at %zu\n", index, cudaGetErrorName(result), size,
               offset);
    }
#endif
}

static void show_blocks(void (*kernel)(int32_t *), int32_t threads, size_t shared) {
    int32_t blocks = 0;
    const cudaError_t result =
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared);
    printf("%d threads, %zu bytes: %s %d\n", threads, shared, cudaGetErrorName(result), blocks);
}

CASE(occupancy) {
    for (const int32_t threads : {0, 1, 96, 129, 1024, 1025}) {
        show_blocks(mark, threads, 0);
        show_blocks(bounded, threads, 20000);
    }
    show_blocks(mark, 32, 49152);
    show_blocks(mark, 32, 49153);
    int32_t grid = 0, block = 0;
    SHOW(cudaOccupancyMaxPotentialBlockSize(&grid, &block, mark));
    printf("%d blocks of %d\n", grid, block);
    SHOW(cudaOccupancyMaxPotentialBlockSize(&grid, &block, bounded));
    printf("%d blocks of %d\n", grid, block);
    for (const int32_t most : {49152, 200000}) {
        MUST(cudaFuncSetAttribute(mark, cudaFuncAttributeMaxDynamicSharedMemorySize, most));
        for (const int32_t blocks : {0, 1, 2, 7, 16, 17}) {
            size_t bytes = 0;
            const cudaError_t result =
                cudaOccupancyAvailableDynamicSMemPerBlock(&bytes, mark, blocks, 128);
            printf("%d blocks: %s %zu\n", blocks, cudaGetErrorName(result), bytes);
        }
    }
}

CASE(cooperative) {
    int32_t *words = device_words(2);
    void *arguments[] = {&words};
    SHOW(cudaLaunchCooperativeKernel((const void *)meet, 5, 64, arguments));
    VALUE(word_at(words + 1));
    SHOW(cudaLaunchCooperativeKernel((const void *)meet, 2 * 132 + 1, 1024, arguments));
    SHOW(cudaDeviceSynchronize());
}

static cudaLaunchConfig_t in_clusters(uint32_t grid, uint32_t cluster) {
    static cudaLaunchAttribute attribute = {cudaLaunchAttributeClusterDimension};
    attribute.val.clusterDim = {cluster, 1, 1};
    return {grid, 1, 0, nullptr, &attribute, 1};
}

static cudaError_t launch(void (*kernel)(int32_t *), cudaLaunchConfig_t config, int32_t *word) {
    return cudaLaunchKernelEx(&config, kernel, word);
}

CASE(clusters) {
    int32_t *word = device_words(1), size = 0;
    cudaLaunchConfig_t config = {16, 32};
    LAUNCH(paired<<<6, 1>>>(word));
    LAUNCH(paired<<<5, 1>>>(word));
    SHOW(launch(paired, in_clusters(8, 4), word));
    SHOW(launch(add_ranks, in_clusters(16, 8), word));
    SHOW(launch(add_ranks, in_clusters(9, 8), word));
    SHOW(launch(add_ranks, in_clusters(16, 16), word));
    SHOW(cudaOccupancyMaxPotentialClusterSize(&size, add_ranks, &config));
    VALUE(size);
    SHOW(cudaOccupancyMaxActiveClusters(&size, add_ranks, &config));
    MUST(cudaFuncSetAttribute(add_ranks, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
    SHOW(launch(add_ranks, in_clusters(16, 16), word));
    SHOW(launch(add_ranks, in_clusters(17, 17), word));
    VALUE(word_at(word));
    SHOW(cudaOccupancyMaxPotentialClusterSize(&size, add_ranks, &config));
    VALUE(size);
    /* Larger clusters would depend on which SMs this very card has lost. */
    MUST(cudaFuncSetAttribute(add_ranks, cudaFuncAttributeMaxDynamicSharedMemorySize, 200000));
    config = in_clusters(16, 2);
    config.dynamicSmemBytes = 200000;
    SHOW(cudaOccupancyMaxActiveClusters(&size, add_ranks, &config));
    VALUE(size);
}

CASE(printing) {
    int32_t *word = device_words(1);
    speak<<<1, 1>>>(1);
    puts("launched");
    SHOW(cudaDeviceSynchronize());
    speak<<<1, 1>>>(2);
    VALUE(word_at(word));
    speak<<<1, 1>>>(3);
    SHOW(cudaStreamSynchronize(nullptr));
    speak<<<1, 1>>>(4);
    SHOW(cudaDeviceReset());
}

CASE(illegal_address) {
    int32_t *word = device_words(1), value;
    cudaStream_t stream;
    cudaEvent_t event;
    cudaDeviceProp properties;
    MUST(cudaEventCreate(&event));
    LAUNCH(mark<<<1, 1>>>(nullptr));
    KEEP(cudaDeviceSynchronize());
    KEEP(cudaPeekAtLastError());
    KEEP(cudaGetLastError());
    KEEP(cudaGetLastError());
    SHOW(cudaDeviceSynchronize());
    LAUNCH(mark<<<1, 1>>>(word));
    SHOW(cudaMemcpy(&value, word, 4, cudaMemcpyDeviceToHost));
    SHOW(cudaMemsetAsync(word, 0, 4));
    SHOW(cudaFree(word));
    SHOW(cudaMalloc(&word, 4));
    SHOW(cudaStreamCreate(&stream));
    SHOW(cudaEventRecord(event));
    SHOW(cudaEventDestroy(event));
    SHOW(cudaGetDevice(&value));
    SHOW(cudaSetDevice(0));
    SHOW(cudaGetDeviceCount(&value));
    SHOW(cudaGetDeviceProperties(&properties, 0));
    SHOW(cudaDeviceReset());
    SHOW(cudaMalloc(&word, 4));
}

CASE(misaligned) {
    int32_t *word = device_words(2), value;
    LAUNCH(mark<<<1, 1>>>((int32_t *)((uint8_t *)word + 2)));
    SHOW(cudaMemcpy(&value, word, 4, cudaMemcpyDeviceToHost));
}

CASE(trap) {
    LAUNCH(give_up<<<1, 1>>>());
    SHOW(cudaStreamSynchronize(nullptr));
}

CASE(assertion) {
    LAUNCH(insist<<<1, 1>>>(0));
    SHOW(cudaDeviceSynchronize());
    LAUNCH(insist<<<1, 1>>>(1));
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaDeviceSynchronize());
}
