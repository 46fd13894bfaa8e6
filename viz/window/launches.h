/* A record's launches, gathered by kernel. */
#ifndef WG_WINDOW_LAUNCHES_H
#define WG_WINDOW_LAUNCHES_H

#include "viz/report/format.h"

typedef struct {
    size_t first, count; /* launches */
    double duration_ns;  /* of them all */
    WgText title;
} WgKernelTally;

/* Zeroed, it is empty. */
typedef struct {
    WgKernelTally *kernels; /* in the order of their first launches */
    size_t kernel_count;
    size_t *kernel_of; /* each launch */
    size_t launch_count;
    double duration_ns;
} WgLaunches;

/* Free them whatever the status. */
WgStatus wg_launches_gather(WgLaunches *launches, const WgRecord *record, WgError *error);
void wg_launches_free(WgLaunches *launches);

/* The next launch of that kernel after `launch`, or else its first. */
size_t wg_next_launch_of(const WgLaunches *launches, size_t kernel, size_t launch);

#endif
