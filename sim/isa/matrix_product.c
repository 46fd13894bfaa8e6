#include "sim/isa/matrix_product.h"

#include "sim/isa/matrix_decode.h"
#include "sim/isa/matrix_sum.h"

#include <stdatomic.h>

enum {
    MOST_LEFT_TERMS = 512,
    MOST_SOURCE_WORDS = 16,
    FRACTION_BITS = 25,
    QGMMA_FRACTION_BITS = 13
};

static const uint32_t zeros[MOST_SOURCE_WORDS * WG_LANES];

const uint32_t *wg_matrix_registers(const WgWarp *warp, const WgOperand *operand) {
    return operand->kind == WG_REGISTER ? warp->registers[operand->index] : zeros;
}

WgProductShare wg_product_share(const WgWarp *warp, const WgInstruction *in) {
    const WgOperand *c = &in->sources[WG_MATRIX_C];
    const bool adds_c = c->kind == WG_REGISTER && wg_condition(warp, in->conditions[0]) != 0;
    return (WgProductShare){.a = wg_matrix_registers(warp, &in->sources[WG_MATRIX_A]),
                            .metadata = wg_matrix_registers(warp, &in->sources[WG_MATRIX_METADATA]),
                            .c = adds_c ? wg_matrix_registers(warp, c) : NULL,
                            .d = &warp->registers[in->destination.index]};
}

/* The places of a stored row's values: a nibble for each two, which names two of four. The lanes
 * of the row, as many as it takes from the selected one on, hold them for both bands. */
static uint32_t sparse_places(const WgInstruction *in, const uint32_t *row_metadata, uint32_t band,
                              uint32_t tile) {
    const uint32_t stored = wg_matrix_stored_tiles(&in->matrix);
    const uint32_t selected = in->sources[WG_MATRIX_SELECTOR].value * stored;
    return wg_type_bits(in->matrix.types[WG_MATRIX_A]) >= 16
               ? row_metadata[(selected + tile) % WG_ROW_LANES] >> 16 * band
               : row_metadata[(2 * (selected + tile) + band) % WG_ROW_LANES];
}

/* Spreads a stored tile over two dense ones. A tf32 value moves as two halves, and 4-bit values in
 * pairs. */
static void densify(const WgInstruction *in, const uint32_t *stored, const uint32_t *metadata,
                    uint32_t band, uint32_t tile, uint32_t dense[2 * WG_LANES]) {
    const size_t unit = wg_type_bits(in->matrix.types[WG_MATRIX_A]) >= 16 ? 2 : 1;
    memset(dense, 0, 2 * sizeof(WgRow));
    for (size_t lane = 0; lane < WG_LANES; lane += WG_ROW_LANES) {
        const uint32_t places = sparse_places(in, metadata + lane, band, tile);
        for (size_t i = 0; i < WG_TILE_ROW_BYTES / unit; i++) {
            const size_t byte = (i / 2 * 4 + (places >> 2 * i & 3)) * unit;
            uint32_t *row = &dense[byte / WG_TILE_ROW_BYTES * WG_LANES + lane];
            memcpy((uint8_t *)row + byte % WG_TILE_ROW_BYTES,
                   (const uint8_t *)&stored[lane] + i * unit, unit);
        }
    }
}

/* A sparse band is made dense twice: once of all ones, which shows where its holes are. */
static void unpack_sparse_band(const WgInstruction *in, const WgProductShare *share, uint32_t band,
                               WgUnpacked *values) {
    const WgType type = in->matrix.types[WG_MATRIX_A];
    const uint32_t tiles = wg_matrix_depth_tiles(&in->matrix);
    uint32_t dense[2][WG_MOST_DEPTH_TILES * WG_LANES];
    WgRow ones;
    memset(ones, 0xff, sizeof ones);
    for (uint32_t tile = 0; 2 * tile < tiles; tile++) {
        const size_t first = (size_t)2 * tile * WG_LANES;
        densify(in, &share->a[first + (size_t)band * WG_LANES], share->metadata, band, tile,
                &dense[0][first]);
        densify(in, ones, share->metadata, band, tile, &dense[1][first]);
    }
    WgUnpacked present;
    wg_unpack(type, in->sources[WG_MATRIX_A].negate, dense[0], tiles, 1, values);
    wg_unpack(type, false, dense[1], tiles, 1, &present);
    for (uint32_t row = 0; row < values->count; row++) {
        WG_EACH_LANE {
            if (present.rows[row].values[lane] == 0) {
                values->exponents[row][lane] = WG_ABSENT_EXPONENT;
            }
        }
    }
}

