#include "tests/window/support/desktop.h"

#include "tests/support/scratch.h"
#include "tests/support/suite.h"
#include "tests/window/support/samples.h"
#include "viz/report/format.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* Xvfb keeps its screen as an XWD file: a header of big-endian words, colours, then pixels. */
enum { XWD_HEADER_BYTES = 0, XWD_BYTES_PER_LINE = 12, XWD_COLOURS = 19, XWD_COLOUR_BYTES = 12 };

/* Xvfb picks a free display, and writes its number once it takes clients. */
static void start_server(Desktop *desktop) {
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    desktop->server =
        start_program(ARGUMENTS("Xvfb", "-displayfd", wg_format("%d", ends[1]).text, "-screen", "0",
                                "1600x900x24", "-fbdir", scratch_path(""), "-nolisten", "tcp",
                                "-noreset", "-extension", "GLX"),
                      scratch_path("xvfb.log"));
    close(ends[1]);
    char display[WG_NAME_SIZE] = ":";
    for (char *next = display + 1; strchr(display, '\n') == NULL; next++) {
        ck_assert_msg(read(ends[0], next, 1) == 1, "Xvfb did not start");
    }
    close(ends[0]);
    display[strcspn(display, "\n")] = '\0';
    setenv("DISPLAY", display, 1);
}

/* `command` is NULL, or a word that must come first. */
static Desktop *open_with(const char *program, const char *command, const char *first,
                          const char *second) {
    Desktop *desktop = calloc(1, sizeof *desktop);
    ck_assert_ptr_nonnull(desktop);
    desktop->description = scratch_path("frame.txt");
    desktop->output = scratch_path("xdotool.txt");
    desktop->framebuffer = scratch_path("Xvfb_screen0");
    start_server(desktop);
    /* Keep off the user's own desktop, and out of graphics drivers, which leak. */
    unsetenv("WAYLAND_DISPLAY");
    unsetenv("XMODIFIERS");
    setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", 1);
    setenv("SDL_VIDEODRIVER", "x11", 1);
    setenv("SDL_RENDER_DRIVER", "software", 1);
    setenv("SDL_FRAMEBUFFER_ACCELERATION", "0", 1);
    const char *words[] = {program,    command,      "--size",
                           "1280x720", "--describe", desktop->description,
                           first,      second,       NULL};
    const size_t start = command == NULL ? 1 : 0;
    words[start] = program;
    desktop->window = start_program(words + start, NULL);
    await_text(desktop, "Warpglass");
    wg_copy_text(desktop->window_id, sizeof desktop->window_id,
                 XDOTOOL(desktop, "search", "--sync", "--onlyvisible", "--name", "^Warpglass$"));
    XDOTOOL(desktop, "windowmove", desktop->window_id, "0", "0", "windowfocus", "--sync",
            desktop->window_id, "mousemove", "1", "1");
    return desktop;
}

Desktop *desktop_open(const char *program) {
    return open_with(program, NULL, save_sample(sample_model(), "a.wgr"),
                     save_sample(sample_card(), "b.wgr"));
}

Desktop *desktop_open_view(const char *view) {
    ck_assert_int_eq(chdir(scratch_path("")), 0);
    return open_with(window_program(), NULL, "--view", view);
}

Desktop *desktop_open_program(const char *first, const char *second) {
    const char *window = window_program();
    const WgText program = wg_format("%.*s", (int)(strlen(window) - strlen("-window")), window);
    ck_assert_int_eq(chdir(scratch_path("")), 0);
    return open_with(program.text, "view", first, second);
}

void desktop_close(Desktop *desktop) {
    kill(desktop->window, SIGTERM);
    /* SDL misses a signal that comes just as it falls asleep, until the next event. */
    XDOTOOL(desktop, "mousemove", "2", "2");
    const int32_t exit_code = finish_program(desktop->window);
    kill(desktop->server, SIGTERM);
    finish_program(desktop->server);
    free(desktop);
    ck_assert_int_eq(exit_code, 0);
}

const char *desktop_run(Desktop *desktop, const char *const *arguments) {
    static char printed[WG_TEXT_SIZE];
    const int32_t exit_code = finish_program(start_program(arguments, desktop->output));
    read_text_file(desktop->output, printed, sizeof printed);
    ck_assert_msg(exit_code == 0, "%s %s: %s", arguments[0], arguments[1], printed);
    printed[strcspn(printed, "\n")] = '\0';
    return printed;
}

void desktop_move(Desktop *desktop, WgPoint point) {
    XDOTOOL(desktop, "mousemove", wg_format("%d", point.x).text, wg_format("%d", point.y).text);
}

void desktop_click(Desktop *desktop, const char *region) {
    desktop_move(desktop, wg_rect_centre(await_region(desktop, region)));
    XDOTOOL(desktop, "click", "1");
}

static void await_item(Desktop *desktop, const FrameItem *(*find)(const Frame *, const char *),
                       const char *words, bool present) {
    const double deadline = deadline_from_now();
    frame_read(&desktop->frame, desktop->description);
    while ((find(&desktop->frame, words) != NULL) != present) {
        keep_waiting(deadline, words);
        frame_read(&desktop->frame, desktop->description);
    }
}

void await_text(Desktop *desktop, const char *words) {
    await_item(desktop, frame_text, words, true);
}

void await_no_text(Desktop *desktop, const char *words) {
    await_item(desktop, frame_text, words, false);
}

WgRect await_region(Desktop *desktop, const char *name) {
    await_item(desktop, frame_find_region, name, true);
    return frame_region(&desktop->frame, name);
}

static WgColour read_pixel(const Desktop *desktop, WgPoint point) {
    const int file = open(desktop->framebuffer, O_RDONLY);
    ck_assert_int_ge(file, 0);
    uint32_t header[XWD_COLOURS + 1];
    ck_assert(read(file, header, sizeof header) == sizeof header);
    const off_t offset = (off_t)ntohl(header[XWD_HEADER_BYTES]) +
                         (off_t)ntohl(header[XWD_COLOURS]) * XWD_COLOUR_BYTES +
                         (off_t)ntohl(header[XWD_BYTES_PER_LINE]) * point.y + 4 * (off_t)point.x;
    WgColour pixel = 0;
    ck_assert(pread(file, &pixel, sizeof pixel, offset) == sizeof pixel);
    close(file);
    return pixel & 0xffffffU;
}

void await_pixel(Desktop *desktop, WgPoint point, WgColour colour) {
    const double deadline = deadline_from_now();
    while (read_pixel(desktop, point) != colour) {
        keep_waiting(deadline, wg_format("colour %06x at %d,%d", colour, point.x, point.y).text);
    }
}
