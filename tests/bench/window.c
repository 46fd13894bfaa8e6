/* bench-window WARPGLASS LESSONS: how long the window takes to lay out a frame of a large record,
 * and to step back in each lesson. It needs no display. */
#include "viz/window/actions.h"
#include "viz/window/screen.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

#define LARGE_RUN "vector_add n=3200000 block=32"

enum { FRAMES = 50, STEPS_BACK = 3, WIDTH = 1920, HEIGHT = 1080 };

/* In milliseconds. The CPU's time is that of all threads, and holds on a busy machine too. */
typedef struct {
    double wall, cpu;
} Times;

static Times since(Times start) {
    return (Times){1e3 * wg_wall_seconds() - start.wall,
                   1e3 * (double)clock() / CLOCKS_PER_SEC - start.cpu};
}

static Times now(void) {
    return since((Times){0});
}

static Times longer(Times a, Times b) {
    return (Times){fmax(a.wall, b.wall), fmax(a.cpu, b.cpu)};
}

static void report(const char *what, Times times) {
    printf("  %-24s %6.1f ms, %6.1f ms of CPU\n", what, times.wall, times.cpu);
}

static WgStatus open_view(WgViewer *viewer, const char *text, WgError *error) {
    WgViewState state;
    wg_view_state_init(&state);
    WG_TRY(wg_view_state_parse(&state, text, error));
    wg_viewer_open(viewer, &state);
    return wg_viewer_settle(viewer, error);
}

/* The second run is the first again, so that both dies and both timelines are full. */
static WgStatus time_frames(WgViewer *viewer, WgScreen *screen, WgError *error) {
    WG_TRY(open_view(viewer, LARGE_RUN, error));
    wg_what_if_open(viewer);
    wg_what_if_run(viewer);
    WG_TRY(wg_viewer_settle(viewer, error));
    WG_TRY(wg_screen_lay_out(screen, viewer, error));
    Times mean = {0}, slowest = {0};
    for (int32_t frame = 0; frame < FRAMES; frame++) {
        wg_viewer_seek(viewer, viewer->time.limit * frame / FRAMES);
        const Times start = now();
        WG_TRY(wg_screen_lay_out(screen, viewer, error));
        const Times taken = since(start);
        mean = (Times){mean.wall + taken.wall / FRAMES, mean.cpu + taken.cpu / FRAMES};
        slowest = longer(slowest, taken);
    }
    printf("A frame of %u blocks on each side, laid out at %dx%d:\n",
           wg_scene_kernel(&viewer->scene)->placed_blocks, WIDTH, HEIGHT);
    report("mean", mean);
    report("slowest", slowest);
    return WG_OK;
}

/* From the key to the SM page's new frame. */
static WgStatus time_steps_back(WgViewer *viewer, WgScreen *screen, Times *slowest,
                                WgError *error) {
    WG_TRY(wg_viewer_settle(viewer, error));
    viewer->hiding = WG_HIDE_NOTHING;
    wg_act(viewer, WG_ACTION_SM);
    WG_TRY(wg_viewer_settle(viewer, error));
    for (int32_t i = 0; i < STEPS_BACK; i++) {
        const Times start = now();
        wg_act(viewer, WG_ACTION_CYCLE_BACK);
        WG_TRY(wg_viewer_settle(viewer, error));
        WG_TRY(wg_screen_lay_out(screen, viewer, error));
        *slowest = longer(*slowest, since(start));
    }
    return WG_OK;
}

static WgStatus time_lessons(WgViewer *viewer, WgScreen *screen, WgError *error) {
    Times slowest_of_all = {0};
    puts("The slowest step back, over every question and answer:");
    for (size_t i = 0; i < viewer->course.lesson_count; i++) {
        const WgLesson *lesson = &viewer->course.lessons[i];
        Times slowest = {0};
        for (uint32_t slide = 0; slide < lesson->step_count * WG_HALF_COUNT; slide++) {
            wg_viewer_open(
                viewer, &lesson->steps[slide / WG_HALF_COUNT].slides[slide % WG_HALF_COUNT].view);
            WG_TRY(time_steps_back(viewer, screen, &slowest, error));
        }
        report(lesson->name, slowest);
        slowest_of_all = longer(slowest_of_all, slowest);
    }
    report("all", slowest_of_all);
    return WG_OK;
}

static WgStatus run(WgViewer *viewer, WgScreen *screen, char **arguments, WgError *error) {
    WG_TRY(wg_screen_open(screen, error));
    WG_TRY(wg_screen_resize(screen, WIDTH, HEIGHT, error));
    WG_TRY(wg_loader_open(&viewer->loader, arguments[0], error));
    WG_TRY(wg_course_load(&viewer->course, arguments[1], error));
    wg_loader_list(viewer->loader);
    WG_TRY(time_frames(viewer, screen, error));
    return time_lessons(viewer, screen, error);
}

int main(int argc, char **argv) {
    WgViewer viewer;
    WgScreen screen = {0};
    WgError error = {.message = "give the warpglass program and the folder of workloads"};
    wg_viewer_init(&viewer, NULL);
    const WgStatus status = argc == 3 ? run(&viewer, &screen, argv + 1, &error) : WG_BAD_INPUT;
    if (status != WG_OK) {
        fprintf(stderr, "bench-window: %s\n", error.message);
    }
    wg_loader_close(viewer.loader);
    wg_viewer_free(&viewer);
    wg_screen_close(&screen);
    return (int)status;
}
