#include "gpu/driver/timer.h"

#include "gpu/driver/trace.h"
#include "gpu/toolchain/listing_data.h"
#include "sim/api/statistics.h"

#include <math.h>
#include <stdlib.h>

void wg_timer_start(WgTimer *timer, const WgCuda *cuda, const WgCupti *cupti) {
    WgError ignored;
    const bool traces = cupti != NULL && wg_cupti_start(cupti, &ignored) == WG_OK;
    *timer = (WgTimer){.cuda = cuda, .cupti = traces ? cupti : NULL, .stopwatch.cuda = cuda};
}

const char *wg_timer_name(const WgTimer *timer) {
    return timer->cupti != NULL ? "cupti" : "events";
}

bool wg_timer_uses_events(const WgTimer *timer) {
    return timer != NULL && timer->cupti == NULL;
}

WgStatus wg_timer_forget(WgTimer *timer, WgError *error) {
    timer->primings = 0;
    return timer->cupti != NULL ? wg_cupti_forget(timer->cupti, error) : WG_OK;
}

WgStatus wg_timer_prime(WgTimer *timer, WgError *error) {
    if (timer->cupti == NULL) {
        return WG_OK;
    }
    if (timer->primer == NULL) {
        const uint32_t flags = WG_CU_MEMHOSTALLOC_DEVICEMAP | WG_CU_MEMHOSTALLOC_PORTABLE;
        WG_TRY(WG_CUDA(timer->cuda, cuMemHostAlloc(&timer->primer, 1, flags), error));
    }
    WG_TRY(WG_CUDA(timer->cuda, cuMemsetD8((uintptr_t)timer->primer, 0, 1), error));
    timer->primings++;
    return WG_CUDA(timer->cuda, cuCtxSynchronize(), error);
}

static WgStatus read_trace(const WgTimer *timer, WgJournal *journal, WgError *error) {
    uint64_t origin_ns = 0;
    WG_TRY(wg_cupti_time_at(timer->cupti, journal->origin_seconds, &origin_ns, error));
    WgTrace trace = {0};
    WgStatus status = wg_cupti_collect(timer->cupti, &trace, error);
    if (status == WG_OK) {
        status = wg_trace_match(&trace, timer->primings, origin_ns, &journal->life, error);
    }
    free(trace.records);
    wg_journal_settle(journal);
    return status;
}

WgStatus wg_timer_suit(WgTimer *timer, const WgCubin *code, WgJournal *journal, WgError *error) {
    for (size_t i = 0; timer != NULL && timer->cupti != NULL && i < code->kernel_count; i++) {
        if (!wg_is_runtimes_kernel(code->kernels[i].name)) {
            continue;
        }
        if (journal->life.operation_count > 0) {
            WG_TRY(WG_CUDA(timer->cuda, cuCtxSynchronize(), error));
            WG_TRY(read_trace(timer, journal, error));
        }
        timer->stopwatch.first_operation = journal->life.operation_count;
        WG_TRY(wg_cupti_stop(timer->cupti, WG_OK, error));
        timer->cupti = NULL;
    }
    return WG_OK;
}

WgStatus wg_timer_collect(const WgTimer *timer, WgJournal *journal, double *durations_ns,
                          WgError *error) {
    WG_TRY(timer->cupti != NULL ? read_trace(timer, journal, error)
                                : wg_stopwatch_read(&timer->stopwatch, journal, error));
    for (size_t i = 0; i < journal->life.operation_count; i++) {
        const WgOperation *operation = &journal->life.operations[i];
        if (operation->kernel != WG_NONE) {
            durations_ns[operation->kernel] = round(operation->end_ns - operation->start_ns);
        }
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
    status = wg_stopwatch_free(&timer->stopwatch, status, error);
    if (timer->primer != NULL) {
        status = WG_CUDA_AFTER(status, timer->cuda, cuMemFreeHost(timer->primer), error);
    }
    *timer = (WgTimer){0};
    return status;
}
