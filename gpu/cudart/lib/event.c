#include "gpu/cudart/lib/event.h"

#include "gpu/cudart/lib/pool.h"
#include "gpu/cudart/lib/stream.h"

enum { EVENT_FLAGS = cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess };

typedef struct {
    WgObject object;
    bool is_timed, is_recorded, has_mark;
    uint32_t mark;
} Event;

/* Marks must stay small, so those of destroyed events are used again. */
static struct {
    uint32_t issued;
    size_t spare_count;
    uint32_t *spares;
} marks;

static cudaError_t release_event(WgObject *object) {
    const Event *event = (Event *)object;
    uint32_t *spares =
        event->has_mark ? wg_grow(marks.spares, marks.spare_count, sizeof *spares) : NULL;
    if (spares != NULL) {
        marks.spares = spares;
        spares[marks.spare_count++] = event->mark;
    }
    return cudaSuccess;
}

static Event *find(cudaEvent_t handle) {
    return wg_object_at(WG_OBJECT_EVENT, handle);
}

static cudaError_t create(cudaEvent_t *handle, uint32_t flags) {
    Event event = {.object = {.kind = WG_OBJECT_EVENT, .release = release_event},
                   .is_timed = (flags & cudaEventDisableTiming) == 0};
    WG_VALID(handle != NULL && (flags & ~(uint32_t)EVENT_FLAGS) == 0);
    WG_VALID(!event.is_timed || (flags & cudaEventInterprocess) == 0);
    *handle = wg_object_add(&event.object, sizeof event);
    return *handle != NULL ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned int flags) {
    return WG_CALL(WG_SETS_UP, create(event, flags));
}

cudaError_t cudaEventCreate(cudaEvent_t *event) {
    return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return WG_CALL(WG_SETS_UP, wg_object_destroy(find(event)));
}

cudaError_t wg_event_record(cudaEvent_t handle) {
    Event *event = find(handle);
    WG_CHECK(event != NULL, cudaErrorInvalidResourceHandle);
    event->is_recorded = true;
    WG_CHECK(event->is_timed, cudaSuccess);
    if (!event->has_mark) {
        event->has_mark = true;
        event->mark = marks.spare_count > 0 ? marks.spares[--marks.spare_count] : marks.issued++;
    }
    return WG_OP(mark_time, event->mark);
}

/* The one flag is for use during a capture. */
cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned int flags) {
    const cudaError_t misuse =
        flags == cudaEventRecordExternal ? cudaErrorIllegalState : cudaErrorInvalidValue;
    return WG_QUEUE(stream, flags == cudaEventRecordDefault ? wg_event_record(event) : misuse);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

/* An event that was never recorded stands for no work. */
static cudaError_t wait_for(const Event *event) {
    WG_CHECK(event != NULL, cudaErrorInvalidResourceHandle);
    return event->is_recorded ? wg_wait_and_trim() : cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return WG_CALL(WG_WAITS, wait_for(find(event)));
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
    return WG_CALL(WG_SETS_UP, wait_for(find(event)));
}

static cudaError_t order_after(const Event *event, uint32_t flags) {
    WG_CHECK(event != NULL, cudaErrorInvalidResourceHandle);
    WG_CHECK(flags != cudaEventWaitExternal, cudaErrorIllegalState);
    return WG_IF_VALID(flags == cudaEventWaitDefault);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned int flags) {
    return WG_QUEUE(stream, order_after(find(event), flags));
}

static cudaError_t time_between(float *milliseconds, const Event *start, const Event *end) {
    WG_VALID(milliseconds != NULL);
    WG_CHECK(start != NULL && end != NULL && start->has_mark && end->has_mark,
             cudaErrorInvalidResourceHandle);
    double ns;
    WG_PASS(WG_OP(time_between, start->mark, end->mark, &ns));
    *milliseconds = (float)(ns / 1e6);
    return cudaSuccess;
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
    return WG_CALL(WG_SETS_UP, time_between(milliseconds, find(start), find(end)));
}

#if CUDART_VERSION >= 12080 && CUDART_VERSION < 13000
cudaError_t cudaEventElapsedTime_v2(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
    return cudaEventElapsedTime(milliseconds, start, end);
}
#endif
