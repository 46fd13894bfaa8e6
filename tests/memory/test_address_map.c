/* Where lines lie in L2 and DRAM, on every shipped machine. */
#include "sim/memory/address_map.h"
#include "sim/memory/l2.h"
#include "tests/support/suite.h"

#include <stdlib.h>

enum { FIRST_LINE = 12345, LINES = 1 << 20 };

static const char *const names[] = {"h100",    "h200",    "b200",    "a100",
                                    "rtx3090", "rtx4090", "rtx5090", "t4"};
static WgMachine machine;
static uint32_t sets;

static WgAddressMap map_of(const char *name) {
    WgError error;
    ASSERT_OK(wg_machine_load(&machine, name, &error));
    sets = machine.l2_size * (1024 / WG_LINE_BYTES) / WG_CACHE_WAYS / machine.l2_partitions;
    return wg_address_map(&machine, sets);
}

/* How many lines something takes, and of which shard. */
typedef struct {
    uint32_t lines, shards;
} Use;

static void note(Use *use, uint32_t shard) {
    use->lines++;
    use->shards |= 1U << shard;
}

static void assert_even_and_unshared(Use *uses, uint32_t count) {
    const double mean = (double)LINES / count;
    bool is_even = true, is_unshared = true;
    for (uint32_t i = 0; i < count; i++) {
        is_even &= uses[i].lines > 0.98 * mean - 4 && uses[i].lines < 1.02 * mean + 4;
        is_unshared &= __builtin_popcount(uses[i].shards) == 1;
    }
    free(uses);
    ck_assert(is_even);
    ck_assert(is_unshared);
}

START_TEST(a_range_falls_evenly_on_parts_that_each_serve_one_shard) {
    const WgAddressMap map = map_of(names[_i]);
    const uint32_t links = map.slices / WG_LINK_SLICES;
    Use *of_sets = calloc(sets, sizeof(Use)), *of_links = calloc(links, sizeof(Use));
    Use *of_channels = calloc(machine.dram_channels, sizeof(Use));
    for (uint64_t line = FIRST_LINE; line < FIRST_LINE + LINES; line++) {
        const WgL2Place place = wg_l2_place(&map, line);
        note(&of_sets[place.set], place.shard);
        note(&of_links[place.slice / WG_LINK_SLICES], place.shard);
        note(&of_channels[wg_dram_place(&map, line).channel], place.shard);
    }
    assert_even_and_unshared(of_sets, sets);
    assert_even_and_unshared(of_links, links);
    assert_even_and_unshared(of_channels, machine.dram_channels);
}

START_TEST(the_lines_of_a_run_in_some_shards_are_those_placed_there) {
    const WgAddressMap map = map_of(names[_i]);
    for (uint32_t run = 0; run < 1000; run++) {
        const uint64_t first = (uint64_t)(FIRST_LINE + run) * WG_HOME_RUN_LINES;
        const uint32_t shards = run * 0x9e3779b9U;
        uint32_t placed = 0;
        for (uint32_t i = 0; i < WG_HOME_RUN_LINES; i++) {
            placed |= (shards >> wg_l2_place(&map, first + i).shard & 1) << i;
        }
        ck_assert_uint_eq(wg_run_lines_in(&map, first, shards), placed);
    }
}

START_TEST(a_line_is_written_back_to_the_row_that_it_came_from) {
    const WgAddressMap map = map_of(names[_i]);
    const uint64_t line = (UINT64_C(0x7f) << 31) + FIRST_LINE;
    const WgDramPlace read = wg_dram_place(&map, line),
                      written = wg_dram_place(&map, wg_tagged_bits(line));
    ck_assert(read.channel == written.channel && read.row == written.row);
}

START_TEST(there_are_as_many_shards_as_all_parts_allow) {
    ck_assert_uint_eq(map_of("h100").shards, 20);
    machine.dram_channels = 12;
    ck_assert_uint_eq(wg_address_map(&machine, sets).shards, 4);
    ck_assert_uint_eq(wg_address_map(&machine, 6).shards, 2);
    machine.l2_slices = 10;
    ck_assert_uint_eq(wg_address_map(&machine, sets).shards, 1);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_range_falls_evenly_on_parts_that_each_serve_one_shard, 0,
                        WG_COUNT(names));
    tcase_add_loop_test(tests, a_line_is_written_back_to_the_row_that_it_came_from, 0,
                        WG_COUNT(names));
    tcase_add_loop_test(tests, the_lines_of_a_run_in_some_shards_are_those_placed_there, 0,
                        WG_COUNT(names));
    tcase_add_test(tests, there_are_as_many_shards_as_all_parts_allow);
}
