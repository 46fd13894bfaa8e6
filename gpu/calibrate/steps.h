/* The host side of steps.cu, whose kernels time one kind of step on the SM's own clock. */
#ifndef WG_CALIBRATE_STEPS_H
#define WG_CALIBRATE_STEPS_H

#include "gpu/calibrate/bench.h"

enum {
    WG_STEPS_PER_ROUND = 3 * 16, /* in a kernel's two loops together */
    WG_STEP_ROUNDS = 32,         /* enough for any step that stays within an SM */
    WG_OFFSET_WORDS = 1000,      /* in the argument that the kernels of constants chase through */
};

/* Push the kernel's own arguments onto it, then time it. */
WgLaunch wg_steps_launch(const char *kernel, uint32_t blocks, uint32_t threads, uint32_t rounds);

/* The cycles in which every warp of a block makes one step, as a mean over the blocks. */
WgStatus wg_steps_time(WgDevice *device, WgLaunch launch, double *cycles, WgError *error);

/* The same with the loops' own cost left in, for steps whose pace differs between the two. */
WgStatus wg_steps_time_whole(WgDevice *device, WgLaunch launch, double *cycles, WgError *error);

/* The first two, for one block of a kernel with no arguments of its own. */
WgStatus wg_steps_time_block(WgDevice *device, const char *kernel, uint32_t warps, double *cycles,
                             WgError *error);

#endif
