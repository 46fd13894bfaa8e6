#include "tests/window/support/bench.h"

#include "tests/support/scratch.h"
#include "tests/window/support/programs.h"
#include "viz/report/format.h"
#include "viz/window/painter.h"

#include <libgen.h>
#include <stdlib.h>

static Bench *open_empty(WgLoader *loader) {
    WgError error;
    Bench *bench = calloc(1, sizeof *bench);
    ck_assert_ptr_nonnull(bench);
    bench->description = scratch_path("frame.txt");
    wg_viewer_init(&bench->viewer, loader);
    ASSERT_OK(wg_screen_open(&bench->screen, &error));
    bench_resize(bench, WG_BASE_WIDTH, WG_BASE_HEIGHT);
    return bench;
}

Bench *bench_open(WgRecord *first, WgRecord *second) {
    WgError error;
    Bench *bench = open_empty(NULL);
    WgScene scene = {0};
    ASSERT_OK(wg_scene_adopt(&scene, first, second, &error));
    wg_viewer_show(&bench->viewer, &scene);
    bench_draw(bench);
    return bench;
}

Bench *bench_open_view(const char *text) {
    WgError error;
    WgText window = wg_format("%s", window_program());
    const char *folder = dirname(window.text);
    WgLoader *loader = NULL;
    ASSERT_OK(wg_loader_open(&loader, wg_format("%s/warpglass", folder).text, &error));
    wg_loader_list(loader);
    Bench *bench = open_empty(loader);
    ASSERT_OK(wg_course_load(&bench->viewer.course,
                             wg_format("%s/../share/warpglass/workloads", folder).text, &error));
    WgViewState state;
    wg_view_state_init(&state);
    ASSERT_OK(wg_view_state_parse(&state, text, &error));
    wg_viewer_open(&bench->viewer, &state);
    bench_settle(bench);
    return bench;
}

void bench_settle(Bench *bench) {
    WgError error;
    ASSERT_OK(wg_viewer_settle(&bench->viewer, &error));
    bench_draw(bench);
}

Bench *bench_open_samples(void) {
    WgRecord model = sample_model();
    WgRecord card = sample_card();
    return bench_open(&model, &card);
}

void bench_close(Bench *bench) {
    wg_loader_close(bench->viewer.loader);
    wg_viewer_free(&bench->viewer);
    wg_screen_close(&bench->screen);
    free(bench);
}

void bench_draw(Bench *bench) {
    WgError error;
    ASSERT_OK(wg_screen_lay_out(&bench->screen, &bench->viewer, &error));
    ASSERT_OK(wg_canvas_describe(&bench->screen.canvas, bench->description, &error));
    frame_read(&bench->frame, bench->description);
}

void bench_resize(Bench *bench, int32_t width, int32_t height) {
    WgError error;
    ASSERT_OK(wg_screen_resize(&bench->screen, width, height, &error));
    bench_draw(bench);
}

void bench_press(Bench *bench, const char *key) {
    wg_press_key(&bench->viewer, key);
    bench_draw(bench);
}

void bench_hover(Bench *bench, WgPoint point) {
    bench->screen.pointer.at = point;
    bench_draw(bench);
}

void bench_click(Bench *bench, WgPoint point) {
    bench->screen.pointer = (WgPointer){.at = point, .press = point, .down = true, .clicked = true};
    wg_screen_point(&bench->screen, &bench->viewer);
    bench->screen.pointer.down = false;
    bench_draw(bench);
}

void bench_click_region(Bench *bench, const char *name) {
    bench_click(bench, wg_rect_centre(frame_region(&bench->frame, name)));
}

void bench_seek(Bench *bench, double time_ns) {
    wg_viewer_seek(&bench->viewer, time_ns);
    bench_draw(bench);
}

WgColour bench_pixel(Bench *bench, WgPoint point) {
    WgError error;
    WgPicture picture = {0};
    ASSERT_OK(wg_picture_resize(&picture, bench->screen.bounds.w, bench->screen.bounds.h, &error));
    wg_paint(&picture, &bench->screen.canvas, bench->screen.fonts);
    const WgColour colour = picture.pixels[point.y * picture.width + point.x];
    wg_picture_free(&picture);
    return colour;
}
