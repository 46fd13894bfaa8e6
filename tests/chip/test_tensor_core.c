/* What matrix instructions cost, what they count, and how they fail. */
#include "sim/chip/lsu.h"
#include "sim/isa/matrix_decode.h"
#include "sim/isa/matrix_product.h"
#include "sim/isa/opcodes.h"
#include "tests/support/assembly.h"
#include "tests/support/machines.h"
#include "tests/support/suite.h"

#include <stdio.h>

#define FIGURES                                                                               \
    "tensor.fp16=1024 tensor.fp32=512 tensor.int8=4096 tensor.fp64=64 tensor.gap=3 "          \
    "tensor.rows=16 tensor.fp64_latency=21 tensor.group_latency=50 tensor.fetch_latency=7 "   \
    "tensor.group_interval=11 tensor.group_queue=2 lsu.subcore_interval=3 shared.latency=23 " \
    "tensor.dispatch=3 registers.read_window=3 sm.warp_start_interval=0"

#define TWICE(line) line "\n" line "\n"
#define ROWS(stride) "IMAD R8, R0, " stride ", 0x400 | s9\n"

/* Both descriptors lead to the start of shared data, with all tiles in one place. */
#define DESCRIPTORS "UMOV UR4, 0x40\nUMOV UR5, 0x0\nUMOV UR6, 0x40\nUMOV UR7, 0x0\nBAR.SYNC 0x0\n"
#define WIDE "HGMMA.64x32x16.F32 R8, R24, gdesc[UR4], R8"
#define WAIT(pending) "WARPGROUP.DEPBAR.LE gsb0, " pending "\n"

/* Of a pair: the first one's arithmetic and gap, then the second one's dispatch. */
static const struct {
    const char *code;
    uint32_t cycles;
} costs[] = {
    {TIMED(TWICE("HMMA.16816.F32 R8, R12, R16, R8")), 16 + 3 + 3},
    {TIMED(TWICE("HMMA.16816.F16 R8, R12, R16, R8")), 8 + 3 + 2},
    {TIMED(TWICE("HMMA.1688.F32.TF32 R8, R12, R16, R8")), 16 + 3 + 3},
    {TIMED(TWICE("HMMA.SP.16832.F16 R8, R12, R16, R8, RZ, 0x0")), 8 + 2 * 3 + 2},
    {TIMED(TWICE("IMMA.16832.S8.U8 R8, R12.ROW, R16.COL, R8")), 4 + 3 + 3},
    {TIMED(TWICE("IMMA.8816.S8.U8 R8, R12.ROW, R16.COL, R8")), 2 + 3 + 2},
    {TIMED(TWICE("DMMA.8x8x4 R8, R12, R16, R8")), 32 + 3},
    {TIMED("DMMA.16x8x4 R8, R16, R20, R8 | w0\n"), 32 + 21},
    {TIMED("HMMA.16816.F32 R8, R12, R16, R8\n"), 3},
    {TIMED("HMMA.16816.F32 R8, R12, R16, R8\nFFMA R20, R22, R24, R26\n"), (10 + 4) / 2 + 1},
    {ROWS("0x10") TIMED("LDSM.16.M88 R12, [R8] | w0\n"), 23},
    {ROWS("0x10") TIMED("LDSM.16.MT88.4 R12, [R8] | w0\n"), 23 + 3 * 3},
    {ROWS("0x40") TIMED("LDSM.16.M88.2 R12, [R8] | w0\n"), 23 + 7 * 3},
    {ROWS("0x10") TIMED("STSM.16.M88.4 [R8], R12\nLDSM.16.M88 R12, [R8] | w0\n"), 5 * 3 + 23},
};

static const struct {
    const char *code;
    uint32_t cycles;
} group_costs[] = {
    {TIMED(WIDE ", gsb0\n" WAIT("0x1")), 2},
    {TIMED(WIDE ", gsb0\n" WAIT("0x0")), 64 + 50},
    {TIMED("HGMMA.64x32x16.F32 R8, gdesc[UR4], R8, gsb0\n" WAIT("0x0")), 64 + 50 + 7},
    {TIMED(WIDE "\n" WIDE ", gsb0\n" WAIT("0x0")), 2 * 64 + 50},
    {TIMED(TWICE(WIDE)), 64 + 50}, /* the queue is full */
    {TIMED(WIDE ", gsb0\nHGMMA.64x8x16.F16 RZ, gdesc[URZ], RZ, !UPT, gsb0\n" WAIT("0x1")), 64 + 50},
    {TIMED(TWICE("IGMMA.64x8x32.S8.S8 R8, R24, gdesc[UR4], R8, gsb0") WAIT("0x0")), 11 + 4 + 50},
    {TIMED(TWICE("IGMMA.64x8x32.S8.S8 R8, gdesc[UR4], R8, gsb0") WAIT("0x0")), 18 + 4 + 50 + 7},
    {TIMED("IGMMA.64x32x32.S8.S8 R8, R24, gdesc[UR4], R8\n" TWICE("FADD R28, RZ, 1")), 1 + 2 * 4},
    {TIMED(WIDE "\nHMMA.16816.F16 R26, R12, R16, R26\n"), 64},
};

