/* Executing one instruction for one warp. Results appear at once; time is the chip's business. */
#ifndef WG_ISA_EXECUTION_H
#define WG_ISA_EXECUTION_H

#include "sim/isa/access.h"
#include "sim/isa/constant_bank.h"

/* What a warp's special registers say. */
typedef struct {
    WgDim3 block_size, block_index;
    uint32_t first_thread; /* of the block, counted along x first */
    uint32_t sm, slot, cluster_rank;
} WgWarpPlace;

struct WgExecution {
    /* The chip sets these. */
    WgWarp *warp;
    const WgInstruction *instruction;
    const WgWarpPlace *place;
    const WgConstantBank *constants;
    uint64_t cycle;
    uint32_t clock_mhz;

    /* wg_execute sets these, as far as the instruction's effect calls for them. */
    uint32_t lanes; /* active, and let through by the guard */
    uint32_t constant_offset;
    bool constant_unknown;           /* nothing is known at that offset, and nothing was read */
    bool jumped, diverged, switched; /* took a branch; split; turned to parked lanes */
    WgAccess access;
};

static inline uint32_t wg_condition(const WgWarp *warp, WgPredicate predicate) {
    return warp->predicates[predicate.index] ^ (predicate.invert ? WG_ALL_LANES : 0);
}

/* Runs `instruction`, the one at the warp's PC, and moves the PC on. */
static inline void wg_execute(WgExecution *execution) {
    WgWarp *warp = execution->warp;
    const WgInstruction *instruction = execution->instruction;
    execution->lanes = warp->active & wg_condition(warp, instruction->guard);
    execution->jumped = execution->diverged = execution->switched = false;
    warp->pc++;
    if (execution->lanes != 0) {
        instruction->handler(execution);
    }
}

#endif
