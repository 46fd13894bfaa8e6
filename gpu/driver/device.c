#include "gpu/driver/device.h"

#include "gpu/driver/launch.h"
#include "gpu/driver/survey.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Notes a call of the first pass that began at `start_seconds` and has just returned. */
static WgStatus note_call(WgGpuDevice *gpu, const char *unit, const char *name,
                          double start_seconds, WgError *error) {
    const double end_seconds = wg_wall_seconds();
    if (gpu->finished_passes > 0) {
        return WG_OK;
    }
    WgActivity *activity = wg_record_add_activity(gpu->record);
    if (activity == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    wg_copy_text(activity->unit, sizeof activity->unit, unit);
    wg_copy_text(activity->name, sizeof activity->name, name);
    activity->start_ns = (start_seconds - gpu->origin_seconds) * 1e9;
    activity->end_ns = (end_seconds - gpu->origin_seconds) * 1e9;
    return WG_OK;
}

static WgStatus refuse_change(WgError *error) {
    return WG_FAIL(error, WG_FAILED,
                   "the program made other calls when it was repeated; make it the same each time, "
                   "or run it once with --functional");
}

static WgStatus allocate(WgDevice *device, uint64_t bytes, WgAddress *address, WgError *error) {
    WgGpuDevice *gpu = (WgGpuDevice *)device;
    if (*address != 0) {
        return WG_FAIL(error, WG_BAD_INPUT,
                       "a real GPU chooses its own addresses; replay a capture on the model");
    }
    if (bytes == 0) {
        return WG_FAIL(error, WG_BAD_INPUT, "cannot allocate 0 bytes; ask for at least 1");
    }
    WgAddress *all = wg_grow(gpu->allocations, gpu->allocation_count, sizeof *all);
    if (all == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    gpu->allocations = all;
    const double start = wg_wall_seconds();
    WG_TRY(WG_CUDA(gpu->card->cuda, cuMemAlloc(address, bytes), error));
    all[gpu->allocation_count++] = *address;
    return note_call(gpu, "gsp", "allocate", start, error);
}

static WgStatus release(WgDevice *device, WgAddress address, WgError *error) {
    WgGpuDevice *gpu = (WgGpuDevice *)device;
    for (size_t i = 0; i < gpu->allocation_count; i++) {
        if (gpu->allocations[i] == address) {
            gpu->allocations[i] = gpu->allocations[--gpu->allocation_count];
            const double start = wg_wall_seconds();
            WG_TRY(WG_CUDA(gpu->card->cuda, cuMemFree(address), error));
            return note_call(gpu, "gsp", "release", start, error);
        }
    }
    return WG_FAIL(error, WG_BAD_INPUT,
                   "no allocation starts at 0x%" PRIx64 "; release each one once", address);
}

static WgStatus copy_to_device(WgDevice *device, WgAddress to, const void *from, uint64_t bytes,
                               WgError *error) {
    WgGpuDevice *gpu = (WgGpuDevice *)device;
    const double start = wg_wall_seconds();
    WG_TRY(WG_CUDA(gpu->card->cuda, cuMemcpyHtoD(to, from, bytes), error));
    return note_call(gpu, "copy_engine", "to_device", start, error);
}

static WgStatus synchronize(WgDevice *device, WgError *error) {
    WgGpuDevice *gpu = (WgGpuDevice *)device;
    const WgStatus status = WG_CUDA(gpu->card->cuda, cuStreamSynchronize(NULL), error);
    if (status == WG_OK) {
        gpu->finished_launches = gpu->launches;
    } else if (gpu->launches > gpu->finished_launches) {
        const bool only_one = gpu->launches == gpu->finished_launches + 1;
        wg_error_prefix(error, "%s%s", gpu->record->kernels[gpu->launches - 1].name,
                        only_one ? "" : ", or a kernel before it");
    }
    return status;
}

/* Waiting first keeps the kernels' time and faults apart from the copy's. */
static WgStatus copy_to_host(WgDevice *device, void *to, WgAddress from, uint64_t bytes,
                             WgError *error) {
    WgGpuDevice *gpu = (WgGpuDevice *)device;
    WG_TRY(synchronize(device, error));
    const double start = wg_wall_seconds();
    WG_TRY(WG_CUDA(gpu->card->cuda, cuMemcpyDtoH(to, from, bytes), error));
    return note_call(gpu, "copy_engine", "to_host", start, error);
}

static uint64_t hash_source(const WgModuleImage *image) {
    return image->source != NULL ? wg_hash(WG_HASH_SEED, image->source, strlen(image->source)) : 0;
}

static WgStatus add_module(WgGpuDevice *gpu, const WgModuleImage *image, WgError *error) {
    WgLoadedModule *all = wg_grow(gpu->modules, gpu->module_count, sizeof *all);
    if (all == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    gpu->modules = all;
    WgLoadedModule *module = &all[gpu->module_count];
    module->source_hash = hash_source(image);
    WgStatus status = wg_module_compile(&module->code, gpu->card, image, error);
    const double start = wg_wall_seconds();
    if (status == WG_OK) {
        status = wg_module_load(&module->code, gpu->card, error);
    }
    if (status != WG_OK) {
        return wg_module_free(&module->code, gpu->card, status, error);
    }
    gpu->module_count++;
    return note_call(gpu, "gsp", "module", start, error);
}

static WgStatus load_module(WgDevice *device, const WgModuleImage *image, WgModuleId *module,
                            WgError *error) {
    WgGpuDevice *gpu = (WgGpuDevice *)device;
    if (gpu->finished_passes == 0) {
        WG_TRY(add_module(gpu, image, error));
    } else if (gpu->loads == gpu->module_count ||
               gpu->modules[gpu->loads].source_hash != hash_source(image)) {
        return refuse_change(error);
    }
    *module = (WgModuleId)gpu->loads++;
    return WG_OK;
}

static bool same_size(WgDim3 a, WgDim3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static WgStatus check_repeat(const WgGpuDevice *gpu, const WgCubinKernel *kernel,
                             const WgLaunch *launch, WgError *error) {
    if (gpu->launches == gpu->record->kernel_count) {
        return refuse_change(error);
    }
    const WgKernelRecord *first = &gpu->record->kernels[gpu->launches];
    if (first->code_hash != kernel->code_hash || !same_size(first->grid, launch->grid) ||
        !same_size(first->block, launch->block)) {
        return refuse_change(error);
    }
    return WG_OK;
}

static WgStatus add_kernel(WgGpuDevice *gpu, const WgCubinKernel *kernel, const WgLaunch *launch,
                           uint32_t blocks_per_sm, WgError *error) {
    WgKernelRecord *entry = wg_record_add_kernel(gpu->record);
    if (entry == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    wg_kernel_describe(entry, launch);
    if (wg_volume(launch->cluster) == 0) {
        entry->cluster = kernel->cluster;
    }
    entry->code_hash = kernel->code_hash;
    entry->registers = kernel->registers;
    entry->shared_bytes = kernel->shared_bytes + launch->dynamic_shared_bytes;
    entry->blocks_per_sm = blocks_per_sm;
    return WG_OK;
}

static WgStatus launch_first(WgGpuDevice *gpu, WgGpuKernel kernel, const WgLaunch *launch,
                             uint32_t blocks_per_sm, WgError *error) {
    const double start = wg_wall_seconds();
    WG_TRY(wg_launch_submit(gpu->card, kernel, launch, error));
    WG_TRY(note_call(gpu, "host", "pushbuffer", start, error));
    return add_kernel(gpu, kernel.about, launch, blocks_per_sm, error);
}

static WgStatus launch_again(WgGpuDevice *gpu, WgGpuKernel kernel, WgLaunch launch,
                             WgError *error) {
    WG_TRY(check_repeat(gpu, kernel.about, &launch, error));
    if (gpu->probe != NULL) {
        WG_TRY(wg_probe_divert(gpu->probe, gpu->launches, &kernel, &launch, error));
    }
    WG_TRY(wg_timer_before(gpu->timer, gpu->launches, error));
    WG_TRY(wg_launch_submit(gpu->card, kernel, &launch, error));
    return wg_timer_after(gpu->timer, gpu->launches, error);
}

static WgStatus start_kernel(WgGpuDevice *gpu, const WgLaunch *launch, WgError *error) {
    if (launch->module >= gpu->loads) {
        return WG_FAIL(error, WG_BAD_INPUT, "there is no module %u; load it first", launch->module);
    }
    WgGpuKernel kernel;
    uint32_t blocks_per_sm = 0;
    WG_TRY(wg_module_kernel(&gpu->modules[launch->module].code, launch->kernel, &kernel, error));
    WG_TRY(wg_launch_check(gpu->card, kernel.about, launch, error));
    WG_TRY(wg_launch_prepare(gpu->card, kernel, launch, &blocks_per_sm, error));
    return gpu->finished_passes == 0 ? launch_first(gpu, kernel, launch, blocks_per_sm, error)
                                     : launch_again(gpu, kernel, *launch, error);
}

static WgStatus launch_kernel(WgDevice *device, const WgLaunch *launch, WgError *error) {
    WgGpuDevice *gpu = (WgGpuDevice *)device;
    const WgStatus status = start_kernel(gpu, launch, error);
    if (status != WG_OK) {
        wg_error_prefix(error, "cannot launch %s", launch->kernel);
        return status;
    }
    gpu->launches++;
    return WG_OK;
}

static const WgDeviceOps operations = {.allocate = allocate,
                                       .release = release,
                                       .copy_to_device = copy_to_device,
                                       .copy_to_host = copy_to_host,
                                       .load_module = load_module,
                                       .launch = launch_kernel,
                                       .synchronize = synchronize};

static WgStatus describe_card(WgGpuDevice *gpu, WgCard *card, bool map_gpcs, WgError *error) {
    WgRecord *record = gpu->record;
    record->source = WG_SOURCE_GPU;
    record->clock_mhz = card->info.clock_mhz;
    record->max_warps_per_sm = card->info.max_warps_per_sm;
    wg_copy_text(record->device, sizeof record->device, card->info.name);
    wg_copy_text(record->architecture, sizeof record->architecture, card->info.architecture);
    wg_copy_text(record->timer, sizeof record->timer, "none");
    WG_TRY(note_call(gpu, "gsp", "context", gpu->origin_seconds, error));
    WG_TRY(wg_driver_version(card->cuda, record->driver, error));
    WG_TRY(wg_survey(card, map_gpcs, &record->topology, error));
    gpu->base.info = card->info;
    return WG_OK;
}

WgStatus wg_gpu_device_open(WgGpuDevice *gpu, WgCard *card, bool map_gpcs, WgRecord *record,
                            WgError *error) {
    *gpu = (WgGpuDevice){.base.ops = &operations,
                         .card = card,
                         .record = record,
                         .origin_seconds = wg_wall_seconds()};
    WG_TRY(wg_card_open(card, error));
    const WgStatus status = describe_card(gpu, card, map_gpcs, error);
    return status == WG_OK ? WG_OK : wg_card_close(card, status, error);
}

WgStatus wg_gpu_device_pass(WgGpuDevice *gpu, WgProgram program, WgError *error) {
    gpu->loads = gpu->launches = gpu->finished_launches = 0;
    WgStatus status = program.run(&gpu->base, program.context, error);
    if (status == WG_OK) {
        status = synchronize(&gpu->base, error);
    }
    while (gpu->allocation_count > 0) {
        const WgAddress address = gpu->allocations[--gpu->allocation_count];
        status = WG_CUDA_AFTER(status, gpu->card->cuda, cuMemFree(address), error);
    }
    if (gpu->finished_passes++ == 0) {
        gpu->record->kernel_count = gpu->finished_launches;
    } else if (status == WG_OK && gpu->launches != gpu->record->kernel_count) {
        return refuse_change(error);
    }
    return status;
}

WgStatus wg_gpu_device_close(WgGpuDevice *gpu, WgStatus status, WgError *error) {
    for (size_t i = 0; i < gpu->module_count; i++) {
        status = wg_module_free(&gpu->modules[i].code, gpu->card, status, error);
    }
    free(gpu->modules);
    free(gpu->allocations);
    return wg_card_close(gpu->card, status, error);
}
