/* Which record `compare` and `view` put beside a run, with stand-ins for records and window. */
#include "tests/cli/support/command.h"

#define SHIPPED "share/warpglass/workloads/vector_add/records/n-4096.wgr"

static WgError error;
static WgRecord stand_in;

static void ship_stand_in(void) {
    ASSERT_OK(wg_record_write(&stand_in, scratch_path(SHIPPED), &error));
}

/* It is the model's own run, relabelled and made twice as long. */
static void install_with_stand_in(void) {
    install_bare_copy();
    ASSERT_RUNS("warpglass run vector_add n=4096 -o model.wgr");
    ASSERT_OK(wg_record_read(&stand_in, scratch_path("model.wgr"), &error));
    stand_in.source = WG_SOURCE_GPU;
    wg_copy_text(stand_in.device, sizeof stand_in.device, "Stand-in");
    wg_copy_text(stand_in.driver, sizeof stand_in.driver, "driver 1");
    wg_copy_text(stand_in.date, sizeof stand_in.date, "2001-02-03T04:05:06Z");
    stand_in.kernels[0].duration_ns *= 2;
    stand_in.kernels[0].has_counters = false;
    ship_stand_in();
}

static void free_stand_in(void) {
    wg_record_free(&stand_in);
}

static void install_window(const char *script) {
    scratch_write("bin/warpglass-window", script);
    ASSERT_RUNS("chmod +x bin/warpglass-window");
}

static void assert_no_temporary_record(void) {
    ASSERT_RUNS("ls");
    ck_assert_ptr_null(strstr(command_output, "warpglass-"));
}

START_TEST(compare_finds_the_shipped_record_from_any_folder) {
    ASSERT_RUNS("cd / && warpglass compare vector_add block=256 n=4096 --json \"$TMPDIR/c.json\"");
    ASSERT_PRINTED("Stand-in, driver 1, 2001-02-03");
    ASSERT_PRINTED("difference -50.0%");
    ck_assert(json_is_null(json_at("c.json", "reference.kernels.0.warp_instructions")));
    ASSERT_RUNS("warpglass list --json list.json");
    ck_assert(json_is_null(json_at("list.json", "workloads.0.variants.0.record")));
    const char *path = json_string_value(json_at("list.json", "workloads.0.variants.1.record"));
    ck_assert(path != NULL && path[0] == '/' && strstr(path, SHIPPED) != NULL);
}
END_TEST

START_TEST(without_a_record_compare_names_the_settings_that_have_one) {
    assert_refuses("warpglass compare vector_add n=4097", 2, "settings that have one: n=4096\n");
}
END_TEST

START_TEST(a_record_that_differs_is_never_this_runs_measurement) {
    static const char *const causes[] = {"other machine code", "other parameters",
                                         "different launches", "not of a finished run on a GPU"};
    stand_in.kernels[0].code_hash += _i == 0 ? 1 : 0;
    stand_in.parameters[2] = _i == 1 ? '5' : '4';
    stand_in.kernels[0].grid.x += _i == 2 ? 1 : 0;
    stand_in.source = _i == 3 ? WG_SOURCE_MODEL : WG_SOURCE_GPU;
    ship_stand_in();
    assert_refuses("warpglass compare vector_add n=4096", 2, causes[_i]);
    ck_assert_str_eq(command_output, "");

    install_window("#!/bin/sh\necho \"$# records\"\n");
    ASSERT_RUNS("warpglass view vector_add n=4096");
    ASSERT_PRINTED(causes[_i]);
    ASSERT_PRINTED("1 records");
}
END_TEST

START_TEST(view_hands_the_window_both_records_and_cleans_up) {
    install_window("#!/bin/sh\necho \"$1 $2 $3 $4\"\nwarpglass compare \"$5\" \"$6\"\nexit 3\n");
    ck_assert_int_eq(shell("warpglass view vector_add n=4096 --size 9x8 --screenshot a.png"), 3);
    ASSERT_PRINTED("--screenshot a.png --size 9x8\n");
    ASSERT_PRINTED(SHIPPED);
    ASSERT_PRINTED("difference -50.0%");
    ck_assert_str_eq(command_errors, "");
    assert_no_temporary_record();
}
END_TEST

START_TEST(view_hands_on_its_options_and_a_capture) {
    install_window("#!/bin/sh\necho \"$@.\"\n");
    ASSERT_RUNS("warpglass view --set l2.latency=300");
    ck_assert_str_eq(command_output, "--set l2.latency=300.\n");
    ASSERT_RUNS("warpglass view mine.lesson --reveal --step 2");
    ck_assert_str_eq(command_output, "--lesson mine.lesson --step 2 --reveal.\n");
    assert_refuses("warpglass view reduce --lesson waves", 2, "remove 'reduce'");
    install_window("#!/bin/sh\necho \"$1 $2\"\nwarpglass run \"$3\"\n");
    ASSERT_RUNS("warpglass view vector_add n=4096 --page sm");
    ASSERT_PRINTED("--page sm\n");
    ASSERT_PRINTED("the same output as the captured run");
}
END_TEST

START_TEST(view_leaves_the_users_records) {
    install_window("#!/bin/sh\necho \"$@\"\n");
    ASSERT_RUNS("warpglass view model.wgr " SHIPPED " && ls model.wgr " SHIPPED " >/dev/null");
    ASSERT_PRINTED("/model.wgr /");
}
END_TEST

START_TEST(view_cleans_up_when_it_is_told_to_end) {
    install_window("#!/bin/sh\nkill $PPID\nexec sleep 1000\n");
    assert_refuses("warpglass view vector_add n=4096", 1, "Terminated");
    assert_no_temporary_record();
}
END_TEST

START_TEST(view_without_the_window_says_how_to_build_it) {
    assert_refuses("warpglass view model.wgr", 3, "make demo");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, install_with_stand_in, free_stand_in);
    tcase_add_test(tests, compare_finds_the_shipped_record_from_any_folder);
    tcase_add_test(tests, without_a_record_compare_names_the_settings_that_have_one);
    tcase_add_loop_test(tests, a_record_that_differs_is_never_this_runs_measurement, 0, 4);
    tcase_add_test(tests, view_hands_the_window_both_records_and_cleans_up);
    tcase_add_test(tests, view_hands_on_its_options_and_a_capture);
    tcase_add_test(tests, view_leaves_the_users_records);
    tcase_add_test(tests, view_cleans_up_when_it_is_told_to_end);
    tcase_add_test(tests, view_without_the_window_says_how_to_build_it);
}
