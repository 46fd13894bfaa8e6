#include "gpu/cudart/lib/launch.h"

#include "gpu/cudart/lib/entry_points.h"
#include "gpu/cudart/lib/event.h"
#include "gpu/cudart/lib/limits.h"
#include "gpu/cudart/lib/stream.h"

#include <string.h>

#define BAD_SHAPE (CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration)

/* Many programs never look at a launch's code, so a refusal is also explained on standard error. */
#define REFUSE_UNLESS(condition, code, ...)                                         \
    do {                                                                            \
        if (!(condition)) {                                                         \
            wg_error_set(&wg_runtime.error, __VA_ARGS__);                           \
            wg_error_prefix(&wg_runtime.error, "cannot launch %s", launch->kernel); \
            wg_tell_once();                                                         \
            return (code);                                                          \
        }                                                                           \
    } while (0)

uint32_t wg_largest_cluster(const WgFunction *function) {
    const uint32_t most = wg_runtime.device->info.max_cluster_blocks;
    return function->allows_large_clusters ? most : WG_MIN(most, WG_PORTABLE_CLUSTER_BLOCKS);
}

cudaError_t wg_launch_describe(const WgFunction *function, const cudaLaunchConfig_t *config,
                               WgLaunch *launch) {
    WG_VALID(config->attrs != NULL || config->numAttrs == 0);
    launch->module = function->module;
    launch->kernel = function->kernel->name;
    launch->grid = (WgDim3){config->gridDim.x, config->gridDim.y, config->gridDim.z};
    launch->block = (WgDim3){config->blockDim.x, config->blockDim.y, config->blockDim.z};
    launch->cluster = function->cluster;
    launch->dynamic_shared_bytes = (uint32_t)WG_MIN(config->dynamicSmemBytes, UINT32_MAX);
    for (uint32_t i = 0; i < config->numAttrs; i++) {
        const cudaLaunchAttributeValue *value = &config->attrs[i].val;
        if (config->attrs[i].id == cudaLaunchAttributeCooperative) {
            launch->cooperative = value->cooperative != 0;
        } else if (config->attrs[i].id == cudaLaunchAttributeClusterDimension) {
            launch->cluster =
                (WgDim3){value->clusterDim.x, value->clusterDim.y, value->clusterDim.z};
        }
    }
    return cudaSuccess;
}

static bool is_within(WgDim3 size, WgDim3 most) {
    return size.x - 1 < most.x && size.y - 1 < most.y && size.z - 1 < most.z;
}

static cudaError_t check_shape(const WgFunction *function, const WgLaunch *launch) {
    const uint32_t most = wg_runtime.device->info.max_threads_per_block;
    const WgDim3 grid = launch->grid;
    const WgDim3 block = launch->block;
    REFUSE_UNLESS(is_within(grid, (WgDim3){WG_MAX_GRID_X, WG_MAX_GRID_YZ, WG_MAX_GRID_YZ}),
                  BAD_SHAPE, "its grid is %u x %u x %u; use 1 to %d along x, and 1 to %d otherwise",
                  grid.x, grid.y, grid.z, WG_MAX_GRID_X, WG_MAX_GRID_YZ);
    REFUSE_UNLESS(is_within(block, (WgDim3){most, most, WG_MAX_BLOCK_Z}) &&
                      wg_volume(block) <= most,
                  BAD_SHAPE, "its block is %u x %u x %u; use 1 to %u threads, at most %d along z",
                  block.x, block.y, block.z, most, WG_MAX_BLOCK_Z);
    const uint32_t bound = function->kernel->max_threads;
    REFUSE_UNLESS(bound == 0 || wg_volume(block) <= bound, cudaErrorInvalidValue,
                  "its __launch_bounds__ allow at most %u threads a block", bound);
    REFUSE_UNLESS(launch->dynamic_shared_bytes <= function->max_dynamic_shared_bytes,
                  cudaErrorInvalidValue,
                  "it asks for %u bytes of dynamic shared memory and may have %u; raise "
                  "cudaFuncAttributeMaxDynamicSharedMemorySize",
                  launch->dynamic_shared_bytes, function->max_dynamic_shared_bytes);
    return cudaSuccess;
}

static cudaError_t check_cluster(const WgFunction *function, const WgLaunch *launch) {
    const WgDim3 grid = launch->grid;
    const WgDim3 cluster = launch->cluster;
    const WgDim3 required = function->cluster;
    WG_CHECK(function->needs_cluster || (cluster.x | cluster.y | cluster.z) != 0, cudaSuccess);
    REFUSE_UNLESS(wg_volume(required) == 0 || memcmp(&cluster, &required, sizeof cluster) == 0,
                  cudaErrorInvalidClusterSize, "its clusters must be %u x %u x %u", required.x,
                  required.y, required.z);
    const uint32_t most = WG_MAX(wg_largest_cluster(function), 1);
    REFUSE_UNLESS(is_within(cluster, (WgDim3){most, most, most}) && wg_volume(cluster) <= most,
                  cudaErrorInvalidClusterSize, "its clusters may have 1 to %u blocks", most);
    REFUSE_UNLESS(grid.x % cluster.x == 0 && grid.y % cluster.y == 0 && grid.z % cluster.z == 0,
                  cudaErrorInvalidClusterSize, "its grid must be made of whole clusters");
    return cudaSuccess;
}

