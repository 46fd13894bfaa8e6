/* fp64 arithmetic, rounded to nearest. Every NaN comes out alike, whereas a GPU keeps payloads. */
#include "sim/isa/lanes.h"

#include <math.h>

#define SIGN_BIT (UINT64_C(1) << 63)
#define GPU_NAN UINT64_C(0xfff8000000000000)

typedef union {
    double values[WG_LANES];
    uint64_t bits[WG_LANES];
} Doubles;

WG_INLINE void read_doubles(const WgExecution *run, uint32_t source, Doubles *doubles) {
    const WgOperand *operand = &run->instruction->sources[source];
    const uint64_t keep = operand->absolute ? ~SIGN_BIT : UINT64_MAX;
    const uint64_t flip = operand->negate ? SIGN_BIT : 0;
    const uint32_t shift = operand->kind == WG_IMMEDIATE ? 32 : 0;
    wg_read_pair(run->warp, operand, doubles->bits);
    WG_EACH_LANE {
        doubles->bits[lane] = (doubles->bits[lane] << shift & keep) ^ flip;
    }
}

WG_INLINE void write_doubles(const WgExecution *run, Doubles *doubles) {
    WG_EACH_LANE {
        doubles->bits[lane] = isnan(doubles->values[lane]) ? GPU_NAN : doubles->bits[lane];
    }
    wg_write_pair(run, doubles->bits);
}

WG_HANDLER(double_add) {
    Doubles a, b;
    read_doubles(run, 0, &a);
    read_doubles(run, 1, &b);
    WG_EACH_LANE {
        a.values[lane] += b.values[lane];
    }
    write_doubles(run, &a);
}

WG_HANDLER(double_multiply) {
    Doubles a, b;
    read_doubles(run, 0, &a);
    read_doubles(run, 1, &b);
    WG_EACH_LANE {
        a.values[lane] *= b.values[lane];
    }
    write_doubles(run, &a);
}

WG_HANDLER(double_fma) {
    Doubles a, b, c;
    read_doubles(run, 0, &a);
    read_doubles(run, 1, &b);
    read_doubles(run, 2, &c);
    WG_EACH_LANE {
        a.values[lane] = fma(a.values[lane], b.values[lane], c.values[lane]);
    }
    write_doubles(run, &a);
}

WG_HANDLER(double_compare) {
    Doubles a, b;
    read_doubles(run, 0, &a);
    read_doubles(run, 1, &b);
    uint32_t less = 0, equal = 0, greater = 0;
    WG_EACH_LANE {
        less |= wg_lane_if(a.values[lane] < b.values[lane], lane);
        equal |= wg_lane_if(a.values[lane] == b.values[lane], lane);
        greater |= wg_lane_if(a.values[lane] > b.values[lane], lane);
    }
    wg_write_comparison(run, wg_comparison_holds(in, less, equal, greater));
}
