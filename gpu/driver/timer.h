/* Times the operations of one pass of a program: with CUPTI, or else with events around each. */
#ifndef WG_DRIVER_TIMER_H
#define WG_DRIVER_TIMER_H

#include "gpu/driver/cuda.h"
#include "gpu/driver/cupti.h"
#include "gpu/driver/stopwatch.h"
#include "gpu/toolchain/cubin.h"

typedef struct {
    const WgCuda *cuda;
    const WgCupti *cupti; /* NULL when events do the timing */
    WgStopwatch stopwatch;
    void *primer; /* a pinned byte */
    size_t primings;
} WgTimer;

/* `cupti` may be NULL. */
void wg_timer_start(WgTimer *timer, const WgCuda *cuda, const WgCupti *cupti);

/* Before any kernel: turns to events if the code launches kernels. CUPTI would time only a parent's
 * own blocks, and hold the host for over 100 us at each. `timer` may be NULL. */
WgStatus wg_timer_suit(WgTimer *timer, const WgCubin *code, WgJournal *journal, WgError *error);

/* "cupti" or "events". */
const char *wg_timer_name(const WgTimer *timer);

bool wg_timer_uses_events(const WgTimer *timer);

/* Drops the finished work, which is not the program's. */
WgStatus wg_timer_forget(WgTimer *timer, WgError *error);

/* Call after that in each context. CUPTI's first record stalls the host for some 260 us, so this
 * gives it one before the program starts. */
WgStatus wg_timer_prime(WgTimer *timer, WgError *error);

/* One duration for each kernel of the pass that has just finished, and its timeline. */
WgStatus wg_timer_collect(const WgTimer *timer, WgJournal *journal, double *durations_ns,
                          WgError *error);

/* Writes a kernel's median and spread over `count` passes. It sorts the durations. */
void wg_timer_summarise(WgKernelRecord *kernel, double *durations_ns, uint32_t count,
                        uint32_t clock_mhz);

/* Returns `status` if that is a failure already. */
WgStatus wg_timer_stop(WgTimer *timer, WgStatus status, WgError *error);

#endif
