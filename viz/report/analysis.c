#include "viz/report/analysis.h"

#include "sim/api/partial.h"
#include "viz/report/layout.h"
#include "viz/report/profile.h"

#include <math.h>

#define UNIT_INFO(id, name, is_in_sm, remedy) {name, is_in_sm, remedy},
const WgUnitInfo wg_unit_info[WG_UNIT_COUNT] = {WG_UNITS(UNIT_INFO)};
#undef UNIT_INFO

#define COUNTED(name) ((double)counts[WG_COUNTER_##name])

/* The cycles for which each unit worked at its peak: over all SMs, or for the one that they share.
 */
static void count_work(const WgKernelRecord *kernel, const WgMachine *machine,
                       double cycles[WG_UNIT_COUNT]) {
    const uint64_t *counts = kernel->counters.counts;
    const double cycles_per_ns = machine->chip_clock / 1e3;
    const double read = COUNTED(L2_READ_SECTORS) * WG_SECTOR_BYTES;
    const double written = COUNTED(L2_WRITE_SECTORS) * WG_SECTOR_BYTES;
    const double crossed = COUNTED(L2_LINK_SECTORS) * WG_SECTOR_BYTES;
    cycles[WG_UNIT_ISSUE] = COUNTED(WARP_INSTRUCTIONS) / WG_SUBCORES;
    cycles[WG_UNIT_INT32] = COUNTED(INT32_INSTRUCTIONS) * machine->pipes_int32 / WG_SUBCORES;
    cycles[WG_UNIT_IMAD] = COUNTED(IMAD_INSTRUCTIONS) * machine->pipes_imad / WG_SUBCORES;
    cycles[WG_UNIT_FP32] = COUNTED(FP32_INSTRUCTIONS) * machine->pipes_fp32 / WG_SUBCORES;
    cycles[WG_UNIT_FP64] = COUNTED(FP64_INSTRUCTIONS) * machine->pipes_fp64 / WG_SUBCORES;
    cycles[WG_UNIT_SFU] = COUNTED(SFU_INSTRUCTIONS) * machine->pipes_sfu / WG_SUBCORES;
    cycles[WG_UNIT_TENSOR] = COUNTED(TENSOR_CYCLES) / WG_SUBCORES;
    cycles[WG_UNIT_CONSTANT] = COUNTED(CONSTANT_TURNS) * machine->constant_interval;
    cycles[WG_UNIT_BANKS] = COUNTED(SHARED_WAVEFRONTS) + COUNTED(GLOBAL_WAVEFRONTS);
    cycles[WG_UNIT_CLUSTER] = COUNTED(REMOTE_SHARED_BYTES) / machine->cluster_bandwidth;
    /* Scattered reads are bound by their addresses, on the way out. */
    cycles[WG_UNIT_TO_SM] =
        fmax(read / machine->crossbar_read_bandwidth,
             COUNTED(L2_READ_REQUESTS) * WG_SECTOR_BYTES / machine->crossbar_write_bandwidth);
    cycles[WG_UNIT_TO_L2] = written / machine->crossbar_write_bandwidth;
    /* What crosses the link passes through a slice on either side. */
    cycles[WG_UNIT_L2] = (read + written + crossed) / machine->l2_bandwidth * cycles_per_ns;
    cycles[WG_UNIT_L2_LINK] = crossed / machine->l2_link_bandwidth * cycles_per_ns;
    cycles[WG_UNIT_DRAM] = (COUNTED(DRAM_READ_BYTES) + COUNTED(DRAM_WRITE_BYTES)) /
                           machine->dram_bandwidth * cycles_per_ns;
    /* The first wave needs no room to come free, and starts at once. */
    const double wave = (double)kernel->blocks_per_sm * machine->topology.sm_count;
    cycles[WG_UNIT_GIGATHREAD] =
        fmax((double)wg_volume(kernel->grid) - wave, 0) * machine->gigathread_block_interval;
}

/* 0 where the record lacks the last blocks. */
static double drain_share(const WgKernelRecord *kernel, double overhead) {
    if (kernel->placed_blocks < wg_volume(kernel->grid)) {
        return 0;
    }
    uint64_t last_end_ns = 0;
    for (uint32_t block = 0; block < kernel->placed_blocks; block++) {
        last_end_ns = WG_MAX(last_end_ns, kernel->blocks[block].end_ns);
    }
    return fmax(1 - overhead - (double)last_end_ns / kernel->duration_ns, 0);
}

static void derive(WgAnalysis *analysis) {
    const WgKernelRecord *kernel = analysis->kernel;
    const WgMachine *machine = &analysis->machine;
    const uint64_t *counts = kernel->counters.counts;
    const uint32_t sms = machine->topology.sm_count;
    analysis->needs = (WgBlockNeeds){.threads = (uint32_t)wg_volume(kernel->block),
                                     .registers = kernel->registers,
                                     .shared_bytes = kernel->shared_bytes};
    analysis->overhead = fmin(machine->launch_overhead / kernel->duration_ns, 1);
    const double working = fmax((double)kernel->cycles * (1 - analysis->overhead), 1);
    const double active = fmax(COUNTED(SM_ACTIVE_CYCLES), 1);
    analysis->drain = drain_share(kernel, analysis->overhead);
    const double with_blocks = fmax(working - analysis->drain * (double)kernel->cycles, 1);
    analysis->busy_sms = fmin(active / with_blocks / sms, 1);
    analysis->busy_warps = COUNTED(WARP_CYCLES) / active;
    analysis->waves = wg_ratio(wg_volume(kernel->grid), (uint64_t)kernel->blocks_per_sm * sms);
    count_work(kernel, machine, analysis->use);
    for (uint32_t unit = 0; unit < WG_UNIT_COUNT; unit++) {
        /* Stores drain after their block has ended, so a count can run past its cycles. */
        analysis->use[unit] =
            fmin(analysis->use[unit] / (wg_unit_info[unit].is_in_sm ? active : working), 1);
    }
}

