/* The stages of an epoch, in their order. Each shares its work among the chip's host threads, in
 * pieces that touch nothing in common, so the result is the same however many there are. */
#ifndef WG_CHIP_STAGES_H
#define WG_CHIP_STAGES_H

#include "sim/chip/run.h"

/* Each round of a functional run gives a warp this many instructions, and counts as many cycles. */
enum { WG_UNTIMED_ROUND = 256 };

/* Runs every SM through the cycles before `until`, which is no later than the epoch's end. */
void wg_run_sms(WgRun *run, uint64_t until);

/* The same to the epoch's end, where their requests leave if it settles them. */
void wg_run_finish_sms(WgRun *run);

/* After the exchange (exchange.h), tells each SM when its requests are answered, and sets up the
 * warps of its new blocks. */
void wg_run_answer(WgRun *run);

/* Sets up the warps of the blocks that have been placed. A functional run leaves that to each SM's
 * next round, which then finds them in the host's cache. */
void wg_run_start_warps(WgRun *run);

#endif
