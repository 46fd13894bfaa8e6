/* MUFU. Its results are correctly rounded here, which the hardware's are not. */
#include "sim/isa/floats.h"

#define TURN 6.283185307179586476925

static double evaluate(WgFunction function, double x) {
    switch (function) {
    case WG_FUNCTION_RSQ:
    case WG_FUNCTION_RSQ_UPPER:
        return 1.0 / sqrt(x);
    case WG_FUNCTION_SQRT:
        return sqrt(x);
    case WG_FUNCTION_EX2:
        return exp2(x);
    case WG_FUNCTION_LG2:
        return log2(x);
    case WG_FUNCTION_SIN:
        return sin(TURN * (x - trunc(x)));
    case WG_FUNCTION_COS:
        return cos(TURN * (x - trunc(x)));
    case WG_FUNCTION_TANH:
        return tanh(x);
    default:
        return 1.0 / x;
    }
}

static uint32_t of_upper_word(WgFunction function, uint32_t word) {
    const WgFloatFormat format = {11, 20};
    const double result = evaluate(function, wg_double_of((uint64_t)wg_flush(format, word) << 32));
    return isnan(result) ? WG_FLOAT_NAN
                         : wg_flush(format, (uint32_t)(wg_bits_of_double(result) >> 32));
}

static uint32_t of_narrow(WgFunction function, WgType type, uint32_t bits) {
    const WgFloatFormat format = wg_format_of(type);
    const bool flushes = type != WG_TYPE_F16 && function != WG_FUNCTION_TANH;
    const double exact =
        evaluate(function, wg_widen(type, flushes ? wg_flush(format, bits) : bits));
    const uint32_t result = wg_narrow_from_double(format, exact, WG_ROUND_NEAREST);
    return flushes ? wg_flush(format, result) : result;
}

WG_SCALAR_HANDLER(transcendental) {
    const WgFunction function = in->modifiers.function;
    const WgType type = in->modifiers.types[1];
    const uint32_t sign = wg_format_sign(wg_format_of(type));
    const uint32_t keep = in->sources[0].absolute ? ~sign : UINT32_MAX;
    const uint32_t flip = in->sources[0].negate ? sign : 0;
    uint64_t stored[WG_LANES];
    WgRow out = {0};
    wg_read_part(run, 0, wg_type_bits(type), stored);
    WG_FOR_BITS_IN(lane, run->lanes) {
        const uint32_t bits = ((uint32_t)stored[lane] & keep) ^ flip;
        out[lane] = function == WG_FUNCTION_RCP_UPPER || function == WG_FUNCTION_RSQ_UPPER
                        ? of_upper_word(function, bits)
                        : of_narrow(function, type, bits);
    }
    wg_write(run, out);
}
