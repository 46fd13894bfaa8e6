/* Stepping, rewinding and looking inside. */
#include "sim/chip/history.h"
#include "sim/chip/live.h"
#include "tests/support/assembly.h"
#include "tests/support/machines.h"
#include "tests/support/suite.h"
#include "workloads/workload.h"

/* Four SMs, so that a small grid takes waves and every SM can be looked at in every cycle. */
#define SMALL_CHIP                                                                               \
    "topology.lone= topology.gpc7= topology.gpc6= topology.gpc5= topology.gpc4= topology.gpc3= " \
    "topology.gpc2= topology.gpc1= topology.gpc0=0-3 gigathread.first_gpc=0 l2.size=256 "        \
    "chip.clock=1000"
enum { SMS = 4 };

static const WgLiveWatcher unwatched;
static WgRecord record;
static WgLive *live;

static const struct {
    const char *workload, *settings;
} jobs[] = {{"matmul_tiled", "n=112"},
            {"reduce", "n=400000 blocks=90"},
            {"divergence", "blocks=5 steps=40"},
            {"cluster_sync", "blocks=40 rounds=12"}};

static void open_job(const char *workload, const char *settings) {
    WgError error;
    WgJob job;
    WgModel model = {.machine = h100_with(SMALL_CHIP)};
    ASSERT_OK(wg_job_init(&job, workload, &error));
    ASSERT_OK(wg_job_set(&job, settings, &error));
    ASSERT_OK(wg_capture_run(wg_model_runner(&model), wg_job_program(&job), &record, &error));
    ASSERT_OK(wg_live_open(model.machine, record.capture, 0, &live, &error));
}

static void open_code(const char *code, uint32_t threads) {
    static Kernel kernel = {.settings = SMALL_CHIP};
    WgError error;
    kernel.code = code;
    kernel.threads = threads;
    run_kernel(&kernel, &error);
    ASSERT_OK(wg_live_open(h100_with(SMALL_CHIP), kernel.record.capture, 0, &live, &error));
}

static WgChipView seek(uint64_t cycle) {
    WgError error;
    WgChipView chip;
    ASSERT_OK(wg_live_seek(live, cycle, unwatched, &error));
    wg_live_chip(live, &chip);
    return chip;
}

/* Of all that can be seen, every register of every warp included. */
static uint64_t fingerprint(void) {
    static WgChipView chip;
    static WgSmView sm;
    static WgWarpView warp;
    const size_t registers_end = offsetof(WgWarpView, registers[wg_live_code(live)->registers]);
    wg_live_chip(live, &chip);
    uint64_t hash = wg_hash(WG_HASH_SEED, &chip, sizeof chip);
    for (uint32_t id = 0; id < SMS; id++) {
        wg_live_sm(live, id, &sm);
        hash = wg_hash(hash, &sm, sizeof sm);
        for (uint32_t slot = 0; slot < WG_VIEW_SLOTS; slot++) {
            wg_live_warp(live, id, slot, &warp);
            hash = wg_hash(hash, &warp, registers_end);
            hash = wg_hash(hash, warp.uniforms, sizeof warp - offsetof(WgWarpView, uniforms));
        }
    }
    return hash;
}

