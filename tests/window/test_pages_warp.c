/* The Warp page, against what small kernels are known to compute and touch. */
#include "tests/window/support/pages.h"

#include <stdlib.h>

/* The warp of threads 64 to 95, of which 20 have an element to add. */
#define LAST_WARP "vector_add n=84 block=64 --page warp --block 1 --cycle 0"

static WgColour row_colour(Bench *bench, const char *region) {
    const WgRect row = frame_region(&bench->frame, region);
    return bench_pixel(bench, (WgPoint){row.x + 1, row.y + 1});
}

static bool is_filled(Bench *bench, const char *region, WgInk ink) {
    return row_colour(bench, region) == wg_ink(bench->viewer.theme, ink);
}

START_TEST(registers_show_what_was_just_computed) {
    Bench *bench = pages_open(LAST_WARP, true);
    pages_step_to(bench, "IMAD R9");
    ASSERT_SHOWS(bench, "issues IMAD R9, R9, UR4, R0");
    ck_assert(is_filled(bench, "line 3", WG_INK_SELECTION));
    ck_assert(is_filled(bench, "instruction 0040", WG_INK_SELECTION));
    ck_assert_uint_eq(pages_count(bench, "written"), 1);
    ASSERT_HOLDS(pages_read(bench, "written R9"), "R9 0x00000040 +1 a lane");
    bench_press(bench, "V");
    bench_press(bench, "A");
    ASSERT_HOLDS(pages_read(bench, "register R9"), "R9 95 ");
    bench_click_region(bench, "active lane 7");
    ASSERT_HOLDS(pages_read(bench, "register R9"), "R9 71 ");
    ASSERT_SHOWS(
        bench,
        wg_format("Measured: SM %u,", bench->viewer.scene.sides[1].kernel->blocks[1].sm).text);
    pages_assert_whole(bench);
    bench_close(bench);
}
END_TEST

START_TEST(a_load_holds_a_scoreboard_and_its_register) {
    Bench *bench = pages_open(LAST_WARP, false);
    pages_step_to(bench, "LDG.E R3");
    const WgCodeView *load = &bench->viewer.moment->code->instructions[13];
    ASSERT_SHOWS(bench, "20 of 32 active");
    ck_assert_uint_eq(pages_count(bench, "active lane"), 20);
    ASSERT_HOLDS(pages_read(bench, "register R3"), "in flight");
    ASSERT_HOLDS(pages_read(bench, wg_format("set scoreboard %u", load->write_scoreboard).text),
                 "LDG");
    ASSERT_HOLDS(pages_read(bench, "access"),
                 "global read of 4 B by 20 lanes: 3 sectors in 1 line");
    ck_assert_uint_eq(pages_count(bench, "sector"), 3);
    bench_close(bench);
}
END_TEST

START_TEST(source_and_sass_are_linked_and_their_costs_add_up) {
    Bench *bench = pages_open(LAST_WARP, false);
    pages_step_to(bench, "ISETP");
    double total = 0;
    for (uint32_t line = 2; line <= 7; line++) {
        const WgText text = pages_read(bench, wg_format("line %u", line).text);
        total += strchr(text.text, '%') != NULL ? strtod(strchr(text.text, ' '), NULL) : 0;
    }
    ck_assert_double_eq_tol(total, 100, 0.3);
    /* Four warps compare, and the three that have threads left add. */
    ASSERT_HOLDS(pages_hint(bench, "instruction 0060"), "in 4 issues");
    ASSERT_HOLDS(pages_hint(bench, "instruction 0110"), "in 3 issues");

    ck_assert(is_filled(bench, "instruction 0110", WG_INK_PANEL));
    bench_hover(bench, wg_rect_centre(frame_region(&bench->frame, "line 5")));
    ck_assert(is_filled(bench, "instruction 0110", WG_INK_GROUP));
    ck_assert(is_filled(bench, "instruction 0040", WG_INK_PANEL));
    bench_hover(bench, wg_rect_centre(frame_region(&bench->frame, "instruction 0040")));
    ck_assert(is_filled(bench, "line 3", WG_INK_GROUP));
    ck_assert(is_filled(bench, "line 5", WG_INK_PANEL));
    bench_close(bench);
}
END_TEST

