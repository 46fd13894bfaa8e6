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

static WgStatus load(WgGpuDevice *gpu, WgGpuModule *module, WgError *error) {
    const double start = wg_wall_seconds();
    WG_TRY(wg_module_load(module, gpu->card, error));
    return wg_gpu_note_call(gpu, "gsp", "module", start, error);
}

static WgStatus add_module(WgGpuDevice *gpu, const WgModuleImage *image, WgError *error) {
    WgLoadedModule *all = wg_grow(gpu->modules, gpu->module_count, sizeof *all);
    if (all == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    gpu->modules = all;
    WgLoadedModule *module = &all[gpu->module_count];
    module->image_hash = hash_image(image);
    module->context = gpu->pass.context;
    WgStatus status = wg_module_compile(&module->code, gpu->card, image, error);
    if (status == WG_OK) {
        status = load(gpu, &module->code, error);
    }
    if (status == WG_OK && gpu->probe != NULL) {
        status = wg_probe_add_module(gpu->probe, &module->code, module->context, error);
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
    } else if (gpu->pass.loads == gpu->module_count ||
               gpu->modules[gpu->pass.loads].image_hash != hash_image(image) ||
               gpu->modules[gpu->pass.loads].context != gpu->pass.context) {
        return wg_gpu_refuse_change(error);
    } else {
        WgGpuModule *used = module_in_use(gpu, gpu->pass.loads);
        WG_TRY(wg_module_unload(used, gpu->card, error));
        WG_TRY(load(gpu, used, error));
    }
    if (gpu->finished_passes == 0 && gpu->record->kernel_count == 0) {
        WG_TRY(wg_timer_suit(gpu->timer, &gpu->modules[gpu->pass.loads].code.cubin, &gpu->journal,
                             error));
    }
    *module = (WgModuleId)gpu->pass.loads++;
    return WG_OK;
}

static WgStatus check_module(const WgGpuDevice *gpu, WgModuleId module, WgError *error) {
    WG_REQUIRE(module < gpu->pass.loads, error, "there is no module %u; load it first", module);
    return WG_OK;
}

static WgStatus enter_module(const WgGpuDevice *gpu, WgModuleId module, WgError *error) {
    WG_TRY(check_module(gpu, module, error));
    return wg_gpu_enter_context(gpu, gpu->modules[module].context, error);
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

WgStatus wg_gpu_ready_kernel(const WgGpuDevice *gpu, const WgLaunch *launch, WgContextId context,
                             WgReadyKernel *ready, WgError *error) {
    WG_TRY(check_module(gpu, launch->module, error));
    const WgLoadedModule *module = &gpu->modules[launch->module];
    WG_REQUIRE(module->context == context, error,
               "its module belongs to context %u, not %u; load it in each context that uses it",
               module->context, context);
    WG_TRY(wg_module_kernel(&module->code, launch->kernel, &ready->kernel, error));
    WG_TRY(wg_launch_check(gpu->card, ready->kernel.about, launch, error));
    return wg_launch_prepare(gpu->card, ready->kernel, launch, &ready->blocks_per_sm, error);
}

WgStatus wg_gpu_count_kernel(WgGpuDevice *gpu, const WgReadyKernel *ready, const WgLaunch *launch,
                             WgError *error) {
    WgKernelRecord described = {.blocks_per_sm = ready->blocks_per_sm};
    wg_launch_fill_entry(ready->kernel.about, launch, &described);
    const size_t index = gpu->pass.launches++;
    if (gpu->finished_passes > 0) {
        const bool repeats = index < gpu->record->kernel_count &&
                             wg_launch_repeats(&gpu->record->kernels[index], &described);
        return repeats ? WG_OK : wg_gpu_refuse_change(error);
    }
    WgKernelRecord *entry = wg_record_add_kernel(gpu->record);
    if (entry == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    *entry = described;
    return gpu->probe != NULL ? wg_probe_reserve(gpu->probe, index, error) : WG_OK;
}

void wg_gpu_uncount_kernels(WgGpuDevice *gpu, size_t kept, uint64_t reserved_warps) {
    gpu->pass.launches = kept;
    if (gpu->finished_passes == 0) {
        wg_placement_drop_kernels(gpu->record, kept);
        gpu->record->reserved_warps = reserved_warps;
    }
}
