/* Instructions that fetch a value and leave it as it is. */
#include "sim/isa/lanes.h"

WG_HANDLER(nothing) {
}

WG_HANDLER(move) {
    if (wg_is_64_bit(in)) {
        uint64_t pairs[WG_LANES];
        wg_read_pair(run->warp, &in->sources[0], pairs);
        wg_write_pair(run, pairs);
        return;
    }
    WgRow scratch, out;
    memcpy(out, wg_read(run, 0, scratch), sizeof out);
    wg_write(run, out);
}

/* The first lane's value. The predicate marks the lanes that hold another, and with .OR
 * keeps those that it marked before. */
WG_HANDLER(move_to_uniform) {
    WgRow scratch;
    const uint32_t *values = wg_read(run, 0, scratch);
    const uint32_t first = values[wg_first_lane(run->lanes)];
    uint32_t others = in->modifiers.function == WG_FUNCTION_OR
                          ? run->warp->predicates[in->predicate_results[0]]
                          : 0;
    WG_EACH_LANE {
        others |= wg_lane_if(values[lane] != first, lane);
    }
    wg_write_same(run, 0, first);
    wg_write_predicate(run, 0, others);
}

WG_HANDLER(select) {
    if (wg_is_64_bit(in)) {
        uint64_t a[WG_LANES], b[WG_LANES];
        wg_read_pair(run->warp, &in->sources[0], a);
        wg_read_pair(run->warp, &in->sources[1], b);
        const uint32_t condition = wg_read_condition(run, 0);
        WG_EACH_LANE {
            a[lane] = wg_has_lane(condition, lane) ? a[lane] : b[lane];
        }
        wg_write_pair(run, a);
        return;
    }
    WgRow scratch[2];
    wg_write_choice(run, wg_read(run, 0, scratch[0]), wg_read(run, 1, scratch[1]));
}

/* Puts the predicates that the mask names into one byte of a. */
WG_HANDLER(pack_predicates) {
    WgRow scratch[2], out = {0};
    const uint32_t *a = wg_read(run, 1, scratch[0]), *mask = wg_read(run, 2, scratch[1]);
    const uint32_t shift = 8 * (uint32_t)in->modifiers.number;
    for (uint32_t bit = 0; bit < WG_PT; bit++) {
        const uint32_t lanes = run->warp->predicates[in->sources[0].value + bit];
        WG_EACH_LANE {
            out[lane] |= wg_ones_if(wg_has_lane(lanes, lane)) & 1U << bit;
        }
    }
    WG_EACH_LANE {
        out[lane] = wg_blend((mask[lane] & 0xff) << shift, out[lane] << shift, a[lane]);
    }
    wg_write(run, out);
}

/* Sets the predicates that the mask names from one byte of a. */
WG_HANDLER(unpack_predicates) {
    WgRow scratch;
    uint64_t bytes[WG_LANES];
    wg_read_part(run, 1, 8, bytes);
    const uint32_t *mask = wg_read(run, 2, scratch);
    for (uint32_t bit = 0; bit < WG_PT; bit++) {
        const uint32_t index = in->sources[0].value + bit;
        uint32_t named = 0, set = 0;
        WG_EACH_LANE {
            named |= wg_lane_if(mask[lane] >> bit & 1, lane);
            set |= wg_lane_if((uint32_t)bytes[lane] >> bit & 1, lane);
        }
        wg_set_predicate(run, index, wg_blend(named, set, run->warp->predicates[index]));
    }
}
