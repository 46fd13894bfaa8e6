/* Cubins and listings from the real toolkit. */
#include "gpu/toolchain/compile.h"
#include "gpu/toolchain/cubin.h"
#include "gpu/toolchain/listing.h"
#include "sim/chip/model.h"
#include "tests/gpu/toolkit.h"
#include "tests/support/suite.h"

static const char source[] = "extern \"C\" __global__ void __launch_bounds__(256)\n"
                             "#if __CUDA_ARCH__ >= 900\n"
                             "__cluster_dims__(2, 3, 1)\n"
                             "#endif\n"
                             "busy(float *data, int n) {\n"
                             "    __shared__ float tile[32];\n"
                             "    float spilled[64];\n"
                             "    for (int i = 0; i < n; i++) spilled[i] = data[i];\n"
                             "    tile[threadIdx.x] = spilled[n / 2];\n"
                             "    asm volatile(\"bar.sync 2;\" ::: \"memory\");\n"
                             "    data[0] = __ldcg(data + n) + tile[1];\n"
                             "}\n";

static void read_cubin(const char *architecture, WgCubin *cubin) {
    WgError error;
    WgBytes image;
    ASSERT_OK(wg_compile_cubin("busy.cu", source, architecture, &image, &error));
    ASSERT_OK(wg_cubin_read(&image, cubin, &error));
    wg_bytes_free(&image);
    ck_assert_uint_eq(cubin->kernel_count, 1);
}

static const char *const architectures[] = {"sm_75", "sm_86", "sm_90a", "sm_120"};

START_TEST(a_cubin_tells_what_the_source_declared) {
    WgCubin cubin;
    read_cubin(architectures[_i], &cubin);
    const WgCubinKernel *kernel = wg_cubin_kernel(&cubin, "busy");
    ck_assert_uint_eq(kernel->shared_bytes, 32 * sizeof(float));
    ck_assert_uint_eq(kernel->stack_bytes, 64 * sizeof(float));
    ck_assert_uint_eq(kernel->parameter_bytes, 12);
    ck_assert_uint_eq(kernel->barriers, 3);
    ck_assert_uint_eq(kernel->max_threads, 256);
    ck_assert_uint_gt(kernel->registers, 4);
    ck_assert_ptr_null(wg_cubin_kernel(&cubin, "bus"));
    wg_cubin_free(&cubin);
}

static void assert_holds_the_cubins_code(const WgBytes *listing) {
    WgError error;
    WgCubin cubin;
    read_cubin("sm_90a", &cubin);
    uint64_t models_hash = 0;
    ASSERT_OK(wg_model_code_hash(listing->data, "busy", &models_hash, &error));
    ck_assert_uint_eq(models_hash, cubin.kernels[0].code_hash);
    wg_cubin_free(&cubin);
}

START_TEST(a_listing_holds_the_cubins_code_and_no_paths) {
    WgError error;
    WgBytes listing;
    ASSERT_OK(wg_listing_from_source("busy.cu", source, "sm_90a", &listing, &error));
    assert_holds_the_cubins_code(&listing);
    ck_assert_ptr_eq(strstr(listing.data, ".wg.listing 1 sm_90a\n.wg.kernel busy "), listing.data);
    ck_assert_ptr_nonnull(
        strstr(listing.data,
               " shared=128 stack=256 barriers=3 parameters=12 max_threads=256 cluster=2,3,1\n"));
    ck_assert_ptr_nonnull(strstr(listing.data, "//## File \"busy.cu\", line 9\n"));
    const char *inlined_load = strstr(listing.data, "LDG.E.STRONG.GPU");
    ck_assert_ptr_nonnull(inlined_load);
    while (strncmp(inlined_load, "//## File", strlen("//## File")) != 0) {
        inlined_load--;
    }
    ck_assert_ptr_eq(strstr(inlined_load, "//## File \"busy.cu\", line 11\n"), inlined_load);
    ck_assert_ptr_null(strstr(listing.data, "\"/"));
    ck_assert_ptr_null(strstr(listing.data, "  "));
    wg_bytes_free(&listing);
}

START_TEST(ptx_in_a_listing_leaves_the_code_alone) {
    WgError error;
    WgBytes listing;
    ASSERT_OK(wg_listing_with_ptx("busy.cu", source, "sm_90a", &listing, &error));
    assert_holds_the_cubins_code(&listing);
    ck_assert_ptr_nonnull(strstr(listing.data, "\n.wg.ptx busy\n.wg.op "));
    ck_assert_ptr_nonnull(strstr(listing.data, " bar.sync "));
    ck_assert_ptr_null(strstr(listing.data, ".reg "));
    ck_assert_ptr_null(strstr(listing.data, "\"/"));
    wg_bytes_free(&listing);
}

START_TEST(a_compiler_error_names_its_line) {
    WgError error;
    WgBytes listing;
    ASSERT_FAILS(wg_listing_from_source("-a b.cu", "\nint x = y;", "sm_90a", &listing, &error),
                 WG_BAD_INPUT, "-a b.cu(2): error");
}

START_TEST(a_cubin_cut_short_is_refused) {
    WgError error;
    WgBytes image;
    ASSERT_OK(wg_compile_cubin("busy.cu", source, "sm_90a", &image, &error));
    for (size_t size = 0; size < image.size / 2; size += 61) {
        WgCubin cubin;
        ASSERT_FAILS(wg_cubin_read(&(WgBytes){image.data, size}, &cubin, &error), WG_BAD_INPUT,
                     "cubin");
        wg_cubin_free(&cubin);
    }
    wg_bytes_free(&image);
}

START_TEST(a_host_executable_is_no_cubin) {
    WgError error;
    WgBytes image;
    WgCubin cubin;
    ASSERT_OK(wg_read_file("/proc/self/exe", &image, &error));
    ASSERT_FAILS(wg_cubin_read(&image, &cubin, &error), WG_BAD_INPUT, "not a cubin");
    wg_bytes_free(&image);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_host_executable_is_no_cubin);
    if (has_toolkit()) {
        tcase_add_loop_test(tests, a_cubin_tells_what_the_source_declared, 0,
                            WG_COUNT(architectures));
        tcase_add_test(tests, a_listing_holds_the_cubins_code_and_no_paths);
        tcase_add_test(tests, ptx_in_a_listing_leaves_the_code_alone);
        tcase_add_test(tests, a_compiler_error_names_its_line);
        tcase_add_test(tests, a_cubin_cut_short_is_refused);
    }
}
