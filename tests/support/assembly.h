/* Hand-written machine code for tests.
 *
 * Each line is a label, or an instruction and then, after '|', its control bits: sN stall, y yield,
 * wN and rN write and read scoreboard, mN wait for scoreboard N. The default is a stall of 1. The
 * kernel is called "k", takes the address of its data, and line N counts as k.cu:N. */
#ifndef WG_TESTS_ASSEMBLY_H
#define WG_TESTS_ASSEMBLY_H

#include "sim/chip/model.h"

enum { DATA_WORDS = 4096 };

/* Puts the data's address in R2:R3, this thread's index in R0, and the address of its own word of
 * the data in R4:R5. It takes 4 lines, and leaves no scoreboard set. */
#define PROLOGUE                           \
    "S2R R0, SR_TID.X | w0\n"              \
    "LDC.64 R2, c[0x0][0x210] | w0\n"      \
    "IMAD.WIDE R4, R0, 0x4, R2 | m0 s15\n" \
    "NOP | s15\n"

/* Stores `result` in the thread's word, and exits. */
#define RETURN(result) "STG.E [R4.64], " result " | m0 m1 m2 m3 m4 m5\nEXIT\n"

/* Returns the cycles from the issue of the first line of `code` to that of whatever follows it,
 * which waits for every scoreboard. */
#define TIMED(code)                                                                     \
    "CS2R.32 R30, SR_CLOCKLO\n" code "CS2R.32 R31, SR_CLOCKLO | m0 m1 m2 m3 m4 m5 s8\n" \
    "IADD3 R31, R31, -R30, -0x1 | s8\n" RETURN("R31")

/* Zeroed fields mean one block of one warp with 4 KiB of shared memory, on the shipped H100. */
typedef struct {
    const char *code;
    const char *settings; /* of the machine */
    uint32_t blocks, threads, cluster, shared_bytes;
    WgModelOptions options;

    uint32_t data[DATA_WORDS]; /* copied in, and back out */
    WgRecord record;           /* with its capture; lasts until the next run of any kernel */
} Kernel;

/* Lasts until the next call. */
const char *assemble(const char *code);

WgStatus run_kernel(Kernel *kernel, WgError *error);

/* Asserts that it runs, and returns its record. */
const WgKernelRecord *must_run(Kernel *kernel);

#endif