START_TEST(a_breakpoint_is_set_by_click_or_key) {
    Bench *bench = pages_open(LAST_WARP, false);
    pages_step_to(bench, "ISETP");
    bench_click(bench, point_in(frame_region(&bench->frame, "line 1"), 0.02, 0.5));
    ck_assert_uint_eq(bench->viewer.breakpoint, 0);
    bench_click(bench, point_in(frame_region(&bench->frame, "line 5"), 0.02, 0.5));
    ck_assert_uint_eq(bench->viewer.breakpoint, 5);
    bench_press(bench, "Up");
    bench_press(bench, "K");
    ck_assert_uint_eq(bench->viewer.breakpoint, 3);
    bench_press(bench, "K");
    ck_assert_uint_eq(bench->viewer.breakpoint, 0);
    bench_close(bench);
}
END_TEST

START_TEST(divergent_lanes_wait_their_turn) {
    Bench *bench =
        pages_open("divergence paths=4 blocks=1 block=32 steps=2 --page warp --line 7", false);
    ASSERT_SHOWS(bench, "8 of 32 active");
    ck_assert_uint_eq(pages_count(bench, "active lane"), 8);
    ck_assert_uint_eq(pages_count(bench, "waiting lane"), 24);
    pages_assert_whole(bench);
    bench_close(bench);
}
END_TEST

START_TEST(a_stride_spreads_over_sectors) {
    static const struct {
        const char *settings, *extent;
        uint32_t sectors;
    } cases[] = {{"stride=1 offset=1", "5 sectors in 2 lines", 5},
                 {"stride=32", "32 sectors in 32 lines", 32}};
    Bench *bench = pages_open(
        wg_format("coalescing n=32 blocks=1 block=32 %s --page warp --line 15", cases[_i].settings)
            .text,
        false);
    ASSERT_HOLDS(pages_read(bench, "access"), cases[_i].extent);
    ck_assert_uint_eq(pages_count(bench, "sector"), cases[_i].sectors);
    pages_assert_whole(bench);
    bench_close(bench);
}
END_TEST

START_TEST(a_stride_stacks_up_in_banks) {
    static const struct {
        uint32_t stride, cells;
        const char *extent, *cell, *served;
    } cases[] = {{0, 1, "1 pass", "bank 7 pass 1", "serves lanes 0-31"},
                 {4, 32, "4 passes", "bank 7 pass 4", "serves lane 24"},
                 {32, 32, "32 passes", "bank 7 pass 32", "serves lane 31"}};
    Bench *bench =
        pages_open(wg_format("bank_conflicts stride=%u blocks=1 steps=1 --page warp --line 24",
                             cases[_i].stride)
                       .text,
                   false);
    ASSERT_HOLDS(pages_read(bench, "access"), cases[_i].extent);
    ck_assert_uint_eq(pages_count(bench, "bank "), cases[_i].cells);
    ASSERT_HOLDS(pages_hint(bench, cases[_i].cell), cases[_i].served);
    pages_assert_whole(bench);
    bench_close(bench);
}
END_TEST

START_TEST(long_code_and_many_registers_scroll) {
    Bench *bench = pages_open(
        "occupancy held=240 blocks=1 block=32 steps=1 --page warp --block 0 --instructions 600",
        false);
    const WgWarpView *warp = &bench->viewer.moment->warp;
    const WgText current = wg_format("instruction %04x", warp->slot.pc * 16);
    ck_assert(is_filled(bench, current.text, WG_INK_SELECTION));
    pages_assert_whole(bench);
    bench->screen.pointer.wheel = 1000;
    bench_hover(bench, wg_rect_centre(frame_region(&bench->frame, "sass")));
    ck_assert_uint_eq(pages_count(bench, "instruction 0000"), 1);
    ck_assert_uint_eq(pages_count(bench, current.text), 0);
    bench_press(bench, "F");
    ck_assert_uint_eq(pages_count(bench, current.text), 1);

    uint32_t last_seen = 0;
    for (uint32_t press = 0; pages_count(bench, "register UR62") == 0; press++) {
        ck_assert_uint_lt(press, 100);
        last_seen += pages_count(bench, "register R247");
        ck_assert_uint_eq(pages_count(bench, "register R248"), 0);
        bench_press(bench, "S");
    }
    ck_assert_uint_gt(last_seen, 0);
    bench_close(bench);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, registers_show_what_was_just_computed);
    tcase_add_test(tests, a_load_holds_a_scoreboard_and_its_register);
    tcase_add_test(tests, source_and_sass_are_linked_and_their_costs_add_up);
    tcase_add_test(tests, a_breakpoint_is_set_by_click_or_key);
    tcase_add_test(tests, divergent_lanes_wait_their_turn);
    tcase_add_loop_test(tests, a_stride_spreads_over_sectors, 0, 2);
    tcase_add_loop_test(tests, a_stride_stacks_up_in_banks, 0, 3);
    tcase_add_test(tests, long_code_and_many_registers_scroll);
}
