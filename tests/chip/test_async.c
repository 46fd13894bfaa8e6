/* When asynchronous copies land, how warps wait at mbarriers, and what is said when that fails. */
#include "tests/support/assembly.h"
#include "tests/support/suite.h"

#define FIGURES                                                                                \
    "sm.warp_start_interval=0 l1.latency=33 shared.latency=21 l2.latency=250 l2.partitions=1 " \
    "lsu.subcore_interval=1 mbarrier.arrive_latency=31 mbarrier.check_latency=41 "             \
    "mbarrier.wake_latency=57 mbarrier.suspension=3000 lsu.device_fence=500 fence.round=400 "  \
    "fence.window=20 lsu.system_fence=1000 cluster.remote_latency=180 cluster.barrier_latency=60"

/* R8 is the thread's own word of shared memory, and the mbarrier lies behind those words. */
#define OWN_WORD PROLOGUE "LEA R8, R0, 0x400, 0x2 | s9\n"
#define COPY(offset) "LDGSTS.E [R8+" offset "], [R4.64+" offset "]\n"
#define COMMIT "LDGDEPBAR | w0\n"
#define WAIT(left) "DEPBAR.LE SB0, " left "\n"
#define INIT(count)                                                                         \
    "UMOV UR4, " count "\nUIADD3 UR4, -UR4, 0x100000, URZ\nUSHF.L.U32 UR5, UR4, 0xb, URZ\n" \
    "USHF.L.U32 UR4, UR4, 0x1, URZ\nSYNCS.EXCH.64 URZ, [0x1000], UR4 | w1\nNOP | m1\n"
#define ARRIVE "SYNCS.ARRIVE.TRANS64.A1T0 R10, [0x1000], RZ | w1\n"
#define TRY_WAIT "SYNCS.PHASECHK.TRANS64.TRYWAIT P0, [0x1000], RZ | w2\n"
#define AWAIT ".wait:\n" TRY_WAIT "@!P0 BRA `(.wait) | m2\n"
#define RETURN_WORD(offset) "LDS R9, [R8+" offset "] | w3\n" RETURN("R9")

static const struct {
    const char *code;
    uint32_t cycles;
} costs[] = {
    {OWN_WORD TIMED(COPY("0x0") COMMIT WAIT("0x0")), 1 + 250 + 1},
    {OWN_WORD COPY("0x0") COMMIT WAIT("0x0") TIMED(COPY("0x0") COMMIT WAIT("0x0")),
     1 + 33 + 21 + 1},
    {OWN_WORD TIMED(COPY("0x0") COMMIT WAIT("0x1")), 3},
    {OWN_WORD TIMED(COPY("0x0") COMMIT COMMIT WAIT("0x1")), 1 + 250 + 1},
    {OWN_WORD TIMED(COPY("0x0") WAIT("0x0")), 2},
    {OWN_WORD INIT("0x20") TIMED(ARRIVE), 31},
    {OWN_WORD INIT("0x20") ARRIVE "NOP | m1\n" TIMED(TRY_WAIT), 41},
    {OWN_WORD INIT("0x20") TIMED(TRY_WAIT), 41 + 3000 + 1},
    {OWN_WORD INIT("0x20") TIMED(TRY_WAIT "NOP | s15\n" ARRIVE), 16 + 57},
    {OWN_WORD TIMED("MEMBAR.SC.SYS\n"), 1000},
};

START_TEST(a_wait_takes_what_the_machine_says) {
    static Kernel kernel = {.settings = FIGURES};
    kernel.code = costs[_i].code;
    must_run(&kernel);
    ck_assert_uint_eq(kernel.data[0], costs[_i].cycles);
}

static const struct {
    const char *code;
    uint32_t word; /* of the data that lane 0 reads from shared memory; 0 if it is stale */
} reads[] = {
    {OWN_WORD COPY("0x80") COMMIT WAIT("0x0") RETURN_WORD("0x80"), 32},
    {OWN_WORD COPY("0x80") COMMIT RETURN_WORD("0x80"), 0},
    {OWN_WORD COPY("0x80") COMMIT "BAR.SYNC 0x0\n" RETURN_WORD("0x80"), 0},
    {OWN_WORD COPY("0x80") COMMIT WAIT("0x1") RETURN_WORD("0x80"), 0},
    {OWN_WORD COPY("0x80") COMMIT COPY("0x100") COMMIT WAIT("0x1") RETURN_WORD("0x80"), 32},
    {OWN_WORD INIT("0x20")
         COPY("0x80") "ARRIVES.LDGSTSBAR.64.ARVCNT [0x1000]\n" AWAIT RETURN_WORD("0x80"),
     32},
    {OWN_WORD INIT("0x20") COPY("0x80") ARRIVE AWAIT RETURN_WORD("0x80"), 0},
};

