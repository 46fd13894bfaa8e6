/* What random kernels are made of. In a rule, $ and a letter stand for one of that letter's rules:
 *
 *   u, w, f, d, h  an expression: uint32_t, uint64_t, float, double, __half2
 *   U, W, F, D, H  a variable of those types
 *   c  a condition         k  a number that the whole block shares    n  a constant
 *   r  a rounding mode     s  a statement                             b  a few statements
 *   x  a statement that may end its loop's turn, and in which lanes do not meet      y  a few of
 * those t  a statement in which the lanes of the mask m meet                             z  a few
 * of those a  a statement that the whole block reaches together
 *
 * The rules that end the recursion come first in each list, and `leaves` counts them. */
#ifndef WG_TESTS_ISA_RANDOM_GRAMMAR_H
#define WG_TESTS_ISA_RANDOM_GRAMMAR_H

#include <stdint.h>

typedef struct {
    char letter;
    uint32_t leaves, count;
    const char *const *rules;
} Symbol;

/* NULL if no rule has that letter. */
const Symbol *find_symbol(char letter);

#endif
