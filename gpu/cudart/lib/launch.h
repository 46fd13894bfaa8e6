/* What launches and occupancy queries share. */
#ifndef WG_CUDART_LAUNCH_H
#define WG_CUDART_LAUNCH_H

#include "gpu/cudart/lib/module.h"

/* Fills in all but the arguments, from the configuration and the function's attributes. */
cudaError_t wg_launch_describe(const WgFunction *function, const cudaLaunchConfig_t *config,
                               WgLaunch *launch);

uint32_t wg_largest_cluster(const WgFunction *function);

#endif
