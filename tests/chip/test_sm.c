/* What instructions cost on an SM, read from its own clock, and what the stalls are charged to. */
#include "sim/chip/lsu.h"
#include "tests/support/assembly.h"
#include "tests/support/machines.h"
#include "tests/support/suite.h"

#include <stdio.h>

#define FIGURES                                                                                  \
    "pipes.int32=1 pipes.imad=3 pipes.fp32=1 pipes.fp64=5 pipes.sfu=9 pipes.uniform=4 "          \
    "pipes.sfu_latency=21 sm.special_latency=17 sm.branch_latency=7 sm.switch_latency=11 "       \
    "sm.barrier_latency=13 sm.barrier_interval=2 sm.warp_start_interval=0 shared.latency=23 "    \
    "lsu.queue=2 lsu.subcore_interval=4 lsu.read_latency=10 lsu.shuffle_latency=26 "             \
    "lsu.block_fence=19 lsu.device_fence=500 constant.latency=28 constant.miss_latency=100 "     \
    "l1.latency=33 l1.lines_per_cycle=4 l2.latency=250 l2.partitions=1 registers.read_window=3 " \
    "sm.search_latency=40 lsu.other_interval=9 lsu.barrier_flush=50 "                            \
    "sm.rejoin_latency=6 sm.uniform_latency=12 constant.interval=3 constant.subcore_miss=80 "    \
    "cluster.barrier_latency=60 cluster.remote_latency=180 cluster.bandwidth=16"

/* R8 holds a shared address, `stride` bytes from its neighbour's. */
#define SHARED(stride) "IMAD R8, R0, " stride ", 0x400 | s9\n"
#define NEXT_RANK                                                                                  \
    "S2R R8, SR_CgaCtaId | w0\nS2R R9, SR_SWINHI | w0\nLOP3.LUT R8, R8, 0x1, RZ, 0x3c, !PT | m0\n" \
    "IMAD R8, R8, 0x1000000, 0x400\nLEA R8, R0, R8, 0x2 | s9\n"
#define CLUSTER_SYNC "UCGABAR_ARV\nUCGABAR_WAIT\n"

