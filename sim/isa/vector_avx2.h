/* What vector.h needs of AVX2. */
#ifndef WG_ISA_VECTOR_AVX2_H
#define WG_ISA_VECTOR_AVX2_H

#define WG_WIDE WG_FOR_AVX2

/* The instructions take a set of lanes as their signs. */
WG_WIDE_INLINE WgVector wg_signs_of(uint32_t lanes) {
    return (WgVector)_mm256_set1_epi32((int32_t)lanes)
           << (WgVector){31, 30, 29, 28, 27, 26, 25, 24};
}

WG_WIDE_INLINE WgVector wg_vector_of(uint32_t value) {
    return (WgVector)_mm256_set1_epi32((int32_t)value);
}

WG_WIDE_INLINE uint32_t wg_vector_equal(WgVector a, WgVector b) {
    return (uint32_t)_mm256_movemask_ps((__m256)(a == b));
}

WG_WIDE_INLINE uint32_t wg_vector_above(WgVector a, WgVector b) {
    return (uint32_t)_mm256_movemask_ps((__m256)(a > b));
}

WG_WIDE_INLINE uint32_t wg_vector_greater(WgVector a, WgVector b) {
    return (uint32_t)_mm256_movemask_ps((__m256)((WgSignedVector)a > (WgSignedVector)b));
}

WG_WIDE_INLINE uint32_t wg_vector_share_bits(WgVector a, WgVector b) {
    return wg_vector_equal(a & b, wg_vector_of(0)) ^ 0xff;
}

WG_WIDE_INLINE uint32_t wg_vector_floats_equal(WgVector a, WgVector b) {
    return (uint32_t)_mm256_movemask_ps(_mm256_cmp_ps((__m256)a, (__m256)b, _CMP_EQ_OQ));
}

WG_WIDE_INLINE uint32_t wg_vector_floats_above(WgVector a, WgVector b) {
    return (uint32_t)_mm256_movemask_ps(_mm256_cmp_ps((__m256)a, (__m256)b, _CMP_GT_OQ));
}

WG_WIDE_INLINE WgVector wg_vector_choose(uint32_t lanes, WgVector in_those, WgVector elsewhere) {
    return (WgVector)_mm256_blendv_ps((__m256)elsewhere, (__m256)in_those,
                                      (__m256)wg_signs_of(lanes));
}

WG_WIDE_INLINE WgVector wg_vector_replace_nans(WgVector floats, WgVector by) {
    return (WgVector)_mm256_blendv_ps((__m256)floats, (__m256)by,
                                      _mm256_cmp_ps((__m256)floats, (__m256)floats, _CMP_UNORD_Q));
}

/* a * b + c, of floats. */
WG_WIDE_INLINE WgVector wg_vector_fuse(WgVector a, WgVector b, WgVector c) {
    return (WgVector)_mm256_fmadd_ps((__m256)a, (__m256)b, (__m256)c);
}

WG_WIDE_INLINE WgVector wg_vector_min(WgVector a, WgVector b) {
    return (WgVector)_mm256_min_epu32((__m256i)a, (__m256i)b);
}

/* Both give 0 for a count above 31. */
WG_WIDE_INLINE WgVector wg_vector_shift_left(WgVector a, WgVector counts) {
    return (WgVector)_mm256_sllv_epi32((__m256i)a, (__m256i)counts);
}

WG_WIDE_INLINE WgVector wg_vector_shift_right(WgVector a, WgVector counts) {
    return (WgVector)_mm256_srlv_epi32((__m256i)a, (__m256i)counts);
}

/* The products of their low words. */
WG_WIDE_INLINE WgPairVector wg_vector_multiply_pairs(WgPairVector a, WgPairVector b,
                                                     bool is_signed) {
    return (WgPairVector)(is_signed ? _mm256_mul_epi32((__m256i)a, (__m256i)b)
                                    : _mm256_mul_epu32((__m256i)a, (__m256i)b));
}

WG_WIDE_INLINE WgVector wg_vector_permute(WgVector values, WgVector indices) {
    return (WgVector)_mm256_permutevar8x32_epi32((__m256i)values, (__m256i)indices);
}

