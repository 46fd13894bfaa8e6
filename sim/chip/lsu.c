#include "sim/chip/lsu.h"

void wg_lsu_yield(WgLsu *lsu, uint32_t passes, uint64_t start, uint64_t end) {
    const uint64_t spare = end - WG_MIN(start + passes, end);
    lsu->yields_until = end;
    lsu->stretch = (double)passes / (double)WG_MAX(spare, 1);
}
