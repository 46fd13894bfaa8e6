/* The Analysis page: what it says, that it is whole, and that hovering explains it. */
#include "tests/window/support/bench.h"
#include "viz/report/findings.h"

static const char *const panels[] = {"Where warps' time goes", "Memory flow", "Busiest units",
                                     "Roofline", "Room for warps on an SM"};

static const char *const runs[] = {"vector_add n=4096", "matmul_tiled n=32",
                                   "bank_conflicts blocks=4 stride=32", "cluster_sync blocks=8",
                                   "occupancy held=240 blocks=2 steps=2 shared=200000"};

START_TEST(the_page_is_whole_at_each_size) {
    static const WgPoint sizes[] = {{960, 540}, {1280, 720}, {1920, 1080}, {3840, 2160}};
    Bench *bench = bench_open_view(wg_format("%s --page analysis", runs[_i]).text);
    for (size_t i = 0; i < 2 * WG_COUNT(sizes); i++) {
        bench->viewer.text_percent = i % 2 == 0 ? 100 : WG_LARGEST_TEXT;
        bench_resize(bench, sizes[i / 2].x, sizes[i / 2].y);
        assert_texts_are_whole(&bench->frame, bench->screen.bounds);
    }
    bench_close(bench);
}
END_TEST

START_TEST(it_gives_the_reports_sentences_and_the_runs_traffic) {
    Bench *bench = bench_open_view("vector_add n=2048 --page analysis");
    WgError error;
    WgAnalysis analysis;
    ASSERT_OK(wg_analyse(&bench->viewer.scene.sides[0].record, 0, &analysis, &error));
    const WgFindings findings = wg_findings(&analysis);
    ASSERT_SHOWS(bench, findings.limit.text);
    ASSERT_SHOWS(bench, findings.advice.text);
    ASSERT_SHOWS(bench, "no stalls or traffic");
    bench_hover(bench, wg_rect_centre(frame_text(&bench->frame, "16.0 KiB")->rect));
    ASSERT_SHOWS(bench, "Global loads: 128 requests of 4.0 sectors");
    bench_close(bench);
}
END_TEST

START_TEST(hovering_anywhere_explains) {
    Bench *bench = bench_open_view("matmul_tiled n=32 --page analysis");
    for (size_t i = 0; i < WG_COUNT(panels); i++) {
        const WgRect panel = frame_region(&bench->frame, panels[i]);
        for (int32_t tenth = 1; tenth < 10; tenth += 2) {
            bench_hover(bench, point_in(panel, tenth / 10.0, tenth / 10.0));
            ck_assert_msg(frame_find_region(&bench->frame, "popup") != NULL, "%s is silent",
                          panels[i]);
            assert_texts_are_whole(&bench->frame, bench->screen.bounds);
        }
    }
    bench_close(bench);
}
END_TEST

START_TEST(a_cards_record_alone_says_what_it_cannot_show) {
    WgRecord card = sample_card();
    Bench *bench = bench_open(&card, NULL);
    bench->viewer.page = WG_PAGE_ANALYSIS;
    bench_draw(bench);
    ASSERT_SHOWS(bench, "Nothing to analyse");
    ASSERT_SHOWS(bench, "only the model");
    bench_close(bench);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_page_is_whole_at_each_size, 0, WG_COUNT(runs));
    tcase_add_test(tests, it_gives_the_reports_sentences_and_the_runs_traffic);
    tcase_add_test(tests, hovering_anywhere_explains);
    tcase_add_test(tests, a_cards_record_alone_says_what_it_cannot_show);
}
