/* The sentences that real runs get: each workload was written to show one limit. */
#include "sim/chip/model.h"
#include "tests/support/machines.h"
#include "tests/support/suite.h"
#include "viz/report/findings.h"
#include "viz/report/terminal.h"
#include "workloads/workload.h"

static const struct {
    const char *workload, *settings, *machine, *limit, *advice;
} cases[] = {
    {"vector_add", "n=4096", "", "The launch itself", "Give each launch more work"},
    {"vector_add", "n=1048576", "dram.bandwidth=100 l2.size=1024", "Throughput: DRAM bandwidth",
     "Move fewer bytes"},
    {"vector_add", "n=1048576 block=32", "", "the rate at which blocks start", "Use fewer blocks"},
    {"reduce", "n=1048576 blocks=132", "", "waiting for global memory or an mbarrier",
     "has room for 64"},
    {"reduce", "n=4096 blocks=2048 block=32", "l2.atomic_interval=20", "Writes",
     "fewer atomics than these 2,048"},
    {"coalescing", "stride=8", "", "hroughput", "32.0 sectors a request, and use 12%"},
    {"bank_conflicts", "stride=32 steps=16", "", "Throughput: L1 and shared memory",
     "Pad, reorder or replicate"},
    {"divergence", "paths=4 steps=16", "", "", "lanes branch alike"},
    {"divergence", "paths=1 block=8 blocks=4224 steps=16", "", "", "a multiple of 32: only 8.0"},
    {"wave_tail", "blocks=265", "", "Idle SMs", "a multiple of 264 blocks"},
    {"wave_tail", "blocks=264", "", "Latency", "independent instructions"},
    {"matmul_naive", "n=128", "", "Idle SMs", "64 blocks cannot occupy 132 SMs"},
    {"occupancy", "held=240 blocks=264", "", "Latency", "and 128 would leave room for 16"},
    {"occupancy", "held=16 shared=102400 blocks=528", "", "Latency",
     "75.0 KiB would leave room for 24"},
    {"cluster_sync", "", "", "a memory fence", "Pass fewer fences"},
    {"memory_spaces", "steps=4", "", "the constant cache", "one constant address"},
    {"memory_spaces", "space=2 steps=4", "", "L1 and shared memory", "wider texels"},
    {"memory_spaces", "space=3 steps=4", "", "L1 and shared memory", "go to local memory"},
};

static WgRecord run(const char *workload, const char *settings, WgModel model) {
    WgError error;
    WgJob job;
    WgRecord record = {0};
    ASSERT_OK(wg_job_init(&job, workload, &error));
    ASSERT_OK(wg_job_set(&job, settings, &error));
    ASSERT_OK(wg_model_run(&model, wg_job_program(&job), &record, &error));
    return record;
}

static void assert_one_screen(const WgRecord *record) {
    char text[1 << 13] = "";
    FILE *stream = fmemopen(text, sizeof text, "w");
    wg_print_run(stream, record, "fine");
    fclose(stream);
    ck_assert_ptr_nonnull(strstr(text, "\n  try  "));
    uint32_t lines = 0;
    for (const char *line = text; *line != '\0'; line += strcspn(line, "\n") + 1, lines++) {
        ck_assert_uint_le(strcspn(line, "\n"), 100);
    }
    ck_assert_uint_le(lines, 24);
}

START_TEST(a_run_gets_the_limit_and_advice_that_it_was_written_to_show) {
    WgError error;
    WgRecord record = run(cases[_i].workload, cases[_i].settings,
                          (WgModel){.machine = h100_with(cases[_i].machine)});
    WgAnalysis analysis;
    ASSERT_OK(wg_analyse(&record, 0, &analysis, &error));
    const WgFindings findings = wg_findings(&analysis);
    ck_assert_msg(strstr(findings.limit.text, cases[_i].limit) != NULL, "%s", findings.limit.text);
    ck_assert_msg(strstr(findings.advice.text, cases[_i].advice) != NULL, "%s",
                  findings.advice.text);
    assert_one_screen(&record);
    wg_record_free(&record);
}
END_TEST

START_TEST(the_roofline_counts_a_matrix_products_operations) {
    WgError error;
    WgRecord record =
        run("matmul_naive", "n=64", (WgModel){.machine = h100_with("chip.clock=1000")});
    WgAnalysis analysis;
    ASSERT_OK(wg_analyse(&record, 0, &analysis, &error));
    const WgRoofline roofline = wg_roofline(&analysis);
    ck_assert_str_eq(roofline.operation, "fp32");
    ck_assert_double_eq(roofline.operations, 2.0 * 64 * 64 * 64);
    ck_assert_double_eq(roofline.peak_rate, 2.0 * 132 * 128);
    wg_record_free(&record);
}
END_TEST

START_TEST(a_functional_run_has_no_analysis) {
    WgError error;
    WgRecord record = run("vector_add", "n=64", (WgModel){h100_with(""), {.functional = true}});
    WgAnalysis analysis;
    ASSERT_FAILS(wg_analyse(&record, 0, &analysis, &error), WG_BAD_INPUT, "not timed");
    ASSERT_FAILS(wg_analyse(&record, 1, &analysis, &error), WG_BAD_INPUT, "no such kernel");
    wg_record_free(&record);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_run_gets_the_limit_and_advice_that_it_was_written_to_show, 0,
                        WG_COUNT(cases));
    tcase_add_test(tests, the_roofline_counts_a_matrix_products_operations);
    tcase_add_test(tests, a_functional_run_has_no_analysis);
}
