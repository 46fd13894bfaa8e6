#include "gpu/cudart/lib/context.h"

#include "gpu/cudart/lib/gpus.h"
#include "gpu/cudart/lib/graph_memory.h"
#include "gpu/cudart/lib/host_call.h"
#include "gpu/cudart/lib/module.h"
#include "gpu/cudart/lib/objects.h"
#include "gpu/cudart/lib/pool.h"
#include "gpu/cudart/lib/settings.h"
#include "gpu/cudart/lib/stream_capture.h"
#include "gpu/cudart/lib/threads.h"
#include "gpu/cudart/session.h"
#include "gpu/toolchain/interrupt.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

WgRuntime wg_runtime;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct {
    WgSession *session;
    pid_t opener;
    cudaError_t why_closed; /* once the device could not be opened, or the program has ended */
    bool is_reset;          /* and not used since */
    WgStatus verdict;       /* a fault, or else the first thing that Warpglass could not do */
    WgError verdict_error;
    sem_t interrupt;
    size_t told_count;
    uint64_t told[256]; /* hashes of the messages written; a full list silences the rest */
} process;

static _Thread_local cudaError_t last_error;
static _Thread_local bool in_callback;

void wg_lock(void) {
    pthread_mutex_lock(&lock);
}

void wg_unlock(void) {
    pthread_mutex_unlock(&lock);
}

bool wg_is_forked_child(void) {
    return process.opener != 0 && getpid() != process.opener;
}

void wg_tell_once(void) {
    const char *message = wg_runtime.error.message;
    const uint64_t hash = wg_hash(WG_HASH_SEED, message, strlen(message));
    for (size_t i = 0; i < process.told_count; i++) {
        if (process.told[i] == hash) {
            return;
        }
    }
    if (process.told_count < WG_COUNT(process.told)) {
        process.told[process.told_count++] = hash;
        fprintf(stderr, "warpglass: %s\n", message);
    }
}

static void set_verdict(WgStatus status) {
    process.verdict = status;
    process.verdict_error = wg_runtime.error;
}

static bool is_fault(WgStatus status, WgCause cause) {
    const bool is_kernels = cause == WG_CAUSE_ILLEGAL_ADDRESS || cause == WG_CAUSE_TIMEOUT ||
                            cause == WG_CAUSE_ASSERT ||
                            (cause >= WG_CAUSE_STACK && cause <= WG_CAUSE_TRAP);
    return is_kernels ||
           (status == WG_FAILED && (cause == WG_CAUSE_OTHER || cause == WG_CAUSE_UNSUPPORTED));
}

/* A card would not have failed here, so the run must not pass for a true one. */
cudaError_t wg_fall_short(WgStatus status) {
    if (process.verdict == WG_OK) {
        set_verdict(status);
    }
    wg_tell_once();
    const WgCause cause = wg_runtime.error.cause;
    return cause == WG_CAUSE_OTHER ? cudaErrorUnknown : (cudaError_t)cause;
}

cudaError_t wg_outcome(WgStatus status) {
    wg_session_leave_findings(process.session);
    WG_CHECK(status != WG_OK, cudaSuccess);
    wg_session_obey_interrupt(process.session);
    WG_CHECK(wg_runtime.fault == cudaSuccess, wg_runtime.fault);
    const WgCause cause = wg_runtime.error.cause;
    if (is_fault(status, cause)) {
        wg_runtime.fault = cause == WG_CAUSE_OTHER ? cudaErrorLaunchFailure : (cudaError_t)cause;
        set_verdict(WG_FAILED);
        if (!wg_session_leave_fault(process.session, wg_runtime.error.message)) {
            wg_tell_once();
        }
        return wg_runtime.fault;
    }
    const bool is_cudas = cause != WG_CAUSE_OTHER && cause != WG_CAUSE_UNSUPPORTED;
    return is_cudas ? (cudaError_t)cause : wg_fall_short(status);
}

cudaError_t wg_wait(void) {
    wg_runtime.has_queued_work &= wg_gpu_count() > 1;
    const cudaError_t result = wg_outcome(wg_synchronize(wg_runtime.device, &wg_runtime.error));
    wg_host_calls_sweep();
    return result;
}

cudaError_t wg_lacks(const char *what) {
    wg_error_set(&wg_runtime.error, "%s is not supported; docs/runtime.md lists what is", what);
    wg_runtime.error.cause = WG_CAUSE_UNSUPPORTED;
    return wg_fall_short(WG_BAD_INPUT);
}

cudaError_t wg_unserved(const char *call) {
    return WG_CALL(WG_ASKS, wg_lacks(call));
}

static void write_text(char *text, FILE *stream) {
    if (text != NULL) {
        fputs(text, stream);
        fflush(stream);
        free(text);
    }
}

/* Gives whether kernels had printed anything. */
static bool write_kernel_text(void) {
    WgDevice *device = wg_runtime.device;
    WG_CHECK(device != NULL && device->ops->take_text != NULL, false);
    const WgKernelText text = device->ops->take_text(device);
    const bool has_printed = text.printed != NULL;
    write_text(text.printed, stdout);
    write_text(text.assertions, stderr);
    return has_printed;
}

