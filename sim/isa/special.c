/* Reading special registers and constants. */
#include "sim/isa/lanes.h"

/* A multiplication vectorises, and is exact for a block's 1024 threads. */
enum { RECIPROCAL_SHIFT = 21 };

WG_INLINE uint32_t reciprocal_of(uint32_t size) {
    return ((1U << RECIPROCAL_SHIFT) + size - 1) / size;
}

WG_INLINE void read_thread_index(const WgWarpPlace *place, WgSpecial axis, WgRow out) {
    const WgDim3 size = place->block_size;
    const bool is_x = axis == WG_SPECIAL_TID_X, is_y = axis == WG_SPECIAL_TID_Y;
    const uint32_t span = is_x ? size.x : is_y ? size.y : 1;
    const uint32_t per_step = reciprocal_of(is_x ? 1 : is_y ? size.x : size.x * size.y);
    const uint32_t per_span = is_x || is_y ? reciprocal_of(span) : 0, first = place->first_thread;
    WG_EACH_LANE {
        const uint32_t steps = (first + lane) * per_step >> RECIPROCAL_SHIFT;
        out[lane] = steps - (steps * per_span >> RECIPROCAL_SHIFT) * span;
    }
}

WG_INLINE uint64_t warp_wide_special(const WgExecution *run, WgSpecial special) {
    const WgWarpPlace *place = run->place;
    const WgEnvironment *environment = run->environment;
    switch (special) {
    case WG_SPECIAL_CTAID_X:
        return place->block_index.x;
    case WG_SPECIAL_CTAID_Y:
        return place->block_index.y;
    case WG_SPECIAL_CTAID_Z:
        return place->block_index.z;
    case WG_SPECIAL_SM:
        return place->sm;
    case WG_SPECIAL_VIRTUAL_ID:
        return place->slot << 8;
    case WG_SPECIAL_VIRTUAL_LIMITS:
        return environment->max_warps << 8;
    case WG_SPECIAL_CLOCK:
    case WG_SPECIAL_CLOCK_HIGH:
        return run->cycle >> (special == WG_SPECIAL_CLOCK ? 0 : 32);
    case WG_SPECIAL_TIMER:
    case WG_SPECIAL_TIMER_HIGH:
        return (environment->timer_at_cycle_0 + run->cycle * 1000 / environment->clock_mhz) >>
               (special == WG_SPECIAL_TIMER ? 0 : 32);
    case WG_SPECIAL_SHARED_SIZE:
        return environment->shared_extent;
    case WG_SPECIAL_STACK_BOTTOM:
        return WG_STACK_TOP - environment->stack_bytes;
    case WG_SPECIAL_CLUSTER_RANK:
        return place->cluster_rank;
    case WG_SPECIAL_SHARED_WINDOW:
        return WG_SHARED_WINDOW;
    default:
        return 0;
    }
}

WG_INLINE uint32_t lane_special(WgSpecial special, uint32_t lane) {
    const uint32_t own = wg_lane_bit[lane], below = own - 1;
    switch (special) {
    case WG_SPECIAL_EQ_MASK:
        return own;
    case WG_SPECIAL_LT_MASK:
        return below;
    case WG_SPECIAL_LE_MASK:
        return below | own;
    case WG_SPECIAL_GT_MASK:
        return ~(below | own);
    case WG_SPECIAL_GE_MASK:
        return ~below;
    default:
        return lane;
    }
}

WG_HANDLER(read_special) {
    const WgSpecial special = in->sources[0].value;
    WgRow out;
    if (special >= WG_SPECIAL_TID_X && special <= WG_SPECIAL_TID_Z) {
        read_thread_index(run->place, special, out);
    } else if (special >= WG_SPECIAL_LANE && special <= WG_SPECIAL_GE_MASK) {
        WG_EACH_LANE {
            out[lane] = lane_special(special, lane);
        }
    } else {
        wg_write_same(run, 0, (uint32_t)warp_wide_special(run, special));
        return;
    }
    wg_write(run, out);
}

