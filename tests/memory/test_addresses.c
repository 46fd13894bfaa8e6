/* What a warp's addresses come to: bytes, sectors and banks. */
#include "sim/memory/banks.h"
#include "sim/memory/cache.h"
#include "sim/memory/coalescer.h"
#include "sim/memory/space.h"
#include "tests/support/suite.h"

static const uint64_t *strided(uint64_t first, uint64_t stride, uint32_t lanes_per_address) {
    static uint64_t addresses[WG_LANES];
    for (uint32_t lane = 0; lane < WG_LANES; lane++) {
        addresses[lane] = first + lane / lanes_per_address * stride;
    }
    return addresses;
}

static const struct {
    uint32_t first, stride, lanes, lines, sectors;
} footprints[] = {{0, 4, ~0U, 1, 4},   {4, 4, ~0U, 2, 5},     {0, 8, ~0U, 2, 8},
                  {0, 32, ~0U, 8, 32}, {0, 128, ~0U, 32, 32}, {64, 0, ~0U, 1, 1},
                  {0, 4, 0x101, 1, 2}};

START_TEST(the_coalescer_counts_lines_and_sectors) {
    WgFootprint found;
    wg_coalesce(strided(footprints[_i].first, footprints[_i].stride, 1), footprints[_i].lanes,
                &found);
    ck_assert_uint_eq(found.line_count, footprints[_i].lines);
    ck_assert_uint_eq(found.sector_count, footprints[_i].sectors);
}

START_TEST(random_addresses_give_each_sector_once_and_each_bank_its_words) {
    uint64_t seed = 7, addresses[WG_LANES];
    for (uint32_t trial = 0; trial < 500; trial++) {
        const uint32_t lanes = (uint32_t)wg_random(&seed) | 1;
        uint8_t sectors[16] = {0};
        uint32_t words_in_bank[32] = {0}, deepest = 0;
        WG_FOR_BITS_IN(lane, lanes) {
            const uint64_t word = wg_random(&seed) % 512;
            addresses[lane] = 4 * word;
            sectors[word / 32] |= (uint8_t)(1U << word % 32 / 8);
            words_in_bank[word % 32] |= 1U << word / 32;
            deepest = WG_MAX(deepest, (uint32_t)__builtin_popcount(words_in_bank[word % 32]));
        }
        WgFootprint found;
        wg_coalesce(addresses, lanes, &found);
        for (uint32_t i = 0; i < found.line_count; i++) {
            ck_assert_uint_eq(found.sectors[i], sectors[found.lines[i]]);
            sectors[found.lines[i]] = 0;
        }
        ck_assert_mem_eq(sectors, (uint8_t[16]){0}, sizeof sectors);
        ck_assert_uint_eq(wg_bank_cost(addresses, lanes, 4, 32).passes, deepest);
    }
}

static const struct {
    uint32_t bytes, stride, lanes_per_address, passes, conflicts;
} bank_costs[] = {{4, 4, 1, 1, 0},  {4, 8, 1, 2, 1},   {4, 128, 1, 32, 31}, {4, 132, 1, 1, 0},
                  {4, 0, 1, 1, 0},  {1, 1, 1, 1, 0},   {8, 8, 1, 2, 0},     {8, 8, 2, 1, 0},
                  {8, 16, 1, 4, 2}, {16, 16, 1, 4, 0}, {16, 0, 1, 2, 0},    {16, 128, 1, 32, 28}};

START_TEST(banks_take_a_pass_for_each_word_that_collides) {
    const WgBankCost cost =
        wg_bank_cost(strided(0, bank_costs[_i].stride, bank_costs[_i].lanes_per_address), ~0U,
                     bank_costs[_i].bytes, 32);
    ck_assert_uint_eq(cost.passes, bank_costs[_i].passes);
    ck_assert_uint_eq(cost.conflicts, bank_costs[_i].conflicts);
}

static const struct {
    uint32_t bytes, stride, lanes_per_address, lanes, passes, conflicts, firsts;
} atomic_costs[] = {{4, 4, 1, ~0U, 1, 0, ~0U},    {4, 4, 8, 0x7f03, 7, 6, 0x101},
                    {4, 8, 1, ~0U, 2, 1, 0xffff}, {4, 128, 16, ~0U, 32, 31, 1},
                    {8, 8, 1, ~0U, 2, 0, ~0U},    {8, 8, 32, ~0U, 32, 30, 0x10001}};

