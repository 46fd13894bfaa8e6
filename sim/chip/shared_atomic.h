/* An atomic on a block's own shared memory.
 *
 * A compare-and-swap takes each pass twice. The kind that compilers loop on, as for a float's
 * addition, serves only one lane at each bank, and tells the others that they failed. */
#ifndef WG_CHIP_SHARED_ATOMIC_H
#define WG_CHIP_SHARED_ATOMIC_H

#include "sim/isa/access.h"
#include "sim/memory/banks.h"

WgBankCost wg_shared_atomic_perform(WgAccess *access, uint8_t *const host[WG_LANES],
                                    uint32_t banks);

#endif
