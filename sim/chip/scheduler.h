/* An SM's warp schedulers. Of the warps that could issue in a cycle, each sub-core's chooses one.
 *
 * The hardware's stays with the last warp unless that yields or fills the load/store unit's queue.
 * Otherwise it takes the oldest block, whose warps take turns.
 *
 * Each keeps its warps in a line, in the order that its policy likes them. A set of places has 16
 * bits for each line, so that all four choose at once. */
#ifndef WG_CHIP_SCHEDULER_H
#define WG_CHIP_SCHEDULER_H

#include "sim/api/host.h"
#include "sim/api/machine.h"

/* A sub-core has 16 seats for its warps. */
enum { WG_SUBCORE_WARPS = 16, WG_SEATS = WG_SUBCORES * WG_SUBCORE_WARPS, WG_PEER_STEPS = 4 };

/* Such a set, in a vector whose other half is unused. */
typedef uint16_t WgPlaces __attribute__((vector_size(16)));
typedef uint64_t WgPlaceWords __attribute__((vector_size(16)));

typedef struct {
    _Alignas(WG_HOST_LINE_BYTES) uint8_t seats[WG_SEATS]; /* by place */
    uint64_t last, yielded; /* the latest to issue, and those of them that let another go next */
    uint64_t favoured;      /* which go before all others */
    uint64_t due;           /* behind the last of their peers to issue */
    uint64_t leaders;       /* peers stand together and take turns; these are the first of each */
    uint64_t followers[WG_PEER_STEPS]; /* at least 1, 2, 4 and 8 places behind their leader */
    uint64_t stays, rotates;           /* the policy: each is all places or none */
    uint64_t keeps;                    /* `stays`, less the lines that let go in this cycle */
    WgPolicy policy;
    uint8_t youngest_blocks[WG_SUBCORES];
} WgSchedulers;

WG_INLINE uint32_t wg_seat(uint32_t subcore, uint32_t warp_or_unit) {
    return subcore * WG_SUBCORE_WARPS + warp_or_unit;
}

WG_INLINE uint32_t wg_seat_of_slot(uint32_t slot) {
    return wg_seat(slot % WG_SUBCORES, slot / WG_SUBCORES);
}

WG_INLINE uint32_t wg_slot_of_seat(uint32_t seat) {
    return seat % WG_SUBCORE_WARPS * WG_SUBCORES + seat / WG_SUBCORE_WARPS;
}

/* All the places, or seats, of the sub-core that has this one. */
WG_INLINE uint64_t wg_line_of(uint32_t place) {
    return (uint64_t)UINT16_MAX << (place & (0U - WG_SUBCORE_WARPS));
}

void wg_schedulers_init(WgSchedulers *schedulers, WgPolicy policy);

/* A new warp takes this seat, and is the youngest. `block` tells resident blocks apart. */
void wg_schedulers_admit(WgSchedulers *schedulers, uint32_t seat, uint32_t block);

/* Of the sub-core's latest warp to issue; WG_SEATS if none has. */
uint32_t wg_schedulers_last_slot(const WgSchedulers *schedulers, uint32_t subcore);

WG_INLINE WgPlaces wg_places(uint64_t set) {
    return (WgPlaces)(WgPlaceWords){set, 0};
}

WG_INLINE uint64_t wg_place_set(WgPlaces places) {
    return ((WgPlaceWords)places)[0];
}

/* These three work line by line. */
WG_INLINE WgPlaces wg_places_or_else(WgPlaces wanted, WgPlaces others) {
    return wanted | (others & (WgPlaces)(wanted == 0));
}

WG_INLINE WgPlaces wg_behind_first(WgPlaces places) {
    return places ^ -places;
}

WG_INLINE WgPlaces wg_before_first(WgPlaces places) {
    return ~places & (places - 1);
}

/* The place that each would choose among its candidates. */
WG_INLINE uint64_t wg_schedulers_prefer(const WgSchedulers *schedulers, uint64_t candidates) {
    const WgPlaces all = wg_places(candidates);
    const WgPlaces willing = all & ~wg_places(schedulers->yielded);
    const WgPlaces rivals =
        willing & wg_before_first(wg_places(schedulers->leaders) & wg_behind_first(willing));
    const WgPlaces best = wg_places_or_else(
        all & wg_places(schedulers->favoured),
        wg_places_or_else(rivals & wg_places(schedulers->due), wg_places_or_else(rivals, all)));
    return wg_place_set(best & -best);
}

/* Follows each cycle in which warps have issued, at most one from each line. */
WG_INLINE void wg_schedulers_note(WgSchedulers *schedulers, uint64_t issued, uint64_t yielding) {
    const WgPlaces chosen = wg_places(issued), idle = (WgPlaces)(chosen == 0);
    const WgPlaces behind = wg_behind_first(chosen);
    uint64_t served = issued;
#pragma GCC unroll 4
    for (uint32_t step = 0; step < WG_PEER_STEPS; step++) {
        served |= (served & schedulers->followers[step]) >> (1U << step);
    }
    schedulers->due =
        (schedulers->due & ~served) |
        wg_place_set(behind & wg_before_first(wg_places(schedulers->leaders) & behind));
    const uint64_t idle_lines = wg_place_set(idle);
    schedulers->last = issued | (schedulers->last & idle_lines);
    schedulers->yielded = yielding | (schedulers->yielded & idle_lines);
    schedulers->favoured = (issued & ~yielding & schedulers->keeps) |
                           (wg_place_set(behind) & schedulers->rotates) |
                           (schedulers->favoured & idle_lines);
    schedulers->keeps = schedulers->stays;
}

/* The warp that is issuing on this sub-core has filled a queue. */
WG_INLINE void wg_schedulers_let_go(WgSchedulers *schedulers, uint32_t subcore) {
    schedulers->keeps &= ~wg_line_of(wg_seat(subcore, 0));
}

#endif
