/* One launch of one kernel on the card. */
#ifndef WG_DRIVER_LAUNCH_H
#define WG_DRIVER_LAUNCH_H

#include "gpu/driver/module.h"

/* Refuses, with the mend, what the driver would only call an invalid value. */
WgStatus wg_launch_check(const WgCard *card, const WgCubinKernel *kernel, const WgLaunch *launch,
                         WgError *error);

/* Opts in to what the launch needs, and gives its blocks per SM. */
WgStatus wg_launch_prepare(const WgCard *card, WgGpuKernel kernel, const WgLaunch *launch,
                           uint32_t *blocks_per_sm, WgError *error);

WgStatus wg_launch_submit(const WgCard *card, WgGpuKernel kernel, const WgLaunch *launch,
                          WgError *error);

#endif
