/* A warp as its program sees it: registers, predicates, and a PC for each lane.
 *
 * One group of lanes, `active`, runs at `pc`. The other live lanes are parked, and the warp turns
 * to them only where the active group blocks, yields or exits. */
#ifndef WG_ISA_WARP_H
#define WG_ISA_WARP_H

#include "sim/api/base.h"
#include "sim/isa/instruction.h"

#define WG_ALL_LANES UINT32_MAX

/* One register: a value for each lane. */
typedef uint32_t WgRow[WG_LANES];

enum { WG_BARRIER_COUNT_MASK = 0xfff }; /* of the operand that counts its threads */

/* Rows beside the registers. The first ones hold the lanes that each lane converges with: one set
 * for each BSSY executed, since two groups may open the same barrier, and then WARPSYNC's. RPCMOV
 * reaches the two spares. */
enum { WG_WARPSYNC_ROW = WG_CONVERGENCE_BARRIERS, WG_SPARE_ROW, WG_SIDE_ROWS = WG_SPARE_ROW + 2 };

/* Most kernels use few of them, so many warps' lie row by row, and the rest costs no memory. */
enum { WG_SIDE_WARPS = 64 };
typedef WgRow WgSideRows[WG_SIDE_ROWS][WG_SIDE_WARPS];

/* A warp's part in its latest block barrier. Once it has passed, the counts are the block's. */
typedef struct {
    uint32_t id, expected_threads; /* 0 for all */
    uint32_t threads, agreeing;
    bool needs_all;
} WgBarrierVote;

typedef struct {
    uint32_t pc; /* an instruction's index */
    uint32_t active, live;

    /* Parked lanes are in one of these three sets. */
    uint32_t runnable;
    uint32_t converging; /* at a BSYNC or WARPSYNC, waiting for other lanes */
    uint32_t at_barrier;
    uint32_t collective; /* the converging lanes that will run their next instruction as one */
    uint32_t set_aside;  /* the runnable lanes that the latest branch left, which go next */
    WgBarrierVote vote;
    bool waits_as_one; /* all lanes came to a barrier together, so `pc` stands for `lane_pc` */

    WgRow *registers; /* its rows of the register file */
    WgRow *side;      /* its first row in a WgSideRows */
    uint32_t predicates[WG_PREDICATES];
    uint32_t uniforms[WG_CONSTANT_REGISTER + WG_WIDEST_OPERAND];

    WgRow lane_pc;            /* where each parked lane goes on */
    uint8_t region[WG_LANES]; /* the side row that a converging lane waits on */
} WgWarp;

typedef enum {
    WG_WARP_RUNNING,
    WG_WARP_AT_BARRIER, /* all of its live lanes are at a block barrier */
    WG_WARP_EXITED,
    WG_WARP_STUCK, /* its lanes wait for each other in different places */
} WgWarpState;

void wg_warp_start(WgWarp *warp, WgRow *registers, WgRow *side, uint32_t lanes);

static inline uint32_t *wg_side_row(const WgWarp *warp, uint32_t row) {
    return warp->side[(size_t)row * WG_SIDE_WARPS];
}

static inline WgWarpState wg_warp_state(const WgWarp *warp) {
    if (warp->active != 0) {
        return WG_WARP_RUNNING;
    }
    if (warp->live == 0) {
        return WG_WARP_EXITED;
    }
    return warp->at_barrier == warp->live ? WG_WARP_AT_BARRIER : WG_WARP_STUCK;
}

/* All its live lanes, which are active, reach a block barrier. */
static inline void wg_warp_wait_as_one(WgWarp *warp) {
    warp->waits_as_one = true;
    warp->at_barrier = warp->active;
    warp->active = 0;
}

/* Where a parked lane goes on. */
static inline uint32_t wg_parked_pc(const WgWarp *warp, uint32_t lane) {
    return warp->waits_as_one ? warp->pc : warp->lane_pc[lane];
}

/* Activates the first group of runnable lanes. */
void wg_warp_resume(WgWarp *warp);

/* Lets the lanes that wait at a block barrier go on. */
static inline void wg_warp_pass_barrier(WgWarp *warp) {
    const uint32_t lanes = warp->at_barrier;
    warp->at_barrier = 0;
    if (warp->waits_as_one) {
        warp->waits_as_one = false;
        warp->active = lanes;
    } else {
        warp->runnable |= lanes;
        wg_warp_resume(warp);
    }
}

/* One lane's, where a pair of registers holds the base. */
WG_INLINE uint64_t wg_wide_address(const WgWarp *warp, const WgAddressOperand *address,
                                   uint32_t lane) {
    WgRow *pair = &warp->registers[address->lane_base.index];
    uint64_t sum = ((uint64_t)pair[1][lane] << 32 | pair[0][lane]) + (uint64_t)address->offset;
    if (address->uniform_base.kind == WG_UNIFORM) {
        const uint32_t *uniform = &warp->uniforms[address->uniform_base.index];
        sum += (uint64_t)uniform[1] << 32 | uniform[0];
    }
    return sum;
}

static inline uint32_t wg_first_lane(uint32_t lanes) {
    return (uint32_t)__builtin_ctz(lanes);
}

static inline uint32_t wg_count_lanes(uint32_t lanes) {
    /* A whole warp is the usual case, and plain x86-64 has to call a function to count. */
    return lanes == WG_ALL_LANES ? WG_LANES : (uint32_t)__builtin_popcount(lanes);
}

#endif