START_TEST(going_back_and_forward_again_gives_identical_state) {
    enum { STOPS = 8 };
    uint64_t seed = (uint64_t)_i, cycles[STOPS], seen[STOPS];
    open_job(jobs[_i].workload, jobs[_i].settings);
    const uint64_t length = record.kernels->blocks[record.kernels->placed_blocks - 1].end_ns;
    for (uint64_t i = 0; i < STOPS; i++) {
        cycles[i] = length * i / STOPS + 1 + wg_random(&seed) % (length / STOPS - 1);
        seek(cycles[i]);
        seen[i] = fingerprint();
    }
    const WgChipView end = seek(WG_THE_END);
    ck_assert(end.is_at_end && end.finished_blocks == end.total_blocks);
    ck_assert_mem_eq(&end.counters, &record.kernels->counters, sizeof end.counters);
    for (uint64_t i = 0; i < STOPS; i++) {
        const uint64_t stop = i * 5 % STOPS;
        ck_assert_uint_eq(seek(cycles[stop] - 1).cycle, cycles[stop] - 1);
        ck_assert_uint_ne(fingerprint(), seen[stop]);
        seek(cycles[stop] + 1);
        seek(cycles[stop]);
        ck_assert_uint_eq(fingerprint(), seen[stop]);
    }
    const WgChipView again = seek(WG_THE_END);
    ck_assert_mem_eq(&again, &end, sizeof end);

    static WgInstructionCost costs[1024];
    WgInstructionCost total = {0};
    wg_live_costs(live, costs);
    for (uint32_t pc = 0; pc < wg_live_code(live)->instruction_count; pc++) {
        total.issues += costs[pc].issues;
        total.warp_cycles += costs[pc].warp_cycles;
    }
    ck_assert_uint_eq(total.issues, end.counters.counts[WG_COUNTER_WARP_INSTRUCTIONS]);
    ck_assert_uint_le(total.warp_cycles, end.counters.counts[WG_COUNTER_WARP_CYCLES]);
    ck_assert_uint_gt(total.warp_cycles, end.counters.counts[WG_COUNTER_WARP_CYCLES] / 10 * 9);
    wg_live_close(live);
}

/* Waits for the scheduler, whose reasons overlap, are taken together. */
static WgStall kind_of(WgStall stall) {
    const bool is_for_scheduler = stall == WG_STALL_MATH_PIPE_THROTTLE ||
                                  stall == WG_STALL_MIO_THROTTLE || stall == WG_STALL_LG_THROTTLE ||
                                  stall == WG_STALL_DISPATCH_STALL;
    return is_for_scheduler ? WG_STALL_NOT_SELECTED : stall;
}

START_TEST(what_each_cycle_shows_adds_up_to_the_record) {
    static const char *const small[] = {"n=48", "n=9000 blocks=40", "blocks=2 steps=3",
                                        "blocks=8 rounds=2"};
    static WgSmView sm;
    uint64_t shown[WG_STALL_COUNT] = {0}, counted[WG_STALL_COUNT] = {0}, misplaced = 0;
    open_job(jobs[_i].workload, small[_i]);
    const WgKernelRecord *kernel = record.kernels;
    for (uint64_t cycle = 0; !seek(cycle).is_at_end; cycle++) {
        for (uint32_t id = 0; id < SMS; id++) {
            wg_live_sm(live, id, &sm);
            for (uint32_t slot = 0; slot < WG_VIEW_SLOTS; slot++) {
                const WgSlotView *warp = &sm.slots[slot];
                if (warp->is_resident && !warp->has_ended) {
                    const uint64_t block = sm.blocks[warp->block].number;
                    shown[kind_of(warp->stall)]++;
                    misplaced += kernel->blocks[block].sm != id ||
                                 kernel->warps[block * 8 + warp->number].slot != slot;
                }
            }
        }
    }
    for (uint32_t stall = 0; stall < WG_STALL_COUNT; stall++) {
        counted[kind_of(stall)] += kernel->counters.stall_cycles[stall];
    }
    for (uint32_t stall = 0; stall < WG_STALL_COUNT; stall++) {
        ck_assert_msg(shown[stall] == counted[stall], "%s: shown %.0f, counted %.0f",
                      wg_stall_info[stall].name, (double)shown[stall], (double)counted[stall]);
    }
    ck_assert_uint_eq(misplaced, 0);
    wg_live_close(live);
}

static const WgWarpView *run_to(WgLiveEvent event) {
    static WgWarpView warp;
    WgError error;
    bool found = false;
    ASSERT_OK(wg_live_run_to(live, &event, unwatched, &found, &error));
    wg_live_warp(live, event.sm, event.slot, &warp);
    return found ? &warp : NULL;
}

