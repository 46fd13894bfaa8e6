/* Calibrating the model must give back the figures that the model was given. */
#include "gpu/calibrate/calibrate.h"
#include "sim/api/machine_entry.h"
#include "sim/chip/model.h"
#include "tests/support/suite.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_SETTINGS = 13 };

/* A small chip keeps the streams short. */
static const char *const small_chip[] = {"l2.size=20480", "sm.max_warps=32"};

/* Every value is far from the H100's, where the calibration starts. */
static const struct {
    const char *benchmark;
    const char *settings[MAX_SETTINGS + 1];
} cases[] = {
    {"host",
     {"gsp.context=77", "gsp.module=31", "gsp.allocate=13", "gsp.release=17",
      "launch.pushbuffer=9000", "copy.latency=21", "copy.to_device=40", "copy.to_host=33",
      "graph.launch=7000", "graph.node=200", "graph.upload=500", "graph.instantiate=4000",
      "graph.update=900"}},
    {"device",
     {"chip.clock=1200", "chip.memory=4096", "sm.max_blocks=16", "cluster.max_blocks=8",
      "registers.rows=256", "shared.size=102400", "l2.size=6144"}},
    {"starts", {"sm.block_start_interval=70"}},
    {"launch",
     {"launch.overhead=2500", "gigathread.block_interval=3", "gigathread.refill_latency=900",
      "gigathread.warp_release=20"}},
    {"dispatch", {"gigathread.lone_first_gap=2", "gigathread.lone_gap=3"}},
    {"gaps",
     {"launch.front_end=3000", "launch.event=4000", "launch.handover=9000", "launch.priorities=3",
      "graph.gap=700", "graph.start=5000", "launch.programmatic=1500", "copy.gap=5000",
      "copy.overhead=6000", "host.callback=40000"}},
    {"calls",
     {"host.copy=7000", "host.event=3000", "host.wait=2000", "host.query=900", "host.wake=8000"}},
    {"pcie", {"copy.pinned_to_device=20", "copy.pinned_to_host=22", "copy.duplex=0.6"}},
    {"contexts", {"context.slice=900", "context.switch=40"}},
    {"nested",
     {"nested.call=9000", "nested.interval=100", "nested.start=2000", "nested.tail=7000",
      "nested.report=1500", "nested.backlog=5000", "nested.pending=4096", "nested.prepare=3000",
      "nested.set_up=20000"}},
    {"pipes",
     {"pipes.int32=4", "pipes.imad=5", "pipes.fp32=2", "pipes.fp64=16", "pipes.sfu=12",
      "pipes.sfu_latency=40"}},
    {"banks", {"registers.banks=1"}},
    {"tensor",
     {"tensor.fp16=512", "tensor.fp32=256", "tensor.int8=2048", "tensor.fp64=32",
      "tensor.slowdown=30", "tensor.fp64_latency=70", "tensor.group_latency=150",
      "tensor.group_interval=70", "tensor.group_queue=4"}},
    {"control", {"sm.barrier_latency=30", "sm.barrier_interval=5", "sm.branch_latency=20"}},
    {"lsu",
     {"lsu.subcore_interval=10", "lsu.shuffle_interval=6", "lsu.reduce_interval=9",
      "lsu.shuffle_latency=50", "lsu.fence_interval=8", "lsu.block_fence=70",
      "lsu.device_fence=1000", "shared.latency=37"}},
    {"queues", {"lsu.queue=6", "lsu.common_queue=30"}},
    {"constant",
     {"constant.latency=45", "constant.interval=5", "constant.miss_latency=333",
      "constant.subcore_miss=150", "constant.l2_latency=600"}},
    {"constant_fills", {"constant.fill_interval=20", "constant.gpc_interval=30"}},
    {"constant_size", {"constant.size=1024"}},
    {"cluster", {"cluster.barrier_latency=150", "cluster.remote_latency=400"}},
    {"fence",
     {"lsu.system_fence=2500", "fence.round=600", "fence.window=20", "fence.gpc_interval=30"}},
    {"mbarrier",
     {"mbarrier.arrive_latency=70", "mbarrier.arrive_interval=5", "mbarrier.check_latency=90",
      "mbarrier.check_interval=9", "mbarrier.wake_latency=200", "mbarrier.suspension=1000"}},
    {"network",
     {"cluster.bandwidth=8", "cluster.receive_bandwidth=13", "cluster.gpc_bandwidth=90",
      "cluster.switch_bandwidth=30"}},
    {"cache_latency", {"l1.latency=50", "l1.lines_per_cycle=1", "l2.latency=400"}},
    {"texture", {"texture.latency=170", "texture.interval=20"}},
    {"l2_capacity", {"l2.partitions=1"}},
    {"memory_latency",
     {"l2.far_latency=500", "dram.latency=700", "l2.latency_spread=40", "l2.sm_spread=60",
      "dram.refresh=900", "dram.refresh_share=10"}},
    {"tlb", {"tlb.page=4", "tlb.entries=32", "tlb.miss_latency=90"}},
    {"crossbar", {"crossbar.read_bandwidth=20", "crossbar.write_bandwidth=10"}},
    {"bulk",
     {"tma.queue=4", "tma.load_latency=400", "tma.store_latency=600", "tma.map_latency=500",
      "tma.copy_interval=30", "tma.row_interval=5"}},
    {"l2_bandwidth", {"l2.link_bandwidth=400", "l2.atomic_interval=9"}},
    {"dram_bandwidth", {"dram.bandwidth=800"}},
    {"gpc_ports", {"crossbar.gpc_read_bandwidth=200", "crossbar.gpc_write_bandwidth=100"}},
    {"l2_requests", {"l2.bandwidth=3000", "l2.line_share=60", "l2.float_atomic_interval=9"}},
    {"tlb_misses", {"tlb.gpc_misses=0.5"}},
    {"dram_patterns", {"dram.row_miss=150", "dram.turnaround=100"}},
    {"code_size", {"fetch.size=16384"}},
    {"fetch", {"fetch.l2_latency=900", "fetch.l2_interval=70", "fetch.gpc_interval=40"}},
};

