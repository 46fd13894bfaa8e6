/* Giving work to the card's streams, and entering it in the journal. */
#include "gpu/driver/launch.h"
#include "gpu/driver/operations.h"
#include "gpu/driver/transfer.h"

static void describe_copy(const WgGpuDevice *gpu, const WgBoxCopy *copy, WgOperation *operation) {
    const WgPlace to = wg_gpu_place_of(gpu, &copy->to);
    const WgPlace from = wg_gpu_place_of(gpu, &copy->from);
    if (to != WG_ON_CARD) {
        operation->kind = WG_OPERATION_COPY_TO_HOST;
    } else {
        operation->kind =
            from == WG_ON_CARD ? WG_OPERATION_COPY_ON_DEVICE : WG_OPERATION_COPY_TO_DEVICE;
    }
    operation->bytes = copy->width_bytes * copy->height * copy->depth;
    operation->is_pageable = to == WG_PAGEABLE || from == WG_PAGEABLE;
}

static WgStatus add_operation(WgGpuDevice *gpu, WgOperation operation, const WgWork *work,
                              size_t *next_kernel, WgError *error) {
    switch (work->kind) {
    case WG_WORK_KERNEL:
        operation.kind = WG_OPERATION_KERNEL;
        operation.kernel = (uint32_t)(*next_kernel)++;
        operation.urgency =
            work->has_priority ? wg_gpu_urgency(gpu, work->priority) : operation.urgency;
        break;
    case WG_WORK_COPY:
        describe_copy(gpu, work->copy, &operation);
        break;
    case WG_WORK_FILL:
        operation.kind = WG_OPERATION_FILL;
        operation.bytes = work->fill.element_bytes * work->fill.width * work->fill.height;
        break;
    case WG_WORK_HOST_CALL:
        operation.kind = WG_OPERATION_HOST_CALL;
        break;
    default:
        return WG_OK;
    }
    return wg_journal_add(&gpu->journal, &operation, work, error);
}

WgStatus wg_gpu_note_work(WgGpuDevice *gpu, const WgGpuCall *call, WgError *error) {
    WgGpuObject *stream = NULL;
    WG_TRY(wg_gpu_find_object(gpu, (WgHandle){WG_OF_STREAM, call->stream}, &stream, error));
    const WgOrderedWork ordered = {stream->context, call->stream, call->work, call->graph,
                                   gpu->journal.life.operation_count};
    WgOperation operation = {.context = stream->context,
                             .stream = call->stream,
                             .urgency = stream->urgency,
                             .kernel = WG_NONE,
                             .graph = call->graph != NULL ? call->work->graph : 0,
                             .parent = WG_NONE,
                             .issued_ns = wg_journal_ns(&gpu->journal, call->start_seconds)};
    size_t next_kernel = call->first_kernel;
    WG_TRY(add_operation(gpu, operation, call->work, &next_kernel, error));
    for (; call->graph != NULL && operation.node < call->graph->node_count; operation.node++) {
        WG_TRY(add_operation(gpu, operation, &call->graph->nodes[operation.node], &next_kernel,
                             error));
    }
    return wg_ordering_add_work(&gpu->journal.ordering, &ordered, error);
}

WgStatus wg_gpu_find_lap(WgGpuDevice *gpu, size_t later, WgContextId context, WgLap **lap,
                         WgError *error) {
    *lap = NULL;
    return wg_timer_uses_events(gpu->timer)
               ? wg_stopwatch_lap(&gpu->timer->stopwatch, gpu->journal.life.operation_count + later,
                                  wg_gpu_context(gpu, context), lap, error)
               : WG_OK;
}

WgStatus wg_gpu_begin_call(WgGpuDevice *gpu, const WgGpuObject *stream, WgGpuCall *call,
                           WgError *error) {
    WG_TRY(wg_gpu_find_lap(gpu, 0, stream->context, &call->lap, error));
    WG_TRY(call->lap != NULL ? wg_lap_begin(gpu->card->cuda, call->lap, stream->handle, error)
                             : WG_OK);
    call->start_seconds = wg_wall_seconds();
    return WG_OK;
}

WgStatus wg_gpu_end_call(const WgGpuDevice *gpu, const WgGpuObject *stream, const WgGpuCall *call,
                         WgError *error) {
    return call->lap != NULL ? wg_lap_end(gpu->card->cuda, call->lap, stream->handle,
                                          call->work->kind == WG_WORK_KERNEL, error)
                             : WG_OK;
}

static WgStatus submit_prepared(WgGpuDevice *gpu, WgGpuKernel kernel, const WgWork *work,
                                const WgGpuObject *stream, WgGpuCall *call, WgError *error) {
    WG_TRY(wg_gpu_begin_call(gpu, stream, call, error));
    WG_TRY(wg_launch_submit(gpu->card, kernel, work, stream->handle, error));
    return wg_gpu_end_call(gpu, stream, call, error);
}

static WgStatus submit_transfer(WgGpuDevice *gpu, const WgGpuObject *stream, WgGpuCall *call,
                                WgError *error) {
    const WgCuda *cuda = gpu->card->cuda;
    const WgWork *work = call->work;
    WG_TRY(wg_gpu_begin_call(gpu, stream, call, error));
    WG_TRY(work->kind == WG_WORK_COPY ? wg_transfer_copy(cuda, work->copy, stream->handle, error)
                                      : wg_transfer_fill(cuda, &work->fill, stream->handle, error));
    return wg_gpu_end_call(gpu, stream, call, error);
}

