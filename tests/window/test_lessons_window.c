/* A lesson in the real program, under a real X server. */
#include "tests/support/suite.h"
#include "tests/window/support/desktop.h"

START_TEST(a_class_goes_from_the_gallery_through_a_step_and_back) {
    Desktop *desktop = desktop_open_view("--page gallery");
    await_region(desktop, "lesson launch");
    desktop_click(desktop, "lesson launch");
    await_text(desktop, "Reveal");
    await_text(desktop, "add.f32");
    XDOTOOL(desktop, "key", "Next");
    await_text(desktop, "Only SASS runs.");
    desktop_click(desktop, "lesson forward");
    await_text(desktop, "STEP 2 OF");
    XDOTOOL(desktop, "key", "Prior");
    await_text(desktop, "STEP 1 OF");
    desktop_close(desktop);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_class_goes_from_the_gallery_through_a_step_and_back);
}
