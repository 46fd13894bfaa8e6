#include "sim/api/capture.h"
#include "tests/cli/support/command.h"

#include <stdio.h>

#define SMALL_RUN "warpglass run vector_add n=4096 "

static double number_at(const char *file, const char *path) {
    ck_assert(json_is_number(json_at(file, path)));
    return json_number_value(json_at(file, path));
}

START_TEST(every_command_has_help_with_an_example) {
    static const char *const names[] = {"list",      "run",       "compare", "view",
                                        "occupancy", "calibrate", "doctor"};
    char text[WG_TEXT_SIZE];
    for (size_t i = 0; i < WG_COUNT(names); i++) {
        snprintf(text, sizeof text, "warpglass %s --help", names[i]);
        ASSERT_RUNS(text);
        snprintf(text, sizeof text, "Examples:\n  warpglass %s", names[i]);
        ASSERT_PRINTED(text);
        ASSERT_RUNS("warpglass --help");
        ASSERT_PRINTED(text + strlen("Examples:"));
    }
    ASSERT_RUNS("warpglass --version");
    ck_assert_str_eq(command_output, "warpglass " WG_VERSION "\n");
}
END_TEST

START_TEST(the_path_through_the_gsp_is_labelled_a_simplification) {
    ASSERT_RUNS(SMALL_RUN "--set launch.path=gsp");
    ASSERT_PRINTED("through the GSP: a simplification");
    ASSERT_RUNS(SMALL_RUN);
    ck_assert_ptr_null(strstr(command_output, "GSP"));
}
END_TEST

START_TEST(list_gives_parameters_and_variants) {
    ASSERT_RUNS("warpglass list --json list.json");
    ASSERT_PRINTED("block=256");
    ck_assert_str_eq(json_string_value(json_at("list.json", "workloads.9.name")), "cluster_sync");
    ck_assert_double_eq(number_at("list.json", "workloads.0.parameters.1.default"), 256);
    ck_assert_str_eq(json_string_value(json_at("list.json", "workloads.0.variants.0.settings")),
                     "");
    ASSERT_RUNS("warpglass list --jobs");
    ASSERT_PRINTED("workloads/vector_add/records/default.wgr vector_add\n");
}
END_TEST

START_TEST(run_prints_one_screen_and_writes_json) {
    ASSERT_RUNS(SMALL_RUN "--threads 8 --json=run.json");
    ASSERT_PRINTED("correct");
    ASSERT_PRINTED("limited by warps");
    ASSERT_PRINTED("long_scoreboard");
    ASSERT_PRINTED("loads   32.0 KiB in 256 requests of 4.0 sectors");
    ck_assert_str_eq(json_string_value(json_at("run.json", "kernels.0.name")), "vector_add");
    ck_assert_double_eq(number_at("run.json", "kernels.0.grid.0"), 16);
    ck_assert_double_eq(number_at("run.json", "kernels.0.block.0"), 256);
    ck_assert_double_eq_tol(number_at("run.json", "kernels.0.cycles"),
                            number_at("run.json", "kernels.0.duration_ns") * 1.98, 1.5);
    ck_assert_double_gt(number_at("run.json", "simulation_seconds"), 0);
    ASSERT_RUNS(SMALL_RUN "| awk 'NR > 24 || length > 100 { exit 1 }'");
}
END_TEST

START_TEST(a_functional_run_counts_but_does_not_time) {
    ASSERT_RUNS(SMALL_RUN "--json - >timed.json && " SMALL_RUN "--functional --json quick.json");
    ck_assert(json_is_null(json_at("quick.json", "kernels.0.duration_ns")));
    ck_assert_double_eq(number_at("quick.json", "kernels.0.warp_instructions"),
                        number_at("timed.json", "kernels.0.warp_instructions"));
}
END_TEST

START_TEST(an_override_changes_the_time_and_is_named) {
    ASSERT_RUNS(SMALL_RUN "-o a.wgr && " SMALL_RUN "--set l2.latency=5000 -o b.wgr");
    ASSERT_RUNS("warpglass compare b.wgr a.wgr --json c.json");
    ASSERT_PRINTED("changed by --set");
    ck_assert_double_gt(number_at("c.json", "kernels.0.error"), 0.5);
    ck_assert_double_eq(number_at("c.json", "kernels.0.placement.same_sm"), 1);
}
END_TEST

