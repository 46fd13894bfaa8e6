/* Changing a run and running it again, with the real warpglass and no display. */
#include "tests/support/scratch.h"
#include "tests/window/support/bench.h"

#include <stdlib.h>

#define SMALL "vector_add n=4096"

static void type(Bench *bench, const char *text) {
    for (; *text != '\0'; text++) {
        bench_press(bench, (char[]){*text, '\0'});
    }
}

static double duration_on(const Bench *bench, size_t side) {
    return bench->viewer.scene.sides[side].kernel->duration_ns;
}

START_TEST(a_changed_figure_runs_beside_the_previous_run) {
    Bench *bench = bench_open_view(SMALL " --set chip.clock=1000");
    const double before = duration_on(bench, 0);
    bench_click_region(bench, "button X");
    type(bench, "clock");
    bench_click_region(bench, "less chip.clock");
    ASSERT_SHOWS(bench, "was 1000 MHz");
    bench_click_region(bench, "what if Run");
    bench_settle(bench);
    ck_assert_uint_eq(bench->viewer.scene.sides[0].record.clock_mhz, 500);
    ck_assert_double_gt(duration_on(bench, 0), before);
    ck_assert_double_eq(duration_on(bench, 1), before);
    ASSERT_SHOWS(bench, "Previous run");
    ASSERT_SHOWS(bench, "the model with chip.clock=1000 MHz");

    type(bench, "Xpolicy");
    bench_press(bench, "Left");
    bench_press(bench, "Return");
    bench_press(bench, "4");
    bench_settle(bench);
    ck_assert_uint_eq(bench->viewer.scene.machine.scheduler_policy, WG_POLICY_ROUND_ROBIN);
    ck_assert_uint_eq(bench->viewer.scene.machine.chip_clock, 500);
    ck_assert_ptr_nonnull(bench->viewer.moment);
    bench_close(bench);
}
END_TEST

START_TEST(only_the_card_s_own_model_has_an_error) {
    Bench *bench = bench_open_view(SMALL " --set l2.latency=500");
    ASSERT_SHOWS(bench, "Difference +");
    ASSERT_HIDES(bench, "Error");
    bench_close(bench);
}
END_TEST

START_TEST(a_bad_value_is_refused_and_the_run_stays) {
    Bench *bench = bench_open_view(SMALL);
    type(bench, "X0");
    bench_press(bench, "Return");
    ASSERT_SHOWS(bench, "n cannot be 0");
    type(bench, "clock0");
    bench_press(bench, "Return");
    ASSERT_SHOWS(bench, "chip.clock cannot be 0");
    type(bench, "q1");
    bench_press(bench, "Right");
    ASSERT_SHOWS(bench, "No name holds these letters");
    bench_press(bench, "Escape");
    ck_assert(!wg_viewer_is_busy(&bench->viewer));

    WgError error;
    type(bench, "Xblock2048");
    bench_press(bench, "Return");
    ck_assert_int_ne(wg_viewer_settle(&bench->viewer, &error), WG_OK);
    bench_draw(bench);
    ASSERT_SHOWS(bench, "Could not run vector_add n=4096 block=2048");
    ASSERT_SHOWS(bench, "16 blocks of 256 threads");
    bench_close(bench);
}
END_TEST

/* Renamed, it is no built-in, so only its capture can run again. */
START_TEST(a_capture_of_any_program_runs_on_another_machine) {
    WgError error;
    Bench *bench = bench_open_view(SMALL);
    WgRecord *record = &bench->viewer.scene.sides[0].record;
    const char *path = scratch_path("mine.wgr");
    wg_copy_text(record->workload, sizeof record->workload, "mine");
    ASSERT_OK(wg_record_write(record, path, &error));
    wg_viewer_drop(&bench->viewer, path, NULL);
    type(bench, "X700");
    bench_press(bench, "Return");
    bench_settle(bench);
    ck_assert_str_eq(record->workload, "mine");
    ck_assert_uint_eq(record->clock_mhz, 700);
    bench_close(bench);
}
END_TEST

START_TEST(the_measurement_and_the_previous_run_take_turns) {
    WgError error;
    Bench *bench = bench_open_samples();
    WgRecord previous = sample_model();
    wg_copy_text(previous.parameters, sizeof previous.parameters, "n=2");
    ASSERT_OK(wg_scene_seat_right(&bench->viewer.scene, &previous, true, &error));
    bench_draw(bench);
    ASSERT_SHOWS(bench, "the model with n=2");
    ASSERT_HIDES(bench, "Not the same run");
    ASSERT_HIDES(bench, "Error");
    bench_click_region(bench, "button P");
    ASSERT_SHOWS(bench, "Error +25.0%");
    bench_press(bench, "P");
    ASSERT_SHOWS(bench, "Difference +0.0%");
    bench_close(bench);
}
END_TEST

START_TEST(measuring_without_a_card_says_why_not) {
    WgError error;
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    Bench *bench = bench_open_view(SMALL);
    bench_press(bench, "M");
    ck_assert_int_ne(wg_viewer_settle(&bench->viewer, &error), WG_OK);
    ck_assert_ptr_nonnull(strstr(error.message, "GPU"));
    bench_draw(bench);
    ASSERT_SHOWS(bench, "Could not measure vector_add n=4096");
    ASSERT_SHOWS(bench, "Error "); /* the shipped record stays */
    bench_close(bench);
}
END_TEST

START_TEST(the_list_keeps_the_machine_that_the_window_was_given) {
    WgError error;
    Bench *bench = bench_open_view("");
    WgViewState given;
    wg_view_state_init(&given);
    ASSERT_OK(wg_view_state_set(&given, "--set", "chip.clock=1234 MHz", &error));
    bench->viewer.opened_with = given.run;
    bench_click_region(bench, "entry cluster_sync");
    bench_settle(bench);
    ck_assert_uint_eq(bench->viewer.scene.sides[0].record.clock_mhz, 1234);
    bench_close(bench);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_changed_figure_runs_beside_the_previous_run);
    tcase_add_test(tests, only_the_card_s_own_model_has_an_error);
    tcase_add_test(tests, a_bad_value_is_refused_and_the_run_stays);
    tcase_add_test(tests, a_capture_of_any_program_runs_on_another_machine);
    tcase_add_test(tests, the_measurement_and_the_previous_run_take_turns);
    tcase_add_test(tests, measuring_without_a_card_says_why_not);
    tcase_add_test(tests, the_list_keeps_the_machine_that_the_window_was_given);
}
