#include "sim/chip/kernel_task.h"

#include "sim/chip/dependent_launch.h"
#include "sim/chip/device_launch.h"
#include "sim/chip/host_pages.h"
#include "sim/chip/journal.h"
#include "sim/chip/observation.h"
#include "sim/chip/timed_choice.h"

#include <stdlib.h>
#include <string.h>

void wg_running_kernel_free(WgRunningKernel *running) {
    wg_dispatch_free(&running->dispatch);
    wg_grid_free(&running->grid);
    free(running);
}

/* A texture's memory may have been released since it was made. */
void wg_kernels_bind_textures(WgModelDevice *device) {
    for (size_t i = 0; i < device->texture_count; i++) {
        const WgTexture *about = &device->textures[i].about;
        device->textures[i].texels =
            wg_space_bytes(&device->global, about->address, wg_texture_bytes(about));
    }
    for (size_t i = 0; i < device->context_count; i++) {
        for (WgDispatch *at = device->contexts[i]->run.grids; at != NULL; at = at->next) {
            wg_running_kernel(at)->grid.environment.textures = device->textures;
            wg_running_kernel(at)->grid.environment.texture_count = device->texture_count;
        }
    }
}

static WgStatus equip(WgModelDevice *device, const WgTask *task, WgRunningKernel *running,
                      WgError *error) {
    WgContext *context = device->contexts[task->context];
    const WgKernelJob *job = task->job;
    WgLaunch launch;
    memcpy(&launch, job->launch, wg_launch_size((const WgLaunch *)job->launch));
    running->module = launch.module;
    running->nest = job->nest;
    running->stacks = WG_NONE;
    running->record = device->record->kernels[task->kernel];
    WG_TRY(wg_launch_plan(device, context, &launch, job->stack_reserve, &running->grid, error));
    WG_TRY(wg_grid_make_stacks(&running->grid, error));
    WG_TRY(wg_launch_stage(device, context, &launch, task->kernel, &running->grid, &running->area,
                           error));
    wg_context_vacate_others(device, context);
    wg_chip_expect_grid(&context->chip, &running->grid, &launch, task->is_timed,
                        device->context_count == 1);
    WG_TRY(wg_dispatch_create(&running->dispatch, &context->chip, &running->grid, &running->record,
                              error));
    if (context->run.grids == NULL) {
        wg_run_set_timed(&context->run, task->is_timed);
    }
    if (task->is_timed && !device->is_stepped) {
        WG_TRY(wg_dispatch_profile(&running->dispatch, error));
    }
    if (device->tasks.observer != NULL) {
        wg_observe_launch(device->tasks.observer, &running->grid, task->kernel, running->task);
    }
    running->dispatch.kernel_number = task->kernel;
    running->dispatch.urgency = task->urgency;
    running->dispatch.prerequisites_end = task->prerequisites > 0 ? UINT64_MAX : 0;
    return running->grid.local_bytes == 0
               ? WG_OK
               : wg_ledger_note(&context->ledger, "stacks", running->grid.local_bytes,
                                device->tasks.now_ns, &running->stacks, error);
}

