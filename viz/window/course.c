#include "viz/window/course.h"

#include "viz/window/viewer.h"

const WgKeyHelp wg_course_keys[] = {{NULL, NULL}};

WgStatus wg_course_load(WgCourse *course, const char *folder, WgError *error) {
    (void)course, (void)folder, (void)error;
    return WG_OK;
}

void wg_course_free(WgCourse *course) {
    *course = (WgCourse){0};
}

WgStatus wg_course_start(WgViewer *viewer, const char *lesson, uint32_t step, bool is_revealed,
                         WgError *error) {
    (void)viewer, (void)step, (void)is_revealed;
    return WG_FAIL(error, WG_BAD_INPUT, "there is no lesson called %s", lesson);
}

void wg_course_leave(WgViewer *viewer) {
    viewer->course.is_open = false;
}

bool wg_course_key(WgViewer *viewer, const char *key) {
    (void)viewer, (void)key;
    return false;
}

void wg_view_lesson(WgUi *ui, WgViewer *viewer, WgRect area) {
    (void)viewer;
    wg_panel(ui, area, WG_INK_PANEL);
}
