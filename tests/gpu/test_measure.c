/* The whole GPU backend, on the real toolkit and a fake card. */
#include "gpu/driver/measure.h"
#include "tests/gpu/fake_card.h"
#include "tests/gpu/toolkit.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <time.h>

static const WgModuleImage image = {.file_name = "k.cu",
                                    .source = "extern \"C\" __global__ void k(int *p) { *p = 1; }",
                                    .listing = NULL};

typedef struct {
    WgLaunch launch;
    uint32_t launches, passes;
    uint32_t changing_pass, wrong_pass; /* counted from 1; 0 for none */
    bool dawdles;                       /* so that the card waits for the host */
} Script;

static Script plain_script(void) {
    fake_card_reset();
    return (Script){{.kernel = "k", .grid = {3, 1, 1}, .block = {64, 1, 1}}, .launches = 2};
}

static WgStatus follow_script(WgDevice *device, void *context, WgError *error) {
    Script *script = context;
    WgLaunch launch = script->launch;
    WgModuleId module = 0;
    WgAddress address = 0;
    uint32_t word = 0;
    script->passes++;
    WG_TRY(wg_load_module(device, &image, &module, error));
    WG_TRY(wg_upload(device, &word, sizeof word, &address, error));
    wg_push_address(&launch, address);
    launch.grid.y += script->passes == script->changing_pass;
    nanosleep(&(struct timespec){.tv_nsec = script->dawdles ? 30000000 : 0}, NULL);
    for (uint32_t i = 0; i < script->launches; i++) {
        WG_TRY(wg_launch(device, &launch, error));
    }
    WG_TRY(wg_copy_to_host(device, &word, address, sizeof word, error));
    if (script->passes == script->wrong_pass) {
        return WG_FAIL(error, WG_FAILED, "wrong result");
    }
    return WG_OK;
}

static WgRecord record;

static WgStatus measure(Script *script, WgGpuOptions options, WgError *error) {
    wg_record_free(&record);
    const WgStatus status =
        wg_measure(&fake_cuda, options.event_timer ? NULL : &fake_cupti, &options,
                   (WgProgram){follow_script, script}, &record, error);
    ck_assert_int_eq(fake_card.held, 0);
    return status;
}

/* The first kernel is launch 1 of the plain pass, 3 of the warm-up, 5 to 13 of the repeats, and 15
 * of the first probed pass. */
START_TEST(durations_summarise_the_repeats_alone) {
    WgError error;
    Script script = plain_script();
    fake_card.is_busy = true;
    ASSERT_OK(measure(&script, (WgGpuOptions){.repeats = 5, .event_timer = _i != 0}, &error));
    ck_assert_str_eq(record.timer, _i != 0 ? "events" : "cupti");
    ck_assert_uint_eq(record.repeats, 5);
    ck_assert_uint_eq(record.kernel_count, 2);
    for (uint32_t i = 0; i < 2; i++) {
        const WgKernelRecord *kernel = &record.kernels[i];
        ck_assert_double_eq_tol(kernel->fastest_ns, (5 + i) * FAKE_STEP_NS, 0.01);
        ck_assert_double_eq_tol(kernel->duration_ns, (9 + i) * FAKE_STEP_NS, 0.01);
        ck_assert_double_eq_tol(kernel->slowest_ns, (13 + i) * FAKE_STEP_NS, 0.01);
        ck_assert_double_eq_tol(kernel->spread_ns, 4 * FAKE_STEP_NS, 0.01);
        ck_assert_double_eq_tol(kernel->probed_duration_ns, (15 + i) * FAKE_STEP_NS, 0.01);
        ck_assert_uint_eq(kernel->cycles, 2 * (9 + i) * FAKE_STEP_NS);
    }
}

/* The fake's clock stands still during a call, so the host's time comes off the kernel's here. */
START_TEST(events_give_a_timeline_and_leave_out_the_call_to_an_idle_stream) {
    WgError error;
    Script script = plain_script();
    script.launches = 100;
    script.dawdles = true;
    fake_card.is_busy = _i == 0;
    const WgGpuOptions options = {.repeats = 1, .event_timer = true, .no_placement = true};
    ASSERT_OK(measure(&script, options, &error));
    ck_assert_uint_eq(record.operation_count, 1 + 100 + 1);
    double call_ns = 0;
    for (uint32_t i = 1; i <= 100; i++) {
        const WgOperation *kernel = &record.operations[i];
        ck_assert_double_eq_tol(kernel->end_ns - kernel[-1].end_ns, (200 + i) * FAKE_STEP_NS, 0.1);
        call_ns += kernel->start_ns - kernel[-1].end_ns;
    }
    ck_assert(_i == 0 ? call_ns < 10 : call_ns > 100);
}

