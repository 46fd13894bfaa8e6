/* Times the kernels of one pass of a program: with CUPTI, or else with events around each. */
#ifndef WG_DRIVER_TIMER_H
#define WG_DRIVER_TIMER_H

#include "gpu/driver/cuda.h"
#include "gpu/driver/cupti.h"

typedef struct {
    const WgCuda *cuda;
    const WgCupti *cupti; /* NULL when events do the timing */
    size_t kernel_count;
    WgCuHandle *events; /* two for each kernel */
} WgTimer;

/* `cupti` may be NULL. Stop the timer whatever the status. */
WgStatus wg_timer_start(WgTimer *timer, const WgCuda *cuda, const WgCupti *cupti,
                        size_t kernel_count, WgError *error);

/* "cupti" or "events". */
const char *wg_timer_name(const WgTimer *timer);

WgStatus wg_timer_before(const WgTimer *timer, size_t kernel, WgError *error);
WgStatus wg_timer_after(const WgTimer *timer, size_t kernel, WgError *error);

/* One duration for each kernel of the pass that has just finished. */
WgStatus wg_timer_collect(const WgTimer *timer, double *durations_ns, WgError *error);

/* Returns `status` if that is a failure already. */
WgStatus wg_timer_stop(WgTimer *timer, WgStatus status, WgError *error);

#endif