static bool has_children(const WgRecord *record, size_t kernel) {
    for (size_t i = 0; i < record->operation_count; i++) {
        const uint32_t parent = record->operations[i].parent;
        if (parent < record->operation_count && record->operations[parent].kernel == kernel) {
            return true;
        }
    }
    return false;
}

WgStatus wg_analyse(const WgRecord *record, size_t kernel, WgAnalysis *analysis, WgError *error) {
    WG_REQUIRE(kernel < record->kernel_count, error, "the run finished no such kernel");
    analysis->kernel = &record->kernels[kernel];
    WG_REQUIRE(analysis->kernel->has_counters && record->machine != NULL, error,
               "only the model counts stalls and memory traffic");
    WG_REQUIRE(analysis->kernel->duration_ns > 0, error, "a functional run is not timed");
    WG_REQUIRE(!wg_is_partial_kernel(analysis->kernel), error, "this kernel was interrupted");
    WG_TRY(wg_machine_parse(&analysis->machine, record->machine, "the record's machine", error));
    derive(analysis);
    analysis->has_children = has_children(record, kernel);
    analysis->waits_for_wgmma = wg_wait_share(record, kernel, WG_WAIT_MATRIX_GROUP) >
                                wg_wait_share(record, kernel, WG_WAIT_BLOCK_BARRIER);
    return WG_OK;
}

WgUnit wg_busiest_unit(const WgAnalysis *analysis) {
    uint32_t busiest = 0;
    for (uint32_t unit = 1; unit < WG_UNIT_COUNT; unit++) {
        busiest = analysis->use[unit] > analysis->use[busiest] ? unit : busiest;
    }
    return (WgUnit)busiest;
}

double wg_stall_share(const WgCounters *counters, WgStall stall) {
    uint64_t total = 0;
    for (uint32_t reason = 0; reason < WG_STALL_COUNT; reason++) {
        total += counters->stall_cycles[reason];
    }
    return wg_ratio(counters->stall_cycles[stall], total);
}

void wg_rank_stalls(const WgCounters *counters, WgStall ranked[WG_STALL_COUNT]) {
    const uint64_t *cycles = counters->stall_cycles;
    for (uint32_t reason = 0; reason < WG_STALL_COUNT; reason++) {
        uint32_t place = reason;
        for (; place > 0 && cycles[ranked[place - 1]] < cycles[reason]; place--) {
            ranked[place] = ranked[place - 1];
        }
        ranked[place] = (WgStall)reason;
    }
}

uint32_t wg_resident_warps(const WgMachine *machine, WgBlockNeeds needs) {
    WgOccupancy occupancy;
    WgError misfit;
    wg_occupancy(machine, needs, &occupancy, &misfit);
    return occupancy.blocks_per_sm * occupancy.warps_per_block;
}

WgRoofline wg_roofline(const WgAnalysis *analysis) {
    const WgMachine *machine = &analysis->machine;
    const uint64_t *counts = analysis->kernel->counters.counts;
    const double lanes_per_ns =
        (double)machine->topology.sm_count * WG_SUBCORES * WG_LANES * machine->chip_clock / 1e3;
    WgRoofline roofline;
    if (COUNTED(TENSOR_OPERATIONS) > fmax(COUNTED(FP32_OPERATIONS), COUNTED(FP64_OPERATIONS))) {
        /* The roof is that of the kernel's own types and shapes. */
        const double each_cycle =
            wg_ratio(counts[WG_COUNTER_TENSOR_OPERATIONS], counts[WG_COUNTER_TENSOR_CYCLES]);
        roofline = (WgRoofline){.operation = "tensor",
                                .operations = COUNTED(TENSOR_OPERATIONS),
                                .peak_rate = each_cycle * lanes_per_ns / WG_LANES,
                                .plain_peak_rate = 2 * lanes_per_ns / machine->pipes_fp32};
    } else if (COUNTED(FP64_OPERATIONS) > COUNTED(FP32_OPERATIONS)) {
        roofline = (WgRoofline){.operation = "fp64",
                                .operations = COUNTED(FP64_OPERATIONS),
                                .peak_rate = 2 * lanes_per_ns / machine->pipes_fp64};
    } else if (COUNTED(FP32_OPERATIONS) > 0) {
        roofline = (WgRoofline){.operation = "fp32",
                                .operations = COUNTED(FP32_OPERATIONS),
                                .peak_rate = 2 * lanes_per_ns / machine->pipes_fp32};
    } else {
        const double lanes =
            wg_ratio(counts[WG_COUNTER_THREAD_INSTRUCTIONS], counts[WG_COUNTER_WARP_INSTRUCTIONS]);
        roofline = (WgRoofline){
            .operation = "integer",
            .operations = (COUNTED(INT32_INSTRUCTIONS) + COUNTED(IMAD_INSTRUCTIONS)) * lanes,
            .peak_rate =
                lanes_per_ns * fmin(1.0 / machine->pipes_int32 + 1.0 / machine->pipes_imad, 1)};
    }
    roofline.rate = roofline.operations / analysis->kernel->duration_ns;
    roofline.dram_bytes = COUNTED(DRAM_READ_BYTES) + COUNTED(DRAM_WRITE_BYTES);
    roofline.l2_bytes = (COUNTED(L2_READ_SECTORS) + COUNTED(L2_WRITE_SECTORS)) * WG_SECTOR_BYTES;
    return roofline;
}
