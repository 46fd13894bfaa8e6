/* The host's vectors take quick forms and shortcuts, and the portable path takes neither. Random
 * programs must not tell them apart, by bytes, counters, cycles or faults. */
#include "sim/isa/opcodes.h"
#include "tests/support/assembly.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <string.h>

enum { CODE_BYTES = 1 << 13, PROGRAMS = 24 };

static uint64_t seed;
static char code[CODE_BYTES];

#define ADD(...) WG_APPEND(code, __VA_ARGS__)
#define PICK(...) \
    pick((const char *const[]){__VA_ARGS__}, WG_COUNT(((const char *[]){__VA_ARGS__})))

static uint32_t below(uint32_t bound) {
    return (uint32_t)(wg_random(&seed) % bound);
}

static const char *pick(const char *const *choices, size_t count) {
    return choices[below((uint32_t)count)];
}

typedef struct {
    WgStatus status;
    WgError error;
    uint64_t cycles;
    WgCounters counters;
    uint32_t data[DATA_WORDS];
} Outcome;

static void run_with(Kernel kernel, Outcome *outcome) {
    static const uint32_t odd[] = {0, 1, 31, 32, UINT32_MAX, 0x80000000, 0x7f800000, 0x7fc00001};
    uint64_t own = 1;
    for (size_t i = 0; i < DATA_WORDS; i++) {
        const uint64_t random = wg_random(&own);
        kernel.data[i] = random >> 63 != 0 ? (uint32_t)random : odd[random % WG_COUNT(odd)];
    }
    *outcome = (Outcome){0};
    outcome->status = run_kernel(&kernel, &outcome->error);
    if (outcome->status == WG_OK) {
        outcome->cycles = kernel.record.kernels[0].cycles;
        outcome->counters = kernel.record.kernels[0].counters;
        memcpy(outcome->data, kernel.data, sizeof outcome->data);
    }
}

static WgStatus assert_alike(const char *settings, bool is_functional) {
    static Outcome portable, quick;
    Kernel kernel = {.code = code, .settings = settings, .threads = 80, .shared_bytes = 2000};
    kernel.options = (WgModelOptions){.functional = is_functional, .vectors = WG_HOST_PORTABLE};
    run_with(kernel, &portable);
    for (uint32_t vectors = 1; vectors <= wg_host_vectors(); vectors++) {
        kernel.options.vectors = WG_HOST_PORTABLE + vectors;
        run_with(kernel, &quick);
        ck_assert_str_eq(quick.error.message, portable.error.message);
        ck_assert_uint_eq(quick.cycles, portable.cycles);
        ck_assert_mem_eq(&quick.counters, &portable.counters, sizeof quick.counters);
        ck_assert_msg(memcmp(quick.data, portable.data, sizeof quick.data) == 0, "%.3000s", code);
    }
    ck_assert_msg(portable.status != WG_BAD_INPUT, "%s", portable.error.message);
    return portable.status;
}

/* R8 to R15 and UR4 get data, and P0 to P2 different sets of lanes. */
static void begin_program(uint64_t number) {
    seed = number;
    code[0] = '\0';
    ADD(PROLOGUE "S2R R1, SR_LANEID | w0\n");
    for (uint32_t i = 0; i < 8; i++) {
        ADD("LDG.E R%u, [R4.64+0x%x] | w0\n", 8 + i, 512 * i);
    }
    ADD("R2UR UR4, R9 | m0\nISETP.LT.AND P0, PT, R1, 0x10, PT\nISETP.GE.AND P1, PT, R8, RZ, PT\n"
        "ISETP.EQ.AND P2, PT, R1, 0x5, PT\nMOV R7, RZ\n");
}

/* Folds all of those into R7. */
static void fold_results(void) {
    ADD("P2R R6, PR, RZ, 0x7f | m1\nIMAD R7, R7, 0x21, R6\n");
    for (uint32_t i = 0; i < 8; i++) {
        ADD("IMAD R7, R7, 0x21, R%u\n", 8 + i);
    }
}

