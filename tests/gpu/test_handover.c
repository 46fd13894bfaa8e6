/* The record that the drop-in runtime leaves for the command line. */
#include "gpu/toolchain/handover_record.h"
#include "sim/api/capture.h"
#include "tests/support/made_up_record.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static WgError error;
static WgRecord sent, found;

static void make_sample(void) {
    sent = made_up_record(WG_SOURCE_MODEL);
    sent.machine = strdup("[chip]\n");
    made_up_kernel(&sent, "first", 3, 96);
    made_up_kernel(&sent, "second", 2, 32)->counters.counts[WG_COUNTER_LOAD_BYTES] = 77;
    *wg_record_add_activity(&sent) = (WgActivity){"gsp", "context", 0, 1.5};
    *wg_record_add_cost(&sent) = (WgCostSite){.kernel = 1, .offset = 16, .issues = 2};
    sent.capture = calloc(1, sizeof *sent.capture);
    WgCall *call = wg_capture_add_call(sent.capture);
    call->source = strdup("text");
    ck_assert(wg_blob_keep(&call->input, "a\0b", 3));
}

static void free_records(void) {
    wg_record_free(&sent);
    wg_record_free(&found);
}

static WgStatus hand_over(void) {
    ASSERT_OK(wg_handover_write_record(scratch_path("."), &sent, &error));
    return wg_handover_read_record(scratch_path("."), &found, &error);
}

START_TEST(a_record_arrives_whole) {
    ASSERT_OK(hand_over());
    ck_assert_str_eq(found.device, sent.device);
    ck_assert_mem_eq(&found.topology, &sent.topology, sizeof sent.topology);
    ck_assert_str_eq(found.machine, "[chip]\n");
    ck_assert_uint_eq(found.kernel_count, 2);
    ck_assert_mem_eq(found.kernels[0].blocks, sent.kernels[0].blocks, 3 * sizeof(WgBlockSpan));
    ck_assert_mem_eq(found.kernels[0].warps, sent.kernels[0].warps, 9 * sizeof(WgWarpSpan));
    ck_assert_uint_eq(found.kernels[1].counters.counts[WG_COUNTER_LOAD_BYTES], 77);
    ck_assert(found.activity_count == 1 && found.activities[0].end_ns == 1.5);
    ck_assert(found.cost_count == 1 && found.costs[0].issues == 2);
    ck_assert_uint_eq(found.capture->call_count, 1);
    const WgCall *call = &found.capture->calls[0];
    ck_assert_ptr_null(call->name);
    ck_assert_str_eq(call->source, "text");
    ck_assert_mem_eq(call->input.bytes, "a\0b", 3);
}

START_TEST(an_empty_folder_gives_an_empty_record) {
    ASSERT_OK(wg_handover_read_record(scratch_path("."), &found, &error));
    ck_assert_uint_eq(found.kernel_count, 0);
}

START_TEST(a_name_is_ended_and_fit_to_print) {
    memset(sent.kernels[0].name, '\033', sizeof sent.kernels[0].name);
    ASSERT_OK(hand_over());
    ck_assert_uint_eq(strlen(found.kernels[0].name), sizeof found.kernels[0].name - 1);
    ck_assert_ptr_null(strchr(found.kernels[0].name, '\033'));
}

START_TEST(what_a_record_file_cannot_hold_is_refused) {
    if (_i == 0) {
        sent.source = (WgSource)7;
    } else {
        sent.simulation_seconds = -1;
    }
    ASSERT_FAILS(hand_over(), WG_FAILED, "cannot be used");
    ck_assert_uint_eq(found.kernel_count, 0);
}

START_TEST(an_inconsistent_record_leaves_the_earlier_one) {
    ASSERT_OK(wg_handover_write_record(scratch_path("."), &sent, &error));
    sent.kernels[1].blocks[0].sm = WG_MAX_SMS;
    ASSERT_FAILS(wg_handover_write_record(scratch_path("."), &sent, &error), WG_BAD_INPUT,
                 "inconsistent");
    ASSERT_OK(wg_handover_read_record(scratch_path("."), &found, &error));
    ck_assert_uint_eq(found.kernel_count, 2);
}

START_TEST(another_builds_record_is_refused) {
    ASSERT_OK(wg_handover_write_record(scratch_path("."), &sent, &error));
    FILE *file = fopen(scratch_path("record"), "r+b");
    ck_assert(file != NULL && fputs("another", file) >= 0 && fclose(file) == 0);
    ASSERT_FAILS(wg_handover_read_record(scratch_path("."), &found, &error), WG_FAILED,
                 "its runtime");
}

START_TEST(a_file_of_any_other_length_is_refused) {
    struct stat about;
    const char *folder = scratch_path("."), *path = scratch_path("record");
    ASSERT_OK(wg_handover_write_record(folder, &sent, &error));
    ck_assert_int_eq(stat(path, &about), 0);
    for (off_t size = about.st_size + 1; size >= 0; size -= 7) {
        ck_assert_int_eq(truncate(path, size), 0);
        ASSERT_FAILS(wg_handover_read_record(folder, &found, &error), WG_FAILED, "damaged");
    }
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, make_sample, free_records);
    tcase_add_test(tests, a_record_arrives_whole);
    tcase_add_test(tests, an_empty_folder_gives_an_empty_record);
    tcase_add_test(tests, a_name_is_ended_and_fit_to_print);
    tcase_add_loop_test(tests, what_a_record_file_cannot_hold_is_refused, 0, 2);
    tcase_add_test(tests, an_inconsistent_record_leaves_the_earlier_one);
    tcase_add_test(tests, another_builds_record_is_refused);
    tcase_add_test(tests, a_file_of_any_other_length_is_refused);
}
