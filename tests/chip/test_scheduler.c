/* The warp scheduler and the register file, by themselves. */
#include "sim/chip/register_file.h"
#include "sim/chip/survey.h"
#include "sim/isa/decode.h"
#include "tests/support/machines.h"
#include "tests/support/suite.h"

enum { NO_WARP = WG_SEATS };

static WgSchedulers schedulers;
static WgReadiness readiness;
static WgIssueDelay delay;
static uint64_t ready_at[WG_SUBCORE_WARPS];

static void offer(uint32_t warp, WgPipe pipe, uint64_t cycle) {
    ready_at[warp] = cycle;
    wg_offer(&readiness, warp, pipe, cycle);
}

static void start(WgPolicy policy) {
    wg_schedulers_init(&schedulers, policy);
    wg_readiness_init(&readiness);
}

/* On the first sub-core, whose seats are its warps' and units' numbers. */
static uint32_t choose(uint64_t cycle, bool yields) {
    uint8_t lines[WG_SEATS] = {0};
    wg_list_lines(lines, &schedulers);
    if (cycle - readiness.window >= WG_WINDOW_TICKS) {
        wg_move_window(&readiness, cycle);
    }
    uint32_t tick = (uint32_t)(cycle - readiness.window);
    const uint64_t candidates = wg_survey(&readiness, lines, &tick, tick + 1);
    if (candidates == 0) {
        return NO_WARP;
    }
    const uint64_t place = wg_schedulers_prefer(&schedulers, candidates);
    const uint32_t warp = schedulers.seats[__builtin_ctzll(place)];
    wg_schedulers_note(&schedulers, place, yields ? place : 0);
    delay = wg_take_delay(&readiness, warp, cycle - ready_at[warp]);
    wg_withdraw(&readiness, warp);
    return warp;
}

static uint32_t choose_at(uint64_t cycle) {
    return choose(cycle, false);
}

START_TEST(the_hardware_leaves_a_warp_that_fills_a_queue_for_its_blocks_next) {
    start(WG_POLICY_HARDWARE);
    for (uint32_t warp = 0; warp < 3; warp++) {
        wg_schedulers_admit(&schedulers, warp, warp / 2);
        offer(warp, WG_PIPE_GLOBAL, 0);
    }
    for (uint32_t cycle = 0; cycle < 4; cycle++) {
        wg_schedulers_let_go(&schedulers, 0);
        const uint32_t warp = choose_at(cycle);
        ck_assert_uint_eq(warp, cycle % 2);
        offer(warp, WG_PIPE_GLOBAL, cycle + 1);
    }
}

/* Warps 2, 0 and 1 are born in that order, in `blocks` blocks. Each is ready again at once, but for
 * a pause of the first to issue after its second turn. */
static const char *issue_order(WgPolicy policy, bool yields, uint32_t blocks) {
    static char order[7];
    start(policy);
    for (uint32_t i = 0; i < 3; i++) {
        wg_schedulers_admit(&schedulers, (i + 2) % 3, i * blocks / 3);
        offer((i + 2) % 3, WG_PIPE_FP32, 0);
    }
    for (uint32_t cycle = 0; cycle < 6; cycle++) {
        const uint32_t warp = choose(cycle, yields);
        order[cycle] = (char)('0' + warp);
        offer(warp, WG_PIPE_FP32, cycle + (cycle == 1 ? 3 : 1));
    }
    return order;
}

START_TEST(each_policy_picks_its_warp) {
    ck_assert_str_eq(issue_order(WG_POLICY_HARDWARE, false, 3), "220000");
    ck_assert_str_eq(issue_order(WG_POLICY_OLDEST, false, 1), "220022");
    ck_assert_str_eq(issue_order(WG_POLICY_ROUND_ROBIN, false, 3), "012012");
    ck_assert_str_eq(issue_order(WG_POLICY_HARDWARE, true, 3), "202120");
    ck_assert_str_eq(issue_order(WG_POLICY_HARDWARE, true, 1), "201201");
}

START_TEST(a_warp_issues_in_its_cycle_and_not_before) {
    start(WG_POLICY_HARDWARE);
    ck_assert_uint_eq(wg_readiness_next_cycle(&readiness), UINT64_MAX);
    offer(5, WG_PIPE_INT32, 100);
    ck_assert_uint_eq(wg_readiness_next_cycle(&readiness), 100);
    ck_assert_uint_eq(choose_at(99), NO_WARP);
    ck_assert_uint_eq(choose_at(100), 5);
    ck_assert_uint_eq(choose_at(101), NO_WARP);
}