static const WgKernelRecord *run_timed(Kernel *kernel, const char *opening, const char *code) {
    static char text[1024];
    snprintf(text, sizeof text, PROLOGUE "%s%s", opening, code);
    kernel->code = text;
    kernel->settings = FIGURES;
    return must_run(kernel);
}

START_TEST(an_instruction_of_one_warp_costs_what_the_machine_says) {
    static Kernel kernel;
    run_timed(&kernel, "", costs[_i].code);
    ck_assert_uint_eq(kernel.data[0], costs[_i].cycles);
}

START_TEST(a_wgmma_costs_what_the_machine_says) {
    static Kernel kernel = {.threads = 128};
    run_timed(&kernel, DESCRIPTORS, group_costs[_i].code);
    ck_assert_uint_eq(kernel.data[0], group_costs[_i].cycles);
}

START_TEST(other_accesses_get_the_passes_that_a_wgmma_leaves) {
    WgLsu lsu = {.machine = h100_with(FIGURES)};
    wg_lsu_yield(&lsu, 75, 0, 100);
    ck_assert_uint_eq(wg_lsu_enqueue(&lsu, 0, (WgLsuWork){.passes = 10}, 0).last_pass, 40 - 1);
    ck_assert_uint_eq(wg_lsu_enqueue(&lsu, 1, (WgLsuWork){.passes = 10}, 0).last_pass, 80 - 1);
    ck_assert_uint_eq(wg_lsu_enqueue(&lsu, 2, (WgLsuWork){.passes = 10}, 200).last_pass, 210 - 1);
}

START_TEST(matrix_instructions_lower_the_clock) {
    static Kernel kernel = {.settings = "chip.clock=1000 tensor.slowdown=20"};
    kernel.code =
        _i == 0 ? "HMMA.16816.F32 R8, R12, R16, R8\nEXIT\n" : "DMMA.8x8x4 R8, R12, R16, R8\nEXIT\n";
    const WgKernelRecord *record = must_run(&kernel);
    ck_assert_double_eq_tol(record->duration_ns, (double)record->cycles * (_i == 0 ? 1.25 : 1),
                            1e-6);
    ck_assert_uint_eq(wg_kernel_clock_mhz(&kernel.record, record), _i == 0 ? 800 : 1000);
}

/* D is R32 to R63. A thread that joins in late must still find A and C as they were. */
static const struct {
    uint8_t a, c;
    bool divides;
} overlaps[] = {{28, 32, true},  {64, 32, true},  {28, 64, true}, {29, 32, false},
                {63, 32, false}, {28, 40, false}, {0, 8, false}};

START_TEST(threads_share_a_product_only_if_its_result_spares_its_sources) {
    WgInstruction in = {
        .opcode = WG_OP_HGMMA,
        .matrix = {.m = 64, .n = 64, .k = 16, .types = {WG_TYPE_F16, WG_TYPE_F16, WG_TYPE_F32}},
        .destination = {.kind = WG_REGISTER, .index = 32}};
    in.sources[WG_MATRIX_A] = (WgOperand){.kind = WG_REGISTER, .index = overlaps[_i].a};
    in.sources[WG_MATRIX_C] = (WgOperand){.kind = WG_REGISTER, .index = overlaps[_i].c};
    ck_assert_int_eq(wg_product_divides(&in), overlaps[_i].divides);
}

START_TEST(work_is_counted_once) {
    static Kernel kernel = {.threads = 128};
    const WgCounters *counters = &run_timed(&kernel, DESCRIPTORS,
                                            "HGMMA.64x32x16.F32 R8, gdesc[UR4], R8, gsb0\n" WAIT(
                                                "0x0") "HMMA.16816.F16 R8, R12, R16, R8\nEXIT\n")
                                      ->counters;
    ck_assert_uint_eq(counters->counts[WG_COUNTER_TENSOR_INSTRUCTIONS], 4 + 4);
    ck_assert_uint_eq(counters->counts[WG_COUNTER_TENSOR_OPERATIONS],
                      2 * (64 * 32 * 16 + 4 * 16 * 8 * 16));
    ck_assert_uint_eq(counters->counts[WG_COUNTER_TENSOR_CYCLES], 4 * (64 + 8 + 3));
    ck_assert_uint_eq(counters->counts[WG_COUNTER_SHARED_WAVEFRONTS], 16 + 8);
    ck_assert_uint_gt(counters->stall_cycles[WG_STALL_BARRIER], 4 * 64);
    uint64_t charged = 0;
    for (uint32_t stall = 0; stall < WG_STALL_COUNT; stall++) {
        charged += counters->stall_cycles[stall];
    }
    ck_assert_uint_eq(charged, counters->counts[WG_COUNTER_WARP_CYCLES]);
}

