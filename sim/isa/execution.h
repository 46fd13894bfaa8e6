/* Executing one instruction for one warp. Results appear at once; time is the chip's business. */
#ifndef WG_ISA_EXECUTION_H
#define WG_ISA_EXECUTION_H

#include "sim/isa/access.h"
#include "sim/isa/constant_bank.h"
#include "sim/isa/link.h"

/* What a warp's special registers say. */
typedef struct {
    WgDim3 block_size, block_index;
    uint32_t first_thread; /* of the block, counted along x first */
    uint32_t sm, slot, cluster_rank;
} WgWarpPlace;

/* A texture or surface object. Its handle is its place in a list, counted from 1. */
typedef struct {
    WgTexture about;       /* with the pitch of an array too */
    const uint8_t *texels; /* NULL if the object or its memory is gone */
} WgBoundTexture;

/* What all warps of a launch share. */
typedef struct {
    const WgLinkedCode *code;
    WgConstantBank constants;
    const WgBoundTexture *textures;
    size_t texture_count;
    uint64_t timer_at_cycle_0; /* in nanoseconds */
    uint32_t clock_mhz, max_warps, shared_extent, stack_bytes;
} WgEnvironment;

/* A fault that a handler found. */
typedef enum {
    WG_TRAP_NONE,
    WG_TRAP_CONSTANT,
    WG_TRAP_ASKED,
    WG_TRAP_JUMP,
    WG_TRAP_TEXTURE,
    WG_TRAP_SURFACE_BOUNDS,
    WG_TRAP_COUNT
} WgTrap;

struct WgExecution {
    /* The chip sets these. */
    WgWarp *warp;
    const WgInstruction *instruction;
    const WgWarpPlace *place;
    const WgEnvironment *environment;
    uint64_t cycle;

    /* wg_execute sets these, as far as the instruction's effect calls for them. */
    uint32_t lanes;                           /* active, and let through by the guard */
    uint32_t constant_offset, constant_turns; /* the last one read, and how many differed */
    uint32_t different_values;                /* that a match found */
    uint32_t sleep_ns;
    WgTrap trap;                     /* which stays set */
    bool jumped, diverged, switched; /* took a branch; split; turned to parked lanes */
    bool searched;                   /* for those, since they were not the last to be set aside */
    WgAccess access;
    uint16_t turn_offsets[WG_LANES]; /* of each of a constant load's turns */
};

static inline uint32_t wg_condition(const WgWarp *warp, WgPredicate predicate) {
    return warp->predicates[predicate.index] ^ (0U - predicate.invert);
}

/* The handler of an instruction that has a constant among its sources. */
void wg_run_with_constant(WgExecution *run);

/* All of wg_execute but the handler. Returns the lanes that run. */
WG_INLINE uint32_t wg_begin_execution(WgExecution *execution, WgWarp *warp,
                                      const WgInstruction *instruction) {
    const uint32_t lanes = warp->active & wg_condition(warp, instruction->guard);
    execution->lanes = lanes;
    execution->jumped = execution->diverged = execution->switched = execution->searched = false;
    warp->pc++;
    return lanes;
}

/* Runs `instruction`, the one at the warp's PC, and moves the PC on. */
static inline void wg_execute(WgExecution *execution) {
    if (wg_begin_execution(execution, execution->warp, execution->instruction) != 0) {
        execution->instruction->handler(execution);
    }
}

#endif
