/* Where blocks go: the GigaThread engine among SMs, and the allocator within one. */
#include "sim/chip/allocator.h"
#include "sim/chip/gigathread.h"
#include "tests/support/machines.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

#include <stdlib.h>

enum { MEASURED_RUNS = 30, MOST_BLOCKS = 132 * 32 };

static WgGigaThread engine;
static WgPlacement wave[MOST_BLOCKS + 1];

/* The numbers on that line of the measured file, not counting comments. */
static uint32_t read_measured_line(int wanted, uint32_t *numbers) {
    static char text[1 << 17];
    char *rest;
    read_text_file("tests/data/h100_first_waves.txt", text, sizeof text);
    char *line = strtok_r(text, "\n", &rest);
    while (line != NULL && (line[0] == '#' || wanted-- > 0)) {
        line = strtok_r(NULL, "\n", &rest);
    }
    uint32_t count = 0;
    while (line != NULL && *line != '\0') {
        numbers[count++] = (uint32_t)strtoul(line, &line, 10);
    }
    return count;
}

static WgMachine measured_card(void) {
    uint32_t gpcs[WG_MAX_SMS];
    WgMachine machine = *h100_with("");
    machine.topology = (WgTopology){.sm_count = read_measured_line(0, gpcs), .gpc_count = 8};
    for (uint32_t sm = 0; sm < machine.topology.sm_count; sm++) {
        machine.topology.gpc_of_sm[sm] = (uint8_t)gpcs[sm];
    }
    return machine;
}

static WgOccupancy occupancy_of(const WgMachine *machine, uint32_t threads, uint32_t registers,
                                uint32_t shared_bytes) {
    WgError error;
    WgOccupancy occupancy;
    ASSERT_OK(wg_occupancy(machine, (WgBlockNeeds){threads, registers, shared_bytes, 0}, &occupancy,
                           &error));
    return occupancy;
}

/* A card carries its first GPC, and the order of its lone pairs, over from its last launch. */
START_TEST(the_first_wave_is_the_measured_one_up_to_where_it_starts) {
    static uint32_t run[MOST_BLOCKS];
    WgMachine machine = measured_card();
    const uint8_t *gpc_of_sm = machine.topology.gpc_of_sm;
    const uint32_t count = read_measured_line(_i + 1, run) - 4, cluster = run[3], *sms = &run[4];
    uint32_t first_in_gpc = 0;
    while (gpc_of_sm[sms[first_in_gpc]] == WG_GPC_UNKNOWN) {
        first_in_gpc++;
    }
    const uint32_t lone_swap = first_in_gpc > 0 ? sms[0] - 124 : 0;
    machine.gigathread_first_gpc = gpc_of_sm[sms[first_in_gpc]];
    wg_gigathread_init(&engine, &machine, run[0] / cluster, cluster,
                       occupancy_of(&machine, run[1], 16, run[2]).blocks_per_sm);
    ck_assert_uint_eq(wg_gigathread_first_wave(&engine, wave) * cluster, count);
    for (uint32_t block = 0; block < count; block++) {
        const uint32_t sm = wave[block / cluster].sms[block % cluster];
        const uint32_t aligned = sm >= 124 ? 124 + (sm - 124 + lone_swap) % 8 : sm;
        ck_assert_msg(aligned == sms[block], "run %d: block %u is on SM %u, not %u", _i, block,
                      aligned, sms[block]);
    }
}

START_TEST(clusters_stay_within_a_gpc_which_limits_how_many_are_resident) {
    static const uint32_t sizes[] = {2, 4, 8, 16}, measured_resident[] = {66, 30, 15, 7};
    const WgMachine machine = measured_card();
    wg_gigathread_init(&engine, &machine, 1000, sizes[_i], 1);
    ck_assert_uint_eq(wg_gigathread_first_wave(&engine, wave), measured_resident[_i]);
}

