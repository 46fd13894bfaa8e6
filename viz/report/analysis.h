/* How hard a kernel worked each part of the chip, from its record's counters and machine. */
#ifndef WG_REPORT_ANALYSIS_H
#define WG_REPORT_ANALYSIS_H

#include "sim/api/occupancy.h"
#include "sim/api/record.h"

/* Id, name, whether each SM has its own, and what to try when it is the limit. */
// clang-format off
#define WG_UNITS(X) \
    X(ISSUE, "instruction issue", true, "Execute fewer instructions: unroll loops, or use wider loads.") \
    X(INT32, "the INT32 pipe", true, "Do less integer and address arithmetic.") \
    X(IMAD, "the integer-multiply pipe", true, "Do fewer integer multiplications.") \
    X(FP32, "the FP32 pipe", true, "Only less arithmetic, or a narrower type, will help.") \
    X(FP64, "the FP64 pipe", true, "Use float where its precision is enough.") \
    X(SFU, "the special-function pipe", true, "Use fewer divisions, roots and conversions.") \
    X(TENSOR, "the tensor cores", true, "Only fewer products, a narrower type, or wgmma in place of mma.sync will help.") \
    X(CONSTANT, "the constant cache", true, "Have a warp's lanes read one constant address, or move the table to global memory.") \
    X(BANKS, "L1 and shared memory", true, "Reuse each loaded value from registers, or use wider loads.") \
    X(CLUSTER, "the network between SMs", true, "Move less data between the blocks of a cluster.") \
    X(TO_SM, "the crossbar from L2", true, "Read less from L2: reuse data from shared memory.") \
    X(TO_L2, "the crossbar to L2", true, "Write less: combine results in shared memory first.") \
    X(L2, "L2 bandwidth", false, "Move fewer bytes: reuse data from shared memory, or use narrower types.") \
    X(L2_LINK, "the link between L2's halves", false, "Move fewer bytes: reuse data from shared memory, or use narrower types.") \
    X(DRAM, "DRAM bandwidth", false, "Move fewer bytes: use narrower types, or fuse kernels.") \
    X(GIGATHREAD, "the rate at which blocks start", false, "Use fewer blocks: larger ones, or more work for each thread.")
// clang-format on

#define WG_UNIT_ID(id, name, is_in_sm, remedy) WG_UNIT_##id,
typedef enum { WG_UNITS(WG_UNIT_ID) WG_UNIT_COUNT } WgUnit;
#undef WG_UNIT_ID

typedef struct {
    const char *name;
    bool is_in_sm;
    const char *remedy;
} WgUnitInfo;

extern const WgUnitInfo wg_unit_info[WG_UNIT_COUNT];

typedef struct {
    const WgKernelRecord *kernel;
    WgMachine machine;
    WgBlockNeeds needs;
    double overhead;      /* the share of the duration that any launch takes */
    double drain;         /* the share after the last block, while L2 takes stores and atomics */
    bool has_children;    /* then `drain` is the share in which only they run */
    bool waits_for_wgmma; /* more than at block barriers; both count as `barrier` */
    double busy_sms;   /* the share of the SMs that held a block, over the rest of the duration */
    double busy_warps; /* resident on an SM that held a block */
    double waves;      /* the grid, over the blocks that all SMs have room for */
    /* Shares of each unit's peak, without the launch's overhead. A unit that each SM has counts
     * only while its SM holds a block, so that idle SMs do not hide a full pipe. */
    double use[WG_UNIT_COUNT];
} WgAnalysis;

/* Fails, and says why, unless the model timed the kernel. `record` must outlive the analysis. */
WgStatus wg_analyse(const WgRecord *record, size_t kernel, WgAnalysis *analysis, WgError *error);

WgUnit wg_busiest_unit(const WgAnalysis *analysis);

/* Of the cycles that warps were resident. */
double wg_stall_share(const WgCounters *counters, WgStall stall);

/* The reasons, by falling share. */
void wg_rank_stalls(const WgCounters *counters, WgStall ranked[WG_STALL_COUNT]);

/* The warps that an SM has room for, of blocks with these needs; 0 if none fits. */
uint32_t wg_resident_warps(const WgMachine *machine, WgBlockNeeds needs);

/* Operations and bytes a nanosecond, which are also billions a second. */
typedef struct {
    const char
        *operation; /* "tensor", "fp32", "fp64", or "integer" for a kernel with no floating point */
    double operations, peak_rate, rate;
    double plain_peak_rate; /* of fp32, under a tensor roof; else 0 */
    double dram_bytes, l2_bytes;
} WgRoofline;

WgRoofline wg_roofline(const WgAnalysis *analysis);

#endif
