/* Carrying out, at the end of an epoch, what the SMs put into their mailboxes. */
#ifndef WG_CHIP_DELIVERY_H
#define WG_CHIP_DELIVERY_H

#include "sim/chip/chip.h"

typedef struct {
    WgChip *chip;
    WgSm *sender;
    WgCluster *cluster;
    uint64_t epoch_start, epoch_end;
} WgDelivery;

/* The cluster's block of that rank, if it had not ended by `cycle`. */
const WgResidentBlock *wg_living_block(const WgDelivery *delivery, uint32_t rank, uint64_t cycle);

/* Counts bytes that go between the mail's SM and another. */
void wg_count_remote(const WgDelivery *delivery, const WgMail *mail, uint32_t other,
                     uint32_t bytes);

/* Delivers an SM's mail in the order posted. A bad remote access faults that SM. */
void wg_deliver_mail(WgChip *chip, WgSm *sm, uint64_t epoch_end);

#endif
