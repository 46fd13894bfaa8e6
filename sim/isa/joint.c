#include "sim/isa/joint.h"

#include "sim/isa/lanes.h"

/* The rows of a warp that exists for one instruction: a pair for each source, then the result. */
enum { RESULT_ROW = 2 * WG_MAX_SOURCES, ROWS = RESULT_ROW + WG_WIDEST_OPERAND };

/* Its predicates. */
enum { CONDITION, RESULT };

static bool spans_lanes(const WgInstruction *in) {
    return in->opcode == WG_OP_SHFL || in->opcode == WG_OP_VOTE || in->opcode == WG_OP_VOTEU ||
           in->opcode == WG_OP_MATCH || in->opcode == WG_OP_REDUX;
}

static uint32_t group_of_first(const WgWarp *warp, uint32_t lanes) {
    uint32_t group = 0;
    WG_FOR_BITS_IN(lane, lanes) {
        group |= wg_lane_if(warp->lane_pc[lane] == warp->lane_pc[wg_first_lane(lanes)], lane);
    }
    return group;
}

static const WgInstruction *next_of(const WgExecution *run, uint32_t group) {
    return &run->environment->code->instructions[run->warp->lane_pc[wg_first_lane(group)]];
}

static void gather(const WgExecution *run, uint32_t group, WgWarp *joint) {
    const WgInstruction *in = next_of(run, group);
    for (uint32_t row = 0; row < 2U * in->source_count; row++) {
        WgRow scratch;
        wg_write_lanes(joint->registers[row],
                       wg_read_word(run->warp, &in->sources[row / 2], row % 2, scratch), group);
    }
    joint->predicates[CONDITION] |= wg_condition(run->warp, in->conditions[0]) & group;
}

static void scatter(const WgExecution *run, uint32_t group, const WgWarp *joint) {
    const WgExecution own = {.warp = run->warp, .instruction = next_of(run, group), .lanes = group};
    wg_write(&own, joint->registers[RESULT_ROW]);
    wg_write_predicate(&own, 0, joint->predicates[RESULT]);
    WG_FOR_BITS_IN(lane, group) {
        run->warp->lane_pc[lane]++;
    }
}

void wg_run_jointly(const WgExecution *run, uint32_t lanes) {
    WgInstruction in = *next_of(run, lanes);
    if (group_of_first(run->warp, lanes) == lanes || !spans_lanes(&in)) {
        return;
    }
    WgRow rows[ROWS] = {{0}};
    WgWarp joint;
    wg_warp_start(&joint, rows, run->warp->side, lanes);
    uint32_t groups[WG_LANES], count = 0;
    for (uint32_t rest = lanes; rest != 0; rest &= ~groups[count++]) {
        groups[count] = group_of_first(run->warp, rest);
        if (next_of(run, groups[count])->opcode != in.opcode) {
            return;
        }
        gather(run, groups[count], &joint);
    }
    for (uint32_t source = 0; source < in.source_count; source++) {
        in.sources[source] = (WgOperand){.kind = WG_REGISTER, .index = (uint8_t)(2 * source)};
    }
    in.destination = (WgOperand){.kind = WG_REGISTER, .index = RESULT_ROW};
    in.conditions[0] = (WgPredicate){CONDITION, false};
    in.predicate_results[0] = RESULT;
    in.handler(&(WgExecution){.warp = &joint,
                              .instruction = &in,
                              .place = run->place,
                              .environment = run->environment,
                              .lanes = lanes});
    for (uint32_t i = 0; i < count; i++) {
        scatter(run, groups[i], &joint);
    }
}