static const struct {
    const char *code;
    uint32_t cycles;
    WgStall stall;
} costs[] = {
    {PROLOGUE TIMED("NOP | s7\n"), 7, WG_STALL_WAIT},
    {PROLOGUE TIMED("NOP | y\n"), 2, WG_STALL_WAIT},
    {PROLOGUE TIMED("FADD R8, R9, R10\nFADD R8, R9, R10\n"), 2, WG_STALL_SELECTED},
    {PROLOGUE TIMED("IMAD R8, R9, R10, RZ\nIMAD R8, R9, R10, RZ\n"), 4,
     WG_STALL_MATH_PIPE_THROTTLE},
    {PROLOGUE TIMED("DADD R8, R10, 1\nDADD R8, R10, 1\n"), 6, WG_STALL_MATH_PIPE_THROTTLE},
    {PROLOGUE TIMED("UMOV UR4, 0x1\nUMOV UR4, 0x1\n"), 5, WG_STALL_MATH_PIPE_THROTTLE},
    {PROLOGUE TIMED("MUFU.RCP R8, R9\nMUFU.RCP R8, R9 | w1\n"), 9 + 21, WG_STALL_SHORT_SCOREBOARD},
    {PROLOGUE TIMED("FFMA R8, R10, R12, R14\nFFMA R8, R10, R12, R14\n"), 4,
     WG_STALL_DISPATCH_STALL},
    {PROLOGUE TIMED("IMAD.WIDE R8, R9, 0x4, RZ\nNOP\n"), 2 * 3 - 1 + 1, WG_STALL_DISPATCH_STALL},
    {PROLOGUE TIMED("IMAD.WIDE R8, R9, 0x4, R10\nNOP\n"), 2 * 3 + 1, WG_STALL_DISPATCH_STALL},
    {PROLOGUE TIMED("FFMA R8, R10, R12, R14\nLDG.E R16, [R4.64]\nNOP\n"), 4,
     WG_STALL_DISPATCH_STALL},
    {PROLOGUE TIMED("FFMA R8, R10, R12, R14\nLDG.E R17, [R4.64]\nNOP\n"), 3, WG_STALL_SELECTED},
    {PROLOGUE TIMED("S2R R8, SR_LANEID | w3\n"), 23, WG_STALL_SHORT_SCOREBOARD},
    {PROLOGUE TIMED("S2R R8, SR_CTAID.X | w3\n"), 17, WG_STALL_SHORT_SCOREBOARD},
    {PROLOGUE TIMED("S2UR UR4, SR_CTAID.X | w3\n"), 17 + 12, WG_STALL_SHORT_SCOREBOARD},
    {PROLOGUE TIMED("S2R R8, SR_CTAID.X\nLDC R9, c[0x0][0x214]\nLDC R10, c[0x0][0x214] | w0\n"),
     2 * 3 + 17, WG_STALL_SHORT_SCOREBOARD},
    {PROLOGUE TIMED("BSSY B0, `(.a)\nBSYNC B0 | s5\n.a:\n"), 1 + 5 + 6, WG_STALL_BRANCH_RESOLVING},
    {PROLOGUE TIMED("BRA `(.a) | s5\n.a:\n"), 5 + 7, WG_STALL_BRANCH_RESOLVING},
    {PROLOGUE TIMED("@P0 BRA `(.a) | s5\n.a:\n"), 5, WG_STALL_WAIT},
    {PROLOGUE TIMED("LDC R8, c[0x0][0x214] | w0\n"), 17, WG_STALL_SHORT_SCOREBOARD},
    {PROLOGUE "MOV R8, RZ | s9\n" TIMED("LDC R8, c[0x0][R8+0x214] | w0\n"), 28,
     WG_STALL_SHORT_SCOREBOARD},
    {PROLOGUE TIMED("ULDC UR4, c[0x0][0x0]\nULDC UR4, c[0x0][0xc]\n"), 81, WG_STALL_IMC_MISS},
    {PROLOGUE TIMED("ULDC UR4, c[0x0][0x214]\nNOP\n"), 81, WG_STALL_IMC_MISS},
    {PROLOGUE
     "VIMNMX.U32 R8, R0, 0x1, PT\nIMAD R8, R8, 0x214, RZ | s9\n" TIMED("LDC R8, c[0x0][R8] | w0\n"),
     100 + 28, WG_STALL_SHORT_SCOREBOARD},
    {PROLOGUE TIMED("SHFL.IDX PT, R8, R0, RZ, 0x1f | w0\n"), 26, WG_STALL_SHORT_SCOREBOARD},
    {PROLOGUE SHARED("0x4") TIMED("LDS R9, [R8] | w0\n"), 23, WG_STALL_SHORT_SCOREBOARD},
    {PROLOGUE SHARED("0x20") TIMED("LDS R9, [R8] | w0\n"), 23 + 2 * 7, WG_STALL_SHORT_SCOREBOARD},
    {PROLOGUE SHARED("0x4") TIMED("STS [R8], R0 | r0\n"), 10 + 2 * 4, WG_STALL_SHORT_SCOREBOARD},
    {PROLOGUE SHARED("0x0") TIMED("ATOMS.ADD R9, [R8], R0 | w0\n"), 23 + 2 * 31,
     WG_STALL_SHORT_SCOREBOARD},
    {PROLOGUE SHARED("0x10") TIMED("LDS.128 R12, [R8] | w0\n"), 23 + 3 * 3,
     WG_STALL_SHORT_SCOREBOARD},
    {PROLOGUE SHARED("0x4") TIMED("STS [R8], R0\nLDS R9, [R8] | w0\n"), 2 * 4 + 23,
     WG_STALL_SHORT_SCOREBOARD},
    {PROLOGUE SHARED("0x40") TIMED("STS [R8], R0\nLDS R9, [0x400] | w0\n"), 16 + 23,
     WG_STALL_SHORT_SCOREBOARD},
    {PROLOGUE SHARED("0x20") TIMED("LDS R10, [R8]\nLDS R9, [0x400] | w0\n"), 8 * 4 + 23,
     WG_STALL_SHORT_SCOREBOARD},
    {PROLOGUE TIMED("LDS R9, [0x400]\nLDS R9, [0x400]\nLDS R9, [0x400]\nLDS R9, [0x400]\n"), 5,
     WG_STALL_MIO_THROTTLE},
    {PROLOGUE TIMED("LDG.E R9, [R4.64] | w0\n"), 250, WG_STALL_LONG_SCOREBOARD},
    {PROLOGUE "LDG.E R9, [R4.64] | w0\nNOP | m0\n" TIMED("LDG.E R9, [R4.64] | w0\n"), 33,
     WG_STALL_LONG_SCOREBOARD},
    {PROLOGUE "LDG.E R9, [R4.64] | w0\nNOP | m0\n" TIMED("LDG.E.STRONG.GPU R9, [R4.64] | w0\n"),
     250, WG_STALL_LONG_SCOREBOARD},
    {PROLOGUE TIMED("MEMBAR.SC.CTA\n"), 19, WG_STALL_MEMBAR},
    {PROLOGUE TIMED("MEMBAR.SC.GPU\n"), 500, WG_STALL_MEMBAR},
    {PROLOGUE TIMED("BAR.SYNC 0x0\n"), 2 + 13, WG_STALL_BARRIER},
    {PROLOGUE TIMED("BAR.SYNC 0x0\nFADD R8, R9, R10 | s6\n"), 2 + 13, WG_STALL_BARRIER},
    {PROLOGUE TIMED(CLUSTER_SYNC), 60, WG_STALL_BARRIER},
    {PROLOGUE NEXT_RANK "NOP | s9\n" TIMED("LD.E R10, [R8.64] | w0\n"), 180 + 3 * 32 / 16,
     WG_STALL_LONG_SCOREBOARD},
};

