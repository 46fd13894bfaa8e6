#include "gpu/driver/timer.h"

#include <stdlib.h>

WgStatus wg_timer_start(WgTimer *timer, const WgCuda *cuda, const WgCupti *cupti,
                        size_t kernel_count, WgError *error) {
    *timer = (WgTimer){.cuda = cuda, .kernel_count = kernel_count};
    if (cupti != NULL && wg_cupti_start(cupti, error) == WG_OK) {
        timer->cupti = cupti;
        return WG_OK;
    }
    timer->events = (WgCuHandle *)calloc(2 * kernel_count + 1, sizeof(WgCuHandle));
    if (timer->events == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < 2 * kernel_count; i++) {
        WG_TRY(WG_CUDA(cuda, cuEventCreate(&timer->events[i], 0), error));
    }
    return WG_OK;
}

const char *wg_timer_name(const WgTimer *timer) {
    return timer->cupti != NULL ? "cupti" : "events";
}

static WgStatus record_event(const WgTimer *timer, size_t event, WgError *error) {
    if (timer->cupti != NULL) {
        return WG_OK;
    }
    return WG_CUDA(timer->cuda, cuEventRecord(timer->events[event], NULL), error);
}

WgStatus wg_timer_before(const WgTimer *timer, size_t kernel, WgError *error) {
    return record_event(timer, 2 * kernel, error);
}

WgStatus wg_timer_after(const WgTimer *timer, size_t kernel, WgError *error) {
    return record_event(timer, 2 * kernel + 1, error);
}

WgStatus wg_timer_collect(const WgTimer *timer, double *durations_ns, WgError *error) {
    if (timer->cupti != NULL) {
        return wg_cupti_collect(timer->cupti, durations_ns, timer->kernel_count, error);
    }
    for (size_t i = 0; i < timer->kernel_count; i++) {
        const WgCuHandle *pair = &timer->events[2 * i];
        float milliseconds = 0;
        WG_TRY(WG_CUDA(timer->cuda, cuEventElapsedTime(&milliseconds, pair[0], pair[1]), error));
        durations_ns[i] = (double)milliseconds * 1e6;
    }
    return WG_OK;
}

WgStatus wg_timer_stop(WgTimer *timer, WgStatus status, WgError *error) {
    if (timer->cupti != NULL) {
        status = wg_cupti_stop(timer->cupti, status, error);
    }
    for (size_t i = 0; timer->events != NULL && timer->events[i] != NULL; i++) {
        status = WG_CUDA_AFTER(status, timer->cuda, cuEventDestroy(timer->events[i]), error);
    }
    free((void *)timer->events);
    *timer = (WgTimer){0};
    return status;
}