static WgStatus admit(WgModelDevice *device, WgTaskId id, WgError *error) {
    const WgTask *task = wg_task(&device->tasks, id);
    WgRunningKernel *running = calloc(1, sizeof *running);
    if (running == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    running->task = id;
    device->disturbances++;
    WgStatus status = equip(device, task, running, error);
    if (status == WG_OK) {
        status =
            wg_context_admit(device, device->contexts[task->context], &running->dispatch, error);
    }
    if (status != WG_OK) {
        wg_running_kernel_free(running);
        return status;
    }
    ((WgKernelJob *)task->job)->running = running;
    wg_kernels_bind_textures(device);
    return WG_OK;
}

/* Less urgent grids do not count against the limit, so that parents never keep their children out.
 */
static bool has_room_for(const WgContext *context, const WgTask *task) {
    uint32_t ahead = 0;
    for (const WgDispatch *at = context->run.grids; at != NULL; at = at->next) {
        ahead += at->urgency >= task->urgency;
    }
    const bool suits_chip = context->run.grids == NULL || context->run.is_timed || !task->is_timed;
    return suits_chip && ahead < context->machine->launch_resident_grids;
}

static WgStatus admit_waiting(WgModelDevice *device, WgContext *context, WgError *error) {
    WgTaskLine *line = &context->waiting_grids;
    while (line->first != 0 && has_room_for(context, wg_task(&device->tasks, line->first))) {
        WG_TRY(admit(device, wg_line_leave(&device->tasks, line), error));
    }
    return WG_OK;
}

static WgStatus start(WgModelDevice *device, WgTaskId id, WgError *error) {
    const WgTask *task = wg_task(&device->tasks, id);
    WgContext *context = device->contexts[task->context];
    const bool is_late = task->opens_channel && wg_context_is_contested(device, context);
    wg_line_join(&device->tasks, is_late ? &context->late_grids : &context->waiting_grids, id);
    return admit_waiting(device, context, error);
}

WgStatus wg_kernels_admit_late(WgModelDevice *device, WgContext *context, WgError *error) {
    for (WgTaskId id; (id = wg_line_leave(&device->tasks, &context->late_grids)) != 0;) {
        wg_line_join(&device->tasks, &context->waiting_grids, id);
    }
    return admit_waiting(device, context, error);
}

static void wake_dependent(WgModelDevice *device, WgTaskId id) {
    const WgTask *task = wg_task(&device->tasks, id);
    const WgKernelJob *job = task->job;
    WgContext *context = device->contexts[task->context];
    if (job != NULL && job->running != NULL) {
        const uint64_t cycle =
            WG_MAX(wg_context_cycle(context, device->tasks.now_ns), context->run.closed_until);
        device->disturbances++;
        wg_dispatch_end_prerequisites(&job->running->dispatch, cycle);
        wg_run_rouse(&context->run, cycle);
    }
}

static const WgTaskActions actions = {.start = start, .last_prerequisite_ended = wake_dependent};

WgStatus wg_kernel_check(WgModelDevice *device, const WgContext *context, const WgLaunch *launch,
                         const char **name, WgError *error) {
    WgGrid grid;
    WG_TRY(
        wg_launch_plan(device, context, launch, device->reserves[WG_RESERVE_STACK], &grid, error));
    *name = grid.kernel->name;
    return WG_OK;
}

static WgStatus add_record(WgModelDevice *device, const WgLaunch *launch, const WgGrid *grid,
                           bool is_timed, WgError *error) {
    WgKernelRecord *kernel = wg_record_add_kernel(device->record);
    if (kernel == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    wg_kernel_describe(kernel, launch);
    if (grid->cluster_blocks > 1) {
        kernel->cluster = grid->cluster;
    }
    kernel->code_hash = grid->decoded->hash;
    kernel->registers = grid->kernel->registers;
    kernel->shared_bytes = grid->shared_bytes;
    kernel->blocks_per_sm = grid->occupancy.blocks_per_sm;
    wg_copy_text(kernel->limited_by, sizeof kernel->limited_by,
                 wg_limit_name(grid->occupancy.limited_by));
    if (!is_timed) {
        wg_copy_text(kernel->placement_note, sizeof kernel->placement_note,
                     "a functional run has no times to place blocks at");
        return WG_OK;
    }
    return wg_record_reserve_placement(device->record, device->record->kernel_count - 1, error);
}

WgStatus wg_kernel_task_add(WgModelDevice *device, WgTask task, const WgLaunch *launch,
                            WgTaskId *id, WgError *error) {
    const uint64_t stack_reserve = device->reserves[WG_RESERVE_STACK];
    WgGrid grid;
    WG_TRY(wg_launch_plan(device, device->contexts[task.context], launch, stack_reserve, &grid,
                          error));
    if (task.urgency % WG_URGENCY_STEP == 0) { /* else a child, which follows its parent */
        task.is_timed =
            wg_is_chosen(&device->model->options, device->record->kernel_count, grid.kernel->name);
    }
    WG_TRY(add_record(device, launch, &grid, task.is_timed, error));
    WgKernelJob *job = malloc(sizeof *job + wg_launch_size(launch));
    if (job == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    *job = (WgKernelJob){.stack_reserve = stack_reserve};
    memcpy(job->launch, launch, wg_launch_size(launch));
    ((WgLaunch *)job->launch)->kernel = grid.kernel->name;
    task.actions = &actions;
    task.job = job;
    task.kind = WG_WORK_KERNEL;
    task.venue = WG_ON_COMPUTE;
    WG_TRY(wg_task_add(&device->tasks, &task, id, error));
    wg_task(&device->tasks, *id)->kernel = (uint32_t)device->record->kernel_count - 1;
    return WG_OK;
}

WgStatus wg_kernel_task_add_child(WgModelDevice *device, WgTaskId parent, const WgLaunch *launch,
                                  WgTaskId *id, WgError *error) {
    const WgTask above = *wg_task(&device->tasks, parent);
    device->disturbances++;
    WG_TRY(wg_kernel_task_add(device,
                              (WgTask){.context = above.context,
                                       .stream = above.stream,
                                       .is_timed = above.is_timed,
                                       .urgency = above.urgency + 1},
                              launch, id, error));
    const WgOperation about = {.kind = WG_OPERATION_KERNEL,
                               .gpu = device->contexts[above.context]->ledger.gpu,
                               .urgency = above.urgency / WG_URGENCY_STEP,
                               .parent = above.operation,
                               .issued_ns = device->tasks.now_ns};
    return wg_journal_operation(device->record, wg_task(&device->tasks, *id), about, error);
}

static void note_beginning(WgModelDevice *device, const WgContext *context,
                           WgRunningKernel *running) {
    const WgTask *task = wg_task(&device->tasks, running->task);
    const double origin_ns = wg_context_ns(context, running->dispatch.origin);
    if (!running->has_begun) {
        running->has_begun = true;
        wg_journal_start(device->record, task, WG_MAX(origin_ns, task->reached_ns[WG_STARTED]));
    }
}

static WgStatus conclude(WgModelDevice *device, WgContext *context, WgRunningKernel *running,
                         WgError *error) {
    const WgTask *task = wg_task(&device->tasks, running->task);
    WgKernelRecord *kernel = &running->record;
    WgDispatch *dispatch = &running->dispatch;
    const uint64_t end = wg_dispatch_end(dispatch);
    const double end_ns = wg_context_ns(context, end) + context->machine->launch_overhead;
    device->disturbances++;
    ((WgKernelJob *)task->job)->running = NULL;
    note_beginning(device, context, running);
    WG_TRY(wg_run_total(&context->run, dispatch, kernel, error));
    if (!task->is_timed) {
        wg_forget_times(kernel);
    }
    for (uint32_t i = 0; context->partition != NULL && i < kernel->placed_blocks; i++) {
        kernel->blocks[i].sm = context->partition->sms[kernel->blocks[i].sm];
    }
    device->record->kernels[task->kernel] = *kernel;
    WG_TRY(wg_profiler_finish(&dispatch->profiler, &running->grid, end - dispatch->origin,
                              device->record, task->kernel, error));
    if (running->stacks != WG_NONE) {
        wg_ledger_end_note(&context->ledger, running->stacks, end_ns);
    }
    wg_launch_return_area(device, running->area);
    wg_task_finish_at(&device->tasks, running->task, end_ns);
    return device->on_grid_end != NULL ? device->on_grid_end(device, running, end_ns, error)
                                       : WG_OK;
}

WgStatus wg_kernels_follow(WgModelDevice *device, WgContext *context, WgError *error) {
    for (WgDispatch *at = context->run.grids; at != NULL; at = at->next) {
        WgRunningKernel *running = wg_running_kernel(at);
        if (!running->has_begun && at->origin < context->run.closed_until) {
            note_beginning(device, context, running);
        }
        if (at->let_go_blocks == wg_volume(at->grid->size)) {
            wg_task_reach(device, running->task, WG_LET_GO,
                          wg_context_ns(context, at->let_go_at) +
                              context->machine->launch_programmatic);
        }
    }
    for (WgDispatch *over; (over = wg_run_take_finished(&context->run)) != NULL;) {
        const WgStatus status = conclude(device, context, wg_running_kernel(over), error);
        wg_running_kernel_free(wg_running_kernel(over));
        WG_TRY(status);
        WG_TRY(admit_waiting(device, context, error));
    }
    return WG_OK;
}
