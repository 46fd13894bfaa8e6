#include "gpu/cudart/lib/stream.h"

#include "gpu/cudart/lib/pool.h"

enum { LEAST_PRIORITY = 0, GREATEST_PRIORITY = -5, LEGACY_ID = 1 };

/* What NVIDIA's runtime gives until one is set. */
#define UNSET_POLICY ((enum cudaSynchronizationPolicy)UINT32_MAX)

typedef struct {
    WgObject object;
    uint64_t id;
    uint32_t flags;
    struct {
        cudaStreamAttrValue window, policy, priority, domain_map, domain;
    } attributes;
} Stream;

static uint64_t last_id = LEGACY_ID;

static Stream new_stream(uint64_t id) {
    return (Stream){.object.kind = WG_OBJECT_STREAM,
                    .id = id,
                    .attributes.policy.syncPolicy = UNSET_POLICY,
                    .attributes.domain_map.memSyncDomainMap.remote = 1};
}

static Stream *find(cudaStream_t handle) {
    static Stream legacy;
    static _Thread_local Stream own;
    if (handle == NULL || handle == cudaStreamLegacy) {
        legacy = legacy.id != 0 ? legacy : new_stream(LEGACY_ID);
        return &legacy;
    }
    if (handle == cudaStreamPerThread) {
        own = own.id != 0 ? own : new_stream(++last_id);
        return &own;
    }
    return wg_object_at(WG_OBJECT_STREAM, handle);
}

bool wg_stream_exists(cudaStream_t stream) {
    return stream == NULL || find(stream) != NULL;
}

static int32_t clamp_priority(int32_t priority) {
    return WG_MAX(GREATEST_PRIORITY, WG_MIN(priority, LEAST_PRIORITY));
}

static cudaError_t create(cudaStream_t *handle, uint32_t flags, int32_t priority) {
    WG_VALID(handle != NULL && (flags & ~(uint32_t)cudaStreamNonBlocking) == 0);
    Stream stream = new_stream(++last_id);
    stream.flags = flags;
    stream.attributes.priority.priority = clamp_priority(priority);
    *handle = wg_object_add(&stream.object, sizeof stream);
    return *handle != NULL ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned int flags, int priority) {
    return WG_CALL(WG_SETS_UP, create(stream, flags, priority));
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned int flags) {
    return cudaStreamCreateWithPriority(stream, flags, LEAST_PRIORITY);
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) {
    return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    return WG_CALL(WG_SETS_UP, wg_object_destroy(wg_object_at(WG_OBJECT_STREAM, stream)));
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return WG_CALL(WG_WAITS, WG_IN_STREAM(stream, wg_wait_and_trim()));
}

/* A query leaves printed text where it is. */
cudaError_t cudaStreamQuery(cudaStream_t stream) {
    return WG_CALL(WG_SETS_UP, WG_IN_STREAM(stream, wg_wait()));
}

static cudaError_t get_priority_range(int *least, int *greatest) {
    if (least != NULL) {
        *least = LEAST_PRIORITY;
    }
    if (greatest != NULL) {
        *greatest = GREATEST_PRIORITY;
    }
    return cudaSuccess;
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
    return WG_CALL(WG_SETS_UP, get_priority_range(least, greatest));
}

#define GIVE_OF(stream, to, value) WG_CALL(WG_SETS_UP, WG_IN_STREAM(stream, WG_GIVE(to, value)))

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority) {
    return GIVE_OF(stream, priority, find(stream)->attributes.priority.priority);
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned int *flags) {
    return GIVE_OF(stream, flags, find(stream)->flags);
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *id) {
    return GIVE_OF(stream, id, find(stream)->id);
}

#if CUDART_VERSION >= 12080
cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *device) {
    return GIVE_OF(stream, device, 0);
}
#endif

