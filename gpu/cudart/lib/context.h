/* The drop-in runtime's one context, and the way into it.
 *
 * Every exported function is a WG_CALL around its work. That takes the one lock, opens the device
 * if need be, and applies CUDA's rules for errors. All else in this folder runs inside a WG_CALL.
 * docs/runtime.md says what is served. */
#ifndef WG_CUDART_CONTEXT_H
#define WG_CUDART_CONTEXT_H

#define CUDA_ENABLE_DEPRECATED /* defining a deprecated call is not using it */
#include <cuda_runtime_api.h>

#include "sim/api/device.h"

#include <pthread.h>

#if CUDART_VERSION < 12000 || CUDART_VERSION >= 14000
#error "The drop-in runtime serves CUDA 12 and 13"
#endif

/* How a call stands to the device and to a kernel's fault. The host learns of a fault from the
 * first call that does more than queue work, and from then on every use of the device fails. */
typedef enum {
    WG_HOST_ONLY, /* needs no device */
    WG_ASKS,      /* about the device itself, whatever has happened on it */
    WG_SETS_UP,
    WG_QUEUES,
    WG_WAITS, /* for earlier work, whose printed text then comes out */
} WgManner;

enum { WG_MAX_RUNTIME_GPUS = 16 };

typedef struct {
    WgDevice *device;
    struct WgChecker *checker; /* NULL unless the run is checked */
    pthread_t own_threads[2];  /* the pacer, and the one that awaits Ctrl-C */
    uint32_t own_thread_count;
    uint32_t gpu; /* that the call in hand uses, and its context */
    WgContextId context;
    struct WgStream *stream; /* that the call in hand names: see stream.h */
    cudaError_t selection;   /* whether it could be had */
    uint64_t call_count;
    bool has_queued_work; /* that the program has not waited for */
    WgError error;        /* for the device op in hand */
    cudaError_t fault;
    bool is_fault_known; /* to the program */
} WgRuntime;

extern WgRuntime wg_runtime;

/* `work` gives the call's cudaError_t. It is not evaluated if the call is refused at the door. */
#define WG_CALL(manner, work) \
    wg_leave((manner), wg_enter(manner) ? (cudaError_t)(work) : wg_refusal())

bool wg_enter(WgManner manner);
cudaError_t wg_refusal(void);
cudaError_t wg_leave(WgManner manner, cudaError_t result);

/* For a thread that is not the program's. */
void wg_lock(void);
void wg_unlock(void);

/* There the lock may belong to a thread that was not copied. */
bool wg_is_forked_child(void);

/* Runs a device op, and gives its outcome as CUDA's code. */
#define WG_OP(op, ...) \
    wg_outcome(wg_runtime.device->ops->op(wg_runtime.device, __VA_ARGS__, &wg_runtime.error))

/* The code for `status` and wg_runtime.error. It notes a fault, or what Warpglass could not do. */
cudaError_t wg_outcome(WgStatus status);
/* For all work of the current GPU. */
cudaError_t wg_wait(void);
/* The same for a failure that is certainly not a kernel's. */
cudaError_t wg_fall_short(WgStatus status);

/* For what NVIDIA's runtime would do and this one cannot: says so, and gives "not supported". */
cudaError_t wg_lacks(const char *what);
/* The body of every call that is not served. */
cudaError_t wg_unserved(const char *call);
/* Writes wg_runtime.error to standard error, unless it has been written before. */
void wg_tell_once(void);

/* While a host function runs, its thread may not call the runtime. */
void wg_set_in_callback(bool is_in_callback);

#define WG_CHECK(condition, code) \
    do {                          \
        if (!(condition)) {       \
            return (code);        \
        }                         \
    } while (0)
#define WG_VALID(condition) WG_CHECK(condition, cudaErrorInvalidValue)
#define WG_PASS(call)                            \
    do {                                         \
        const cudaError_t passed = (call);       \
        WG_CHECK(passed == cudaSuccess, passed); \
    } while (0)

static inline bool wg_is_on_model(void) {
    return wg_runtime.device->ops->attribute == NULL;
}

static inline uint32_t wg_gpu_count(void) {
    return WG_MAX(1, WG_MIN(wg_runtime.device->info.gpu_count, WG_MAX_RUNTIME_GPUS));
}

static inline bool wg_is_gpu(int32_t device) {
    return (uint32_t)device < wg_gpu_count();
}

/* Whole bodies of small calls. */
#define WG_GIVE(to, value) ((to) == NULL ? cudaErrorInvalidValue : (*(to) = (value), cudaSuccess))
#define WG_IF_VALID(condition) ((condition) ? cudaSuccess : cudaErrorInvalidValue)
#define WG_ON_DEVICE(device, work) \
    (wg_is_gpu(device) ? (cudaError_t)(work) : cudaErrorInvalidDevice)
#define WG_ON_DEVICES(one, other, work) WG_ON_DEVICE(one, WG_ON_DEVICE(other, work))

static inline WgAddress wg_address_of(const void *pointer) {
    return (uintptr_t)pointer;
}

static inline void *wg_pointer_to(WgAddress address) {
    return (void *)(uintptr_t)address;
}

#endif
