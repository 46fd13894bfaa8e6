/* Programs that know nothing of Warpglass are timed and placed on a real card. */
#include "tests/cli/support/own_code.h"

static const struct {
    const char *words, *output;
    size_t launches;
} programs[] = {
    {"features.cu", "a kernel says 7 after 2005 visits\nall is right\n", 5},
    {"features.cu --nvcc -rdc=true", "a kernel says 7 after 2005 visits\nall is right\n", 5},
    {"steps.cu", " after 500 steps\n", 1000},
};

START_TEST(a_program_prints_once_and_each_launch_is_timed_and_placed) {
    WgError error;
    char line[WG_TEXT_SIZE];
    snprintf(line, sizeof line,
             "cp \"$SOURCE\"/tests/card/programs/* . && "
             "echo 500 | warpglass run %s --on gpu --repeats 2 -o a.wgr",
             programs[_i].words);
    prepare_own_code();
    ASSERT_RUNS(line);
    ck_assert_pstr_eq(strstr(command_output, programs[_i].output), programs[_i].output);
    WgRecord record = {0};
    ASSERT_OK(wg_record_read(&record, scratch_path("a.wgr"), &error));
    ck_assert_uint_eq(record.repeats, 2);
    ck_assert_uint_eq(record.kernel_count, programs[_i].launches);
    for (size_t i = 0; i < record.kernel_count; i++) {
        ck_assert_str_eq(record.kernels[i].placement_note, "");
        ck_assert_uint_eq(record.kernels[i].placed_blocks, wg_volume(record.kernels[i].grid));
        ck_assert_double_gt(record.kernels[i].duration_ns, 0);
    }
    wg_record_free(&record);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_program_prints_once_and_each_launch_is_timed_and_placed, 0,
                        WG_COUNT(programs));
}