static void add_arithmetic(void) {
    /* D, P, A, B, S and C stand for a destination, a predicate, two kinds of source, a sign and a
     * count. */
    const char *form = PICK(
        "IADD3 D, SA, SB, SA", "IADD3 D, P, P, A, B, A", "IADD3.X D, A, ~A, A, P, !P",
        "IMAD D, A, B, SA", "IMAD.X D, A, B, ~A, P", "IMAD.WIDE R12, A, B, R14", "VIADD D, SA, B",
        "IMAD.WIDE.U32 R14, A, B, R14", "IMAD.HI.U32 D, A, B, R12", "LEA D, SA, B, C",
        "LEA D, P, A, B, C", "LEA.HI.X D, A, B, A, C, P", "LEA.HI.X.SX32 D, A, B, C, P",
        "SHF.L.U32 D, A, C, A", "SHF.R.S32.HI D, A, C, A", "SHF.R.U32.HI D, A, C, A",
        "SHF.L.U64.HI D, A, B, A", "SHF.R.S64 D, A, B, A", "SHF.R.W.U32 D, A, B, A",
        "SHF.R.S32.HI D, A, B, A", "SHF.L.W.U32.HI D, A, B, A", "LOP3.LUT P, D, A, B, A, 0xb4, !P",
        "SEL D, A, B, P", "MOV D, B", "ISETP.LE.AND P, PT, A, B, P",
        "ISETP.GE.U32.AND P, PT, A, B, PT", "ISETP.NE.AND P, PT, A, B, PT",
        "ISETP.GT.U32.OR P, P, A, B, P", "FADD D, SA, |A|", "ISETP.LT.AND.EX P, PT, A, B, PT, P",
        "FMUL D, A, SA", "FFMA D, SA, A, SA", "FSEL D, A, A, P", "FSETP.GEU.AND P, PT, |A|, SA, PT",
        "ULEA UR4, UR4, UR4, C", "USHF.R.U32.HI UR4, URZ, C, UR4");
    const size_t name = strcspn(form, " ");
    ADD("%s%.*s", form[0] == 'U' ? "" : PICK("", "", "@P0 ", "@!P1 "), (int)name, form);
    for (const char *at = form + name; *at != '\0'; at++) {
        if (*at == 'D' || *at == 'A' || (*at == 'B' && below(2) == 0)) {
            ADD("R%u", 8 + below(8));
        } else if (*at == 'P' && at[1] != 'T') {
            ADD("P%u", 1 + below(4));
        } else if (*at == 'C') {
            ADD("0x%x", below(32));
        } else {
            ADD("%s", *at == 'S'   ? PICK("", "-")
                      : *at == 'B' ? PICK("UR4", "0x20", "0x3f", "0x7ffffff9")
                                   : (const char[]){*at, '\0'});
        }
    }
    ADD("\n");
}

START_TEST(arithmetic_is_alike_in_every_form) {
    begin_program((uint64_t)_i);
    for (uint32_t i = 0; i < 48; i++) {
        add_arithmetic();
        if (i % 3 == 2) {
            fold_results();
        }
    }
    ADD(RETURN("R7"));
    ck_assert_int_eq(assert_alike(_i % 4 == 0 ? "registers.banks=4" : NULL, _i % 2), WG_OK);
}

