/* Carrying out, at the end of an epoch, what the SMs put into their mailboxes. */
#ifndef WG_CHIP_DELIVERY_H
#define WG_CHIP_DELIVERY_H

#include "sim/chip/chip.h"

/* Delivers SM by SM, each in the order posted. A bad remote access faults the SM that made it. */
void wg_deliver_mail(WgChip *chip, WgCluster *clusters, uint64_t epoch_start, uint64_t epoch_end);

#endif
