/* Pointer and keys against the layout, with no window. */
#include "tests/support/made_up_record.h"
#include "tests/window/support/bench.h"
#include "viz/report/format.h"

static WgPoint slot_of(Bench *bench, const char *sm, uint32_t slot) {
    const uint32_t column = slot / WG_SUBCORES;
    return point_in(frame_region(&bench->frame, sm), (column + 0.5) / 16,
                    (slot % WG_SUBCORES + 0.5) / WG_SUBCORES);
}

static void assert_marked_on_both_sides(Bench *bench, uint32_t block) {
    for (uint32_t side = 0; side < WG_SIDES; side++) {
        const WgText sm = wg_format("sm %u %u", side, (block + side * SAMPLE_SM_SHIFT) % 132);
        ck_assert(same_rect(frame_region(&bench->frame, wg_format("die mark %u", side).text),
                            frame_region(&bench->frame, sm.text)));
        frame_region(&bench->frame, wg_format("plot mark %u", side).text);
    }
}

START_TEST(the_tooltip_keeps_off_the_marks) {
    const char *marks[] = {"die mark 0", "die mark 1", "plot mark 0", "plot mark 1"};
    Bench *bench = bench_open_samples();
    bench_hover(bench, point_in(frame_region(&bench->frame, "plot 0"), 0.3, 0.9));
    const WgRect popup = frame_region(&bench->frame, "popup");
    for (size_t i = 0; i < WG_COUNT(marks); i++) {
        ck_assert(wg_rect_is_empty(wg_rect_overlap(popup, frame_region(&bench->frame, marks[i]))));
    }
    bench_close(bench);
}
END_TEST

START_TEST(slots_show_who_is_in_them_at_the_cursor) {
    Bench *bench = bench_open_samples();
    const WgTheme theme = bench->viewer.theme;
    bench_seek(bench, 1100);
    ck_assert_uint_eq(bench_pixel(bench, slot_of(bench, "sm 0 5", 9)),
                      wg_block_colour(theme, 1, 1));
    ck_assert_uint_eq(bench_pixel(bench, slot_of(bench, "sm 1 5", 9)),
                      wg_block_colour(theme, 0, 1));

    /* A block's warps end 20 ns apart, the last one first. */
    bench_seek(bench, 2950);
    const WgColour last_wave = wg_block_colour(theme, 2, 0);
    ck_assert_uint_eq(bench_pixel(bench, slot_of(bench, "sm 0 5", 2)), last_wave);
    ck_assert_uint_eq(bench_pixel(bench, slot_of(bench, "sm 0 5", 3)),
                      wg_faded(theme, last_wave, 0));
    ck_assert_uint_eq(bench_pixel(bench, slot_of(bench, "sm 0 5", 40)),
                      wg_ink(theme, WG_INK_FREE_SLOT));
    ASSERT_SHOWS(bench, "132 SMs hold 388 blocks");
    bench_close(bench);
}
END_TEST

START_TEST(hovering_a_slot_marks_its_block_on_both_sides) {
    Bench *bench = bench_open_samples();
    bench_seek(bench, 500);
    bench_hover(bench, slot_of(bench, _i == 0 ? "sm 0 120" : "sm 1 127", 17));
    const char *card[] = {"Block 384, wave 1", "127", "16-23", "1.000 µs", "1.250 µs"};
    for (size_t i = 0; i < WG_COUNT(card); i++) {
        ASSERT_SHOWS(bench, card[i]);
    }
    assert_marked_on_both_sides(bench, 2 * 132 + 120);
    bench_hover(bench, (WgPoint){0, 0});
    ck_assert_ptr_null(frame_find_region(&bench->frame, "die mark 0"));
    bench_close(bench);
}
END_TEST

START_TEST(hovering_a_timeline_marks_the_bar_under_the_pointer) {
    Bench *bench = bench_open_samples();
    for (int32_t zoom = 0; zoom < 10; zoom++) {
        const WgPoint point = point_in(frame_region(&bench->frame, "plot 1"), 0.5, 0.37);
        bench_hover(bench, point);
        ck_assert_uint_eq(bench->viewer.hovered_block / 1056, 1);
        ck_assert(wg_rect_contains(frame_region(&bench->frame, "plot mark 1"), point));
        assert_marked_on_both_sides(bench, bench->viewer.hovered_block);
        bench_press(bench, "E");
    }
    ASSERT_SHOWS(bench, "SM 16");
    bench_hover(bench, point_in(frame_region(&bench->frame, "plot 0"), 0.9, 0.1));
    ck_assert_msg(bench->viewer.hovered_block == WG_NO_BLOCK, "the model has ended by then");
    bench_close(bench);
}
END_TEST

