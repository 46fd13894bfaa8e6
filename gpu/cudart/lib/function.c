/* Kernels' attributes, and how many of their blocks and clusters fit. */
#include "gpu/cudart/lib/launch.h"
#include "gpu/cudart/lib/limits.h"

enum { REGISTER_GRANULE = 8 };

/* A warp's registers all lie in one sub-core. */
static uint32_t most_threads(const WgCubinKernel *kernel) {
    const WgDeviceInfo *info = &wg_runtime.device->info;
    const uint64_t each = wg_round_up(WG_MAX(kernel->registers, 1), REGISTER_GRANULE);
    const uint64_t warps = info->registers_per_sm / WG_SUBCORES / WG_LANES / each * WG_SUBCORES;
    const uint32_t bound = kernel->max_threads != 0 ? kernel->max_threads : UINT32_MAX;
    return (uint32_t)WG_MIN(warps * WG_LANES, WG_MIN(bound, info->max_threads_per_block));
}

static cudaError_t get_attributes(struct cudaFuncAttributes *attributes, const void *stub) {
    WG_VALID(attributes != NULL);
    WgFunction *function;
    WG_PASS(wg_function_find(stub, &function));
    const WgCubinKernel *kernel = function->kernel;
    *attributes = (struct cudaFuncAttributes){
        .sharedSizeBytes = kernel->shared_bytes,
        .constSizeBytes = function->cubin->constant_bytes,
        .localSizeBytes = kernel->stack_bytes,
        .maxThreadsPerBlock = (int32_t)most_threads(kernel),
        .numRegs = (int32_t)kernel->registers,
        .ptxVersion = (int32_t)function->cubin->virtual_architecture,
        .binaryVersion = (int32_t)function->cubin->architecture,
        .maxDynamicSharedSizeBytes = (int32_t)function->max_dynamic_shared_bytes,
        .preferredShmemCarveout = function->carveout,
        .clusterDimMustBeSet = function->needs_cluster,
        .requiredClusterWidth = (int32_t)function->cluster.x,
        .requiredClusterHeight = (int32_t)function->cluster.y,
        .requiredClusterDepth = (int32_t)function->cluster.z,
        .clusterSchedulingPolicyPreference = function->cluster_policy,
        .nonPortableClusterSizeAllowed = function->allows_large_clusters};
    return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *stub) {
    return WG_CALL(WG_SETS_UP, get_attributes(attributes, stub));
}

static cudaError_t require_cluster(const WgFunction *function, uint32_t *size, int32_t value) {
    WG_VALID(wg_volume(function->kernel->cluster) == 0 && value >= 0);
    return WG_GIVE(size, (uint32_t)value);
}

static cudaError_t set_attribute(const void *stub, enum cudaFuncAttribute attribute,
                                 int32_t value) {
    WgFunction *function;
    WG_PASS(wg_function_find(stub, &function));
    switch (attribute) {
    case cudaFuncAttributeMaxDynamicSharedMemorySize:
        WG_VALID(value >= 0 && (uint64_t)value + function->kernel->shared_bytes <=
                                   wg_runtime.device->info.max_shared_bytes_per_block);
        function->max_dynamic_shared_bytes = (uint32_t)value;
        return cudaSuccess;
    case cudaFuncAttributePreferredSharedMemoryCarveout:
        WG_VALID(value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared);
        function->carveout = value;
        return cudaSuccess;
    case cudaFuncAttributeRequiredClusterWidth:
        return require_cluster(function, &function->cluster.x, value);
    case cudaFuncAttributeRequiredClusterHeight:
        return require_cluster(function, &function->cluster.y, value);
    case cudaFuncAttributeRequiredClusterDepth:
        return require_cluster(function, &function->cluster.z, value);
    case cudaFuncAttributeNonPortableClusterSizeAllowed:
        function->allows_large_clusters = value != 0;
        return cudaSuccess;
    case cudaFuncAttributeClusterSchedulingPolicyPreference:
        WG_VALID(value >= 0 && value <= cudaClusterSchedulingPolicyLoadBalancing);
        function->cluster_policy = value;
        return cudaSuccess;
    default:
        return cudaErrorInvalidValue;
    }
}