static WgStatus submit_kernel(WgGpuDevice *gpu, const WgGpuObject *stream, WgGpuCall *call,
                              WgError *error) {
    const WgLaunch *launch = call->work->launch;
    WgReadyKernel ready;
    WG_TRY(wg_gpu_ready_kernel(gpu, launch, stream->context, &ready, error));
    WG_TRY(wg_gpu_count_kernel(gpu, &ready, launch, error));
    if (gpu->probe == NULL) {
        return submit_prepared(gpu, ready.kernel, call->work, stream, call, error);
    }
    WgLaunch probed = *launch;
    WgWork work = *call->work;
    work.launch = &probed;
    WG_TRY(wg_probe_divert(gpu->probe, call->first_kernel, &ready.kernel, &probed, error));
    return submit_prepared(gpu, ready.kernel, &work, stream, call, error);
}

/* The driver fixes whether an event keeps time when it makes one. So the event is made anew, unless
 * a graph refers to it. */
static WgStatus record_event(const WgCuda *cuda, WgGpuObject *event, bool is_untimed,
                             const WgGpuObject *stream, WgError *error) {
    if (is_untimed != event->is_untimed && !event->is_in_graph &&
        event->context == stream->context) {
        WgCuHandle old = event->handle;
        WgCuHandle made = NULL;
        WG_TRY(WG_CUDA(cuda, cuEventCreate(&made, is_untimed ? WG_CU_EVENT_DISABLE_TIMING : 0),
                       error));
        event->handle = made;
        event->is_untimed = is_untimed;
        WG_TRY(WG_CUDA(cuda, cuEventDestroy(old), error));
    }
    return WG_CUDA(cuda, cuEventRecord(event->handle, stream->handle), error);
}

static WgStatus submit(WgGpuDevice *gpu, const WgGpuObject *stream, WgGpuCall *call,
                       WgError *error) {
    const WgCuda *cuda = gpu->card->cuda;
    const WgWork *work = call->work;
    WgGpuObject *event = NULL;
    switch (work->kind) {
    case WG_WORK_NOTHING:
        return WG_OK;
    case WG_WORK_KERNEL:
        return submit_kernel(gpu, stream, call, error);
    case WG_WORK_COPY:
    case WG_WORK_FILL:
        return submit_transfer(gpu, stream, call, error);
    case WG_WORK_HOST_CALL:
        return WG_CUDA(cuda, cuLaunchHostFunc(stream->handle, work->host_call, work->host_context),
                       error);
    case WG_WORK_RECORD_EVENT:
        WG_TRY(wg_gpu_find_object(gpu, (WgHandle){WG_OF_EVENT, work->event}, &event, error));
        return record_event(cuda, event, work->is_untimed, stream, error);
    case WG_WORK_WAIT_EVENT:
        WG_TRY(wg_gpu_find_object(gpu, (WgHandle){WG_OF_EVENT, work->event}, &event, error));
        return WG_CUDA(cuda, cuStreamWaitEvent(stream->handle, event->handle, 0), error);
    case WG_WORK_GRAPH:
        return wg_gpu_launch_graph(gpu, stream, call, error);
    }
    return WG_FAIL(error, WG_BAD_INPUT, "there is no work of kind %d", (int)work->kind);
}

static void note_busy_stream(WgGpuPassState *pass, const WgGpuCall *call) {
    if (pass->launches > call->first_kernel) {
        const bool was_idle = pass->finished_launches == call->first_kernel;
        const bool is_alone =
            pass->contexts == 0 && (was_idle || pass->busy_stream == call->stream);
        pass->busy_stream = is_alone ? call->stream : WG_NONE;
    }
}

WgStatus wg_gpu_enqueue(WgDevice *device, WgStreamId stream, const WgWork *work, WgError *error) {
    static const char *const call_names[] = {[WG_WORK_NOTHING] = "nothing",
                                             [WG_WORK_KERNEL] = "pushbuffer",
                                             [WG_WORK_COPY] = "copy",
                                             [WG_WORK_FILL] = "fill",
                                             [WG_WORK_HOST_CALL] = "host_call",
                                             [WG_WORK_RECORD_EVENT] = "record_event",
                                             [WG_WORK_WAIT_EVENT] = "wait_event",
                                             [WG_WORK_GRAPH] = "pushbuffer"};
    WgGpuDevice *gpu = (WgGpuDevice *)device;
    WgGpuObject *object = NULL;
    WgWork watched = *work;
    WG_TRY(wg_gpu_find_object(gpu, (WgHandle){WG_OF_STREAM, stream}, &object, error));
    WG_TRY(wg_gpu_enter_context(gpu, object->context, error));
    WG_TRY(wg_journal_watch(&gpu->journal, &watched, error));
    const uint64_t reserved_warps = gpu->record->reserved_warps;
    WgGpuCall call = {stream, &watched, NULL, gpu->pass.launches, wg_wall_seconds(), NULL};
    const WgStatus status = submit(gpu, object, &call, error);
    if (status != WG_OK) {
        wg_gpu_uncount_kernels(gpu, call.first_kernel, reserved_warps);
        if (work->kind == WG_WORK_KERNEL) {
            wg_error_prefix(error, "cannot launch %s", work->launch->kernel);
        }
        return status;
    }
    note_busy_stream(&gpu->pass, &call);
    WG_TRY(wg_gpu_note_call(gpu, "host", call_names[work->kind], call.start_seconds, error));
    return wg_gpu_note_work(gpu, &call, error);
}

WgStatus wg_gpu_launch(WgDevice *device, const WgLaunch *launch, WgError *error) {
    return wg_gpu_enqueue(device, 0, &(WgWork){.kind = WG_WORK_KERNEL, .launch = launch}, error);
}
