/* Launches from kernels, as nested_launch makes them. tests/cudart holds the calls to an H100's. */
#include "sim/chip/model.h"
#include "tests/support/machines.h"
#include "tests/support/suite.h"
#include "workloads/workload.h"

static WgStatus try_job(const char *settings, const char *machine, bool functional,
                        WgRecord *record, WgError *outcome) {
    WgError error;
    WgJob job;
    ASSERT_OK(wg_job_init(&job, "nested_launch", &error));
    ASSERT_OK(wg_job_set(&job, "depth=4 warm=0", &error));
    ASSERT_OK(wg_job_set(&job, settings, &error));
    *record = (WgRecord){0};
    return wg_model_run(&(WgModel){h100_with(machine), {.functional = functional}},
                        wg_job_program(&job), record, outcome);
}

static WgRecord run_job(const char *settings, const char *machine) {
    WgRecord record;
    WgError error;
    ASSERT_OK(try_job(settings, machine, false, &record, &error));
    return record;
}

static void assert_fails(const char *settings, const char *machine, const char *words) {
    WgRecord record;
    WgError error;
    ck_assert_int_eq(try_job(settings, machine, false, &record, &error), WG_FAILED);
    ck_assert_msg(strstr(error.message, words) != NULL, "%s", error.message);
    wg_record_free(&record);
}

/* When the operation's own blocks had ended. */
static double own_end_ns(const WgRecord *record, const WgOperation *operation) {
    const WgKernelRecord *kernel = &record->kernels[operation->kernel];
    uint64_t end_ns = 0;
    for (uint32_t i = 0; i < kernel->placed_blocks; i++) {
        end_ns = WG_MAX(end_ns, kernel->blocks[i].end_ns);
    }
    return operation->start_ns + (double)end_ns;
}

static const char *const manners[] = {"launch=0", "launch=1", "launch=2", "wait=1"};

START_TEST(a_child_lies_within_its_parents_operation) {
    WgRecord record = run_job(manners[_i], "");
    uint32_t children = 0, after_own_end = 0;
    for (size_t i = 0; i < record.operation_count; i++) {
        const WgOperation *child = &record.operations[i];
        if (child->parent != WG_NONE) {
            const WgOperation *parent = &record.operations[child->parent];
            ck_assert_double_gt(child->start_ns, parent->start_ns + h100_with("")->nested_call);
            ck_assert_double_le(child->end_ns, parent->end_ns);
            children++;
            after_own_end += child->end_ns > own_end_ns(&record, parent);
            ck_assert(strcmp(manners[_i], "launch=2") != 0 ||
                      child->start_ns > own_end_ns(&record, parent));
        }
    }
    ck_assert_uint_eq(children, 3 + 7 + 15);
    ck_assert_uint_eq(after_own_end == 0, strcmp(manners[_i], "wait=1") == 0);
    wg_record_free(&record);
}

START_TEST(tail_launches_run_one_at_a_time) {
    WgRecord record = run_job("launch=2", "");
    uint32_t siblings = 0;
    for (size_t i = 0; i < record.dependency_count; i++) {
        const WgDependency *order = &record.dependencies[i];
        const WgOperation *before = &record.operations[order->before],
                          *after = &record.operations[order->after];
        if (order->kind == WG_DEPENDS_TAIL && before->parent == after->parent) {
            ck_assert_double_le(before->end_ns, after->start_ns);
            siblings++;
        }
    }
    ck_assert_uint_eq(siblings, 25 - 11); /* all but the first child of each parent */
    wg_record_free(&record);
}

START_TEST(a_kernels_launches_are_prepared_once) {
    WgRecord plain = run_job("warm=1 depth=2", "nested.prepare=0");
    WgRecord slow = run_job("warm=1 depth=2", "nested.prepare=50000");
    /* The first tree has two levels of children. */
    ck_assert_double_eq_tol(slow.kernels[0].duration_ns - plain.kernels[0].duration_ns, 2 * 50000,
                            1000);
    ck_assert_double_eq_tol(slow.kernels[1].duration_ns, plain.kernels[1].duration_ns, 1000);
    wg_record_free(&plain);
    wg_record_free(&slow);
}

static uint64_t held_by(const WgRecord *record, const char *holder) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < record->holding_count; i++) {
        bytes += strcmp(record->holdings[i].holder, holder) == 0 ? record->holdings[i].bytes : 0;
    }
    return bytes;
}

START_TEST(only_levels_that_wait_get_backing_store) {
    WgRecord record = run_job(_i == 0 ? "pending=100" : "pending=100 wait=1", "");
    ck_assert_uint_eq(held_by(&record, "backing_store"), _i == 0 ? 0 : 3 * 150000000);
    ck_assert_uint_eq(held_by(&record, "launch_pool"),
                      100 * (uint64_t)h100_with("")->nested_pending);
    wg_record_free(&record);
}

START_TEST(limits_stop_the_nesting) {
    WgRecord record = run_job("wait=1 sync_depth=3", "chip.memory=512");
    wg_record_free(&record);
    assert_fails("wait=1 sync_depth=2", "", "error 68");
    assert_fails("wait=1", "chip.memory=400", "error 2 ");
    assert_fails("depth=6 pending=32", "", "error 69");
}

/* More parents wait than the chip has room for, so they must have given theirs up. */
START_TEST(a_waiting_parent_leaves_its_room_to_others) {
    WgRecord record;
    WgError error;
    ASSERT_OK(try_job("wait=1 depth=8 block=32", "sm.max_blocks=1", _i != 0, &record, &error));
    ck_assert_uint_gt(record.kernel_count, 2 * (size_t)record.topology.sm_count);
    wg_record_free(&record);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_child_lies_within_its_parents_operation, 0, WG_COUNT(manners));
    tcase_add_test(tests, tail_launches_run_one_at_a_time);
    tcase_add_loop_test(tests, only_levels_that_wait_get_backing_store, 0, 2);
    tcase_add_test(tests, a_kernels_launches_are_prepared_once);
    tcase_add_test(tests, limits_stop_the_nesting);
    tcase_add_loop_test(tests, a_waiting_parent_leaves_its_room_to_others, 0, 2);
}
