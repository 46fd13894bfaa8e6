/* The benchmark of texture fetches that hit in L1. */
#include "gpu/calibrate/benchmarks.h"
#include "gpu/calibrate/steps.h"

enum { BUSY_WARPS = 32, TEXELS = 2 * BUSY_WARPS * WG_LANES };

typedef struct {
    double alone, busy;
} TextureResults;

static WgStatus time_fetches(WgDevice *device, const char *kernel, uint32_t warps, uint64_t handle,
                             double *cycles, WgError *error) {
    WgLaunch launch = wg_steps_launch(kernel, 1, warps * WG_LANES, WG_STEP_ROUNDS / 4);
    wg_push_address(&launch, handle);
    return wg_steps_time(device, launch, cycles, error);
}

static WgStatus time_textures(WgDevice *device, void *context, WgError *error) {
    TextureResults *results = context;
    WgTexture texture = {.texels = {.size = {TEXELS, 0, 0}, .channels = 1, .channel_bytes = 4}};
    uint32_t indices[TEXELS];
    for (uint32_t i = 0; i < TEXELS; i++) {
        indices[i] = i;
    }
    uint64_t handle = 0;
    WG_TRY(wg_upload(device, indices, sizeof indices, &texture.address, error));
    WG_TRY(device->ops->create_texture(device, &texture, &handle, error));
    WG_TRY(time_fetches(device, "texture_latency", 1, handle, &results->alone, error));
    WG_TRY(time_fetches(device, "texture_rate", BUSY_WARPS, handle, &results->busy, error));
    return device->ops->destroy_texture(device, handle, false, error);
}

WgStatus wg_benchmark_texture(WgBench *bench, WgError *error) {
    TextureResults results = {0};
    WG_TRY(wg_bench_run(bench, WG_STEP_KERNELS, time_textures, &results, error));
    const double interval = results.busy / BUSY_WARPS;
    wg_bench_note(bench, "chase of texels", results.alone, "cycles");
    wg_bench_set(bench, WG_FIGURE_texture_interval, interval, "stream of fetches");
    wg_bench_set(bench, WG_FIGURE_texture_latency,
                 results.alone - (interval - 1) - bench->machine.l1_latency,
                 "chase of texels, less L1's share");
    return WG_OK;
}