/* One whose lanes may stray is near the end of its memory, or misaligned. */
static void add_access(bool may_stray) {
    static const int32_t strides[] = {0, 1, 1, 1, 2, 3, -1, 8};
    const bool is_shared = below(2) == 0, stores = below(3) == 0;
    const uint32_t shift = below(2) * (1 + below(2)), bytes = 4U << shift;
    const int32_t stride = strides[below((uint32_t)WG_COUNT(strides) - (is_shared && shift > 0))];
    const uint32_t end = is_shared ? 2000 : DATA_WORDS * 4,
                   span = 32 * bytes * (uint32_t)abs(stride);
    const uint32_t start = may_stray ? end - span - bytes * 2 + below(16) * 4
                                     : below(4) * WG_SECTOR_BYTES + below(2) * bytes;
    const char *size = shift == 0 ? "" : shift == 1 ? ".64" : ".128";
    const char *guard = PICK("", "", "", "@P0 ", "@!P0 ", "@P1 ", "@P2 ");
    ADD("LOP3.LUT R6, R1, %s, RZ, 0xc0, !PT\n",
        PICK("0x1f", "0x1f", "0x1f", "0xf", "0x10", "0x1e"));
    ADD("IMAD R6, R6, %s0x%x, 0x%x\n", stride < 0 ? "-" : "", bytes * (uint32_t)abs(stride),
        start + (stride < 0 ? span : 0));
    ADD("IMAD.WIDE R16, R6, 0x1, R2\n");
    const char *address = is_shared ? "[R6+0x400]" : "[R16.64]";
    if (stores) {
        ADD("%s%s%s %s, R12 | m1\n", guard, is_shared ? "STS" : "STG.E", size, address);
    } else {
        ADD("%s%s%s R%u, %s | w1\n", guard, is_shared ? "LDS" : "LDG.E", size, 8 + 4 * below(2),
            address);
        fold_results();
    }
}

START_TEST(accesses_are_alike_in_every_pattern) {
    begin_program((uint64_t)_i);
    for (uint32_t i = 0; i < 24; i++) {
        add_access(false);
    }
    ADD("BAR.SYNC 0x0\nSTG.E [R4.64+0x3000], R7\nEXIT\n");
    ck_assert_int_eq(assert_alike(_i % 4 == 0 ? "shared.banks=16" : NULL, _i % 2), WG_OK);
}

START_TEST(accesses_near_the_end_fault_alike) {
    uint32_t faults = 0;
    for (uint32_t i = 0; i < 8; i++) {
        begin_program((uint64_t)_i * 8 + i);
        add_access(true);
        ADD(RETURN("R7"));
        faults += assert_alike(NULL, i % 2) != WG_OK;
    }
    ck_assert_uint_gt(faults, 0);
}

/* An atomic's answer comes after the round in which the warp started. R20 was never written. */
START_TEST(a_warp_that_outlasts_its_first_round_keeps_its_registers_and_its_answers) {
    Kernel kernel = {.code = PROLOGUE "S2R R8, SR_CTAID.X | w0\nIMAD R9, R8, 0x3, R0 | m0\n"
                                      "IMAD.WIDE R6, R8, 0x4, R2\nMOV R10, 0x1\n"
                                      "ATOMG.E.ADD.STRONG.GPU PT, R11, [R6.64+0x2000], R10 | w1\n"
                                      "IADD3 R9, R9, R11, R20 | m1\nSTG.E [R6.64], R9\nEXIT\n",
                     .blocks = 1000,
                     .threads = 1,
                     .options = {.functional = true, .threads = (uint32_t)_i}};
    for (uint32_t block = 0; block < kernel.blocks; block++) {
        kernel.data[0x800 + block] = 7 * block;
    }
    must_run(&kernel);
    for (uint32_t block = 0; block < kernel.blocks; block++) {
        ck_assert_uint_eq(kernel.data[block], 10 * block);
    }
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, arithmetic_is_alike_in_every_form, 0, PROGRAMS);
    tcase_add_loop_test(tests, accesses_are_alike_in_every_pattern, 0, PROGRAMS);
    tcase_add_loop_test(tests, accesses_near_the_end_fault_alike, 0, 8);
    tcase_add_loop_test(
        tests, a_warp_that_outlasts_its_first_round_keeps_its_registers_and_its_answers, 1, 3);
}
