#include "workloads/matmul.h"

WgStatus wg_run_matmul(WgWorkloadRun *run, const char *kernel, uint32_t n, WgDim3 block,
                       WgError *error) {
    const uint64_t elements = (uint64_t)n * n;
    WgBuffer a, b, c;
    WG_TRY(wg_input(run, elements, WG_FILL_EXACT, &a, error));
    WG_TRY(wg_input(run, elements, WG_FILL_EXACT, &b, error));
    WG_TRY(wg_output(run, elements, &c, error));

    WgLaunch launch = {
        .module = run->module,
        .kernel = kernel,
        .grid = {(uint32_t)wg_divide_up(n, block.x), (uint32_t)wg_divide_up(n, block.y), 1},
        .block = block};
    wg_push_address(&launch, a.address);
    wg_push_address(&launch, b.address);
    wg_push_address(&launch, c.address);
    wg_push_u32(&launch, n);
    WG_TRY(wg_launch(run->device, &launch, error));

    for (size_t row = 0; row < n; row++) {
        for (size_t k = 0; k < n; k++) {
            const float factor = a.floats[row * n + k];
            for (size_t column = 0; column < n; column++) {
                c.floats[row * n + column] += factor * b.floats[k * n + column];
            }
        }
    }
    return wg_check(run, &c, error);
}
