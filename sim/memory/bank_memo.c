#include "sim/memory/bank_memo.h"

void wg_bank_memo_fill(WgBankMemo *memo, uint32_t place, const uint32_t offsets[WG_LANES],
                       uint32_t lanes, uint32_t bytes, uint32_t banks) {
    uint64_t addresses[WG_LANES];
    for (uint32_t lane = 0; lane < WG_LANES; lane++) {
        addresses[lane] = offsets[lane];
    }
    memo->lanes[place] = lanes;
    memo->bytes[place] = (uint8_t)bytes;
    memo->costs[place] = wg_bank_cost(addresses, lanes, bytes, banks);
}