static void assert_recovered(const WgMachine *machine, const char *setting) {
    WgError error;
    char name[WG_NAME_SIZE];
    uint32_t id = 0;
    const size_t length = strcspn(setting, "=");
    wg_copy_text(name, length + 1, setting);
    ASSERT_OK(wg_entry_find(name, &id, &error));
    const void *member = (const char *)machine + wg_figures[id].offset;
    const double found =
        wg_figures[id].kind == WG_KIND_REAL ? *(const double *)member : *(const uint32_t *)member;
    ck_assert_msg(fabs(found / strtod(setting + length + 1, NULL) - 1) < 0.1, "%s came back as %g",
                  setting, found);
    ck_assert_ptr_nonnull(strstr(machine->sources[id], "measured on the model of NVIDIA H100"));
}

START_TEST(a_benchmark_recovers_its_figures) {
    WgError error;
    WgMachine found;
    ASSERT_OK(wg_machine_load(&found, "h100", &error));
    WgMachine truth = found;
    for (size_t i = 0; i < WG_COUNT(small_chip); i++) {
        ASSERT_OK(wg_machine_set(&truth, small_chip[i], &error));
    }
    for (const char *const *setting = cases[_i].settings; *setting != NULL; setting++) {
        ASSERT_OK(wg_machine_set(&truth, *setting, &error));
    }
    WgModel model = {.machine = &truth};
    const WgCalibrateOptions options = {.only = cases[_i].benchmark};
    ASSERT_OK(wg_calibrate(wg_model_runner(&model), &options, &found, &error));
    for (const char *const *setting = cases[_i].settings; *setting != NULL; setting++) {
        assert_recovered(&found, *setting);
    }
}

START_TEST(every_benchmark_has_a_case) {
    for (size_t i = 0; i < WG_COUNT(cases); i++) {
        ck_assert_str_eq(wg_benchmark_name(i), cases[i].benchmark);
    }
    ck_assert_ptr_null(wg_benchmark_name(WG_COUNT(cases)));
}

static void count_reading(void *counts, const WgReading *reading) {
    ((uint32_t *)counts)[reading->kind]++;
}

/* A runner that loses the activities, from which the host's figures come. */
static WgStatus run_forgetfully(void *model, WgProgram program, WgRecord *record, WgError *error) {
    const WgStatus status = wg_model_run(model, program, record, error);
    record->activity_count = 0;
    return status;
}

START_TEST(what_was_not_measured_stays) {
    WgError error;
    WgMachine base;
    ASSERT_OK(wg_machine_load(&base, "h100", &error));
    WgMachine found = base;
    WgModel model = {.machine = &base};
    uint32_t counts[WG_READING_REJECTED + 1] = {0};
    const WgCalibrateOptions options = {"cluster,host", count_reading, counts};
    ASSERT_OK(wg_calibrate((WgRunner){run_forgetfully, &model}, &options, &found, &error));
    ck_assert_uint_eq(counts[WG_READING_FIGURE], 2);
    ck_assert_uint_eq(counts[WG_READING_REJECTED], 13);
    ck_assert_double_eq(found.gsp_allocate, base.gsp_allocate);
    uint32_t new_sources = 0;
    for (uint32_t id = 0; id < WG_FIGURE_COUNT; id++) {
        new_sources += strcmp(found.sources[id], base.sources[id]) != 0;
    }
    ck_assert_uint_eq(new_sources, 3);
    ck_assert(base.chip_validated && !found.chip_validated);
}

START_TEST(bad_requests_are_refused) {
    WgError error;
    WgMachine machine;
    ASSERT_OK(wg_machine_load(&machine, "h100", &error));
    WgModel model = {.machine = &machine, .options.functional = true};
    const WgRunner runner = wg_model_runner(&model);
    ASSERT_FAILS(wg_calibrate(runner, &(WgCalibrateOptions){.only = "lsu,pipe"}, &machine, &error),
                 WG_BAD_INPUT, "no benchmark \"pipe\"; choose from host device");
    ASSERT_FAILS(wg_calibrate(runner, &(WgCalibrateOptions){.only = "lsu"}, &machine, &error),
                 WG_BAD_INPUT, "--functional");
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_benchmark_recovers_its_figures, 0, WG_COUNT(cases));
    tcase_add_test(tests, every_benchmark_has_a_case);
    tcase_add_test(tests, what_was_not_measured_stays);
    tcase_add_test(tests, bad_requests_are_refused);
}