START_TEST(a_busy_pipe_holds_only_its_own_warps_and_is_blamed) {
    start(WG_POLICY_HARDWARE);
    wg_hold(&readiness, WG_PIPE_SFU, 0, 10);
    offer(0, WG_PIPE_SFU, 4);
    offer(1, WG_PIPE_FP32, 4);
    ck_assert_uint_eq(choose_at(4), 1);
    ck_assert_uint_eq(wg_readiness_next_cycle(&readiness), 10);
    ck_assert_uint_eq(choose_at(9), NO_WARP);
    wg_hold(&readiness, WG_DISPATCHER, 9, 12);
    ck_assert_uint_eq(choose_at(11), NO_WARP);
    ck_assert_uint_eq(choose_at(12), 0);
    ck_assert_uint_eq(delay.pipe_busy, 6);
    ck_assert_uint_eq(delay.dispatcher_busy, 2);
}

START_TEST(a_wait_is_blamed_in_full_however_many_windows_it_spans) {
    const uint64_t late = UINT64_C(1) << 40;
    start(WG_POLICY_HARDWARE);
    ck_assert_uint_eq(choose_at(late), NO_WARP);
    wg_hold(&readiness, WG_PIPE_SFU, late, late + 100000);
    offer(0, WG_PIPE_SFU, late + 10);
    offer(1, WG_PIPE_FP32, late + 200);
    offer(2, WG_PIPE_FP32, late + 700);
    offer(3, WG_PIPE_FP32, 2 * late);
    ck_assert_uint_eq(choose_at(late + 200), 1);
    ck_assert_uint_eq(choose_at(late + 700), 2);
    ck_assert_uint_eq(wg_readiness_next_cycle(&readiness), late + 100000);
    ck_assert_uint_eq(choose_at(late + 100000), 0);
    ck_assert_uint_eq(delay.pipe_busy, 100000 - 10);
    ck_assert_uint_eq(wg_readiness_next_cycle(&readiness), 2 * late);
}

START_TEST(a_new_warp_does_not_take_the_turn_of_the_last_to_issue) {
    start(WG_POLICY_HARDWARE);
    offer(7, WG_PIPE_FP32, 0);
    ck_assert_uint_eq(choose_at(0), 7);
    wg_schedulers_admit(&schedulers, 3, 1);
    offer(3, WG_PIPE_FP32, 1);
    offer(7, WG_PIPE_FP32, 1);
    ck_assert_uint_eq(choose_at(1), 7);
}

/* Cycles for 100 instructions that each read these three registers, from two warps or one. */
static uint64_t cycles_to_read(const char *settings, WgInstruction instruction, uint32_t warps) {
    static WgRow rows[64];
    WgRegisterFile file;
    WgCounters counters = {0};
    wg_register_file_init(&file, h100_with(settings));
    instruction.read_count = 3;
    wg_note_banks(&instruction);
    uint64_t now = 0;
    for (uint32_t i = 0; i < 100; i++) {
        now = wg_register_file_read(&file, &rows[i % warps * 32], &instruction, now, &counters) +
              now + 1;
    }
    ck_assert_uint_eq(counters.counts[WG_COUNTER_REGISTER_CONFLICT_CYCLES], now - 100);
    return now;
}

START_TEST(a_bank_reads_one_row_a_cycle_unless_the_reuse_cache_has_it) {
    const WgInstruction one_bank = {.reads = {{0, 0, false}, {2, 1, false}, {4, 2, false}}};
    const WgInstruction two_banks = {.reads = {{0, 0, false}, {1, 1, false}, {4, 2, false}}};
    const WgInstruction reused = {.reads = {{0, 0, true}, {2, 1, true}, {4, 2, false}}};
    ck_assert_uint_eq(cycles_to_read("registers.read_window=3", one_bank, 1), 298);
    ck_assert_uint_eq(cycles_to_read("registers.read_window=3", two_banks, 1), 198);
    ck_assert_uint_eq(cycles_to_read("registers.banks=8", one_bank, 1), 100);
    ck_assert_uint_eq(cycles_to_read("registers.read_window=3", reused, 1), 100);
    ck_assert_uint_eq(cycles_to_read("registers.read_window=3", reused, 2), 298);
    ck_assert_uint_eq(cycles_to_read("registers.read_window=3 registers.reuse=off", reused, 1),
                      298);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_hardware_leaves_a_warp_that_fills_a_queue_for_its_blocks_next);
    tcase_add_test(tests, each_policy_picks_its_warp);
    tcase_add_test(tests, a_warp_issues_in_its_cycle_and_not_before);
    tcase_add_test(tests, a_busy_pipe_holds_only_its_own_warps_and_is_blamed);
    tcase_add_test(tests, a_wait_is_blamed_in_full_however_many_windows_it_spans);
    tcase_add_test(tests, a_new_warp_does_not_take_the_turn_of_the_last_to_issue);
    tcase_add_test(tests, a_bank_reads_one_row_a_cycle_unless_the_reuse_cache_has_it);
}