/* The last warp comes late, and the first clears the ones in shared memory after its own wait. */
START_TEST(one_warps_wait_frees_the_operands_of_all_four) {
    static Kernel kernel = {.threads = 128};
    kernel.options.functional = _i == 1;
    run_timed(&kernel,
              "MOV R9, 0x3c003c00\nLEA R28, R0, 0x400, 0x2 | s9\nSTS [R28], R9\n" DESCRIPTORS,
              "ISETP.GE.AND P0, PT, R0, 96, PT\n@P0 NANOSLEEP 0x1000\n"
              "HGMMA.64x8x16.F32 R8, gdesc[UR4], RZ, !UPT, gsb0\n" WAIT(
                  "0x0") "STS [R28], RZ\n" RETURN("R8"));
    ck_assert_uint_eq(kernel.data[0], 0x41800000);
    ck_assert_uint_eq(kernel.data[127], 0x41800000);
}

static const struct {
    const char *code, *words;
    uint32_t threads;
    WgCause cause;
} faults[] = {
    {ROWS("0x8") "LDSM.16.M88 R12, [R8]\n", "misaligned: lane 1 reads 16 bytes", 32,
     WG_CAUSE_MISALIGNED},
    {ROWS("0x100") "STSM.16.M88.4 [R8], R12\n", "lane 16 writes 16 bytes at offset 4096", 32,
     WG_CAUSE_ILLEGAL_ADDRESS},
    {DESCRIPTORS "UMOV UR7, 0x80\n" WIDE "\n", "a matrix descriptor leads to offset 4096 of 4096",
     128, WG_CAUSE_ILLEGAL_ADDRESS},
    {DESCRIPTORS WIDE "\n", "rest of its warpgroup", 96, WG_CAUSE_TIMEOUT},
    {DESCRIPTORS "ISETP.GE.AND P0, PT, R0, 96, PT\n@P0 EXIT\n" WIDE "\n", "rest of its warpgroup",
     128, WG_CAUSE_TIMEOUT},
    {"HMMA.884.F32.F32.STEP0 R8, R12.ROW, R14.COL, R8\n", "modifier .STEP0 of HMMA", 32,
     WG_CAUSE_UNSUPPORTED},
    {"HMMA.16832.F32 R8, R12, R16, R8\n", "shape 16x8x32 of HMMA", 32, WG_CAUSE_UNSUPPORTED},
    {"HMMA.16816 R8, R12, R16, R8\n", "shape 16x8x16 of HMMA", 32, WG_CAUSE_UNSUPPORTED},
    {"HGMMA.64x12x16.F32 R8, gdesc[UR4], R8\n", "shape 64x12x16 of HGMMA", 32,
     WG_CAUSE_UNSUPPORTED},
    {"HGMMA.64x8x16.F32 R8, gdesc[UR4].flip, R8\n", "operand gdesc[UR4].flip", 32,
     WG_CAUSE_UNSUPPORTED},
    {"HGMMA.64x256x16.F32 R8, gdesc[UR4], R8\n", "R135 is past", 32, WG_CAUSE_UNSUPPORTED},
    {"HMMA.SP.16816.F32 R8, R12, R16, R8\n", "an operand is missing", 32, WG_CAUSE_UNSUPPORTED},
    {"WARPGROUP.DEPBAR.LE\n", "must have one", 32, WG_CAUSE_UNSUPPORTED},
};

START_TEST(a_mistake_is_named) {
    static Kernel kernel;
    char text[1024];
    WgError error;
    snprintf(text, sizeof text, PROLOGUE "%sEXIT\n", faults[_i].code);
    kernel.code = text;
    kernel.threads = faults[_i].threads;
    ASSERT_FAILS(run_kernel(&kernel, &error),
                 faults[_i].cause == WG_CAUSE_UNSUPPORTED ? WG_BAD_INPUT : WG_FAILED,
                 faults[_i].words);
    ck_assert_int_eq(error.cause, faults[_i].cause);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, an_instruction_of_one_warp_costs_what_the_machine_says, 0,
                        WG_COUNT(costs));
    tcase_add_loop_test(tests, a_wgmma_costs_what_the_machine_says, 0, WG_COUNT(group_costs));
    tcase_add_test(tests, other_accesses_get_the_passes_that_a_wgmma_leaves);
    tcase_add_loop_test(tests, matrix_instructions_lower_the_clock, 0, 2);
    tcase_add_loop_test(tests, threads_share_a_product_only_if_its_result_spares_its_sources, 0,
                        WG_COUNT(overlaps));
    tcase_add_test(tests, work_is_counted_once);
    tcase_add_loop_test(tests, one_warps_wait_frees_the_operands_of_all_four, 0, 2);
    tcase_add_loop_test(tests, a_mistake_is_named, 0, WG_COUNT(faults));
}
