/* Writes random CUDA kernels that have one right answer: no race, no undefined behaviour, no
 * approximate instruction, and nothing that shows a NaN's bits.
 *
 * The kernel of seed N is named kN. It takes the address of RANDOM_VALUES 64-bit results, and two
 * 32-bit numbers. */
#ifndef WG_TESTS_ISA_RANDOM_KERNEL_H
#define WG_TESTS_ISA_RANDOM_KERNEL_H

#include <stdint.h>
#include <stdio.h>

enum {
    RANDOM_BLOCKS = 2,
    RANDOM_THREADS = 96,
    RANDOM_RESULTS = 8, /* of each thread */
    RANDOM_VALUES = RANDOM_BLOCKS * RANDOM_THREADS * RANDOM_RESULTS,
};

void write_random_opening(FILE *out);
void write_random_kernel(FILE *out, uint32_t seed);

#endif