START_TEST(a_kernel_that_skips_its_wait_reads_stale_data) {
    static Kernel kernel = {.settings = FIGURES};
    kernel.code = reads[_i / 2].code;
    kernel.options.functional = _i % 2;
    for (uint32_t i = 0; i < DATA_WORDS; i++) {
        kernel.data[i] = i;
    }
    must_run(&kernel);
    ck_assert_uint_eq(kernel.data[0], reads[_i / 2].word);
}

START_TEST(copies_count_as_loads_and_for_their_time_in_flight) {
    static Kernel kernel = {.settings = FIGURES, .code = OWN_WORD COPY("0x0") "EXIT\n"};
    const uint64_t *counts = must_run(&kernel)->counters.counts;
    ck_assert_uint_eq(counts[WG_COUNTER_LOAD_REQUESTS], 1);
    ck_assert_uint_eq(counts[WG_COUNTER_LOAD_SECTORS], 4);
    ck_assert_uint_eq(counts[WG_COUNTER_L2_READ_SECTORS], 4);
    ck_assert_uint_eq(counts[WG_COUNTER_ASYNC_COPY_BYTES], 128);
    ck_assert_uint_eq(counts[WG_COUNTER_COPY_BYTE_CYCLES], 128 * (1 + 250));
}

/* 32 lanes copy 512 bytes in a row. */
START_TEST(a_copy_past_l1_fetches_a_sector_twice_if_its_halves_part) {
#define WIDE_COPY(form, offset)                                                         \
    PROLOGUE "LEA R8, R0, 0x400, 0x4\nIMAD.WIDE R4, R0, 0x10, R2\n" form " [R8+" offset \
             "], [R4.64]\nEXIT\n"
    static const struct {
        const char *code;
        uint32_t sectors;
    } cases[] = {{WIDE_COPY("LDGSTS.E.BYPASS.128", "0x20"), 16},
                 {WIDE_COPY("LDGSTS.E.BYPASS.128", "0x10"), 32},
                 {WIDE_COPY("LDGSTS.E.128", "0x10"), 16}};
    static Kernel kernel;
    kernel.code = cases[_i].code;
    const uint64_t *counts = must_run(&kernel)->counters.counts;
    ck_assert_uint_eq(counts[WG_COUNTER_L2_READ_SECTORS], cases[_i].sectors);
    ck_assert_uint_eq(counts[WG_COUNTER_LOAD_SECTORS], 16);
}

/* Each warp has 100 groups of a copy each on their way, far more than the agenda holds. */
START_TEST(an_sm_takes_any_number_of_copies) {
    static Kernel kernel = {.threads = 512,
                            .code = OWN_WORD
                            "MOV R9, 0x64\n.more:\nLDGSTS.E [R8], [R4.64+0x1000]\n" COMMIT
                            "IADD3 R9, R9, -0x1, RZ\nISETP.NE.AND P0, PT, R9, RZ, PT\n"
                            "@P0 BRA `(.more)\n" WAIT("0x0") RETURN_WORD("0x0")};
    kernel.options.functional = _i;
    kernel.data[1024 + 511] = 77;
    const WgKernelRecord *record = must_run(&kernel);
    ck_assert_uint_eq(record->counters.counts[WG_COUNTER_ASYNC_COPY_BYTES], 100 * 512 * 4);
    ck_assert_uint_eq(kernel.data[511], 77);
}