START_TEST(an_instruction_costs_what_the_machine_says) {
    static Kernel kernel = {.settings = FIGURES};
    kernel.code = costs[_i].code;
    kernel.blocks = kernel.cluster = strstr(kernel.code, "SR_CgaCtaId") != NULL ? 2 : 1;
    const WgKernelRecord *record = must_run(&kernel);
    ck_assert_uint_eq(kernel.data[0], costs[_i].cycles);
    ck_assert_uint_gt(record->counters.stall_cycles[costs[_i].stall], 0);
}

START_TEST(a_divergent_branch_pays_for_each_turn_of_the_warp) {
    static Kernel kernel = {.settings = FIGURES,
                            .code = PROLOGUE
                            "ISETP.LT.AND P0, PT, R0, 16, PT\nBSSY B0, `(.a) | s9\n" TIMED(
                                "@P0 BRA `(.a)\nNOP\n.a:\nBSYNC B0\n")};
    must_run(&kernel);
    ck_assert_uint_eq(kernel.data[0], (1 + 7) + 1 + 2 * (1 + 6));
    kernel.code =
        PROLOGUE "ISETP.LT.AND P0, PT, R0, 16, PT | s9\n" TIMED("@P0 BRA `(.a)\nEXIT\n.a:\n");
    must_run(&kernel);
    ck_assert_uint_eq(kernel.data[0], (1 + 7) + (1 + 7 + 11));
}

/* Where only eight lanes enter, they go first, and part again while the others are still to run. */
START_TEST(lanes_that_were_not_the_last_to_be_left_take_a_search) {
    static Kernel kernel;
    char code[1024];
    snprintf(code, sizeof code,
             PROLOGUE
             "ISETP.GE.AND P0, PT, R0, %d, PT\nISETP.GE.AND P1, PT, R0, 2, PT | s9\n" TIMED(
                 "BSSY B0, `(.b)\n@P0 BRA `(.b)\nBSSY B1, `(.a)\n@P1 BRA `(.a)\nNOP\n"
                 ".a:\nBSYNC B1\nNOP\n.b:\nBSYNC B0\n"),
             _i == 0 ? 24 : 8);
    kernel.code = code;
    kernel.settings = FIGURES " sm.search_latency=0";
    must_run(&kernel);
    const uint32_t without = kernel.data[0];
    kernel.settings = FIGURES;
    must_run(&kernel);
    ck_assert_uint_eq(kernel.data[0] - without, _i == 0 ? 0 : 40);
}

START_TEST(a_branch_that_parts_lanes_takes_two_turns_to_issue) {
    static Kernel kernel = {.settings = FIGURES, .threads = 1024};
    char code[256];
    snprintf(code, sizeof code,
             "S2R R0, SR_LANEID | w0\nISETP.GE.AND P0, PT, R0, %d, PT | m0 s9\n"
             "@P0 BRA `(.a)\nNOP\n.a:\nNOP | s15\nEXIT\n",
             _i == 0 ? 32 : 16);
    kernel.code = code;
    ck_assert_int_eq(must_run(&kernel)->counters.stall_cycles[WG_STALL_DISPATCH_STALL] > 0, _i);
}

START_TEST(a_return_looks_its_target_up_as_an_indexed_constant) {
    static Kernel kernel = {.settings = FIGURES};
    kernel.code = PROLOGUE "LEPC R8, `(.a) | s9\n" TIMED("RET.ABS.NODEC R8 0x0\n.a:\n");
    must_run(&kernel);
    ck_assert_uint_eq(kernel.data[0], 1 + 7 + 28);
}

#define APART "sm.block_start_interval=0 sm.warp_start_interval=500 constant.interval=2"

/* The second block's constant load comes just after the first has ended. */
START_TEST(a_blocks_end_keeps_the_address_unit_from_others) {
    static Kernel kernel = {.blocks = 2 * 132};
    uint64_t cycles[2];
    for (uint32_t i = 0; i < 2; i++) {
        kernel.settings = i == 0 ? "sm.warp_upkeep=0 " APART : "sm.warp_upkeep=400 " APART;
        kernel.code = "S2R R0, SR_CTAID.X | w0\nEXIT | m0\n";
        cycles[i] = must_run(&kernel)->counters.stall_cycles[WG_STALL_SHORT_SCOREBOARD];
    }
    ck_assert_uint_eq(cycles[1] - cycles[0], 132 * (25 + 400 * 2 - 500));
}

