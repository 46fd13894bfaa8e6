/* The real program under Xvfb, with real key and mouse events. */
#include "tests/support/scratch.h"
#include "tests/support/suite.h"
#include "tests/window/support/desktop.h"
#include "tests/window/support/samples.h"

#include <unistd.h>

static WgColour dark(WgInk ink) {
    return wg_ink(WG_THEME_DARK, ink);
}

static WgPoint first_slot(Desktop *desktop, const char *sm) {
    return point_in(await_region(desktop, sm), 0, 0);
}

START_TEST(keys_step_play_and_list_themselves) {
    Desktop *desktop = desktop_open(window_program());
    ck_assert_str_eq(XDOTOOL(desktop, "getwindowname", desktop->window_id), "Warpglass");
    const WgPoint slot = first_slot(desktop, "sm 0 0");
    XDOTOOL(desktop, "key", "Home");
    await_text(desktop, "t = 0.000 µs");
    await_pixel(desktop, slot, dark(WG_INK_WAVE_1));
    XDOTOOL(desktop, "key", "Right", "Right", "Right", "Left");
    await_text(desktop, "t = 1.250 µs");
    await_pixel(desktop, slot, dark(WG_INK_WAVE_2));

    /* So slow that it cannot reach the end before it is seen to play. */
    XDOTOOL(desktop, "type", "--", "--------");
    await_text(desktop, "2 ns/s");
    XDOTOOL(desktop, "key", "space");
    await_text(desktop, "Pause");
    await_no_text(desktop, "t = 1.250 µs");
    XDOTOOL(desktop, "key", "space");
    await_no_text(desktop, "Pause");
    XDOTOOL(desktop, "type", "++++++++++++ ");
    await_text(desktop, "t = 3.750 µs");
    await_pixel(desktop, slot, dark(WG_INK_FREE_SLOT));

    XDOTOOL(desktop, "key", "question");
    await_text(desktop, "Keys and mouse");
    XDOTOOL(desktop, "key", "Escape", "t");
    await_pixel(desktop, (WgPoint){1, 1}, wg_ink(WG_THEME_LIGHT, WG_INK_PANEL));
    desktop_close(desktop);
}
END_TEST

START_TEST(the_mouse_hovers_holds_scrubs_and_zooms) {
    Desktop *desktop = desktop_open(window_program());
    desktop_move(desktop, first_slot(desktop, "sm 0 3"));
    await_text(desktop, "Block 1059,");
    await_pixel(desktop, first_slot(desktop, "sm 0 3"), dark(WG_INK_MARK));
    await_pixel(desktop, first_slot(desktop, "sm 1 10"), dark(WG_INK_MARK));
    desktop_move(desktop, first_slot(desktop, "sm 1 11"));
    await_text(desktop, "Block 1060,");
    await_pixel(desktop, first_slot(desktop, "sm 0 4"), dark(WG_INK_MARK));
    await_pixel(desktop, first_slot(desktop, "sm 0 3"), dark(WG_INK_WAVE_2));
    XDOTOOL(desktop, "click", "1");
    await_text(desktop, "Holding block 1060.");

    desktop_move(desktop, point_in(await_region(desktop, "plot 0"), 0.1, 0));
    await_text(desktop, "Block 924,");
    ck_assert(same_rect(await_region(desktop, "die mark 1"), await_region(desktop, "sm 1 7")));

    const WgRect axis = await_region(desktop, "axis");
    desktop_move(desktop, point_in(axis, 0.1, 0.5));
    XDOTOOL(desktop, "mousedown", "1");
    await_text(desktop, "t = 0.37");
    desktop_move(desktop, point_in(axis, 0.6, -4));
    await_text(desktop, "t = 2.2");
    XDOTOOL(desktop, "mouseup", "1");
    desktop_click(desktop, "button Right");
    await_text(desktop, "t = 2.500 µs");
    desktop_click(desktop, "slider");
    await_text(desktop, "t = 1.87");

    desktop_move(desktop, point_in(axis, 0.9, 0.5));
    XDOTOOL(desktop, "click", "--repeat", "4", "--delay", "1", "4");
    await_text(desktop, "3.4 µs");
    await_no_text(desktop, "0.5 µs");
    XDOTOOL(desktop, "keydown", "shift", "click", "--repeat", "9", "--delay", "1", "4", "keyup",
            "shift");
    await_no_text(desktop, "GPC ?");
    desktop_close(desktop);
}
END_TEST

START_TEST(resizing_lays_it_out_again) {
    Desktop *desktop = desktop_open(window_program());
    const WgRect before = await_region(desktop, "die 1");
    const int32_t text_height = frame_text(&desktop->frame, "Warpglass")->rect.h;
    XDOTOOL(desktop, "windowsize", desktop->window_id, "1600", "900");
    await_pixel(desktop, (WgPoint){1599, 899}, dark(WG_INK_BACKDROP));
    for (const double deadline = deadline_from_now();
         await_region(desktop, "die 1").w == before.w;) {
        keep_waiting(deadline, "a wider die");
    }
    ck_assert_int_gt(frame_text(&desktop->frame, "Warpglass")->rect.h, text_height);
    desktop_move(desktop, first_slot(desktop, "sm 1 11"));
    await_text(desktop, "Block 1060,");
    desktop_close(desktop);
}
END_TEST

