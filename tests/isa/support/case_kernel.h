/* Writes the kernel that runs a group of cases on the same operands.
 *
 * Kernel number N is named kN. Its parameters are: the address of each thread's Operands, where its
 * first case's results go, the bytes from there to the next case's, and one set of Operands. A
 * uniform kernel takes that set, so that the compiler may use the uniform datapath, and expects
 * zeros at the address. */
#ifndef WG_TESTS_ISA_CASE_KERNEL_H
#define WG_TESTS_ISA_CASE_KERNEL_H

#include "tests/isa/support/cases.h"

#include <stdio.h>

typedef struct {
    const Case *cases;
    size_t count;
    uint32_t number;
    bool is_uniform;
} CaseKernel;

void write_ptx_opening(FILE *out, const char *architecture);
void write_ptx_kernel(FILE *out, CaseKernel kernel);

void write_cuda_opening(FILE *out);
void write_cuda_kernel(FILE *out, CaseKernel kernel);

#endif