START_TEST(an_atomic_takes_a_turn_for_each_lane_at_one_bank) {
    uint32_t firsts;
    uint8_t pass_of[WG_LANES];
    const WgBankCost cost = wg_bank_atomic_schedule(
        strided(0, atomic_costs[_i].stride, atomic_costs[_i].lanes_per_address),
        atomic_costs[_i].lanes, atomic_costs[_i].bytes, 32, pass_of, &firsts);
    ck_assert_uint_eq(cost.passes, atomic_costs[_i].passes);
    ck_assert_uint_eq(cost.conflicts, atomic_costs[_i].conflicts);
    ck_assert_uint_eq(pass_of[31 - __builtin_clz(atomic_costs[_i].lanes)], cost.passes - 1);
    ck_assert_uint_eq(firsts, atomic_costs[_i].firsts);
}

START_TEST(caches_tell_the_drivers_memory_from_the_programs) {
    WgError error;
    WgSpaceMap space = {.capacity = 1000};
    WgAddress drivers = 0, programs = 0;
    ASSERT_OK(wg_space_allocate(&space, WG_BACKING_INTERNAL, 100, &drivers, &error));
    ASSERT_OK(wg_space_allocate(&space, WG_BACKING_DEVICE, 100, &programs, &error));
    const uint64_t apart = wg_tagged_bits(drivers / WG_LINE_BYTES - programs / WG_LINE_BYTES);
    ck_assert_uint_ge(apart * WG_LINE_BYTES, UINT64_C(180) << 30);
    wg_space_free(&space);
}

START_TEST(only_allocated_bytes_can_be_reached) {
    WgError error;
    WgSpaceMap space = {.capacity = 1000};
    WgAddress a = 0, b = 0, low = 4096, inside;
    ASSERT_OK(wg_space_allocate(&space, WG_BACKING_DEVICE, 100, &a, &error));
    ASSERT_OK(wg_space_allocate(&space, WG_BACKING_DEVICE, 800, &b, &error));
    ASSERT_OK(wg_space_allocate(&space, WG_BACKING_DEVICE, 50, &low, &error));
    ck_assert_uint_eq(low, 4096);
    ck_assert_ptr_eq(wg_space_bytes(&space, a + 96, 4), wg_space_bytes(&space, a, 100) + 96);
    ck_assert_ptr_null(wg_space_bytes(&space, a + 97, 4));
    ck_assert_ptr_null(wg_space_bytes(&space, b - 1, 1));
    ck_assert_ptr_null(wg_space_bytes(&space, a + 1, UINT64_MAX));

    inside = b - 10;
    ASSERT_FAILS(wg_space_allocate(&space, WG_BACKING_DEVICE, 11, &inside, &error), WG_BAD_INPUT,
                 "taken");
    ASSERT_FAILS(wg_space_allocate(&space, WG_BACKING_DEVICE, 51, &(WgAddress){0}, &error),
                 WG_BAD_INPUT, "1 to 50");
    ASSERT_OK(wg_space_release(&space, a, &error));
    ck_assert_ptr_null(wg_space_bytes(&space, a, 1));
    ck_assert_ptr_nonnull(wg_space_bytes(&space, b, 800));
    ASSERT_FAILS(wg_space_release(&space, a, &error), WG_BAD_INPUT, "no live allocation");
    wg_space_free(&space);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_coalescer_counts_lines_and_sectors, 0, WG_COUNT(footprints));
    tcase_add_test(tests, random_addresses_give_each_sector_once_and_each_bank_its_words);
    tcase_add_loop_test(tests, banks_take_a_pass_for_each_word_that_collides, 0,
                        WG_COUNT(bank_costs));
    tcase_add_loop_test(tests, an_atomic_takes_a_turn_for_each_lane_at_one_bank, 0,
                        WG_COUNT(atomic_costs));
    tcase_add_test(tests, caches_tell_the_drivers_memory_from_the_programs);
    tcase_add_test(tests, only_allocated_bytes_can_be_reached);
}
