/* One grid running on the chip.
 *
 * Nothing that one SM does reaches another sooner than an epoch, the shortest latency between SMs.
 * So each SM runs a whole epoch by itself; then the chip delivers their mail, settles their memory
 * requests and replaces the blocks that ended, all in a fixed order. Epochs lie on a fixed grid,
 * which makes a run the same wherever it is paused. Epochs in which nothing happens are skipped. */
#ifndef WG_CHIP_RUN_H
#define WG_CHIP_RUN_H

#include "sim/chip/dispatch.h"
#include "sim/chip/model.h"

typedef struct {
    WgChip *chip; /* its cycle is the start of the open epoch */
    WgDispatch dispatch;
    WgCounters counters; /* of what lies beyond the SMs */
    bool is_timed, is_over;
    uint64_t epoch_cycles, max_cycles;
} WgRun;

/* Blocks go into the kernel's reserved placement as they end. The caller frees the run whatever the
 * status. After any failure of a run, its chip can only be looked at and freed. */
WgStatus wg_run_start(WgRun *run, WgChip *chip, const WgGrid *grid, const WgModelOptions *options,
                      WgKernelRecord *kernel, WgError *error);
void wg_run_free(WgRun *run);

static inline uint64_t wg_run_epoch_end(const WgRun *run) {
    return run->chip->cycle + run->epoch_cycles;
}

/* Runs every SM through the cycles before `until`, which is no later than the epoch's end. */
void wg_run_sms(const WgRun *run, uint64_t until);

/* Finishes the open epoch, and opens the next with work in it, unless the run is then over. */
WgStatus wg_run_close_epoch(WgRun *run, WgError *error);

WgCounters wg_run_counters(const WgRun *run);

/* Runs to the end, with the pauses that `options` asks for, and fills in the kernel's totals. */
WgStatus wg_run_to_end(WgRun *run, const WgModelOptions *options, uint32_t kernel_number,
                       WgError *error);

#endif
