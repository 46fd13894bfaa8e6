/* The operands of conformance cases: every pair of 32 edge values, then seeded random ones that
 * lean towards ties, cancellation, overflow and underflow. Each comes from a pool:
 *
 *   i  32-bit integers    l  64-bit integers    n  shift counts and bit positions
 *   f  fp32               d  fp64               r  fp32 angles within a turn
 *   h  pairs of fp16      b  pairs of bf16 */
#ifndef WG_TESTS_ISA_OPERANDS_H
#define WG_TESTS_ISA_OPERANDS_H

#include <stdint.h>

#define OPERAND_POOLS "ilnfdrhb"

typedef struct {
    uint64_t words[3];
} Operands;

Operands operands_at(const char pools[3], uint32_t index);

#endif
