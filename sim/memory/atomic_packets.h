/* How a warp's global atomic leaves its SM. A packet goes to one line, and has room for one operand
 * at each word, so lanes that share an address go in packets of their own. A compare-and-swap has
 * two operands, and so a packet for each half of a line. */
#ifndef WG_MEMORY_ATOMIC_PACKETS_H
#define WG_MEMORY_ATOMIC_PACKETS_H

#include "sim/memory/coalescer.h"

typedef struct {
    uint32_t bytes; /* of each lane */
    bool is_float, is_double, compares;
    bool is_answered; /* even if its result is thrown away */
} WgAtomicKind;

typedef struct {
    WgFootprint footprint; /* in which a line may come more than once */
    WgWriteForm forms[WG_LANES];
} WgAtomicPackets;

void wg_pack_atomic(const uint64_t addresses[WG_LANES], uint32_t lanes, WgAtomicKind kind,
                    WgAtomicPackets *packets);

#endif
