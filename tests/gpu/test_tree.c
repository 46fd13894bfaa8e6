/* The tree probe's PTX, as ptxas takes it, and what is made of its log. */
#include "gpu/driver/tree.h"
#include "gpu/toolchain/compile.h"
#include "tests/gpu/toolkit.h"
#include "tests/support/made_up_record.h"
#include "tests/support/suite.h"

#include <stdlib.h>

static void assemble(const char *ptx, WgCubin *cubin) {
    WgError error;
    WgBytes image;
    ASSERT_OK(wg_assemble_ptx(ptx, "sm_90a", &image, &error));
    ASSERT_OK(wg_cubin_read(&image, cubin, &error));
    wg_bytes_free(&image);
}

START_TEST(every_launch_is_probed_and_every_kernel_takes_its_row_at_one_offset) {
    static const char source[] = "extern \"C\" __global__ void bare() {}\n"
                                 "__device__ __noinline__ void relay() { bare<<<1, 1>>>(); }\n"
                                 "extern \"C\" __global__ void wide(char *p, short n) { if (n > 0) "
                                 "wide<<<1, 1>>>(p, n - 1); relay(); }\n";
    WgError error;
    WgBytes ptx, text;
    WgCubin untouched, probed;
    ASSERT_OK(wg_compile_ptx("k.cu", source, "sm_90a", &ptx, &error));
    assemble(ptx.data, &untouched);
    ck_assert(wg_ptx_launches_kernels(ptx.data));
    ck_assert_ptr_null(wg_tree_obstacle(ptx.data, &untouched));
    ck_assert_ptr_nonnull(wg_tree_obstacle("call __cudaCDP2LaunchDeviceV2_ptsz", &untouched));
    ASSERT_OK(wg_tree_ptx(ptx.data, &untouched, &text, &error));
    assemble(text.data, &probed);
    ck_assert_uint_eq(wg_tree_argument_offset(&untouched), 12);
    ck_assert_uint_eq(wg_cubin_kernel(&probed, "bare")->parameter_bytes, 16);
    ck_assert_uint_eq(wg_cubin_kernel(&probed, "wide")->parameter_bytes, 16);
    const char *real_call = strstr(text.data, "__cudaCDP2LaunchDeviceV2,");
    ck_assert_ptr_null(strstr(real_call + 1, "__cudaCDP2LaunchDeviceV2,"));
    wg_cubin_free(&untouched);
    wg_cubin_free(&probed);
    wg_bytes_free(&ptx);
    wg_bytes_free(&text);
}

enum { BLOCKS_STREAM, TAIL_STREAM = 3, FIRE_AND_FORGET, ORIGIN_NS = 1000000 };

static WgTreeRow row(uint64_t id, uint64_t parent, uint32_t launcher, uint64_t stream,
                     uint64_t start_ns, uint64_t end_ns) {
    return (WgTreeRow){id,
                       parent,
                       ORIGIN_NS + start_ns - 5,
                       stream,
                       ~(ORIGIN_NS + start_ns),
                       ORIGIN_NS + end_ns,
                       launcher,
                       0,
                       {2, 1, 1},
                       {32, 1, 1}};
}

/* The host's second kernel has the tree. */
static WgRecord read_log(void) {
    WgError error;
    WgRecord trees = {0};
    WgTreeRow *rows = calloc(WG_TREE_ROWS, sizeof *rows), *children = rows + WG_FIRST_CHILD_ROW;
    rows[WG_FIRST_HOST_ROW + 1] = row(70, 0, 0, 0, 0, 30);
    children[0] = row(9, 70, 0, BLOCKS_STREAM, 10, 20);
    children[1] = row(8, 70, 32, BLOCKS_STREAM, 15, 25); /* another block's */
    children[2] = row(7, 70, 1, BLOCKS_STREAM, 60, 70);
    children[3] = row(6, 9, 0, FIRE_AND_FORGET, 18, 50);
    children[4] = (WgTreeRow){.parent_id = 70}; /* a launch that failed */
    children[5] = row(5, 70, 0, TAIL_STREAM, 80, 90);
    children[6] = row(4, 1234, 0, FIRE_AND_FORGET, 80, 90); /* of a parent without a row */
    WgCubinKernel kernel = {.name = "child", .code_hash = 42};
    ASSERT_OK(
        wg_trees_add_log(&trees, rows, &(WgCubin){.kernel_count = 1, .kernels = &kernel}, &error));
    free(rows);
    return trees;
}

static WgRecord two_launches(void) {
    WgRecord record = made_up_record(WG_SOURCE_GPU);
    for (uint32_t i = 0; i < 2; i++) {
        made_up_kernel(&record, "parent", 2, 32);
        *wg_record_add_operation(&record) = (WgOperation){.stream = 5,
                                                          .kernel = i,
                                                          .parent = WG_NONE,
                                                          .start_ns = 1000.0 * i,
                                                          .end_ns = 1000.0 * i + 100};
    }
    return record;
}

/* The second time, by way of another run's record, as for a program that runs as a process. */
START_TEST(a_log_becomes_children_of_the_hosts_launch) {
    WgError error;
    WgRecord trees = read_log(), record = two_launches();
    if (_i == 1) {
        WgRecord run = two_launches();
        run.operations[1].start_ns = 777;
        ASSERT_OK(wg_record_adopt_trees(&run, &trees, 2, &error));
        wg_record_free(&trees);
        trees = run;
    }
    ASSERT_OK(wg_record_adopt_trees(&record, &trees, 1, &error));
    ck_assert_uint_eq(record.operation_count, 2);
    ASSERT_OK(wg_record_adopt_trees(&record, &trees, 2, &error));
    ck_assert(record.operation_count == 2 + 5 && record.kernel_count == 2 + 5);
    const WgOperation *first = &record.operations[2], *grandchild = &record.operations[5];
    ck_assert(first->parent == 1 && first->stream == 5 && record.operations[3].node == 32);
    ck_assert(first->issued_ns == 1005 && first->start_ns == 1010 && first->end_ns == 1050);
    ck_assert(grandchild->parent == 2 && grandchild->start_ns == 1018);
    const WgKernelRecord *kernel = &record.kernels[first->kernel];
    ck_assert(strcmp(kernel->name, "child") == 0 && kernel->code_hash == 42 && kernel->grid.x == 2);
    ck_assert_double_eq(kernel->duration_ns, 10);
    const WgDependency *order = record.dependencies;
    ck_assert_uint_eq(record.dependency_count, 2);
    ck_assert(order[0].before == 2 && order[0].after == 4 && order[0].kind == WG_DEPENDS_STREAM);
    ck_assert(order[1].before == 1 && order[1].after == 6 && order[1].kind == WG_DEPENDS_TAIL);
    wg_record_free(&trees);
    wg_record_free(&record);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_log_becomes_children_of_the_hosts_launch, 0, 2);
    if (has_toolkit()) {
        tcase_add_test(tests, every_launch_is_probed_and_every_kernel_takes_its_row_at_one_offset);
    }
}