static void close_session(void) {
    /* A forked child must leave its parent's record alone, and a host function that exits is in
     * the middle of the device's work. */
    if (wg_is_forked_child() || in_callback) {
        return;
    }
    wg_lock();
    wg_session_obey_interrupt(process.session);
    wg_gpus_wait();
    if (write_kernel_text()) {
        wg_error_set(&wg_runtime.error,
                     "a real card would have lost what the last kernels printed; call "
                     "cudaDeviceSynchronize before the program ends");
        wg_tell_once();
    }
    /* The cause was told or left when it arose, since a program that meets an error may well abort.
     */
    wg_runtime.error = process.verdict_error;
    const bool is_told = process.verdict != WG_OK || wg_session_is_reported(process.session);
    if (wg_session_close(process.session, process.verdict, &wg_runtime.error) != WG_OK &&
        !is_told) {
        wg_tell_once();
    }
    process.session = NULL;
    wg_runtime.checker = NULL;
    wg_modules_free();
    wg_runtime.device = NULL;
    process.why_closed = cudaErrorCudartUnloading;
    wg_unlock();
}

static void announce_interrupt(void) {
    sem_post(&process.interrupt);
}

/* The program may be in code of its own, and make no further call. */
static void *await_interrupt(void *unused) {
    while (!wg_is_interrupted()) {
        sem_wait(&process.interrupt);
    }
    wg_lock();
    if (wg_runtime.device != NULL) {
        wg_session_obey_interrupt(process.session);
    }
    wg_interrupt_obey();
    wg_unlock();
    return unused;
}

static bool open_session(void) {
    if (wg_runtime.device != NULL || process.why_closed != cudaSuccess) {
        return wg_runtime.device != NULL;
    }
    if (wg_session_open(wg_program_may_act, &process.session, &wg_runtime.device,
                        &wg_runtime.error) != WG_OK) {
        wg_tell_once();
        wg_runtime.device = NULL;
        process.why_closed = cudaErrorNoDevice;
        return false;
    }
    wg_runtime.checker = wg_session_checker(process.session);
    process.opener = getpid();
    /* Registered after a real driver's own handler, so that it runs before it. */
    atexit(close_session);
    if (wg_session_is_reported(process.session) && wg_session_is_model(process.session)) {
        sem_init(&process.interrupt, 0, 0);
        wg_interrupt_catch(announce_interrupt);
        if (!wg_start_own_thread(await_interrupt)) {
            wg_interrupt_release();
        }
    }
    return true;
}

/* A host function may be running inside a call that holds the lock. */
bool wg_enter(WgManner manner) {
    if (in_callback) {
        return manner <= WG_ASKS;
    }
    wg_lock();
    wg_runtime.stream = NULL;
    wg_runtime.call_count += manner > WG_ASKS;
    if (manner == WG_HOST_ONLY) {
        return true;
    }
    if (!open_session()) {
        return false;
    }
    if (manner == WG_ASKS) {
        return true;
    }
    if (wg_runtime.is_fault_known || wg_gpus_enter() != cudaSuccess) {
        return false;
    }
    if (process.is_reset) {
        process.is_reset = false;
        wg_modules_revive();
    }
    return true;
}

cudaError_t wg_refusal(void) {
    WG_CHECK(wg_runtime.device != NULL, process.why_closed);
    WG_CHECK(!in_callback, cudaErrorNotPermitted);
    WG_CHECK(wg_runtime.fault != cudaSuccess, cudaErrorDevicesUnavailable);
    return process.is_reset ? cudaErrorDevicesUnavailable : wg_runtime.fault;
}

static cudaError_t end_call(WgManner manner, cudaError_t result) {
    if (result != cudaSuccess && result == wg_runtime.fault && manner > WG_ASKS) {
        wg_runtime.is_fault_known |= manner != WG_QUEUES;
        result = wg_runtime.is_fault_known ? result : cudaSuccess;
    }
    if (manner == WG_WAITS) {
        write_kernel_text();
    }
    wg_unlock();
    return result;
}

cudaError_t wg_leave(WgManner manner, cudaError_t result) {
    result = in_callback ? result : end_call(manner, result);
    if (result != cudaSuccess && result != cudaErrorNotReady) {
        last_error = result;
    }
    return result;
}

void wg_set_in_callback(bool is_in_callback) {
    in_callback = is_in_callback;
}

cudaError_t cudaPeekAtLastError(void) {
    return last_error;
}

cudaError_t cudaGetLastError(void) {
    const cudaError_t error = last_error;
    last_error = cudaSuccess;
    return error;
}

static cudaError_t synchronize(void) {
    WG_PASS(wg_capture_check_device_wait());
    WG_PASS(wg_wait());
    return wg_pools_settle(true);
}

cudaError_t cudaDeviceSynchronize(void) {
    return WG_CALL(WG_WAITS, synchronize());
}

/* As on a card, a device that has faulted cannot be had again by this process. */
static cudaError_t reset(void) {
    WG_CHECK(wg_runtime.device != NULL, cudaSuccess);
    WG_CHECK(!in_callback, cudaErrorNotPermitted);
    wg_gpus_enter();
    wg_wait();
    write_kernel_text();
    wg_objects_destroy_all();
    wg_graph_memory_reset();
    wg_gpus_reset();
    wg_pools_reset();
    wg_modules_unload();
    wg_settings_reset();
    process.is_reset = true;
    wg_runtime.is_fault_known = wg_runtime.fault != cudaSuccess;
    return cudaSuccess;
}

cudaError_t cudaDeviceReset(void) {
    return WG_CALL(WG_HOST_ONLY, reset());
}