START_TEST(a_waiting_cluster_takes_the_first_room_that_holds_all_of_it) {
    const WgMachine machine = measured_card();
    WgPlacement next;
    wg_gigathread_init(&engine, &machine, 8, 16, 1);
    ck_assert_uint_eq(wg_gigathread_first_wave(&engine, wave), 7);
    for (uint32_t rank = 0; rank < 16; rank++) {
        ck_assert_int_eq(wg_gigathread_refill(&engine, wave[0].sms[rank], &next), rank == 15);
    }
    ck_assert_uint_eq(next.cluster, 7);
    ck_assert_mem_eq(next.sms, wave[0].sms, sizeof next.sms);
    for (uint32_t rank = 0; rank < 16; rank++) {
        ck_assert(!wg_gigathread_refill(&engine, wave[1].sms[rank], &next));
    }
}

START_TEST(warp_slots_follow_the_measured_order) {
    const WgMachine *machine = h100_with("");
    WgAllocator allocator = {.next_subcore = 2};
    WgOccupancy occupancy = occupancy_of(machine, 96, 16, 0);
    wg_allocator_reset(&allocator, machine, &occupancy);
    const uint8_t of_three[3][3] = {{2, 3, 0}, {1, 6, 7}, {4, 5, 10}};
    for (uint32_t block = 0; block < 3; block++) {
        const WgAllotment allotment = wg_allocator_take(&allocator);
        ck_assert_mem_eq(allotment.slots, of_three[block], 3);
    }
    occupancy = occupancy_of(machine, 256, 16, 0);
    wg_allocator_reset(&allocator, machine, &occupancy);
    const uint8_t of_eight[2][8] = {{3, 0, 1, 2, 7, 4, 5, 6}, {8, 9, 10, 11, 12, 13, 14, 15}};
    for (uint32_t block = 0; block < 2; block++) {
        const WgAllotment allotment = wg_allocator_take(&allocator);
        ck_assert_mem_eq(allotment.slots, of_eight[block], 8);
    }
}

START_TEST(resident_blocks_never_share_a_slot_or_pass_the_register_file) {
    const WgMachine *machine = h100_with("");
    uint64_t seed = 3;
    for (uint32_t trial = 0; trial < 200; trial++) {
        const WgOccupancy occupancy = occupancy_of(machine, 1 + (uint32_t)(wg_random(&seed) % 256),
                                                   1 + (uint32_t)(wg_random(&seed) % 255), 0);
        WgAllocator allocator = {0};
        WgAllotment held[WG_MAX_SM_BLOCKS];
        bool is_held[WG_MAX_SM_BLOCKS] = {false};
        uint64_t used = 0;
        wg_allocator_reset(&allocator, machine, &occupancy);
        for (uint32_t step = 0; step < 100; step++) {
            const uint64_t i = wg_random(&seed) % occupancy.blocks_per_sm;
            if (is_held[i]) {
                wg_allocator_return(&allocator, &held[i]);
            } else {
                held[i] = wg_allocator_take(&allocator);
            }
            is_held[i] = !is_held[i];
            bool is_sound = true;
            for (uint32_t warp = 0; warp < occupancy.warps_per_block; warp++) {
                const uint8_t slot = held[i].slots[warp];
                used ^= UINT64_C(1) << slot;
                is_sound &= (used >> slot & 1) == is_held[i] &&
                            wg_first_row(slot, &occupancy) + occupancy.rows_per_warp <= 512;
            }
            ck_assert(is_sound);
        }
    }
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_first_wave_is_the_measured_one_up_to_where_it_starts, 0,
                        MEASURED_RUNS);
    tcase_add_loop_test(tests, clusters_stay_within_a_gpc_which_limits_how_many_are_resident, 0, 4);
    tcase_add_test(tests, a_waiting_cluster_takes_the_first_room_that_holds_all_of_it);
    tcase_add_test(tests, warp_slots_follow_the_measured_order);
    tcase_add_test(tests, resident_blocks_never_share_a_slot_or_pass_the_register_file);
}
