/* Times the kernels of one pass of a program: with CUPTI, or else with events around each. */
#ifndef WG_DRIVER_TIMER_H
#define WG_DRIVER_TIMER_H

#include "gpu/driver/cuda.h"
#include "gpu/driver/cupti.h"
#include "sim/api/record.h"

typedef struct {
    const WgCuda *cuda;
    const WgCupti *cupti; /* NULL when events do the timing */
    size_t event_count;
    WgCuHandle *events; /* two for each kernel, made when it is first launched */
} WgTimer;

/* `cupti` may be NULL. */
void wg_timer_start(WgTimer *timer, const WgCuda *cuda, const WgCupti *cupti);

/* "cupti" or "events". */
const char *wg_timer_name(const WgTimer *timer);

/* Both do nothing for a NULL timer. */
WgStatus wg_timer_before(WgTimer *timer, size_t kernel, WgError *error);
WgStatus wg_timer_after(const WgTimer *timer, size_t kernel, WgError *error);

/* Drops the finished kernels that are not the program's. */
WgStatus wg_timer_forget(const WgTimer *timer, WgError *error);

/* One duration for each of the `count` kernels of the pass that has just finished. */
WgStatus wg_timer_collect(const WgTimer *timer, double *durations_ns, size_t count, WgError *error);

/* Writes a kernel's median and spread over `count` passes. It sorts the durations. */
void wg_timer_summarise(WgKernelRecord *kernel, double *durations_ns, uint32_t count,
                        uint32_t clock_mhz);

/* Returns `status` if that is a failure already. */
WgStatus wg_timer_stop(WgTimer *timer, WgStatus status, WgError *error);

#endif
