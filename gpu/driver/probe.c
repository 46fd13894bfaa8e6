#include "gpu/driver/probe.h"

#include "gpu/driver/launch.h"
#include "gpu/driver/placement.h"

#include <stdlib.h>

/* A sample's start time wraps after 2^32 ns. */
#define LONGEST_PLACED_NS 4e9

static size_t buffer_bytes(const WgProbe *probe) {
    return (probe->first_sample[probe->record->kernel_count] + 1) * sizeof(WgProbeSample);
}

WgStatus wg_probe_open(WgProbe *probe, const WgCard *card, WgRecord *record, WgError *error) {
    *probe = (WgProbe){.card = card, .record = record};
    probe->first_sample = calloc(record->kernel_count + 1, sizeof *probe->first_sample);
    if (probe->first_sample == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < record->kernel_count; i++) {
        WgKernelRecord *kernel = &record->kernels[i];
        if (kernel->slowest_ns > LONGEST_PLACED_NS) {
            wg_placement_drop(kernel, "the probe cannot follow a kernel of more than 4 s");
        } else {
            WG_TRY(wg_record_reserve_placement(record, i, error));
        }
        probe->first_sample[i + 1] =
            probe->first_sample[i] + (size_t)kernel->placed_blocks * kernel->warps_per_block;
    }
    return WG_CUDA(card->cuda, cuMemAlloc(&probe->samples, buffer_bytes(probe)), error);
}

WgStatus wg_probe_add_module(WgProbe *probe, const WgGpuModule *untouched, WgError *error) {
    WgGpuModule *modules = wg_grow(probe->modules, probe->module_count, sizeof *modules);
    if (modules == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    probe->modules = modules;
    WgGpuModule *twin = &modules[probe->module_count++];
    WG_TRY(wg_probe_ptx(untouched->ptx.data, &untouched->cubin, &twin->ptx, error));
    WG_TRY(wg_module_assemble(twin, probe->card, error));
    return wg_module_load(twin, probe->card, error);
}

WgStatus wg_probe_clear(const WgProbe *probe, WgError *error) {
    return WG_CUDA(probe->card->cuda, cuMemsetD8(probe->samples, 0, buffer_bytes(probe)), error);
}

/* A twin that came out with fewer registers gets just too much shared memory for one more block. */
static WgStatus match_occupancy(const WgCard *card, WgGpuKernel twin, WgLaunch *launch,
                                uint32_t wanted, bool *matched, WgError *error) {
    uint32_t blocks = 0;
    WG_TRY(wg_launch_prepare(card, twin, launch, &blocks, error));
    if (blocks > wanted) {
        launch->dynamic_shared_bytes = card->info.shared_bytes_per_sm / (wanted + 1) + 1 -
                                       card->info.reserved_shared_bytes_per_block -
                                       twin.about->shared_bytes;
        WG_TRY(wg_launch_prepare(card, twin, launch, &blocks, error));
    }
    *matched = blocks == wanted;
    return WG_OK;
}

WgStatus wg_probe_divert(const WgProbe *probe, size_t index, WgGpuKernel *kernel, WgLaunch *launch,
                         WgError *error) {
    WgKernelRecord *entry = &probe->record->kernels[index];
    if (entry->placed_blocks == 0) {
        return WG_OK;
    }
    WgLaunch probed = *launch;
    wg_push_address(&probed, probe->samples + probe->first_sample[index] * sizeof(WgProbeSample));
    wg_push_u32(&probed, entry->placed_blocks * entry->warps_per_block);
    wg_push_u32(&probed, entry->warps_per_block);
    if (probed.argument_bytes > WG_MAX_ARGUMENT_BYTES) {
        wg_placement_drop(entry, "the kernel's arguments leave no room for the probe's");
        return WG_OK;
    }
    WgGpuKernel twin;
    bool matched = false;
    WG_TRY(wg_module_kernel(&probe->modules[launch->module], launch->kernel, &twin, error));
    WG_TRY(match_occupancy(probe->card, twin, &probed, entry->blocks_per_sm, &matched, error));
    if (!matched) {
        wg_placement_drop(entry, "the probe would change how many blocks fit an SM");
        return WG_OK;
    }
    *kernel = twin;
    *launch = probed;
    return WG_OK;
}

WgStatus wg_probe_read(const WgProbe *probe, const double *durations_ns, WgError *error) {
    WgProbeSample *samples = malloc(buffer_bytes(probe));
    if (samples == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    const WgStatus status = WG_CUDA(
        probe->card->cuda, cuMemcpyDtoH(samples, probe->samples, buffer_bytes(probe)), error);
    for (size_t i = 0; status == WG_OK && i < probe->record->kernel_count; i++) {
        WgKernelRecord *kernel = &probe->record->kernels[i];
        if (kernel->placed_blocks != 0) {
            kernel->probed_duration_ns = durations_ns[i];
            wg_placement_fill(kernel, samples + probe->first_sample[i]);
        }
    }
    free(samples);
    return status;
}

WgStatus wg_probe_close(WgProbe *probe, WgStatus status, WgError *error) {
    if (probe->samples != 0) {
        status = WG_CUDA_AFTER(status, probe->card->cuda, cuMemFree(probe->samples), error);
    }
    for (size_t i = 0; i < probe->module_count; i++) {
        status = wg_module_free(&probe->modules[i], probe->card, status, error);
    }
    free(probe->modules);
    free(probe->first_sample);
    *probe = (WgProbe){0};
    return status;
}
