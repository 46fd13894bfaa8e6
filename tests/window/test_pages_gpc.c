/* The GPC page, against the placement that real runs recorded. */
#include "tests/window/support/pages.h"

#define RING "cluster_sync cluster=4 blocks=32 block=64 rounds=2 --page gpc --block 0"

static uint32_t sm_of(const Bench *bench, size_t side, uint32_t block) {
    return bench->viewer.scene.sides[side].kernel->blocks[block].sm;
}

START_TEST(a_cluster_shows_its_blocks_on_both_sides) {
    Bench *bench = pages_open(RING, true);
    for (uint32_t rank = 0; rank < 4; rank++) {
        const uint32_t sm = sm_of(bench, 0, rank);
        ASSERT_HOLDS(pages_hint(bench, wg_format("block %u on %u", rank, sm).text),
                     wg_format("Block %u of cluster 0", rank).text);
        ASSERT_HOLDS(pages_read(bench, wg_format("cluster 0 rank %u", rank).text),
                     wg_format("SM %u ", sm).text);
    }
    uint32_t others = 0;
    for (uint32_t block = 0; block < 32; block++) {
        const uint32_t sm = sm_of(bench, 1, block);
        if (bench->viewer.scene.machine.topology.gpc_of_sm[sm] == bench->viewer.selection.gpc) {
            ck_assert_uint_ge(block, 4);
            ASSERT_HOLDS(pages_hint(bench, wg_format("other block %u on %u", block, sm).text),
                         wg_format("of cluster %u ", block / 4).text);
            others++;
        }
    }
    ck_assert_uint_gt(others, 0);
    ck_assert_uint_eq(pages_count(bench, "other block"), others);
    pages_assert_whole(bench);
    bench_close(bench);
}
END_TEST

START_TEST(warps_arrive_at_the_barrier_and_then_read_their_neighbours) {
    Bench *bench = pages_open(RING " --instructions 1", false);
    ASSERT_SHOWS(bench, "barrier 1: 0 of 8 warps arrived");
    ck_assert_uint_eq(pages_count(bench, "traffic"), 0);

    pages_go(bench, "--page gpc --block 0 --arrivals 1");
    ASSERT_HOLDS(pages_read(bench, "clusters"), "barrier 1: ");
    const WgText hint = pages_hint(bench, "cluster 0 rank 0");
    ASSERT_HOLDS(hint, "of its 2 warps have arrived");
    ck_assert_ptr_null(strstr(hint.text, "; 0 of its"));

    pages_go(bench, "--page gpc --block 0 --at 1");
    ck_assert_uint_eq(pages_count(bench, "traffic"), 4);
    for (uint32_t rank = 0; rank < 4; rank++) {
        const WgText cell =
            wg_format("traffic %u to %u", sm_of(bench, 0, rank), sm_of(bench, 0, (rank + 1) % 4));
        ASSERT_HOLDS(pages_hint(bench, cell.text), "512 B"); /* 2 rounds of 64 words */
    }
    bench_close(bench);
}
END_TEST

START_TEST(keys_and_clicks_lead_to_an_sm) {
    Bench *bench = pages_open("vector_add n=64 block=32 --page gpc --gpc 0", false);
    const WgSelection *selection = &bench->viewer.selection;
    ASSERT_HOLDS(pages_read(bench, "clusters"), "This kernel has no clusters");
    ASSERT_HOLDS(pages_read(bench, "clusters"), "There is no measurement");
    ck_assert_uint_eq(pages_count(bench, "row of SM"), 8);
    pages_assert_whole(bench);
    bench_press(bench, "D");
    bench_press(bench, "Down");
    ck_assert_uint_eq(selection->gpc, 1);
    ck_assert_uint_eq(selection->sm, 3);
    bench_click_region(bench, "tab GPC unknown");
    bench_click_region(bench, "row of SM 130");
    ck_assert_uint_eq(selection->sm, 130);
    ck_assert_int_eq(bench->viewer.page, WG_PAGE_SM);
    bench_close(bench);
}
END_TEST

START_TEST(crowded_gpcs_are_whole) {
    static const char *const views[] = {
        "cluster_sync cluster=16 blocks=112 block=32 rounds=1 --page gpc --gpc 6 --at 0.5",
        "cluster_sync cluster=2 blocks=1056 block=32 rounds=1 --page gpc --gpc 7 --at 0.5"};
    Bench *bench = pages_open(views[_i], _i == 0);
    ck_assert_uint_eq(pages_count(bench, "row of SM"), 18);
    ck_assert_uint_ge(pages_count(bench, "cluster "), 16);
    pages_assert_whole(bench);
    bench_close(bench);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_cluster_shows_its_blocks_on_both_sides);
    tcase_add_test(tests, warps_arrive_at_the_barrier_and_then_read_their_neighbours);
    tcase_add_test(tests, keys_and_clicks_lead_to_an_sm);
    tcase_add_loop_test(tests, crowded_gpcs_are_whole, 0, 2);
}
