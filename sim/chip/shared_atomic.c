#include "sim/chip/shared_atomic.h"

static void fail_tries(const WgAccess *access, uint32_t lanes) {
    for (uint32_t word = 0; access->result != NULL && 4 * word < access->bytes; word++) {
        WG_FOR_BITS_IN(lane, lanes) {
            access->result[word][lane] = 0;
        }
    }
    if (access->succeeded != NULL) {
        *access->succeeded &= ~lanes;
    }
}

WgBankCost wg_shared_atomic_perform(WgAccess *access, uint8_t *const host[WG_LANES],
                                    uint32_t banks) {
    const WgInstruction *in = access->instruction;
    const bool only_tries = (in->system.flags & WG_SYSTEM_TRY) != 0;
    const uint32_t lanes = access->lanes;
    uint32_t firsts;
    uint8_t unused[WG_LANES];
    WgBankCost cost =
        wg_bank_atomic_schedule(access->addresses, lanes, access->bytes, banks, unused, &firsts);
    if (only_tries) {
        cost = (WgBankCost){.passes = cost.passes - cost.conflicts};
        fail_tries(access, lanes & ~firsts);
        access->lanes = firsts;
    }
    wg_access_perform(access, host);
    access->lanes = lanes;
    if (only_tries || in->modifiers.function == WG_FUNCTION_COMPARE_SWAP) {
        cost.repeats = cost.passes;
        cost.passes *= 2;
    }
    return cost;
}
