#include "sim/api/machine.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <stdlib.h>

enum { TEXT_SIZE = 1 << 16 };

static WgError error;
static WgMachine machine;
static WgMachine reread;
static char text[TEXT_SIZE];

static void format_machine(const WgMachine *source, char *destination) {
    char *formatted = NULL;
    ASSERT_OK(wg_machine_format(source, &formatted, &error));
    wg_copy_text(destination, TEXT_SIZE, formatted);
    free(formatted);
}

static void load_h100(void) {
    ASSERT_OK(wg_machine_load(&machine, "h100", &error));
    format_machine(&machine, text);
}

static void assert_text_gives_machine(void) {
    ASSERT_OK(wg_machine_parse(&reread, text, "mine.ini", &error));
    ck_assert_mem_eq(&machine, &reread, sizeof machine);
}

/* Puts `line` in place of the line that starts with `start`, and returns its number. */
static uint32_t replace_line(const char *start, const char *line) {
    char *at = text;
    uint32_t number = 1;
    for (; strncmp(at, start, strlen(start)) != 0; number++) {
        at += strcspn(at, "\n") + 1;
        ck_assert(*at != '\0');
    }
    char *rest = strdup(at + strcspn(at, "\n"));
    snprintf(at, TEXT_SIZE - (size_t)(at - text), "%s%s", line, rest);
    free(rest);
    return number;
}

START_TEST(the_shipped_h100_is_sound_and_names_every_source) {
    ASSERT_OK(wg_machine_check(&machine, &error));
    ck_assert_uint_eq(machine.chip_clock, 1980);
    ck_assert_uint_eq(machine.topology.sm_count, 132);
    ck_assert_uint_eq(machine.topology.gpc_count, 8);
    ck_assert_uint_eq(machine.topology.gpc_of_sm[18], 1);
    ck_assert_uint_eq(machine.topology.gpc_of_sm[131], WG_GPC_UNKNOWN);
    ck_assert_str_ne(machine.topology_source, "");
    for (uint32_t id = 0; id < WG_FIGURE_COUNT; id++) {
        ck_assert_str_ne(machine.sources[id], "");
    }
}
END_TEST

START_TEST(a_path_loads_like_a_name) {
    ASSERT_OK(wg_machine_load(&reread, "sim/machines/h100.ini", &error));
    ck_assert_mem_eq(&machine, &reread, sizeof machine);
    ASSERT_FAILS(wg_machine_load(&reread, "h900", &error), WG_BAD_INPUT, "h100");
    ASSERT_FAILS(wg_machine_load(&reread, "sim", &error), WG_BAD_INPUT, "cannot read sim");
    ASSERT_FAILS(wg_machine_load(&reread, "/dev/zero", &error), WG_BAD_INPUT, "UTF-8");
}
END_TEST

START_TEST(formatting_round_trips) {
    ASSERT_OK(wg_machine_set(&machine, "chip.name=Card (PCIe) ()", &error));
    ASSERT_OK(wg_machine_set(&machine, "l2.latency=300 (a chase; 4 MB (warm) #2)", &error));
    ck_assert_str_eq(machine.chip_name, "Card (PCIe)");
    ck_assert_str_eq(machine.sources[WG_FIGURE_l2_latency], "a chase; 4 MB (warm) #2");
    machine.dram_bandwidth = 1000.0 / 3;
    format_machine(&machine, text);
    ck_assert_ptr_nonnull(strstr(text, "# Device memory\nmemory = "));
    assert_text_gives_machine();
}
END_TEST

START_TEST(a_long_list_of_sms_round_trips) {
    machine.topology = (WgTopology){0};
    ASSERT_OK(wg_machine_set(&machine, "topology.lone=0-511", &error));
    ASSERT_OK(wg_machine_check(&machine, &error));
    format_machine(&machine, text);
    assert_text_gives_machine();
}
END_TEST

START_TEST(a_file_saved_on_windows_means_the_same) {
    char *clean = strdup(text);
    size_t length = (size_t)snprintf(text, sizeof text, "\xef\xbb\xbf");
    for (const char *at = clean; *at != '\0'; at++) {
        if (*at == '\n') {
            text[length++] = '\r';
        }
        text[length++] = *at;
    }
    text[length] = '\0';
    free(clean);
    assert_text_gives_machine();
}
END_TEST

START_TEST(case_spaces_and_comments_mean_the_same) {
    ASSERT_OK(wg_machine_set(&machine, "chip.clock=1500 (mine)", &error));
    ASSERT_OK(wg_machine_set(&machine, "scheduler.policy=oldest ()", &error));
    replace_line("[chip]", "  [ CHIP ] ; the card");
    replace_line("clock =", "\t Clock=1500mhz  ( mine ) # was 1980 (boost)");
    replace_line("policy =", "POLICY\xc2\xa0= Oldest ; for the lesson");
    assert_text_gives_machine();
}
END_TEST

