/* Pairing and comparing the nested launches of two runs. */
#include "tests/support/made_up_record.h"
#include "tests/support/suite.h"
#include "viz/report/compare.h"
#include "viz/report/timeline.h"

static uint32_t launch(WgRecord *record, uint32_t parent, uint32_t thread, double start_ns,
                       double end_ns) {
    made_up_kernel(record, "k", 4, 32);
    *wg_record_add_operation(record) = (WgOperation){.kernel = (uint32_t)record->kernel_count - 1,
                                                     .node = thread,
                                                     .parent = parent,
                                                     .issued_ns = start_ns,
                                                     .start_ns = start_ns,
                                                     .end_ns = end_ns};
    return (uint32_t)record->operation_count - 1;
}

/* The result is asked for before any child is launched. */
static WgRecord root(WgSource source) {
    WgRecord record = made_up_record(source);
    launch(&record, WG_NONE, 0, 0, 100);
    *wg_record_add_operation(&record) =
        (WgOperation){WG_OPERATION_COPY_TO_HOST, .kernel = WG_NONE, .parent = WG_NONE,
                      .start_ns = 100, .end_ns = 900};
    return record;
}

static WgRecord model_tree(void) {
    WgRecord record = root(WG_SOURCE_MODEL);
    const uint32_t first = launch(&record, 0, 0, 10, 20), second = launch(&record, 0, 0, 30, 40);
    launch(&record, launch(&record, 0, 32, 35, 60), 0, 45, 50);
    *wg_record_add_dependency(&record) = (WgDependency){first, second, WG_DEPENDS_STREAM};
    return record;
}

/* The other thread launches first here. */
static WgRecord card_tree(void) {
    WgRecord record = root(WG_SOURCE_GPU);
    launch(&record, launch(&record, 0, 32, 5, 9), 0, 6, 8);
    launch(&record, 0, 0, 10, 20);
    launch(&record, 0, 0, 30, 40);
    return record;
}

START_TEST(children_pair_by_parent_and_thread) {
    WgRecord model = model_tree(), card = card_tree();
    const uint32_t partners[] = {0, 1, 4, 5, 2, 3};
    for (uint32_t i = 0; i < WG_COUNT(partners); i++) {
        ck_assert_uint_eq(wg_paired_operation(&model, i, &card), partners[i]);
    }
    const WgTimelineComparison both = wg_compare_timelines(&model, &card);
    ck_assert_double_eq(both.sides[0].length_ns, 100);
    ck_assert(both.trees.grids[0] == 4 && both.trees.grids[1] == 4 && both.trees.paired == 4);
    ck_assert(both.trees.waits == 1 && both.trees.broken_waits == 0);
    ck_assert(both.trees.overlaps[0] == 1 && both.trees.overlaps[1] == 0);
    WgLaunchPair pair = {0};
    ck_assert(wg_next_launch_pair(&model, &card, &pair) &&
              !wg_next_launch_pair(&model, &card, &pair));
    wg_record_free(&model);
    wg_record_free(&card);
}

START_TEST(a_different_tree_shows) {
    WgRecord model = model_tree(), card = card_tree();
    card.operations[5].start_ns = 19;
    ck_assert_uint_eq(wg_compare_trees(&model, &card).broken_waits, 1);
    card.kernels[card.operations[5].kernel].block.x = 64;
    ck_assert_uint_eq(wg_compare_trees(&model, &card).paired, 3);
    card.operations[2].node = 33; /* which orphans its child too */
    ck_assert_uint_eq(wg_compare_trees(&model, &card).paired, 1);
    wg_record_free(&model);
    wg_record_free(&card);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, children_pair_by_parent_and_thread);
    tcase_add_test(tests, a_different_tree_shows);
}
