/* What vector.h needs of AVX-512. */
#ifndef WG_ISA_VECTOR_AVX512_H
#define WG_ISA_VECTOR_AVX512_H

#define WG_WIDE WG_FOR_AVX512

WG_WIDE_INLINE WgVector wg_vector_of(uint32_t value) {
    return (WgVector)_mm512_set1_epi32((int32_t)value);
}

WG_WIDE_INLINE uint32_t wg_vector_equal(WgVector a, WgVector b) {
    return _mm512_cmpeq_epu32_mask((__m512i)a, (__m512i)b);
}

WG_WIDE_INLINE uint32_t wg_vector_above(WgVector a, WgVector b) {
    return _mm512_cmpgt_epu32_mask((__m512i)a, (__m512i)b);
}

WG_WIDE_INLINE uint32_t wg_vector_greater(WgVector a, WgVector b) {
    return _mm512_cmpgt_epi32_mask((__m512i)a, (__m512i)b);
}

WG_WIDE_INLINE uint32_t wg_vector_share_bits(WgVector a, WgVector b) {
    return _mm512_test_epi32_mask((__m512i)a, (__m512i)b);
}

WG_WIDE_INLINE uint32_t wg_vector_floats_equal(WgVector a, WgVector b) {
    return _mm512_cmp_ps_mask((__m512)a, (__m512)b, _CMP_EQ_OQ);
}

WG_WIDE_INLINE uint32_t wg_vector_floats_above(WgVector a, WgVector b) {
    return _mm512_cmp_ps_mask((__m512)a, (__m512)b, _CMP_GT_OQ);
}

WG_WIDE_INLINE WgVector wg_vector_choose(uint32_t lanes, WgVector in_those, WgVector elsewhere) {
    return (WgVector)_mm512_mask_blend_epi32((__mmask16)lanes, (__m512i)elsewhere,
                                             (__m512i)in_those);
}

WG_WIDE_INLINE WgVector wg_vector_replace_nans(WgVector floats, WgVector by) {
    return wg_vector_choose(_mm512_cmp_ps_mask((__m512)floats, (__m512)floats, _CMP_UNORD_Q), by,
                            floats);
}

/* a * b + c, of floats. */
WG_WIDE_INLINE WgVector wg_vector_fuse(WgVector a, WgVector b, WgVector c) {
    return (WgVector)_mm512_fmadd_ps((__m512)a, (__m512)b, (__m512)c);
}

WG_WIDE_INLINE WgVector wg_vector_min(WgVector a, WgVector b) {
    return (WgVector)_mm512_min_epu32((__m512i)a, (__m512i)b);
}

/* Both give 0 for a count above 31. */
WG_WIDE_INLINE WgVector wg_vector_shift_left(WgVector a, WgVector counts) {
    return (WgVector)_mm512_sllv_epi32((__m512i)a, (__m512i)counts);
}

WG_WIDE_INLINE WgVector wg_vector_shift_right(WgVector a, WgVector counts) {
    return (WgVector)_mm512_srlv_epi32((__m512i)a, (__m512i)counts);
}

/* The products of their low words. */
WG_WIDE_INLINE WgPairVector wg_vector_multiply_pairs(WgPairVector a, WgPairVector b,
                                                     bool is_signed) {
    return (WgPairVector)(is_signed ? _mm512_mul_epi32((__m512i)a, (__m512i)b)
                                    : _mm512_mul_epu32((__m512i)a, (__m512i)b));
}

WG_WIDE_INLINE WgVector wg_vector_permute(WgVector values, WgVector indices) {
    return (WgVector)_mm512_permutexvar_epi32((__m512i)indices, (__m512i)values);
}

WG_WIDE_INLINE WgVector wg_row_look_up(WgVectorRow row, WgVector lanes) {
    return (WgVector)_mm512_permutex2var_epi32((__m512i)row.of[0], (__m512i)lanes,
                                               (__m512i)row.of[1]);
}

/* Other lanes read nothing. Offsets lie below 2^31. */
WG_WIDE_INLINE WgVector wg_vector_gather(const uint8_t *bytes, WgVector offsets, uint32_t lanes) {
    return (WgVector)_mm512_mask_i32gather_epi32(_mm512_setzero_si512(), (__mmask16)lanes,
                                                 (__m512i)offsets, bytes, 1);
}

WG_WIDE_INLINE uint32_t wg_vector_least(WgVector values) {
    return _mm512_reduce_min_epu32((__m512i)values);
}

/* The rest take a vector as unsigned bytes. */
WG_WIDE_INLINE WgVector wg_bytes_min(WgVector a, WgVector b) {
    return (WgVector)_mm512_min_epu8((__m512i)a, (__m512i)b);
}

WG_WIDE_INLINE WgVector wg_bytes_max(WgVector a, WgVector b) {
    return (WgVector)_mm512_max_epu8((__m512i)a, (__m512i)b);
}

WG_WIDE_INLINE WgVector wg_bytes_add(WgVector a, WgVector b) {
    return (WgVector)_mm512_add_epi8((__m512i)a, (__m512i)b);
}

/* a - b, or 0. */
WG_WIDE_INLINE WgVector wg_bytes_excess(WgVector a, WgVector b) {
    return (WgVector)_mm512_subs_epu8((__m512i)a, (__m512i)b);
}

/* Within each 16: the bytes of a that b names. */
WG_WIDE_INLINE WgVector wg_bytes_look_up(WgVector a, WgVector b) {
    return (WgVector)_mm512_shuffle_epi8((__m512i)a, (__m512i)b);
}

WG_WIDE_INLINE WgVector wg_bytes_of(uint32_t value) {
    return (WgVector)_mm512_set1_epi8((char)value);
}

WG_WIDE_INLINE WgVector wg_bytes_with(WgVector bytes, uint32_t index, uint32_t value) {
    return (WgVector)_mm512_mask_set1_epi8((__m512i)bytes, UINT64_C(1) << index, (char)value);
}

/* The bytes of `values` where a is below b, and 0 elsewhere. */
WG_WIDE_INLINE WgVector wg_bytes_if_below(WgVector a, WgVector b, WgVector values) {
    return (WgVector)_mm512_maskz_mov_epi8(_mm512_cmplt_epu8_mask((__m512i)a, (__m512i)b),
                                           (__m512i)values);
}

WG_WIDE_INLINE uint64_t wg_bytes_at_most(WgVector a, WgVector b) {
    return _mm512_cmple_epu8_mask((__m512i)a, (__m512i)b);
}

WG_WIDE_INLINE uint32_t wg_bytes_least(WgVector bytes) {
    const __m256i half = _mm256_min_epu8(_mm512_castsi512_si256((__m512i)bytes),
                                         _mm512_extracti64x4_epi64((__m512i)bytes, 1));
    const __m128i least =
        _mm_min_epu8(_mm256_castsi256_si128(half), _mm256_extracti128_si256(half, 1));
    return (uint8_t)_mm_cvtsi128_si32(
        _mm_minpos_epu16(_mm_min_epu8(least, _mm_srli_epi16(least, 8))));
}

#endif
