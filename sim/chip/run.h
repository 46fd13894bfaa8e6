/* The grids that are running on a chip.
 *
 * Nothing that one SM does reaches another sooner than an epoch, the shortest latency between SMs.
 * So each SM runs a whole epoch by itself; then the chip delivers their mail, settles their memory
 * requests and replaces the blocks that ended, in an order that the host has no say in. Epochs lie
 * on a fixed grid, which makes a run the same wherever it is paused. Epochs in which nothing
 * happens are skipped. L2 is further away than a cluster's SMs, so where clusters make epochs
 * short, only the last of several settles the requests.
 *
 * Room goes to the most urgent grid that has blocks waiting, and among equals to the earliest. No
 * other overtakes it, even with blocks that would fit. */
#ifndef WG_CHIP_RUN_H
#define WG_CHIP_RUN_H

#include "sim/chip/dispatch.h"
#include "sim/chip/model.h"

typedef struct {
    uint64_t cycle;
    uint32_t sm, place;
    uint64_t heir, heir_start; /* the block that is to take its room, once that is named */
} WgBlockEnd;

/* The parts of an epoch that host threads share. */
typedef enum {
    WG_STAGE_ISSUE,
    WG_STAGE_EXCHANGE,
    WG_STAGE_GPCS,
    WG_STAGE_ANSWER,
    WG_STAGE_START,
    WG_STAGE_COUNT
} WgStage;

typedef struct {
    WgChip *chip; /* its cycle is the start of the open epoch */
    const WgModelOptions *options;
    bool is_timed;
    WgDispatch *grids;  /* by urgency, then by arrival */
    WgDispatch *served; /* the grid that the latest room was offered to */
    WgLink engine_port; /* its unit is a block */
    WgBlockEnd *ends;   /* room for all that the chip holds */
    size_t end_count;
    bool has_heirs[WG_MAX_SMS]; /* which SMs have one named in `ends` */
    uint64_t closed_until;      /* the end of the last epoch that was run */
    uint64_t settled_until;     /* and of the last that settled requests */
    uint64_t next_event; /* one of the next epoch's; UINT64_MAX if nothing can move by itself */
    uint64_t epoch_cycles, max_cycles;
    bool settles;                  /* the open epoch */
    bool was_long[WG_STAGE_COUNT]; /* on the host, the last time */
} WgRun;

/* The caller frees the run whatever the status. After any failure of a run, its chip can only be
 * looked at and freed. */
WgStatus wg_run_create(WgRun *run, WgChip *chip, const WgModelOptions *options, WgError *error);
void wg_run_free(WgRun *run);

/* Takes a grid at `cycle`, or at the chip's cycle if it is idle. `dispatch` must stay where it is.
 */
void wg_run_admit(WgRun *run, WgDispatch *dispatch, uint64_t cycle);

/* Offers the room to waiting blocks and finds the next event again, after a change from outside. */
void wg_run_rouse(WgRun *run, uint64_t cycle);

static inline uint64_t wg_run_epoch_end(const WgRun *run) {
    return run->chip->cycle + run->epoch_cycles;
}

/* Finishes the open epoch, with the pauses that the options ask for, and opens the next with work
 * in it. */
WgStatus wg_run_close_epoch(WgRun *run, WgError *error);

/* Removes a grid that is over; NULL if none is. */
WgDispatch *wg_run_take_finished(WgRun *run);

/* Fills in the totals of a grid that was taken. It fails if the grid passed the cycle limit. */
WgStatus wg_run_total(WgRun *run, const WgDispatch *dispatch, WgKernelRecord *kernel,
                      WgError *error);

#endif