/* Each SM takes three blocks of two warps, and the last warp to start is the last to end. */
START_TEST(an_sm_starts_one_block_at_a_time) {
    static Kernel kernel = {.code = "EXIT\n", .blocks = 3 * 132, .threads = 64};
    kernel.settings = "sm.block_start_interval=400 sm.warp_start_interval=10";
    const uint64_t cycles = must_run(&kernel)->cycles;
    kernel.settings = "sm.block_start_interval=900 sm.warp_start_interval=10";
    ck_assert_uint_eq(must_run(&kernel)->cycles - cycles, 2 * 500);
}

/* Warps 0 and 4 share a sub-core, and the second comes a cycle later. */
START_TEST(a_sub_core_rejoins_one_warp_at_a_time) {
    static Kernel kernel = {.settings = FIGURES, .code = "BSYNC B0\nEXIT\n", .threads = 160};
    ck_assert_uint_eq(must_run(&kernel)->counters.stall_cycles[WG_STALL_BRANCH_RESOLVING],
                      5 * 6 + 5);
}

/* Lines 0 and 5 share a bank of tags, and 0 and 17 do not. */
START_TEST(l1_looks_up_one_line_a_cycle_in_each_bank_of_tags) {
    static Kernel kernel = {.settings = FIGURES};
    char code[1024];
    snprintf(code, sizeof code,
             PROLOGUE "LOP3.LUT R8, R0, 0x1, RZ, 0xc0, !PT | s9\nIMAD.WIDE R8, R8, %d, R2 | s9\n"
                      "LDG.E R10, [R8.64] | w0\nNOP | m0\n" TIMED("LDG.E R10, [R8.64] | w0\n"),
             (_i == 0 ? 17 : 5) * 128 + 4);
    kernel.code = code;
    must_run(&kernel);
    ck_assert_uint_eq(kernel.data[0], 33 + (uint32_t)_i);
}

START_TEST(warps_share_a_sub_core_by_their_slots_modulo_four) {
    static Kernel kernel = {.settings = FIGURES, .code = "NOP\nNOP\nNOP\nEXIT\n", .threads = 128};
    ck_assert_uint_eq(must_run(&kernel)->counters.stall_cycles[WG_STALL_NOT_SELECTED], 0);
    kernel.threads = 160;
    ck_assert_uint_eq(must_run(&kernel)->counters.stall_cycles[WG_STALL_NOT_SELECTED], 4);
}

START_TEST(a_barrier_waits_for_the_slowest_warp_but_not_for_exited_ones) {
    /* Warp 2 exits, and warp 1 writes late what warp 0 then reads. */
    static Kernel kernel = {
        .threads = 96,
        .code = PROLOGUE "ISETP.GE.AND P0, PT, R0, 64, PT\nISETP.GE.AND P1, PT, R0, 32, PT\n"
                         "@P0 EXIT\n@P1 LDG.E R9, [R2.64+0x1000] | w0\n@P1 STS [0x400], R9 | m0\n"
                         "BAR.SYNC 0x0\nLDS R9, [0x400] | w0\n" RETURN("R9"),
        .data = {[1024] = 77}};
    must_run(&kernel);
    ck_assert(kernel.data[0] == 77 && kernel.data[63] == 77 && kernel.data[64] == 0);
}

START_TEST(a_cluster_barrier_orders_remote_stores_and_forgets_exited_warps) {
    /* The second warp of each block exits without arriving; the first passes its SM's id on. */
    static Kernel kernel = {.blocks = 2,
                            .cluster = 2,
                            .threads = 64,
                            .code = PROLOGUE
                            "ISETP.GE.AND P0, PT, R0, 32, PT\n@P0 EXIT\n" NEXT_RANK
                            "S2R R10, SR_VIRTUALSMID | w0\nST.E [R8.64], R10 | m0\n" CLUSTER_SYNC
                            "S2R R11, SR_CgaCtaId | w0\nIMAD R8, R11, 0x1000000, 0x400 | m0\n"
                            "LDS R10, [R8] | w0\nIMAD.WIDE R4, R11, 0x4, R2\n" RETURN("R10")};
    const WgKernelRecord *record = must_run(&kernel);
    ck_assert_uint_eq(kernel.data[0], record->blocks[1].sm);
    ck_assert_uint_eq(kernel.data[1], record->blocks[0].sm);
    ck_assert_uint_eq(record->counters.counts[WG_COUNTER_REMOTE_SHARED_BYTES], 2 * 128);
}

