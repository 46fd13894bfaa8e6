/* Every counter and stall reason, declared once, under Nsight Compute's name where it has one. */
#ifndef WG_API_COUNTERS_H
#define WG_API_COUNTERS_H

#include <stdint.h>

enum { WG_SECTOR_BYTES = 32 };

// clang-format off
#define WG_COUNTERS(X) \
    X(WARP_INSTRUCTIONS, "smsp__inst_executed.sum", "Instructions issued, once for each warp") \
    X(THREAD_INSTRUCTIONS, "smsp__thread_inst_executed.sum", "Instructions issued, once for each active lane") \
    X(WARP_CYCLES, "smsp__warps_active.sum", "Cycles that warps were resident; the stall reasons add up to it") \
    X(SM_ACTIVE_CYCLES, "sm__cycles_active.sum", "Cycles that SMs held at least one block") \
    X(INT32_INSTRUCTIONS, "int32_instructions", "Warp instructions on the INT32 pipe") \
    X(IMAD_INSTRUCTIONS, "imad_instructions", "Warp instructions on the integer-multiply pipe") \
    X(FP32_INSTRUCTIONS, "fp32_instructions", "Warp instructions on the FP32 pipe") \
    X(FP64_INSTRUCTIONS, "fp64_instructions", "Warp instructions on the FP64 pipe") \
    X(SFU_INSTRUCTIONS, "sfu_instructions", "Warp instructions on the special-function pipe") \
    X(FP32_OPERATIONS, "fp32_operations", "fp32 additions and multiplications over all lanes; an FMA is two") \
    X(FP64_OPERATIONS, "fp64_operations", "fp64 additions and multiplications over all lanes; an FMA is two") \
    X(TENSOR_INSTRUCTIONS, "smsp__inst_executed_pipe_tensor.sum", "Warp instructions on the tensor cores") \
    X(TENSOR_OPERATIONS, "tensor_operations", "Additions and multiplications on the tensor cores") \
    X(TENSOR_CYCLES, "smsp__pipe_tensor_cycles_active.sum", "Cycles that tensor cores were busy, over all sub-cores") \
    X(DIVERGENT_BRANCHES, "smsp__sass_branch_targets_threads_divergent.sum", "Branches that split a warp") \
    X(REGISTER_CONFLICT_CYCLES, "register_conflict_cycles", "Issue cycles lost to register banks") \
    X(REUSE_HITS, "register_reuse_hits", "Operands that the reuse cache supplied") \
    X(LOAD_REQUESTS, "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum", "Global load instructions") \
    X(LOAD_SECTORS, "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum", "Sectors that global loads asked for") \
    X(LOAD_SECTOR_HITS, "l1tex__t_sectors_pipe_lsu_mem_global_op_ld_lookup_hit.sum", "Sectors of global loads that L1 had") \
    X(STORE_REQUESTS, "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum", "Global store instructions") \
    X(STORE_SECTORS, "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum", "Sectors that global stores wrote") \
    X(LOAD_BYTES, "global_load_bytes", "Bytes that the lanes of global loads asked for") \
    X(STORE_BYTES, "global_store_bytes", "Bytes that the lanes of global stores wrote") \
    X(GLOBAL_WAVEFRONTS, "global_wavefronts", "Passes that global, local and texture accesses made through L1") \
    X(ATOMIC_REQUESTS, "global_atomic_requests", "Global atomic and reduction instructions") \
    X(LOCAL_REQUESTS, "local_requests", "Loads and stores of local memory: stacks and spilled registers") \
    X(TEXTURE_REQUESTS, "texture_requests", "Texture instructions") \
    X(SHARED_REQUESTS, "shared_requests", "Shared-memory instructions within an SM") \
    X(SHARED_WAVEFRONTS, "l1tex__data_pipe_lsu_wavefronts_mem_shared.sum", "Passes through the shared-memory banks") \
    X(SHARED_CONFLICTS, "l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum", "Passes that bank conflicts added") \
    X(REMOTE_SHARED_BYTES, "remote_shared_bytes", "Bytes moved between SMs of a cluster") \
    X(ASYNC_COPY_BYTES, "async_copy_bytes", "Bytes that cp.async brought into shared memory") \
    X(BULK_LOAD_BYTES, "bulk_load_bytes", "Bytes that TMA units brought into shared memory") \
    X(BULK_STORE_BYTES, "bulk_store_bytes", "Bytes that TMA units wrote to global memory") \
    X(COPY_BYTE_CYCLES, "copy_byte_cycles", "Bytes of asynchronous copies times their cycles in flight") \
    X(CONSTANT_TURNS, "constant_turns", "Different addresses that indexed constant loads asked for, one at a time") \
    X(CONSTANT_MISSES, "constant_misses", "Lines that the constant caches of SMs and sub-cores fetched") \
    X(L2_READ_SECTORS, "lts__t_sectors_srcunit_tex_op_read.sum", "Sectors that SMs read from L2") \
    X(L2_READ_REQUESTS, "l2_read_requests", "Lines that SMs asked L2 for, whole or in part") \
    X(L2_READ_HITS, "l2_read_sector_hits", "Sectors of those reads that either partition had") \
    X(L2_WRITE_SECTORS, "lts__t_sectors_srcunit_tex_op_write.sum", "Sectors that SMs wrote to L2") \
    X(L2_LINK_SECTORS, "lts__t_sectors_srcunit_ltcfabric.sum", "Sectors that crossed between the partitions") \
    X(DRAM_READ_BYTES, "dram__bytes_read.sum", "Bytes read from DRAM") \
    X(DRAM_WRITE_BYTES, "dram__bytes_write.sum", "Bytes written to DRAM")