START_TEST(a_record_has_the_card_its_gpcs_and_the_placement) {
    WgError error;
    Script script = plain_script();
    ASSERT_OK(measure(&script, (WgGpuOptions){0}, &error));
    ck_assert_str_eq(record.architecture, "sm_90a");
    ck_assert_ptr_nonnull(strstr(record.driver, "CUDA 13.0"));
    ck_assert_uint_eq(record.topology.gpc_count, 2);
    for (uint32_t sm = 0; sm < FAKE_SMS; sm++) {
        ck_assert_uint_eq(record.topology.gpc_of_sm[sm],
                          sm < FAKE_SMS - 2 ? sm % 2 : WG_GPC_UNKNOWN);
    }
    const WgKernelRecord *kernel = &record.kernels[1];
    ck_assert_uint_eq(kernel->placed_blocks, 3);
    ck_assert(kernel->blocks[2].sm == 2 && kernel->blocks[2].end_ns == 12);
    ck_assert_uint_eq(kernel->warps[5].slot, 1);
    /* The survey's and the twin, and one for each pass: plain, warm-up, timed and 3 probed. */
    ck_assert_uint_eq(fake_card.module_loads, 2 + 2 + record.repeats + 3);
}

START_TEST(a_functional_run_launches_each_kernel_once) {
    WgError error;
    Script script = plain_script();
    ASSERT_OK(measure(&script, (WgGpuOptions){.functional = true}, &error));
    ck_assert_uint_eq(fake_card.launches, 2);
    ck_assert_uint_eq(record.topology.gpc_count, 0);
    ck_assert_str_eq(record.timer, "none");
    ck_assert_ptr_nonnull(strstr(record.kernels[0].placement_note, "without the probe"));
}

START_TEST(the_probe_keeps_occupancy_or_stays_out) {
    WgError error;
    Script script = plain_script();
    fake_card.probed_blocks_per_sm = FAKE_BLOCKS_PER_SM + 2;
    ASSERT_OK(measure(&script, (WgGpuOptions){.repeats = 1}, &error));
    ck_assert_uint_eq(record.kernels[0].placed_blocks, 3);
    ck_assert_uint_eq(fake_card.last_shared_bytes,
                      FAKE_SHARED_BYTES / (FAKE_BLOCKS_PER_SM + 1) + 1);

    script = plain_script();
    fake_card.probed_blocks_per_sm = FAKE_BLOCKS_PER_SM - 1;
    ASSERT_OK(measure(&script, (WgGpuOptions){.repeats = 1}, &error));
    ck_assert_uint_eq(record.kernels[0].placed_blocks, 0);
    ck_assert_ptr_nonnull(strstr(record.kernels[0].placement_note, "how many blocks fit"));
}

/* Each failure must show: as the status, as a placement note, or as the fallback timer. */
START_TEST(every_return_code_is_checked_and_nothing_leaks) {
    const WgGpuOptions options = {.repeats = 1, .event_timer = _i != 0};
    for (uint32_t failing = 1;; failing++) {
        WgError error;
        Script script = plain_script();
        script.launches = 1;
        fake_card.failing_call = failing;
        const WgStatus status = measure(&script, options, &error);
        if (fake_card.calls < failing) {
            ASSERT_OK(status);
            ck_assert_uint_gt(failing, 50);
            break;
        }
        const char *words = status != WG_OK ? error.message : record.kernels[0].placement_note;
        const bool fell_back = !options.event_timer && strcmp(record.timer, "events") == 0;
        ck_assert_msg(fell_back || strstr(words, "it broke"), "call %u went unchecked", failing);
    }
}

START_TEST(failures_of_the_program_are_told_apart) {
    WgError error;
    Script script = plain_script();
    fake_card.fault = WG_CUDA_ERROR_ILLEGAL_ADDRESS;
    ASSERT_FAILS(measure(&script, (WgGpuOptions){0}, &error), WG_FAILED, "k, or a kernel before");
    ck_assert_uint_eq(record.kernel_count, 0);

    script = plain_script();
    script.wrong_pass = 1;
    ASSERT_FAILS(measure(&script, (WgGpuOptions){0}, &error), WG_FAILED, "wrong result");
    ck_assert_uint_eq(record.kernel_count, 2);

    script = plain_script();
    script.changing_pass = 3;
    ASSERT_FAILS(measure(&script, (WgGpuOptions){0}, &error), WG_FAILED, "other calls");

    script = plain_script();
    fake_card.loses_a_record = true;
    ASSERT_FAILS(measure(&script, (WgGpuOptions){0}, &error), WG_UNAVAILABLE, "1 kernels where 2");
}

