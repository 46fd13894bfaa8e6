#include "tests/isa/support/random_kernel.h"

#include "sim/api/base.h"
#include "tests/isa/support/random_grammar.h"

#include <string.h>

enum { STATEMENTS = 10, EXPRESSION_DEPTH = 2, STATEMENT_DEPTH = 4 };

/* How much deeper expressions and statements may nest. */
typedef struct {
    uint32_t expressions, statements;
} Room;

void write_random_opening(FILE *out) {
    fprintf(out, "#define THREADS %d\n#define RESULTS %d\n", RANDOM_THREADS, RANDOM_RESULTS);
    fputs(
        "#include <cuda_fp16.h>\n"
        "#include <stdint.h>\n"
        "__device__ uint32_t bits(float x) { return x == x ? __float_as_uint(x) : 1; }\n"
        "__device__ uint64_t bits(double x) { return x == x ? __double_as_longlong(x) : 1; }\n"
        "__device__ uint32_t bits(__half2 x) {\n"
        "    return bits(__low2float(x)) * 3 + bits(__high2float(x));\n"
        "}\n"
        "__device__ __half2 halves(uint32_t x) {\n"
        "    return __halves2half2(__ushort_as_half(x & 0xcfff), __ushort_as_half(x >> 16));\n"
        "}\n"
        "template <class T> __device__ T tame(T x) { return x > -1e18f && x < 1e18f ? x : 0.3f; }\n"
        "__device__ uint32_t member(uint32_t mask, uint32_t wish) {\n"
        "    return mask >> wish % 32 & 1 ? wish % 32 : 31 - __clz(mask);\n"
        "}\n"
        "__device__ __noinline__ uint32_t called(uint32_t a, uint32_t b) {\n"
        "    for (uint32_t i = b % 4; i > 0; i--) a = a & 1 ? a * 3 + b : a / 2;\n"
        "    return a;\n"
        "}\n",
        out);
}

// NOLINTNEXTLINE(misc-no-recursion): rules nest, as far as `room` allows
static void write_rule(FILE *out, uint64_t *seed, const char *rule, Room room) {
    for (const char *at = rule; *at != '\0'; at++) {
        if (*at != '$') {
            fputc(*at, out);
            continue;
        }
        const Symbol *symbol = find_symbol(*++at);
        const bool is_statement = strchr("sxta", symbol->letter) != NULL;
        Room inner = room;
        uint32_t *depth = is_statement ? &inner.statements : &inner.expressions;
        const uint32_t choice =
            (uint32_t)(wg_random(seed) % (*depth > 0 ? symbol->count : symbol->leaves));
        *depth -= choice >= symbol->leaves;
        write_rule(out, seed, symbol->rules[choice], inner);
    }
}

void write_random_kernel(FILE *out, uint32_t seed) {
    fprintf(out, "extern \"C\" __global__ void k%u(uint64_t *out, uint32_t k0, uint32_t k1) {\n",
            seed);
    fputs(
        "__shared__ uint32_t tile[THREADS], sums[8];\n"
        "const uint32_t thread = blockIdx.x * THREADS + threadIdx.x, m = 0xffffffff;\n"
        "uint64_t w0 = (thread + k0) * 0x9e3779b97f4a7c15ull, w1 = (w0 ^ w0 >> 29) * k1;\n"
        "uint32_t u0 = w1 >> 32, u1 = w0 >> 27, u2 = w1 >> 9, u3 = thread, own[8] = {u0, u1, u2};\n"
        "float f0 = (int16_t)u0 / 64.0f, f1 = (uint8_t)u1 / 256.0f;\n"
        "double d0 = (int)u2 / 4096.0;\n"
        "__half2 h0 = halves(u1);\n"
        "tile[threadIdx.x] = u2;\n"
        "if (threadIdx.x < 8) sums[threadIdx.x] = 0;\n"
        "__syncthreads();\n",
        out);
    uint64_t state = seed;
    for (uint32_t i = 0; i < STATEMENTS; i++) {
        write_rule(out, &state, "$a", (Room){EXPRESSION_DEPTH, STATEMENT_DEPTH});
    }
    fputs("__syncthreads();\n"
          "out += thread * RESULTS;\n"
          "out[0] = (uint64_t)u0 << 32 | u1; out[1] = (uint64_t)u2 << 32 | u3;\n"
          "out[2] = w0; out[3] = w1; out[4] = (uint64_t)bits(f0) << 32 | bits(f1);\n"
          "out[5] = bits(d0); out[6] = (uint64_t)bits(h0) << 32 | own[thread % 8];\n"
          "out[7] = (uint64_t)tile[threadIdx.x] << 32 | sums[thread % 8];\n"
          "}\n",
          out);
}
