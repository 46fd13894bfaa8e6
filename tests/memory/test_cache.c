/* Tags by themselves, and the constant cache in front of them. */
#include "sim/memory/constant_cache.h"
#include "tests/support/machines.h"
#include "tests/support/suite.h"

START_TEST(a_cache_evicts_the_line_that_was_used_longest_ago) {
    WgError error;
    WgCache cache;
    WgEviction evicted;
    ASSERT_OK(wg_cache_create(&cache, WG_CACHE_WAYS, &error));
    for (uint64_t line = 0; line < WG_CACHE_WAYS; line++) {
        *wg_cache_use(&cache, line, &evicted) = (WgCacheLine){.present = 3, .dirty = 2};
    }
    wg_cache_use(&cache, 0, &evicted);
    wg_cache_use(&cache, 99, &evicted);
    ck_assert(evicted.line == 1 && evicted.dirty == 2);
    ck_assert(wg_cache_find(&cache, 0) != NULL && wg_cache_find(&cache, 1) == NULL);
    wg_cache_free(&cache);
}

START_TEST(the_constant_cache_misses_as_its_tags_alone_would) {
    enum { LINES = 32 };
    WgConstantCache cache = {0};
    WgCache plain;
    WgCounters counters = {0};
    WgError error;
    ASSERT_OK(wg_cache_create(&cache.tags, LINES, &error));
    ASSERT_OK(wg_cache_create(&plain, LINES, &error));
    const WgMachine *figures = h100_with("");
    uint64_t seed = 1, misses = 0;
    for (uint64_t cycle = 0; cycle < 20000; cycle++) {
        const uint32_t span = wg_random(&seed) % 4 == 0 ? 2 * LINES : WG_RECENT_CONSTANTS;
        const uint32_t line = (uint32_t)((cycle / 500 + wg_random(&seed) % span) % (2 * LINES));
        WgCacheLine *held = wg_cache_use(&plain, line, &(WgEviction){0});
        if (held->present == 0) {
            *held =
                (WgCacheLine){.filled_at = cycle + figures->constant_miss_latency, .present = 1};
            misses++;
        }
        ck_assert(wg_constant_fetch(&cache, figures, line * WG_CONSTANT_LINE_BYTES, cycle,
                                    &counters) == WG_MAX(cycle, held->filled_at));
    }
    ck_assert_uint_eq(counters.counts[WG_COUNTER_CONSTANT_MISSES], misses);
    wg_cache_free(&cache.tags);
    wg_cache_free(&plain);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_cache_evicts_the_line_that_was_used_longest_ago);
    tcase_add_test(tests, the_constant_cache_misses_as_its_tags_alone_would);
}
