#include "sim/chip/device_stream.h"

#include "sim/chip/device_graph.h"
#include "sim/chip/journal.h"
#include "sim/chip/work_task.h"

static WgStatus refuse_handle(const char *kind, uint32_t id, WgError *error) {
    return WG_FAIL_AS(error, WG_BAD_INPUT, WG_CAUSE_BAD_HANDLE,
                      "there is no %s %u; create it first, and do not use it once it is destroyed",
                      kind, id);
}

static WgStatus find_stream(const WgModelDevice *device, WgStreamId id, WgStream **stream,
                            WgError *error) {
    if (id > device->stream_count || (id != 0 && device->streams[id - 1].is_destroyed)) {
        return refuse_handle("stream", id, error);
    }
    *stream = id == 0 ? &device->current->default_stream : &device->streams[id - 1];
    return WG_OK;
}

static WgStatus check_event(const WgModelDevice *device, WgEventId id, WgError *error) {
    return id - 1 < device->event_count && !device->events[id - 1].is_destroyed
               ? WG_OK
               : refuse_handle("event", id, error);
}

static WgStatus check_graph(const WgModelDevice *device, WgGraphId id, WgError *error) {
    return wg_model_has_graph(device, id) ? WG_OK : refuse_handle("graph", id, error);
}

WgStatus wg_model_create_stream(WgDevice *base, const WgStreamSetup *setup, WgStreamId *stream,
                                WgError *error) {
    WgModelDevice *device = (WgModelDevice *)base;
    WG_TRY(wg_model_device_health(device, error));
    if (setup->context >= device->context_count) {
        return refuse_handle("context", setup->context, error);
    }
    WgStream *all = wg_grow(device->streams, device->stream_count, sizeof *all);
    if (all == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    device->streams = all;
    WG_TRY(wg_ordering_add_stream(&device->ordering, setup, error));
    all[device->stream_count++].setup = *setup;
    *stream = (WgStreamId)device->stream_count;
    return WG_OK;
}

WgStatus wg_model_create_event(WgDevice *base, WgEventId *event, WgError *error) {
    WgModelDevice *device = (WgModelDevice *)base;
    WG_TRY(wg_model_device_health(device, error));
    WgStreamEvent *all = wg_grow(device->events, device->event_count, sizeof *all);
    if (all == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    device->events = all;
    *event = (WgEventId)++device->event_count;
    return WG_OK;
}

WgStatus wg_model_destroy(WgDevice *base, WgHandle handle, WgError *error) {
    WgModelDevice *device = (WgModelDevice *)base;
    WgStream *stream;
    if (handle.kind == WG_OF_STREAM) {
        WG_TRY(handle.id == 0 ? refuse_handle("stream", 0, error)
                              : find_stream(device, handle.id, &stream, error));
        stream->is_destroyed = true;
    } else if (handle.kind == WG_OF_EVENT) {
        WG_TRY(check_event(device, handle.id, error));
        device->events[handle.id - 1].is_destroyed = true;
    } else {
        WG_TRY(check_graph(device, handle.id, error));
        wg_stored_graph_free(&device->graphs[handle.id - 1]);
    }
    return wg_model_device_health(device, error);
}

/* Goes through the last tasks of the other streams that `stream` must wait for, by the default
 * stream's rule. *index starts at 0. Returns 0 when there are no more. */
static WgTaskId next_implicit(const WgModelDevice *device, const WgStream *stream, size_t *index) {
    const WgStream *legacy = &device->contexts[stream->setup.context]->default_stream;
    if (stream != legacy) {
        const bool waits = (*index)++ == 0 && !stream->setup.non_blocking;
        return waits && legacy->tail > stream->tail ? legacy->tail : 0;
    }
    while (*index < device->stream_count) {
        const WgStream *other = &device->streams[(*index)++];
        if (other->tail > legacy->tail && !other->setup.non_blocking &&
            other->setup.context == legacy->setup.context) {
            return other->tail;
        }
    }
    return 0;
}

/* Puts a task behind the stream's work so far. Copy engines have channels of their own. */
static WgStatus put_in_stream(WgModelDevice *device, WgStream *stream, WgTaskId id,
                              bool may_start_early, WgError *error) {
    WgTasks *tasks = &device->tasks;
    WgChannels *channels = &device->contexts[stream->setup.context]->channels;
    size_t index = 0;
    for (WgTaskId other; (other = next_implicit(device, stream, &index)) != 0;) {
        wg_task_follow(tasks, id, other, WG_ENDED);
    }
    if (may_start_early && stream->tail != 0 &&
        wg_task(tasks, stream->tail)->kind == WG_WORK_KERNEL) {
        wg_task_overlap(tasks, id, stream->tail);
    } else {
        wg_task_follow(tasks, id, stream->tail, WG_ENDED);
    }
    stream->tail = id;
    if (wg_task(tasks, id)->venue > WG_ON_COMPUTE) {
        return WG_OK;
    }
    if (wg_task_has(tasks, stream->last_in_channel, WG_ENDED)) {
        stream->channel = wg_channel_choose(channels, tasks);
        wg_task(tasks, id)->opens_channel = true;
    }
    stream->last_in_channel = id;
    return wg_channel_put(channels, stream->channel, tasks, id, device->record, error);
}

/* A fill, or a copy within a GPU, is launched as a kernel of the driver's. */
static double cost_of_queueing(const WgMachine *machine, const WgWork *work,
                               const WgCopyFacts *facts) {
    if (work->kind == WG_WORK_COPY || work->kind == WG_WORK_FILL) {
        return facts->kind == WG_OPERATION_FILL || facts->kind == WG_OPERATION_COPY_ON_DEVICE
                   ? machine->launch_pushbuffer
                   : machine->host_copy + facts->staging_ns;
    }
    return work->kind == WG_WORK_HOST_CALL                           ? machine->host_copy
           : work->kind == WG_WORK_RECORD_EVENT && !work->is_untimed ? machine->host_event
                                                                     : machine->host_wait;
}

/* Spends the host's time on a launch, and says when that reaches the front end. */
static WgStatus ring_doorbell(WgModelDevice *device, double cost_ns, double *arrival_ns,
                              WgError *error) {
    const WgMachine *machine = device->model->machine;
    const WgHost *host = &device->host;
    WG_TRY(wg_host_spend(device, "pushbuffer", cost_ns, error));
    *arrival_ns = host->now_ns + machine->launch_doorbell;
    WG_TRY(wg_journal_step(device->record, "pcie", "doorbell", host->now_ns, *arrival_ns, error));
    return machine->launch_path == WG_PATH_GSP
               ? wg_call_gsp(device, WG_GSP_LAUNCH, arrival_ns, error)
               : WG_OK;
}

/* The driver copies out of its own pinned memory before the call returns. */
static double pageable_wake_ns(const WgMachine *machine) {
    const double before_ns =
        machine->host_copy + machine->launch_doorbell + machine->copy_gap + machine->copy_overhead;
    return WG_MAX(machine->host_wake, 1000 * machine->copy_latency - before_ns);
}

static double cost_of_launch(const WgMachine *machine, WgModule *module) {
    const double set_up_ns = module->awaits_runtime ? machine->nested_set_up : 0;
    module->awaits_runtime = false;
    return machine->launch_pushbuffer + set_up_ns;
}

static WgStatus submit_work(WgModelDevice *device, WgStream *stream, const WgWork *work,
                            const WgWorkOrigin *origin, WgError *error) {
    WgTasks *tasks = &device->tasks;
    const WgMachine *machine = device->model->machine;
    WgCopyFacts facts;
    WgTaskId id;
    double arrival_ns;
    if (work->kind == WG_WORK_RECORD_EVENT || work->kind == WG_WORK_WAIT_EVENT) {
        WG_TRY(check_event(device, work->event, error));
    }
    WG_TRY(wg_work_task_add(device, work, origin, &facts, &id, error));
    if (work->kind == WG_WORK_KERNEL) {
        WgModule *module = &device->modules[work->launch->module];
        WG_TRY(ring_doorbell(device, cost_of_launch(machine, module), &arrival_ns, error));
    } else {
        device->host.now_ns += cost_of_queueing(machine, work, &facts);
        arrival_ns = device->host.now_ns + machine->launch_doorbell;
    }
    WG_TRY(wg_work_task_record(device, work, origin, &facts, id, error));
    WG_TRY(put_in_stream(device, stream, id, work->kind == WG_WORK_KERNEL && work->may_start_early,
                         error));
    wg_task_release(tasks, id, arrival_ns + wg_task(tasks, id)->gap_ns);
    if (facts.is_pageable && facts.staging_ns == 0) {
        device->host.awaited = id;
        device->host.wake_ns = pageable_wake_ns(machine);
    }
    return WG_OK;
}

static WgStatus submit_graph(WgModelDevice *device, WgStream *stream, const WgWork *work,
                             const WgWorkOrigin *origin, WgError *error) {
    const WgMachine *machine = device->model->machine;
    WgTaskId first, last;
    double arrival_ns;
    WG_TRY(check_graph(device, work->graph, error));
    const WgStoredGraph *graph = &device->graphs[work->graph - 1];
    const double node_ns =
        machine->graph_node + (graph->latest_launch == 0 ? machine->graph_upload : 0);
    WG_TRY(wg_graph_check_nodes(device, device->contexts[stream->setup.context], &graph->shape,
                                error));
    WG_TRY(ring_doorbell(device, machine->graph_launch + node_ns * graph->shape.node_count,
                         &arrival_ns, error));
    WG_TRY(wg_graph_add_tasks(device, work->graph, *origin, &first, &last, error));
    WG_TRY(put_in_stream(device, stream, first, false, error));
    stream->tail = last;
    wg_task_release(&device->tasks, first, arrival_ns + machine->launch_front_end);
    return WG_OK;
}

static WgStatus submit(WgModelDevice *device, WgStreamId id, const WgWork *work, WgError *error) {
    WgStream *stream;
    WG_TRY(wg_model_device_health(device, error));
    WG_TRY(find_stream(device, id, &stream, error));
    const WgWorkOrigin origin = {id, &stream->setup, .issued_ns = device->host.now_ns};
    const bool is_graph = work->kind == WG_WORK_GRAPH;
    WgOrderedWork call = {stream->setup.context, id, work, NULL, device->record->operation_count};
    WG_TRY((is_graph ? submit_graph : submit_work)(device, stream, work, &origin, error));
    call.graph = is_graph ? &device->graphs[work->graph - 1].shape : NULL;
    return wg_ordering_add_work(&device->ordering, &call, error);
}

static WgStatus submit_and_settle(WgDevice *base, WgStreamId stream, const WgWork *work,
                                  WgError *error) {
    WG_TRY(submit((WgModelDevice *)base, stream, work, error));
    return wg_engine_settle((WgModelDevice *)base, error);
}

WgStatus wg_model_enqueue(WgDevice *base, WgStreamId stream, const WgWork *work, WgError *error) {
    /* A launch has steps of its own. */
    static const char *const call_names[WG_WORK_GRAPH + 1] = {[WG_WORK_COPY] = "copy",
                                                              [WG_WORK_FILL] = "fill",
                                                              [WG_WORK_HOST_CALL] = "host_call",
                                                              [WG_WORK_RECORD_EVENT] =
                                                                  "record_event",
                                                              [WG_WORK_WAIT_EVENT] = "wait_event"};
    WgModelDevice *device = (WgModelDevice *)base;
    const double start_ns = device->host.now_ns;
    WG_TRY(submit_and_settle(base, stream, work, error));
    return call_names[work->kind] != NULL
               ? wg_journal_step(device->record, "host", call_names[work->kind], start_ns,
                                 device->host.now_ns, error)
               : WG_OK;
}

/* A task that has not ended, of those that a wait for the stream waits for; or 0. */
static WgTaskId unended_of(const WgModelDevice *device, const WgStream *stream) {
    const bool is_legacy = stream == &device->current->default_stream;
    size_t index = 0;
    WgTaskId id = stream->tail;
    while (wg_task_has(&device->tasks, id, WG_ENDED)) {
        WG_TELL(device->tasks.observer, inform_host, id);
        if (!is_legacy || (id = next_implicit(device, stream, &index)) == 0) {
            return 0;
        }
    }
    return id;
}

/* A task that ends with all of the default stream's work, and all that its next would wait for. */
static WgStatus join_default_stream(WgModelDevice *device, WgTaskId *join, WgError *error) {
    const WgStream *stream = &device->current->default_stream;
    WgTasks *tasks = &device->tasks;
    size_t index = 0;
    WG_TRY(wg_task_add(tasks, &(WgTask){.actions = &wg_no_actions}, join, error));
    wg_task_follow(tasks, *join, stream->tail, WG_ENDED);
    for (WgTaskId other; (other = next_implicit(device, stream, &index)) != 0;) {
        wg_task_follow(tasks, *join, other, WG_ENDED);
    }
    wg_task_release(tasks, *join, device->host.now_ns);
    return WG_OK;
}

static WgStatus find_awaited(const WgModelDevice *device, WgHandle handle, WgTaskId *awaited,
                             WgError *error) {
    WgStream *stream;
    if (handle.kind == WG_OF_STREAM) {
        WG_TRY(find_stream(device, handle.id, &stream, error));
        *awaited = unended_of(device, stream);
        return WG_OK;
    }
    WG_TRY(check_event(device, handle.kind == WG_OF_EVENT ? handle.id : 0, error));
    const WgTaskId recording = device->events[handle.id - 1].recording;
    *awaited = wg_task_has(&device->tasks, recording, WG_ENDED) ? 0 : recording;
    WG_TELL(device->tasks.observer, inform_host, *awaited == 0 ? recording : 0);
    return WG_OK;
}

WgStatus wg_model_await(WgDevice *base, WgHandle handle, bool *is_done, WgError *error) {
    WgModelDevice *device = (WgModelDevice *)base;
    const WgMachine *machine = device->model->machine;
    WgTaskId awaited;
    WG_TRY(wg_model_device_health(device, error));
    WG_TRY(find_awaited(device, handle, &awaited, error));
    if (is_done != NULL) {
        *is_done = awaited == 0;
    }
    /* Asking again and again about what cannot move would never end either. */
    if (awaited != 0 && (is_done == NULL || wg_engine_next(device).kind == WG_STEP_NONE)) {
        if (handle.kind == WG_OF_STREAM && handle.id == 0) {
            WG_TRY(join_default_stream(device, &awaited, error));
        }
        device->host.awaited = awaited;
        device->host.wake_ns = machine->host_wake;
    }
    device->host.now_ns += machine->host_query;
    return wg_engine_settle(device, error);
}

WgStatus wg_model_event_interval(WgDevice *base, WgEventId from, WgEventId to, double *ns,
                                 WgError *error) {
    const WgModelDevice *device = (const WgModelDevice *)base;
    const WgEventId events[] = {from, to};
    double times_ns[WG_COUNT(events)];
    for (size_t i = 0; i < WG_COUNT(events); i++) {
        WG_TRY(wg_model_await(base, (WgHandle){WG_OF_EVENT, events[i]}, NULL, error));
        const WgTaskId recording = device->events[events[i] - 1].recording;
        if (recording == 0) {
            return WG_FAIL_AS(error, WG_BAD_INPUT, WG_CAUSE_BAD_HANDLE,
                              "event %u has no time; record it first", events[i]);
        }
        times_ns[i] = wg_task(&device->tasks, recording)->reached_ns[WG_ENDED];
    }
    *ns = times_ns[1] - times_ns[0];
    return WG_OK;
}

WgStatus wg_model_synchronize(WgDevice *base, WgError *error) {
    WgModelDevice *device = (WgModelDevice *)base;
    WG_TRY(wg_model_device_health(device, error));
    WG_TRY(wg_host_drain(device, device->current, &wg_no_actions, NULL, error));
    device->host.now_ns += device->model->machine->host_query;
    return wg_engine_settle(device, error);
}

WgStatus wg_model_launch(WgDevice *base, const WgLaunch *launch, WgError *error) {
    return submit_and_settle(base, 0, &(WgWork){.kind = WG_WORK_KERNEL, .launch = launch}, error);
}

/* The step of a blocking copy is its whole call, less any wait for earlier work. */
static WgStatus copy_and_wait(WgDevice *base, const WgBoxCopy *copy, WgError *error) {
    WgModelDevice *device = (WgModelDevice *)base;
    WgHost *host = &device->host;
    const WgMachine *machine = device->model->machine;
    const double issued_ns = host->now_ns;
    WG_TRY(submit(device, 0, &(WgWork){.kind = WG_WORK_COPY, .copy = copy}, error));
    if (copy->to.kind == WG_AT_HOST || copy->from.kind == WG_AT_HOST) {
        host->wake_ns = host->awaited != 0 ? host->wake_ns : machine->host_wake;
        host->awaited = device->current->default_stream.tail;
        WgTask *task = wg_task(&device->tasks, host->awaited);
        task->lead_ns = host->now_ns - issued_ns + machine->launch_doorbell + task->gap_ns;
        task->trail_ns = host->wake_ns;
    }
    return wg_engine_settle(device, error);
}

WgStatus wg_model_copy_to_device(WgDevice *base, WgAddress to, const void *from, uint64_t bytes,
                                 WgError *error) {
    const WgBoxCopy copy = {
        {WG_AT_DEVICE, .address = to}, {WG_AT_HOST, .host = (void *)from}, bytes, 1, 1};
    return copy_and_wait(base, &copy, error);
}

WgStatus wg_model_copy_to_host(WgDevice *base, void *to, WgAddress from, uint64_t bytes,
                               WgError *error) {
    const WgBoxCopy copy = {{WG_AT_HOST, .host = to}, {WG_AT_DEVICE, .address = from}, bytes, 1, 1};
    return copy_and_wait(base, &copy, error);
}

WgStatus wg_model_copy_box(WgDevice *base, const WgBoxCopy *copy, WgError *error) {
    if (copy->width_bytes == 0) {
        return WG_FAIL_AS(error, WG_BAD_INPUT, WG_CAUSE_INVALID_VALUE,
                          "a box cannot have that size; make each side at least 1");
    }
    return copy_and_wait(base, copy, error);
}

WgStatus wg_model_fill(WgDevice *base, WgAddress to, uint8_t value, uint64_t bytes,
                       WgError *error) {
    const WgWork work = {.kind = WG_WORK_FILL, .fill = {to, value, 1, bytes, 1, bytes}};
    return submit_and_settle(base, 0, &work, error);
}
