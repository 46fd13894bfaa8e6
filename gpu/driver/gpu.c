#include "gpu/driver/gpu.h"

#include "gpu/driver/measure.h"

WgStatus wg_gpu_run(const WgGpuOptions *options, WgProgram program, WgRecord *record,
                    WgError *error) {
    WgCuda cuda;
    WgCupti cupti;
    WG_TRY(wg_cuda_load(&cuda, error));
    const bool has_cupti =
        !options->functional && !options->event_timer && wg_cupti_load(&cupti, error) == WG_OK;
    return wg_measure(&cuda, has_cupti ? &cupti : NULL, options, program, record, error);
}

static WgStatus run_with_options(void *options, WgProgram program, WgRecord *record,
                                 WgError *error) {
    return wg_gpu_run(options, program, record, error);
}

WgRunner wg_gpu_runner(WgGpuOptions *options) {
    return (WgRunner){run_with_options, options};
}
