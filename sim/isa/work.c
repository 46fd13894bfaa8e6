#include "sim/isa/work.h"

#include "sim/isa/opcodes.h"

static uint64_t issues(uint32_t field, uint64_t count) {
    return count << field * WG_ISSUE_BITS;
}

static uint64_t issues_in(uint64_t word, uint32_t field) {
    return (uint16_t)(word >> field * WG_ISSUE_BITS);
}

static uint64_t lanes_in(uint64_t word, uint32_t field) {
    return word >> field * WG_LANE_BITS & ((1U << WG_LANE_BITS) - 1);
}

WgPackedWork wg_work_of(const WgInstruction *in) {
    const uint64_t operations = in->source_count - 1U;
    const bool is_fp32 = in->pipe == WG_PIPE_FP32 && in->opcode != WG_OP_HFMA2;
    const bool is_fp64 = in->pipe == WG_PIPE_FP64 && in->opcode != WG_OP_DSETP;
    return (WgPackedWork){
        issues(0, 1) | issues(1, in->pipe == WG_PIPE_INT32) | issues(2, in->pipe == WG_PIPE_IMAD) |
            issues(3, in->pipe == WG_PIPE_FP32),
        issues(0, in->pipe == WG_PIPE_FP64) | issues(1, in->pipe == WG_PIPE_SFU) |
            issues(2, in->pipe == WG_PIPE_TENSOR) | issues(3, in->fixed_stall - 1U),
        is_fp32   ? operations << WG_LANE_BITS
        : is_fp64 ? operations << 2 * WG_LANE_BITS
                  : 0};
}

void wg_work_unpack(WgPackedWork *sum, WgCounters *counters) {
    uint64_t *counts = counters->counts;
    counts[WG_COUNTER_WARP_INSTRUCTIONS] += issues_in(sum->common, 0);
    counts[WG_COUNTER_INT32_INSTRUCTIONS] += issues_in(sum->common, 1);
    counts[WG_COUNTER_IMAD_INSTRUCTIONS] += issues_in(sum->common, 2);
    counts[WG_COUNTER_FP32_INSTRUCTIONS] += issues_in(sum->common, 3);
    counts[WG_COUNTER_FP64_INSTRUCTIONS] += issues_in(sum->rare, 0);
    counts[WG_COUNTER_SFU_INSTRUCTIONS] += issues_in(sum->rare, 1);
    counts[WG_COUNTER_TENSOR_INSTRUCTIONS] += issues_in(sum->rare, 2);
    counts[WG_COUNTER_THREAD_INSTRUCTIONS] += lanes_in(sum->lanes, 0);
    counts[WG_COUNTER_FP32_OPERATIONS] += lanes_in(sum->lanes, 1);
    counts[WG_COUNTER_FP64_OPERATIONS] += lanes_in(sum->lanes, 2);
    counters->stall_cycles[WG_STALL_SELECTED] += issues_in(sum->common, 0);
    counters->stall_cycles[WG_STALL_WAIT] += issues_in(sum->rare, 3);
    *sum = (WgPackedWork){0};
}
