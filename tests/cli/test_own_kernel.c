/* A kernel from a .ptx or .cubin file, launched from the command line. */
#include "tests/cli/support/own_code.h"
#include "tests/gpu/toolkit.h"

/* Thread i of `scale` sets to[i] to from[i] * factor + the structure's second word + offset. */
static const char ptx[] =
    ".version 7.0\n.target sm_75\n.address_size 64\n"
    ".visible .entry _Z4idlev() { ret; }\n"
    ".visible .entry scale(.param .s8 offset, .param .u64 from, .param .u64 to,\n"
    "                      .param .f32 factor, .param .align 4 .b8 pair[8]) .reqntid 3 {\n"
    " .reg .b64 a, b; .reg .b32 i, j; .reg .f32 x, y;\n"
    " ld.param.u64 a, [from]; ld.param.u64 b, [to]; mov.b32 i, %tid.x;\n"
    " mad.wide.u32 a, i, 4, a; mad.wide.u32 b, i, 4, b;\n"
    " ld.global.f32 x, [a]; ld.param.f32 y, [factor]; mul.f32 x, x, y; cvt.rzi.s32.f32 i, x;\n"
    " ld.param.s8 j, [offset]; add.s32 i, i, j; ld.param.b32 j, [pair + 4]; add.s32 i, i, j;\n"
    " st.global.b32 [b], i; ret;\n}\n";

#define SCALE " --entry scale --grid 1 -- i8=-128 "

static void set_up(void) {
    prepare_own_code();
    scratch_write("k.ptx", ptx);
}

START_TEST(arguments_reach_the_kernel_and_buffers_come_back) {
    ASSERT_RUNS("printf '\\0\\0\\200\\77\\0\\0\\0\\100\\0\\0\\100\\100' >x,y && "
                "warpglass run k.ptx" SCALE "f32:in=x,y,print i32:4,print,out=z f32=10 "
                "bytes=0000000001000000 && wc -c <z");
    ck_assert_str_eq(command_output, "1 2 3\n-117 -107 -97 0\n16\n");
    ASSERT_REPORTED("kernel scale: grid 1, block 3");

    ASSERT_RUNS("nvcc -cubin -arch=sm_90 k.ptx && for seed in 1 1 2; do warpglass run k.cubin" SCALE
                "f32:3,seed=$seed i32:3,print f32=100 u64=0; done | uniq | wc -l");
    ck_assert_str_eq(command_output, "2\n");
}

START_TEST(a_launch_that_does_not_fit_the_kernel_is_refused) {
    assert_refuses("warpglass run k.ptx --grid 1", 2, "with --entry; it has ");
    assert_refuses("warpglass run k.ptx --entry idle --grid 1", 2, "give --block-size N");
    assert_refuses("warpglass run k.ptx" SCALE, 2,
                   "5 arguments of 1, 8, 8, 4, 8 bytes, and 1 were");
    assert_refuses("warpglass run k.ptx" SCALE "f32:3 i32:3 f64=1 u64=0", 2,
                   "argument 4 of scale has 4 bytes, not 8");
    assert_refuses("warpglass run k.ptx" SCALE "u64=0 i32:3 f32=1 u64=0", 1, "scale");
    assert_refuses("echo wrong >>k.ptx; warpglass run k.ptx --grid 1", 2, "line 14");
}

START_TEST(repeats_on_a_card_print_once) {
    use_fake_card();
    ASSERT_RUNS("warpglass compare k.ptx --json c.json" SCALE "f32:3 u8:12,print f32=1 u64=0");
    ck_assert_str_eq(command_output, "0 0 0 0 0 0 0 0 0 0 0 0\n");
    ck_assert(json_is_true(json_at("c.json", "kernels.0.same_code")));
    ck_assert_int_eq(json_integer_value(json_at("c.json", "reference.kernels.0.placed_blocks")), 1);
}

/* The window's stand-in prints what it was given. */
START_TEST(the_window_is_told_how_to_measure_the_same_launch) {
    install_bare_copy();
    scratch_write("bin/warpglass-window", "#!/bin/sh\necho \"$@\" | sed 's/--measure-word /+/g'\n");
    ASSERT_RUNS("chmod +x bin/* && warpglass view k.ptx --page warp" SCALE
                "f32:3 i32:3 f32=1 u64=0");
    ASSERT_PRINTED("--page warp +k.ptx +--entry +scale +--grid +1 +-- +i8=-128 +f32:3 +i32:3 ");
}

void add_tests(TCase *tests) {
    if (!has_toolkit()) {
        return;
    }
    tcase_add_checked_fixture(tests, set_up, NULL);
    tcase_add_test(tests, arguments_reach_the_kernel_and_buffers_come_back);
    tcase_add_test(tests, a_launch_that_does_not_fit_the_kernel_is_refused);
    tcase_add_test(tests, repeats_on_a_card_print_once);
    tcase_add_test(tests, the_window_is_told_how_to_measure_the_same_launch);
}
