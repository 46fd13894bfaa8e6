/* What the banks took for a few recent patterns of addresses. A cost depends only on how the lanes
 * lie relative to each other, and a kernel repeats the same few patterns. */
#ifndef WG_MEMORY_BANK_MEMO_H
#define WG_MEMORY_BANK_MEMO_H

#include "sim/api/host.h"
#include "sim/memory/banks.h"

#include <string.h>

enum { WG_MEMO_BITS = 4, WG_MEMO_PLACES = 1 << WG_MEMO_BITS };

typedef struct {
    /* Each lane's address less the first one's. */
    _Alignas(WG_HOST_LINE_BYTES) uint32_t patterns[WG_MEMO_PLACES][WG_LANES];
    uint32_t lanes[WG_MEMO_PLACES];
    uint8_t bytes[WG_MEMO_PLACES]; /* 0 where the place is empty */
    WgBankCost costs[WG_MEMO_PLACES];
} WgBankMemo;

static inline void wg_bank_memo_clear(WgBankMemo *memo) {
    memset(memo->bytes, 0, sizeof memo->bytes);
}

/* `span` is the last lane's address less the first one's. */
static inline uint32_t wg_bank_memo_place(uint32_t span, uint32_t lanes, uint32_t bytes) {
    return ((span + bytes) * 0x9e3779b1U + lanes * 0x85ebca6bU) >> (32 - WG_MEMO_BITS);
}

/* Fills in all of a place but its pattern. */
void wg_bank_memo_fill(WgBankMemo *memo, uint32_t place, const uint32_t offsets[WG_LANES],
                       uint32_t lanes, uint32_t bytes, uint32_t banks);

#endif