WG_WIDE_INLINE WgVector wg_row_look_up(WgVectorRow row, WgVector lanes) {
    __m256 halves[2];
    WG_EACH_VECTOR(2) {
        halves[v] = _mm256_blendv_ps((__m256)wg_vector_permute(row.of[2 * v], lanes),
                                     (__m256)wg_vector_permute(row.of[2 * v + 1], lanes),
                                     (__m256)(lanes << 28));
    }
    return (WgVector)_mm256_blendv_ps(halves[0], halves[1], (__m256)(lanes << 27));
}

/* Other lanes read nothing. Offsets lie below 2^31. */
WG_WIDE_INLINE WgVector wg_vector_gather(const uint8_t *bytes, WgVector offsets, uint32_t lanes) {
    return (WgVector)_mm256_mask_i32gather_epi32(_mm256_setzero_si256(), (const int32_t *)bytes,
                                                 (__m256i)offsets, (__m256i)wg_signs_of(lanes), 1);
}

WG_WIDE_INLINE uint32_t wg_vector_least(WgVector values) {
    __m128i least = _mm_min_epu32(_mm256_castsi256_si128((__m256i)values),
                                  _mm256_extracti128_si256((__m256i)values, 1));
    least = _mm_min_epu32(least, _mm_shuffle_epi32(least, _MM_SHUFFLE(1, 0, 3, 2)));
    least = _mm_min_epu32(least, _mm_shuffle_epi32(least, _MM_SHUFFLE(2, 3, 0, 1)));
    return (uint32_t)_mm_cvtsi128_si32(least);
}

/* The rest take a vector as unsigned bytes. */
WG_WIDE_INLINE WgVector wg_bytes_min(WgVector a, WgVector b) {
    return (WgVector)_mm256_min_epu8((__m256i)a, (__m256i)b);
}

WG_WIDE_INLINE WgVector wg_bytes_max(WgVector a, WgVector b) {
    return (WgVector)_mm256_max_epu8((__m256i)a, (__m256i)b);
}

WG_WIDE_INLINE WgVector wg_bytes_add(WgVector a, WgVector b) {
    return (WgVector)_mm256_add_epi8((__m256i)a, (__m256i)b);
}

/* a - b, or 0. */
WG_WIDE_INLINE WgVector wg_bytes_excess(WgVector a, WgVector b) {
    return (WgVector)_mm256_subs_epu8((__m256i)a, (__m256i)b);
}

/* Within each 16: the bytes of a that b names. */
WG_WIDE_INLINE WgVector wg_bytes_look_up(WgVector a, WgVector b) {
    return (WgVector)_mm256_shuffle_epi8((__m256i)a, (__m256i)b);
}

WG_WIDE_INLINE WgVector wg_bytes_of(uint32_t value) {
    return (WgVector)_mm256_set1_epi8((char)value);
}

WG_WIDE_INLINE WgVector wg_bytes_with(WgVector bytes, uint32_t index, uint32_t value) {
    const WgVector indices = (WgVector){0, 1, 2, 3, 4, 5, 6, 7} * 0x04040404 + 0x03020100;
    return (WgVector)_mm256_blendv_epi8(
        (__m256i)bytes, (__m256i)wg_bytes_of(value),
        _mm256_cmpeq_epi8((__m256i)indices, (__m256i)wg_bytes_of(index)));
}

/* The bytes of `values` where a is below b, and 0 elsewhere. */
WG_WIDE_INLINE WgVector wg_bytes_if_below(WgVector a, WgVector b, WgVector values) {
    return values & ~(WgVector)_mm256_cmpeq_epi8((__m256i)wg_bytes_max(a, b), (__m256i)a);
}

WG_WIDE_INLINE uint64_t wg_bytes_at_most(WgVector a, WgVector b) {
    return (uint32_t)_mm256_movemask_epi8(
        _mm256_cmpeq_epi8((__m256i)wg_bytes_min(a, b), (__m256i)a));
}

WG_WIDE_INLINE uint32_t wg_bytes_least(WgVector bytes) {
    const __m128i least = _mm_min_epu8(_mm256_castsi256_si128((__m256i)bytes),
                                       _mm256_extracti128_si256((__m256i)bytes, 1));
    return (uint8_t)_mm_cvtsi128_si32(
        _mm_minpos_epu16(_mm_min_epu8(least, _mm_srli_epi16(least, 8))));
}

#endif
