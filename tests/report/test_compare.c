#include "tests/support/made_up_record.h"
#include "tests/support/suite.h"
#include "viz/report/compare.h"

enum { BLOCKS = 264, FIRST_LONE_SM = 124, LONE_SMS = 8 };

static WgRecord ours;
static WgRecord theirs;

static void make_records(void) {
    ours = made_up_record(WG_SOURCE_MODEL);
    theirs = made_up_record(WG_SOURCE_GPU);
    made_up_kernel(&ours, "kernel", BLOCKS, 128);
    made_up_kernel(&theirs, "kernel", BLOCKS, 128);
}

static void free_records(void) {
    wg_record_free(&ours);
    wg_record_free(&theirs);
}

/* As an H100 does: a turn is one block for each SM of a GPC, given as a digit, or of the lone
 * pairs, given as L and begun `lone_shift` SMs in. */
static void place_by_turns(WgRecord *record, const char *turns, uint32_t lone_shift) {
    WgBlockSpan *block = record->kernels[0].blocks;
    for (; *turns != '\0'; turns++) {
        for (uint32_t i = 0; i < LONE_SMS && *turns == 'L'; i++) {
            (block++)->sm = FIRST_LONE_SM + (i + lone_shift) % LONE_SMS;
        }
        for (uint32_t sm = 0; sm < FIRST_LONE_SM; sm++) {
            if (record->topology.gpc_of_sm[sm] == *turns - '0') {
                (block++)->sm = sm;
            }
        }
    }
    ck_assert_ptr_eq(block, record->kernels[0].blocks + BLOCKS);
}

static WgPlacementAgreement agreement(void) {
    return wg_compare_kernel(&ours, &theirs, 0).placement;
}

START_TEST(error_is_relative_to_the_second_record) {
    theirs.kernels[0].duration_ns = 8000;
    ck_assert_double_eq(wg_compare_kernel(&ours, &theirs, 0).error, 0.25);
    theirs.kernels[0].duration_ns = 0;
    ck_assert(!wg_compare_kernel(&ours, &theirs, 0).is_timed);
}
END_TEST

START_TEST(each_difference_is_named) {
    ck_assert_ptr_null(wg_compare_difference(&ours, &theirs));
    theirs.kernels[0].code_hash++;
    ck_assert_str_eq(wg_compare_difference(&ours, &theirs), "different machine code");
    theirs.kernels[0].cluster = (WgDim3){2, 1, 1};
    ck_assert_str_eq(wg_compare_difference(&ours, &theirs), "different launches");
    made_up_kernel(&theirs, "more", 1, 32);
    ck_assert_str_eq(wg_compare_difference(&ours, &theirs), "different numbers of kernels");
    theirs.parameters[0] = 'm';
    ck_assert_str_eq(wg_compare_difference(&ours, &theirs), "different parameters");
}
END_TEST

START_TEST(another_starting_gpc_and_lone_order_agree_fully) {
    place_by_turns(&ours, "L67012L34567012345", 4);
    place_by_turns(&theirs, "L01234L56701234567", 0);
    ck_assert_uint_eq(agreement().blocks, BLOCKS);
    ck_assert_uint_eq(agreement().same_sm, BLOCKS);
    ck_assert_uint_eq(agreement().same_gpc, BLOCKS);
    ck_assert_uint_lt(agreement().same_sm_unaligned, BLOCKS / 20);
}
END_TEST

START_TEST(aligning_does_not_excuse_another_rule) {
    place_by_turns(&theirs, "L01234L56701234567", 0);
    /* Round-robin by SM id, then the GPCs backwards. */
    ck_assert_uint_lt(agreement().same_sm, BLOCKS / 10);
    place_by_turns(&ours, "L07654L32107654321", 0);
    ck_assert_uint_lt(agreement().same_gpc, BLOCKS / 2);
    /* With the lone pairs' second turn late, its 8 blocks and the 52 of GPCs 5 to 7 move. */
    place_by_turns(&ours, "L01234567L01234567", 0);
    ck_assert_uint_eq(agreement().same_sm, BLOCKS - 60);
}
END_TEST

START_TEST(the_order_within_a_gpc_counts_for_the_sm_only) {
    place_by_turns(&ours, "L01234L56701234567", 0);
    place_by_turns(&theirs, "L01234L56701234567", 0);
    ours.kernels[0].blocks[8].sm = 1;
    ours.kernels[0].blocks[9].sm = 0;
    ck_assert_uint_eq(agreement().same_sm, BLOCKS - 2);
    ck_assert_uint_eq(agreement().same_gpc, BLOCKS);
}
END_TEST

START_TEST(the_first_wave_ends_at_a_block_that_waited_for_room) {
    theirs.kernels[0].blocks[100].start_ns = theirs.kernels[0].blocks[0].end_ns;
    ck_assert_uint_eq(agreement().blocks, 100);
}
END_TEST

START_TEST(without_a_gpc_map_nothing_is_aligned) {
    memset(ours.topology.gpc_of_sm, WG_GPC_UNKNOWN, WG_MAX_SMS);
    ours.topology.gpc_count = 0;
    ck_assert_uint_eq(agreement().blocks, 0);
    ck_assert_str_eq(agreement().note, "the two GPC maps differ");
    theirs.topology = ours.topology;
    for (uint32_t i = 0; i < BLOCKS; i++) {
        theirs.kernels[0].blocks[i].sm = (i + 2) % 132;
    }
    ck_assert(!agreement().has_gpcs);
    ck_assert_uint_eq(agreement().same_sm, 0);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, make_records, free_records);
    tcase_add_test(tests, error_is_relative_to_the_second_record);
    tcase_add_test(tests, each_difference_is_named);
    tcase_add_test(tests, another_starting_gpc_and_lone_order_agree_fully);
    tcase_add_test(tests, aligning_does_not_excuse_another_rule);
    tcase_add_test(tests, the_order_within_a_gpc_counts_for_the_sm_only);
    tcase_add_test(tests, the_first_wave_ends_at_a_block_that_waited_for_room);
    tcase_add_test(tests, without_a_gpc_map_nothing_is_aligned);
}
