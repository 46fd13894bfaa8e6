/* One memory instruction of one warp. Its handler only describes it, so that the chip can find
 * the bytes and choose the moment to perform it. */
#ifndef WG_ISA_ACCESS_H
#define WG_ISA_ACCESS_H

#include "sim/isa/warp.h"

/* A generic address whose upper word is this lies in the cluster's shared memory. The lower word
 * is a shared address: the block's rank in its top byte, then an offset. */
#define WG_SHARED_WINDOW UINT32_C(0x7e00)
enum { WG_SHARED_RANK_SHIFT = 24, WG_SHARED_OFFSET_MASK = (1 << WG_SHARED_RANK_SHIFT) - 1 };

/* Compiled code puts a block's first shared variable at this offset. */
enum { WG_SHARED_DATA_OFFSET = 0x400 };

typedef enum { WG_LOAD, WG_STORE, WG_ATOMIC } WgAccessKind;
typedef enum { WG_SPACE_GLOBAL, WG_SPACE_SHARED, WG_SPACE_GENERIC } WgSpace;

typedef struct {
    WgAccessKind kind;
    WgSpace space;
    WgType type;
    WgFunction function; /* of an atomic */
    bool bypasses_l1;
    uint32_t lanes;
    WgRow *result; /* the first destination register; NULL for none */
    uint64_t addresses[WG_LANES];
    WgRow data[WG_WIDEST_OPERAND]; /* what a store writes, or an atomic's operands */
} WgAccess;

/* Moves the data of `access->lanes`, whose bytes lie at `host[lane]`, in lane order. */
void wg_access_perform(const WgAccess *access, uint8_t *const host[WG_LANES]);

#endif
