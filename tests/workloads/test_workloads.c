/* The built-in workloads on the model, at small and awkward sizes. */
#include "sim/chip/model.h"
#include "tests/support/machines.h"
#include "tests/support/suite.h"
#include "workloads/workload.h"

/* Small grids then take several waves, and fill the queues and caches. */
#define SMALL_QUEUES "l1.miss_queue=8 l1.in_flight=4 l2.size=64 sm.max_blocks=1"

static const struct {
    const char *workload, *settings;
} jobs[] = {
    {"vector_add", "n=40001 block=100"},
    {"matmul_naive", "n=45 block_x=5 block_y=7"},
    {"matmul_tiled", "n=50"},
    {"matmul_tiled", "n=33 tile=32"},
    {"matmul_tiled", "n=20 tile=8"},
    {"reduce", "n=30001 blocks=150 block=96"},
    {"occupancy", "held=240 blocks=3 steps=3"},
    {"occupancy", "held=16 blocks=140 block=40 steps=2 shared=60000"},
    {"divergence", "paths=7 group=3 steps=2 blocks=5 block=200"},
    {"coalescing", "n=9999 stride=33 offset=3 blocks=7"},
    {"bank_conflicts", "stride=16 steps=3 blocks=4 block=70"},
    {"wave_tail", "blocks=300 block=33 steps=2"},
    {"cluster_sync", "cluster=5 blocks=200 block=50 rounds=3"},
    {"cluster_sync", "cluster=16 blocks=32 rounds=2"},
    {"cluster_sync", "cluster=1 blocks=3 rounds=2"},
    {"gemm_pingpong", "m=131 n=67 k=11"},
    {"gemm_cp_async", "m=131 n=68 k=72 stages=2"},
    {"gemm_mma", "m=67 n=136 k=200"},
    {"cluster_histogram", "cluster=3 bins=100 n=9999 blocks=6 block=70"},
    {"cluster_histogram", "cluster=0 bins=7 n=999 blocks=2"},
    {"data_ladder", "level=2 hops=21"},
    {"async_barrier", "scope=2 work=2 rounds=5 blocks=3 block=70"},
    {"gemm_wgmma", "m=131 n=264 k=200 stages=2 cluster=3"},
};
enum { POLLING_JOBS = 2 }; /* the last ones, whose tries at an mbarrier depend on timing */

static WgRecord run_workload(const char *name, const char *settings, const char *machine,
                             WgModelOptions options) {
    WgError error;
    WgJob job;
    WgRecord record = {0};
    ASSERT_OK(wg_job_init(&job, name, &error));
    ASSERT_OK(wg_job_set(&job, settings, &error));
    ASSERT_OK(wg_model_run(&(WgModel){h100_with(machine), options}, wg_job_program(&job), &record,
                           &error));
    return record;
}

static WgRecord run_job(int index, const char *machine, WgModelOptions options) {
    return run_workload(jobs[index].workload, jobs[index].settings, machine, options);
}

static uint64_t instructions_of(WgRecord record) {
    const uint64_t count = record.kernels->counters.counts[WG_COUNTER_WARP_INSTRUCTIONS];
    wg_record_free(&record);
    return count;
}

START_TEST(neither_result_nor_instruction_count_depends_on_timing) {
    const uint64_t count = instructions_of(run_job(_i, "", (WgModelOptions){.functional = true}));
    const char *machines[] = {"", SMALL_QUEUES " scheduler.policy=oldest",
                              "scheduler.policy=round_robin l2.latency=8 l2.partitions=1"};
    for (size_t i = 0; i < WG_COUNT(machines); i++) {
        ck_assert_uint_eq(instructions_of(run_job(_i, machines[i], (WgModelOptions){0})), count);
    }
}

START_TEST(every_cycle_of_every_warp_has_one_stall_reason) {
    /* At a steady 1000 MHz the recorded spans are in cycles. */
    WgRecord record =
        run_job(_i, SMALL_QUEUES " chip.clock=1000 tensor.slowdown=0", (WgModelOptions){0});
    const WgKernelRecord *kernel = record.kernels;
    uint64_t resident = 0, charged = 0;
    for (uint32_t i = 0; i < kernel->placed_blocks * kernel->warps_per_block; i++) {
        resident += kernel->warps[i].end_ns - kernel->warps[i].start_ns;
    }
    for (uint32_t stall = 0; stall < WG_STALL_COUNT; stall++) {
        ck_assert_uint_le(kernel->counters.stall_cycles[stall], resident);
        charged += kernel->counters.stall_cycles[stall];
    }
    ck_assert_uint_eq(charged, resident);
    ck_assert_uint_eq(kernel->counters.counts[WG_COUNTER_WARP_CYCLES], resident);
    ck_assert_uint_eq(kernel->counters.stall_cycles[WG_STALL_SELECTED],
                      kernel->counters.counts[WG_COUNTER_WARP_INSTRUCTIONS]);
    wg_record_free(&record);
}

