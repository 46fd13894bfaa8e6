/* Finds out whether the global accesses in the SMs' mail of one epoch reach separate lines. If so,
 * the order among the SMs cannot matter to them. Other kinds of mail are not looked at.
 *
 * Lines far apart share a stamp, so it may see a clash where there is none. */
#ifndef WG_CHIP_CLAIMS_H
#define WG_CHIP_CLAIMS_H

#include "sim/chip/mailbox.h"

typedef struct WgClaims WgClaims;

/* NULL, with which all mail clashes, if the host has no memory. */
WgClaims *wg_claims_create(void);
void wg_claims_free(WgClaims *claims);

/* Forgets the last epoch's. */
void wg_claims_begin(WgClaims *claims);

/* For all of an SM's mail. Different SMs may call it at once. */
void wg_claims_stake(WgClaims *claims, uint32_t sm, const WgMailbox *box);

bool wg_claims_clash(const WgClaims *claims);

#endif
