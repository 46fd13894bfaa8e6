#include "sim/chip/run.h"

#include "sim/chip/diagnosis.h"
#include "sim/chip/exchange.h"
#include "sim/chip/stages.h"
#include "sim/chip/stuck.h"
#include "sim/chip/turnover.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_EPOCH = 256 };
_Static_assert(LONGEST_EPOCH / WG_TICK_CYCLES < WG_MOST_TICKS,
               "a port counts the ticks that are settled at once");

static uint32_t longest_epoch(const WgMachine *machine) {
    return WG_MIN(WG_MIN(LONGEST_EPOCH, machine->l2_latency),
                  WG_MIN(machine->gigathread_refill_latency, machine->lsu_device_fence));
}

static uint32_t epoch_for(const WgMachine *machine, const WgGrid *grid) {
    uint32_t cycles = longest_epoch(machine);
    if (grid->cluster_blocks > 1) {
        cycles = WG_MIN(cycles,
                        WG_MIN(machine->cluster_barrier_latency, machine->cluster_remote_latency));
    }
    return cycles;
}

WgStatus wg_run_create(WgRun *run, WgChip *chip, const WgModelOptions *options, WgError *error) {
    *run = (WgRun){.chip = chip,
                   .options = options,
                   .is_timed = !options->functional,
                   .engine_port = {.cycles_per_unit = chip->machine->gigathread_block_interval},
                   .ends = calloc(wg_chip_capacity(chip), sizeof(WgBlockEnd)),
                   .next_event = UINT64_MAX,
                   .max_cycles =
                       options->max_cycles != 0 ? options->max_cycles : WG_DEFAULT_MAX_CYCLES};
    for (uint32_t id = 0; id < chip->sm_count; id++) {
        chip->sms[id].is_timed = run->is_timed;
    }
    return run->ends == NULL ? WG_OUT_OF_MEMORY(error) : WG_OK;
}

void wg_run_free(WgRun *run) {
    free(run->ends);
}

/* Any event before `soon` will do, which saves asking other cores for the rest. */
static uint64_t next_event(const WgChip *chip, uint64_t next_block_end, uint64_t soon) {
    uint64_t next = next_block_end;
    for (uint32_t id = 0; id < chip->sm_count && next >= soon; id++) {
        next = WG_MIN(next, wg_sm_next_cycle(&chip->sms[id]));
    }
    const uint64_t leaves = next < soon ? next : wg_crossbar_next_event(&chip->crossbar, soon);
    return WG_MIN(next, leaves);
}

static void open_epoch(WgRun *run, uint64_t next_block_end) {
    WgChip *chip = run->chip;
    if (run->is_timed) {
        wg_run_start_warps(run);
    }
    run->epoch_cycles = run->is_timed ? LONGEST_EPOCH : WG_UNTIMED_ROUND;
    for (const WgDispatch *at = run->grids; at != NULL && run->is_timed; at = at->next) {
        run->epoch_cycles = WG_MIN(run->epoch_cycles, epoch_for(chip->machine, at->grid));
    }
    const uint64_t due = run->settled_until + longest_epoch(chip->machine);
    if (run->is_timed && run->settled_until < run->closed_until) {
        run->epoch_cycles = WG_MIN(run->epoch_cycles, due - run->closed_until);
    }
    run->next_event = next_event(chip, next_block_end, run->closed_until + run->epoch_cycles);
    chip->cycle = run->closed_until;
    if (run->is_timed && run->next_event != UINT64_MAX && run->next_event > chip->cycle) {
        chip->cycle += (run->next_event - chip->cycle) / run->epoch_cycles * run->epoch_cycles;
    }
    run->settles = wg_run_epoch_end(run) + run->epoch_cycles > due;
}

void wg_run_rouse(WgRun *run, uint64_t cycle) {
    run->served = NULL;
    wg_start_waves(run, WG_MAX(cycle, run->closed_until));
    open_epoch(run, wg_replace_blocks(run, 0));
}

void wg_run_admit(WgRun *run, WgDispatch *dispatch, uint64_t cycle) {
    if (run->grids == NULL) {
        cycle = run->closed_until = run->settled_until = run->chip->cycle;
    }
    WgDispatch **link = &run->grids;
    while (*link != NULL && (*link)->urgency >= dispatch->urgency) {
        link = &(*link)->next;
    }
    dispatch->next = *link;
    *link = dispatch;
    wg_run_rouse(run, cycle);
}