START_TEST(a_size_may_be_in_any_binary_unit) {
    static const char *const spellings[] = {"shared.size=64K", "shared.size=64 KiB",
                                            "shared.size=64kib", "shared.size=65536 bytes",
                                            "shared.size=0.0625M"};
    for (size_t i = 0; i < WG_COUNT(spellings); i++) {
        machine.shared_size = 0;
        ASSERT_OK(wg_machine_set(&machine, spellings[i], &error));
        ck_assert_uint_eq(machine.shared_size, 65536);
    }
    ASSERT_OK(wg_machine_set(&machine, "l2.size=40 MiB", &error));
    ck_assert_uint_eq(machine.l2_size, 40960);
    ASSERT_OK(wg_machine_set(&machine, "chip.memory=24G", &error));
    ck_assert_uint_eq(machine.chip_memory, 24576);
    ASSERT_FAILS(wg_machine_set(&machine, "shared.size=64 KB", &error), WG_BAD_INPUT, "ambiguous");
    ASSERT_FAILS(wg_machine_set(&machine, "l2.size=100000 B", &error), WG_BAD_INPUT,
                 "whole number of KiB");
    ASSERT_FAILS(wg_machine_set(&machine, "l2.latency=1K", &error), WG_BAD_INPUT, "is in cycles");
}
END_TEST

static const struct {
    const char *start, *line, *cause;
} bad_lines[] = {
    {"clock =", "clock = 2 GHz", "chip.clock is in MHz, not \"GHz\""},
    {"clock =", "clock = 0", "chip.clock cannot be 0; use 1 to 100000 MHz"},
    {"clock =", "clock = 1,980 MHz", "the comma in chip.clock"},
    {"clock =", "clock = 1980.5", "chip.clock cannot be 1980.5; give a whole number"},
    {"clock =", "clock = nan", "chip.clock cannot be \"nan\""},
    {"clock =", "clock = 0x10", "chip.clock cannot be \"0x10\""},
    {"clock =", "clock =", "chip.clock has no value"},
    {"clock =", "clock = 1980 (mine", "unpaired parenthesis"},
    {"clock =", "clock 1980", "expected [section]"},
    {"clock =", "clok = 1980", "unknown machine key chip.clok; the nearest is chip.clock"},
    {"clock =", "name = Again", "chip.name was already set on line"},
    {"policy =", "policy = old", "scheduler.policy cannot be \"old\"; use one of hardware|"},
    {"gpc1 =", "gpc1 = 2 3 0", "SM 0 is listed twice"},
    {"gpc1 =", "gpc1 = 2 512", "\"512\" is no SM id"},
    {"gpc1 =", "gpc1 = 9-3", "\"9-3\" is no SM id"},
    {"# A Warpglass", "clock = 1", "clock is in no section"},
};

START_TEST(a_bad_line_gets_file_line_and_cause) {
    const uint32_t line = replace_line(bad_lines[_i].start, bad_lines[_i].line);
    char expected[WG_TEXT_SIZE];
    snprintf(expected, sizeof expected, "mine.ini:%u: %s", line, bad_lines[_i].cause);
    ASSERT_FAILS(wg_machine_parse(&reread, text, "mine.ini", &error), WG_BAD_INPUT, expected);
}
END_TEST

START_TEST(a_missing_key_is_named) {
    replace_line("clock =", "");
    ASSERT_FAILS(wg_machine_parse(&reread, text, "mine.ini", &error), WG_BAD_INPUT,
                 "without chip.clock");
}
END_TEST

START_TEST(a_few_figures_may_be_left_out_and_are_then_estimates) {
    static const char *const keys[] = {"warp_upkeep =",     "rejoin_latency =",
                                       "uniform_latency =", "line_share =",
                                       "dirty_share =",     "page =",
                                       "entries =",         "miss_latency = 10 ",
                                       "gpc_misses =",      "block_start_interval ="};
    replace_line(keys[_i], "");
    ASSERT_OK(wg_machine_parse(&reread, text, "mine.ini", &error));
    ck_assert(reread.sm_warp_upkeep == 3 && reread.sm_rejoin_latency == 8 &&
              reread.sm_uniform_latency == 10);
    ck_assert(reread.tlb_page == 16 && reread.tlb_entries == 16 && reread.tlb_miss_latency == 10);
    ck_assert_uint_eq(reread.sm_block_start_interval, machine.sm_block_start_interval);
    ck_assert_double_eq(reread.tlb_gpc_misses, machine.tlb_gpc_misses);
    ck_assert_double_eq(reread.l2_dirty_share, machine.l2_dirty_share);
    ck_assert_double_eq(reread.l2_line_share, machine.l2_line_share);
    ck_assert((strstr(reread.sources[WG_FIGURE_l2_line_share], "estimate") != NULL) == (_i == 3));
}
END_TEST

