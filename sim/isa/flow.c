/* Branches, divergence and reconvergence. A handler finds the PC already past its instruction. */
#include "sim/isa/lanes.h"

enum { WARPSYNC_REGION = WG_CONVERGENCE_BARRIERS };

void wg_warp_start(WgWarp *warp, WgRow *registers, uint32_t lanes) {
    memset(warp, 0, offsetof(WgWarp, lane_pc));
    warp->active = warp->live = lanes;
    warp->registers = registers;
    warp->predicates[WG_PT] = warp->predicates[WG_UPT] = WG_ALL_LANES;
}

static void set_lanes(WgRow row, uint32_t lanes, uint32_t value) {
    WG_EACH_LANE {
        row[lane] = wg_blend(wg_ones_if(wg_has_lane(lanes, lane)), value, row[lane]);
    }
}

static void park(WgWarp *warp, uint32_t lanes, uint32_t pc, uint32_t *set) {
    set_lanes(warp->lane_pc, lanes, pc);
    warp->active &= ~lanes;
    *set |= lanes;
}

/* Activates the first of `candidates`, with every runnable lane that shares its PC. */
static void resume(WgWarp *warp, uint32_t candidates) {
    warp->pc = warp->lane_pc[wg_first_lane(candidates)];
    uint32_t group = 0;
    WG_EACH_LANE {
        group |= wg_lane_if(warp->lane_pc[lane] == warp->pc, lane);
    }
    warp->active = group & warp->runnable;
    warp->runnable &= ~group;
}

/* Makes runnable, and returns, the converging lanes whose live companions have all arrived. */
static uint32_t release_converged(WgWarp *warp) {
    uint32_t released = 0;
    for (uint32_t unseen = warp->converging; unseen != 0;) {
        const uint32_t first = wg_first_lane(unseen), region = warp->region[first];
        const uint32_t needed = (warp->members[region][first] | wg_lane_bit[first]) & warp->live;
        uint32_t arrived = 0;
        WG_FOR_BITS_IN(lane, needed & warp->converging) {
            arrived |= wg_lane_if(warp->region[lane] == region, lane);
        }
        released |= arrived == needed ? needed : 0;
        unseen &= ~arrived;
    }
    warp->converging &= ~released;
    warp->runnable |= released;
    return released;
}

/* After lanes have parked or left: finds lanes to run, if none are active. */
static void carry_on(WgExecution *run) {
    WgWarp *warp = run->warp;
    const uint32_t released = release_converged(warp);
    if (warp->active == 0 && warp->runnable != 0) {
        resume(warp, released != 0 ? released : warp->runnable);
        run->switched = true;
    }
}

static void converge(WgExecution *run, uint32_t region) {
    WgWarp *warp = run->warp;
    /* Groups that opened the region apart may have merged since, each with its own companions. */
    uint32_t awaited = 0;
    WG_EACH_LANE {
        awaited |= warp->members[region][lane] & wg_ones_if(wg_has_lane(run->lanes, lane));
    }
    if ((awaited & warp->live & ~run->lanes) == 0) {
        return;
    }
    WG_FOR_BITS_IN(lane, run->lanes) {
        warp->region[lane] = (uint8_t)region;
    }
    park(warp, run->lanes, warp->pc, &warp->converging);
    carry_on(run);
}

static void drop_members(WgRow members, uint32_t lanes) {
    WG_EACH_LANE {
        members[lane] &= ~lanes;
    }
}

/* The lanes that an optional condition lets through. */
static uint32_t chosen_lanes(const WgExecution *run) {
    return run->lanes &
           (run->instruction->condition_count > 0 ? wg_read_condition(run, 0) : WG_ALL_LANES);
}

/* The live lanes of an optional mask operand. */
static uint32_t named_lanes(const WgExecution *run) {
    if (run->instruction->source_count == 0) {
        return run->warp->live;
    }
    WgRow scratch;
    return wg_read(run, 0, scratch)[wg_first_lane(run->lanes)] & run->warp->live;
}

WG_HANDLER(branch) {
    WgWarp *warp = run->warp;
    uint32_t taken = chosen_lanes(run);
    if (wg_flag(in, WG_FLAG_IF_DIVERGED) && (named_lanes(run) & ~warp->active) == 0) {
        taken = 0;
    }
    const uint32_t staying = warp->active & ~taken;
    run->diverged = taken != 0 && staying != 0;
    run->jumped = taken != 0;
    if (run->diverged) {
        /* As on an H100, the smaller group goes first, and the fall-through side on a tie. */
        run->jumped = wg_count_lanes(taken) < wg_count_lanes(staying);
        park(warp, run->jumped ? staying : taken, run->jumped ? warp->pc : in->target,
             &warp->runnable);
    }
    if (run->jumped) {
        warp->pc = in->target;
    }
}

WG_HANDLER(open_region) {
    set_lanes(run->warp->members[in->sources[0].value], run->lanes, run->lanes);
}

WG_HANDLER(close_region) {
    converge(run, in->sources[0].value);
}

WG_HANDLER(leave_region) {
    drop_members(run->warp->members[in->sources[0].value], chosen_lanes(run));
    carry_on(run);
}

WG_HANDLER(sync_warp) {
    set_lanes(run->warp->members[WARPSYNC_REGION], run->lanes, named_lanes(run));
    converge(run, WARPSYNC_REGION);
}

/* Lanes at a BSYNC may hold what the yielding lanes spin on, so they stop waiting. */
WG_HANDLER(yield) {
    WgWarp *warp = run->warp;
    WG_FOR_BITS_IN(lane, warp->runnable == 0 ? warp->converging : 0) {
        if (warp->region[lane] != WARPSYNC_REGION) {
            drop_members(warp->members[warp->region[lane]], wg_lane_bit[lane]);
            warp->converging &= ~wg_lane_bit[lane];
            warp->runnable |= wg_lane_bit[lane];
        }
    }
    const uint32_t others = warp->runnable;
    if (others != 0) {
        /* Taking the groups in lane order lets none starve. */
        const uint32_t later = others & (WG_ALL_LANES << wg_first_lane(warp->active));
        park(warp, warp->active, warp->pc, &warp->runnable);
        resume(warp, later != 0 ? later : others);
        run->switched = true;
    }
}

WG_HANDLER(exit) {
    const uint32_t leaving = chosen_lanes(run);
    run->warp->live &= ~leaving;
    run->warp->active &= ~leaving;
    carry_on(run);
}

WG_HANDLER(barrier) {
    if (!wg_flag(in, WG_FLAG_ARRIVE)) {
        park(run->warp, run->lanes, run->warp->pc, &run->warp->at_barrier);
        carry_on(run);
    }
}

void wg_warp_pass_barrier(WgWarp *warp) {
    warp->runnable |= warp->at_barrier;
    warp->at_barrier = 0;
    resume(warp, warp->runnable);
}