static cudaError_t pack_arguments(const WgCubinKernel *kernel, void **arguments, WgLaunch *launch) {
    WG_VALID(arguments != NULL || kernel->parameter_count == 0);
    launch->argument_bytes = kernel->parameter_bytes;
    for (uint32_t i = 0; i < kernel->parameter_count; i++) {
        const WgCubinParameter parameter = kernel->parameters[i];
        WG_VALID(arguments[i] != NULL);
        /* wg_launch refuses those that do not fit. */
        if ((uint64_t)parameter.offset + parameter.size <= sizeof launch->arguments) {
            memcpy(launch->arguments + parameter.offset, arguments[i], parameter.size);
        }
    }
    return cudaSuccess;
}

/* These events may fire while the kernel runs, and its end is the latest that they can. */
static cudaError_t record_events(const cudaLaunchConfig_t *config) {
    for (uint32_t i = 0; i < config->numAttrs; i++) {
        const cudaLaunchAttribute *attribute = &config->attrs[i];
        if (attribute->id == cudaLaunchAttributeProgrammaticEvent) {
            WG_PASS(wg_event_record(attribute->val.programmaticEvent.event));
        }
#if CUDART_VERSION >= 12030
        if (attribute->id == cudaLaunchAttributeLaunchCompletionEvent) {
            WG_PASS(wg_event_record(attribute->val.launchCompletionEvent.event));
        }
#endif
    }
    return cudaSuccess;
}

static cudaError_t start(const cudaLaunchConfig_t *config, const void *stub, void **arguments) {
    WG_VALID(config != NULL);
    WgFunction *function;
    WG_PASS(wg_function_find(stub, &function));
    WG_CHECK(wg_stream_exists(config->stream), cudaErrorInvalidResourceHandle);
    WgLaunch launch = {0};
    WG_PASS(wg_launch_describe(function, config, &launch));
    WG_PASS(check_shape(function, &launch));
    WG_PASS(check_cluster(function, &launch));
    WG_PASS(pack_arguments(function->kernel, arguments, &launch));
    const cudaError_t result = wg_outcome(wg_launch(wg_runtime.device, &launch, &wg_runtime.error));
    if (result != cudaSuccess && result != wg_runtime.fault) {
        wg_tell_once();
    }
    WG_CHECK(result != cudaErrorInvalidConfiguration, BAD_SHAPE);
    return result == cudaSuccess ? record_events(config) : result;
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *stub,
                                void **arguments) {
    return WG_CALL(WG_QUEUES, start(config, stub, arguments));
}

cudaError_t cudaLaunchKernel(const void *stub, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes, cudaStream_t stream) {
    const cudaLaunchConfig_t config = {grid, block, shared_bytes, stream, NULL, 0};
    return cudaLaunchKernelExC(&config, stub, arguments);
}

cudaError_t cudaLaunchCooperativeKernel(const void *stub, dim3 grid, dim3 block, void **arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
    cudaLaunchAttribute cooperative = {.id = cudaLaunchAttributeCooperative, .val.cooperative = 1};
    const cudaLaunchConfig_t config = {grid, block, shared_bytes, stream, &cooperative, 1};
    return cudaLaunchKernelExC(&config, stub, arguments);
}

/* What <<< >>> becomes. It is a stack, since working out a launch's arguments may launch others. */
static _Thread_local struct {
    uint32_t count;
    cudaLaunchConfig_t configs[64];
} pending;

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream) {
    WG_CHECK(pending.count < WG_COUNT(pending.configs),
             wg_unserved("nesting launches so deeply in each other's arguments"));
    pending.configs[pending.count++] =
        (cudaLaunchConfig_t){grid, block, shared_bytes, stream, NULL, 0};
    return cudaSuccess;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes,
                                       cudaStream_t *stream) {
    WG_CHECK(pending.count > 0, WG_CALL(WG_HOST_ONLY, cudaErrorMissingConfiguration));
    const cudaLaunchConfig_t *config = &pending.configs[--pending.count];
    *grid = config->gridDim;
    *block = config->blockDim;
    *shared_bytes = config->dynamicSmemBytes;
    *stream = config->stream;
    return cudaSuccess;
}

cudaError_t __cudaGetKernel(const void **kernel, const void *stub) {
    return WG_GIVE(kernel, stub);
}

cudaError_t __cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                               size_t shared_bytes, cudaStream_t stream) {
    return cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}
