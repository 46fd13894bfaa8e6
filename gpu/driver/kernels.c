#include "gpu/driver/launch.h"
#include "gpu/driver/operations.h"
#include "gpu/driver/placement.h"

#include <string.h>

static uint64_t hash_image(const WgModuleImage *image) {
    if (image->cubin != NULL) {
        return wg_hash(WG_HASH_SEED, image->cubin, image->cubin_bytes);
    }
    return image->source != NULL ? wg_hash(WG_HASH_SEED, image->source, strlen(image->source)) : 0;
}

static WgStatus add_module(WgGpuDevice *gpu, const WgModuleImage *image, WgError *error) {
    WgLoadedModule *all = wg_grow(gpu->modules, gpu->module_count, sizeof *all);
    if (all == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    gpu->modules = all;
    WgLoadedModule *module = &all[gpu->module_count];
    module->image_hash = hash_image(image);
    WgStatus status = wg_module_compile(&module->code, gpu->card, image, error);
    const double start = wg_wall_seconds();
    if (status == WG_OK) {
        status = wg_module_load(&module->code, gpu->card, error);
    }
    if (status == WG_OK) {
        status = wg_gpu_note_call(gpu, "gsp", "module", start, error);
    }
    if (status == WG_OK && gpu->probe != NULL) {
        status = wg_probe_add_module(gpu->probe, &module->code, error);
    }
    if (status != WG_OK) {
        return wg_module_free(&module->code, gpu->card, status, error);
    }
    gpu->module_count++;
    return WG_OK;
}

/* A twin stands in for its module wholly, with variables of its own. */
static WgGpuModule *module_in_use(const WgGpuDevice *gpu, size_t id) {
    WgGpuModule *twin = gpu->probe != NULL ? wg_probe_twin(gpu->probe, id) : NULL;
    return twin != NULL ? twin : &gpu->modules[id].code;
}

WgStatus wg_gpu_load_module(WgDevice *device, const WgModuleImage *image, WgModuleId *module,
                            WgError *error) {
    WgGpuDevice *gpu = (WgGpuDevice *)device;
    WG_TRY(wg_gpu_enter(gpu, error));
    if (gpu->finished_passes == 0) {
        WG_TRY(add_module(gpu, image, error));
    } else if (gpu->loads == gpu->module_count ||
               gpu->modules[gpu->loads].image_hash != hash_image(image)) {
        return wg_gpu_refuse_change(error);
    } else {
        WG_TRY(wg_module_reset(module_in_use(gpu, gpu->loads), gpu->card, error));
    }
    *module = (WgModuleId)gpu->loads++;
    return WG_OK;
}

static WgStatus enter_module(const WgGpuDevice *gpu, WgModuleId module, WgError *error) {
    WG_REQUIRE(module < gpu->loads, error, "there is no module %u; load it first", module);
    return wg_gpu_enter(gpu, error);
}

WgStatus wg_gpu_find_variable(WgDevice *device, WgModuleId module, const char *symbol,
                              WgVariable *variable, WgError *error) {
    const WgGpuDevice *gpu = (WgGpuDevice *)device;
    const WgCuda *cuda = gpu->card->cuda;
    WG_TRY(enter_module(gpu, module, error));
    WgCuHandle handle = module_in_use(gpu, module)->handle;
    size_t bytes = 0;
    WG_TRY(WG_CUDA(cuda, cuModuleGetGlobal(&variable->address, &bytes, handle, symbol), error));
    int32_t attribute = WG_CU_POINTER_ATTRIBUTE_IS_MANAGED;
    uint32_t is_managed = 0;
    void *answer = &is_managed;
    WG_TRY(WG_CUDA(cuda, cuPointerGetAttributes(1, &attribute, &answer, variable->address), error));
    variable->bytes = bytes;
    variable->managed = is_managed != 0;
    return WG_OK;
}

/* Of the untouched kernel in every pass, since a program may size its launches by it. */
WgStatus wg_gpu_occupancy(WgDevice *device, const WgLaunch *launch, uint32_t *blocks_per_sm,
                          WgError *error) {
    const WgGpuDevice *gpu = (WgGpuDevice *)device;
    WgGpuKernel kernel;
    WG_TRY(enter_module(gpu, launch->module, error));
    WG_TRY(wg_module_kernel(&gpu->modules[launch->module].code, launch->kernel, &kernel, error));
    *blocks_per_sm = 0;
    const uint64_t shared = (uint64_t)kernel.about->shared_bytes + launch->dynamic_shared_bytes;
    if (shared > device->info.max_shared_bytes_per_block ||
        wg_volume(launch->block) > device->info.max_threads_per_block) {
        return WG_OK;
    }
    return wg_launch_prepare(gpu->card, kernel, launch, blocks_per_sm, error);
}

WgStatus wg_gpu_cluster_occupancy(WgDevice *device, const WgLaunch *launch, uint32_t *clusters,
                                  WgError *error) {
    const WgGpuDevice *gpu = (WgGpuDevice *)device;
    WgGpuKernel kernel;
    uint32_t blocks_per_sm = 0;
    WG_TRY(enter_module(gpu, launch->module, error));
    WG_TRY(wg_module_kernel(&gpu->modules[launch->module].code, launch->kernel, &kernel, error));
    WG_TRY(wg_launch_prepare(gpu->card, kernel, launch, &blocks_per_sm, error));
    return wg_launch_count_clusters(gpu->card, kernel, launch, clusters, error);
}

static WgStatus submit(WgGpuDevice *gpu, WgGpuKernel kernel, WgLaunch launch, WgError *error) {
    if (gpu->probe != NULL) {
        WG_TRY(wg_probe_divert(gpu->probe, gpu->launches, &kernel, &launch, error));
    }
    WG_TRY(wg_timer_before(gpu->timer, gpu->launches, error));
    const double start = wg_wall_seconds();
    WG_TRY(wg_launch_submit(gpu->card, kernel, &launch, error));
    WG_TRY(wg_gpu_note_call(gpu, "host", "pushbuffer", start, error));
    return wg_timer_after(gpu->timer, gpu->launches, error);
}

static WgStatus launch_first(WgGpuDevice *gpu, WgGpuKernel kernel, const WgLaunch *launch,
                             const WgKernelRecord *described, WgError *error) {
    WgKernelRecord *entry = wg_record_add_kernel(gpu->record);
    if (entry == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    *entry = *described;
    const uint64_t reserved_warps = gpu->record->reserved_warps;
    WgStatus status = WG_OK;
    if (gpu->probe != NULL) {
        status = wg_probe_reserve(gpu->probe, gpu->launches, error);
    }
    if (status == WG_OK) {
        status = submit(gpu, kernel, *launch, error);
    }
    if (status != WG_OK) {
        wg_placement_drop_kernels(gpu->record, gpu->launches);
        gpu->record->reserved_warps = reserved_warps;
    }
    return status;
}

static WgStatus start_kernel(WgGpuDevice *gpu, const WgLaunch *launch, WgError *error) {
    WgGpuKernel kernel;
    WgKernelRecord entry = {0};
    WG_TRY(enter_module(gpu, launch->module, error));
    WG_TRY(wg_module_kernel(&gpu->modules[launch->module].code, launch->kernel, &kernel, error));
    WG_TRY(wg_launch_check(gpu->card, kernel.about, launch, error));
    WG_TRY(wg_launch_prepare(gpu->card, kernel, launch, &entry.blocks_per_sm, error));
    wg_launch_fill_entry(kernel.about, launch, &entry);
    if (gpu->finished_passes == 0) {
        return launch_first(gpu, kernel, launch, &entry, error);
    }
    if (gpu->launches == gpu->record->kernel_count ||
        !wg_launch_repeats(&gpu->record->kernels[gpu->launches], &entry)) {
        return wg_gpu_refuse_change(error);
    }
    return submit(gpu, kernel, *launch, error);
}

WgStatus wg_gpu_launch(WgDevice *device, const WgLaunch *launch, WgError *error) {
    WgGpuDevice *gpu = (WgGpuDevice *)device;
    const WgStatus status = start_kernel(gpu, launch, error);
    if (status != WG_OK) {
        wg_error_prefix(error, "cannot launch %s", launch->kernel);
        return status;
    }
    gpu->launches++;
    return WG_OK;
}

WgStatus wg_gpu_synchronize(WgDevice *device, WgError *error) {
    WgGpuDevice *gpu = (WgGpuDevice *)device;
    WG_TRY(wg_gpu_enter(gpu, error));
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
