/* Tags by themselves. */
#include "sim/memory/cache.h"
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

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_cache_evicts_the_line_that_was_used_longest_ago);
}