typedef struct {
    uint64_t seed, wanted, pauses, instructions;
} Pauser;

static uint64_t pause_at_random(void *context, const WgProgress *progress) {
    Pauser *pauser = context;
    ck_assert_uint_eq(progress->cycle, pauser->wanted);
    ck_assert_uint_ge(progress->warp_instructions, pauser->instructions);
    pauser->instructions = progress->warp_instructions;
    pauser->pauses++;
    return pauser->wanted += 1 + wg_random(&pauser->seed) % 40;
}

static void assert_same_run(const WgKernelRecord *a, const WgKernelRecord *b) {
    ck_assert_uint_eq(a->cycles, b->cycles);
    ck_assert_mem_eq(&a->counters, &b->counters, sizeof a->counters);
    bool is_same = true;
    for (uint32_t i = 0; i < a->placed_blocks * a->warps_per_block; i++) {
        const uint32_t block = i / a->warps_per_block;
        is_same &= a->warps[i].start_ns == b->warps[i].start_ns &&
                   a->warps[i].end_ns == b->warps[i].end_ns &&
                   a->warps[i].slot == b->warps[i].slot &&
                   a->blocks[block].sm == b->blocks[block].sm;
    }
    ck_assert(is_same);
}

START_TEST(a_run_paused_at_random_cycles_on_other_vectors_ends_identical) {
    const char *machines[] = {"", SMALL_QUEUES};
    for (size_t i = 0; i < WG_COUNT(machines); i++) {
        Pauser pauser = {.seed = (uint64_t)_i};
        WgRecord free_run = run_job(_i, machines[i], (WgModelOptions){0});
        WgRecord paused = run_job(_i, machines[i],
                                  (WgModelOptions){.pause = pause_at_random,
                                                   .pause_context = &pauser,
                                                   .vectors = WG_HOST_PORTABLE});
        ck_assert_uint_gt(pauser.pauses, 25);
        assert_same_run(free_run.kernels, paused.kernels);
        wg_record_free(&free_run);
        wg_record_free(&paused);
    }
}

/* Each run also checks its bytes against the workload's reference. */
START_TEST(the_number_of_host_threads_changes_nothing) {
    WgRecord alone = run_job(_i, "", (WgModelOptions){0});
    WgRecord shared = run_job(_i, "", (WgModelOptions){.threads = 2 + (uint32_t)_i % 4});
    assert_same_run(alone.kernels, shared.kernels);
    ck_assert_uint_eq(alone.cost_count, shared.cost_count);
    bool is_same = true;
    for (size_t i = 0; i < alone.cost_count; i++) {
        is_same &= alone.costs[i].issues == shared.costs[i].issues &&
                   alone.costs[i].warp_cycles == shared.costs[i].warp_cycles;
    }
    ck_assert(is_same);
    wg_record_free(&alone);
    wg_record_free(&shared);
    ck_assert_uint_eq(
        instructions_of(run_job(_i, "", (WgModelOptions){.functional = true, .threads = 3})),
        instructions_of(run_job(_i, "", (WgModelOptions){.functional = true})));
}

/* These have enough requests in an epoch for L2's shards to be served apart. The first has several
 * waves and a small L2, and the others' writes are scattered, or meet. */
static const struct {
    const char *workload, *size, *machine;
} busy_jobs[] = {{"vector_add", "n=400000", "l2.size=2560"},
                 {"coalescing", "stride=8", ""},
                 {"cluster_histogram", "cluster=0", ""},
                 {"gemm_wgmma", "k=64", ""}};

static WgRecord run_busy_job(int index, uint32_t threads) {
    return run_workload(busy_jobs[index].workload, busy_jobs[index].size, busy_jobs[index].machine,
                        (WgModelOptions){.threads = threads});
}

START_TEST(nor_does_a_crew_that_shares_out_l2_and_the_mail) {
    WgRecord alone = run_busy_job(_i, 1), shared = run_busy_job(_i, 7);
    assert_same_run(alone.kernels, shared.kernels);
    wg_record_free(&alone);
    wg_record_free(&shared);
}

