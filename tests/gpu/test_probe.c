/* The probe's PTX, as ptxas takes it, and what is made of its samples. */
#include "gpu/driver/placement.h"
#include "gpu/driver/tree_ptx.h"
#include "gpu/toolchain/compile.h"
#include "tests/gpu/toolkit.h"
#include "tests/support/suite.h"
#include "workloads/workload.h"

static void assemble(const char *ptx, const char *architecture, WgCubin *cubin) {
    WgError error;
    WgBytes image;
    ASSERT_OK(wg_assemble_ptx(ptx, architecture, &image, &error));
    ASSERT_OK(wg_cubin_read(&image, cubin, &error));
    wg_bytes_free(&image);
}

static WgBytes probe_and_assemble(const char *ptx, const char *architecture) {
    WgError error;
    WgCubin untouched;
    WgCubin probed;
    WgBytes text;
    assemble(ptx, architecture, &untouched);
    ASSERT_OK(wg_probe_ptx(ptx, &untouched, &text, &error));
    assemble(text.data, architecture, &probed);
    ck_assert_uint_gt(untouched.kernel_count, 0);
    for (size_t i = 0; i < untouched.kernel_count; i++) {
        const WgCubinKernel *before = &untouched.kernels[i];
        const WgCubinKernel *after = wg_cubin_kernel(&probed, before->name);
        ck_assert_uint_eq(after->parameter_bytes, wg_round_up(before->parameter_bytes, 8) + 16);
        ck_assert_uint_le(after->registers, WG_MAX(wg_round_up(before->registers, 8), 32));
        ck_assert_uint_eq(after->shared_bytes, before->shared_bytes);
    }
    wg_cubin_free(&untouched);
    wg_cubin_free(&probed);
    return text;
}

START_TEST(a_probed_workload_keeps_its_resources) {
    WgError error;
    WgJob job;
    WgModuleImage image;
    WgBytes ptx;
    char name[WG_NAME_SIZE];
    ASSERT_OK(wg_job_init(&job, wg_workloads[_i]->name, &error));
    ASSERT_OK(wg_job_image(&job, &image, name, sizeof name, &error));
    ASSERT_OK(wg_compile_ptx(image.file_name, image.source, "sm_90a", &ptx, &error));
    /* A module whose kernels launch others gets the tree probe instead. */
    if (!wg_ptx_launches_kernels(ptx.data)) {
        WgBytes probed = probe_and_assemble(ptx.data, "sm_90a");
        wg_bytes_free(&probed);
    }
    wg_bytes_free(&ptx);
}

static uint32_t occurrences(const char *text, const char *part) {
    uint32_t count = 0;
    for (const char *at = strstr(text, part); at != NULL; at = strstr(at + 1, part)) {
        count++;
    }
    return count;
}

START_TEST(every_way_out_of_a_kernel_is_probed_and_nothing_else) {
    static const char ptx[] = ".version 8.0\n.target sm_75\n.address_size 64\n"
                              ".file 1 \"a .entry bare { ret; .cu\"\n"
                              ".func helper() { ret; }\n"
                              "// .entry bare { ret;\n"
                              ".entry bare { ret.uni; }\n"
                              ".visible .entry exits(.param .u8 flag) .maxnreg 200\n"
                              ".pragma \"nounroll\";\n"
                              "{ .reg .pred %p; .reg .b16 %a, retry; /* } exit; */\n"
                              "  ld.param.u8 retry, [flag]; setp.eq.u16 %p, retry, 0;\n"
                              "  { @%p exit; }\n"
                              "  call helper, ();\n"
                              "  @!%p ret; }\n";
    WgBytes probed = probe_and_assemble(ptx, "sm_75");
    ck_assert_uint_eq(occurrences(probed.data, "bra $wg_probe_exit;"), 3);
    ck_assert_uint_eq(occurrences(probed.data, "$wg_probe_exit:"), 2);
    ck_assert_ptr_nonnull(strstr(probed.data, "helper() { ret; }"));
    ck_assert_ptr_null(strstr(probed.data, "200"));
    wg_bytes_free(&probed);
}

static WgKernelRecord *reserve_two_blocks(WgRecord *record) {
    WgError error;
    WgKernelRecord *kernel = wg_record_add_kernel(record);
    wg_kernel_describe(kernel, &(WgLaunch){.kernel = "k", .grid = {2, 1, 1}, .block = {33, 1, 1}});
    ASSERT_OK(wg_record_reserve_placement(record, 0, &error));
    return kernel;
}

START_TEST(spans_count_from_the_earliest_warp_across_a_timer_wrap) {
    const uint64_t wrap = UINT64_C(5) << 32;
    const WgProbeSample samples[] = {
        {wrap + 100, 20, 3, 7},
        {wrap + 300, 10, 4, 7},
        {wrap - 10, UINT32_MAX - 49, 0, 131},
        {wrap + 60, UINT32_MAX - 39, 63, 131},
    };
    WgRecord record = {0};
    WgKernelRecord *kernel = reserve_two_blocks(&record);
    wg_placement_fill(kernel, samples);
    ck_assert(kernel->blocks[0].start_ns == 60 && kernel->blocks[0].end_ns == 350);
    ck_assert(kernel->blocks[1].start_ns == 0 && kernel->blocks[1].end_ns == 110);
    ck_assert(kernel->blocks[0].sm == 7 && kernel->blocks[1].sm == 131);
    ck_assert(kernel->warps[3].start_ns == 10 && kernel->warps[3].slot == 63);
    wg_record_free(&record);
}

START_TEST(a_silent_warp_drops_the_placement) {
    const WgProbeSample samples[] = {{9, 1, 0, 0}, {9, 1, 1, 0}, {0}, {9, 1, 0, 1}};
    WgRecord record = {0};
    WgKernelRecord *kernel = reserve_two_blocks(&record);
    wg_placement_fill(kernel, samples);
    ck_assert_uint_eq(kernel->placed_blocks, 0);
    ck_assert_ptr_nonnull(strstr(kernel->placement_note, "past the probe"));
    wg_record_free(&record);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, spans_count_from_the_earliest_warp_across_a_timer_wrap);
    tcase_add_test(tests, a_silent_warp_drops_the_placement);
    if (has_toolkit()) {
        tcase_add_test(tests, every_way_out_of_a_kernel_is_probed_and_nothing_else);
        for (int i = 0; wg_workloads[i] != NULL; i++) {
            tcase_add_loop_test(tests, a_probed_workload_keeps_its_resources, i, i + 1);
        }
    }
}
