#include "sim/chip/fetch.h"

enum { LINES_AHEAD = 16 };

uint64_t wg_fetch_missing(WgFetch *fetch, const WgMachine *machine, uint32_t line, uint64_t now) {
    const uint32_t place = wg_fetch_place(machine, line);
    uint32_t *far = &fetch->far[line % (machine->fetch_gpc_size / WG_FETCH_LINE_BYTES)];
    const uint64_t interval =
        *far == line ? machine->fetch_gpc_interval : machine->fetch_l2_interval;
    uint64_t ready_at =
        now + (*far == line ? machine->fetch_gpc_latency : machine->fetch_l2_latency);
    for (uint32_t behind = 1; behind <= LINES_AHEAD; behind++) {
        const uint32_t earlier = wg_fetch_place(machine, line - behind);
        if (fetch->near[earlier].line == line - behind) {
            ready_at = WG_MIN(ready_at, fetch->near[earlier].ready_at + behind * interval);
            break;
        }
    }
    *far = fetch->near[place].line = line;
    /* The prefetcher stops once it is far enough ahead of a slow warp. */
    fetch->near[place].ready_at = WG_MAX(ready_at, now - WG_MIN(now, LINES_AHEAD * interval));
    return ready_at;
}

void wg_fetch_preload(WgFetch *fetch, const WgMachine *machine, uint32_t first_line, uint64_t now) {
    for (uint32_t line = first_line; line < first_line + LINES_AHEAD; line++) {
        wg_fetch_code(fetch, machine, line, now);
        fetch->near[wg_fetch_place(machine, line)].ready_at = now;
    }
}