cudaError_t cudaFuncSetAttribute(const void *stub, enum cudaFuncAttribute attribute, int value) {
    return WG_CALL(WG_SETS_UP, set_attribute(stub, attribute, value));
}

static cudaError_t take_hint(const void *stub, bool is_valid) {
    WgFunction *function;
    WG_PASS(wg_function_find(stub, &function));
    return WG_IF_VALID(is_valid);
}

cudaError_t cudaFuncSetCacheConfig(const void *stub, enum cudaFuncCache config) {
    return WG_CALL(WG_SETS_UP, take_hint(stub, config <= cudaFuncCachePreferEqual));
}

cudaError_t cudaFuncSetSharedMemConfig(const void *stub, enum cudaSharedMemConfig config) {
    return WG_CALL(WG_SETS_UP, take_hint(stub, config <= cudaSharedMemBankSizeEightByte));
}

#if CUDART_VERSION >= 12010
static cudaError_t get_kernel(cudaKernel_t *kernel, const void *stub) {
    WG_PASS(take_hint(stub, true));
    return WG_GIVE(kernel, (cudaKernel_t)stub);
}

cudaError_t cudaGetKernel(cudaKernel_t *kernel, const void *stub) {
    return WG_CALL(WG_SETS_UP, get_kernel(kernel, stub));
}
#endif

#if CUDART_VERSION >= 12030
static cudaError_t get_name(const char **name, const void *stub) {
    WgFunction *function;
    WG_PASS(wg_function_find(stub, &function));
    return WG_GIVE(name, function->kernel->name);
}

cudaError_t cudaFuncGetName(const char **name, const void *stub) {
    return WG_CALL(WG_SETS_UP, get_name(name, stub));
}
#endif

#if CUDART_VERSION >= 12040
static cudaError_t get_parameter(const void *stub, size_t index, size_t *offset, size_t *size) {
    WgFunction *function;
    WG_PASS(wg_function_find(stub, &function));
    WG_VALID(index < function->kernel->parameter_count);
    if (size != NULL) {
        *size = function->kernel->parameters[index].size;
    }
    return WG_GIVE(offset, function->kernel->parameters[index].offset);
}

cudaError_t cudaFuncGetParamInfo(const void *stub, size_t index, size_t *offset, size_t *size) {
    return WG_CALL(WG_SETS_UP, get_parameter(stub, index, offset, size));
}
#endif

#if CUDART_VERSION >= 12080
cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t kernel, enum cudaFuncAttribute attribute,
                                            int value, int device) {
    return WG_CALL(WG_SETS_UP, WG_ON_DEVICE(device, set_attribute(kernel, attribute, value)));
}
#endif

static cudaError_t count_blocks(const WgFunction *function, int32_t threads, size_t shared_bytes,
                                uint32_t *blocks) {
    WG_VALID(threads > 0);
    *blocks = 0;
    WG_CHECK(shared_bytes <= function->max_dynamic_shared_bytes &&
                 (uint32_t)threads <= wg_runtime.device->info.max_threads_per_block,
             cudaSuccess);
    const WgLaunch launch = {.module = function->module,
                             .kernel = function->kernel->name,
                             .grid = {1, 1, 1},
                             .block = {(uint32_t)threads, 1, 1},
                             .dynamic_shared_bytes = (uint32_t)shared_bytes};
    return WG_OP(occupancy, &launch, blocks);
}

static cudaError_t get_blocks(int *blocks, const void *stub, int32_t threads, size_t shared_bytes,
                              uint32_t flags) {
    WgFunction *function;
    WG_PASS(wg_function_find(stub, &function));
    WG_VALID(flags <= cudaOccupancyDisableCachingOverride);
    uint32_t count;
    WG_PASS(count_blocks(function, threads, shared_bytes, &count));
    return WG_GIVE(blocks, (int32_t)count);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *stub,
                                                                   int threads, size_t shared_bytes,
                                                                   unsigned int flags) {
    return WG_CALL(WG_SETS_UP, get_blocks(blocks, stub, threads, shared_bytes, flags));
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *stub,
                                                          int threads, size_t shared_bytes) {
    return WG_CALL(WG_SETS_UP, get_blocks(blocks, stub, threads, shared_bytes, 0));
}

