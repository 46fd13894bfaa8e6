/* The banks that shared memory and L1 have in common: each gives one 4-byte word in a pass.
 *
 * Lanes that want the same word share it. An 8-byte access goes half a warp at a time, and a
 * 16-byte one a quarter, or twice that where lanes pair up on the same addresses. */
#ifndef WG_MEMORY_BANKS_H
#define WG_MEMORY_BANKS_H

#include "sim/api/base.h"

enum { WG_MAX_BANKS = 64 };

typedef struct {
    uint32_t passes;
    uint32_t conflicts; /* the passes beyond the fewest that an access of this width could take */
    uint32_t repeats; /* those that a compare-and-swap's second steps add, which the caller finds */
} WgBankCost;

WgBankCost wg_bank_cost(const uint64_t addresses[WG_LANES], uint32_t lanes, uint32_t access_bytes,
                        uint32_t banks);

/* The same, with the pass that serves each of those lanes. */
WgBankCost wg_bank_schedule(const uint64_t addresses[WG_LANES], uint32_t lanes,
                            uint32_t access_bytes, uint32_t banks, uint8_t pass_of[WG_LANES]);

/* Of an atomic, whose lanes share nothing. *firsts are those that come first at their banks. */
WgBankCost wg_bank_atomic_schedule(const uint64_t addresses[WG_LANES], uint32_t lanes,
                                   uint32_t access_bytes, uint32_t banks, uint8_t pass_of[WG_LANES],
                                   uint32_t *firsts);

#endif