/* Never edit that file: a figure that is dropped, or added and not optional, must fail here. */
START_TEST(a_stored_file_without_a_base_still_opens) {
    ASSERT_OK(wg_machine_load(&reread, "tests/api/stored.ini", &error));
    ck_assert_uint_eq(reread.pipes_sfu_dispatch, 3);
    ck_assert_uint_eq(reread.l1_in_flight, 512);
    ck_assert_uint_eq(reread.sm_search_latency, machine.sm_search_latency);
    ck_assert_str_eq(reread.sources[WG_FIGURE_l2_contention], "estimate: taken from h100");
}
END_TEST

START_TEST(an_override_sets_value_and_source) {
    ASSERT_OK(wg_machine_set(&machine, "dram.bandwidth=1500.5 GB/s", &error));
    ASSERT_OK(wg_machine_set(&machine, "launch.path=gsp", &error));
    ck_assert_double_eq(machine.dram_bandwidth, 1500.5);
    ck_assert_uint_eq(machine.launch_path, WG_PATH_GSP);
    ck_assert_str_eq(machine.sources[WG_FIGURE_dram_bandwidth], "set for this run");
}
END_TEST

START_TEST(a_bad_override_changes_nothing) {
    ASSERT_FAILS(wg_machine_set(&machine, "l2.latency", &error), WG_BAD_INPUT, "section.key=value");
    ASSERT_FAILS(wg_machine_set(&machine, "policy=x", &error), WG_BAD_INPUT, "scheduler.policy");
    ASSERT_FAILS(wg_machine_set(&machine, "l2.latency=-1", &error), WG_BAD_INPUT, "cannot be -1");
    ASSERT_FAILS(wg_machine_set(&machine, "topology.gpc0=0 x", &error), WG_BAD_INPUT, "no SM id");
    assert_text_gives_machine();
}
END_TEST

START_TEST(a_topology_override_moves_and_drops_sms) {
    ASSERT_OK(wg_machine_set(&machine, "topology.gpc8=124-127", &error));
    ASSERT_OK(wg_machine_set(&machine, "topology.lone=", &error));
    ASSERT_OK(wg_machine_check(&machine, &error));
    ck_assert_uint_eq(machine.topology.sm_count, 128);
    ck_assert_uint_eq(machine.topology.gpc_count, 9);
    ck_assert_uint_eq(machine.topology.gpc_of_sm[127], 8);
}
END_TEST

static const struct {
    const char *assignment, *cause;
} contradictions[] = {
    {"tlb.page=3", "power of two"},
    {"topology.gpc0=0 1", "leaves out SM 16"},
    {"topology.gpc9=130 131", "topology.gpc8 has no SMs"},
    {"topology.lone=124-130", "even number"},
    {"sm.max_warps=62", "multiple of 4"},
    {"l1.size=235519", "raise it to 235520"},
    {"shared.size=1024", "shared.reserved"},
    {"l2.slices=81", "multiple of 2"},
    {"gigathread.first_gpc=8", "use 0 to 7"},
};

START_TEST(a_contradiction_is_refused) {
    ASSERT_OK(wg_machine_set(&machine, contradictions[_i].assignment, &error));
    ASSERT_FAILS(wg_machine_check(&machine, &error), WG_BAD_INPUT, contradictions[_i].cause);
}
END_TEST

START_TEST(a_figure_set_in_code_is_held_to_its_range) {
    machine.l2_partitions = 0;
    ASSERT_FAILS(wg_machine_check(&machine, &error), WG_BAD_INPUT, "l2.partitions cannot be 0");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, load_h100, NULL);
    tcase_add_test(tests, the_shipped_h100_is_sound_and_names_every_source);
    tcase_add_test(tests, a_path_loads_like_a_name);
    tcase_add_test(tests, formatting_round_trips);
    tcase_add_test(tests, a_long_list_of_sms_round_trips);
    tcase_add_test(tests, a_file_saved_on_windows_means_the_same);
    tcase_add_test(tests, case_spaces_and_comments_mean_the_same);
    tcase_add_test(tests, a_size_may_be_in_any_binary_unit);
    tcase_add_loop_test(tests, a_bad_line_gets_file_line_and_cause, 0, WG_COUNT(bad_lines));
    tcase_add_test(tests, a_missing_key_is_named);
    tcase_add_test(tests, a_stored_file_without_a_base_still_opens);
    tcase_add_loop_test(tests, a_few_figures_may_be_left_out_and_are_then_estimates, 0, 10);
    tcase_add_test(tests, an_override_sets_value_and_source);
    tcase_add_test(tests, a_bad_override_changes_nothing);
    tcase_add_test(tests, a_topology_override_moves_and_drops_sms);
    tcase_add_loop_test(tests, a_contradiction_is_refused, 0, WG_COUNT(contradictions));
    tcase_add_test(tests, a_figure_set_in_code_is_held_to_its_range);
}
