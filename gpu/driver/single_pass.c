#include "gpu/driver/single_pass.h"

#include "gpu/driver/device.h"
#include "gpu/driver/placement.h"
#include "gpu/driver/tree.h"

#include <stdlib.h>

typedef struct {
    WgGpuDevice gpu;
    WgDeviceOps operations;
    WgCuda cuda;
    WgCupti cupti;
    WgCard card;
    WgTimer timer;
    WgProbe probe;
} Pass;

static WgStatus take_durations(WgGpuDevice *gpu, double *durations_ns, WgError *error) {
    WgRecord *record = gpu->record;
    WG_TRY(wg_timer_collect(gpu->timer, &gpu->journal, durations_ns, error));
    for (size_t i = 0; i < record->kernel_count; i++) {
        wg_timer_summarise(&record->kernels[i], &durations_ns[i], 1, record->clock_mhz);
    }
    record->repeats = 1;
    wg_copy_text(record->timer, sizeof record->timer, wg_timer_name(gpu->timer));
    return gpu->probe != NULL ? wg_probe_read(gpu->probe, durations_ns, error) : WG_OK;
}

static WgStatus complete_record(WgGpuDevice *gpu, WgError *error) {
    double *durations_ns = calloc(gpu->record->kernel_count + 1, sizeof *durations_ns);
    if (durations_ns == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    const WgStatus status = take_durations(gpu, durations_ns, error);
    free(durations_ns);
    return status;
}

static WgStatus release(Pass *pass, WgStatus status, WgError *error) {
    if (pass->gpu.probe != NULL) {
        status = wg_probe_close(&pass->probe, status, error);
    }
    if (pass->gpu.timer != NULL) {
        status = wg_timer_stop(&pass->timer, status, error);
    }
    status = wg_gpu_device_close(&pass->gpu, status, error);
    free(pass);
    return status;
}

static WgStatus close_pass(WgDevice *device, WgStatus status, WgError *error) {
    Pass *pass = (Pass *)device;
    status = wg_gpu_device_end_pass(&pass->gpu, status, error);
    if (status == WG_OK && pass->gpu.timer != NULL) {
        status = complete_record(&pass->gpu, error);
    }
    if (status != WG_OK) {
        wg_placement_drop_all(pass->gpu.record, "the run failed");
    }
    WgRecord *record = pass->gpu.record;
    pass->gpu.journal.is_timed &= status == WG_OK;
    wg_journal_hand_over(&pass->gpu.journal, record);
    if (status == WG_OK) {
        status = wg_record_adopt_trees(record, &pass->probe.trees, record->kernel_count, error);
    }
    return release(pass, status, error);
}

/* The survey runs under the timer, which sets itself up during its first launches. */
static WgStatus set_up(Pass *pass, const WgCupti *cupti, WgGpuPass kind, WgError *error) {
    WgGpuDevice *gpu = &pass->gpu;
    if (kind == WG_PASS_PLAIN) {
        return wg_gpu_device_survey(gpu, &pass->card, false, error);
    }
    if (cupti != NULL) {
        pass->cupti = *cupti;
    }
    gpu->timer = &pass->timer;
    wg_timer_start(gpu->timer, &pass->cuda, cupti != NULL ? &pass->cupti : NULL);
    if (kind == WG_PASS_PROBED) {
        gpu->probe = &pass->probe;
        WG_TRY(wg_probe_open(gpu->probe, &pass->card, gpu->record, error));
        WG_TRY(wg_probe_clear(gpu->probe, error));
    }
    WG_TRY(wg_gpu_device_survey(gpu, &pass->card, true, error));
    return wg_gpu_device_start_timing(gpu, error);
}

WgStatus wg_single_pass_open(const WgCuda *cuda, const WgCupti *cupti, WgGpuPass pass,
                             WgRecord *record, WgDevice **device, WgError *error) {
    Pass *opened = calloc(1, sizeof *opened);
    if (opened == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    opened->cuda = *cuda;
    WgStatus status = wg_card_query(&opened->card, &opened->cuda, error);
    if (status == WG_OK) {
        status = wg_gpu_device_open(&opened->gpu, &opened->card, record, error);
    }
    if (status != WG_OK) {
        free(opened);
        return status;
    }
    status = set_up(opened, cupti, pass, error);
    if (status != WG_OK) {
        return release(opened, status, error);
    }
    opened->operations = wg_gpu_operations;
    opened->operations.close = close_pass;
    opened->gpu.base.ops = &opened->operations;
    *device = &opened->gpu.base;
    return WG_OK;
}