/* Bisects for the most that still lets so many blocks fit. */
static cudaError_t get_spare_shared(size_t *bytes, const void *stub, int32_t blocks,
                                    int32_t threads) {
    WgFunction *function;
    WG_PASS(wg_function_find(stub, &function));
    uint32_t count;
    WG_PASS(count_blocks(function, threads, 0, &count));
    WG_VALID(blocks > 0 && count >= (uint32_t)blocks);
    size_t fits = 0;
    for (size_t too_much = (size_t)function->max_dynamic_shared_bytes + 1; fits + 1 < too_much;) {
        const size_t middle = (fits + too_much) / 2;
        WG_PASS(count_blocks(function, threads, middle, &count));
        *(count >= (uint32_t)blocks ? &fits : &too_much) = middle;
    }
    /* NVIDIA's runtime counts a block's reserved bytes as free, though so much would not fit. */
    fits += wg_runtime.device->info.reserved_shared_bytes_per_block;
    return WG_GIVE(bytes, WG_MIN(fits, function->max_dynamic_shared_bytes));
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *bytes, const void *stub, int blocks,
                                                      int threads) {
    return WG_CALL(WG_SETS_UP, get_spare_shared(bytes, stub, blocks, threads));
}

static cudaError_t describe_query(const void *stub, const cudaLaunchConfig_t *config,
                                  WgFunction **function, WgLaunch *launch) {
    WG_VALID(config != NULL);
    WG_PASS(wg_function_find(stub, function));
    WG_PASS(wg_launch_describe(*function, config, launch));
    return WG_IF_VALID(wg_volume(launch->block) != 0);
}

static cudaError_t count_clusters(const WgFunction *function, const WgLaunch *launch,
                                  uint32_t *clusters) {
    *clusters = 0;
    WG_CHECK(launch->dynamic_shared_bytes <= function->max_dynamic_shared_bytes, cudaSuccess);
    return WG_OP(cluster_occupancy, launch, clusters);
}

static cudaError_t get_clusters(int *clusters, const void *stub, const cudaLaunchConfig_t *config) {
    WgFunction *function;
    WgLaunch launch = {0};
    WG_PASS(describe_query(stub, config, &function, &launch));
    launch.cluster = wg_volume(launch.cluster) != 0 ? launch.cluster : (WgDim3){1, 1, 1};
    WG_CHECK(wg_volume(launch.cluster) <= wg_largest_cluster(function),
             cudaErrorInvalidClusterSize);
    uint32_t count;
    WG_PASS(count_clusters(function, &launch, &count));
    return WG_GIVE(clusters, (int32_t)count);
}

cudaError_t cudaOccupancyMaxActiveClusters(int *clusters, const void *stub,
                                           const cudaLaunchConfig_t *config) {
    return WG_CALL(WG_SETS_UP, get_clusters(clusters, stub, config));
}

static cudaError_t get_cluster_size(int *size, const void *stub, const cudaLaunchConfig_t *config) {
    WgFunction *function;
    WgLaunch launch = {0};
    WG_PASS(describe_query(stub, config, &function, &launch));
    WG_CHECK(wg_volume(function->cluster) == 0,
             WG_GIVE(size, (int32_t)wg_volume(function->cluster)));
    uint32_t blocks = wg_largest_cluster(function);
    for (; blocks > 0; blocks--) {
        launch.grid = launch.cluster = (WgDim3){blocks, 1, 1};
        uint32_t count;
        WG_PASS(count_clusters(function, &launch, &count));
        if (count > 0) {
            break;
        }
    }
    return WG_GIVE(size, (int32_t)blocks);
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int *size, const void *stub,
                                                 const cudaLaunchConfig_t *config) {
    return WG_CALL(WG_SETS_UP, get_cluster_size(size, stub, config));
}
