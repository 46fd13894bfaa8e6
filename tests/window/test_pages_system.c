/* The System page, against the activities and placement of real runs. */
#include "tests/window/support/pages.h"

#define TWO_WAVES "wave_tail blocks=140 block=32 shared=200000 steps=20 --page system --at 0.25"

static void press_times(Bench *bench, const char *key, uint32_t times) {
    for (uint32_t i = 0; i < times; i++) {
        bench_press(bench, key);
    }
}

START_TEST(the_queue_holds_the_blocks_that_have_no_room) {
    Bench *bench = pages_open(TWO_WAVES, true);
    ASSERT_SHOWS(bench, "Model: 8 wait, 132 run, 0 done");
    ASSERT_SHOWS(bench, "Measured: 8 wait, 132 run, 0 done");
    ck_assert_uint_eq(pages_count(bench, "waiting block"), 8);
    ASSERT_HOLDS(pages_read(bench, "waiting block 132"), "132");
    pages_assert_whole(bench);
    pages_go(bench, "--page system --at 0.8");
    ASSERT_SHOWS(bench, "Model: 0 wait, 8 run, 132 done");
    ck_assert_uint_eq(pages_count(bench, "waiting block"), 0);
    bench_click_region(bench, "unit SMs");
    ck_assert_int_eq(bench->viewer.page, WG_PAGE_DIE);
    bench_close(bench);
}
END_TEST

START_TEST(every_step_is_readable_beside_the_hosts_time) {
    Bench *bench = pages_open(TWO_WAVES, true);
    ASSERT_HOLDS(pages_read(bench, "context on GSP, step 0"),
                 wg_format("%.3g ms", bench->viewer.scene.machine.gsp_context / 1e3).text);
    ASSERT_HOLDS(pages_read(bench, "doorbell on PCIe, step 7"),
                 wg_format("%.3g ns", bench->viewer.scene.machine.launch_doorbell).text);
    ASSERT_HOLDS(pages_read(bench, "other step 3"), "77 µs");
    ASSERT_HOLDS(pages_hint(bench, "other step 3"), "of the host's time");
    ck_assert_ptr_null(frame_find_region(&bench->frame, "other step 7"));
    ck_assert_ptr_nonnull(frame_find_region(&bench->frame, "other step 9"));

    pages_go(bench, "--page system --hide results");
    ck_assert_str_eq(pages_read(bench, "context on GSP, step 0").text, "");
    ck_assert_uint_eq(pages_count(bench, "other step"), 0);
    ASSERT_HIDES(bench, "of it in kernels");
    bench_close(bench);
}
END_TEST

START_TEST(only_the_simplification_launches_through_the_gsp) {
    const bool is_simplified = _i == 1;
    Bench *bench =
        pages_open(is_simplified ? TWO_WAVES " --set launch.path=gsp" : TWO_WAVES, false);
    ASSERT_HOLDS(pages_read(bench, "unit GSP"),
                 is_simplified ? "Launches so far: 1" : "Launches so far: 0");
    ASSERT_HOLDS(pages_read(bench, "unit Front end"), "Launches so far: 1");
    ck_assert_uint_eq(pages_count(bench, "relay on GSP"), is_simplified ? 1 : 0);
    ck_assert((frame_text(&bench->frame, "Simplification") != NULL) == is_simplified);

    bench_click_region(bench, "doorbell on PCIe, step 7");
    press_times(bench, "A", 1);
    press_times(bench, "D", 1);
    const WgRect unit = frame_region(&bench->frame, is_simplified ? "unit GSP" : "unit Front end");
    const int32_t y = wg_rect_centre(frame_region(&bench->frame, "command")).y;
    ck_assert(y > unit.y && y < unit.y + unit.h);
    pages_assert_whole(bench);
    bench_close(bench);
}
END_TEST

START_TEST(keys_walk_the_steps_and_the_cursor_leads_back) {
    Bench *bench = pages_open(TWO_WAVES, false);
    ASSERT_SHOWS(bench, "Step 10 of 11: kernel");
    press_times(bench, "A", 5);
    ASSERT_SHOWS(bench, "Step 5 of 11: copy in, 128 B");
    ASSERT_HOLDS(pages_read(bench, "unit Front end"), "Launches so far: 0");
    ASSERT_SHOWS(bench, "Model: 0 wait, 0 run, 0 done");
    press_times(bench, "D", 7);
    ASSERT_SHOWS(bench, "Step 11 of 11: copy out");
    ASSERT_SHOWS(bench, "Model: 0 wait, 0 run, 140 done");
    bench_seek(bench, 100);
    ASSERT_SHOWS(bench, "Step 10 of 11: kernel");
    bench_close(bench);
}
END_TEST

START_TEST(following_visits_every_step_and_then_rests) {
    Bench *bench = pages_open(TWO_WAVES, false);
    bench_press(bench, "F");
    uint32_t step = 0;
    for (uint32_t tick = 0; tick < 100 && bench->viewer.pages.is_touring; tick++) {
        step += frame_text(&bench->frame, wg_format("Step %u of", step + 1).text) != NULL ? 1 : 0;
        wg_viewer_tick(&bench->viewer, 1);
        bench_draw(bench);
    }
    ck_assert_uint_eq(step, 11);
    ck_assert(!bench->viewer.is_page_moving);
    bench_close(bench);
}
END_TEST

START_TEST(a_card_alone_says_what_it_cannot_show) {
    WgRecord card = sample_card();
    card.activity_count = 0;
    for (uint32_t i = 0; _i == 1 && i < 300; i++) {
        *wg_record_add_activity(&card) = (WgActivity){"host", "pushbuffer", 1e4 * i, 1e4 * i + 3e3};
    }
    Bench *bench = bench_open(&card, NULL);
    pages_go(bench, "--page system");
    press_times(bench, "D", 40);
    ASSERT_SHOWS(bench, _i == 1 ? "a real GPU cannot show" : "does not hold the host's calls");
    ck_assert_uint_eq(pages_count(bench, "pushbuffer on Host, step 40"), (uint32_t)_i);
    pages_assert_whole(bench);
    bench_close(bench);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_queue_holds_the_blocks_that_have_no_room);
    tcase_add_test(tests, every_step_is_readable_beside_the_hosts_time);
    tcase_add_loop_test(tests, only_the_simplification_launches_through_the_gsp, 0, 2);
    tcase_add_test(tests, keys_walk_the_steps_and_the_cursor_leads_back);
    tcase_add_test(tests, following_visits_every_step_and_then_rests);
    tcase_add_loop_test(tests, a_card_alone_says_what_it_cannot_show, 0, 2);
}
