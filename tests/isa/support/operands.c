#include "tests/isa/support/operands.h"

#include "sim/api/base.h"
#include "sim/isa/narrow_float.h"

enum { EDGES = 32 };

#define FORMAT_DOUBLE ((WgFloatFormat){11, 52})

static const uint64_t word_edges[EDGES] = {
    0,          1,          2,          3,          7,          31,         32,         0x7f,
    0x80,       0xff,       0x100,      0x7fff,     0x8000,     0xffff,     0x10000,    0xffef,
    0x7fffff,   0x800000,   0x1000001,  0x7f7f7f7f, 0x7fff7fff, 0x7fffffc0, 0x7fffffff, 0x80000000,
    0x80000001, 0x80008000, 0x80808080, 0xffff0000, 0xffff8000, 0xffffff80, 0xfffffffd, 0xffffffff};

static const uint64_t count_edges[EDGES] = {
    0,  1,  2,  3,  4,  5,  7,  8,   12,  15,  16,  17,  24,     30,      31,         32,
    33, 40, 48, 62, 63, 64, 65, 127, 128, 255, 256, 257, 0x1c1f, 0x10003, 0x80000000, 0xffffffff};

static uint32_t below(uint64_t *seed, uint32_t count) {
    return (uint32_t)(wg_random(seed) % count);
}

