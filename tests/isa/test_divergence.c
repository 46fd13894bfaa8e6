/* Lanes that part and meet again. */
#include "tests/support/assembly.h"
#include "tests/support/suite.h"

#include <stdio.h>

/* Lanes below a threshold branch. Each side notes its turn, by way of a uniform register. */
static void run_if_else(Kernel *kernel, uint32_t threshold) {
    static char code[1024];
    snprintf(code, sizeof code,
             PROLOGUE "ISETP.LT.AND P0, PT, R0, %u, PT\nBSSY B0, `(.join)\n@P0 BRA `(.taken)\n"
                      "UIADD3 UR4, UR4, 0x1, URZ\nMOV R8, UR4\nBRA `(.join)\n"
                      ".taken:\nUIADD3 UR4, UR4, 0x1, URZ\nMOV R8, UR4\n"
                      ".join:\nBSYNC B0\n" RETURN("R8"),
             threshold);
    kernel->code = code;
    must_run(kernel);
}

START_TEST(the_smaller_group_runs_first_and_fall_through_wins_a_tie) {
    static Kernel kernel;
    run_if_else(&kernel, 15);
    ck_assert(kernel.data[0] == 1 && kernel.data[31] == 2);
    run_if_else(&kernel, 16);
    ck_assert(kernel.data[0] == 2 && kernel.data[31] == 1);
    run_if_else(&kernel, 17);
    ck_assert(kernel.data[0] == 2 && kernel.data[31] == 1);
}

START_TEST(a_warp_issues_both_sides_and_then_runs_as_one) {
    static Kernel kernel;
    const uint64_t before = 7, taken = 3, fallen = 4, after = 2;
    run_if_else(&kernel, 8);
    const uint64_t *counts = kernel.record.kernels->counters.counts;
    ck_assert_uint_eq(counts[WG_COUNTER_WARP_INSTRUCTIONS], before + taken + fallen + after);
    ck_assert_uint_eq(counts[WG_COUNTER_THREAD_INSTRUCTIONS],
                      32 * (before + after) + 8 * taken + 24 * fallen);
    ck_assert_uint_eq(counts[WG_COUNTER_DIVERGENT_BRANCHES], 1);
    run_if_else(&kernel, 0);
    counts = kernel.record.kernels->counters.counts;
    ck_assert_uint_eq(counts[WG_COUNTER_WARP_INSTRUCTIONS], before + fallen + after);
    ck_assert_uint_eq(counts[WG_COUNTER_DIVERGENT_BRANCHES], 0);
}

/* Lanes leave a loop as they pass each of these bounds, and an H200 runs that many BSYNCs. */
static const struct {
    uint32_t bounds[4], turns, bsyncs;
} leavers[] = {{{31, 32, 32, 32}, 2, 2},
               {{24, 30, 32, 32}, 3, 3},
               {{2, 8, 32, 32}, 3, 3},
               {{20, 28, 31, 32}, 4, 3},
               {{17, 25, 29, 31}, 5, 3}};

START_TEST(the_lanes_that_a_branch_left_last_go_on_alone_and_earlier_ones_together) {
    static Kernel kernel;
    static char code[1024];
    const uint32_t *bounds = leavers[_i].bounds, turns = leavers[_i].turns;
#define LEAVE "ISETP.LT.AND P0, PT, R0, %u, PT\n@P0 BRA `(.join)\n"
    snprintf(code, sizeof code,
             PROLOGUE "BSSY B0, `(.join)\n" LEAVE LEAVE LEAVE LEAVE
                      "ISETP.LT.AND P0, PT, R0, 32, PT\n@P0 BRA `(.join)\n"
                      ".join:\nBSYNC B0\n" RETURN("R0"),
             bounds[0], bounds[1], bounds[2], bounds[3]);
#undef LEAVE
    kernel.code = code;
    must_run(&kernel);
    const uint64_t before = 5, after = 2;
    ck_assert_uint_eq(kernel.record.kernels->counters.counts[WG_COUNTER_WARP_INSTRUCTIONS],
                      before + 2 * turns + leavers[_i].bsyncs + after);
}

/* Each program ends by noting which lanes are together. */
#define SPLIT(threshold, label) "ISETP.LT.AND P0, PT, R0, " threshold ", PT\n@P0 BRA `(" label ")\n"
#define BALLOT "VOTE.ANY R8, PT, PT\n" RETURN("R8")