START_TEST(a_lone_block_s_cluster_barrier_waits_for_its_live_warps) {
    /* The first warp reads what the second stores late; the third exits later still, unarrived. */
    static Kernel kernel = {
        .threads = 96,
        .code =
            PROLOGUE "ISETP.GE.AND P0, PT, R0, 32, PT\nISETP.GE.AND P1, PT, R0, 64, PT\n"
                     "MOV R8, 0x400\nMOV R9, 0x7 | s9\n"
                     "@P0 LDG.E R10, [R4.64] | w0\n@P0 STS [R8], R9 | m0\n"
                     "@P1 LDG.E R10, [R4.64+0x400] | w0\n@P1 EXIT | m0\n" CLUSTER_SYNC CLUSTER_SYNC
                     "LDS R10, [R8] | w0\n" RETURN("R10")};
    kernel.options.functional = _i;
    must_run(&kernel);
    ck_assert_uint_eq(kernel.data[0], 7);
}

START_TEST(a_load_after_a_fence_does_not_overtake_an_atomic_before_it) {
    /* Block 0 writes word 0, then raises word 1. The others look at word 1, then at word 0. */
    static Kernel kernel = {.blocks = 4,
                            .threads = 1,
                            .code = PROLOGUE
                            "S2R R8, SR_CTAID.X | w0\nISETP.NE.AND P0, PT, R8, RZ, PT | m0\n"
                            "MOV R9, 0x1\n@!P0 STG.E [R2.64], R9\n@!P0 REDG.E.OR [R2.64+0x4], R9\n"
                            "@!P0 EXIT\nATOMG.E.OR PT, R10, [R2.64+0x4], RZ | w1\nMEMBAR.SC.GPU\n"
                            "LDG.E R11, [R2.64] | w2\nIMAD.WIDE R4, R8, 0x8, R2\n"
                            "STG.E.64 [R4.64], R10 | m1 m2\nEXIT\n"};
    kernel.options.functional = _i;
    must_run(&kernel);
    for (uint32_t block = 1; block < 4; block++) {
        ck_assert(kernel.data[2 * block] == 1 && kernel.data[2 * block + 1] == 1);
    }
}

/* The shorter loop ends on the host thread's bench, and the longer one outlasts it. */
START_TEST(a_functional_run_counts_every_instruction_of_a_long_loop) {
    static Kernel kernel = {.threads = 1024,
                            .options.functional = true,
                            .code = PROLOGUE "LDG.E R8, [R2.64+0x2000] | w1\nMOV R9, RZ\n.L_x_0:\n"
                                             "IADD3 R9, R9, 0x1, RZ | s6\n"
                                             "ISETP.LT.AND P0, PT, R9, R8, PT | m1 s13\n"
                                             "@P0 BRA `(.L_x_0)\n" RETURN("R9")};
    const uint32_t turns = kernel.data[2048] = _i ? 3000 : 1000;
    ck_assert_uint_eq(must_run(&kernel)->counters.counts[WG_COUNTER_WARP_INSTRUCTIONS],
                      32 * (8 + 3 * turns));
    ck_assert_uint_eq(kernel.data[1023], turns);
}

/* Block 0 sets a flag, and block 1 looks for it 200 times: over several rounds, but too few to
 * outlast the bench. */
START_TEST(a_functional_poll_that_gives_up_sees_a_flag_that_was_set_at_once) {
    static Kernel kernel = {.blocks = 2,
                            .options.functional = true,
                            .code = PROLOGUE "S2R R8, SR_CTAID.X | w0\nMOV R9, 0x1\n"
                                             "ISETP.EQ.AND P0, PT, R8, RZ, PT | m0 s13\n"
                                             "@P0 STG.E [R2.64+0x400], R9\n@P0 EXIT\n.L_x_0:\n"
                                             "LDG.E.STRONG.GPU R10, [R2.64+0x400] | w1\n"
                                             "IADD3 R9, R9, 0x1, RZ | s6\n"
                                             "ISETP.LT.AND P0, PT, R9, 0xc8, PT | m1 s13\n"
                                             "@P0 BRA `(.L_x_0)\n" RETURN("R10")};
    must_run(&kernel);
    ck_assert_uint_eq(kernel.data[0], 1);
}

START_TEST(only_loads_short_of_the_systems_scope_share_a_reply) {
    static const char *const code[] = {PROLOGUE "LDG.E.STRONG.GPU R8, [R2.64] | w0\n" RETURN("R8"),
                                       PROLOGUE "LDG.E.STRONG.SYS R8, [R2.64] | w0\n" RETURN("R8")};
    static Kernel kernel = {.threads = 4 * WG_LANES};
    kernel.code = code[_i];
    ck_assert_uint_eq(must_run(&kernel)->counters.counts[WG_COUNTER_L2_READ_SECTORS],
                      _i == 0 ? 1 : 4);
}

