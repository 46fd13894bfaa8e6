/* The GSP's queue and the launch path. */
#include "sim/chip/channel.h"
#include "tests/support/machines.h"
#include "tests/support/suite.h"

#include <stdio.h>

#define COSTS                                                                                     \
    "gsp.context=5 gsp.channel=1 gsp.allocate=2 gsp.module=3 gsp.launch=4 launch.pushbuffer=100 " \
    "launch.doorbell=20 launch.front_end=30 copy.latency=1 copy.to_host=2 "

START_TEST(the_gsp_serves_calls_in_turn) {
    WgGsp gsp = {.machine = h100_with(COSTS)};
    ck_assert_double_eq(wg_gsp_submit(&gsp, WG_GSP_ALLOCATE, 100).end_ns, 2100);
    const WgInterval queued = wg_gsp_submit(&gsp, WG_GSP_MODULE, 200);
    ck_assert(queued.start_ns == 2100 && queued.end_ns == 5100);
    ck_assert_double_eq(wg_gsp_submit(&gsp, WG_GSP_CHANNEL, 9000).start_ns, 9000);
}

/* Launches kernels of 1000 ns, then copies 1000 bytes back. */
static const char *timeline(const char *settings, uint32_t launches) {
    static char text[1024];
    WgError error;
    WgChannel channel;
    WgRecord record = {0};
    ASSERT_OK(wg_channel_open(&channel, h100_with(settings), &record, &error));
    for (uint32_t i = 0; i < launches; i++) {
        ASSERT_OK(wg_channel_launch(&channel, 1000, &error));
    }
    ASSERT_OK(wg_channel_copy(&channel, 1000, false, &error));
    text[0] = '\0';
    for (size_t i = 0; i < record.activity_count; i++) {
        const WgActivity *step = &record.activities[i];
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s.%s %.0f-%.0f, ", step->unit,
                 step->name, step->start_ns, step->end_ns);
    }
    wg_record_free(&record);
    return text;
}

START_TEST(launches_pass_the_gsp_by_and_queue_behind_each_other) {
    ck_assert_str_eq(timeline(COSTS, 2), "gsp.context 0-5000, gsp.channel 5000-6000, "
                                         "host.pushbuffer 6000-6100, pcie.doorbell 6100-6120, "
                                         "front_end.decode 6120-6150, gigathread.kernel 6150-7150, "
                                         "host.pushbuffer 6100-6200, pcie.doorbell 6200-6220, "
                                         "front_end.decode 7150-7180, gigathread.kernel 7180-8180, "
                                         "copy_engine.to_host 8180-9680, ");
}

START_TEST(the_simplified_path_goes_through_the_gsp) {
    ck_assert_ptr_nonnull(strstr(timeline(COSTS "launch.path=gsp", 1),
                                 "pcie.doorbell 6100-6120, gsp.launch 6120-10120, "
                                 "front_end.decode 10120-10150"));
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_gsp_serves_calls_in_turn);
    tcase_add_test(tests, launches_pass_the_gsp_by_and_queue_behind_each_other);
    tcase_add_test(tests, the_simplified_path_goes_through_the_gsp);
}
