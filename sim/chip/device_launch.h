/* The model's side of the device calls that concern kernels. */
#ifndef WG_CHIP_DEVICE_LAUNCH_H
#define WG_CHIP_DEVICE_LAUNCH_H

#include "sim/api/device.h"

WgStatus wg_model_launch(WgDevice *base, const WgLaunch *launch, WgError *error);
WgStatus wg_model_occupancy(WgDevice *base, const WgLaunch *launch, uint32_t *blocks_per_sm,
                            WgError *error);
WgStatus wg_model_cluster_occupancy(WgDevice *base, const WgLaunch *launch, uint32_t *clusters,
                                    WgError *error);

#endif
