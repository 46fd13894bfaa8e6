/* Small real runs on the bench, and ways to ask what a part of a page shows. */
#ifndef WG_TESTS_WINDOW_PAGES_H
#define WG_TESTS_WINDOW_PAGES_H

#include "tests/window/support/bench.h"
#include "viz/report/format.h"

/* Runs a view state such as "reduce n=4096 --page sm" in this process, with its --set options.
 * With `has_card`, a run on a slightly different machine stands in for a measurement. */
Bench *pages_open(const char *view, bool has_card);

/* Goes to another view state of the same run. */
void pages_go(Bench *bench, const char *view);

/* Steps the selected warp on until it issues an instruction that starts like this. */
void pages_step_to(Bench *bench, const char *instruction);

/* The texts within a region, each followed by a space. */
WgText pages_read(const Bench *bench, const char *region);

/* What hovering over the middle of a region says. */
WgText pages_hint(Bench *bench, const char *region);

/* The regions whose names start like this. */
uint32_t pages_count(const Bench *bench, const char *start);

/* Nothing is cut short or covered, at either size, with usual and with the largest text. */
void pages_assert_whole(Bench *bench);

#define ASSERT_HOLDS(whole, words)                                                      \
    do {                                                                                \
        const WgText found_ = (whole);                                                  \
        const WgText wanted_ = wg_format("%s", (words));                                \
        ck_assert_msg(strstr(found_.text, wanted_.text) != NULL, "no \"%s\" in \"%s\"", \
                      wanted_.text, found_.text);                                       \
    } while (0)

#endif
