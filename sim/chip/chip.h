/* The whole chip: its SMs, what joins them, and its memory. */
#ifndef WG_CHIP_CHIP_H
#define WG_CHIP_CHIP_H

#include "sim/chip/gpc.h"
#include "sim/chip/services.h"
#include "sim/memory/crossbar.h"

typedef struct {
    const WgMachine *machine;
    WgSpaceMap global;
    uint32_t sm_count;
    WgSm *sms;
    WgCrossbar crossbar;
    WgL2 l2;
    WgSmNetwork network;
    WgServices *services;
    uint64_t cycle; /* runs on from kernel to kernel */
} WgChip;

/* `chip` must be zeroed and stay where it is, and be freed whatever the status. */
WgStatus wg_chip_create(WgChip *chip, const WgMachine *machine, WgError *error);
void wg_chip_free(WgChip *chip);

#endif
