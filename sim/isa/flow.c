/* Branches, divergence and reconvergence. A handler finds the PC already past its instruction. */
#include "sim/isa/joint.h"
#include "sim/isa/lanes.h"

void wg_warp_start(WgWarp *warp, WgRow *registers, WgRow *side, uint32_t lanes) {
    memset(warp, 0, offsetof(WgWarp, lane_pc));
    warp->active = warp->live = lanes;
    warp->registers = registers;
    warp->side = side;
    warp->predicates[WG_PT] = warp->predicates[WG_UPT] = WG_ALL_LANES;
}

WG_INLINE void set_lanes(WgRow row, uint32_t lanes, uint32_t value) {
    WG_EACH_LANE {
        row[lane] = wg_blend(wg_ones_if(wg_has_lane(lanes, lane)), value, row[lane]);
    }
}

WG_INLINE void park(WgWarp *warp, uint32_t lanes, uint32_t pc, uint32_t *set) {
    set_lanes(warp->lane_pc, lanes, pc);
    warp->active &= ~lanes;
    *set |= lanes;
}

/* Activates the first of `candidates`, with the runnable lanes that share its PC. Those that are
 * set aside join no others. */
static void resume(WgWarp *warp, uint32_t candidates) {
    const uint32_t first = wg_first_lane(candidates);
    warp->pc = warp->lane_pc[first];
    uint32_t group = 0;
    WG_EACH_LANE {
        group |= wg_lane_if(warp->lane_pc[lane] == warp->pc, lane);
    }
    group &= wg_has_lane(warp->set_aside, first) ? warp->set_aside : ~warp->set_aside;
    warp->set_aside &= ~group;
    warp->active = group & warp->runnable;
    warp->runnable &= ~group;
}

static void drop_members(WgRow members, uint32_t lanes) {
    WG_EACH_LANE {
        members[lane] &= ~lanes;
    }
}

static uint32_t companions(const WgWarp *warp, uint32_t lane) {
    return (wg_side_row(warp, warp->region[lane])[lane] | wg_lane_bit[lane]) & warp->live;
}

/* Makes runnable, and returns, the converging lanes whose live companions have all arrived. In a
 * recursion one barrier serves every depth, and only its companions tell a lane's apart. */
static uint32_t release_converged(WgExecution *run) {
    WgWarp *warp = run->warp;
    uint32_t released = 0;
    for (uint32_t unseen = warp->converging; unseen != 0;) {
        const uint32_t first = wg_first_lane(unseen), needed = companions(warp, first);
        uint32_t arrived = 0;
        WG_FOR_BITS_IN(lane, needed & warp->converging) {
            arrived |= wg_lane_if(warp->region[lane] == warp->region[first] &&
                                      companions(warp, lane) == needed,
                                  lane);
        }
        if (arrived == needed && (needed & ~warp->collective) == 0) {
            wg_run_jointly(run, needed);
        }
        released |= arrived == needed ? needed : 0;
        unseen &= ~arrived;
    }
    warp->converging &= ~released;
    warp->collective &= ~released;
    warp->runnable |= released;
    return released;
}

/* A BSYNC only gathers lanes to save time, so they can always go on without the others. */
static void stop_gathering(WgWarp *warp) {
    WG_FOR_BITS_IN(lane, warp->converging) {
        if (warp->region[lane] != WG_WARPSYNC_ROW) {
            drop_members(wg_side_row(warp, warp->region[lane]), wg_lane_bit[lane]);
            warp->converging &= ~wg_lane_bit[lane];
            warp->runnable |= wg_lane_bit[lane];
        }
    }
}

/* After lanes have parked or left: finds lanes to run, if none are active. */
static void carry_on(WgExecution *run) {
    WgWarp *warp = run->warp;
    const uint32_t released = release_converged(run);
    if ((warp->active | warp->runnable | warp->at_barrier) == 0) {
        stop_gathering(warp);
    }
    if (warp->active == 0 && warp->runnable != 0) {
        const uint32_t waiting = warp->set_aside != 0 ? warp->set_aside : warp->runnable;
        run->searched = (released | warp->set_aside) == 0;
        resume(warp, released != 0 ? released : waiting);
        run->switched = true;
    }
}

