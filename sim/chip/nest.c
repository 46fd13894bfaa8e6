#include "sim/chip/nest.h"

#include "sim/chip/suspension.h"

#include <math.h>
#include <search.h>
#include <stdlib.h>

static int compare_notes(const void *left, const void *right) {
    const WgNote *a = left, *b = right;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : (a->key > b->key) - (a->key < b->key);
}

static void forget(WgFamily *family, WgNote *note) {
    tdelete(note, &family->notes, compare_notes);
    free(note);
}

static void forget_all(WgFamily *family) {
    while (family->notes != NULL) {
        forget(family, *(WgNote **)family->notes);
    }
    free(family->children);
    family->children = NULL;
    family->child_count = 0;
}

static void close_nest(WgModelDevice *device) {
    struct WgNest *nest = device->nest;
    for (size_t i = 0; i < nest->family_count; i++) {
        forget_all(nest->families[i]);
        free(nest->families[i]);
    }
    wg_suspension_free(nest->suspension);
    free((void *)nest->families);
    free(nest->buffers);
    free(nest->kernels);
    free(nest);
}

/* The host's launch lasts as long as its whole tree, which is what events around it time. */
static void stretch_duration(WgModelDevice *device, const WgTask *task) {
    WgKernelRecord *kernel = &device->record->kernels[task->kernel];
    const double ns = device->tasks.now_ns - task->reached_ns[WG_STARTED];
    if (task->is_timed && ns > kernel->duration_ns) {
        kernel->duration_ns = kernel->fastest_ns = kernel->slowest_ns = ns;
        kernel->cycles = (uint64_t)(ns * device->model->machine->chip_clock / 1000);
    }
}