/* Warp 1 sleeps for 1 us and then arrives. Until then warp 0 issues nothing. */
START_TEST(a_suspended_warp_does_not_poll) {
    static Kernel kernel = {
        .settings = FIGURES " chip.clock=2000",
        .threads = 64,
        .code = OWN_WORD INIT(
            "0x20") "BAR.SYNC 0x0\n"
                    "ISETP.GE.AND P1, PT, R0, 0x20, PT\n@P1 NANOSLEEP 0x3e8\n@P1 " ARRIVE
                    "MOV R9, RZ\n.again:\nIADD3 R9, R9, 0x1, RZ\n" TRY_WAIT
                    "@!P0 BRA `(.again) | m2\n" RETURN("R9")};
    const uint64_t *stalls = must_run(&kernel)->counters.stall_cycles;
    ck_assert_uint_eq(kernel.data[0], 1);
    ck_assert_uint_eq(stalls[WG_STALL_SLEEPING], 2000 - 1);
    ck_assert_uint_gt(stalls[WG_STALL_LONG_SCOREBOARD], 2000);
}

/* Lane 0 goes first, and waits for the other lanes of its own warp. */
START_TEST(a_try_wait_leaves_its_warps_other_lanes_free_to_arrive) {
    static Kernel kernel = {.settings = FIGURES,
                            .code = OWN_WORD INIT("0x1f") "ISETP.NE.AND P1, PT, R0, RZ, PT\n" TIMED(
                                "@P1 BRA `(.arrive)\n.again:\n" TRY_WAIT "YIELD\n"
                                "@!P0 BRA `(.again) | m2\n") ".arrive:\n" ARRIVE "EXIT\n"};
    must_run(&kernel);
    ck_assert_uint_gt(kernel.data[0], 2 * 41);
    ck_assert_uint_lt(kernel.data[0], 300);
}

/* Warp 1's fence comes this many cycles after warp 0's. */
START_TEST(a_fence_that_misses_a_round_waits_for_the_next) {
    static const struct {
        const char *code;
        uint32_t cycles;
    } cases[] = {
#define AFTER(delay)                                                                           \
    PROLOGUE "ISETP.GE.AND P1, PT, R0, 0x20, PT\n@P1 NANOSLEEP " delay "\n" TIMED("MEMBAR.SC." \
                                                                                  "GPU\n")
        {AFTER("0xb"), 500 - 10},
        {AFTER("0x65"), 400 + 500 - 100},
        {AFTER("0x1f5"), 500},
    };
    static Kernel kernel = {.settings = FIGURES " chip.clock=1000", .threads = 64};
    kernel.code = cases[_i].code;
    must_run(&kernel);
    ck_assert_uint_eq(kernel.data[0], 500);
    ck_assert_uint_eq(kernel.data[32], cases[_i].cycles);
}

/* R12 is the other block's copy of R8, and R13 its mbarrier. */
#define WITH_OTHER_BLOCK(count)                                                               \
    OWN_WORD                                                                                  \
    "S2R R9, SR_CgaCtaId | w1\nLEA R14, R9, 0x1000, 0x18 | m1\n"                              \
    "LOP3.LUT R9, R9, 0x1, RZ, 0x3c, !PT\nLEA R12, R9, R8, 0x18\nLEA R13, R9, 0x1000, 0x18\n" \
    "MOV R11, 0x100000\nIADD3 R11, R11, -" count ", RZ\nSHF.L.U32 R10, R11, 0x1, RZ\n"        \
    "SHF.L.U32 R11, R11, 0xb, RZ\nSTS.64 [R14], R10\nUCGABAR_ARV\nUCGABAR_WAIT\n"
#define TRY_OWN "SYNCS.PHASECHK.TRANS64.TRYWAIT P0, [R14], RZ | w2\n"

START_TEST(a_remote_arrival_takes_half_a_round_trip) {
    static Kernel kernel = {.settings = FIGURES,
                            .blocks = 2,
                            .cluster = 2,
                            .code = WITH_OTHER_BLOCK("0x20")
                                TIMED("SYNCS.ARRIVE.TRANS64.RED.A1T0 RZ, [R13], RZ\n" TRY_OWN)};
    must_run(&kernel);
    ck_assert_uint_eq(kernel.data[0], 180 / 2 + 57);
}

#define ARRIVE_THERE "SYNCS.ARRIVE.TRANS64.RED.A1T0 RZ, [R13], RZ\n"

/* Each block's warp has ended by the time that the other's arrival comes. The sleep moves that
 * through an epoch. */