START_TEST(an_atomics_passes_and_an_idle_instructions_scoreboard_are_shown_as_booked) {
    open_code("MOV R8, 0x400 | s9\nATOMS.ADD R9, [R8], R8 | w1\n@!PT MUFU.EX2 R10, R9 | m1 "
              "w1\nEXIT | m1\n",
              32);
    const WgWarpView *warp = run_to((WgLiveEvent){WG_EVENT_LINE, 0, 0, .line = 2});
    ck_assert(warp->last_access.passes == 32 && warp->last_access.pass_of[7] == 7);
    warp = run_to((WgLiveEvent){WG_EVENT_LINE, 0, 0, .line = 3});
    ck_assert(warp->scoreboards[1].is_set && warp->scoreboards[1].set_by == 2);
    ck_assert_uint_eq(warp->pending_registers[0], 0);
}

START_TEST(a_warp_can_be_followed_by_instruction_line_and_barrier) {
    open_code(PROLOGUE "IMAD R8, R0, 0x8, 0x400 | s9\nLDS R9, [R8] | w1\nBAR.SYNC 0x0\n"
                       "LDG.E R9, [R4.64+0x4] | w2\nEXIT\n",
              64);
    const WgWarpView *warp = run_to((WgLiveEvent){WG_EVENT_LINE, 0, 1, .line = 5});
    ck_assert(warp->slot.pc == 4 && warp->slot.stall == WG_STALL_SELECTED &&
              warp->slot.number == 1);
    ck_assert(warp->written_register == 8 && warp->registers[8][3] == 0x400 + 35 * 8);

    warp = run_to((WgLiveEvent){WG_EVENT_INSTRUCTION, 0, 1, .line = 0});
    ck_assert(warp->last_access.is_shared && warp->last_access.passes == 2);
    ck_assert(warp->last_access.pass_of[15] == 0 && warp->last_access.pass_of[16] == 1);
    ck_assert(warp->pending_registers[0] == 1U << 9 && warp->scoreboards[1].set_by == 5);
    ck_assert(warp->scoreboards[1].is_set && !warp->scoreboards[0].is_set);
    ck_assert_uint_eq(run_to((WgLiveEvent){WG_EVENT_BARRIER, WG_ANY, 1, .line = 0})->slot.pc, 6);

    warp = run_to((WgLiveEvent){WG_EVENT_INSTRUCTION, 0, 1, .line = 0});
    ck_assert(warp->last_access.sectors == 5 && warp->last_access.lines == 2);
    ck_assert_uint_eq(warp->scoreboards[2].clear_at, WG_THE_END);
    ck_assert_ptr_null(run_to((WgLiveEvent){WG_EVENT_BARRIER, WG_ANY, WG_ANY, .line = 0}));
    wg_live_close(live);
}

START_TEST(a_load_without_a_scoreboard_is_pending_until_a_later_one_lands) {
    open_code(PROLOGUE "LDS R8, [0x400]\nLDS.64 R10, [0x400] | w1\nNOP | m1\nEXIT\n", 32);
    ck_assert_uint_eq(run_to((WgLiveEvent){WG_EVENT_LINE, 0, 0, .line = 5})->pending_registers[0],
                      0x100);
    ck_assert_uint_eq(run_to((WgLiveEvent){WG_EVENT_LINE, 0, 0, .line = 6})->pending_registers[0],
                      0xd00);
    ck_assert_uint_eq(run_to((WgLiveEvent){WG_EVENT_LINE, 0, 0, .line = 7})->pending_registers[0],
                      0);
    wg_live_close(live);
}

START_TEST(the_next_dispatch_is_the_next_block_to_start) {
    open_job("wave_tail", "blocks=9 steps=1");
    seek(record.kernels->blocks[7].start_ns);
    ck_assert_ptr_nonnull(run_to((WgLiveEvent){WG_EVENT_DISPATCH, WG_ANY, WG_ANY, .line = 0}));
    WgChipView chip;
    wg_live_chip(live, &chip);
    ck_assert_uint_eq(chip.cycle, record.kernels->blocks[8].start_ns);
    ck_assert_uint_eq(chip.started_blocks, 9);
    ck_assert_uint_eq(seek(chip.cycle - 1).started_blocks, 8);
    wg_live_close(live);
}