/* A task's job is the number of the family that it serves. */
static WgStatus add_task(WgModelDevice *device, WgTask task, uint32_t family, WgTaskId *id,
                         WgError *error) {
    task.job = malloc(sizeof family);
    if (task.job == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    *(uint32_t *)task.job = family;
    task.context = wg_task(&device->tasks, device->nest->families[family - 1]->task)->context;
    return wg_task_add(&device->tasks, &task, id, error);
}

static const WgFamily *family_of(const WgModelDevice *device, WgTaskId id) {
    return device->nest->families[*(uint32_t *)wg_task(&device->tasks, id)->job - 1];
}

/* The host's launch has one report more to make, to its channel. */
static WgStatus report_brood(WgModelDevice *device, WgTaskId id, WgError *error) {
    (void)error;
    const WgMachine *machine = device->model->machine;
    const WgFamily *family = family_of(device, id);
    double ns = wg_task(&device->tasks, id)->ready_ns; /* 0 without children */
    if (ns > 0) {
        ns = WG_MAX(ns + machine->nested_report, family->heard_ns);
        ns += family->depth == 0 ? machine->nested_report : 0;
    }
    wg_task_finish_at(&device->tasks, id, WG_MAX(ns, family->own_end_ns));
    return WG_OK;
}

static void report_to_parent(WgModelDevice *device, WgFamily *parent) {
    const WgMachine *machine = device->model->machine;
    double *ends_ns = device->nest->reports_end_ns, *earliest_ns = ends_ns;
    uint32_t crowd = 1;
    for (double *end_ns = ends_ns; end_ns < ends_ns + WG_MOST_CROWDED_REPORTS - 1; end_ns++) {
        crowd += *end_ns > device->tasks.now_ns;
        earliest_ns = *end_ns < *earliest_ns ? end_ns : earliest_ns;
    }
    const double share = (sqrt(crowd) - 1) / (sqrt(WG_MOST_CROWDED_REPORTS) - 1);
    *earliest_ns = device->tasks.now_ns + machine->nested_report + share * machine->nested_backlog;
    parent->heard_ns = WG_MAX(parent->heard_ns, *earliest_ns);
}

static WgStatus complete_family(WgModelDevice *device, WgTaskId id, WgError *error) {
    (void)error;
    struct WgNest *nest = device->nest;
    const WgFamily *family = family_of(device, id);
    wg_task_drop_hold(&device->tasks, family->task, device->tasks.now_ns);
    if (family->depth > 0) {
        if (family->parent != 0) {
            report_to_parent(device, nest->families[family->parent - 1]);
        }
        nest->pending--;
        nest->kernels[family->descriptions].spare++;
        return WG_OK;
    }
    stretch_duration(device, wg_task(&device->tasks, family->task));
    if (--nest->open_trees == 0) {
        wg_suspension_release_store(device);
    }
    return WG_OK;
}

static WgStatus hear_of_grid_end(WgModelDevice *device, const WgRunningKernel *kernel,
                                 double end_ns, WgError *error) {
    static const WgTaskActions actions = {.finish = complete_family};
    if (kernel->nest == 0) {
        return WG_OK;
    }
    const WgMachine *machine = device->model->machine;
    WgTasks *tasks = &device->tasks;
    WgFamily *family = device->nest->families[kernel->nest - 1];
    const bool has_tail = family->tail.task != family->brood;
    if (family->successor != 0 && (has_tail || family->child_count != 0)) {
        wg_task(tasks, family->successor)->gap_ns = wg_nest_slow_gap_ns(machine);
    }
    forget_all(family);
    family->own_end_ns =
        has_tail ? end_ns - machine->launch_overhead + machine->nested_tail : end_ns;
    wg_task_release(tasks, family->brood, 0);
    const WgTask completion = {
        .actions = &actions, .gap_ns = has_tail && family->depth == 0 ? machine->nested_report : 0};
    WgTaskId id;
    WG_TRY(add_task(device, completion, kernel->nest, &id, error));
    wg_task_follow(tasks, id, family->tail.task, WG_ENDED);
    wg_task_release(tasks, id, end_ns);
    return WG_OK;
}

WgStatus wg_nest_found_family(WgModelDevice *device, WgTaskId task, uint32_t depth,
                              uint32_t *number, WgError *error) {
    struct WgNest *nest = device->nest;
    WgFamily **all =
        (WgFamily **)wg_grow((void *)nest->families, nest->family_count, sizeof(WgFamily *));
    nest->families = all != NULL ? all : nest->families;
    WgFamily *family = all != NULL ? calloc(1, sizeof *family) : NULL;
    if (family == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    all[nest->family_count++] = family;
    *number = (uint32_t)nest->family_count;
    static const WgTaskActions actions = {.start = report_brood};
    family->task = task;
    WG_TRY(add_task(device, (WgTask){.actions = &actions}, *number, &family->brood, error));
    family->depth = depth;
    family->tail = (WgNote){.task = family->brood, .operation = WG_NONE, .awaited = WG_NONE};
    nest->open_trees += depth == 0;
    wg_task_hold(&device->tasks, task);
    return WG_OK;
}

static WgStatus open_nest(WgModelDevice *device, WgError *error) {
    device->nest = calloc(1, sizeof *device->nest);
    if (device->nest == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    device->nest->pool = WG_NONE;
    device->nest->last_handle = WG_FIRST_NESTED_HANDLE;
    device->on_grid_end = hear_of_grid_end;
    device->on_close = close_nest;
    return WG_OK;
}

static WgStatus find_family(WgModelDevice *device, WgRunningKernel *kernel, WgFamily **family,
                            WgError *error) {
    if (kernel->nest == 0) {
        WG_TRY(device->nest == NULL ? open_nest(device, error) : WG_OK);
        WG_TRY(wg_nest_found_family(device, kernel->task, 0, &kernel->nest, error));
    }
    *family = device->nest->families[kernel->nest - 1];
    return WG_OK;
}

bool wg_nest_enter(WgServiceCall *service, WgNestCall *call) {
    WgModelDevice *device =
        (WgModelDevice *)((char *)service->services - offsetof(WgModelDevice, services));
    const WgResidentWarp *warp = service->thread.warp;
    WgRunningKernel *kernel = wg_running_kernel(warp->tenant->dispatch);
    const uint64_t block = wg_linear_index(kernel->grid.size, warp->place.block_index);
    *call = (WgNestCall){service,
                         device,
                         device->contexts[wg_task(&device->tasks, kernel->task)->context],
                         kernel,
                         NULL,
                         block,
                         block * wg_volume(kernel->grid.block) + warp->place.first_thread +
                             service->thread.lane};
    device->disturbances++;
    return service->sm->fault.status == WG_OK &&
           wg_nest_survives(call, find_family(device, kernel, &call->family, wg_nest_error(call)));
}

WgNote *wg_nest_note(const WgNestCall *call, WgNoteKind kind, uint64_t key, bool adds) {
    const WgNote wanted = {kind, key, .operation = WG_NONE, .awaited = WG_NONE};
    WgNote *const *node = (WgNote *const *)tfind(&wanted, &call->family->notes, compare_notes);
    if (node != NULL || !adds) {
        return node != NULL ? *node : NULL;
    }
    WgNote *note = malloc(sizeof *note);
    if (note != NULL) {
        *note = wanted;
    }
    if (note == NULL || tsearch(note, &call->family->notes, compare_notes) == NULL) {
        free(note);
        wg_nest_survives(call, WG_OUT_OF_MEMORY(wg_nest_error(call)));
        return NULL;
    }
    return note;
}

void wg_nest_forget(const WgNestCall *call, WgNote *note) {
    forget(call->family, note);
}

WgNote *wg_nest_stream(const WgNestCall *call, uint64_t handle, WgNote *scratch) {
    *scratch = (WgNote){.operation = WG_NONE, .awaited = WG_NONE};
    if (handle == WG_TAIL_STREAM || handle == WG_FIRE_AND_FORGET) {
        return handle == WG_TAIL_STREAM ? &call->family->tail : scratch;
    }
    if (handle == WG_THREADS_STREAM) {
        return wg_nest_note(call, WG_NOTE_THREADS_STREAM, call->thread, true);
    }
    return handle < WG_THREADS_STREAM ? wg_nest_note(call, WG_NOTE_BLOCKS_STREAM, call->block, true)
                                      : wg_nest_note(call, WG_NOTE_STREAM, handle, false);
}

void wg_nest_wait_for_event(const WgNestCall *call, WgNote *stream, const WgNote *event) {
    WgTasks *tasks = &call->device->tasks;
    const WgTask both = {.actions = &wg_no_actions, .context = call->context->id};
    WgTaskId join;
    if (wg_nest_survives(call, wg_task_add(tasks, &both, &join, wg_nest_error(call)))) {
        wg_task_follow(tasks, join, stream->task, WG_ENDED);
        wg_task_follow(tasks, join, event->task, WG_ENDED);
        wg_task_release(tasks, join, 0);
        stream->task = join;
        stream->awaited = event->operation;
    }
}
