/* D = A x B + C with the tensor cores' own arithmetic, for every type but fp64.
 *
 * A floating-point result is one fused sum of exact products and C. All are aligned to the largest
 * exponent among them and cut off a fixed number of bits below it; the sum is exact, and is then
 * cut to fp32 or rounded to fp16. docs/tensor-cores.md has the details. */
#ifndef WG_ISA_MATRIX_PRODUCT_H
#define WG_ISA_MATRIX_PRODUCT_H

#include "sim/isa/warp.h"

enum { WG_MOST_DEPTH_TILES = 4 };

/* One warp's rows of the product. Each pointer is to tiles, in the order of their registers. */
typedef struct {
    const uint32_t *a, *metadata;
    const uint32_t *c; /* NULL for zeros */
    WgRow *d;
} WgProductShare;

typedef struct {
    const WgInstruction *instruction;
    const uint32_t *b; /* band after band */
    uint32_t warp_count;
    WgProductShare shares[WG_GROUP_WARPS];
    _Atomic uint32_t *next_band; /* of B, where several threads work on it at once; else NULL */
} WgProduct;

/* The tiles of a source that is in registers, or zeros for RZ. */
const uint32_t *wg_matrix_registers(const WgWarp *warp, const WgOperand *operand);

/* A warp's share, as far as its registers hold it. */
WgProductShare wg_product_share(const WgWarp *warp, const WgInstruction *in);

/* Whether a product's bands of B can be worked on in any order, and begun at any time. */
bool wg_product_divides(const WgInstruction *in);

void wg_multiply(const WgProduct *product);

#endif
