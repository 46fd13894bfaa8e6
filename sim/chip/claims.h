/* Finds out whether the SMs' mail of one epoch reaches separate lines of global memory. If so, the
 * order among the SMs cannot matter, and each one's accesses can be delivered on any thread.
 *
 * Lines far apart share a stamp, so it may see a clash where there is none, but never misses one.
 */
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