/* Its copies are of eight pieces and a bit, and the job checks what comes back. */
START_TEST(threads_share_a_long_copy) {
    WgRecord record = run_workload("vector_add", "n=1048579", "",
                                   (WgModelOptions){.functional = true, .threads = 3});
    wg_record_free(&record);
}

/* Stands between a workload and the model, and flips one bit of what comes back. */
static const WgDeviceOps *real_operations;

static WgStatus copy_wrongly(WgDevice *device, void *to, WgAddress from, uint64_t bytes,
                             WgError *error) {
    WG_TRY(real_operations->copy_to_host(device, to, from, bytes, error));
    ((uint8_t *)to)[bytes - 4] ^= 1;
    return WG_OK;
}

static WgStatus run_with_bad_copies(WgDevice *device, void *job, WgError *error) {
    static WgDeviceOps operations;
    real_operations = device->ops;
    operations = *device->ops;
    operations.copy_to_host = copy_wrongly;
    device->ops = &operations;
    return wg_job_program(job).run(device, job, error);
}

START_TEST(one_wrong_bit_fails_the_reference_check) {
    WgError error;
    WgJob job;
    WgRecord record = {0};
    ASSERT_OK(wg_job_init(&job, jobs[_i].workload, &error));
    ASSERT_OK(wg_job_set(&job, jobs[_i].settings, &error));
    ASSERT_FAILS(wg_model_run(&(WgModel){h100_with(""), {.functional = true}},
                              (WgProgram){run_with_bad_copies, &job}, &record, &error),
                 WG_FAILED, "wrong result");
    wg_record_free(&record);
}

START_TEST(bad_settings_are_refused_with_the_choices) {
    WgError error;
    WgJob job;
    ASSERT_FAILS(wg_job_init(&job, "vecadd", &error), WG_BAD_INPUT, "choose from vector_add, ");
    ASSERT_OK(wg_job_init(&job, "vector_add", &error));
    ASSERT_FAILS(wg_job_set(&job, "m=1", &error), WG_BAD_INPUT,
                 "no parameter 'm'; it has n, block");
    ASSERT_FAILS(wg_job_set(&job, "n", &error), WG_BAD_INPUT, "name=value");
    const char *values[] = {"n=", "n=0", "n=-1", "n=1e6", "n=1,024", "n=99999999999999999999"};
    for (size_t i = 0; i < WG_COUNT(values); i++) {
        ASSERT_FAILS(wg_job_set(&job, values[i], &error), WG_BAD_INPUT, "from 1 to 268435456");
    }
}

START_TEST(only_the_default_and_the_variants_have_a_record_path) {
    WgError error;
    WgJob job;
    char path[WG_TEXT_SIZE];
    ASSERT_OK(wg_job_init(&job, "vector_add", &error));
    ck_assert(wg_job_record_path(&job, path, sizeof path));
    ck_assert_str_eq(path, "workloads/vector_add/records/default.wgr");
    ASSERT_OK(wg_job_set(&job, " block=32  n=262144", &error));
    ck_assert(wg_job_record_path(&job, path, sizeof path));
    ck_assert_str_eq(path, "workloads/vector_add/records/n-262144.block-32.wgr");
    ASSERT_OK(wg_job_set(&job, "block=33", &error));
    ck_assert(!wg_job_record_path(&job, path, sizeof path));
}

void add_tests(TCase *tests) {
    const int count = WG_COUNT(jobs);
    tcase_add_loop_test(tests, neither_result_nor_instruction_count_depends_on_timing, 0,
                        count - POLLING_JOBS);
    tcase_add_loop_test(tests, every_cycle_of_every_warp_has_one_stall_reason, 0, count);
    tcase_add_loop_test(tests, the_number_of_host_threads_changes_nothing, 0, WG_COUNT(jobs));
    tcase_add_loop_test(tests, a_run_paused_at_random_cycles_on_other_vectors_ends_identical, 0,
                        count);
    tcase_add_loop_test(tests, one_wrong_bit_fails_the_reference_check, 0, count);
    tcase_add_loop_test(tests, nor_does_a_crew_that_shares_out_l2_and_the_mail, 0,
                        WG_COUNT(busy_jobs));
    tcase_add_test(tests, threads_share_a_long_copy);
    tcase_add_test(tests, bad_settings_are_refused_with_the_choices);
    tcase_add_test(tests, only_the_default_and_the_variants_have_a_record_path);
}
