#include "sim/chip/timed_choice.h"

#include "sim/api/launch_choice.h"

#include <string.h>

bool wg_is_chosen(const WgModelOptions *options, size_t launch, const char *symbol) {
    bool is_chosen = options->time_only == NULL;
    WgChoice choice = {0};
    while (!is_chosen && wg_choice_next(options->time_only, &choice)) {
        is_chosen = wg_choice_has(&choice, launch, symbol);
    }
    return is_chosen && !options->functional;
}

void wg_run_set_timed(WgRun *run, bool is_timed) {
    if (run->is_timed == is_timed) {
        return;
    }
    run->is_timed = is_timed;
    for (WgSm *sm = run->chip->sms; sm < run->chip->sms + run->chip->sm_count; sm++) {
        sm->is_timed = is_timed;
    }
}

void wg_forget_times(WgKernelRecord *kernel) {
    memset(kernel->counters.stall_cycles, 0, sizeof kernel->counters.stall_cycles);
    kernel->counters.counts[WG_COUNTER_WARP_CYCLES] = 0;
    kernel->counters.counts[WG_COUNTER_SM_ACTIVE_CYCLES] = 0;
    kernel->duration_ns = kernel->fastest_ns = kernel->slowest_ns = 0;
    kernel->cycles = 0;
}
