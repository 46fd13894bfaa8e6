/* What the b200 machine promises of its two dies and their link. */
#include "sim/memory/coalescer.h"
#include "sim/memory/l2.h"
#include "tests/support/assembly.h"
#include "tests/support/suite.h"

enum { LINES = 4096 };

static WgError error;
static WgMachine b200;
static WgL2 l2;
static WgCounters counters;

static void load_b200(const char *setting) {
    ASSERT_OK(wg_machine_load(&b200, "b200", &error));
    ASSERT_OK(wg_machine_set(&b200, setting, &error));
}

static WgStatus note_dies(WgDevice *device, void *dies, WgError *failure) {
    (void)failure;
    *(uint32_t *)dies = device->info.die_count;
    return WG_OK;
}

START_TEST(the_record_has_each_sm_on_its_gpc_s_die_and_names_the_code) {
    load_b200("chip.dies=2");
    WgModel model = {.machine = &b200};
    const WgRunner runner = wg_model_runner(&model);
    WgRecord record = {0};
    uint32_t dies = 0, sms[2] = {0}, gpcs[2] = {0};
    ASSERT_OK(runner.run(runner.context, (WgProgram){note_dies, &dies}, &record, &error));
    for (const WgRegionMember *member = record.regions;
         member < record.regions + record.region_count; member++) {
        ck_assert(strcmp(member->kind, "die") == 0 && member->number < 2);
        sms[member->number]++;
        gpcs[member->number] |= 1U << record.topology.gpc_of_sm[member->sm];
    }
    ck_assert_uint_eq(dies, 2);
    ck_assert_uint_eq(sms[0], 74);
    ck_assert_uint_eq(sms[1], 74);
    ck_assert_uint_eq(gpcs[0] & gpcs[1], 0);
    ck_assert_ptr_nonnull(strstr(record.device, "B200 running sm_90a code"));
    wg_record_free(&record);
}

START_TEST(one_die_leaves_no_region) {
    Kernel kernel = {.code = "EXIT\n"};
    must_run(&kernel);
    ck_assert_uint_eq(kernel.record.region_count, 0);
}

START_TEST(two_dies_need_a_partition_each) {
    load_b200("l2.partitions=1");
    ASSERT_FAILS(wg_machine_check(&b200, &error), WG_BAD_INPUT, "chip.dies is 2");
}

enum { OWN_DIE = 1, OTHER_DIE = 2 };

/* Has die 0 ask all at once for `count` lines whose homes are in `homes`, and returns when the last
 * is served. */
static uint64_t read_lines(uint32_t homes, uint32_t count, bool are_in_l2) {
    uint64_t last = 0;
    l2 = (WgL2){0};
    counters = (WgCounters){0};
    ASSERT_OK(wg_l2_create(&l2, &b200, &error));
    wg_l2_receive_copy(&l2, 0, are_in_l2 ? (uint64_t)4 * LINES * WG_LINE_BYTES : 0, WG_ALL_SHARDS);
    for (uint64_t line = 0; count > 0; line++) {
        if ((homes >> wg_l2_place(&l2.map, line).home & 1) != 0) {
            WgTraffic traffic = {0};
            const WgL2Request request = {.line = line,
                                         .place = wg_l2_place(&l2.map, line),
                                         .sectors = WG_WHOLE_LINE,
                                         .traffic = &traffic};
            const uint64_t served = wg_l2_read(&l2, &request);
            last = WG_MAX(last, served);
            count--;
            counters.counts[WG_COUNTER_L2_LINK_SECTORS] += traffic.link;
            counters.counts[WG_COUNTER_DRAM_READ_BYTES] +=
                (uint64_t)traffic.dram_reads * WG_SECTOR_BYTES;
        }
    }
    wg_l2_free(&l2);
    return last;
}

START_TEST(only_the_other_die_s_lines_cross_the_link_and_pay_its_latency) {
    load_b200("l2.far_latency=1000");
    const uint64_t own = read_lines(OWN_DIE, 1, true);
    ck_assert_uint_eq(counters.counts[WG_COUNTER_L2_LINK_SECTORS], 0);
    ck_assert_double_eq_tol((double)(read_lines(OTHER_DIE, 1, true) - own), 1000, 100);
    ck_assert_uint_eq(counters.counts[WG_COUNTER_L2_LINK_SECTORS], WG_LINE_SECTORS);
}

START_TEST(the_link_carries_half_of_its_bandwidth_each_way) {
    load_b200("l2.link_bandwidth=100");
    const uint32_t lines = 32 * LINES; /* enough to fall evenly on the slices' links */
    const double ns = (double)read_lines(OTHER_DIE, lines, true) * 1000 / b200.chip_clock;
    ck_assert_double_eq_tol(lines * WG_LINE_BYTES / ns, 50, 2);
    ck_assert_uint_lt(read_lines(OWN_DIE, LINES, true), 1000);
}

START_TEST(each_die_has_half_of_dram) {
    load_b200("dram.bandwidth=100");
    ASSERT_OK(wg_machine_set(&b200, "dram.channels=8", &error));
    const uint64_t both = read_lines(OWN_DIE | OTHER_DIE, LINES, false);
    ck_assert_double_eq_tol((double)read_lines(OWN_DIE, LINES, false) / (double)both, 2, 0.2);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_record_has_each_sm_on_its_gpc_s_die_and_names_the_code);
    tcase_add_test(tests, one_die_leaves_no_region);
    tcase_add_test(tests, two_dies_need_a_partition_each);
    tcase_add_test(tests, only_the_other_die_s_lines_cross_the_link_and_pay_its_latency);
    tcase_add_test(tests, the_link_carries_half_of_its_bandwidth_each_way);
    tcase_add_test(tests, each_die_has_half_of_dram);
}
