#include "sim/chip/chip.h"

#include "sim/chip/delivery.h"
#include "sim/chip/diagnosis.h"
#include "sim/chip/dispatch.h"
#include "sim/chip/warp_pool.h"

#include <math.h>
#include <stdlib.h>

/* Each round of a functional run gives a warp this many instructions, and counts as many cycles. */
enum { UNTIMED_ROUND = 256, LONGEST_EPOCH = 256 };

typedef struct {
    WgChip *chip;
    const WgModelOptions *options;
    WgDispatch dispatch;
    WgCounters counters; /* of what lies beyond the SMs */
    uint32_t kernel_number;
    uint64_t epoch_cycles;
    uint64_t next_pause; /* from the origin */
} Run;

static void answer_warp(void *context, uint32_t sm, uint16_t ticket, uint64_t cycle) {
    wg_warp_answer(&((WgChip *)context)->sms[sm], ticket, cycle);
}

WgStatus wg_chip_create(WgChip *chip, const WgMachine *machine, WgError *error) {
    chip->machine = machine;
    chip->global.capacity = (uint64_t)machine->chip_memory << 20;
    chip->crossbar.l2 = &chip->l2;
    chip->crossbar.complete = answer_warp;
    chip->crossbar.context = chip;
    wg_network_init(&chip->network, machine);
    WG_TRY(wg_l2_create(&chip->l2, machine, error));
    chip->sms = calloc(machine->topology.sm_count, sizeof *chip->sms);
    if (chip->sms == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    chip->sm_count = machine->topology.sm_count;
    for (uint32_t id = 0; id < chip->sm_count; id++) {
        WG_TRY(wg_sm_create(&chip->sms[id], id, machine, &chip->global, error));
        WG_TRY(wg_crossbar_connect(&chip->crossbar, &chip->sms[id].l1, error));
    }
    return WG_OK;
}

void wg_chip_free(WgChip *chip) {
    for (uint32_t id = 0; id < chip->sm_count; id++) {
        wg_sm_free(&chip->sms[id]);
    }
    free(chip->sms);
    wg_crossbar_free(&chip->crossbar);
    wg_l2_free(&chip->l2);
    wg_space_free(&chip->global);
}

static uint32_t epoch_for(const WgMachine *machine, const WgGrid *grid) {
    uint32_t cycles = WG_MIN(LONGEST_EPOCH, machine->l2_latency);
    cycles = WG_MIN(cycles, WG_MIN(machine->gigathread_refill_latency, machine->lsu_device_fence));
    if (grid->cluster_blocks > 1 || grid->uses_cluster_barrier) {
        cycles = WG_MIN(cycles,
                        WG_MIN(machine->cluster_barrier_latency, machine->cluster_remote_latency));
    }
    return cycles;
}

static WgCounters total_counters(const Run *run) {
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

static void run_sms(const WgChip *chip, uint64_t until, uint64_t epoch_end) {
    for (uint32_t id = 0; id < chip->sm_count; id++) {
        if (wg_sm_next_cycle(&chip->sms[id]) < until) {
            wg_sm_run(&chip->sms[id], until, epoch_end);
        }
    }
}

static void run_timed_epoch(Run *run, uint64_t epoch_end) {
    const WgModelOptions *options = run->options;
    const uint64_t origin = run->dispatch.origin;
    while (options->pause != NULL && run->next_pause < epoch_end - origin) {
        run_sms(run->chip, origin + run->next_pause, epoch_end);
        const WgProgress progress = {run->kernel_number, run->next_pause,
                                     run->dispatch.finished_blocks,
                                     wg_volume(run->dispatch.grid->size),
                                     total_counters(run).counts[WG_COUNTER_WARP_INSTRUCTIONS]};
        const uint64_t wanted = options->pause(options->pause_context, &progress);
        run->next_pause = WG_MAX(wanted, run->next_pause + 1);
    }
    run_sms(run->chip, epoch_end, epoch_end);
}

/* Runs the epoch that starts at the chip's cycle, and finds the next cycle with work in it. */
static WgStatus run_epoch(Run *run, uint64_t *next_event, WgError *error) {
    WgChip *chip = run->chip;
    const bool is_timed = !run->options->functional;
    const uint64_t start = chip->cycle, end = start + run->epoch_cycles;
    if (is_timed) {
        run_timed_epoch(run, end);
    }
    for (uint32_t id = 0; !is_timed && id < chip->sm_count; id++) {
        wg_sm_run_untimed(&chip->sms[id], UNTIMED_ROUND);
    }
    wg_deliver_mail(chip, run->dispatch.clusters, start, end);
    WG_TRY(wg_first_fault(chip->sms, chip->sm_count, error));
    wg_crossbar_settle(&chip->crossbar, end, &run->counters);

    const uint64_t next_end = wg_dispatch_replace(&run->dispatch, is_timed ? end : UINT64_MAX);
    const uint64_t next_request = wg_crossbar_next_event(&chip->crossbar);
    *next_event = WG_MIN(next_end, next_request);
    for (uint32_t id = 0; id < chip->sm_count; id++) {
        *next_event = WG_MIN(*next_event, wg_sm_next_cycle(&chip->sms[id]));
    }
    chip->cycle = end;
    if (is_timed && *next_event != UINT64_MAX && *next_event > end) {
        chip->cycle += (*next_event - end) / run->epoch_cycles * run->epoch_cycles;
    }
    return WG_OK;
}

static WgStatus run_to_end(Run *run, WgError *error) {
    const WgChip *chip = run->chip;
    const uint64_t limit =
        run->options->max_cycles != 0 ? run->options->max_cycles : WG_DEFAULT_MAX_CYCLES;
    for (uint64_t next_event = 0; next_event != UINT64_MAX;) {
        if (chip->cycle - run->dispatch.origin >= limit) {
            return wg_fail_cycle_limit(chip->sms, chip->sm_count, limit, error);
        }
        WG_TRY(run_epoch(run, &next_event, error));
    }
    return run->dispatch.finished_blocks == wg_volume(run->dispatch.grid->size)
               ? WG_OK
               : wg_fail_deadlock(chip->sms, chip->sm_count, error);
}

static void record_totals(const Run *run, WgKernelRecord *kernel) {
    WgChip *chip = run->chip;
    const WgMachine *machine = chip->machine;
    const uint64_t writes_taken = wg_crossbar_writes_taken(&chip->crossbar);
    const uint64_t end = WG_MAX(run->dispatch.last_end, writes_taken);
    const uint64_t overhead =
        (uint64_t)llround(machine->launch_overhead * machine->chip_clock / 1000);
    chip->cycle = WG_MAX(chip->cycle, end + overhead);
    kernel->has_counters = true;
    kernel->counters = total_counters(run);
    if (run->options->functional) {
        for (uint32_t i = 0; i < WG_STALL_COUNT; i++) {
            kernel->counters.stall_cycles[i] = 0;
        }
        kernel->counters.counts[WG_COUNTER_WARP_CYCLES] = 0;
        kernel->counters.counts[WG_COUNTER_SM_ACTIVE_CYCLES] = 0;
        return;
    }
    kernel->cycles = end - run->dispatch.origin + overhead;
    kernel->duration_ns = (double)kernel->cycles * 1000.0 / machine->chip_clock;
    kernel->fastest_ns = kernel->slowest_ns = kernel->duration_ns;
}

WgStatus wg_chip_run(WgChip *chip, const WgGrid *grid, const WgModelOptions *options,
                     uint32_t kernel_number, WgKernelRecord *kernel, WgError *error) {
    Run run = {.chip = chip,
               .options = options,
               .kernel_number = kernel_number,
               .epoch_cycles =
                   options->functional ? UNTIMED_ROUND : epoch_for(chip->machine, grid)};
    for (uint32_t id = 0; id < chip->sm_count; id++) {
        wg_sm_begin_grid(&chip->sms[id], grid, !options->functional);
    }
    WgStatus status = wg_dispatch_start(&run.dispatch, chip, grid, kernel, error);
    if (status == WG_OK) {
        status = run_to_end(&run, error);
    }
    if (status == WG_OK) {
        record_totals(&run, kernel);
    }
    wg_dispatch_free(&run.dispatch);
    return status;
}