static uint64_t ones(uint32_t count) {
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

/* Random bits that often end in a run of zeros or ones, or in a tie. */
static uint64_t ragged(uint64_t *seed, uint32_t count) {
    const uint64_t bits = wg_random(seed), run = ones(below(seed, count + 1));
    const uint64_t tie = (bits & ~run) | (run ^ run >> 1);
    const uint64_t shapes[] = {bits, bits, bits & ~run, bits | run, tie, tie, tie + 1, tie - 1};
    return shapes[below(seed, WG_COUNT(shapes))] & ones(count);
}

static uint64_t random_integer(uint64_t *seed, uint32_t bits) {
    const uint64_t magnitude = ragged(seed, below(seed, 2) ? bits : 1 + below(seed, bits));
    return (below(seed, 2) ? magnitude : 0 - magnitude) & ones(bits);
}

static uint64_t long_edge(uint32_t edge) {
    static const uint64_t uppers[] = {0,          1,        0x7fffffff, 0x80000000,
                                      0xffffffff, 0x200000, 0xfffffffe, 0x7fffff80};
    static const uint64_t lowers[] = {0, 1, 0x80000000, 0xffffffff};
    return uppers[edge / 4] << 32 | lowers[edge % 4];
}

static uint64_t real_edge(WgFloatFormat format, uint32_t edge) {
    const uint64_t unit = UINT64_C(1) << format.fraction_bits, half = unit / 2;
    const uint64_t one = ones(format.exponent_bits - 1) * unit;
    const uint64_t infinity = ones(format.exponent_bits) * unit, minus = infinity + unit;
    const uint64_t edges[EDGES] = {0,
                                   1,
                                   half,
                                   unit - 1,
                                   unit,
                                   unit + 1,
                                   2 * unit - 1,
                                   one - (format.fraction_bits + 1) * unit,
                                   one - unit,
                                   one - 1,
                                   one,
                                   one + 1,
                                   one + half,
                                   one + unit,
                                   one + unit + half / 2,
                                   one + format.fraction_bits * unit,
                                   infinity - unit,
                                   infinity - 1,
                                   infinity,
                                   infinity + half + 5,
                                   infinity + half / 2 + 3,
                                   minus,
                                   minus + 1,
                                   minus + unit - 1,
                                   minus + unit,
                                   minus + one - unit,
                                   minus + one,
                                   minus + one + half,
                                   minus + infinity - 1,
                                   minus + infinity,
                                   minus + infinity + half + half / 4,
                                   minus + infinity + 9};
    return edges[edge];
}

static uint64_t random_real(uint64_t *seed, WgFloatFormat format) {
    const int32_t bias = (int32_t)ones(format.exponent_bits - 1);
    /* Where this format, narrower ones and the integers begin and end. */
    const int32_t ranges[][2] = {{-2, 3},    {-2, 3},           {-27, 17},        {6, 9},
                                 {14, 17},   {22, 33},          {50, 65},         {-152, -124},
                                 {125, 129}, {-bias, 3 - bias}, {bias - 2, bias}, {-bias, bias}};
    const int32_t *range = ranges[below(seed, WG_COUNT(ranges))];
    int32_t exponent = range[0] + (int32_t)below(seed, (uint32_t)(range[1] - range[0] + 1));
    if (exponent < -bias || exponent > bias) {
        exponent %= bias;
    }
    const uint64_t top =
        (uint64_t)below(seed, 2) << format.exponent_bits | (uint32_t)(exponent + bias);
    return top << format.fraction_bits | ragged(seed, format.fraction_bits);
}

static double value_of(WgType type, uint64_t bits) {
    return type == WG_TYPE_F64 ? wg_double_of(bits) : wg_widen(type, (uint32_t)bits);
}

/* A number within two steps of `value`, or `otherwise` if that is a NaN, whose bits vary by host.
 */
static uint64_t near(uint64_t *seed, WgType type, double value, uint64_t otherwise) {
    const uint64_t bits = type == WG_TYPE_F64
                              ? wg_bits_of_double(value)
                              : wg_narrow_from_double(wg_format_of(type), value, WG_ROUND_NEAREST);
    const uint64_t moved = (bits + below(seed, 5) - 2) & ones(wg_type_bits(type));
    return __builtin_isnan(value) ? otherwise : moved;
}

/* `edges` holds EDGES where an operand is to be random. */
static Operands reals(uint64_t *seed, WgType type, const uint32_t edges[3]) {
    const WgFloatFormat format = type == WG_TYPE_F64 ? FORMAT_DOUBLE : wg_format_of(type);
    Operands made;
    uint64_t *words = made.words;
    for (uint32_t i = 0; i < 3; i++) {
        words[i] = edges[i] < EDGES ? real_edge(format, edges[i]) : random_real(seed, format);
    }
    const double a = value_of(type, words[0]);
    const double partners[] = {a, -a, value_of(type, UINT64_C(1) << format.fraction_bits) / a};
    const uint32_t choice = below(seed, 8);
    if (edges[1] == EDGES && choice < WG_COUNT(partners)) {
        words[1] = near(seed, type, partners[choice], words[1]);
    }
    if (edges[2] == EDGES && below(seed, 3) == 0) {
        words[2] = near(seed, type, -a * value_of(type, words[1]), words[2]);
    }
    return made;
}

static Operands halves(uint64_t *seed, WgType type, const uint32_t edges[3]) {
    Operands low = reals(seed, type, edges);
    const Operands high = reals(seed, type, (uint32_t[]){edges[1], edges[2], edges[0]});
    for (uint32_t i = 0; i < 3; i++) {
        low.words[i] |= high.words[i] << 16;
    }
    return low;
}

static uint64_t lone_operand(uint64_t *seed, char pool, uint32_t edge) {
    switch (pool) {
    case 'i':
        return edge < EDGES ? word_edges[edge] : random_integer(seed, 32);
    case 'l':
        return edge < EDGES ? long_edge(edge) : random_integer(seed, 64);
    case 'n':
        return edge < EDGES ? count_edges[edge] : below(seed, 40);
    default:
        return wg_bits_of_float((float)(int32_t)random_integer(seed, 32) * 0x1.8p-30F);
    }
}

Operands operands_at(const char pools[3], uint32_t index) {
    uint64_t seed = wg_hash(index, pools, 3);
    uint32_t edges[3] = {index % EDGES, index / EDGES, below(&seed, EDGES)};
    for (uint32_t i = 0; i < 3 && index >= EDGES * EDGES; i++) {
        const uint32_t edge = below(&seed, 8 * EDGES);
        edges[i] = WG_MIN(edge, EDGES);
    }
    if (pools[0] == 'f' || pools[0] == 'd') {
        return reals(&seed, pools[0] == 'f' ? WG_TYPE_F32 : WG_TYPE_F64, edges);
    }
    if (pools[0] == 'h' || pools[0] == 'b') {
        return halves(&seed, pools[0] == 'h' ? WG_TYPE_F16 : WG_TYPE_BF16, edges);
    }
    Operands made;
    for (uint32_t i = 0; i < 3; i++) {
        made.words[i] = lone_operand(&seed, pools[i], edges[i]);
    }
    return made;
}
