/* What instructions add to the counters, packed so that an issue costs three additions. A sum has
 * room for one epoch or round of an SM: 2^14 instructions, or 2^10 with their stalls. */
#ifndef WG_ISA_WORK_H
#define WG_ISA_WORK_H

#include "sim/api/base.h"
#include "sim/api/counters.h"

typedef struct {
    uint64_t common; /* 16 bits each: all instructions, and those on three pipes */
    uint64_t rare;   /* the same for three more pipes, and the cycles of fixed stalls */
    uint64_t lanes;  /* 21 bits each: active lanes, and their fp32 and fp64 operations */
} WgPackedWork;

enum { WG_ISSUE_BITS = 16, WG_LANE_BITS = 21 };

/* An instruction's own `lanes` is what each lane that passes its guard adds. */
WG_INLINE void wg_work_add(WgPackedWork *sum, const WgPackedWork *own, uint32_t active,
                           uint32_t lanes) {
    sum->common += own->common;
    sum->rare += own->rare;
    sum->lanes +=
        own->lanes * (uint32_t)__builtin_popcount(lanes) + (uint32_t)__builtin_popcount(active);
}

typedef struct WgInstruction WgInstruction;

WgPackedWork wg_work_of(const WgInstruction *instruction);

/* Moves a sum into the counters. */
void wg_work_unpack(WgPackedWork *sum, WgCounters *counters);

#endif
