#include "sim/isa/drift.h"

#include "sim/isa/arithmetic_form.h"
#include "sim/isa/decode.h"
#include "sim/isa/opcodes.h"

#include <string.h>

bool wg_is_same_flow(const WgWarp *a, const WgWarp *b) {
    const size_t rest = offsetof(WgWarp, lane_pc);
    for (uint32_t row = 0; row < WG_SIDE_ROWS; row++) {
        if (memcmp(wg_side_row(a, row), wg_side_row(b, row), sizeof(WgRow)) != 0) {
            return false;
        }
    }
    return memcmp(a, b, offsetof(WgWarp, registers)) == 0 &&
           memcmp((const uint8_t *)a + rest, (const uint8_t *)b + rest, sizeof *a - rest) == 0;
}

static void add(WgDrift *drift, bool *member, bool drifts) {
    drift->count += drifts && !*member;
    *member |= drifts;
}

void wg_drift_between(WgDrift *drift, const WgWarp *a, const WgWarp *b, uint32_t registers) {
    *drift = (WgDrift){0};
    for (uint32_t i = 0; i < registers; i++) {
        add(drift, &drift->registers[i],
            memcmp(a->registers[i], b->registers[i], sizeof(WgRow)) != 0);
    }
    for (size_t i = 0; i < WG_COUNT(a->uniforms); i++) {
        add(drift, &drift->uniforms[i], a->uniforms[i] != b->uniforms[i]);
    }
    for (size_t i = 0; i < WG_PREDICATES; i++) {
        add(drift, &drift->predicates[i], a->predicates[i] != b->predicates[i]);
    }
}

static bool drifts(const WgDrift *drift, const WgOperand *operand, uint32_t words) {
    if (operand->part == WG_PART_PREDICATE) {
        return drift->predicates[operand->index];
    }
    const bool *set = operand->kind == WG_REGISTER ? drift->registers : drift->uniforms;
    bool found = false;
    for (uint32_t word = 0; operand->kind != WG_IMMEDIATE && word < words; word++) {
        found |= set[operand->index + word];
    }
    return found;
}

static uint32_t source_words(const WgInstruction *in, uint32_t source) {
    if (in->opcode < WG_OP_S2R) {
        return wg_source_words(in, source);
    }
    return in->effect == WG_EFFECT_ACCESS ? (uint32_t)wg_divide_up(in->system.bytes, 4) : 2;
}

/* How long a warp sleeps changes nothing but the time. */
static bool reads_drift(const WgDrift *drift, const WgInstruction *in) {
    bool found = drift->predicates[in->guard.index];
    for (uint32_t i = 0; i < in->condition_count; i++) {
        found |= drift->predicates[in->conditions[i].index];
    }
    for (uint32_t i = 0; i < in->source_count && in->effect != WG_EFFECT_SLEEP; i++) {
        found |= drifts(drift, &in->sources[i], source_words(in, i));
    }
    return found;
}

/* These use registers or predicates that their operands do not name. */
static bool is_opaque(const WgInstruction *in) {
    return in->opcode == WG_OP_P2R || in->opcode == WG_OP_R2P || in->opcode == WG_OP_UP2UR ||
           in->opcode == WG_OP_UR2UP || (in->system.flags & WG_SYSTEM_COLLECTIVE) != 0;
}

bool wg_drift_spread(WgDrift *drift, const WgInstruction *in) {
    if ((is_opaque(in) && drift->count > 0) || drifts(drift, &in->address.uniform_base, 2) ||
        drifts(drift, &in->address.lane_base, in->address.wide ? 2 : 1)) {
        return false;
    }
    if (!reads_drift(drift, in)) {
        return true;
    }
    if (in->opcode >= WG_OP_S2R) {
        return false;
    }
    const WgOperand *result = &in->destination;
    bool *set = result->kind == WG_REGISTER ? drift->registers : drift->uniforms;
    for (uint32_t word = 0; result->kind != WG_IMMEDIATE && word < wg_result_words(in); word++) {
        add(drift, &set[result->index + word], true);
    }
    for (size_t i = 0; i < WG_COUNT(in->predicate_results); i++) {
        const uint8_t index = in->predicate_results[i];
        add(drift, &drift->predicates[index], index != WG_PT && index != WG_UPT);
    }
    return true;
}
