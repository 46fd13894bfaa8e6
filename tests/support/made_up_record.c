#include "tests/support/made_up_record.h"

#include "sim/api/machine.h"
#include "tests/support/suite.h"

enum { BLOCKS_PER_SM = 8, WAVE_NS = 1000 };

WgRecord made_up_record(WgSource source) {
    static WgMachine machine;
    WgError error;
    ASSERT_OK(wg_machine_load(&machine, "h100", &error));
    WgRecord record = {.workload = "made_up",
                       .parameters = "n=1",
                       .date = "2001-02-03T04:05:06Z",
                       .source = source,
                       .device = "Made-up card",
                       .architecture = "sm_90a",
                       .timer = "model",
                       .repeats = 1,
                       .clock_mhz = 2000,
                       .max_warps_per_sm = 64,
                       .topology = machine.topology};
    if (source == WG_SOURCE_GPU) {
        wg_copy_text(record.driver, sizeof record.driver, "made-up driver");
        wg_copy_text(record.timer, sizeof record.timer, "cupti");
        record.repeats = 9;
    }
    return record;
}

static void place_block(WgKernelRecord *kernel, uint32_t sm_count, uint32_t index) {
    const uint32_t turn = index / sm_count;
    const uint64_t start = (uint64_t)(turn / BLOCKS_PER_SM) * WAVE_NS;
    kernel->blocks[index] = (WgBlockSpan){start, start + WAVE_NS, index % sm_count};
    for (uint32_t warp = 0; warp < kernel->warps_per_block; warp++) {
        kernel->warps[index * kernel->warps_per_block + warp] =
            (WgWarpSpan){start + warp, start + WAVE_NS - 20ULL * warp,
                         (turn * kernel->warps_per_block + warp) % 64};
    }
}

WgKernelRecord *made_up_kernel(WgRecord *record, const char *name, uint32_t blocks,
                               uint32_t threads) {
    WgError error;
    WgKernelRecord *kernel = wg_record_add_kernel(record);
    wg_kernel_describe(
        kernel, &(WgLaunch){.kernel = name, .grid = {blocks, 1, 1}, .block = {threads, 1, 1}});
    kernel->code_hash = UINT64_C(0xfedcba9876543210);
    kernel->registers = 32;
    kernel->blocks_per_sm = BLOCKS_PER_SM;
    kernel->duration_ns = 10000;
    kernel->cycles = 20000;
    kernel->has_counters = record->source == WG_SOURCE_MODEL;
    ASSERT_OK(wg_record_reserve_placement(record, record->kernel_count - 1, &error));
    for (uint32_t block = 0; block < kernel->placed_blocks; block++) {
        place_block(kernel, record->topology.sm_count, block);
    }
    return kernel;
}