WG_INLINE void converge(WgExecution *run, uint32_t region, bool is_collective) {
    WgWarp *warp = run->warp;
    /* Groups that opened the region apart may have merged since, each with its own companions. */
    uint32_t awaited = 0;
    WG_EACH_LANE {
        awaited |= wg_side_row(warp, region)[lane] & wg_ones_if(wg_has_lane(run->lanes, lane));
    }
    if ((awaited & warp->live & ~run->lanes) == 0) {
        return;
    }
    WG_FOR_BITS_IN(lane, run->lanes) {
        warp->region[lane] = (uint8_t)region;
    }
    warp->collective |= is_collective ? run->lanes : 0;
    park(warp, run->lanes, warp->pc, &warp->converging);
    carry_on(run);
}

/* The lanes that an optional condition lets through. */
WG_INLINE uint32_t chosen_lanes(const WgExecution *run) {
    return run->lanes &
           (run->instruction->condition_count > 0 ? wg_read_condition(run, 0) : WG_ALL_LANES);
}

/* The live lanes of an optional mask operand. */
static uint32_t named_lanes(const WgExecution *run) {
    if (run->instruction->source_count == 0) {
        return run->warp->live;
    }
    return wg_read_first(run, 0) & run->warp->live;
}

WG_INLINE void take_branch(WgExecution *run, const WgInstruction *in) {
    WgWarp *warp = run->warp;
    uint32_t taken = chosen_lanes(run);
    const bool asks_converged = (in->system.flags & WG_SYSTEM_IF_CONVERGED) != 0;
    if (wg_flag(in, WG_FLAG_IF_DIVERGED) || asks_converged) {
        /* The active lanes go one way together. One that the guard leaves out counts as apart. */
        const uint32_t present = taken & wg_read_condition(run, 1);
        const bool is_converged = ((named_lanes(run) | warp->active) & ~present) == 0;
        taken = is_converged == asks_converged ? warp->active : 0;
    }
    if ((in->system.flags & WG_SYSTEM_IF_UNANIMOUS) != 0 && taken != warp->active) {
        taken = taken != 0 && in->modifiers.function == WG_FUNCTION_ANY ? warp->active : 0;
    }
    const uint32_t staying = warp->active & ~taken;
    run->diverged = taken != 0 && staying != 0;
    run->jumped = taken != 0;
    if (run->diverged) {
        /* As on an H100, the smaller group goes first, and the fall-through side on a tie. */
        run->jumped = wg_count_lanes(taken) < wg_count_lanes(staying);
        warp->set_aside = run->jumped ? staying : taken;
        park(warp, warp->set_aside, run->jumped ? warp->pc : in->target, &warp->runnable);
    }
    if (run->jumped) {
        warp->pc = in->target;
    }
}

WG_HANDLER(branch) {
    take_branch(run, in);
}

/* Each lane goes to the address that its register pair gives. */
static void jump_each(WgExecution *run) {
    WgWarp *warp = run->warp;
    const WgInstruction *in = run->instruction;
    const uint32_t jumping = chosen_lanes(run), before = warp->active;
    uint64_t offsets[WG_LANES];
    wg_read_pair(warp, &in->sources[0], offsets);
    for (uint32_t rest = jumping; rest != 0;) {
        const uint64_t offset = offsets[wg_first_lane(rest)];
        const uint32_t pc = wg_linked_pc(run->environment->code, in->code_address + offset);
        uint32_t alike = 0;
        WG_EACH_LANE {
            alike |= wg_lane_if(offsets[lane] == offset, lane);
        }
        if (pc == WG_NO_PC) {
            run->trap = WG_TRAP_JUMP;
        } else if ((alike & rest) == before) {
            warp->pc = pc;
        } else {
            park(warp, alike & rest, pc, &warp->runnable);
            run->diverged = true;
        }
        rest &= ~alike;
    }
    run->jumped = jumping != 0;
    if (warp->active == 0) {
        resume(warp, jumping);
    }
}

WG_HANDLER(jump) {
    jump_each(run);
}

/* The code itself keeps the address to return to. */
WG_HANDLER(call) {
    if (in->source_count == 0) {
        take_branch(run, in);
    } else {
        jump_each(run);
    }
}

WG_HANDLER(read_pc) {
    wg_write_same(run, 0, (uint32_t)in->code_address);
    wg_write_same(run, 1, (uint32_t)(in->code_address >> 32));
}

WG_HANDLER(trap) {
    run->trap = WG_TRAP_ASKED;
}