WG_HANDLER(read_counter) {
    const uint64_t value = warp_wide_special(run, in->sources[0].value);
    wg_write_same(run, 0, (uint32_t)value);
    if (in->modifiers.types[0] != WG_TYPE_U32) {
        wg_write_same(run, 1, (uint32_t)(value >> 32));
    }
}

/* Gives the words that the instruction's destination takes. */
static void fetch_constant(WgExecution *run, uint32_t offset, uint32_t values[WG_WIDEST_OPERAND]) {
    const WgInstruction *in = run->instruction;
    const WgType type = in->modifiers.types[0];
    values[0] = 0;
    run->turn_offsets[run->constant_turns++] = (uint16_t)offset;
    if (run->trap == WG_TRAP_NONE) {
        run->constant_offset = offset;
    }
    if (!wg_constant_read(&run->environment->constants, in->address.bank, offset, in->system.bytes,
                          values)) {
        run->trap = WG_TRAP_CONSTANT;
    } else if (type == WG_TYPE_S8 || type == WG_TYPE_S16) {
        const uint32_t sign = type == WG_TYPE_S8 ? 0x80 : 0x8000;
        values[0] = (values[0] ^ sign) - sign;
    }
}

WG_INLINE uint32_t common_offset(const WgExecution *run) {
    const WgAddressOperand *address = &run->instruction->address;
    const bool is_indexed = address->uniform_base.kind == WG_UNIFORM;
    return (uint32_t)address->offset +
           (is_indexed ? run->warp->uniforms[address->uniform_base.index] : 0);
}

/* The constant cache serves one address at a time. */
WG_INLINE void read_each_constant(WgExecution *run, uint32_t words) {
    const uint32_t *base = run->warp->registers[run->instruction->address.lane_base.index];
    WgRow out[WG_WIDEST_OPERAND] = {{0}};
    for (uint32_t rest = run->lanes; rest != 0;) {
        const uint32_t index = base[wg_first_lane(rest)];
        uint32_t values[WG_WIDEST_OPERAND] = {0}, alike = 0;
        fetch_constant(run, index + common_offset(run), values);
        WG_EACH_LANE {
            alike |= wg_lane_if(base[lane] == index, lane);
        }
        for (uint32_t word = 0; word < words; word++) {
            WG_EACH_LANE {
                out[word][lane] |= values[word] & wg_ones_if(wg_has_lane(alike, lane));
            }
        }
        rest &= ~alike;
    }
    for (uint32_t word = 0; word < words; word++) {
        wg_write_word(run, word, out[word]);
    }
}

WG_HANDLER(read_constant) {
    const uint32_t words = (uint32_t)wg_divide_up(in->system.bytes, 4);
    run->constant_turns = 0;
    if (in->address.lane_base.kind == WG_REGISTER) {
        read_each_constant(run, words);
        return;
    }
    uint32_t values[WG_WIDEST_OPERAND] = {0};
    fetch_constant(run, common_offset(run), values);
    for (uint32_t word = 0; word < words; word++) {
        wg_write_same(run, word, values[word]);
    }
}

/* Whether the operand is a pair is the handler's business, so the second word may be unknown. */
void wg_run_with_constant(WgExecution *run) {
    const WgInstruction *in = run->instruction;
    const WgConstantBank *constants = &run->environment->constants;
    uint32_t *words = &run->warp->uniforms[WG_CONSTANT_REGISTER];
    const uint32_t offset = common_offset(run), aligned = offset & ~3U;
    run->constant_offset = offset;
    run->constant_turns = 1;
    if (!wg_constant_read(constants, in->address.bank, aligned, 4, &words[0])) {
        run->trap = WG_TRAP_CONSTANT;
        return;
    }
    words[0] >>= 8 * (offset - aligned);
    wg_constant_read(constants, in->address.bank, aligned + 4, 4, &words[1]);
    in->with_constant(run);
}
