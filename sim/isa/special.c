/* Reading special registers and constants. */
#include "sim/isa/lanes.h"

WG_INLINE void read_thread_index(const WgWarpPlace *place, WgSpecial axis, WgRow out) {
    const WgDim3 size = place->block_size;
    const uint32_t first = place->first_thread;
    WgDim3 thread = {first % size.x, first / size.x % size.y, first / size.x / size.y};
    WG_EACH_LANE {
        out[lane] = axis == WG_SPECIAL_TID_X   ? thread.x
                    : axis == WG_SPECIAL_TID_Y ? thread.y
                                               : thread.z;
        if (++thread.x == size.x) {
            thread.x = 0;
            if (++thread.y == size.y) {
                thread.y = 0;
                thread.z++;
            }
        }
    }
}

WG_INLINE uint64_t warp_wide_special(const WgExecution *run, WgSpecial special) {
    const WgWarpPlace *place = run->place;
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
    case WG_SPECIAL_CLOCK:
        return run->cycle;
    case WG_SPECIAL_TIMER:
        return run->cycle * 1000 / run->clock_mhz;
    case WG_SPECIAL_CLUSTER_RANK:
        return place->cluster_rank;
    case WG_SPECIAL_SHARED_WINDOW:
        return WG_SHARED_WINDOW;
    default:
        return 0;
    }
}

WG_HANDLER(read_special) {
    const WgSpecial special = in->sources[0].value;
    WgRow out;
    if (special >= WG_SPECIAL_TID_X && special <= WG_SPECIAL_TID_Z) {
        read_thread_index(run->place, special, out);
    } else if (special == WG_SPECIAL_LANE || special == WG_SPECIAL_LT_MASK) {
        WG_EACH_LANE {
            out[lane] = special == WG_SPECIAL_LANE ? lane : wg_lane_bit[lane] - 1;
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

WG_INLINE bool fetch_constant(WgExecution *run, uint32_t offset, uint32_t words, uint32_t *values) {
    run->constant_offset = offset;
    for (uint32_t word = 0; word < words; word++) {
        if (!wg_constant_known(run->constants, offset + 4 * word)) {
            run->constant_unknown = true;
            return false;
        }
        values[word] = run->constants->words[offset / 4 + word];
    }
    return true;
}

WG_HANDLER(read_constant) {
    const WgAddressOperand *address = &in->address;
    const uint32_t words = in->modifiers.types[0] == WG_TYPE_U64 ? 2 : 1;
    uint32_t offset = (uint32_t)address->offset, values[2] = {0};
    if (address->uniform_base.kind == WG_UNIFORM) {
        offset += run->warp->uniforms[address->uniform_base.index];
    }
    WgRow out[2] = {{0}};
    if (address->lane_base.kind == WG_REGISTER) {
        const uint32_t *base = run->warp->registers[address->lane_base.index];
        WG_FOR_BITS_IN(lane, run->lanes) {
            if (!fetch_constant(run, base[lane] + offset, words, values)) {
                return;
            }
            out[0][lane] = values[0];
            out[1][lane] = values[1];
        }
    } else if (fetch_constant(run, offset, words, values)) {
        WG_EACH_LANE {
            out[0][lane] = values[0];
            out[1][lane] = values[1];
        }
    }
    for (uint32_t word = 0; word < words; word++) {
        wg_write_word(run, word, out[word]);
    }
}