#define WG_STALLS(X) \
    X(SELECTED, "selected", "issuing an instruction") \
    X(NOT_SELECTED, "not_selected", "ready, but another warp issued") \
    X(WAIT, "wait", "waiting out an instruction's fixed latency") \
    X(LONG_SCOREBOARD, "long_scoreboard", "waiting for global memory or an mbarrier") \
    X(SHORT_SCOREBOARD, "short_scoreboard", "waiting for shared memory or another SM unit") \
    X(MATH_PIPE_THROTTLE, "math_pipe_throttle", "its arithmetic pipe is busy") \
    X(MIO_THROTTLE, "mio_throttle", "the queue to shared memory or the SFU is full") \
    X(LG_THROTTLE, "lg_throttle", "the queue to global memory is full") \
    X(DISPATCH_STALL, "dispatch_stall", "register banks or a change of lanes hold up the dispatcher") \
    X(BARRIER, "barrier", "waiting at a barrier, or for a group of wgmmas") \
    X(MEMBAR, "membar", "waiting for a memory fence") \
    X(GMMA, "gmma", "waiting for its warpgroup's matrix instructions") \
    X(SLEEPING, "sleeping", "asleep in __nanosleep") \
    X(BRANCH_RESOLVING, "branch_resolving", "waiting for a branch's target") \
    X(NO_INSTRUCTION, "no_instruction", "waiting for its next instruction to be fetched") \
    X(IMC_MISS, "imc_miss", "waiting for the constant cache") \
    X(DRAIN, "drain", "has exited, and waits for its memory accesses")
// clang-format on

#define WG_COUNTER_ID(id, name, help) WG_COUNTER_##id,
typedef enum { WG_COUNTERS(WG_COUNTER_ID) WG_COUNTER_COUNT } WgCounter;
#undef WG_COUNTER_ID

#define WG_STALL_ID(id, name, help) WG_STALL_##id,
typedef enum { WG_STALLS(WG_STALL_ID) WG_STALL_COUNT } WgStall;
#undef WG_STALL_ID

typedef struct {
    uint64_t counts[WG_COUNTER_COUNT];
    uint64_t stall_cycles[WG_STALL_COUNT];
} WgCounters;

typedef struct {
    const char *name, *help;
} WgCounterInfo;

extern const WgCounterInfo wg_counter_info[WG_COUNTER_COUNT];
extern const WgCounterInfo wg_stall_info[WG_STALL_COUNT];

#endif
