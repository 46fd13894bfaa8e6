#include "gpu/driver/timer.h"

#include "sim/api/statistics.h"

#include <math.h>
#include <stdlib.h>

void wg_timer_start(WgTimer *timer, const WgCuda *cuda, const WgCupti *cupti) {
    WgError ignored;
    const bool traces = cupti != NULL && wg_cupti_start(cupti, &ignored) == WG_OK;
    *timer = (WgTimer){.cuda = cuda, .cupti = traces ? cupti : NULL};
}

const char *wg_timer_name(const WgTimer *timer) {
    return timer->cupti != NULL ? "cupti" : "events";
}

static bool uses_events(const WgTimer *timer) {
    return timer != NULL && timer->cupti == NULL;
}

WgStatus wg_timer_before(WgTimer *timer, size_t kernel, WgError *error) {
    if (!uses_events(timer)) {
        return WG_OK;
    }
    for (; timer->event_count < 2 * kernel + 2; timer->event_count++) {
        void *all = wg_grow((void *)timer->events, timer->event_count, sizeof(WgCuHandle));
        if (all == NULL) {
            return WG_OUT_OF_MEMORY(error);
        }
        timer->events = (WgCuHandle *)all;
        WG_TRY(WG_CUDA(timer->cuda, cuEventCreate(&timer->events[timer->event_count], 0), error));
    }
    return WG_CUDA(timer->cuda, cuEventRecord(timer->events[2 * kernel], NULL), error);
}

WgStatus wg_timer_after(const WgTimer *timer, size_t kernel, WgError *error) {
    if (!uses_events(timer)) {
        return WG_OK;
    }
    return WG_CUDA(timer->cuda, cuEventRecord(timer->events[2 * kernel + 1], NULL), error);
}

WgStatus wg_timer_forget(const WgTimer *timer, WgError *error) {
    return timer->cupti != NULL ? wg_cupti_forget(timer->cupti, error) : WG_OK;
}

WgStatus wg_timer_collect(const WgTimer *timer, double *durations_ns, size_t count,
                          WgError *error) {
    if (timer->cupti != NULL) {
        return wg_cupti_collect(timer->cupti, durations_ns, count, error);
    }
    for (size_t i = 0; i < count; i++) {
        const WgCuHandle *pair = &timer->events[2 * i];
        float milliseconds = 0;
        WG_TRY(WG_CUDA(timer->cuda, cuEventElapsedTime(&milliseconds, pair[0], pair[1]), error));
        durations_ns[i] = (double)milliseconds * 1e6;
    }
    return WG_OK;
}

void wg_timer_summarise(WgKernelRecord *kernel, double *durations_ns, uint32_t count,
                        uint32_t clock_mhz) {
    kernel->duration_ns = wg_quantile(durations_ns, count, 0.5);
    kernel->fastest_ns = wg_quantile(durations_ns, count, 0);
    kernel->slowest_ns = wg_quantile(durations_ns, count, 1);
    kernel->spread_ns =
        wg_quantile(durations_ns, count, 0.75) - wg_quantile(durations_ns, count, 0.25);
    kernel->cycles = (uint64_t)llround(kernel->duration_ns * clock_mhz / 1000);
}

WgStatus wg_timer_stop(WgTimer *timer, WgStatus status, WgError *error) {
    if (timer->cupti != NULL) {
        status = wg_cupti_stop(timer->cupti, status, error);
    }
    for (size_t i = 0; i < timer->event_count; i++) {
        status = WG_CUDA_AFTER(status, timer->cuda, cuEventDestroy(timer->events[i]), error);
    }
    free((void *)timer->events);
    *timer = (WgTimer){0};
    return status;
}
