/* The device API on the model. A launch runs to its end within the call; the channel keeps the
 * clock as though the host had gone on. */
#ifndef WG_CHIP_DEVICE_H
#define WG_CHIP_DEVICE_H

#include "sim/chip/channel.h"
#include "sim/chip/chip.h"
#include "sim/chip/model.h"

typedef struct {
    WgDevice base;
    const WgModel *model;
    WgVectors vectors;
    WgRecord *record;
    WgChannel channel;
    WgChip chip;
    WgListing *modules;
    uint32_t module_count;
    WgFault fault; /* a kernel's fault fails every later call, as on a GPU */
} WgModelDevice;

/* `device` must be zeroed and stay where it is, and be closed whatever the status. */
WgStatus wg_model_device_open(WgModelDevice *device, const WgModel *model, WgRecord *record,
                              WgError *error);
void wg_model_device_close(WgModelDevice *device);

/* Checks and decodes a launch without running it. The caller frees the grid whatever the status. */
WgStatus wg_model_device_decode(const WgModelDevice *device, const WgLaunch *launch, WgGrid *grid,
                                WgError *error);

#endif
