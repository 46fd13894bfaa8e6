#include "sim/chip/nested_work.h"

#include "sim/chip/copy_task.h"
#include "sim/chip/journal.h"

#include <string.h>

/* The driver holds memory for as many launches as may be pending. */
static WgStatus note_pool(const WgNestCall *call, WgError *error) {
    WgModelDevice *device = call->device;
    uint32_t *row = &device->nest->pool;
    const uint64_t bytes =
        wg_nest_limit(device, WG_RESERVE_PENDING_LAUNCHES) * call->context->machine->nested_pending;
    if (*row != WG_NONE && device->record->holdings[*row].bytes == bytes) {
        return WG_OK;
    }
    if (*row != WG_NONE) {
        wg_ledger_release(&device->contexts[device->record->holdings[*row].context]->ledger, *row,
                          device->tasks.now_ns);
    }
    *row = WG_NONE;
    return wg_ledger_hold(&call->context->ledger, "launch_pool", bytes, device->tasks.now_ns, row,
                          error);
}

static WgStatus find_buffer(const WgNestCall *call, WgArgumentBuffer **buffer, WgError *error) {
    struct WgNest *nest = call->device->nest;
    for (size_t i = 0; i < nest->buffer_count; i++) {
        *buffer = &nest->buffers[i];
        if (!(*buffer)->is_taken && (*buffer)->context == call->context->id) {
            return WG_OK;
        }
    }
    WgArgumentBuffer *all = wg_grow(nest->buffers, nest->buffer_count, sizeof *all);
    if (all == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    nest->buffers = all;
    *buffer = &all[nest->buffer_count++];
    (*buffer)->context = call->context->id;
    WgSpaceMap *global = &call->device->global;
    global->owner = (WgOwner){.gpu = call->context->ledger.gpu, .context = call->context->id};
    return wg_space_allocate(global, WG_BACKING_INTERNAL, WG_NESTED_ARGUMENT_BYTES,
                             &(*buffer)->address, error);
}

static uint8_t *bytes_of(const WgNestCall *call, const WgArgumentBuffer *buffer) {
    return wg_space_bytes(&call->device->global, buffer->address, WG_NESTED_ARGUMENT_BYTES);
}

WgArgumentBuffer *wg_nested_take_buffer(const WgNestCall *call) {
    struct WgNest *nest = call->device->nest;
    WgArgumentBuffer *buffer = NULL;
    if (nest->pending >= wg_nest_limit(call->device, WG_RESERVE_PENDING_LAUNCHES) ||
        !wg_nest_survives(call, note_pool(call, wg_nest_error(call))) ||
        !wg_nest_survives(call, find_buffer(call, &buffer, wg_nest_error(call)))) {
        return NULL;
    }
    nest->pending++;
    *buffer = (WgArgumentBuffer){buffer->address, buffer->context, .is_taken = true};
    memset(bytes_of(call, buffer), 0, WG_NESTED_ARGUMENT_BYTES);
    return buffer;
}

WgArgumentBuffer *wg_nested_buffer_at(const WgNestCall *call, WgAddress address) {
    const struct WgNest *nest = call->device->nest;
    for (size_t i = 0; i < nest->buffer_count; i++) {
        if (nest->buffers[i].address == address && nest->buffers[i].is_taken) {
            return &nest->buffers[i];
        }
    }
    return NULL;
}

static WgStatus note_dependency(const WgNestCall *call, uint32_t before, uint32_t after,
                                WgDependencyKind kind, WgError *error) {
    return before == WG_NONE || after == WG_NONE
               ? WG_OK
               : wg_journal_dependency(call->device->record, (WgDependency){before, after, kind},
                                       error);
}

static WgStatus note_order(const WgNestCall *call, const WgNote *stream, uint32_t operation,
                           WgError *error) {
    const bool is_tail = stream == &call->family->tail;
    const uint32_t parent = wg_task(&call->device->tasks, call->family->task)->operation;
    WG_TRY(note_dependency(call,
                           is_tail && stream->operation == WG_NONE ? parent : stream->operation,
                           operation, is_tail ? WG_DEPENDS_TAIL : WG_DEPENDS_STREAM, error));
    return note_dependency(call, stream->awaited, operation, WG_DEPENDS_EVENT, error);
}

static WgStatus adopt(const WgNestCall *call, WgTaskId id, WgError *error) {
    WgFamily *family = call->family;
    WgChild *children = wg_grow(family->children, family->child_count, sizeof *children);
    if (children == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    family->children = children;
    children[family->child_count++] = (WgChild){call->block, id};
    wg_task_follow(&call->device->tasks, family->brood, id, WG_ENDED);
    return WG_OK;
}

/* Puts a new task at the end of the stream, and charges the call. */
static WgStatus submit(const WgNestCall *call, WgNote *stream, WgTaskId id, double extra_ns,
                       WgError *error) {
    const WgMachine *machine = call->context->machine;
    WgTasks *tasks = &call->device->tasks;
    double *free_ns = &call->device->nest->port_free_ns;
    const double called_ns = wg_context_ns(call->context, call->service->cycle);
    const double taken_ns = WG_MAX(*free_ns, called_ns + machine->nested_call + extra_ns);
    *free_ns = taken_ns + machine->nested_interval;
    call->service->done_at = wg_context_cycle(call->context, taken_ns);

    const uint32_t operation = wg_task(tasks, id)->operation;
    if (operation != WG_NONE) {
        call->device->record->operations[operation].node = (uint32_t)call->thread;
    }
    WG_TELL(tasks->observer, adopt, id, call->family->task);
    WG_TRY(note_order(call, stream, operation, error));
    WG_TRY(stream != &call->family->tail ? adopt(call, id, error) : WG_OK);
    wg_task(tasks, id)->gap_ns = stream->length == 0   ? 0
                                 : stream->length == 1 ? wg_nest_slow_gap_ns(machine)
                                                       : machine->launch_front_end;
    if (stream->family != 0) {
        call->device->nest->families[stream->family - 1]->successor = id;
    }
    stream->length++;
    stream->family = 0;
    wg_task_follow(tasks, id, stream->task, WG_ENDED);
    wg_task_release(tasks, id, taken_ns + machine->nested_start);
    stream->task = id;
    stream->operation = operation;
    stream->awaited = WG_NONE;
    return WG_OK;
}

static bool makes_shared_pointers(const WgKernelListing *kernel) {
    for (size_t i = 0; i < kernel->line_count; i++) {
        const char *text = kernel->lines[i].text;
        if (strstr(text, "SR_SWINHI") != NULL || strstr(text, "c[0x0][0x1c]") != NULL ||
            strstr(text, "c[0x0][0x18]") != NULL) {
            return true;
        }
    }
    return false;
}

/* Arguments have no types here, so this asks whether the caller could have made such a pointer. */
static const char *private_space_of(const WgNestCall *call, uint64_t value) {
    const WgGrid *grid = &call->kernel->grid;
    const uint32_t offset = (uint32_t)value, stack = grid->environment.stack_bytes;
    if (value >> 32 == WG_LOCAL_WINDOW && offset - (WG_STACK_TOP - stack) < stack) {
        return "local";
    }
    const uint32_t within_block = offset % (1U << WG_SHARED_RANK_SHIFT) - grid->shared_first;
    return value >> 32 == WG_SHARED_WINDOW && within_block < grid->shared_span &&
                   makes_shared_pointers(grid->kernel)
               ? "shared"
               : NULL;
}

static bool check_arguments(const WgNestCall *call, const WgLaunch *launch) {
    for (uint32_t at = 0; at + sizeof(WgAddress) <= launch->argument_bytes;
         at += sizeof(WgAddress)) {
        WgAddress value;
        memcpy(&value, launch->arguments + at, sizeof value);
        const char *space = private_space_of(call, value);
        if (space != NULL) {
            char what[WG_TEXT_SIZE];
            snprintf(what, sizeof what,
                     "hands a child a pointer to %s memory, at byte %u of its arguments; ", space,
                     at);
            wg_service_fail(call->service, WG_CAUSE_ILLEGAL_ADDRESS, what,
                            "a child reaches only global memory, so copy the data there");
            return false;
        }
    }
    return true;
}

static bool has_valid_shape(const WgNestCall *call, const WgLaunch *launch,
                            const WgKernelListing *kernel) {
    enum { PLAIN_SHARED_BYTES = 48 << 10 };
    WgLaunch planned;
    WgGrid grid;
    WgError ignored;
    memcpy(&planned, launch, offsetof(WgLaunch, arguments));
    return (uint64_t)launch->dynamic_shared_bytes + kernel->shared_bytes <= PLAIN_SHARED_BYTES &&
           wg_grid_plan(&grid, call->context->machine, kernel, &planned, &ignored) == WG_OK;
}

/* Says in *is_new whether one had to be prepared. */
static WgStatus take_description(struct WgNest *nest, const WgKernelListing *kernel,
                                 WgFamily *child, bool *is_new, WgError *error) {
    uint32_t at = 0;
    while (at < nest->kernel_count && nest->kernels[at].kernel != kernel) {
        at++;
    }
    if (at == nest->kernel_count) {
        WgDescriptions *all = wg_grow(nest->kernels, nest->kernel_count, sizeof *all);
        if (all == NULL) {
            return WG_OUT_OF_MEMORY(error);
        }
        nest->kernels = all;
        all[nest->kernel_count++].kernel = kernel;
    }
    child->descriptions = at;
    *is_new = nest->kernels[at].spare == 0;
    nest->kernels[at].spare -= !*is_new;
    return WG_OK;
}

static WgStatus add_child(const WgNestCall *call, const WgKernelListing *kernel,
                          const WgLaunch *launch, WgNote *stream, WgError *error) {
    WgModelDevice *device = call->device;
    WgTaskId id;
    WG_TRY(wg_kernel_task_add_child(device, call->family->task, launch, &id, error));
    WgKernelJob *job = wg_task(&device->tasks, id)->job;
    WG_TRY(wg_nest_found_family(device, id, call->family->depth + 1, &job->nest, error));
    WgFamily *child = device->nest->families[job->nest - 1];
    child->parent = stream != &call->family->tail ? call->kernel->nest : 0;
    bool is_new = false;
    WG_TRY(take_description(device->nest, kernel, child, &is_new, error));
    WG_TRY(submit(call, stream, id, is_new ? call->context->machine->nested_prepare : 0, error));
    stream->family = job->nest;
    return WG_OK;
}

static WgNestCode launch_child(const WgNestCall *call, const WgArgumentBuffer *buffer,
                               uint64_t handle) {
    const WgKernelListing *kernel = buffer->kernel;
    WgNote scratch;
    WgNote *stream = wg_nest_stream(call, handle, &scratch);
    if (kernel == NULL || stream == NULL) {
        return kernel == NULL ? WG_NEST_NO_KERNEL : WG_NEST_BAD_HANDLE;
    }
    WgLaunch launch = {.module = call->kernel->module,
                       .kernel = kernel->name,
                       .grid = buffer->grid,
                       .block = buffer->block,
                       .dynamic_shared_bytes = buffer->shared_bytes,
                       .argument_bytes = kernel->parameter_bytes};
    if (launch.argument_bytes > WG_NESTED_ARGUMENT_BYTES ||
        !has_valid_shape(call, &launch, kernel)) {
        return WG_NEST_BAD_SHAPE;
    }
    memcpy(launch.arguments, bytes_of(call, buffer), launch.argument_bytes);
    return check_arguments(call, &launch) &&
                   wg_nest_survives(call,
                                    add_child(call, kernel, &launch, stream, wg_nest_error(call)))
               ? WG_NEST_OK
               : WG_NEST_INVALID_VALUE;
}

WgNestCode wg_nested_launch(const WgNestCall *call, WgArgumentBuffer *buffer, uint64_t stream,
                            uint32_t deepest) {
    const WgNestCode code =
        call->family->depth < deepest ? launch_child(call, buffer, stream) : WG_NEST_TOO_DEEP;
    buffer->is_taken = false;
    call->device->nest->pending -= code != WG_NEST_OK;
    return code;
}

static WgStatus add_transfer(const WgNestCall *call, const WgWork *work, WgNote *stream,
                             WgError *error) {
    WgModelDevice *device = call->device;
    const WgTask parent = *wg_task(&device->tasks, call->family->task);
    WgCopyFacts facts;
    WgTaskId id;
    WG_TRY(wg_copy_task_add(device, (WgTask){.context = parent.context, .stream = parent.stream},
                            work, false, &facts, &id, error));
    const WgOperation about = {.kind = facts.kind,
                               .gpu = call->context->ledger.gpu,
                               .urgency = parent.urgency / WG_URGENCY_STEP,
                               .parent = parent.operation,
                               .bytes = facts.bytes,
                               .issued_ns = device->tasks.now_ns};
    WG_TRY(wg_journal_operation(device->record, wg_task(&device->tasks, id), about, error));
    return submit(call, stream, id, 0, error);
}

WgNestCode wg_nested_transfer(const WgNestCall *call, const WgWork *work, uint64_t stream) {
    WgNote scratch;
    WgError ignored;
    WgNote *note = wg_nest_stream(call, stream, &scratch);
    if (note == NULL) {
        return WG_NEST_BAD_HANDLE;
    }
    return wg_copy_check(call->device, work, &ignored) == WG_OK &&
                   wg_nest_survives(call, add_transfer(call, work, note, wg_nest_error(call)))
               ? WG_NEST_OK
               : WG_NEST_INVALID_VALUE;
}
