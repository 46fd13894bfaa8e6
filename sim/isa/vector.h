/* The host's vectors, for code that is written once and compiled for each width.
 *
 * A file that defines WG_VECTOR_BYTES, as 32 or 64, before its includes gets AVX2's or AVX-512's,
 * and marks the functions that use them WG_WIDE. Any other file, and any other host, gets none. A
 * set of lanes has a bit for each, from the vector's or the row's first. */
#ifndef WG_ISA_VECTOR_H
#define WG_ISA_VECTOR_H

#include "sim/api/base.h"

#if defined(__x86_64__)
#define WG_FOR_AVX2 __attribute__((target("avx2,fma,popcnt,bmi,lzcnt,bmi2")))
#define WG_FOR_AVX512 \
    __attribute__((target("avx512f,avx512vl,avx512dq,avx512bw,fma,popcnt,bmi,lzcnt,bmi2")))
#else
#define WG_FOR_AVX2
#define WG_FOR_AVX512
#undef WG_VECTOR_BYTES
#endif

#define WG_WIDE_INLINE WG_WIDE WG_INLINE

#ifndef WG_VECTOR_BYTES
#define WG_WIDE
#else

#include <immintrin.h>

enum { WG_VECTOR_LANES = WG_VECTOR_BYTES / 4, WG_ROW_VECTORS = WG_LANES / WG_VECTOR_LANES };

typedef uint32_t WgVector __attribute__((vector_size(WG_VECTOR_BYTES)));
typedef int32_t WgSignedVector __attribute__((vector_size(WG_VECTOR_BYTES)));
typedef uint64_t WgPairVector __attribute__((vector_size(WG_VECTOR_BYTES)));
typedef float WgFloatVector __attribute__((vector_size(WG_VECTOR_BYTES)));
typedef uint32_t WgStoredVector
    __attribute__((vector_size(WG_VECTOR_BYTES), aligned(1), may_alias));

/* A value for each lane of a warp. */
typedef struct {
    WgVector of[WG_ROW_VECTORS];
} WgVectorRow;

#define WG_EACH_VECTOR(count) _Pragma("GCC unroll 4") for (uint32_t v = 0; v < (count); v++)

#if WG_VECTOR_BYTES == 64
#include "sim/isa/vector_avx512.h"
#else
#include "sim/isa/vector_avx2.h"
#endif

WG_WIDE_INLINE WgVector wg_vector_load(const void *from) {
    return *(const WgStoredVector *)from;
}

WG_WIDE_INLINE void wg_vector_store(void *to, WgVector values) {
    *(WgStoredVector *)to = values;
}

/* Vector `v`'s share of a row's set. */
WG_INLINE uint32_t wg_vector_share(uint32_t lanes, uint32_t v) {
    return lanes >> v * WG_VECTOR_LANES & ((1U << WG_VECTOR_LANES) - 1);
}

WG_WIDE_INLINE WgVectorRow wg_row_load(const uint32_t *from) {
    WgVectorRow row;
    WG_EACH_VECTOR(WG_ROW_VECTORS) {
        row.of[v] = wg_vector_load(from + v * WG_VECTOR_LANES);
    }
    return row;
}

WG_WIDE_INLINE WgVectorRow wg_row_of(uint32_t value) {
    WgVectorRow row;
    WG_EACH_VECTOR(WG_ROW_VECTORS) {
        row.of[v] = wg_vector_of(value);
    }
    return row;
}

WG_WIDE_INLINE void wg_row_store(uint32_t *to, WgVectorRow row, uint32_t lanes) {
    if (__builtin_expect(lanes != UINT32_MAX, 0)) {
        WG_EACH_VECTOR(WG_ROW_VECTORS) {
            row.of[v] = wg_vector_choose(wg_vector_share(lanes, v), row.of[v],
                                         wg_vector_load(to + v * WG_VECTOR_LANES));
        }
    }
    WG_EACH_VECTOR(WG_ROW_VECTORS) {
        wg_vector_store(to + v * WG_VECTOR_LANES, row.of[v]);
    }
}

/* Defines the set of a row's lanes in which a test of two vectors holds. */
#define WG_ROW_TEST(name)                                                       \
    WG_WIDE_INLINE uint32_t wg_row_##name(WgVectorRow a, WgVectorRow b) {       \
        uint32_t lanes = 0;                                                     \
        WG_EACH_VECTOR(WG_ROW_VECTORS) {                                        \
            lanes |= wg_vector_##name(a.of[v], b.of[v]) << v * WG_VECTOR_LANES; \
        }                                                                       \
        return lanes;                                                           \
    }
WG_ROW_TEST(equal)
WG_ROW_TEST(above) /* as unsigned numbers */
WG_ROW_TEST(greater)
WG_ROW_TEST(share_bits)
WG_ROW_TEST(floats_equal)
WG_ROW_TEST(floats_above)
#undef WG_ROW_TEST

#endif
#endif
