/* What passes between the SMs at an epoch's end: their mail, any requests that it settles, and if
 * nothing stands in the way, the room of the blocks that have ended.
 *
 * It is as though blocks were replaced first, then each SM's mail delivered in turn, and then the
 * crossbar served. The host's threads do at once those parts that touch nothing in common. */
#ifndef WG_CHIP_EXCHANGE_H
#define WG_CHIP_EXCHANGE_H

#include "sim/chip/run.h"

void wg_run_exchange(WgRun *run);

#endif
