#include "viz/window/launches.h"

#include "viz/report/names.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_TITLE = 24 };

/* The count of kernels if it has not been launched before. */
static size_t find_kernel(const WgLaunches *launches, const WgRecord *record, const char *name) {
    size_t kernel = 0;
    while (kernel < launches->kernel_count &&
           strcmp(record->kernels[launches->kernels[kernel].first].name, name) != 0) {
        kernel++;
    }
    return kernel;
}

WgStatus wg_launches_gather(WgLaunches *launches, const WgRecord *record, WgError *error) {
    *launches = (WgLaunches){.kernel_of = calloc(record->kernel_count + 1, sizeof(size_t))};
    if (launches->kernel_of == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < record->kernel_count; i++) {
        const WgKernelRecord *launch = &record->kernels[i];
        const size_t kernel = find_kernel(launches, record, launch->name);
        if (kernel == launches->kernel_count) {
            WgKernelTally *grown = wg_grow(launches->kernels, kernel, sizeof *grown);
            if (grown == NULL) {
                return WG_OUT_OF_MEMORY(error);
            }
            grown[launches->kernel_count++] =
                (WgKernelTally){.first = i, .title = wg_kernel_label(launch->name, LONGEST_TITLE)};
            launches->kernels = grown;
        }
        launches->kernel_of[launches->launch_count++] = kernel;
        launches->kernels[kernel].count++;
        launches->kernels[kernel].duration_ns += launch->duration_ns;
        launches->duration_ns += launch->duration_ns;
    }
    return WG_OK;
}

void wg_launches_free(WgLaunches *launches) {
    free(launches->kernels);
    free(launches->kernel_of);
    *launches = (WgLaunches){0};
}

size_t wg_next_launch_of(const WgLaunches *launches, size_t kernel, size_t launch) {
    for (size_t next = launch + 1; next < launches->launch_count; next++) {
        if (launches->kernel_of[next] == kernel) {
            return next;
        }
    }
    return launches->kernels[kernel].first;
}
