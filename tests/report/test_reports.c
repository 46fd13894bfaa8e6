#include "tests/support/made_up_record.h"
#include "tests/support/suite.h"
#include "viz/report/format.h"
#include "viz/report/json.h"
#include "viz/report/names.h"
#include "viz/report/terminal.h"

static WgRecord model;
static WgRecord card;
static char text[1 << 14];
static FILE *stream;

#define ASSERT_SAYS(words)                                                                         \
    ck_assert_msg(fflush(stream) == 0 && strstr(text, (words)), "no \"%s\" in:\n%.2000s", (words), \
                  text)

static void set_up(void) {
    model = made_up_record(WG_SOURCE_MODEL);
    card = made_up_record(WG_SOURCE_GPU);
    made_up_kernel(&model, "kernel", 264, 128);
    made_up_kernel(&card, "kernel", 264, 128)->duration_ns = 8000;
    stream = fmemopen(text, sizeof text, "w");
}

static void tear_down(void) {
    fclose(stream);
    wg_record_free(&model);
    wg_record_free(&card);
}

START_TEST(figures_get_separators_and_units) {
    ck_assert_int_eq(strcmp(wg_format_count(999).text, "999"), 0);
    ck_assert_int_eq(strcmp(wg_format_count(1234567).text, "1,234,567"), 0);
    ck_assert_int_eq(strcmp(wg_format_time(12340).text, "12.34 us"), 0);
    ck_assert_int_eq(strcmp(wg_format_time(2.5e6).text, "2.500 ms"), 0);
    ck_assert_int_eq(strcmp(wg_format_bytes(3 << 19).text, "1.5 MiB"), 0);
    ck_assert_int_eq(strcmp(wg_format_size((WgDim3){4, 1, 2}).text, "4x1x2"), 0);
}
END_TEST

START_TEST(a_run_ranks_its_stalls_and_derives_its_rates) {
    WgCounters *counters = &model.kernels[0].counters;
    counters->stall_cycles[WG_STALL_SELECTED] = 25;
    counters->stall_cycles[WG_STALL_BARRIER] = 75;
    counters->counts[WG_COUNTER_DRAM_READ_BYTES] = 15000000;
    counters->counts[WG_COUNTER_DRAM_WRITE_BYTES] = 5000000;
    counters->counts[WG_COUNTER_LOCAL_REQUESTS] = 3;
    counters->counts[WG_COUNTER_TEXTURE_REQUESTS] = 1;
    wg_print_run(stream, &model, "fine");
    ASSERT_SAYS("local   3 requests");
    ASSERT_SAYS("texture 1 request\n");
    ASSERT_SAYS("stalls      75% #########    barrier");
    ASSERT_SAYS(" 25% ###          selected");
    ASSERT_SAYS("2000 GB/s");
    ASSERT_SAYS("50%: room for 8 blocks, 32 of 64 warps");
    ASSERT_SAYS("0.25 waves");
    ck_assert_ptr_null(strstr(text, "nan"));
}
END_TEST

START_TEST(a_measured_run_names_its_source_and_each_kernel) {
    made_up_kernel(&card, "slower", 1, 32);
    wg_print_run(stream, &card, "fine");
    ASSERT_SAYS("Made-up card, made-up driver, 2001-02-03\n");
    ASSERT_SAYS("median of 9 runs, timed by CUPTI");
    ASSERT_SAYS("kernel kernel: grid 264");
    ASSERT_SAYS("kernel slower: grid 1");
    ASSERT_SAYS("only the model counts");
    card.kernels[0].duration_ns = 0;
    wg_copy_text(card.failure, sizeof card.failure, "a fault");
    wg_print_run(stream, &card, "fine");
    ASSERT_SAYS("not taken in a failed run");
}
END_TEST

START_TEST(thousands_of_launches_fold_into_one_entry_for_each_kernel) {
    for (uint32_t i = 0; i < 2000; i++) {
        made_up_kernel(&model, "_Z4stepILi2EEvPf", 1, 32)->duration_ns = i == 7 ? 3000 : 1000;
        made_up_kernel(&card, "_Z4stepILi2EEvPf", 1, 32)->duration_ns = 2002;
    }
    wg_print_run(stream, &model, "fine");
    wg_print_comparison(stream, &model, "here", &card, "there");
    ASSERT_SAYS("2 kernels in 2,001 launches");
    ASSERT_SAYS("kernel step<2>(float*): grid 1, block 32\n"
                "  launches   2,000, of 1.00 us to 3.00 us, and 2.002 ms in all\n"
                "             this entry is of the largest, launch 9 of the run\n");
    ASSERT_SAYS("error      -50.0%");
    ck_assert_uint_lt(strlen(text), 5000);
}
END_TEST

START_TEST(names_are_demangled_where_they_can_be) {
    static const char *const cases[][2] = {
        {"plain", "plain"},
        {"_Z", "_Z"},
        {"_ZN12_GLOBAL__N_11kEPFviE", "(anonymous namespace)::k"},
        {"__nv_static_25__5a1b_4_m_cu_main__Z1kv", "k"},
    };
    for (size_t i = 0; i < WG_COUNT(cases); i++) {
        const WgText title = wg_kernel_title(cases[i][0]);
        ck_assert_str_eq(title.text, cases[i][1]);
    }
    const WgText label = wg_kernel_label("_ZN5outer5inner4sortINS_4LongEEEvv", 14);
    ck_assert_str_eq(label.text, "sort<outer:...");
    WgError error = {.message = "kernel _Z8overflowPi, block 1: _Z, a_Z1kv"};
    wg_demangle_message(&error);
    ck_assert_str_eq(error.message, "kernel overflow, block 1: _Z, a_Z1kv");
}
END_TEST

START_TEST(a_comparison_of_the_same_work_gives_an_error) {
    wg_print_comparison(stream, &model, "here", &card, "there");
    ASSERT_SAYS("error      +25.0%");
    ASSERT_SAYS("100% of the first wave's 264 blocks on the same SM");
    ASSERT_SAYS("aligned");
}
END_TEST

START_TEST(a_comparison_of_other_work_gives_only_a_difference) {
    card.kernels[0].code_hash++;
    wg_print_comparison(stream, &model, "here", &card, "there");
    ASSERT_SAYS("caution    different machine code");
    ASSERT_SAYS("difference +25.0%");
}
END_TEST

START_TEST(json_has_null_for_what_a_card_does_not_give) {
    wg_copy_text(card.device, sizeof card.device, "caf\xe9");
    json_t *root = wg_json_run(&card);
    json_dumpf(root, stream, 0);
    json_decref(root);
    ASSERT_SAYS("\"duration_ns\": 8000.0, \"warp_instructions\": null");
    ASSERT_SAYS("\"simulation_seconds\": null");
    ASSERT_SAYS("\"device\": \"caf?\"");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, figures_get_separators_and_units);
    tcase_add_test(tests, a_run_ranks_its_stalls_and_derives_its_rates);
    tcase_add_test(tests, a_measured_run_names_its_source_and_each_kernel);
    tcase_add_test(tests, thousands_of_launches_fold_into_one_entry_for_each_kernel);
    tcase_add_test(tests, names_are_demangled_where_they_can_be);
    tcase_add_test(tests, a_comparison_of_the_same_work_gives_an_error);
    tcase_add_test(tests, a_comparison_of_other_work_gives_only_a_difference);
    tcase_add_test(tests, json_has_null_for_what_a_card_does_not_give);
}