START_TEST(a_click_holds_a_block_and_f_fits_it) {
    Bench *bench = bench_open_samples();
    bench_click(bench, slot_of(bench, "sm 0 3", 0));
    bench_hover(bench, (WgPoint){0, 0});
    ASSERT_SHOWS(bench, "Holding block 1059.");
    ASSERT_SHOWS(bench, "Measured: SM 10, GPC 5, 1.250 µs to 2.500 µs");
    assert_marked_on_both_sides(bench, 1059);
    bench_press(bench, "F");
    ck_assert_double_eq_tol(bench->viewer.time.from, 850, 1e-6);
    ck_assert_double_eq_tol(bench->viewer.time.length, 1800, 1e-6);
    bench_press(bench, "Escape");
    ASSERT_HIDES(bench, "Holding");
    bench_press(bench, "F");
    ck_assert_double_eq(bench->viewer.time.length, 3750);
    bench_close(bench);
}
END_TEST

START_TEST(steps_visit_the_events_of_both_sides) {
    const double events[] = {0, 1000, 1250, 2000, 2500, 3000, 3750};
    const size_t last = WG_COUNT(events) - 1;
    Bench *bench = bench_open_samples();
    bench_click_region(bench, "button Home");
    for (size_t i = 1; i <= last + 1; i++) {
        bench_click_region(bench, "button Right");
        ck_assert_double_eq(bench->viewer.cursor_ns, events[WG_MIN(i, last)]);
    }
    for (size_t i = 1; i <= last + 1; i++) {
        bench_press(bench, "Left");
        ck_assert_double_eq(bench->viewer.cursor_ns, events[last - WG_MIN(i, last)]);
    }
    bench_close(bench);
}
END_TEST

START_TEST(play_keeps_its_speed_and_stops_at_the_end) {
    Bench *bench = bench_open_samples();
    WgViewer *viewer = &bench->viewer;
    bench_press(bench, "End");
    bench_press(bench, "Space");
    wg_viewer_tick(viewer, 2);
    ck_assert_double_eq(viewer->cursor_ns, 3750.0 / 4);
    bench_press(bench, "+");
    wg_viewer_tick(viewer, 2);
    ck_assert_double_eq(viewer->cursor_ns, 3750.0 * 3 / 4);
    ASSERT_SHOWS(bench, "Pause");
    wg_viewer_tick(viewer, 2);
    bench_draw(bench);
    ASSERT_SHOWS(bench, "t = 3.750 µs");
    ASSERT_HIDES(bench, "Pause");
    bench_close(bench);
}
END_TEST

START_TEST(the_wheel_zooms_at_the_pointer_within_bounds) {
    Bench *bench = bench_open_samples();
    const WgRange *time = &bench->viewer.time;
    const WgRect plot = frame_region(&bench->frame, "plot 0");
    const WgPoint point = point_in(plot, 0.8, 0.5);
    const double before = wg_range_value(time, point.x - plot.x, plot.w);
    bench->screen.pointer.wheel = 3;
    bench_hover(bench, point);
    ck_assert_double_lt(time->length, time->limit / 2);
    ck_assert_double_eq_tol(wg_range_value(time, point.x - plot.x, plot.w), before, 1e-6);

    for (int32_t i = 0; i < 10; i++) {
        bench_press(bench, "D");
    }
    ck_assert_double_eq_tol(time->from + time->length, time->limit, 1e-6);
    bench_press(bench, "Home");
    ck_assert_double_eq(time->from, 0);
    bench->screen.pointer.wheel = 10000;
    bench_draw(bench);
    ck_assert_double_eq(time->length, time->shortest);
    bench_close(bench);
}
END_TEST

START_TEST(kernels_can_be_chosen) {
    WgRecord model = sample_model();
    WgRecord card = sample_card();
    made_up_kernel(&model, "second", 7, 64);
    Bench *bench = bench_open(&model, &card);
    ASSERT_SHOWS(bench, "Launch 1 of 2");
    bench_click_region(bench, "button ]");
    ASSERT_SHOWS(bench, "second: 7 blocks of 64 threads");
    ASSERT_SHOWS(bench, "132 SMs hold 7 blocks");
    ASSERT_SHOWS(bench, "This run has no such kernel");
    bench_press(bench, "[");
    ASSERT_SHOWS(bench, "first: 2,500 blocks");
    bench_close(bench);
}
END_TEST

START_TEST(help_takes_the_click_that_closes_it) {
    Bench *bench = bench_open_samples();
    bench_click_region(bench, "button ?");
    ASSERT_SHOWS(bench, "Keys and mouse");
    bench_click_region(bench, "button Space");
    ASSERT_HIDES(bench, "Keys and mouse");
    ck_assert(!bench->viewer.playing);
    bench_close(bench);
}
END_TEST