static const struct {
    WgLaunch launch;
    const char *words;
} impossible[] = {
    {{.kernel = "other", .grid = {1, 1, 1}, .block = {1, 1, 1}}, "other: its module has no such"},
    {{.module = 1, .kernel = "k", .grid = {1, 1, 1}, .block = {1, 1, 1}}, "no module 1"},
    {{.kernel = "k", .grid = {0, 1, 1}, .block = {1, 1, 1}}, "a grid cannot be 0"},
    {{.kernel = "k", .grid = {1, 1, 1}, .block = {33, 32, 1}}, "1 to 1024 threads"},
    {{.kernel = "k", .grid = {3, 1, 1}, .block = {1, 1, 1}, .cluster = {2, 1, 1}}, "divide"},
    {{.kernel = "k", .grid = {9, 1, 1}, .block = {1, 1, 1}, .cluster = {9, 1, 1}}, "1 to 8"},
    {{.kernel = "k", .grid = {1, 1, 1}, .block = {1, 1, 1}, .dynamic_shared_bytes = 1 << 20},
     "at most 102400"},
    {{.kernel = "k", .grid = {1, 1, 1}, .block = {1, 1, 1}, .argument_bytes = 8}, "not 16"},
};

START_TEST(an_impossible_launch_is_refused_with_the_mend) {
    WgError error;
    Script script = plain_script();
    script.launch = impossible[_i].launch;
    ASSERT_FAILS(measure(&script, (WgGpuOptions){0}, &error), WG_BAD_INPUT, impossible[_i].words);
    ck_assert_uint_eq(fake_card.launches, 0);
}

START_TEST(an_older_card_runs_without_clusters) {
    WgError error;
    Script script = plain_script();
    fake_card.sm_version = 75;
    ASSERT_OK(measure(&script, (WgGpuOptions){.repeats = 1}, &error));
    ck_assert_str_eq(record.architecture, "sm_75");
    ck_assert(record.topology.sm_count == FAKE_SMS && record.topology.gpc_count == 0);
    ck_assert_uint_eq(record.kernels[0].placed_blocks, 3);

    script.launch.cluster = (WgDim3){3, 1, 1};
    ASSERT_FAILS(measure(&script, (WgGpuOptions){0}, &error), WG_UNAVAILABLE, "no clusters");
}

START_TEST(a_card_that_is_too_old_is_refused) {
    WgError error;
    Script script = plain_script();
    fake_card.sm_version = 70;
    ASSERT_FAILS(measure(&script, (WgGpuOptions){0}, &error), WG_UNAVAILABLE, "sm_75");
}

START_TEST(a_missing_toolkit_or_gpu_is_unavailable) {
    WgError error;
    Script script = plain_script();
    setenv("WARPGLASS_TOOLKIT", "/nowhere", 1);
    ASSERT_FAILS(measure(&script, (WgGpuOptions){0}, &error), WG_UNAVAILABLE, "nvcc");

    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    wg_record_free(&record);
    ASSERT_FAILS(
        wg_gpu_run(&(WgGpuOptions){0}, (WgProgram){follow_script, &script}, &record, &error),
        WG_UNAVAILABLE, "--on sim");
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_card_that_is_too_old_is_refused);
    tcase_add_test(tests, a_missing_toolkit_or_gpu_is_unavailable);
    if (has_toolkit()) {
        tcase_add_loop_test(tests, events_give_a_timeline_and_leave_out_the_call_to_an_idle_stream,
                            0, 2);
        tcase_add_loop_test(tests, durations_summarise_the_repeats_alone, 0, 2);
        tcase_add_test(tests, a_record_has_the_card_its_gpcs_and_the_placement);
        tcase_add_test(tests, a_functional_run_launches_each_kernel_once);
        tcase_add_test(tests, the_probe_keeps_occupancy_or_stays_out);
        tcase_add_loop_test(tests, every_return_code_is_checked_and_nothing_leaks, 0, 2);
        tcase_add_test(tests, failures_of_the_program_are_told_apart);
        tcase_add_loop_test(tests, an_impossible_launch_is_refused_with_the_mend, 0,
                            WG_COUNT(impossible));
        tcase_add_test(tests, an_older_card_runs_without_clusters);
    }
}
