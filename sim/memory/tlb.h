/* An SM's TLB, which replaces its least recently used page.
 *
 * Filling an empty entry takes no time, so a program that stays within its reach never waits. The
 * larger TLB behind it, which a GPC shares, always hits. */
#ifndef WG_MEMORY_TLB_H
#define WG_MEMORY_TLB_H

#include "sim/api/machine.h"

enum { WG_MOST_TLB_ENTRIES = 64 };

/* Zeroed, it is empty, so page 0 never misses. */
typedef struct {
    uint32_t pages[WG_MOST_TLB_ENTRIES]; /* from the latest used on */
} WgTlb;

/* Uses a page, and says whether another had to leave for it. */
WG_INLINE bool wg_tlb_misses(WgTlb *tlb, uint32_t entries, uint32_t page) {
    uint32_t moving = page;
    for (uint32_t i = 0; i < entries; i++) {
        const uint32_t held = tlb->pages[i];
        tlb->pages[i] = moving;
        if (held == page || held == 0) {
            return false;
        }
        moving = held;
    }
    return true;
}

#endif
