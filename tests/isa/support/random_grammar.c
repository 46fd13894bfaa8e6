#include "tests/isa/support/random_grammar.h"

#include "sim/api/base.h"

#define SYMBOL(letter, leaves, ...)                                                        \
    {                                                                                      \
        letter, leaves, sizeof((const char *const[]){__VA_ARGS__}) / sizeof(const char *), \
            (const char *const[]) {                                                        \
            __VA_ARGS__                                                                    \
        }                                                                                  \
    }

// clang-format off
// NOLINTBEGIN(bugprone-suspicious-missing-comma): long rules go on over a second line
static const Symbol symbols[] = {
    SYMBOL('U', 4, "u0", "u1", "u2", "u3"),
    SYMBOL('W', 2, "w0", "w1"),
    SYMBOL('F', 2, "f0", "f1"),
    SYMBOL('D', 1, "d0"),
    SYMBOL('H', 1, "h0"),
    SYMBOL('r', 5, "rn", "rn", "rz", "ru", "rd"),
    SYMBOL('n', 12, "1u", "2u", "3u", "7u", "16u", "31u", "255u", "1000u", "0xffffu", "0x80000000u",
           "0x9e3779b9u", "0xfffffffbu"),
    SYMBOL('k', 3, "k0", "k1", "blockIdx.x",
           "($k + $k)", "($k * $k + $n)", "($k ^ $k >> 7)", "($k << ($k & 31))", "min($k, $k)",
           "($k % 3 == 1 ? $k : $k)", "(uint32_t)__popc($k)", "(uint32_t)__clz($k)", "__brev($k)",
           "(uint32_t)(((uint64_t)$k * $k + $k) >> 29)", "__byte_perm($k, $k, 0x5126)"),
    SYMBOL('u', 6, "$U", "$U", "$U", "$U", "$n", "$k",
           "($u + $u)", "($u - $u)", "($u * $u)", "($u * $u + $u)", "($u + $u - $u)", "($u * 8 + $u)",
           "($u & $u)", "($u | $u)", "($u ^ ~$u)", "($u << ($u & 31))", "($u >> ($u & 31))",
           "(uint32_t)((int)$u >> ($u & 31))", "($u / ($u | 1))", "($u % ($u | 1))", "($u / $n)",
           "(uint32_t)((int)$u / (int)($u >> 9 | 1))", "(uint32_t)((int)$u % 10)", "min($u, $u)",
           "(uint32_t)max((int)$u, (int)($u + $u))", "__umulhi($u, $u)", "(uint32_t)__mulhi($u, $u)",
           "(uint32_t)(__popc($u) + __clz($u) + __ffs($u))", "__brev($u)",
           "__byte_perm($u, $u, $u & 0x7777)", "__funnelshift_l($u, $u, $u)", "__usad($u, $u, $u)",
           "(uint32_t)(int8_t)($u >> 8)", "(uint32_t)(int16_t)$u", "__vaddus4($u, $u)",
           "__vmaxs2($u, $u)", "__dp4a($u, $u, $u)", "($c ? $u : $u)", "(uint32_t)$c",
           "(uint32_t)($w >> ($u & 63))", "bits($f)", "(uint32_t)__float2int_$r($f)",
           "__double2uint_$r(tame($d))", "bits($h)", "own[$u % 8]", "called($u, $u)"),
    SYMBOL('w', 3, "$W", "$W", "(uint64_t)$U",
           "($w + $w)", "($w - $w)", "($w * $w)", "((uint64_t)$u * $u + $w)", "($w ^ $w << 13)",
           "(uint64_t)((int64_t)(int)$u * (int)$u)", "($w << ($u & 63))", "($w * 16 + $w)",
           "(uint64_t)((int64_t)$w >> ($u & 63))", "($w / ($w | 1))", "($w % 1000003)",
           "(uint64_t)__umul64hi($w, $w)", "(uint64_t)min((int64_t)$w, (int64_t)$w)",
           "($c ? $w : $w)", "bits($d)", "(uint64_t)__float2ll_$r(tame($f))"),
    SYMBOL('f', 4, "$F", "$F", "$F", "(float)$n",
           "__fadd_$r($f, $f)", "__fsub_rn($f, $f)", "__fmul_$r($f, $f)", "__fmaf_$r($f, $f, -$f)",
           "__fdiv_rn($f, $f)", "__fsqrt_rn(fabsf($f))", "fminf($f, $f)", "fmaxf($f, $f)",
           "floorf($f)", "rintf($f)", "__saturatef($f)", "__int2float_$r($u)", "__ull2float_$r($w)",
           "__uint_as_float($u)", "__double2float_$r($d)", "__high2float($h)", "($c ? $f : $f)"),
    SYMBOL('d', 3, "$D", "$D", "(double)$F",
           "__dadd_$r($d, $d)", "__dmul_$r($d, $d)", "__fma_$r($d, $d, $d)", "__ddiv_rn($d, $d)",
           "__dsqrt_rn(fabs($d))", "fmax(tame($d), tame($d))", "trunc($d)", "(double)(int)$u",
           "__ll2double_$r($w)", "($c ? $d : $d)"),
    SYMBOL('h', 2, "$H", "halves($U)",
           "__hadd2_rn($h, $h)", "__hmul2_rn($h, $h)", "__hfma2($h, $h, $h)", "__hneg2($h)",
           "__lowhigh2highlow($h)", "__low2half2($h)", "__floats2half2_rn($f, $f)", "__hlt2($h, $h)"),
    SYMBOL('c', 3, "(($U >> 3 & 1) != 0)", "($U < $U)", "(threadIdx.x % 5 < 2)",
           "($u < $u)", "((int)$u >= (int)$u)", "($u % 3 == 0)", "($w > $w)", "($f < $f)",
           "!($f >= $f)", "($d <= $d)", "($c && $c)", "($c || $c)", "($c != $c)", "($k % 4 != 0)"),

    SYMBOL('s', 12, "$U += $u;\n", "$U ^= $u;\n", "$U = $U * 5 + $u;\n", "$U -= $u;\n", "$W += $w;\n",
           "$W ^= $w;\n", "$F = tame($f); $U += bits($F);\n", "$D = tame($d); $W += bits($D);\n",
           "$H = $h; $U += bits($H);\n", "own[$u % 8] += $u;\n", "atomicAdd(&sums[$u % 8], $u);\n",
           "tile[threadIdx.x] += $u; $U ^= tile[threadIdx.x];\n",
           "if ($c) {\n$b}\n", "if ($c) {\n$b} else {\n$b}\n", "if ($c) {\n$b} else {\n$b}\n",
           "for (uint32_t i = $u % 6; i > 0; i--) {\n$U += i;\n$y}\n",
           "{ uint32_t i = 0; do {\n$y} while (++i < 4 && $c); }\n",
           "switch ($u % 7) {\ncase 0: $s break;\ncase 1: $s case 2: $s break;\ncase 3: $s break;\n"
           "case 5: $s break;\ndefault: $s}\n"),
    SYMBOL('b', 2, "$s", "$s$s"),
    SYMBOL('x', 4, "$s", "$s", "if ($c) break;\n", "if ($c) continue;\n",
           "$s", "if ($c) {\n$y} else {\n$y}\n", "if ($c) {\n$s break;\n}\n"),
    SYMBOL('y', 2, "$x$s", "$s$x"),
    SYMBOL('t', 8, "$s",
           "{ const uint32_t v = $u, from = member(m, $u); $U += __shfl_sync(m, v, from); }\n",
           "{ const uint64_t v = $w; $W ^= __shfl_sync(m, v, __ffs(m) - 1); }\n",
           "$U += __ballot_sync(m, $c);\n", "$U += __any_sync(m, $c);\n", "$U -= __all_sync(m, $c);\n",
           "$U ^= __match_any_sync(m, $u % 4);\n",
           "tile[threadIdx.x] = $u; __syncwarp(m);\n"
           "$U += tile[threadIdx.x / 32 * 32 + member(m, $u)]; __syncwarp(m);\n",
           "{ const bool c = $c; const uint32_t yes = __ballot_sync(m, c), no = m & ~yes;\n"
           "if (c) { const uint32_t m = yes;\n$z} else { const uint32_t m = no;\n$z} }\n",
           "{ const bool c = $c; const uint32_t yes = __ballot_sync(m, c);\n"
           "if (c) { const uint32_t m = yes;\n$z} }\n",
           "{ uint32_t left = m; for (uint32_t i = $u % 4;; i--) {\n"
           "left = __ballot_sync(left, i > 0); if (i == 0) break; const uint32_t m = left;\n$z} }\n"),
    SYMBOL('z', 2, "$t$s", "$t$t"),
    SYMBOL('a', 6, "$U += __shfl_xor_sync(m, $u, $k % 32);\n", "$U += __shfl_up_sync(m, $u, 3, 16);\n",
           "$F = __shfl_down_sync(m, tame($f), $k % 8);\n", "$U += __syncthreads_count($c);\n",
           "tile[threadIdx.x] = $u; __syncthreads();\n$U += tile[$u % THREADS]; __syncthreads();\n",
           "$s",
           "$s", "$s", "$s", "$s", "$t", "$t", "$t", "$t", "if ($k % 3 != 0) {\n$a$a}\n",
           "for (uint32_t i = $k % 4; i > 0; i--) {\nk1 += i;\n$a$a}\n"),
};
// NOLINTEND(bugprone-suspicious-missing-comma)
// clang-format on

const Symbol *find_symbol(char letter) {
    for (size_t i = 0; i < WG_COUNT(symbols); i++) {
        if (symbols[i].letter == letter) {
            return &symbols[i];
        }
    }
    return NULL;
}
