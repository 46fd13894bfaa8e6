/* The window's layout with no window: input goes straight in, and frames are read back. */
#ifndef WG_TESTS_WINDOW_BENCH_H
#define WG_TESTS_WINDOW_BENCH_H

#include "tests/support/suite.h"
#include "tests/window/support/frame.h"
#include "tests/window/support/samples.h"
#include "viz/window/actions.h"
#include "viz/window/screen.h"

typedef struct {
    WgScreen screen;
    WgViewer viewer;
    const char *description;
    Frame frame; /* the latest; every call below lays out another */
} Bench;

/* Takes over the records; `second` may be NULL. The frame is 1280x720. */
Bench *bench_open(WgRecord *first, WgRecord *second);
Bench *bench_open_samples(void);

/* Runs a view state such as "reduce n=4096 --page sm" with the real program, and waits for it. The
 * lessons are loaded, and "" opens nothing. */
Bench *bench_open_view(const char *text);

/* Waits for runs and for the model. */
void bench_settle(Bench *bench);
void bench_close(Bench *bench);

void bench_draw(Bench *bench);
void bench_resize(Bench *bench, int32_t width, int32_t height);
void bench_press(Bench *bench, const char *key);
void bench_hover(Bench *bench, WgPoint point);
void bench_click(Bench *bench, WgPoint point);
void bench_click_region(Bench *bench, const char *name);
void bench_seek(Bench *bench, double time_ns);

/* The colour that painting the frame gives this pixel. */
WgColour bench_pixel(Bench *bench, WgPoint point);

#define ASSERT_SHOWS(bench, words) \
    ck_assert_msg(frame_text(&(bench)->frame, (words)) != NULL, "\"%s\" is not shown", (words))
#define ASSERT_HIDES(bench, words) \
    ck_assert_msg(frame_text(&(bench)->frame, (words)) == NULL, "\"%s\" is shown", (words))

#endif
