/* Instruction fetch: an SM's cache, the larger one behind it, and a prefetcher that runs ahead of
 * straight code. Both keep their lines from launch to launch.
 *
 * A GPC's SMs share the larger cache. Here each has a copy, since they run the same code at about
 * the same time. Fetches take nothing from the bandwidth of L2. */
#ifndef WG_CHIP_FETCH_H
#define WG_CHIP_FETCH_H

#include "sim/api/machine.h"
#include "sim/isa/instruction.h"

enum { WG_FETCH_LINE_INSTRUCTIONS = 8, WG_MOST_NEAR_LINES = 1024, WG_MOST_FAR_LINES = 2048 };

enum { WG_FETCH_LINE_BYTES = WG_FETCH_LINE_INSTRUCTIONS * WG_INSTRUCTION_BYTES };

/* Zeroed, it is empty. Lines are numbered from the hash of their kernel's code. */
typedef struct {
    struct {
        uint32_t line;
        uint64_t ready_at;
    } near[WG_MOST_NEAR_LINES];
    uint32_t far[WG_MOST_FAR_LINES];
} WgFetch;

static inline uint32_t wg_fetch_line(uint64_t code_hash, uint32_t pc) {
    return ((uint32_t)code_hash >> 1) + 1 + pc / WG_FETCH_LINE_INSTRUCTIONS;
}

WG_INLINE uint32_t wg_fetch_place(const WgMachine *machine, uint32_t line) {
    return wg_remainder(line, machine->fetch_size / WG_FETCH_LINE_BYTES);
}

uint64_t wg_fetch_missing(WgFetch *fetch, const WgMachine *machine, uint32_t line, uint64_t now);

/* When a line that is wanted at `now` is there. */
WG_INLINE uint64_t wg_fetch_code(WgFetch *fetch, const WgMachine *machine, uint32_t line,
                                 uint64_t now) {
    const uint32_t place = wg_fetch_place(machine, line);
    return fetch->near[place].line == line ? fetch->near[place].ready_at
                                           : wg_fetch_missing(fetch, machine, line, now);
}

/* A launch brings its first lines with it, to the SM of its first block. */
void wg_fetch_preload(WgFetch *fetch, const WgMachine *machine, uint32_t first_line, uint64_t now);

#endif
