/* warpglass-window's command line, with no display. */
#include "tests/support/scratch.h"
#include "tests/support/suite.h"
#include "tests/window/support/frame.h"
#include "tests/window/support/programs.h"
#include "tests/window/support/samples.h"
#include "viz/report/format.h"
#include "viz/window/theme.h"

#include <png.h>
#include <stdlib.h>

#define WINDOW(...) ARGUMENTS(window_program(), __VA_ARGS__)

static void lose_the_display(void) {
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    unsetenv("SDL_VIDEODRIVER");
    setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", 1);
}

static void assert_refuses(const char *const *arguments, WgStatus status, const char *words) {
    const char *output = scratch_path("output.txt");
    const int32_t exit_code = finish_program(start_program(arguments, output));
    char text[sizeof(WgError)];
    read_text_file(output, text, sizeof text);
    ck_assert_msg(exit_code == (int32_t)status, "exit code %d: %s", exit_code, text);
    ck_assert_msg(strstr(text, words) != NULL, "no \"%s\" in \"%s\"", words, text);
    ck_assert_msg(strcspn(text, "\n") + 1 == strlen(text), "not one line: %s", text);
}

static WgColour png_pixel(const char *path, WgPoint size, WgPoint point) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    ck_assert(png_image_begin_read_from_file(&image, path));
    ck_assert((int32_t)image.width == size.x && (int32_t)image.height == size.y);
    image.format = PNG_FORMAT_RGB;
    uint8_t *bytes = malloc((size_t)3 * image.width * image.height);
    ck_assert(png_image_finish_read(&image, NULL, bytes, 0, NULL));
    const uint8_t *pixel = &bytes[3 * (point.y * size.x + point.x)];
    const WgColour colour = (WgColour)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
    free(bytes);
    return colour;
}

START_TEST(a_screenshot_needs_no_display) {
    static Frame frame;
    const char *picture = scratch_path("picture.png");
    const char *description = scratch_path("frame.txt");
    const int32_t window = start_program(WINDOW("--screenshot", picture, "--size", "1400x800",
                                                "--at", "0.6", "--theme", "light", "--describe",
                                                description, save_sample(sample_model(), "a.wgr"),
                                                save_sample(sample_card(), "b.wgr")),
                                         NULL);
    ck_assert_int_eq(finish_program(window), WG_OK);
    frame_read(&frame, description);
    ck_assert_ptr_nonnull(frame_text(&frame, "t = 1.800 µs"));
    const WgPoint first_slot = point_in(frame_region(&frame, "sm 0 0"), 0, 0);
    ck_assert_uint_eq(png_pixel(picture, (WgPoint){1400, 800}, first_slot),
                      wg_block_colour(WG_THEME_LIGHT, 1, 0));
}
END_TEST

START_TEST(no_display_is_refused) {
    const char *record = save_sample(sample_model(), "a.wgr");
    assert_refuses(WINDOW(record), WG_UNAVAILABLE, "--screenshot");
    const char *blind_drivers[] = {"dummy", "offscreen"};
    for (size_t i = 0; i < WG_COUNT(blind_drivers); i++) {
        setenv("SDL_VIDEODRIVER", blind_drivers[i], 1);
        assert_refuses(WINDOW(record), WG_UNAVAILABLE, "no display");
    }
}
END_TEST

START_TEST(no_font_is_refused) {
    const WgText no_folders =
        wg_format("<fontconfig><cachedir>%s</cachedir></fontconfig>", scratch_path("cache"));
    setenv("FONTCONFIG_FILE", scratch_write("fonts.conf", no_folders.text), 1);
    assert_refuses(
        WINDOW("--screenshot", scratch_path("a.png"), save_sample(sample_model(), "a.wgr")),
        WG_UNAVAILABLE, "fonts-dejavu-core");
}
END_TEST

START_TEST(bad_input_is_refused) {
    const char *record = save_sample(sample_model(), "a.wgr");
    assert_refuses(WINDOW(scratch_path("absent.wgr")), WG_BAD_INPUT, "absent.wgr");
    assert_refuses(WINDOW(record, scratch_write("b.wgr", "words")), WG_BAD_INPUT, "b.wgr");
    assert_refuses(WINDOW(record, record, record), WG_BAD_INPUT, "one record or two");
    assert_refuses(WINDOW(record, "--at", "nan"), WG_BAD_INPUT, "from 0 to 1");
    assert_refuses(WINDOW(record, "--size", "10x10"), WG_BAD_INPUT, "960x540");
    assert_refuses(WINDOW(record, "--theme", "blue"), WG_BAD_INPUT, "dark or light");
    assert_refuses(WINDOW(record, "--screenshot"), WG_BAD_INPUT, "a file's name");
    assert_refuses(WINDOW(record, "--tint"), WG_BAD_INPUT, "unknown option --tint");
    assert_refuses(WINDOW(record, "--screenshot", scratch_path("absent/a.png")), WG_BAD_INPUT,
                   "absent/a.png");
}
END_TEST

START_TEST(a_moment_that_the_run_lacks_is_refused) {
    const char *const cases[][2] = {
        {"--page pipes", "use one of system, die,"},
        {"--sm -1", "whole number"},
        {"--sm 132", "no SM 132"},
        {"--gpc 8", "no GPC 8"},
        {"--slot 64", "no warp slot 64"},
        {"--block 1", "no warp 0 of a block 1"},
        {"--kernel 2", "this run has 1"},
        {"--cycle 1 --at 1", "not both"},
        {"--arrivals 1", "arrives at a barrier"},
        {"--set l2.colour=1", "l2.colour"},
        {"reduce", "one target"},
    };
    for (size_t i = 0; i < WG_COUNT(cases); i++) {
        const WgText view = wg_format("vector_add n=64 %s", cases[i][0]);
        assert_refuses(WINDOW("--screenshot", scratch_path("a.png"), "--view", view.text),
                       WG_BAD_INPUT, cases[i][1]);
    }
    assert_refuses(WINDOW("--page", "sm"), WG_BAD_INPUT, "name a workload");
    assert_refuses(WINDOW("--step", "2"), WG_BAD_INPUT, "add --lesson");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_moment_that_the_run_lacks_is_refused);
    tcase_add_checked_fixture(tests, lose_the_display, NULL);
    tcase_add_test(tests, a_screenshot_needs_no_display);
    tcase_add_test(tests, no_display_is_refused);
    tcase_add_test(tests, no_font_is_refused);
    tcase_add_test(tests, bad_input_is_refused);
}
