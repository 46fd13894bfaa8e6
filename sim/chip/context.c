#include "sim/chip/context.h"

#include "sim/chip/device.h"
#include "sim/chip/host_pages.h"
#include "sim/chip/kernel_task.h"

#include <math.h>
#include <stdlib.h>

static WgStatus carve_partition(WgModelDevice *device, WgContext *context, uint32_t slices,
                                WgError *error) {
    const WgContext *holder = context->gpu->holder;
    WG_REQUIRE(holder == NULL || holder->run.grids == NULL, error,
               "cannot make a partition of a GPU that is running kernels; wait for them first");
    context->partition = calloc(1, sizeof *context->partition);
    if (context->partition == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    WG_TRY(wg_partition_carve(context->partition, &context->gpu->partitioning, context->machine,
                              slices, error));
    context->machine = &context->partition->machine;
    context->own_budget.capacity = (uint64_t)context->machine->chip_memory << 20;
    context->ledger.budget = &context->own_budget;
    return wg_record_region(device->record, "partition", context->id, context->partition->sms,
                            context->machine->topology.sm_count, error);
}

static WgStatus build(WgModelDevice *device, WgContext *context, const WgContextSetup *setup,
                      WgError *error) {
    static const WgSmLoops *const loops[WG_VECTORS_COUNT] = {&wg_sm_portable, &wg_sm_avx2,
                                                             &wg_sm_avx512};
    context->id = (WgContextId)device->context_count;
    context->gpu = &device->gpus[setup->gpu];
    context->machine = device->model->machine;
    context->ledger = (WgLedger){device->record, &context->gpu->budget, setup->gpu, context->id};
    context->default_stream.setup.context = context->id;
    context->channels.count = context->machine->launch_channels;
    context->chip.services = &device->services;
    context->chip.crew = device->crew;
    context->chip.loops = loops[device->vectors];
    if (setup->partition_slices != 0) {
        WG_TRY(carve_partition(device, context, setup->partition_slices, error));
    }
    WG_TRY(wg_chip_create(&context->chip, context->machine, &device->global, error));
    for (uint32_t id = 0; id < context->chip.sm_count; id++) {
        context->chip.sms[id].observer = device->tasks.observer;
    }
    wg_nvlink_init(&context->chip.crossbar.nvlink, context->machine, &device->global, setup->gpu);
    return wg_run_create(&context->run, &context->chip, &device->model->options, error);
}

WgStatus wg_context_create(WgModelDevice *device, const WgContextSetup *setup, WgError *error) {
    const uint32_t gpus = device->base.info.gpu_count;
    if (setup->gpu >= gpus) {
        return WG_FAIL_AS(error, WG_BAD_INPUT, WG_CAUSE_INVALID_VALUE,
                          "this machine has no GPU %u; it has %u, so raise nvlink.gpus", setup->gpu,
                          gpus);
    }
    WgContext **all =
        (WgContext **)wg_grow((void *)device->contexts, device->context_count, sizeof(WgContext *));
    device->contexts = all != NULL ? all : device->contexts;
    /* Its ports are aligned beyond what calloc promises. */
    WgContext *context = all != NULL ? wg_host_map(sizeof *context) : NULL;
    if (context == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    const WgStatus status = build(device, context, setup, error);
    if (status == WG_OK) {
        all[device->context_count++] = context;
    } else {
        wg_context_free(context);
    }
    return status;
}

void wg_context_free(WgContext *context) {
    for (WgDispatch *next, *at = context->run.grids; at != NULL; at = next) {
        next = at->next;
        wg_running_kernel_free(wg_running_kernel(at));
    }
    wg_run_free(&context->run);
    wg_chip_free(&context->chip);
    free(context->partition);
    wg_host_unmap(context, sizeof *context);
}

static bool has_turn(const WgContext *context) {
    return context->partition != NULL || context->gpu->holder == context;
}

static bool can_run(const WgContext *context) {
    return context->run.grids != NULL && context->run.next_event != UINT64_MAX;
}

double wg_context_ns(const WgContext *context, uint64_t cycle) {
    return context->anchor_ns +
           (double)(int64_t)(cycle - context->anchor_cycle) * 1000 / context->chip.clock_mhz;
}

uint64_t wg_context_cycle(const WgContext *context, double ns) {
    const double since_ns = has_turn(context) ? WG_MAX(ns - context->anchor_ns, 0) : 0;
    return context->anchor_cycle + (uint64_t)ceil(since_ns * context->chip.clock_mhz / 1000);
}

/* %globaltimer reads the device's clock. */
static void set_timers(const WgContext *context) {
    for (WgDispatch *at = context->run.grids; at != NULL; at = at->next) {
        wg_running_kernel(at)->grid.environment.clock_mhz = context->chip.clock_mhz;
        wg_running_kernel(at)->grid.environment.timer_at_cycle_0 =
            (uint64_t)llround(wg_context_ns(context, 0));
    }
}

static WgStatus begin_turn(WgModelDevice *device, WgContext *context, double ns, WgError *error) {
    WgGpu *gpu = context->gpu;
    gpu->holder = context;
    gpu->turn_start_ns = context->anchor_ns = ns;
    gpu->slice = WG_NONE;
    bool is_shared = false;
    for (size_t i = 0; i < device->context_count; i++) {
        is_shared |= device->contexts[i] != context && device->contexts[i]->gpu == gpu;
    }
    if (!is_shared || device->record->slice_count == WG_MAX_RECORDED_OPERATIONS) {
        return WG_OK;
    }
    WgTimeSlice *slice = wg_record_add_slice(device->record);
    if (slice == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    *slice = (WgTimeSlice){context->ledger.gpu, context->id, ns, ns};
    gpu->slice = (uint32_t)device->record->slice_count - 1;
    return WG_OK;
}

void wg_context_vacate_others(const WgModelDevice *device, const WgContext *context) {
    for (size_t i = 0; i < device->context_count; i++) {
        WgContext *other = device->contexts[i];
        if (other != context && other->run.grids == NULL) {
            wg_chip_vacate(&other->chip);
        }
    }
}

WgStatus wg_context_admit(WgModelDevice *device, WgContext *context, WgDispatch *dispatch,
                          WgError *error) {
    const double now_ns = device->tasks.now_ns;
    if (context->run.grids == NULL) {
        wg_chip_set_clock(&context->chip, dispatch->grid->decoded);
        context->anchor_cycle = context->chip.cycle;
        context->anchor_ns = now_ns;
        if (context->partition == NULL && (has_turn(context) || context->gpu->holder == NULL)) {
            WG_TRY(begin_turn(device, context, now_ns, error));
        }
    }
    wg_run_admit(&context->run, dispatch, wg_context_cycle(context, now_ns));
    set_timers(context);
    return WG_OK;
}

double wg_context_next_ns(const WgContext *context) {
    return has_turn(context) && can_run(context)
               ? wg_context_ns(context, wg_run_epoch_end(&context->run))
               : INFINITY;
}

void wg_context_note_turn(WgModelDevice *device, const WgContext *context) {
    if (context->gpu->holder == context && context->gpu->slice != WG_NONE) {
        WgTimeSlice *slice = &device->record->slices[context->gpu->slice];
        slice->end_ns = WG_MAX(slice->end_ns, device->tasks.now_ns);
    }
}

static bool waits_for(const WgContext *context, const WgGpu *gpu) {
    return context->gpu == gpu && !has_turn(context) && can_run(context);
}

bool wg_context_is_contested(const WgModelDevice *device, const WgContext *context) {
    bool is_contested = false;
    for (size_t i = 0; context->gpu->holder == context && i < device->context_count; i++) {
        is_contested |= waits_for(device->contexts[i], context->gpu);
    }
    return is_contested;
}

double wg_context_turn_ns(const WgModelDevice *device, const WgContext *context) {
    const WgContext *holder = context->gpu->holder;
    if (!waits_for(context, context->gpu)) {
        return INFINITY;
    }
    const size_t count = device->context_count;
    for (size_t i = (holder->id + 1) % count; i != context->id; i = (i + 1) % count) {
        if (waits_for(device->contexts[i], context->gpu)) {
            return INFINITY;
        }
    }
    const double slice_ns = can_run(holder) ? 1000 * context->machine->context_slice : 0;
    return WG_MAX(device->tasks.now_ns, context->gpu->turn_start_ns + slice_ns);
}

WgStatus wg_context_take_turn(WgModelDevice *device, WgContext *context, WgError *error) {
    WgContext *holder = context->gpu->holder;
    const double now_ns = device->tasks.now_ns;
    if (can_run(holder)) {
        wg_context_note_turn(device, holder);
    }
    holder->anchor_cycle = wg_context_cycle(holder, now_ns);
    WG_TRY(begin_turn(device, context, now_ns + 1000 * context->machine->context_switch, error));
    set_timers(context);
    return wg_kernels_admit_late(device, holder, error);
}