START_TEST(clicks_go_down_and_keys_come_back) {
    Bench *bench = bench_open_samples();
    const WgViewer *viewer = &bench->viewer;
    const WgPoint slot = slot_of(bench, "sm 0 5", 9);
    bench_click(bench, slot);
    ck_assert_int_eq(viewer->page, WG_PAGE_DIE);
    ASSERT_SHOWS(bench, "Warp slot 9");
    bench_click(bench, slot);
    ck_assert_int_eq(viewer->page, WG_PAGE_SM);
    ck_assert_uint_eq(viewer->selection.sm, 5);
    ASSERT_SHOWS(bench, "holds no capture");
    bench_press(bench, "Backspace");
    ck_assert_int_eq(viewer->page, WG_PAGE_GPC);
    bench_click_region(bench, "button 2");
    bench_click_region(bench, "gpc 0 6");
    ck_assert_int_eq(viewer->page, WG_PAGE_GPC);
    ck_assert_uint_eq(viewer->scene.sides[0].record.topology.gpc_of_sm[viewer->selection.sm], 6);
    bench_press(bench, "Tab");
    ck_assert_uint_eq(viewer->selection.gpc, 7);
    bench_press(bench, "5");
    bench_press(bench, "Shift+Tab");
    ck_assert_uint_eq(viewer->selection.slot, 63);
    bench_close(bench);
}
END_TEST

/* The card is the model again, but for one block that lives longer and two that change places. */
START_TEST(disagreement_marks_only_what_differs) {
    WgRecord model = sample_model();
    WgRecord card = made_up_record(WG_SOURCE_GPU);
    WgBlockSpan *blocks = made_up_kernel(&card, "first", SAMPLE_BLOCKS, 256)->blocks;
    blocks[132 + 40].end_ns *= 2;
    blocks[132 + 50].sm = 51;
    blocks[132 + 51].sm = 50;
    Bench *bench = bench_open(&model, &card);
    bench->viewer.colouring = WG_COLOUR_DISAGREEMENT;
    bench_seek(bench, 500);
    const WgTheme theme = bench->viewer.theme;
    const struct {
        const char *sm;
        uint32_t slot;
        WgInk ink;
    } cases[] = {{"sm 0 40", 8, WG_INK_WAVE_1},
                 {"sm 0 40", 0, WG_INK_NEUTRAL},
                 {"sm 0 50", 8, WG_INK_WAVE_2},
                 {"sm 1 51", 8, WG_INK_WAVE_2}};
    for (size_t i = 0; i < WG_COUNT(cases); i++) {
        ck_assert_uint_eq(bench_pixel(bench, slot_of(bench, cases[i].sm, cases[i].slot)),
                          wg_ink(theme, cases[i].ink));
    }
    bench->viewer.colouring = WG_COLOUR_STALL;
    bench_draw(bench);
    ASSERT_SHOWS(bench, "A real GPU cannot show");
    bench_close(bench);
}
END_TEST

START_TEST(hidden_results_give_nothing_away) {
    Bench *bench = bench_open_samples();
    bench->viewer.hiding = WG_HIDE_RESULTS;
    bench_hover(bench, slot_of(bench, "sm 0 5", 9));
    ASSERT_SHOWS(bench, "Lasts");
    const char *results[] = {"10.00 µs", "8.00 µs", "Error", "same SM", "1.250 µs"};
    for (size_t i = 0; i < WG_COUNT(results); i++) {
        ASSERT_HIDES(bench, results[i]);
    }
    ck_assert_ptr_null(frame_find_region(&bench->frame, "sm 1 0"));
    bench_close(bench);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, clicks_go_down_and_keys_come_back);
    tcase_add_test(tests, disagreement_marks_only_what_differs);
    tcase_add_test(tests, hidden_results_give_nothing_away);
    tcase_add_test(tests, slots_show_who_is_in_them_at_the_cursor);
    tcase_add_loop_test(tests, hovering_a_slot_marks_its_block_on_both_sides, 0, WG_SIDES);
    tcase_add_test(tests, hovering_a_timeline_marks_the_bar_under_the_pointer);
    tcase_add_test(tests, the_tooltip_keeps_off_the_marks);
    tcase_add_test(tests, a_click_holds_a_block_and_f_fits_it);
    tcase_add_test(tests, steps_visit_the_events_of_both_sides);
    tcase_add_test(tests, play_keeps_its_speed_and_stops_at_the_end);
    tcase_add_test(tests, the_wheel_zooms_at_the_pointer_within_bounds);
    tcase_add_test(tests, kernels_can_be_chosen);
    tcase_add_test(tests, help_takes_the_click_that_closes_it);
}
