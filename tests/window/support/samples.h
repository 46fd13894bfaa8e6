/* Made-up records, and a stand-in for the warpglass program that serves them. */
#ifndef WG_TESTS_WINDOW_SAMPLES_H
#define WG_TESTS_WINDOW_SAMPLES_H

#include "sim/api/record.h"

enum { SAMPLE_BLOCKS = 2500, SAMPLE_SM_SHIFT = 7 };

/* Three waves of 1 us, with block b on SM b modulo 132. It lasts 10 us. */
WgRecord sample_model(void);

/* The same work, SAMPLE_SM_SHIFT SMs further on, in waves of 1.25 us. It lasts 8 us. */
WgRecord sample_card(void);

/* Saves it as a scratch file, frees it, and returns the path. */
const char *save_sample(WgRecord record, const char *name);

/* Writes a script called "warpglass" to the scratch folder, points TMPDIR at an empty folder, and
 * returns the script's path. It lists the workloads
 *   made_up: n=1 with its record, n=2 with n=1's record, and n=3 with a record of other code;
 *     it measures n=1 on a GPU;
 *   broken, which fails; and endless, which leaves a draft and waits for ever. */
const char *install_stand_in(void);

/* The process that `endless` became, once it has started; else 0. */
int32_t endless_process(void);

/* Fails unless that process is gone and TMPDIR is empty. */
void assert_nothing_left_behind(void);

/* For a loop that waits on a condition: pauses briefly, and fails the test at the deadline. */
double deadline_from_now(void);
void keep_waiting(double deadline, const char *what);

#endif
