#include "sim/chip/run.h"

#include "sim/chip/delivery.h"
#include "sim/chip/diagnosis.h"

#include <math.h>
#include <string.h>

/* Each round of a functional run gives a warp this many instructions, and counts as many cycles. */
enum { UNTIMED_ROUND = 256, LONGEST_EPOCH = 256 };

static uint32_t epoch_for(const WgMachine *machine, const WgGrid *grid) {
    uint32_t cycles = WG_MIN(LONGEST_EPOCH, machine->l2_latency);
    cycles = WG_MIN(cycles, WG_MIN(machine->gigathread_refill_latency, machine->lsu_device_fence));
    if (grid->cluster_blocks > 1 || grid->uses_cluster_barrier) {
        cycles = WG_MIN(cycles,
                        WG_MIN(machine->cluster_barrier_latency, machine->cluster_remote_latency));
    }
    return cycles;
}

WgStatus wg_run_start(WgRun *run, WgChip *chip, const WgGrid *grid, const WgModelOptions *options,
                      WgKernelRecord *kernel, WgError *error) {
    *run = (WgRun){
        .chip = chip,
        .is_timed = !options->functional,
        .epoch_cycles = options->functional ? UNTIMED_ROUND : epoch_for(chip->machine, grid),
        .max_cycles = options->max_cycles != 0 ? options->max_cycles : WG_DEFAULT_MAX_CYCLES};
    for (uint32_t id = 0; id < chip->sm_count; id++) {
        wg_sm_begin_grid(&chip->sms[id], grid, run->is_timed);
    }
    return wg_dispatch_start(&run->dispatch, chip, grid, kernel, error);
}

void wg_run_free(WgRun *run) {
    wg_dispatch_free(&run->dispatch);
}

WgCounters wg_run_counters(const WgRun *run) {
    WgCounters total = run->counters;
    for (uint32_t id = 0; id < run->chip->sm_count; id++) {
        const WgCounters *counters = &run->chip->sms[id].counters;
        for (uint32_t i = 0; i < WG_COUNTER_COUNT; i++) {
            total.counts[i] += counters->counts[i];
        }
        for (uint32_t i = 0; i < WG_STALL_COUNT; i++) {
            total.stall_cycles[i] += counters->stall_cycles[i];
        }
    }
    return total;
}

void wg_run_sms(const WgRun *run, uint64_t until) {
    for (WgSm *sm = run->chip->sms; sm < run->chip->sms + run->chip->sm_count; sm++) {
        if (!run->is_timed) {
            wg_sm_run_untimed(sm, UNTIMED_ROUND);
        } else if (wg_sm_next_cycle(sm) < until) {
            wg_sm_run(sm, until, wg_run_epoch_end(run));
        }
    }
}

static uint64_t next_event(const WgChip *chip, uint64_t next_block_end) {
    const uint64_t next_request = wg_crossbar_next_event(&chip->crossbar);
    uint64_t next = WG_MIN(next_block_end, next_request);
    for (uint32_t id = 0; id < chip->sm_count; id++) {
        next = WG_MIN(next, wg_sm_next_cycle(&chip->sms[id]));
    }
    return next;
}

WgStatus wg_run_close_epoch(WgRun *run, WgError *error) {
    WgChip *chip = run->chip;
    WgDispatch *dispatch = &run->dispatch;
    const uint64_t end = wg_run_epoch_end(run);
    wg_run_sms(run, end);
    wg_deliver_mail(chip, dispatch->clusters, chip->cycle, end);
    WG_TRY(wg_first_fault(chip->sms, chip->sm_count, error));
    wg_crossbar_settle(&chip->crossbar, end, &run->counters);
    const uint64_t next =
        next_event(chip, wg_dispatch_replace(dispatch, run->is_timed ? end : UINT64_MAX));

    chip->cycle = end;
    if (next == UINT64_MAX) {
        run->is_over = dispatch->finished_blocks == wg_volume(dispatch->grid->size);
        return run->is_over ? WG_OK : wg_fail_deadlock(chip->sms, chip->sm_count, error);
    }
    if (run->is_timed && next > end) {
        chip->cycle += (next - end) / run->epoch_cycles * run->epoch_cycles;
    }
    return chip->cycle - dispatch->origin < run->max_cycles
               ? WG_OK
               : wg_fail_cycle_limit(chip->sms, chip->sm_count, run->max_cycles, error);
}

static void record_totals(const WgRun *run) {
    WgChip *chip = run->chip;
    WgKernelRecord *kernel = run->dispatch.kernel;
    const WgMachine *machine = chip->machine;
    const uint64_t writes_taken = wg_crossbar_writes_taken(&chip->crossbar);
    const uint64_t end = WG_MAX(run->dispatch.last_heard, writes_taken);
    const uint64_t overhead =
        (uint64_t)llround(machine->launch_overhead * machine->chip_clock / 1000);
    chip->cycle = WG_MAX(chip->cycle, end + overhead);
    kernel->has_counters = true;
    kernel->counters = wg_run_counters(run);
    if (!run->is_timed) {
        memset(kernel->counters.stall_cycles, 0, sizeof kernel->counters.stall_cycles);
        kernel->counters.counts[WG_COUNTER_WARP_CYCLES] = 0;
        kernel->counters.counts[WG_COUNTER_SM_ACTIVE_CYCLES] = 0;
        return;
    }
    kernel->cycles = end - run->dispatch.origin + overhead;
    kernel->duration_ns = (double)kernel->cycles * 1000.0 / machine->chip_clock;
    kernel->fastest_ns = kernel->slowest_ns = kernel->duration_ns;
}

WgStatus wg_run_to_end(WgRun *run, const WgModelOptions *options, uint32_t kernel_number,
                       WgError *error) {
    const WgDispatch *dispatch = &run->dispatch;
    uint64_t pause = options->pause != NULL && run->is_timed ? 0 : UINT64_MAX;
    while (!run->is_over) {
        while (pause < wg_run_epoch_end(run) - dispatch->origin) {
            wg_run_sms(run, dispatch->origin + pause);
            const WgProgress progress = {kernel_number, pause, dispatch->finished_blocks,
                                         wg_volume(dispatch->grid->size),
                                         wg_run_counters(run).counts[WG_COUNTER_WARP_INSTRUCTIONS]};
            const uint64_t wanted = options->pause(options->pause_context, &progress);
            pause = WG_MAX(wanted, pause + 1);
        }
        WG_TRY(wg_run_close_epoch(run, error));
    }
    record_totals(run);
    return dispatch->kernel->cycles <= run->max_cycles
               ? WG_OK
               : wg_fail_cycle_limit(run->chip->sms, run->chip->sm_count, run->max_cycles, error);
}
