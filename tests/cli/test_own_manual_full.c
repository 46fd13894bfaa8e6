/* The examples of docs/own-kernel.md, as they stand there. */
#include "tests/cli/support/own_code.h"
#include "tests/gpu/toolkit.h"

#define BLOCKS(language, file) \
    "sed -n '/^```" language "$/,/^```$/{/```/!p}' \"$SOURCE/docs/own-kernel.md\" >" file

START_TEST(the_examples_print_what_the_page_says) {
    prepare_own_code();
    ASSERT_RUNS(
        BLOCKS("cuda", "saxpy.cu") "&&" BLOCKS("c", "launch.c") "&&" BLOCKS("sh", "all.sh"));
    ASSERT_RUNS("sh -e all.sh");
    ASSERT_PRINTED("y[4095] = 4.5\ny[4095] = 4.5\ny[4095] = 4.5\n1.13");
    ASSERT_PRINTED("\ny = 4.5\n");
    ASSERT_REPORTED("RTX 4090, not validated");
    ck_assert_str_eq(json_string_value(json_at("saxpy.json", "validation")), "not validated");
    ASSERT_RUNS("LD_LIBRARY_PATH=$BUILD/lib WARPGLASS_PROGRESS_MS=1 ./saxpy 100000");
    ASSERT_PRINTED("y[99999] = 4.5");
    ASSERT_REPORTED("simulating launch 1: cycle ");
    if (shell("command -v warpglass-window") == 0) {
        ASSERT_RUNS("warpglass view saxpy.cu --page warp --block 1 --warp 0 --line 7 "
                    "--screenshot a.png -- 4096 && test -s a.png");
    }
}

void add_tests(TCase *tests) {
    if (has_toolkit()) {
        tcase_add_test(tests, the_examples_print_what_the_page_says);
    }
}