/* A function saves and restores the convergence barriers that it uses. */
WG_HANDLER(move_region) {
    uint32_t *members = wg_side_row(run->warp, in->sources[0].value);
    if (in->source_count == 2) {
        WgRow scratch;
        wg_write_lanes(members, wg_read(run, 1, scratch), run->lanes);
        return;
    }
    wg_write(run, members);
    if ((in->system.flags & WG_SYSTEM_CLEAR) != 0) {
        set_lanes(members, run->lanes, 0);
    }
}

WG_HANDLER(open_region) {
    set_lanes(wg_side_row(run->warp, in->sources[0].value), run->lanes, run->lanes);
}

WG_HANDLER(close_region) {
    converge(run, in->sources[0].value, false);
}

WG_HANDLER(leave_region) {
    drop_members(wg_side_row(run->warp, in->sources[0].value), chosen_lanes(run));
    carry_on(run);
}

/* Lanes that name another mask come back to it later, so each tile of a warp goes on by itself. */
WG_HANDLER(sync_warp) {
    WgWarp *warp = run->warp;
    uint32_t others = 0;
    if (in->sources[0].kind == WG_REGISTER) {
        const uint32_t *masks = warp->registers[in->sources[0].index];
        const uint32_t first = masks[wg_first_lane(run->lanes)];
        WG_EACH_LANE {
            others |= wg_lane_if(masks[lane] != first, lane) & run->lanes;
        }
        park(warp, others, warp->pc - 1, &warp->runnable);
        run->lanes &= ~others;
    }
    set_lanes(wg_side_row(warp, WG_WARPSYNC_ROW), run->lanes, named_lanes(run));
    converge(run, WG_WARPSYNC_ROW, (in->system.flags & WG_SYSTEM_COLLECTIVE) != 0);
}

/* Lanes at a BSYNC may hold what the yielding lanes spin on, so they stop waiting. */
static void give_way(WgExecution *run) {
    WgWarp *warp = run->warp;
    if (warp->runnable == 0) {
        stop_gathering(warp);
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

WG_HANDLER(yield) {
    give_way(run);
}

WG_HANDLER(sleep) {
    const bool is_cut_short = (in->system.async & WG_ASYNC_WAKEABLE) != 0;
    run->sleep_ns = is_cut_short ? 0 : wg_read_first(run, 0);
    give_way(run);
}

WG_HANDLER(exit) {
    const uint32_t leaving = chosen_lanes(run);
    run->warp->live &= ~leaving;
    run->warp->active &= ~leaving;
    if (run->warp->live != 0) {
        carry_on(run);
    }
}

/* Where one register gives both, the count is its upper half. */
WG_INLINE void cast_vote(WgExecution *run, const WgInstruction *in) {
    WgBarrierVote *vote = &run->warp->vote;
    const bool is_packed = in->sources[0].kind == WG_REGISTER && in->sources[1].kind == WG_REGISTER;
    if (run->warp->at_barrier == 0) {
        vote->threads = vote->agreeing = 0;
    }
    vote->id = wg_read_first(run, 0) % WG_BLOCK_BARRIERS;
    vote->expected_threads = wg_read_first(run, 1) >> (is_packed ? 16 : 0) & WG_BARRIER_COUNT_MASK;
    vote->needs_all = in->modifiers.function == WG_FUNCTION_AND;
    vote->threads += wg_count_lanes(run->lanes);
    if (in->condition_count > 0) {
        vote->agreeing += wg_count_lanes(wg_read_condition(run, 0) & run->lanes);
    }
}

WG_HANDLER(read_barrier) {
    const WgBarrierVote *vote = &run->warp->vote;
    wg_write_same(run, 0, vote->agreeing);
    wg_write_predicate(
        run, 0,
        wg_ones_if(vote->needs_all ? vote->agreeing == vote->threads : vote->agreeing != 0));
}

WG_HANDLER(barrier) {
    cast_vote(run, in);
    if (wg_flag(in, WG_FLAG_ARRIVE)) {
        return;
    }
    /* A guard splits no warp: compiled code keeps its uniform registers across one. */
    WgWarp *warp = run->warp;
    if (warp->active == warp->live) {
        wg_warp_wait_as_one(warp);
    } else {
        park(warp, warp->active, warp->pc, &warp->at_barrier);
        carry_on(run);
    }
}

void wg_warp_resume(WgWarp *warp) {
    resume(warp, warp->runnable);
}