static const struct {
    const char *code;
    uint32_t with_first, with_last;
} meetings[] = {
    /* Exited lanes are not waited for. */
    {PROLOGUE "BSSY B0, `(.a)\n" SPLIT("4", ".a") "ISETP.GT.AND P1, PT, R0, 7, PT\n@P1 EXIT\n"
                                                  ".a:\nBSYNC B0\n" BALLOT,
     0xff, 0},
    /* Nor are lanes that break out. */
    {PROLOGUE
     "BSSY B0, `(.a)\n" SPLIT("4", ".a") "BREAK B0\nBRA `(.b)\n.a:\nBSYNC B0\n.b:\n" BALLOT,
     0xf, 0xfffffff0},
    /* WARPSYNC joins the lanes of its mask, and no others. */
    {PROLOGUE SPLIT("2", ".a") SPLIT("8", ".a") "BRA `(.b)\n.a:\nWARPSYNC 0xff\n.b:\n" BALLOT, 0xff,
     0xffffff00},
    /* BRA.DIV branches only while the warp is apart. */
    {PROLOGUE "BRA.DIV ~URZ, `(.b)\n" SPLIT("4", ".a") "NOP\n.a:\nBRA.DIV ~URZ, `(.c)\n.b:\nEXIT\n"
                                                       ".c:\nWARPSYNC.ALL\n" BALLOT,
     0xffffffff, 0xffffffff},
    /* A second group opens B2, and closes it, while the first still has it open. */
    {PROLOGUE "ISETP.GT.AND P1, PT, R0, 29, PT\n" SPLIT(
         "24", ".a") "NOP\n.a:\nBSSY B2, `(.b)\n"
                     "@P1 BRA `(.b)\nNOP\n.b:\nBSYNC B2\n" BALLOT,
     0x00ffffff, 0xff000000},
    /* The same, but part of the first group merges with the second on the way. */
    {PROLOGUE "ISETP.GT.AND P1, PT, R0, 29, PT\nISETP.GT.AND P2, PT, R0, 23, !P1\n"
              "ISETP.GT.AND P3, PT, R0, 30, PT\n" SPLIT(
                  "24", ".a") "NOP\n.a:\nBSSY B2, `(.b)\n@P2 BRA `(.c)\n@P3 BRA `(.b)\n@P1 BRA "
                              "`(.b)\nYIELD\n.c:\nNOP\n.b:\nBSYNC B2\n" BALLOT,
     0xffffffff, 0xffffffff},
    /* An EXIT may need a condition as well as its guard. */
    {PROLOGUE
     "ISETP.GT.AND P0, PT, R0, 3, PT\nISETP.LT.AND P1, PT, R0, 8, PT\n@P0 EXIT P1\n" BALLOT,
     0xffffff0f, 0xffffff0f},
};

START_TEST(lanes_meet_whom_they_should) {
    static Kernel kernel;
    kernel.code = meetings[_i].code;
    must_run(&kernel);
    ck_assert_uint_eq(kernel.data[0], meetings[_i].with_first);
    ck_assert_uint_eq(kernel.data[31], meetings[_i].with_last);
}

START_TEST(a_partial_warp_runs_only_its_threads) {
    static Kernel kernel = {.code = PROLOGUE BALLOT, .threads = 37};
    must_run(&kernel);
    ck_assert(kernel.data[0] == 0xffffffff && kernel.data[36] == 0x1f && kernel.data[37] == 0);
}

/* Tutorials put __syncthreads() under a condition, and nvcc makes it a guard. */
START_TEST(a_guarded_barrier_holds_the_whole_warp) {
    static Kernel kernel = {.code =
                                PROLOGUE "ISETP.LT.AND P0, PT, R0, 8, PT\n@P0 BAR.SYNC 0x0\n"
                                         "UIADD3 UR4, UR4, 0x1, URZ\nMOV R8, UR4\n" RETURN("R8")};
    must_run(&kernel);
    ck_assert(kernel.data[0] == 1 && kernel.data[31] == 1);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_guarded_barrier_holds_the_whole_warp);
    tcase_add_test(tests, the_smaller_group_runs_first_and_fall_through_wins_a_tie);
    tcase_add_loop_test(tests,
                        the_lanes_that_a_branch_left_last_go_on_alone_and_earlier_ones_together, 0,
                        WG_COUNT(leavers));
    tcase_add_test(tests, a_warp_issues_both_sides_and_then_runs_as_one);
    tcase_add_loop_test(tests, lanes_meet_whom_they_should, 0, WG_COUNT(meetings));
    tcase_add_test(tests, a_partial_warp_runs_only_its_threads);
}