static bool stop_after_500(void *context, uint64_t cycle) {
    (void)context;
    return cycle < 500;
}

START_TEST(a_move_can_be_cancelled_and_taken_up_again) {
    WgError error;
    WgChipView chip;
    open_job("wave_tail", "blocks=9 steps=20");
    ASSERT_OK(wg_live_seek(live, WG_THE_END, (WgLiveWatcher){stop_after_500, NULL}, &error));
    wg_live_chip(live, &chip);
    ck_assert(chip.cycle >= 500 && chip.cycle < 800 && !chip.is_at_end);
    ck_assert_uint_eq(seek(WG_THE_END).cycle, record.kernels->blocks[8].end_ns);
    wg_live_close(live);
    ASSERT_FAILS(wg_live_open(h100_with(""), record.capture, 1, &live, &error), WG_BAD_INPUT,
                 "no kernel 1");
}

START_TEST(a_session_stops_at_a_failure_and_can_be_rewound) {
    static const char *const codes[] = {PROLOGUE "LDG.E R9, [R4.64+0x8000]\nEXIT\n",
                                        PROLOGUE "BAR.SYNC 0x0, 0x40\nEXIT\n"};
    static WgWarpView warp;
    WgError error;
    WgChipView chip;
    open_code(codes[_i], 32);
    for (uint32_t round = 0; round < 2; round++) {
        ASSERT_FAILS(wg_live_seek(live, WG_THE_END, unwatched, &error), WG_FAILED, "k.cu:5");
        wg_live_chip(live, &chip);
        wg_live_warp(live, 0, 0, &warp);
        ck_assert(chip.is_at_end && warp.slot.pc == 4);
        ck_assert(!seek(chip.cycle - 1).is_at_end);
    }
    wg_live_close(live);
}

START_TEST(history_keeps_to_its_budget_and_restores_what_it_kept) {
    static uint8_t memory[100000];
    WgError error;
    WgHistory history = {.budget_bytes = 300000};
    ASSERT_OK(wg_history_cover(&history, memory, sizeof memory, &error));
    for (uint32_t cycle = 0; cycle < 100; cycle++) {
        memset(memory + 50000, (int)cycle, 30000);
        ASSERT_OK(wg_history_save(&history, cycle, &error));
        ck_assert_uint_le(history.used_bytes, history.budget_bytes);
    }
    ck_assert_uint_ge(wg_history_before(&history, 98)->cycle, 96);
    for (uint32_t cycle = 0; cycle < 100; cycle += 9) {
        const WgSnapshot *snapshot = wg_history_before(&history, cycle);
        memory[0] = 1;
        wg_history_restore(&history, snapshot);
        ck_assert(snapshot->cycle <= cycle && memory[79999] == snapshot->cycle && memory[0] == 0);
    }
    wg_history_free(&history);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, going_back_and_forward_again_gives_identical_state, 0,
                        WG_COUNT(jobs));
    tcase_add_loop_test(tests, what_each_cycle_shows_adds_up_to_the_record, 0, WG_COUNT(jobs));
    tcase_add_test(tests,
                   an_atomics_passes_and_an_idle_instructions_scoreboard_are_shown_as_booked);
    tcase_add_test(tests, a_warp_can_be_followed_by_instruction_line_and_barrier);
    tcase_add_test(tests, a_load_without_a_scoreboard_is_pending_until_a_later_one_lands);
    tcase_add_test(tests, the_next_dispatch_is_the_next_block_to_start);
    tcase_add_test(tests, a_move_can_be_cancelled_and_taken_up_again);
    tcase_add_loop_test(tests, a_session_stops_at_a_failure_and_can_be_rewound, 0, 2);
    tcase_add_test(tests, history_keeps_to_its_budget_and_restores_what_it_kept);
}
