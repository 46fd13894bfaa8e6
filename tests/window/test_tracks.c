/* The index against a plain search through random blocks. */
#include "tests/support/suite.h"
#include "viz/window/tracks.h"

#include <math.h>

enum { SMS = 3, BLOCKS = 200, HORIZON_NS = 1000, LONGEST_NS = 60 };

/* Some are empty, and many share a start or an end, as under a coarse timer. */
static WgKernelRecord random_kernel(WgBlockSpan *blocks, uint64_t seed) {
    for (uint32_t i = 0; i < BLOCKS; i++) {
        const uint64_t start = wg_random(&seed) % HORIZON_NS / 4 * 4;
        const uint64_t length = wg_random(&seed) % LONGEST_NS / 4 * 4;
        blocks[i] = (WgBlockSpan){start, start + length, (uint32_t)(wg_random(&seed) % SMS)};
    }
    return (WgKernelRecord){.placed_blocks = BLOCKS, .blocks = blocks};
}

static void assert_residents(const WgTracks *tracks, const WgBlockSpan *blocks, uint32_t sm,
                             double time_ns) {
    uint32_t expected = 0;
    uint64_t expected_sum = 0;
    for (uint32_t i = 0; i < BLOCKS; i++) {
        if (blocks[i].sm == sm && (double)blocks[i].start_ns <= time_ns &&
            time_ns < wg_span_end(blocks[i].start_ns, blocks[i].end_ns)) {
            expected++;
            expected_sum += i + 1;
        }
    }
    uint64_t sum = 0;
    for (uint32_t lane = 0; lane < tracks->lane_count; lane++) {
        const WgBar *bar = wg_track_at(&tracks->sms[sm].lanes[lane], time_ns);
        sum += bar == NULL ? 0 : bar->block + 1;
    }
    const WgBar *stretch = wg_track_at(&tracks->sms[sm].whole, time_ns);
    ck_assert_uint_eq(sum, expected_sum);
    ck_assert_uint_eq(stretch == NULL ? 0 : stretch->resident, expected);
}

static void assert_neighbours(const WgTracks *tracks, const WgBlockSpan *blocks, double time_ns) {
    double next = INFINITY;
    double previous = -1;
    for (uint32_t i = 0; i < 2 * BLOCKS; i++) {
        const WgBlockSpan *block = &blocks[i / 2];
        const double event =
            i % 2 == 0 ? (double)block->start_ns : wg_span_end(block->start_ns, block->end_ns);
        next = event > time_ns ? fmin(next, event) : next;
        previous = event < time_ns ? fmax(previous, event) : previous;
    }
    ck_assert(wg_tracks_next_event(tracks, time_ns, INFINITY) == next);
    ck_assert(wg_tracks_previous_event(tracks, time_ns, -1) == previous);
}

START_TEST(the_index_agrees_with_a_search) {
    WgError error;
    WgBlockSpan blocks[BLOCKS];
    const WgKernelRecord kernel = random_kernel(blocks, (uint64_t)_i);
    WgTracks tracks = {0};
    ASSERT_OK(wg_tracks_build(&tracks, &kernel, SMS, &error));
    for (uint32_t half_ns = 0; half_ns < 2 * (HORIZON_NS + 2 * LONGEST_NS); half_ns++) {
        assert_residents(&tracks, blocks, half_ns % SMS, half_ns / 2.0);
        assert_neighbours(&tracks, blocks, half_ns / 2.0);
    }
    wg_tracks_free(&tracks);
}
END_TEST

START_TEST(merged_bars_average_their_blocks_and_gaps) {
    WgError error;
    WgBlockSpan blocks[] = {{0, 40, 0}, {10, 30, 0}, {80, 100, 0}, {0, 500, SMS}};
    const WgKernelRecord kernel = {.placed_blocks = WG_COUNT(blocks), .blocks = blocks};
    WgTracks tracks = {0};
    ASSERT_OK(wg_tracks_build(&tracks, &kernel, SMS, &error));
    const WgTrack *whole = &tracks.sms[0].whole;
    ck_assert_uint_eq(whole->count, 4);
    ck_assert_uint_eq(whole->bars[1].block, 1);
    ck_assert_double_eq_tol(wg_mean_resident(&whole->bars[0], &whole->bars[3]), 0.8, 1e-9);
    ck_assert_msg(tracks.end_ns == 100, "a block on a missing SM was indexed");
    wg_tracks_free(&tracks);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_index_agrees_with_a_search, 0, 3);
    tcase_add_test(tests, merged_bars_average_their_blocks_and_gaps);
}
