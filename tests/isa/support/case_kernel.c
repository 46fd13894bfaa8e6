#include "tests/isa/support/case_kernel.h"

#include <string.h>

void write_ptx_opening(FILE *out, const char *architecture) {
    fprintf(out, ".version 9.0\n.target %s\n.address_size 64\n", architecture);
}

static void write_ptx_operand(FILE *out, uint32_t position, bool is_uniform) {
    const char word = "abc"[position], pair = "ABC"[position];
    if (is_uniform) {
        fprintf(out, "ld.param.b64 %%%c, [%c];\n", pair, word);
    } else {
        fprintf(out, "ld.global.b64 %%%c, [%%in+%u];\n", pair, 8 * position);
    }
    fprintf(out, "cvt.u32.u64 %%%c, %%%c; cvt.u16.u32 %%h%c, %%%c;\n", word, pair, word, word);
    fprintf(out, "and.b32 %%t, %%%c, 1; setp.ne.u32 %%p%c, %%t, 0;\n", word, word);
}

/* Only a result that meets a lane's own value is worth the compiler's keeping it uniform. */
static void write_ptx_case(FILE *out, const char *text, bool is_uniform) {
    fprintf(out, "%s\n", text);
    if (strstr(text, "%D") != NULL) {
        fprintf(out, "%sst.global.b64 [%%out], %%D;\n",
                is_uniform ? "xor.b64 %D, %D, %ZERO; " : "");
    } else {
        fprintf(out, "%s%sst.global.b32 [%%out], %%d;\n",
                strstr(text, "%hd") != NULL   ? "cvt.u32.u16 %d, %hd; "
                : strstr(text, "%pd") != NULL ? "selp.b32 %d, 1, 0, %pd; "
                                              : "",
                is_uniform ? "xor.b32 %d, %d, %zero; " : "");
    }
    fputs("add.u64 %out, %out, %pitch;\n", out);
}

void write_ptx_kernel(FILE *out, CaseKernel kernel) {
    fprintf(out, ".visible .entry k%u", kernel.number);
    fputs("(.param .u64 in, .param .u64 out, .param .u64 pitch,\n"
          "    .param .u64 a, .param .u64 b, .param .u64 c) {\n"
          ".reg .b64 %A, %B, %C, %D, %T, %ZERO, %in, %out, %pitch;\n"
          ".reg .b32 %a, %b, %c, %d, %t, %u, %zero;\n"
          ".reg .b16 %ha, %hb, %hc, %hd, %ht, %hu;\n"
          ".reg .pred %pa, %pb, %pc, %pd, %pt, %pu;\n"
          "ld.param.u64 %in, [in]; ld.param.u64 %out, [out]; ld.param.u64 %pitch, [pitch];\n"
          "mov.u32 %t, %ctaid.x; mov.u32 %u, %ntid.x; mov.u32 %d, %tid.x;\n"
          "mad.lo.u32 %t, %t, %u, %d;\n"
          "mad.wide.u32 %in, %t, 24, %in; mad.wide.u32 %out, %t, 8, %out;\n"
          "ld.global.b64 %ZERO, [%in]; cvt.u32.u64 %zero, %ZERO;\n",
          out);
    for (uint32_t position = 0; position < 3; position++) {
        write_ptx_operand(out, position, kernel.is_uniform);
    }
    for (size_t i = 0; i < kernel.count; i++) {
        write_ptx_case(out, kernel.cases[i].text, kernel.is_uniform);
    }
    fputs("ret;\n}\n", out);
}

void write_cuda_opening(FILE *out) {
    fputs("#include <stdint.h>\n"
          "template <class T> __device__ uint64_t bits(T value) { return value; }\n"
          "__device__ uint64_t bits(float value) { return __float_as_uint(value); }\n"
          "__device__ uint64_t bits(double value) { return __double_as_longlong(value); }\n",
          out);
}

void write_cuda_kernel(FILE *out, CaseKernel kernel) {
    fprintf(out, "extern \"C\" __global__ void k%u", kernel.number);
    fputs("(const uint64_t *in, uint64_t *out, uint64_t pitch,\n"
          "    uint64_t A, uint64_t B, uint64_t C) {\n"
          "const uint32_t thread = blockIdx.x * blockDim.x + threadIdx.x;\n"
          "in += 3 * thread; out += thread;\n",
          out);
    fputs(kernel.is_uniform ? "const uint64_t zero = *in;\n"
                            : "const uint64_t zero = 0; A = in[0]; B = in[1]; C = in[2];\n",
          out);
    fputs("const uint32_t a = A, b = B, c = C;\n"
          "const float x = __uint_as_float(a), y = __uint_as_float(b);\n"
          "const double X = __longlong_as_double(A), Y = __longlong_as_double(B);\n"
          "bool p, q;\n",
          out);
    for (size_t i = 0; i < kernel.count; i++) {
        fprintf(out, "*out = bits((%s)) ^ zero; out += pitch / 8;\n", kernel.cases[i].text);
    }
    fputs("}\n", out);
}
