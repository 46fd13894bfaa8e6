/* An atomic on a block's own shared memory.
 *
 * A compare-and-swap takes each pass twice. The kind that compilers loop on, as for a float's
 * addition, serves only one lane at each bank, and tells the others that they failed. */
#ifndef WG_CHIP_SHARED_ATOMIC_H
#define WG_CHIP_SHARED_ATOMIC_H

#include "sim/isa/access.h"
#include "sim/memory/banks.h"

/* One that only counts its lanes serves all on one word at once, as a load does. */
static inline bool wg_shared_atomic_takes_turns(const WgInstruction *in) {
    return (in->system.flags & WG_SYSTEM_COUNT) == 0;
}

WgBankCost wg_shared_atomic_perform(WgAccess *access, uint8_t *const host[WG_LANES],
                                    uint32_t banks);

#endif
