#include "sim/api/capture.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

#include <stdio.h>

/* A device whose every kernel adds `increment` to the first byte. It logs what it is asked. */
typedef struct {
    WgDevice device;
    uint8_t memory[4];
    uint8_t increment;
    WgAddress next_address;
    bool obliges; /* with the address that an allocation asks for */
    uint32_t runs;
    char log[1024];
} Fake;

#define LOG(device, ...)                                                \
    snprintf(((Fake *)(device))->log + strlen(((Fake *)(device))->log), \
             sizeof(((Fake *)(device))->log) - strlen(((Fake *)(device))->log), __VA_ARGS__)

static WgStatus allocate(WgDevice *device, uint64_t bytes, WgAddress *address, WgError *error) {
    (void)error;
    if (*address == 0 || !((Fake *)device)->obliges) {
        *address = ((Fake *)device)->next_address;
    }
    LOG(device, "allocate %u at %u;", (uint32_t)bytes, (uint32_t)*address);
    return WG_OK;
}

static WgStatus release(WgDevice *device, WgAddress address, WgError *error) {
    (void)error;
    LOG(device, "release %u;", (uint32_t)address);
    return WG_OK;
}

static WgStatus copy_in(WgDevice *device, WgAddress to, const void *from, uint64_t bytes,
                        WgError *error) {
    (void)error;
    memcpy(((Fake *)device)->memory, from, bytes);
    LOG(device, "in %u %.4s;", (uint32_t)to, (const char *)from);
    return WG_OK;
}

static WgStatus copy_out(WgDevice *device, void *to, WgAddress from, uint64_t bytes,
                         WgError *error) {
    (void)error;
    memcpy(to, ((Fake *)device)->memory, bytes);
    LOG(device, "out %u;", (uint32_t)from);
    return WG_OK;
}

static WgStatus load(WgDevice *device, const WgModuleImage *image, WgModuleId *module,
                     WgError *error) {
    (void)error;
    *module = 0;
    LOG(device, "load %s %s %s;", image->file_name, image->source, image->listing);
    return WG_OK;
}

static WgStatus launch_kernel(WgDevice *device, const WgLaunch *launch, WgError *error) {
    (void)error;
    ((Fake *)device)->memory[0] += ((Fake *)device)->increment;
    LOG(device, "launch %s %u %u %u %u %u %u;", launch->kernel, launch->grid.y, launch->block.z,
        launch->cluster.x, launch->dynamic_shared_bytes, launch->argument_bytes,
        launch->arguments[8]);
    return WG_OK;
}

static WgStatus synchronize(WgDevice *device, WgError *error) {
    (void)error;
    LOG(device, "synchronize;");
    return WG_OK;
}

static Fake make_fake(WgAddress next_address) {
    static const WgDeviceOps ops = {.allocate = allocate,
                                    .release = release,
                                    .copy_to_device = copy_in,
                                    .copy_to_host = copy_out,
                                    .load_module = load,
                                    .launch = launch_kernel,
                                    .synchronize = synchronize};
    return (Fake){.device = {&ops, {.sm_count = 7, .memory_bytes = 4}},
                  .increment = 1,
                  .next_address = next_address,
                  .obliges = true};
}

static WgStatus sample_program(WgDevice *device, void *context, WgError *error) {
    (void)context;
    WgLaunch launch = {.kernel = "bump",
                       .grid = {1, device->info.sm_count, 1},
                       .block = {1, 1, 5},
                       .cluster = {2, 1, 1},
                       .dynamic_shared_bytes = 64};
    char data[] = "abcd";
    WgAddress address = 0;
    WG_TRY(wg_load_module(
        device, &(WgModuleImage){.file_name = "a.cu", .source = "code", .listing = "sass"},
        &launch.module, error));
    WG_TRY(wg_upload(device, data, 4, &address, error));
    wg_push_address(&launch, address);
    wg_push_u32(&launch, 42);
    WG_TRY(wg_launch(device, &launch, error));
    WG_TRY(wg_synchronize(device, error));
    WG_TRY(wg_copy_to_host(device, data, address, 4, error));
    return wg_release(device, address, error);
}

/* As a real GPU does. */
static WgStatus run_three_times(void *context, WgProgram program, WgRecord *record,
                                WgError *error) {
    (void)record;
    for (Fake *fake = context; fake->runs < 3; fake->runs++) {
        fake->log[0] = '\0';
        WG_TRY(program.run(&fake->device, program.context, error));
    }
    return WG_OK;
}

static WgError error;
static WgRecord record;
static Fake original;

/* Through a file, so that each test also shows that the file keeps the capture. */
static void capture_sample(void) {
    original = make_fake(4096);
    ASSERT_OK(wg_capture_run((WgRunner){run_three_times, &original},
                             (WgProgram){sample_program, NULL}, &record, &error));
    const char *path = scratch_path("captured.wgr");
    ASSERT_OK(wg_record_write(&record, path, &error));
    wg_record_free(&record);
    ASSERT_OK(wg_record_read(&record, path, &error));
}

static void free_record(void) {
    wg_record_free(&record);
}

static WgStatus replay_on(Fake *fake) {
    const WgProgram program = wg_capture_program(record.capture);
    return program.run(&fake->device, program.context, &error);
}

START_TEST(a_replay_makes_the_calls_of_one_run_at_the_same_addresses) {
    Fake other = make_fake(8192);
    ASSERT_OK(replay_on(&other));
    ck_assert_str_eq(other.log, "load a.cu code sass;allocate 4 at 4096;in 4096 abcd;"
                                "launch bump 7 5 2 64 12 42;synchronize;out 4096;release 4096;");
    ck_assert_str_eq(other.log, original.log);
    ck_assert_uint_eq(original.runs, 3);
}
END_TEST

START_TEST(a_replay_fails_on_another_output) {
    Fake other = make_fake(4096);
    other.increment = 2;
    ASSERT_FAILS(replay_on(&other), WG_FAILED, "4 bytes copied back from 0x1000 differ");
}
END_TEST

START_TEST(a_replay_needs_its_addresses) {
    Fake other = make_fake(8192);
    other.obliges = false;
    ASSERT_FAILS(replay_on(&other), WG_BAD_INPUT, "replay on the model");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, capture_sample, free_record);
    tcase_add_test(tests, a_replay_makes_the_calls_of_one_run_at_the_same_addresses);
    tcase_add_test(tests, a_replay_fails_on_another_output);
    tcase_add_test(tests, a_replay_needs_its_addresses);
}