START_TEST(a_block_is_recorded_as_lasting_until_an_arrival_on_its_way) {
    static Kernel kernel = {.settings = FIGURES " chip.clock=1000",
                            .blocks = 2,
                            .cluster = 2,
                            .code = WITH_OTHER_BLOCK(
                                "0x20") "LDG.E R20, [R2.64] | w0\nNANOSLEEP R20 | m0\n" ARRIVE_THERE
                                        "EXIT\n"};
    kernel.data[0] = 20 + 10 * (uint32_t)_i;
    const WgKernelRecord *run = must_run(&kernel);
    ck_assert_uint_gt(run->blocks[0].end_ns, run->warps[0].end_ns);
    ck_assert_uint_eq(run->blocks[0].end_ns - run->blocks[0].start_ns + run->blocks[1].end_ns -
                          run->blocks[1].start_ns,
                      run->counters.counts[WG_COUNTER_SM_ACTIVE_CYCLES]);
}

/* Block 1's arrivals fill block 0's agenda, so that its copies land while mail is delivered. They
 * read the lines that the other blocks keep storing to. */
// clang-format off
static const char flooding[] =
    WITH_OTHER_BLOCK("0xfffff")
    "LEA R13, R0, R13, 0x3\nLEA R14, R0, R14, 0x3\nSTS.64 [R14], R10\nUCGABAR_ARV\nUCGABAR_WAIT\n"
    "S2R R20, SR_CTAID.X | w0\nMOV R21, RZ\nMOV R22, RZ\nISETP.EQ.AND P2, PT, R0, 0x0, PT\n"
    "ISETP.EQ.AND P0, PT, R20, 0x0, PT | m0\nISETP.EQ.AND P1, PT, R20, 0x1, PT\n"
    "@P0 BRA `(.copy)\n@P1 BRA `(.flood)\nIMAD.WIDE R4, R20, 0x80, R2\n"
    ".store:\nIADD3 R21, R21, 0x1, RZ | s15\n@P2 STG.E [R4.64], R21 | s15\n"
    "ISETP.LT.AND P0, PT, R21, 0x80, PT | s15\n@P0 BRA `(.store)\nBRA `(.end)\n"
    ".flood:\nIADD3 R21, R21, 0x1, RZ\n" ARRIVE_THERE
    "ISETP.LT.AND P0, PT, R21, 0x100, PT\n@P0 BRA `(.flood)\nBRA `(.end)\n"
    ".copy:\nIMAD.WIDE R4, R0, 0x80, R2\n" COPY("0x0") COMMIT WAIT("0x0")
    "LDS R9, [R8] | w3\nIMAD R22, R22, 0x1f, R9 | m3\nIADD3 R21, R21, 0x1, RZ\n"
    "ISETP.LT.AND P0, PT, R21, 0x14, PT\n@P0 BRA `(.copy)\nSTG.E [R4.64+0x4], R22\n"
    ".end:\nUCGABAR_ARV\nUCGABAR_WAIT\nEXIT\n";
// clang-format on

START_TEST(copies_that_a_full_agenda_hurries_read_the_same_on_any_host_threads) {
    static Kernel kernels[2];
    for (uint32_t i = 0; i < 2; i++) {
        kernels[i] = (Kernel){.blocks = 128,
                              .threads = 128,
                              .cluster = 2,
                              .options.threads = 1 + 5 * i,
                              .code = flooding};
        must_run(&kernels[i]);
    }
    ck_assert_uint_ne(kernels[0].data[127 * 32 + 1], 0);
    ck_assert_mem_eq(kernels[0].data, kernels[1].data, sizeof kernels[0].data);
}

/* Warp 1 looks once, and then sleeps while all SMs' other warps fail over a million checks. */
START_TEST(a_long_wait_is_no_deadlock_while_a_warp_does_something_else) {
#define TEST_WAIT "SYNCS.PHASECHK.TRANS64 P0, [0x1000], RZ | w2\n"
    static Kernel kernel = {
        .blocks = 132,
        .threads = 64,
        .code = OWN_WORD INIT("0x20") "BAR.SYNC 0x0\nISETP.GE.AND P1, PT, R0, 0x20, PT\n"
                                      "@P1 " TEST_WAIT "@P1 NANOSLEEP 0x40000\n@P1 " ARRIVE
                                      ".again:\n" TEST_WAIT "@!P0 BRA `(.again) | m2\nEXIT\n"};
    ck_assert_uint_gt(must_run(&kernel)->counters.counts[WG_COUNTER_WARP_INSTRUCTIONS], 2 << 20);
}

