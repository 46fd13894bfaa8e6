/* The built-in workloads on a real GPU. */
#include "gpu/driver/gpu.h"
#include "sim/chip/model.h"
#include "tests/support/suite.h"
#include "workloads/workload.h"

static void assert_timed(const WgKernelRecord *kernel) {
    ck_assert_double_gt(kernel->fastest_ns, 0);
    ck_assert_double_le(kernel->fastest_ns, kernel->duration_ns);
    ck_assert_double_le(kernel->duration_ns, kernel->slowest_ns);
    ck_assert_double_lt(kernel->spread_ns, 0.2 * kernel->duration_ns);
}

/* The most warps that one SM held at once. Blocks cannot be counted so: a card starts one in the
 * room of warps that have ended, while their blocks live on. Equal times are no overlap. */
static uint32_t most_resident(const WgKernelRecord *kernel, uint32_t sm) {
    const uint32_t each = kernel->warps_per_block, count = kernel->placed_blocks * each;
    uint32_t most = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t now = kernel->warps[i].start_ns;
        uint32_t resident = 0;
        for (uint32_t other = 0; kernel->blocks[i / each].sm == sm && other < count; other++) {
            resident += kernel->blocks[other / each].sm == sm &&
                        kernel->warps[other].start_ns <= now && kernel->warps[other].end_ns > now;
        }
        most = WG_MAX(most, resident);
    }
    return most;
}

static void assert_placed(const WgRecord *record, const WgKernelRecord *kernel) {
    ck_assert_str_eq(kernel->placement_note, "");
    ck_assert_uint_eq(kernel->placed_blocks, wg_volume(kernel->grid));
    ck_assert_double_lt(kernel->probed_duration_ns, 1.5 * kernel->duration_ns);
    uint64_t last_end_ns = 0;
    const uint64_t cluster = WG_MAX(wg_volume(kernel->cluster), 1);
    const uint8_t *gpc_of_sm = record->topology.gpc_of_sm;
    for (uint32_t i = 0; i < kernel->placed_blocks; i++) {
        ck_assert_uint_lt(kernel->blocks[i].sm, record->topology.sm_count);
        ck_assert_uint_eq(gpc_of_sm[kernel->blocks[i].sm],
                          gpc_of_sm[kernel->blocks[i - i % cluster].sm]);
        last_end_ns = WG_MAX(last_end_ns, kernel->blocks[i].end_ns);
    }
    ck_assert_double_lt((double)last_end_ns, kernel->probed_duration_ns + 2000);
    ck_assert_double_gt((double)last_end_ns, 0.5 * kernel->probed_duration_ns);
    /* An SM may have room for some warps beyond its blocks', but never for a whole block's. */
    ck_assert_uint_lt(most_resident(kernel, kernel->blocks[0].sm),
                      (kernel->blocks_per_sm + 1ULL) * kernel->warps_per_block);
}

static void assert_ran_the_listing(const WgJob *job, const WgKernelRecord *kernel) {
    WgError error;
    WgModuleImage image;
    char name[WG_NAME_SIZE];
    uint64_t hash = 0;
    ASSERT_OK(wg_job_image(job, &image, name, sizeof name, &error));
    ASSERT_OK(wg_model_code_hash(image.listing, kernel->name, &hash, &error));
    ck_assert_uint_eq(kernel->code_hash, hash);
}

#define FOR_HOPPER "cluster_sync cluster_histogram async_barrier gemm_cp_async gemm_mma gemm_wgmma"

static bool is_in_second_context(const WgRecord *record, size_t kernel) {
    for (size_t i = 0; i < record->operation_count; i++) {
        if (record->operations[i].kernel == kernel) {
            return record->operations[i].context != 0;
        }
    }
    return false;
}

enum { NESTED_ROOTS = 2, NESTED_CHILDREN = 109 };

START_TEST(a_workload_is_right_timed_and_placed) {
    WgError error;
    WgJob job;
    WgRecord record = {0};
    ASSERT_OK(wg_job_init(&job, wg_workloads[_i]->name, &error));
    const WgStatus status =
        wg_gpu_run(&(WgGpuOptions){.repeats = 5}, wg_job_program(&job), &record, &error);
    const bool lacks_clusters = record.topology.sm_count > 0 && record.topology.gpc_count == 0;
    const bool is_nested = strcmp(job.workload->name, "nested_launch") == 0;
    if (!lacks_clusters || strstr(FOR_HOPPER, job.workload->name) == NULL) {
        ASSERT_OK(status);
        ck_assert_str_eq(record.timer, is_nested ? "events" : "cupti");
        ck_assert_uint_gt(record.kernel_count, 0);
    }
    ck_assert(!is_nested || record.kernel_count == NESTED_ROOTS + NESTED_CHILDREN);
    for (size_t i = 0; i < (is_nested ? NESTED_ROOTS : record.kernel_count); i++) {
        assert_timed(&record.kernels[i]);
        if (!is_nested && !is_in_second_context(&record, i)) {
            assert_placed(&record, &record.kernels[i]);
        }
        if (strcmp(record.architecture, "sm_90a") == 0) {
            assert_ran_the_listing(&job, &record.kernels[i]);
        }
    }
    wg_record_free(&record);
}

static double vector_add_ns(bool event_timer, const char *timer) {
    WgError error;
    WgJob job;
    WgRecord record = {0};
    const WgGpuOptions options = {.event_timer = event_timer, .no_placement = true, .repeats = 5};
    ASSERT_OK(wg_job_init(&job, "vector_add", &error));
    ASSERT_OK(wg_gpu_run(&options, wg_job_program(&job), &record, &error));
    ck_assert_str_eq(record.timer, timer);
    const double duration_ns = record.kernels[0].duration_ns;
    wg_record_free(&record);
    return duration_ns;
}

START_TEST(events_add_a_few_microseconds) {
    const double added_ns = vector_add_ns(true, "events") - vector_add_ns(false, "cupti");
    ck_assert_double_gt(added_ns, 0);
    ck_assert_double_lt(added_ns, 50000);
}

void add_tests(TCase *tests) {
    for (int i = 0; wg_workloads[i] != NULL; i++) {
        if (wg_workloads[i]->model_only == NULL) {
            tcase_add_loop_test(tests, a_workload_is_right_timed_and_placed, i, i + 1);
        }
    }
    tcase_add_test(tests, events_add_a_few_microseconds);
}
