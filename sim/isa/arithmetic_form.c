#include "sim/isa/arithmetic_form.h"

#include "sim/isa/opcodes.h"

uint32_t wg_source_words(const WgInstruction *in, uint32_t source) {
    const bool adds_pair = source == 2 && in->opcode == WG_OP_IMAD &&
                           (in->modifiers.flags & (WG_FLAG_WIDE | WG_FLAG_HIGH)) != 0;
    return in->pipe == WG_PIPE_FP64 || adds_pair ? 2 : 1;
}

uint32_t wg_arithmetic_result_words(const WgInstruction *in) {
    return in->pipe == WG_PIPE_FP64 || (in->modifiers.flags & WG_FLAG_WIDE) != 0 ? 2 : 1;
}

WgStatus wg_arithmetic_finish(WgInstruction *in, WgError *error) {
    WG_REQUIRE(in->opcode != WG_OP_LEA || in->source_count >= 3, error, "an operand is missing");
    return WG_OK;
}