WG_INLINE void spread_band(const WgInstruction *in, const WgProductShare *share, uint32_t band,
                           WgTerm *terms) {
    const WgMatrixForm *form = &in->matrix;
    WgUnpacked values;
    if ((form->flags & WG_MATRIX_SPARSE) != 0) {
        unpack_sparse_band(in, share, band, &values);
    } else {
        wg_unpack(form->types[WG_MATRIX_A], in->sources[WG_MATRIX_A].negate,
                  &share->a[(size_t)band * WG_LANES], wg_matrix_depth_tiles(form),
                  wg_matrix_bands(form), &values);
    }
    wg_spread_rows(&values, terms);
}

WG_INLINE void add_integers(const WgInstruction *in, const WgDot *dot, const WgFloats *addends,
                            WgFloats *restrict out) {
    WgFloats sums;
    wg_exact_dots(dot, &sums);
    const uint32_t saturates = wg_ones_if(wg_flag(in, WG_FLAG_SATURATE));
    WG_EACH_LANE {
        const uint32_t a = (uint32_t)(int32_t)sums.values[lane], b = addends->bits[lane];
        const uint32_t overflows = wg_ones_if(((a ^ (a + b)) & (b ^ (a + b))) >> 31);
        out->bits[lane] = wg_blend(saturates & overflows, INT32_MAX + (a >> 31), a + b);
    }
}

/* Result `index` of each lane, in the order of fp32 registers. Two fp16 values share a register. */
WG_INLINE void accumulate(const WgInstruction *in, const WgDot *dot, const WgProductShare *share,
                          size_t index) {
    const bool is_half = dot->result == WG_TYPE_F16;
    const size_t word = is_half ? index / 2 : index;
    const uint32_t shift = 16 * (index % 2);
    const uint32_t *c = share->c != NULL ? &share->c[word * WG_LANES] : zeros;
    WgFloats addends, out;
    memcpy(&addends, c, sizeof addends);
    if (is_half) {
        WG_EACH_LANE {
            addends.bits[lane] = wg_widen_half(addends.bits[lane] >> shift);
        }
    }
    if (dot->result == WG_TYPE_S32) {
        add_integers(in, dot, &addends, &out);
    } else {
        wg_fused_dots(dot, &addends, &out);
    }
    if (is_half) {
        const uint32_t *other = shift == 0 ? c : share->d[word]; /* since D may be C */
        WG_EACH_LANE {
            out.bits[lane] = wg_blend(0xffffU << shift, out.bits[lane] << shift, other[lane]);
        }
    }
    memcpy(share->d[word], &out, sizeof out);
}

WG_INLINE size_t take_band(const WgProduct *product, size_t following) {
    return product->next_band != NULL
               ? atomic_fetch_add_explicit(product->next_band, 1, memory_order_relaxed)
               : following;
}

