#include "gpu/calibrate/steps.h"

#include <stdlib.h>
#include <string.h>

enum { TIMED_STEPS_PER_ROUND = WG_STEPS_PER_ROUND / 3 };

typedef struct {
    uint32_t start, short_loop_end, long_loop_end, result;
} WarpClocks;

WgLaunch wg_steps_launch(const char *kernel, uint32_t blocks, uint32_t threads, uint32_t rounds) {
    return wg_bench_launch(kernel, blocks, threads, 0, rounds);
}

/* A loop ends, and the next begins, when its last warp is done. Clocks wrap, so they are taken
 * from the first warp's start. */
static double cycles_of_timed_steps(const WarpClocks *warps, uint32_t count, bool is_whole) {
    const uint32_t origin = warps[0].start;
    int32_t start = 0;
    int32_t middle = 0;
    int32_t end = 0;
    for (uint32_t i = 0; i < count; i++) {
        start = WG_MAX(start, (int32_t)(warps[i].start - origin));
        middle = WG_MAX(middle, (int32_t)(warps[i].short_loop_end - origin));
        end = WG_MAX(end, (int32_t)(warps[i].long_loop_end - origin));
    }
    return is_whole ? (double)(end - start) * TIMED_STEPS_PER_ROUND / WG_STEPS_PER_ROUND
                    : (double)(end - middle) - (double)(middle - start);
}

static WgStatus read_clocks(WgDevice *device, WgLaunch launch, WarpClocks *clocks, size_t bytes,
                            WgError *error) {
    WgAddress address = 0;
    WG_TRY(wg_upload(device, clocks, bytes, &address, error));
    memcpy(launch.arguments, &address, sizeof address);
    WG_TRY(wg_launch(device, &launch, error));
    WG_TRY(wg_copy_to_host(device, clocks, address, bytes, error));
    return wg_release(device, address, error);
}

static WgStatus time_steps(WgDevice *device, WgLaunch launch, bool is_whole, double *cycles,
                           WgError *error) {
    const size_t blocks = launch.grid.x;
    const uint32_t warps = launch.block.x / WG_LANES;
    WarpClocks *clocks = calloc(blocks * warps, sizeof *clocks);
    if (clocks == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    const WgStatus status =
        read_clocks(device, launch, clocks, blocks * warps * sizeof *clocks, error);
    uint32_t rounds = 0;
    memcpy(&rounds, launch.arguments + sizeof(WgAddress), sizeof rounds);
    double total = 0;
    for (size_t block = 0; block < blocks; block++) {
        total += cycles_of_timed_steps(&clocks[block * warps], warps, is_whole);
    }
    *cycles = total / (double)blocks / rounds / TIMED_STEPS_PER_ROUND;
    free(clocks);
    return status;
}

WgStatus wg_steps_time(WgDevice *device, WgLaunch launch, double *cycles, WgError *error) {
    return time_steps(device, launch, false, cycles, error);
}

WgStatus wg_steps_time_whole(WgDevice *device, WgLaunch launch, double *cycles, WgError *error) {
    return time_steps(device, launch, true, cycles, error);
}

WgStatus wg_steps_time_block(WgDevice *device, const char *kernel, uint32_t warps, double *cycles,
                             WgError *error) {
    return wg_steps_time(device, wg_steps_launch(kernel, 1, warps * WG_LANES, WG_STEP_ROUNDS),
                         cycles, error);
}
