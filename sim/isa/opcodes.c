#include "sim/isa/opcodes.h"

#define DECLARE(name, pipe, effect, handler, ...) \
    extern const WgHandler wg_handle_##handler[WG_VECTORS_COUNT];
WG_OPCODES(DECLARE) // NOLINT(readability-redundant-declaration): opcodes share handlers

#define ROW(name, pipe, effect, handler, operands, modifiers) \
    {#name, WG_PIPE_##pipe, WG_EFFECT_##effect, wg_handle_##handler, operands, modifiers},
const WgOpcodeInfo wg_opcodes[WG_OPCODE_COUNT] = {WG_OPCODES(ROW)};

WgVectors wg_host_vectors(void) {
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
        __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2")) {
        const bool has_avx512 =
            __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
            __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
        return has_avx512 ? WG_VECTORS_AVX512 : WG_VECTORS_AVX2;
    }
#endif
    return WG_VECTORS_PORTABLE;
}
