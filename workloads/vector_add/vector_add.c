#include "workloads/host.h"

enum { N, BLOCK };

static WgStatus run_vector_add(WgWorkloadRun *run, WgError *error) {
    const uint32_t n = run->values[N], block = run->values[BLOCK];
    WgBuffer a, b, c;
    WG_TRY(wg_input(run, n, WG_FILL_FLOATS, &a, error));
    WG_TRY(wg_input(run, n, WG_FILL_FLOATS, &b, error));
    WG_TRY(wg_output(run, n, &c, error));

    WgLaunch launch = wg_linear_launch(run, "vector_add", wg_divide_up(n, block), block);
    wg_push_address(&launch, a.address);
    wg_push_address(&launch, b.address);
    wg_push_address(&launch, c.address);
    wg_push_u32(&launch, n);
    WG_TRY(wg_launch(run->device, &launch, error));

    for (uint32_t i = 0; i < n; i++) {
        c.floats[i] = a.floats[i] + b.floats[i];
    }
    return wg_check(run, &c, error);
}

const WgWorkload wg_workload_vector_add = {
    .name = "vector_add",
    .summary = "Adds two arrays, a thread for each element",
    .parameters = {[N] = {"n", 1 << 22, 1, WG_MAX_ELEMENTS, "Elements in each array"},
                   [BLOCK] = WG_BLOCK_PARAMETER(256)},
    .variants = {"n=4096", "n=262144", "n=262144 block=32", "n=1048576"},
    .run = run_vector_add,
};
