/* The list of workloads, against a stand-in for the warpglass program. */
#include "tests/support/scratch.h"
#include "tests/window/support/bench.h"

#include <stdio.h>
#include <stdlib.h>

static void finish_loading(Bench *bench) {
    const double deadline = deadline_from_now();
    while (wg_viewer_is_busy(&bench->viewer)) {
        keep_waiting(deadline, "the loader");
        wg_viewer_tick(&bench->viewer, 0);
    }
    bench_hover(bench, (WgPoint){0, 0});
}

static Bench *open_with(const char *program) {
    WgError error;
    Bench *bench = bench_open_samples();
    ASSERT_OK(wg_loader_open(&bench->viewer.loader, program, &error));
    wg_loader_list(bench->viewer.loader);
    finish_loading(bench);
    return bench;
}

static void start_endless(Bench *bench) {
    bench_click_region(bench, "entry endless");
    ASSERT_SHOWS(bench, "Simulating");
    for (const double deadline = deadline_from_now(); endless_process() == 0;) {
        keep_waiting(deadline, "the endless run");
        wg_viewer_tick(&bench->viewer, 0);
    }
}

START_TEST(only_a_matching_shipped_record_is_shown) {
    Bench *bench = open_with(install_stand_in());
    bench_click_region(bench, "entry made_up n=2");
    finish_loading(bench);
    ASSERT_SHOWS(bench, "run made_up n=2 --on\u00a0gpu");
    ASSERT_SHOWS(bench, "parameters.");
    ck_assert_uint_eq(bench->viewer.catalog.shown, 1);
    ASSERT_HIDES(bench, "made-up driver");

    bench_press(bench, "Down");
    bench_press(bench, "Return");
    finish_loading(bench);
    ASSERT_SHOWS(bench, "code.");
    ASSERT_HIDES(bench, "made-up driver");

    bench_press(bench, "Up");
    bench_press(bench, "Up");
    bench_press(bench, "Return");
    finish_loading(bench);
    ASSERT_SHOWS(bench, "made-up driver");
    ASSERT_SHOWS(bench, "Error +25.0%");
    bench_close(bench);
}
END_TEST

START_TEST(a_failure_is_a_message_over_the_old_scene) {
    Bench *bench = open_with(install_stand_in());
    bench_click_region(bench, "entry broken");
    finish_loading(bench);
    ASSERT_SHOWS(bench, "Could not run broken: it fell over");
    ASSERT_SHOWS(bench, "Error +25.0%");
    ASSERT_HIDES(bench, "Simulating");
    bench_press(bench, "Escape");
    ASSERT_HIDES(bench, "Could not run");
    bench_close(bench);
}
END_TEST

START_TEST(a_measurement_takes_the_right_side) {
    Bench *bench = open_with(install_stand_in());
    bench_click_region(bench, "entry made_up n=3");
    finish_loading(bench);
    ASSERT_HIDES(bench, "made-up driver");
    bench_click_region(bench, "button M");
    ASSERT_SHOWS(bench, "Measuring");
    finish_loading(bench);
    ASSERT_SHOWS(bench, "made-up driver");
    ASSERT_SHOWS(bench, "Error +25.0%");
    bench_close(bench);
}
END_TEST

START_TEST(dropped_records_replace_the_scene) {
    Bench *bench = bench_open_samples();
    wg_viewer_drop(&bench->viewer, scratch_write("words.wgr", "words"), NULL);
    bench_draw(bench);
    ASSERT_SHOWS(bench, "words.wgr");
    ASSERT_SHOWS(bench, "Error +25.0%");
    const char *model = save_sample(sample_model(), "a.wgr");
    wg_viewer_drop(&bench->viewer, model, NULL);
    bench_draw(bench);
    ASSERT_HIDES(bench, "words.wgr");
    ASSERT_SHOWS(bench, "No measurement");
    wg_viewer_drop(&bench->viewer, save_sample(sample_card(), "b.wgr"), model);
    bench_draw(bench);
    ASSERT_SHOWS(bench, "Error +25.0%");
    ck_assert_str_eq(bench->viewer.record_path, model);
    bench_close(bench);
}
END_TEST

START_TEST(another_click_replaces_a_run) {
    Bench *bench = open_with(install_stand_in());
    start_endless(bench);
    bench_click_region(bench, "entry made_up");
    bench_click_region(bench, "entry made_up n=2");
    finish_loading(bench);
    ASSERT_SHOWS(bench, "run made_up n=2 --on\u00a0gpu");
    ASSERT_HIDES(bench, "Could not run");
    assert_nothing_left_behind();
    bench_close(bench);
}
END_TEST

START_TEST(escape_cancels_a_run) {
    Bench *bench = open_with(install_stand_in());
    start_endless(bench);
    bench_press(bench, "Escape");
    finish_loading(bench);
    ASSERT_HIDES(bench, "Simulating");
    ASSERT_HIDES(bench, "Could not run");
    assert_nothing_left_behind();
    bench_close(bench);
}
END_TEST

START_TEST(a_missing_program_is_reported_in_the_list) {
    Bench *bench = open_with(scratch_path("absent"));
    ASSERT_SHOWS(bench, "cannot start");
    bench_press(bench, "Down");
    bench_press(bench, "Return");
    ASSERT_HIDES(bench, "Simulating");
    bench_close(bench);
}
END_TEST

START_TEST(a_long_list_scrolls_and_wraps_long_settings) {
    enum { ENTRIES = 40 };
    Bench *bench = bench_open_samples();
    WgCatalog *catalog = &bench->viewer.catalog;
    catalog->entries = calloc(ENTRIES, sizeof *catalog->entries);
    ck_assert_ptr_nonnull(catalog->entries);
    for (size_t i = 0; i < ENTRIES; i++) {
        snprintf(catalog->entries[i].workload, WG_NAME_SIZE, "work_%02zu", i);
        catalog->entries[i].parent = i == 1 ? 0 : i;
    }
    wg_copy_text(catalog->entries[1].settings, WG_TEXT_SIZE, "n=1048576 blocks=4096 threads=32");
    catalog->count = ENTRIES;
    wg_catalog_choose(catalog, 0);
    bench_draw(bench);
    ASSERT_SHOWS(bench, "threads=32");
    ASSERT_HIDES(bench, "work_39");
    bench_press(bench, "Up");
    ASSERT_SHOWS(bench, "work_39");
    ASSERT_HIDES(bench, "work_00");
    bench->screen.pointer.wheel = ENTRIES;
    bench_hover(bench, wg_rect_centre(frame_region(&bench->frame, "entry work_39")));
    ASSERT_SHOWS(bench, "work_00");
    bench_close(bench);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, only_a_matching_shipped_record_is_shown);
    tcase_add_test(tests, a_failure_is_a_message_over_the_old_scene);
    tcase_add_test(tests, a_measurement_takes_the_right_side);
    tcase_add_test(tests, dropped_records_replace_the_scene);
    tcase_add_test(tests, another_click_replaces_a_run);
    tcase_add_test(tests, escape_cancels_a_run);
    tcase_add_test(tests, a_missing_program_is_reported_in_the_list);
    tcase_add_test(tests, a_long_list_scrolls_and_wraps_long_settings);
}