/* The list and the run are the real warpglass's. */
START_TEST(the_list_switches_to_a_built_in_workload) {
    Desktop *desktop = desktop_open(window_program());
    desktop_click(desktop, "entry vector_add");
    await_text(desktop, "vector_add: ");
    ck_assert_ptr_null(frame_text(&desktop->frame, "Made-up card"));
    ck_assert_ptr_nonnull(frame_text(&desktop->frame, "Error "));
    desktop_close(desktop);
}
END_TEST

START_TEST(it_draws_during_a_run_and_ends_it_on_quitting) {
    install_stand_in();
    const char *copy = scratch_path("warpglass-window");
    ck_assert_int_eq(finish_program(start_program(ARGUMENTS("cp", window_program(), copy), NULL)),
                     0);
    Desktop *desktop = desktop_open(copy);
    await_region(desktop, "entry made_up n=2");
    XDOTOOL(desktop, "key", "Down", "Return");
    await_text(desktop, "No measurement of this run");
    desktop_click(desktop, "entry endless");
    for (const double deadline = deadline_from_now(); endless_process() == 0;) {
        keep_waiting(deadline, "the endless run");
    }
    XDOTOOL(desktop, "key", "End");
    await_text(desktop, "t = 3.000 µs");
    await_text(desktop, "Simulating");
    desktop_close(desktop);
    assert_nothing_left_behind();
}
END_TEST

static FrameItem await_cycle_other_than(Desktop *desktop, const char *words) {
    await_no_text(desktop, words);
    await_text(desktop, "t = ");
    const FrameItem *clock = frame_text(&desktop->frame, "t = ");
    return clock[1];
}

START_TEST(clicks_go_down_to_a_warp_and_keys_step_it) {
    Desktop *desktop =
        desktop_open_view("reduce n=4096 blocks=132 block=128 --page system --cycle 100");
    await_region(desktop, "legend");
    XDOTOOL(desktop, "key", "Return");
    desktop_click(desktop, "gpc 0 3");
    await_text(desktop, "GPC 3");
    XDOTOOL(desktop, "key", "BackSpace");
    desktop_click(desktop, "gpc 0 0");
    await_region(desktop, "row of SM 0");
    XDOTOOL(desktop, "key", "4");
    desktop_click(desktop, "slot 2");
    XDOTOOL(desktop, "key", "5", "Tab", "shift+Tab", "Tab", "mousemove", "1", "1");
    await_text(desktop, "Warp slot 3");

    XDOTOOL(desktop, "key", "Right", "period", "Left");
    await_text(desktop, "cycle 101");
    XDOTOOL(desktop, "key", "b");
    const FrameItem barrier = await_cycle_other_than(desktop, "cycle 101");
    desktop_click(desktop, "button I");
    await_cycle_other_than(desktop, barrier.words);
    XDOTOOL(desktop, "key", "u");
    await_text(desktop, barrier.words);
    XDOTOOL(desktop, "key", "b");
    await_text(desktop, "arrives at a barrier from here on");
    desktop_close(desktop);
}
END_TEST

START_TEST(keys_change_a_run_scale_the_text_and_save_a_picture) {
    Desktop *desktop = desktop_open_view("vector_add n=4096");
    await_region(desktop, "die 0");
    XDOTOOL(desktop, "type", "xblock128");
    await_text(desktop, "128_");
    XDOTOOL(desktop, "key", "Return");
    await_text(desktop, "the model with block=256");
    await_text(desktop, "32 blocks of 128 threads");

    const int32_t left = await_region(desktop, "die 0").x;
    XDOTOOL(desktop, "key", "ctrl+equal", "ctrl+s");
    await_text(desktop, "Saved warpglass-1.png");
    ck_assert_int_gt(await_region(desktop, "die 0").x, left);
    XDOTOOL(desktop, "key", "ctrl+s");
    await_text(desktop, "Saved warpglass-2.png");
    char signature[5];
    read_text_file("warpglass-1.png", signature, sizeof signature);
    ck_assert_str_eq(signature + 1, "PNG");
    desktop_close(desktop);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, clicks_go_down_to_a_warp_and_keys_step_it);
    tcase_add_test(tests, keys_change_a_run_scale_the_text_and_save_a_picture);
    tcase_add_test(tests, keys_step_play_and_list_themselves);
    tcase_add_test(tests, the_mouse_hovers_holds_scrubs_and_zooms);
    tcase_add_test(tests, resizing_lays_it_out_again);
    tcase_add_test(tests, the_list_switches_to_a_built_in_workload);
    tcase_add_test(tests, it_draws_during_a_run_and_ends_it_on_quitting);
}