START_TEST(a_capture_replays_to_the_same_cycle) {
    ASSERT_RUNS(SMALL_RUN "--capture -o 'my run.wgr' --json first.json");
    ASSERT_RUNS("warpglass run 'my run.wgr' --json again.json");
    ASSERT_PRINTED("the same output as the captured run");
    ck_assert_double_eq(number_at("again.json", "kernels.0.cycles"),
                        number_at("first.json", "kernels.0.cycles"));
    ASSERT_RUNS("warpglass compare 'my run.wgr' --set l2.latency=5000 --json c.json");
    ck_assert_double_gt(number_at("c.json", "kernels.0.error"), 0.5);
    assert_refuses("warpglass run 'my run.wgr' --on gpu", 2, "on the model only");
    assert_refuses("warpglass run 'my run.wgr' n=1", 2, "remove 'n=1'");
    assert_refuses(SMALL_RUN "-o b.wgr && warpglass run b.wgr", 2, "holds no capture");
}
END_TEST

START_TEST(a_failed_run_still_writes_its_files) {
    ck_assert_int_eq(shell(SMALL_RUN "--max-cycles 10 -o a.wgr --json a.json"), 1);
    ck_assert(json_is_string(json_at("a.json", "failure")));
    ASSERT_RUNS("warpglass compare a.wgr a.wgr");
    ASSERT_PRINTED("FAILED");
}
END_TEST

START_TEST(an_access_out_of_bounds_names_kernel_block_warp_and_line) {
    WgError error;
    WgRecord record;
    ASSERT_RUNS(SMALL_RUN "--capture -o a.wgr");
    ASSERT_OK(wg_record_read(&record, scratch_path("a.wgr"), &error));
    for (size_t i = 0; i < record.capture->call_count; i++) {
        if (record.capture->calls[i].kind == WG_CALL_LAUNCH) {
            memset(record.capture->calls[i].input.bytes, 0, sizeof(WgAddress));
        }
    }
    ASSERT_OK(wg_record_write(&record, scratch_path("a.wgr"), &error));
    wg_record_free(&record);
    assert_refuses("warpglass run a.wgr", 1, "kernel vector_add, block (");
    ck_assert(strstr(command_errors, "warp ") && strstr(command_errors, "vector_add.cu:"));
}
END_TEST

START_TEST(calibrate_writes_a_machine_file_that_loads) {
    ASSERT_RUNS("warpglass calibrate --on sim --only constant --set l2.latency=321 -o mine.ini");
    ASSERT_PRINTED("constant.latency");
    ASSERT_PRINTED("the model of");
    ASSERT_RUNS(SMALL_RUN "--machine mine.ini && grep 'latency = 321 cycles' mine.ini");
}
END_TEST

START_TEST(occupancy_names_its_limit) {
    ASSERT_RUNS("warpglass occupancy --threads-per-block 256 --registers 64 --shared 0 --json a");
    ASSERT_PRINTED("50%: room for 4 blocks");
    ck_assert_str_eq(json_string_value(json_at("a", "limited_by")), "registers");
    ASSERT_RUNS(
        "warpglass occupancy --threads-per-block 256 --registers 64 --shared 102400 --json a");
    ck_assert_double_eq(number_at("a", "blocks_per_sm"), 2);
    ck_assert_str_eq(json_string_value(json_at("a", "limited_by")), "shared_memory");
}
END_TEST

START_TEST(doctor_says_how_to_get_what_is_missing) {
    install_bare_copy();
    ASSERT_RUNS("unset DISPLAY WAYLAND_DISPLAY; WARPGLASS_TOOLKIT=$PWD warpglass doctor");
    ASSERT_PRINTED("missing  records    0 of");
    ASSERT_PRINTED("`make demo` installs");
    ASSERT_PRINTED("missing  display");
    ASSERT_PRINTED("missing  nvcc");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, every_command_has_help_with_an_example);
    tcase_add_test(tests, the_path_through_the_gsp_is_labelled_a_simplification);
    tcase_add_test(tests, list_gives_parameters_and_variants);
    tcase_add_test(tests, run_prints_one_screen_and_writes_json);
    tcase_add_test(tests, a_functional_run_counts_but_does_not_time);
    tcase_add_test(tests, an_override_changes_the_time_and_is_named);
    tcase_add_test(tests, a_capture_replays_to_the_same_cycle);
    tcase_add_test(tests, a_failed_run_still_writes_its_files);
    tcase_add_test(tests, an_access_out_of_bounds_names_kernel_block_warp_and_line);
    tcase_add_test(tests, calibrate_writes_a_machine_file_that_loads);
    tcase_add_test(tests, occupancy_names_its_limit);
    tcase_add_test(tests, doctor_says_how_to_get_what_is_missing);
}