static void pause_within_epoch(WgRun *run, WgDispatch *dispatch) {
    const WgModelOptions *options = run->options;
    const uint64_t end = wg_run_epoch_end(run);
    while (dispatch->origin < end && dispatch->next_pause < end - dispatch->origin) {
        const uint64_t pause = dispatch->next_pause;
        wg_run_sms(run, dispatch->origin + pause);
        const WgProgress progress = {
            dispatch->kernel_number, pause, dispatch->finished_blocks,
            wg_volume(dispatch->grid->size),
            wg_dispatch_counters(dispatch).counts[WG_COUNTER_WARP_INSTRUCTIONS]};
        const uint64_t wanted = options->pause(options->pause_context, &progress);
        dispatch->next_pause = WG_MAX(wanted, pause + 1);
    }
}

static WgStatus check_limit(WgRun *run, WgError *error) {
    const WgChip *chip = run->chip;
    for (const WgDispatch *at = run->grids; at != NULL; at = at->next) {
        if (at->origin < chip->cycle && chip->cycle - at->origin >= run->max_cycles &&
            run->next_event != UINT64_MAX) {
            wg_run_start_warps(run);
            wg_fail_stuck_waits(chip->sms, chip->sm_count, true);
            WG_TRY(wg_first_fault(chip->sms, chip->sm_count, error));
            return wg_fail_cycle_limit(chip->sms, chip->sm_count, at->grid, run->max_cycles, error);
        }
    }
    return WG_OK;
}

static void take_samples(const WgRun *run) {
    const uint64_t now = run->closed_until;
    for (WgDispatch *at = run->grids; at != NULL; at = at->next) {
        if (at->origin < now && wg_profiler_is_due(&at->profiler, now - at->origin)) {
            const WgCounters counters = wg_dispatch_counters(at);
            wg_profiler_sample(&at->profiler, now - at->origin, &counters);
        }
    }
}

WgStatus wg_run_close_epoch(WgRun *run, WgError *error) {
    WgChip *chip = run->chip;
    const uint64_t end = wg_run_epoch_end(run);
    const bool pauses = run->options->pause != NULL && run->is_timed;
    for (WgDispatch *at = run->grids; at != NULL && pauses; at = at->next) {
        pause_within_epoch(run, at);
    }
    wg_run_finish_sms(run);
    wg_run_exchange(run);
    wg_fail_stuck_waits(chip->sms, chip->sm_count, false);
    WG_TRY(wg_first_fault(chip->sms, chip->sm_count, error));
    wg_run_answer(run);
    run->closed_until = end;
    run->settled_until = run->settles ? end : run->settled_until;
    take_samples(run);
    open_epoch(run, wg_replace_blocks(run, run->is_timed ? end : UINT64_MAX));
    return check_limit(run, error);
}

WgDispatch *wg_run_take_finished(WgRun *run) {
    for (WgDispatch **link = &run->grids; *link != NULL; link = &(*link)->next) {
        WgDispatch *dispatch = *link;
        if (wg_dispatch_is_over(dispatch)) {
            *link = dispatch->next;
            return dispatch;
        }
    }
    return NULL;
}

WgStatus wg_run_total(WgRun *run, const WgDispatch *dispatch, WgKernelRecord *kernel,
                      WgError *error) {
    WgChip *chip = run->chip;
    const WgMachine *machine = chip->machine;
    const uint64_t end = wg_dispatch_end(dispatch) +
                         (uint64_t)llround(machine->launch_overhead * chip->clock_mhz / 1000);
    if (run->grids == NULL) {
        chip->cycle = WG_MAX(chip->cycle, end);
    }
    kernel->has_counters = true;
    kernel->counters = wg_dispatch_counters(dispatch);
    if (!run->is_timed) {
        memset(kernel->counters.stall_cycles, 0, sizeof kernel->counters.stall_cycles);
        kernel->counters.counts[WG_COUNTER_WARP_CYCLES] = 0;
        kernel->counters.counts[WG_COUNTER_SM_ACTIVE_CYCLES] = 0;
        return WG_OK;
    }
    kernel->cycles = end - dispatch->origin;
    kernel->duration_ns = (double)kernel->cycles * 1000.0 / chip->clock_mhz;
    kernel->fastest_ns = kernel->slowest_ns = kernel->duration_ns;
    return kernel->cycles <= run->max_cycles
               ? WG_OK
               : wg_fail_cycle_limit(chip->sms, chip->sm_count, dispatch->grid, run->max_cycles,
                                     error);
}