static cudaStreamAttrValue *attribute_of(Stream *stream, cudaStreamAttrID id) {
    switch (id) {
    case cudaLaunchAttributeAccessPolicyWindow:
        return &stream->attributes.window;
    case cudaLaunchAttributeSynchronizationPolicy:
        return &stream->attributes.policy;
    case cudaLaunchAttributePriority:
        return &stream->attributes.priority;
    case cudaLaunchAttributeMemSyncDomainMap:
        return &stream->attributes.domain_map;
    case cudaLaunchAttributeMemSyncDomain:
        return &stream->attributes.domain;
    default:
        return NULL;
    }
}

static cudaError_t assign(cudaStreamAttrValue *to, const cudaStreamAttrValue *from) {
    WG_VALID(from != NULL);
    return WG_GIVE(to, *from);
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID id,
                                   cudaStreamAttrValue *value) {
    return WG_CALL(WG_SETS_UP, WG_IN_STREAM(stream, assign(value, attribute_of(find(stream), id))));
}

static cudaError_t set_attribute(Stream *stream, cudaStreamAttrID id,
                                 const cudaStreamAttrValue *value) {
    WG_PASS(assign(attribute_of(stream, id), value));
    stream->attributes.priority.priority = clamp_priority(stream->attributes.priority.priority);
    return cudaSuccess;
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID id,
                                   const cudaStreamAttrValue *value) {
    return WG_CALL(WG_SETS_UP, WG_IN_STREAM(stream, set_attribute(find(stream), id, value)));
}

static cudaError_t copy_attributes(Stream *to, const Stream *from) {
    WG_CHECK(to != NULL && from != NULL, cudaErrorInvalidResourceHandle);
    to->attributes = from->attributes;
    return cudaSuccess;
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
    return WG_CALL(WG_SETS_UP, copy_attributes(find(to), find(from)));
}

/* Libraries ask these of every stream. No capture can have begun. */
cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *status) {
    return GIVE_OF(stream, status, cudaStreamCaptureStatusNone);
}

/* NOLINTBEGIN(misc-unused-parameters): they are written only during a capture. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, enum cudaStreamCaptureStatus *status,
                                     unsigned long long *id, cudaGraph_t *graph,
                                     const cudaGraphNode_t **dependencies,
#if CUDART_VERSION >= 13000
                                     const cudaGraphEdgeData **edges,
#endif
                                     size_t *dependency_count) {
    return cudaStreamIsCapturing(stream, status);
}
#pragma GCC diagnostic pop
/* NOLINTEND(misc-unused-parameters) */

static cudaError_t exchange_capture_mode(enum cudaStreamCaptureMode *mode) {
    static _Thread_local enum cudaStreamCaptureMode current;
    WG_VALID(mode != NULL && *mode <= cudaStreamCaptureModeRelaxed);
    const enum cudaStreamCaptureMode former = current;
    current = *mode;
    *mode = former;
    return cudaSuccess;
}

cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode) {
    return WG_CALL(WG_HOST_ONLY, exchange_capture_mode(mode));
}

/* Gives whether the call is in order, and sets `health` to the outcome of the work before it. */
static cudaError_t reach_callback(bool is_valid, cudaError_t *health) {
    WG_VALID(is_valid);
    *health = wg_wait();
    return cudaSuccess;
}

/* Host functions run on the calling thread and outside the lock, so other threads may go on. */
cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data) {
    cudaError_t health = cudaSuccess;
    WG_PASS(WG_QUEUE(stream, reach_callback(function != NULL, &health)));
    if (health == cudaSuccess && function != NULL) {
        wg_set_in_callback(true);
        function(data);
        wg_set_in_callback(false);
    }
    return cudaSuccess;
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *data,
                                  unsigned int flags) {
    cudaError_t health = cudaSuccess;
    WG_PASS(WG_QUEUE(stream, reach_callback(callback != NULL && flags == 0, &health)));
    if (callback != NULL) {
        wg_set_in_callback(true);
        callback(stream, health, data);
        wg_set_in_callback(false);
    }
    return cudaSuccess;
}