WG_INLINE void multiply(const WgProduct *product) {
    const WgInstruction *in = product->instruction;
    const WgMatrixForm *form = &in->matrix;
    const WgType type = form->types[WG_MATRIX_B];
    const uint32_t bands = wg_matrix_bands(form), depth = wg_matrix_depth_tiles(form);
    WgTerm left[MOST_LEFT_TERMS], right[WG_MOST_TERMS];
    WgDot dot = {.right = right,
                 .count = WG_MAX(form->k, WG_TERM_STEP),
                 .fraction_bits = in->opcode == WG_OP_QGMMA ? QGMMA_FRACTION_BITS : FRACTION_BITS,
                 .result = form->types[WG_MATRIX_C]};
    for (size_t warp = 0; warp < product->warp_count; warp++) {
        for (uint32_t band = 0; band < bands; band++) {
            spread_band(in, &product->shares[warp], band, &left[(warp * bands + band) * dot.count]);
        }
    }
    for (size_t column = take_band(product, 0); column < form->n / WG_TILE_ROWS;
         column = take_band(product, column + 1)) {
        WgUnpacked values;
        wg_unpack(type, in->sources[WG_MATRIX_B].negate, &product->b[column * depth * WG_LANES],
                  depth, 1, &values);
        for (uint32_t parity = 0; parity < 2; parity++) {
            wg_spread_columns(&values, parity, right);
            dot.left = left;
            for (size_t row = 0; row < product->warp_count * bands; row++, dot.left += dot.count) {
                accumulate(in, &dot, &product->shares[row / bands],
                           (column * bands + row % bands) * 2 + parity);
            }
        }
    }
}

static void multiply_portable(const WgProduct *product) {
    multiply(product);
}

WG_FOR_AVX2 static void multiply_avx2(const WgProduct *product) {
    multiply(product);
}

WG_FOR_AVX512 static void multiply_avx512(const WgProduct *product) {
    multiply(product);
}

static uint32_t count_common_bits(const WgInstruction *in, const uint32_t *a, const uint32_t *b) {
    uint32_t count = 0;
    for (uint32_t word = 0; word < WG_ROW_LANES; word++) {
        count += wg_count_lanes(wg_combine(in->modifiers.function, false, a[word], b[word]));
    }
    return count;
}

static void multiply_bits(const WgProduct *product, const WgProductShare *share) {
    const WgMatrixForm *form = &product->instruction->matrix;
    const size_t bands = wg_matrix_bands(form), depth = wg_matrix_depth_tiles(form);
    for (size_t index = 0; index < wg_matrix_result_words(form); index++) {
        const size_t column = index / 2 / bands, band = index / 2 % bands;
        WG_EACH_LANE {
            const size_t a_lane = lane - lane % WG_ROW_LANES;
            const size_t b_lane = ((size_t)lane % WG_ROW_LANES * 2 + index % 2) * WG_ROW_LANES;
            uint32_t sum = share->c != NULL ? share->c[index * WG_LANES + lane] : 0;
            for (size_t tile = 0; tile < depth; tile++) {
                sum += count_common_bits(product->instruction,
                                         &share->a[(tile * bands + band) * WG_LANES + a_lane],
                                         &product->b[(column * depth + tile) * WG_LANES + b_lane]);
            }
            share->d[index][lane] = sum;
        }
    }
}

static bool lies_in_result(const WgInstruction *in, uint32_t source, uint32_t words) {
    const WgOperand *operand = &in->sources[source];
    return operand->kind == WG_REGISTER && operand->index + words > in->destination.index &&
           operand->index < in->destination.index + wg_matrix_result_words(&in->matrix);
}

bool wg_product_divides(const WgInstruction *in) {
    const WgMatrixForm *form = &in->matrix;
    return form->types[WG_MATRIX_A] != WG_TYPE_B1 &&
           !lies_in_result(in, WG_MATRIX_A, wg_matrix_bands(form) * wg_matrix_stored_tiles(form)) &&
           !lies_in_result(in, WG_MATRIX_METADATA, 1) &&
           (in->sources[WG_MATRIX_C].index == in->destination.index ||
            !lies_in_result(in, WG_MATRIX_C, wg_matrix_result_words(form)));
}

void wg_multiply(const WgProduct *product) {
    static void (*const by_vectors[WG_VECTORS_COUNT])(const WgProduct *) = {
        multiply_portable, multiply_avx2, multiply_avx512};
    const WgMatrixForm *form = &product->instruction->matrix;
    if (form->types[WG_MATRIX_A] != WG_TYPE_B1) {
        by_vectors[form->vectors](product);
        return;
    }
    for (uint32_t warp = 0; warp < product->warp_count; warp++) {
        multiply_bits(product, &product->shares[warp]);
    }
}