START_TEST(the_network_between_sms_has_a_bandwidth) {
    static Kernel kernel = {
        .blocks = 2,
        .cluster = 2,
        .settings = FIGURES " cluster.bandwidth=0.5 lsu.subcore_interval=1",
        .code = PROLOGUE NEXT_RANK TIMED("LD.E R10, [R8.64] | w0\nLD.E R11, [R8.64] | w0\n")};
    must_run(&kernel);
    /* The later SM's first request waits behind the eight sectors that it sends, and its second
     * answer comes four sectors after the first. Ports are booked from the start of the epoch,
     * which is as long as the barrier's latency. */
    ck_assert_uint_le(kernel.data[0], (8 + 4) * 64 + 180);
    ck_assert_uint_gt(kernel.data[0], (8 + 4) * 64 + 180 - 60);
}

START_TEST(a_full_miss_queue_stalls_global_accesses) {
    static Kernel kernel = {.threads = 128,
                            .code = PROLOGUE "IMAD.WIDE R4, R0, 0x80, R2 | s9\nSTG.E [R4.64], R0\n"
                                             "STG.E [R4.64], R0\nEXIT\n"};
    kernel.settings = "l1.miss_queue=4096 l1.in_flight=8 lsu.queue=1 lsu.common_queue=0 "
                      "crossbar.write_bandwidth=1e5";
    const uint64_t roomy = must_run(&kernel)->counters.stall_cycles[WG_STALL_LG_THROTTLE];
    kernel.settings = "l1.miss_queue=1 l1.in_flight=8 lsu.queue=1 lsu.common_queue=0 "
                      "crossbar.write_bandwidth=1e5";
    ck_assert_uint_gt(must_run(&kernel)->counters.stall_cycles[WG_STALL_LG_THROTTLE], roomy + 100);
    ck_assert_uint_eq(kernel.data[127 * 32], 127);
}

/* Their epochs are short, and only some of those settle requests. */
START_TEST(a_cluster_waits_for_l2_as_long_as_a_lone_block_does) {
#define FAR_LOAD(offset) "LDG.E.STRONG.GPU R9, [R2.64+" offset "] | w1\nNOP | m1 s7\n"
    static Kernel kernel = {.code = PROLOGUE TIMED(FAR_LOAD("0x0") FAR_LOAD("0x80")
                                                       FAR_LOAD("0x100") FAR_LOAD("0x180")),
                            .settings = "l2.latency=270 l2.latency_spread=0 l2.sm_spread=0 "
                                        "l2.partitions=1 l2.merge_count=1 "
                                        "cluster.barrier_latency=50"};
    kernel.blocks = kernel.cluster = 0;
    must_run(&kernel);
    const uint32_t alone = kernel.data[0];
    kernel.blocks = kernel.cluster = 2;
    must_run(&kernel);
    ck_assert_uint_ge(alone, 4 * 270);
    ck_assert_uint_eq(kernel.data[0], alone);
}

START_TEST(a_warp_ends_only_when_its_loads_have_landed) {
    static Kernel kernel = {.settings = FIGURES, .code = PROLOGUE "LDG.E R9, [R4.64] | w0\nEXIT\n"};
    ck_assert_uint_eq(must_run(&kernel)->counters.stall_cycles[WG_STALL_DRAIN], 250 - 2);
}

START_TEST(a_block_takes_the_room_of_another_after_the_refill_latency) {
    static Kernel kernel = {.code = "NOP | s9\nEXIT\n",
                            .blocks = 134,
                            .settings = "chip.clock=1000 sm.max_blocks=1 launch.overhead=700 "
                                        "gigathread.refill_latency=90 gigathread.block_interval=3"};
    const WgKernelRecord *record = must_run(&kernel);
    ck_assert_uint_eq(record->blocks[131].end_ns, 10);
    ck_assert_uint_eq(record->blocks[132].start_ns, 10 + 90);
    ck_assert_uint_eq(record->blocks[133].start_ns, 10 + 90 + 3);
    ck_assert_double_eq(record->duration_ns, 700 + 10 + 133 * 3);
    ck_assert_uint_eq(record->counters.counts[WG_COUNTER_SM_ACTIVE_CYCLES], 134 * 10);
}

START_TEST(an_sm_holds_only_eight_blocks_of_a_launch_with_clusters) {
    static Kernel kernel = {.code = "EXIT\n", .blocks = 2};
    ck_assert_uint_eq(must_run(&kernel)->blocks_per_sm, 32);
    kernel.cluster = 1;
    ck_assert_uint_eq(must_run(&kernel)->blocks_per_sm, 8);
}

