/* A program of many launches of kernels with C++ names, in a made-up record. */
#include "tests/support/made_up_record.h"
#include "tests/window/support/bench.h"

enum { ROUNDS = 600, BLOCKS = 4, THREADS = 64 };

#define SHORT_SYMBOL "_Z5scaleIfLi4EEvPT_"
#define LONG_SYMBOL                                                                              \
    "_ZN6solver9multigrid15preconditioners27smooth_with_weighted_jacobiINS0_17ConjugateGradient" \
    "ENS0_24SevenPointLaplaceStencilENS0_25PeriodicBoundaryConditionEEEvPf"

static Bench *open_program(void) {
    WgRecord record = made_up_record(WG_SOURCE_MODEL);
    made_up_kernel(&record, "fill", BLOCKS, THREADS);
    for (uint32_t i = 0; i < ROUNDS; i++) {
        made_up_kernel(&record, SHORT_SYMBOL, BLOCKS, THREADS)->duration_ns = 1e6;
        made_up_kernel(&record, "_Z4stepPf", BLOCKS, THREADS)->duration_ns = 3e6;
    }
    made_up_kernel(&record, "_Z3sumPf", BLOCKS, THREADS);
    return bench_open(&record, NULL);
}

START_TEST(the_list_tallies_each_kernel_and_goes_to_its_launches) {
    Bench *bench = open_program();
    ASSERT_SHOWS(bench, "scale<float, 4>");
    ASSERT_SHOWS(bench, "600 launches, 25%");
    ASSERT_SHOWS(bench, "600 launches, 75%");
    ASSERT_SHOWS(bench, "Launch 1 of 1,202");
    bench_click_region(bench, "kernel 3");
    ASSERT_SHOWS(bench, "Launch 3 of");
    ASSERT_SHOWS(bench, "step: 4 blocks");
    bench_click_region(bench, "kernel 3");
    ASSERT_SHOWS(bench, "Launch 5 of");
    bench_press(bench, "}");
    ASSERT_SHOWS(bench, "Launch 1,202 of");
    bench_press(bench, "{");
    ASSERT_SHOWS(bench, "Launch 3 of");
    bench_close(bench);
}
END_TEST

START_TEST(a_long_name_gives_way_to_the_launch_s_figures) {
    WgRecord record = made_up_record(WG_SOURCE_MODEL);
    made_up_kernel(&record, LONG_SYMBOL, BLOCKS, THREADS);
    Bench *bench = bench_open(&record, NULL);
    ASSERT_SHOWS(bench, "smooth_with_weighted_jacobi<");
    ASSERT_SHOWS(bench, " on an SM");
    bench_close(bench);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_list_tallies_each_kernel_and_goes_to_its_launches);
    tcase_add_test(tests, a_long_name_gives_way_to_the_launch_s_figures);
}
