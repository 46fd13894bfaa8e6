#include "gpu/driver/probe.h"

#include "gpu/driver/launch.h"
#include "gpu/driver/placement.h"
#include "gpu/driver/tree.h"

#include <stdlib.h>
#include <string.h>

/* A sample's start time wraps after 2^32 ns. */
#define LONGEST_PLACED_NS 4e9
#define TOO_LONG "the probe cannot follow a kernel of more than 4 s"

static size_t bytes_for(size_t samples) {
    return (samples + 1) * sizeof(WgProbeSample);
}

static WgStatus set_first_sample(WgProbe *probe, size_t index, size_t sample, WgError *error) {
    size_t *all = wg_grow(probe->first_sample, index, sizeof *all);
    if (all == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    probe->first_sample = all;
    all[index] = sample;
    return WG_OK;
}

WgStatus wg_probe_open(WgProbe *probe, const WgCard *card, WgRecord *record, WgError *error) {
    *probe = (WgProbe){.card = card, .record = record, .capacity = WG_MAX_RECORDED_WARPS};
    WG_TRY(set_first_sample(probe, 0, 0, error));
    for (size_t i = 0; i < record->kernel_count; i++) {
        WG_TRY(wg_probe_reserve(probe, i, error));
    }
    if (record->kernel_count > 0) {
        probe->capacity = probe->first_sample[record->kernel_count];
    }
    return WG_CUDA(card->cuda, cuMemAlloc(&probe->samples, bytes_for(probe->capacity)), error);
}

WgStatus wg_probe_reserve(WgProbe *probe, size_t index, WgError *error) {
    WgKernelRecord *kernel = &probe->record->kernels[index];
    const size_t first = probe->first_sample[index];
    if (kernel->slowest_ns > LONGEST_PLACED_NS) {
        wg_placement_drop(kernel, TOO_LONG);
    } else {
        WG_TRY(wg_record_reserve_placement(probe->record, index, error));
    }
    return set_first_sample(probe, index + 1,
                            first + (size_t)kernel->placed_blocks * kernel->warps_per_block, error);
}

static WgStatus make_twin(const WgCard *card, const WgGpuModule *untouched, WgTwin *twin,
                          WgError *error) {
    twin->follows_trees = wg_ptx_launches_kernels(untouched->ptx.data);
    twin->row_offset = wg_tree_argument_offset(&untouched->cubin);
    twin->untouched = untouched->cubin;
    WG_TRY((twin->follows_trees ? wg_tree_ptx : wg_probe_ptx)(
        untouched->ptx.data, &untouched->cubin, &twin->code.ptx, error));
    WG_TRY(wg_module_assemble(&twin->code, card, error));
    return wg_module_load(&twin->code, card, error);
}

static const char *find_obstacle(const WgGpuModule *module, WgContextId context) {
    if (module->ptx.data == NULL) {
        return "its code came without PTX, which the probe is added to; compile it with -arch, "
               "which keeps the PTX";
    }
    if (context != 0) {
        return "the probe's samples are out of a second context's reach";
    }
    return wg_ptx_launches_kernels(module->ptx.data)
               ? wg_tree_obstacle(module->ptx.data, &module->cubin)
               : NULL;
}

WgStatus wg_probe_add_module(WgProbe *probe, const WgGpuModule *untouched, WgContextId context,
                             WgError *error) {
    WgTwin *twins = wg_grow(probe->twins, probe->twin_count, sizeof *twins);
    if (twins == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    probe->twins = twins;
    WgTwin *twin = &twins[probe->twin_count++];
    WgError failure;
    const char *obstacle = find_obstacle(untouched, context);
    if (obstacle != NULL) {
        wg_copy_text(twin->absence, sizeof twin->absence, obstacle);
    } else if (make_twin(probe->card, untouched, twin, &failure) != WG_OK) {
        wg_error_prefix(&failure, "the probe could not be added");
        wg_copy_text(twin->absence, sizeof twin->absence, failure.message);
    }
    return WG_OK;
}

WgGpuModule *wg_probe_twin(const WgProbe *probe, size_t module) {
    return probe->twins[module].absence[0] == '\0' ? &probe->twins[module].code : NULL;
}

WgStatus wg_probe_clear(const WgProbe *probe, WgError *error) {
    return WG_CUDA(probe->card->cuda, cuMemsetD8(probe->samples, 0, bytes_for(probe->capacity)),
                   error);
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

static WgStatus divert_to_tree(const WgProbe *probe, size_t index, WgGpuKernel *kernel,
                               WgLaunch *launch, WgError *error) {
    const WgTwin *twin = &probe->twins[launch->module];
    const bool has_row = index < WG_FIRST_CHILD_ROW - WG_FIRST_HOST_ROW;
    uint32_t blocks_per_sm = 0;
    wg_placement_drop(&probe->record->kernels[index],
                      "its module launches kernels, so the probe followed grids and not blocks");
    WG_TRY(wg_module_kernel(&twin->code, launch->kernel, kernel, error));
    memset(launch->arguments + launch->argument_bytes, 0,
           twin->row_offset - launch->argument_bytes);
    launch->argument_bytes = twin->row_offset;
    wg_push_u32(launch, has_row ? WG_FIRST_HOST_ROW + (uint32_t)index : WG_SPARE_ROW);
    return wg_launch_prepare(probe->card, *kernel, launch, &blocks_per_sm, error);
}

WgStatus wg_probe_divert(const WgProbe *probe, size_t index, WgGpuKernel *kernel, WgLaunch *launch,
                         WgError *error) {
    WgKernelRecord *entry = &probe->record->kernels[index];
    const WgGpuModule *twin = wg_probe_twin(probe, launch->module);
    if (twin == NULL) {
        wg_placement_drop(entry, probe->twins[launch->module].absence);
        return WG_OK;
    }
    if (probe->twins[launch->module].follows_trees) {
        return divert_to_tree(probe, index, kernel, launch, error);
    }
    const bool has_probe = wg_probe_fits(kernel->about);
    bool matched = false;
    WG_TRY(wg_module_kernel(twin, launch->kernel, kernel, error));
    WG_TRY(match_occupancy(probe->card, *kernel, launch, entry->blocks_per_sm, &matched, error));
    if (!has_probe) {
        wg_placement_drop(entry, "the kernel's arguments leave no room for the probe's");
        return WG_OK;
    }
    if (!matched) {
        wg_placement_drop(entry, "the probe would change how many blocks fit an SM");
    }
    wg_push_address(launch, probe->samples + probe->first_sample[index] * sizeof(WgProbeSample));
    wg_push_u32(launch, entry->placed_blocks * entry->warps_per_block);
    wg_push_u32(launch, entry->warps_per_block);
    return WG_OK;
}

static WgStatus read_trees(WgProbe *probe, const WgTwin *twin, WgError *error) {
    const WgCuda *cuda = probe->card->cuda;
    WgAddress log = 0;
    size_t bytes = 0;
    WG_TRY(WG_CUDA(cuda, cuModuleGetGlobal(&log, &bytes, twin->code.handle, WG_TREE_LOG), error));
    WgTreeRow *rows = calloc(WG_TREE_ROWS, sizeof *rows);
    if (rows == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    WgStatus status =
        WG_CUDA(cuda, cuMemcpyDtoH(rows, log, WG_MIN(bytes, WG_TREE_ROWS * sizeof *rows)), error);
    if (status == WG_OK) {
        status = wg_trees_add_log(&probe->trees, rows, &twin->untouched, error);
    }
    free(rows);
    return status;
}

WgStatus wg_probe_read(WgProbe *probe, const double *durations_ns, WgError *error) {
    wg_record_free(&probe->trees);
    for (size_t i = 0; i < probe->twin_count; i++) {
        if (probe->twins[i].follows_trees && wg_probe_twin(probe, i) != NULL) {
            WG_TRY(read_trees(probe, &probe->twins[i], error));
        }
    }
    const size_t bytes = bytes_for(probe->first_sample[probe->record->kernel_count]);
    WgProbeSample *samples = malloc(bytes);
    if (samples == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    const WgStatus status =
        WG_CUDA(probe->card->cuda, cuMemcpyDtoH(samples, probe->samples, bytes), error);
    for (size_t i = 0; status == WG_OK && i < probe->record->kernel_count; i++) {
        WgKernelRecord *kernel = &probe->record->kernels[i];
        if (kernel->placed_blocks != 0 && durations_ns[i] > LONGEST_PLACED_NS) {
            wg_placement_drop(kernel, TOO_LONG);
        } else if (kernel->placed_blocks != 0) {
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
    for (size_t i = 0; i < probe->twin_count; i++) {
        status = wg_module_free(&probe->twins[i].code, probe->card, status, error);
    }
    wg_record_free(&probe->trees);
    free(probe->twins);
    free(probe->first_sample);
    *probe = (WgProbe){0};
    return status;
}