static const struct {
    const char *code, *message;
    uint32_t blocks;
} faults[] = {
    {OWN_WORD INIT("0x50") "BAR.SYNC 0x0\n" ARRIVE AWAIT "EXIT\n",
     "warp 0, k.cu:15 (SYNCS.PHASECHK.TRANS64.TRYWAIT P0, [0x1000], RZ): deadlock: it waits at the "
     "mbarrier at shared offset 3072, whose even phase lacks 16 of 80 arrivals and 0 bytes",
     1},
    {OWN_WORD INIT("0x20") "BAR.SYNC 0x0\nISETP.GE.AND P1, PT, R0, 0x20, PT\n@P1 BAR.SYNC 0x1\n"
                           "MOV R9, 0x4\nSYNCS.ARRIVE.TRANS64 RZ, [0x1000], R9\n" AWAIT "EXIT\n",
     "lacks 0 of 32 arrivals and 128 bytes; nothing will bring them, since every warp waits (132 "
     "at mbarriers, 132 at other barriers)",
     132},
    {OWN_WORD "SYNCS.ARRIVE.TRANS64.A1T0 RZ, [0x1004], RZ\nEXIT\n", "misaligned", 1},
    {OWN_WORD "ARRIVES.LDGSTSBAR.64.ARVCNT [0x1400]\nEXIT\n", "at offset 4096 of 4096 shared", 1},
    {OWN_WORD "LDGSTS.E [R8+0x1000], [R4.64]\nEXIT\n", "lane 0 writes 4 bytes at offset 4096", 1},
    {OWN_WORD "LDGSTS.E [R8], [R4.64+0x4000]\nEXIT\n", "lane 0 reads 4 bytes at offset 16384", 1},
    {OWN_WORD "LDGSTS.E.BYPASS.128 [R8], [R2.64]\nEXIT\n", "misaligned: lane 1 writes 16 bytes", 1},
    {WITH_OTHER_BLOCK("0x1") "MOV R13, R14\nSTAS [R12.64], R0\nUCGABAR_ARV\nUCGABAR_WAIT\nEXIT\n",
     "in the shared memory of the block that it writes to", 2},
};

START_TEST(a_fault_says_who_did_what) {
    static Kernel kernel = {.threads = 64};
    WgError error;
    kernel.code = faults[_i].code;
    kernel.blocks = faults[_i].blocks;
    kernel.cluster = kernel.blocks == 2 ? 2 : 0;
    ASSERT_FAILS(run_kernel(&kernel, &error), WG_FAILED, faults[_i].message);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_wait_takes_what_the_machine_says, 0, WG_COUNT(costs));
    tcase_add_loop_test(tests, a_kernel_that_skips_its_wait_reads_stale_data, 0,
                        2 * WG_COUNT(reads));
    tcase_add_test(tests, copies_count_as_loads_and_for_their_time_in_flight);
    tcase_add_loop_test(tests, a_copy_past_l1_fetches_a_sector_twice_if_its_halves_part, 0, 3);
    tcase_add_loop_test(tests, an_sm_takes_any_number_of_copies, 0, 2);
    tcase_add_test(tests, a_suspended_warp_does_not_poll);
    tcase_add_test(tests, a_try_wait_leaves_its_warps_other_lanes_free_to_arrive);
    tcase_add_loop_test(tests, a_fence_that_misses_a_round_waits_for_the_next, 0, 3);
    tcase_add_loop_test(tests, a_block_is_recorded_as_lasting_until_an_arrival_on_its_way, 0, 6);
    tcase_add_test(tests, copies_that_a_full_agenda_hurries_read_the_same_on_any_host_threads);
    tcase_add_test(tests, a_remote_arrival_takes_half_a_round_trip);
    tcase_add_test(tests, a_long_wait_is_no_deadlock_while_a_warp_does_something_else);
    tcase_add_loop_test(tests, a_fault_says_who_did_what, 0, WG_COUNT(faults));
}