/* Byte 1 is stored over a word that the load takes whole, within one epoch. */
START_TEST(l1_does_not_keep_a_sector_for_some_bytes_of_it) {
    static Kernel kernel = {.settings = FIGURES};
    kernel.code = PROLOGUE "STG.E.U8 [R4.64], R0 | s15\nLDG.E.U8 R10, [R4.64] | w0\n" RETURN("R10");
    ck_assert_uint_eq(must_run(&kernel)->counters.counts[WG_COUNTER_L2_READ_SECTORS], 4);
    ck_assert_uint_eq(kernel.data[7], 7);
}

START_TEST(a_load_finds_its_sms_stores_in_l1) {
    static Kernel kernel = {.settings = FIGURES};
    kernel.code = PROLOGUE "MOV R9, 0x11223344 | s5\nSTG.E [R4.64], R9\nSTG.E.U8 [R4.64+0x1], R0\n"
                           "LDG.E R10, [R4.64] | w0\n" RETURN("R10");
    ck_assert_uint_eq(must_run(&kernel)->counters.counts[WG_COUNTER_L2_READ_SECTORS], 0);
    ck_assert_uint_eq(kernel.data[7], 0x11220744);
    kernel.code = PROLOGUE "STG.E [R4.64], R0 | s15\n" TIMED("LDG.E R10, [R4.64] | w0\n");
    must_run(&kernel);
    ck_assert_uint_eq(kernel.data[0], 33);
}

static const struct {
    const char *code;
    uint32_t cycles;
} turns[] = {
    {PROLOGUE TIMED("IMAD.WIDE R8, R0, 0x4, R2\nIMAD R10, R0, 0x4, RZ\n"), 2 * 3 + 1},
    {PROLOGUE TIMED("MUFU.EX2 R8, R0\nFADD R10, R0, R0\n"), 3 + 1},
    {PROLOGUE TIMED("MUFU.EX2 R8, R0\nLDS R9, [0x400] | w0\n"), 9 + 23},
    {PROLOGUE "MOV R8, RZ | s9\n" TIMED("LDC R8, c[0x0][R8+0x214]\nLDS R9, [0x400] | w0\n"),
     9 + 23},
    {PROLOGUE TIMED("@!PT MUFU.EX2 R8, R0 | w0\n"), 21},
    {PROLOGUE TIMED("@!PT LDC R8, c[0x0][0x214] | w0\n"), 17},
    /* Only the first release has an access to put its mark behind. */
    {PROLOGUE TIMED("LDS R9, [0x400]\nBAR.SYNC 0x0\nBAR.SYNC 0x0\nLDS R9, [0x400] | w0\n"),
     1 + 50 + 23},
    {PROLOGUE TIMED("S2R R8, SR_CTAID.X\nBAR.SYNC 0x0\n"), 3 + 2 + 13},
    {PROLOGUE TIMED("@!PT LDS R8, [R0] | w0\n"), 23},
    {PROLOGUE "LOP3.LUT R9, R0, 0x3, RZ, 0xc0, !PT | s9\n" TIMED("MATCH.ANY R8, R9 | w0\n"),
     3 * 5 + 26},
};

START_TEST(some_instructions_take_more_turns_than_their_work_suggests) {
    static Kernel kernel = {.settings = FIGURES " pipes.sfu_dispatch=3 lsu.reduce_interval=5"};
    kernel.code = turns[_i].code;
    must_run(&kernel);
    ck_assert_uint_eq(kernel.data[0], turns[_i].cycles);
}

/* Lanes 16 apart meet at a bank, on words of their own. An H100 takes these passes. */
START_TEST(a_shared_try_serves_one_lane_at_each_bank_and_a_swap_serves_all) {
    static const char *const codes[] = {
        PROLOGUE SHARED("0x8") "STS [R8], RZ\nATOMS.CAST.SPIN R9, [R8], RZ, R0 | w0\n" RETURN("R9"),
        PROLOGUE SHARED("0x8") "STS [R8], RZ\nMOV R10, 0x1 | s9\nATOMS.CAS R9, [R8], RZ, R10\nLDS "
                               "R9, [R8] | w0\n" RETURN("R9")};
    static Kernel kernel;
    kernel.code = codes[_i / 2];
    kernel.options.functional = _i % 2 != 0;
    const uint64_t *counts = must_run(&kernel)->counters.counts;
    for (uint32_t lane = 0; lane < WG_LANES; lane++) {
        ck_assert_uint_eq(kernel.data[lane], lane < 16 || _i >= 2);
    }
    if (!kernel.options.functional) {
        ck_assert_uint_eq(counts[WG_COUNTER_SHARED_WAVEFRONTS], _i == 0 ? 2 + 2 : 2 + 4 + 2);
        ck_assert_uint_eq(counts[WG_COUNTER_SHARED_CONFLICTS], _i == 0 ? 1 : 3);
    }
}

