#include "gpu/driver/device.h"

#include "gpu/driver/operations.h"
#include "gpu/driver/placement.h"
#include "gpu/driver/survey.h"

#include <stdlib.h>

WgStatus wg_gpu_note_call(WgGpuDevice *gpu, const char *unit, const char *name,
                          double start_seconds, WgError *error) {
    const double end_seconds = wg_wall_seconds();
    WgActivity *activity = wg_record_add_activity(&gpu->journal.life);
    if (activity == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    wg_copy_text(activity->unit, sizeof activity->unit, unit);
    wg_copy_text(activity->name, sizeof activity->name, name);
    activity->start_ns = wg_journal_ns(&gpu->journal, start_seconds);
    activity->end_ns = wg_journal_ns(&gpu->journal, end_seconds);
    return WG_OK;
}

WgStatus wg_gpu_refuse_change(WgError *error) {
    return WG_FAIL(error, WG_FAILED,
                   "the program made other calls when it was repeated; make it the same each time, "
                   "or run it once with --functional");
}

static WgStatus set_reserve(WgDevice *device, WgReserve which, uint64_t bytes, WgError *error) {
    const WgGpuDevice *gpu = (WgGpuDevice *)device;
    WG_TRY(wg_gpu_enter(gpu, error));
    /* The driver refuses to set some limits once a kernel has used them, even to what they are. */
    size_t present = 0;
    WG_TRY(WG_CUDA(gpu->card->cuda, cuCtxGetLimit(&present, (int32_t)which), error));
    return present == bytes ? WG_OK
                            : WG_CUDA(gpu->card->cuda, cuCtxSetLimit((int32_t)which, bytes), error);
}

static WgStatus free_memory(WgDevice *device, uint64_t *bytes, WgError *error) {
    const WgGpuDevice *gpu = (WgGpuDevice *)device;
    size_t free_bytes = 0;
    size_t total = 0;
    WG_TRY(wg_gpu_enter(gpu, error));
    WG_TRY(WG_CUDA(gpu->card->cuda, cuMemGetInfo(&free_bytes, &total), error));
    *bytes = free_bytes;
    return WG_OK;
}

static WgStatus attribute(WgDevice *device, int32_t which, int32_t *value, WgError *error) {
    const WgCard *card = ((WgGpuDevice *)device)->card;
    return WG_CUDA(card->cuda, cuDeviceGetAttribute(value, which, card->device), error);
}

const WgDeviceOps wg_gpu_operations = {.allocate = wg_gpu_allocate,
                                       .release = wg_gpu_release,
                                       .copy_to_device = wg_gpu_copy_to_device,
                                       .copy_to_host = wg_gpu_copy_to_host,
                                       .load_module = wg_gpu_load_module,
                                       .launch = wg_gpu_launch,
                                       .synchronize = wg_gpu_synchronize,
                                       .allocate_host = wg_gpu_allocate_host,
                                       .map_host = wg_gpu_map_host,
                                       .fill = wg_gpu_fill,
                                       .copy_box = wg_gpu_copy_box,
                                       .find_variable = wg_gpu_find_variable,
                                       .set_reserve = set_reserve,
                                       .allocate_array = wg_gpu_allocate_array,
                                       .create_texture = wg_gpu_create_texture,
                                       .destroy_texture = wg_gpu_destroy_texture,
                                       .encode_tensor_map = wg_gpu_encode_tensor_map,
                                       .create_context = wg_gpu_create_context,
                                       .use_context = wg_gpu_use_context,
                                       .create_stream = wg_gpu_create_stream,
                                       .create_event = wg_gpu_create_event,
                                       .create_graph = wg_gpu_create_graph,
                                       .destroy = wg_gpu_destroy,
                                       .enqueue = wg_gpu_enqueue,
                                       .await = wg_gpu_await,
                                       .event_interval = wg_gpu_event_interval,
                                       .occupancy = wg_gpu_occupancy,
                                       .cluster_occupancy = wg_gpu_cluster_occupancy,
                                       .free_memory = free_memory,
                                       .attribute = attribute};

static WgStatus describe_card(WgGpuDevice *gpu, WgError *error) {
    const WgCard *card = gpu->card;
    WgRecord *record = gpu->record;
    record->source = WG_SOURCE_GPU;
    record->clock_mhz = card->info.clock_mhz;
    record->max_warps_per_sm = card->info.max_warps_per_sm;
    wg_copy_text(record->device, sizeof record->device, card->info.name);
    wg_copy_text(record->architecture, sizeof record->architecture, card->info.architecture);
    wg_copy_text(record->timer, sizeof record->timer, "none");
    WG_TRY(wg_gpu_note_call(gpu, "gsp", "context", gpu->journal.origin_seconds, error));
    return wg_driver_version(card->cuda, record->driver, error);
}

WgStatus wg_gpu_device_open(WgGpuDevice *gpu, WgCard *card, WgRecord *record, WgError *error) {
    *gpu = (WgGpuDevice){.base.ops = &wg_gpu_operations, .card = card, .record = record};
    wg_journal_open(&gpu->journal, wg_wall_seconds());
    WG_TRY(wg_card_open(card, error));
    const WgStatus status = describe_card(gpu, error);
    if (status != WG_OK) {
        wg_journal_clear(&gpu->journal);
    }
    return status == WG_OK ? WG_OK : wg_card_close(card, status, error);
}

WgStatus wg_gpu_device_survey(WgGpuDevice *gpu, WgCard *card, bool map_gpcs, WgError *error) {
    WG_TRY(wg_survey(card, map_gpcs, &gpu->record->topology, error));
    gpu->base.info = card->info;
    return WG_OK;
}

WgStatus wg_gpu_device_start_timing(WgGpuDevice *gpu, WgError *error) {
    WG_TRY(WG_CUDA(gpu->card->cuda, cuCtxSynchronize(), error));
    WG_TRY(wg_timer_forget(gpu->timer, error));
    for (size_t context = gpu->context_count + 1; context-- > 0;) {
        WG_TRY(wg_gpu_enter_context(gpu, (WgContextId)context, error));
        WG_TRY(wg_timer_prime(gpu->timer, error));
    }
    /* Even under CUPTI, since a module may yet turn the timer to events. */
    return wg_stopwatch_set(&gpu->timer->stopwatch, gpu->card->context, error);
}

WgStatus wg_gpu_device_end_pass(WgGpuDevice *gpu, WgStatus status, WgError *error) {
    WgError ignored;
    const WgStatus waited = wg_gpu_wait_for_all(gpu, status == WG_OK ? error : &ignored);
    status = wg_gpu_destroy_all(gpu, status == WG_OK ? waited : status, error);
    status = wg_gpu_release_all(gpu, status, error);
    status = WG_CUDA_AFTER(status, gpu->card->cuda, cuCtxSetCurrent(gpu->card->context), error);
    if (gpu->finished_passes++ == 0) {
        wg_placement_drop_kernels(gpu->record, gpu->pass.finished_launches);
    } else if (status == WG_OK && gpu->pass.launches != gpu->record->kernel_count) {
        return wg_gpu_refuse_change(error);
    }
    return status;
}

WgStatus wg_gpu_device_pass(WgGpuDevice *gpu, WgProgram program, WgError *error) {
    gpu->pass = (WgGpuPassState){0};
    return wg_gpu_device_end_pass(gpu, program.run(&gpu->base, program.context, error), error);
}

WgStatus wg_gpu_device_close(WgGpuDevice *gpu, WgStatus status, WgError *error) {
    for (size_t i = 0; i < gpu->module_count; i++) {
        WgCuHandle context = wg_gpu_context(gpu, gpu->modules[i].context);
        status = WG_CUDA_AFTER(status, gpu->card->cuda, cuCtxSetCurrent(context), error);
        status = wg_module_free(&gpu->modules[i].code, gpu->card, status, error);
    }
    for (size_t i = 0; i < gpu->context_count; i++) {
        status = WG_CUDA_AFTER(status, gpu->card->cuda, cuCtxDestroy(gpu->contexts[i]), error);
    }
    wg_journal_clear(&gpu->journal);
    free((void *)gpu->contexts);
    free(gpu->modules);
    free(gpu->held);
    return wg_card_close(gpu->card, status, error);
}