START_TEST(special_functions_leave_a_later_load_only_a_queues_worth_to_wait) {
    WgLsu lsu = {.machine = h100_with("lsu.queue=2 lsu.subcore_interval=2 lsu.other_interval=4")};
    for (uint64_t now = 0; now <= 1000; now++) {
        wg_lsu_send_other(&lsu, 0, now);
    }
    ck_assert_uint_eq(wg_lsu_enqueue(&lsu, 0, (WgLsuWork){.passes = 1}, 1000).left,
                      1000 + 2 * WG_MOST_REGISTERS_SENT * 2);
}

START_TEST(fp64_has_a_reuse_cache_of_its_own) {
    static Kernel kernel = {.code = "DADD R8, R10.reuse, 1\nFADD R6, R12.reuse, 1\n"
                                    "DADD R8, R10, 1\nFADD R6, R12, 1\nEXIT\n"};
    ck_assert_uint_eq(must_run(&kernel)->counters.counts[WG_COUNTER_REUSE_HITS], 2 + 1);
}

START_TEST(only_the_first_block_finds_its_code_at_hand) {
    static Kernel kernel = {.code = "NOP\nEXIT\n", .blocks = 3, .settings = "fetch.l2_latency=700"};
    ck_assert_uint_eq(must_run(&kernel)->counters.stall_cycles[WG_STALL_NO_INSTRUCTION], 2 * 700);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, l1_does_not_keep_a_sector_for_some_bytes_of_it);
    tcase_add_test(tests, a_load_finds_its_sms_stores_in_l1);
    tcase_add_loop_test(tests, some_instructions_take_more_turns_than_their_work_suggests, 0,
                        WG_COUNT(turns));
    tcase_add_loop_test(tests, a_shared_try_serves_one_lane_at_each_bank_and_a_swap_serves_all, 0,
                        4);
    tcase_add_test(tests, special_functions_leave_a_later_load_only_a_queues_worth_to_wait);
    tcase_add_test(tests, fp64_has_a_reuse_cache_of_its_own);
    tcase_add_test(tests, only_the_first_block_finds_its_code_at_hand);
    tcase_add_test(tests, an_sm_holds_only_eight_blocks_of_a_launch_with_clusters);
    tcase_add_loop_test(tests, an_instruction_costs_what_the_machine_says, 0, WG_COUNT(costs));
    tcase_add_loop_test(tests, lanes_that_were_not_the_last_to_be_left_take_a_search, 0, 2);
    tcase_add_loop_test(tests, a_branch_that_parts_lanes_takes_two_turns_to_issue, 0, 2);
    tcase_add_test(tests, a_divergent_branch_pays_for_each_turn_of_the_warp);
    tcase_add_test(tests, warps_share_a_sub_core_by_their_slots_modulo_four);
    tcase_add_test(tests, a_barrier_waits_for_the_slowest_warp_but_not_for_exited_ones);
    tcase_add_test(tests, a_cluster_barrier_orders_remote_stores_and_forgets_exited_warps);
    tcase_add_loop_test(tests, a_lone_block_s_cluster_barrier_waits_for_its_live_warps, 0, 2);
    tcase_add_loop_test(tests, a_load_after_a_fence_does_not_overtake_an_atomic_before_it, 0, 2);
    tcase_add_loop_test(tests, a_functional_run_counts_every_instruction_of_a_long_loop, 0, 2);
    tcase_add_test(tests, a_functional_poll_that_gives_up_sees_a_flag_that_was_set_at_once);
    tcase_add_loop_test(tests, only_loads_short_of_the_systems_scope_share_a_reply, 0, 2);
    tcase_add_test(tests, the_network_between_sms_has_a_bandwidth);
    tcase_add_test(tests, a_return_looks_its_target_up_as_an_indexed_constant);
    tcase_add_test(tests, a_blocks_end_keeps_the_address_unit_from_others);
    tcase_add_loop_test(tests, l1_looks_up_one_line_a_cycle_in_each_bank_of_tags, 0, 2);
    tcase_add_test(tests, an_sm_starts_one_block_at_a_time);
    tcase_add_test(tests, a_sub_core_rejoins_one_warp_at_a_time);
    tcase_add_test(tests, a_full_miss_queue_stalls_global_accesses);
    tcase_add_test(tests, a_cluster_waits_for_l2_as_long_as_a_lone_block_does);
    tcase_add_test(tests, a_warp_ends_only_when_its_loads_have_landed);
    tcase_add_test(tests, a_block_takes_the_room_of_another_after_the_refill_latency);
}
