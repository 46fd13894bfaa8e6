#include "viz/window/display.h"

#include "viz/window/actions.h"
#include "viz/window/painter.h"

#include <SDL.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum { PLAYING_FRAME_MS = 16, LOADING_FRAME_MS = 80 };

static const double desktop_share = 0.85;

typedef struct {
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    WgPicture picture;
    WgScreen *screen;
    WgViewer *viewer;
    double density; /* pixels to each of the desktop's units */
    char dropped[WG_SIDES][PATH_MAX];
    size_t dropped_count;
    bool closed;
} Display;

/* SDL falls back on drivers that show nothing, where the window would wait for ever. */
static bool can_be_seen(const char *driver) {
    return strcmp(driver, "offscreen") != 0 && strcmp(driver, "dummy") != 0 &&
           strcmp(driver, "evdev") != 0;
}

static WgStatus start_video(WgError *error) {
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    /* Left to search, SDL tries Wayland, whose library then prints a complaint of its own. */
    const bool wayland = SDL_getenv("WAYLAND_DISPLAY") != NULL;
    if (!wayland && SDL_getenv("SDL_VIDEODRIVER") == NULL) {
        SDL_setenv("SDL_VIDEODRIVER", "x11", 0);
    }
    if (SDL_Init(SDL_INIT_VIDEO) != 0 || !can_be_seen(SDL_GetCurrentVideoDriver())) {
        return WG_FAIL(error, WG_UNAVAILABLE,
                       "there is no display to open a window on; set DISPLAY, or add "
                       "--screenshot FILE.png to get a picture instead");
    }
    return WG_OK;
}

/* SDL turns SIGTERM into an orderly quit, which a closed terminal should also get. */
static void on_hang_up(int number) {
    (void)number;
    raise(SIGTERM);
}

static WgStatus sdl_failure(WgError *error) {
    return WG_FAIL(error, WG_UNAVAILABLE,
                   "the display refused the window: %s; --screenshot FILE.png needs none",
                   SDL_GetError());
}

static WgStatus open_window(Display *display, WgDisplayOptions options, WgError *error) {
    WG_TRY(start_video(error));
    signal(SIGHUP, on_hang_up);
    if (options.width == 0) {
        SDL_Rect desktop = {0};
        SDL_GetDisplayUsableBounds(0, &desktop);
        const double room =
            fmin((double)desktop.w / WG_BASE_WIDTH, (double)desktop.h / WG_BASE_HEIGHT);
        const double scale = fmax(desktop_share * room, fmin(room, 1));
        options.width = WG_MAX((int32_t)(scale * WG_BASE_WIDTH), WG_LEAST_WIDTH);
        options.height = WG_MAX((int32_t)(scale * WG_BASE_HEIGHT), WG_LEAST_HEIGHT);
    }
    display->window =
        SDL_CreateWindow("Warpglass", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, options.width,
                         options.height, SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (display->window == NULL) {
        return sdl_failure(error);
    }
    SDL_SetWindowMinimumSize(display->window, WG_LEAST_WIDTH, WG_LEAST_HEIGHT);
    display->renderer = SDL_CreateRenderer(display->window, -1, 0);
    return display->renderer == NULL ? sdl_failure(error) : WG_OK;
}

static void close_window(Display *display) {
    if (display->renderer != NULL) {
        SDL_DestroyRenderer(display->renderer);
    }
    if (display->window != NULL) {
        SDL_DestroyWindow(display->window);
    }
    wg_picture_free(&display->picture);
    SDL_Quit();
}

static WgStatus follow_size(Display *display, WgError *error) {
    int32_t units = 0;
    int32_t width = 0;
    int32_t height = 0;
    SDL_GetWindowSize(display->window, &units, NULL);
    if (SDL_GetRendererOutputSize(display->renderer, &width, &height) != 0) {
        return sdl_failure(error);
    }
    display->density = (double)width / WG_MAX(units, 1);
    if (width == display->picture.width && height == display->picture.height) {
        return WG_OK;
    }
    if (display->texture != NULL) {
        SDL_DestroyTexture(display->texture);
    }
    display->texture = SDL_CreateTexture(display->renderer, SDL_PIXELFORMAT_RGB888,
                                         SDL_TEXTUREACCESS_STREAMING, width, height);
    if (display->texture == NULL) {
        return sdl_failure(error);
    }
    WG_TRY(wg_picture_resize(&display->picture, width, height, error));
    return wg_screen_resize(display->screen, width, height, error);
}

/* Into the working folder, under the first name that is free. */
static WgStatus save_picture(Display *display, WgError *error) {
    WgScreen *screen = display->screen;
    WgText name = wg_format("warpglass-1.png");
    for (uint32_t number = 2; access(name.text, F_OK) == 0; number++) {
        name = wg_format("warpglass-%u.png", number);
    }
    WG_TRY(wg_screen_lay_out(screen, display->viewer, error));
    wg_paint(&display->picture, &screen->canvas, screen->fonts);
    const bool is_saved = wg_picture_save(&display->picture, name.text, error) == WG_OK;
    wg_viewer_remark(display->viewer,
                     is_saved ? wg_format("Saved %s", name.text).text : error->message);
    return WG_OK;
}

static WgStatus show_frame(Display *display, const char *description, WgError *error) {
    WgPicture *picture = &display->picture;
    WG_TRY(follow_size(display, error));
    if (display->viewer->wants_picture) {
        display->viewer->wants_picture = false;
        WG_TRY(save_picture(display, error));
    }
    WG_TRY(wg_screen_lay_out(display->screen, display->viewer, error));
    wg_paint(picture, &display->screen->canvas, display->screen->fonts);
    SDL_UpdateTexture(display->texture, NULL, picture->pixels,
                      picture->width * (int)sizeof *picture->pixels);
    SDL_RenderCopy(display->renderer, display->texture, NULL, NULL);
    SDL_RenderPresent(display->renderer);
    return description == NULL ? WG_OK
                               : wg_canvas_describe(&display->screen->canvas, description, error);
}

static WgPoint pixel_at(const Display *display, int32_t x, int32_t y) {
    return (WgPoint){(int32_t)(x * display->density), (int32_t)(y * display->density)};
}

/* Each press and release gets a pass at once, so none is lost between two frames. */
static void on_button(Display *display, const SDL_MouseButtonEvent *button) {
    if (button->button != SDL_BUTTON_LEFT) {
        return;
    }
    WgPointer *pointer = &display->screen->pointer;
    pointer->at = pixel_at(display, button->x, button->y);
    if (button->state == SDL_PRESSED) {
        pointer->down = pointer->clicked = true;
        pointer->press = pointer->at;
    }
    wg_screen_point(display->screen, display->viewer);
    pointer->down = button->state == SDL_PRESSED;
}

static void on_wheel(Display *display, const SDL_MouseWheelEvent *wheel) {
    WgPoint at;
    SDL_GetMouseState(&at.x, &at.y);
    display->screen->pointer.at = pixel_at(display, at.x, at.y);
    display->screen->pointer.wheel = wheel->y;
    wg_screen_point(display->screen, display->viewer);
}

/* Punctuation comes as text, since its keys differ between keyboard layouts; but not with Ctrl. */
static void on_key(Display *display, const SDL_KeyboardEvent *key) {
    const SDL_Keycode code = key->keysym.sym == SDLK_KP_ENTER ? SDLK_RETURN : key->keysym.sym;
    const char *name = SDL_GetKeyName(code);
    const bool shift = (key->keysym.mod & KMOD_SHIFT) != 0;
    display->screen->pointer.shift = shift;
    if (key->state != SDL_PRESSED || (key->keysym.mod & KMOD_LALT) != 0 ||
        (code >= SDLK_LCTRL && code <= SDLK_RGUI)) {
        return;
    }
    /* A resting pointer's tooltip would cover what the key changes. */
    if (!display->screen->pointer.down) {
        display->screen->pointer.at = (WgPoint){-1, -1};
    }
    if ((key->keysym.mod & (KMOD_CTRL | KMOD_GUI)) != 0) {
        const char *sign = code == SDLK_KP_MINUS ? "-" : name;
        const bool is_plus = code == SDLK_EQUALS || code == SDLK_KP_PLUS;
        wg_press_key(display->viewer, wg_format("Ctrl+%s", is_plus ? "+" : sign).text);
    } else if (SDL_isalpha(name[0])) {
        wg_press_key(display->viewer, shift && code == SDLK_TAB ? "Shift+Tab" : name);
    }
}

/* Files that are dropped together open together. */
static void on_drop(Display *display, const SDL_DropEvent *drop) {
    if (drop->type == SDL_DROPFILE && display->dropped_count < WG_SIDES) {
        wg_copy_text(display->dropped[display->dropped_count++], PATH_MAX, drop->file);
    } else if (drop->type == SDL_DROPCOMPLETE && display->dropped_count > 0) {
        wg_viewer_drop(display->viewer, display->dropped[0],
                       display->dropped_count > 1 ? display->dropped[1] : NULL);
        display->dropped_count = 0;
    }
    SDL_free(drop->file);
}

static void on_event(Display *display, const SDL_Event *event) {
    WgPointer *pointer = &display->screen->pointer;
    switch (event->type) {
    case SDL_QUIT:
        display->closed = true;
        break;
    case SDL_WINDOWEVENT:
        if (event->window.event == SDL_WINDOWEVENT_LEAVE && !pointer->down) {
            pointer->at = (WgPoint){-1, -1};
        }
        break;
    case SDL_MOUSEMOTION:
        pointer->at = pixel_at(display, event->motion.x, event->motion.y);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        on_button(display, &event->button);
        break;
    case SDL_MOUSEWHEEL:
        on_wheel(display, &event->wheel);
        break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        on_key(display, &event->key);
        break;
    case SDL_TEXTINPUT:
        if (!SDL_isalpha(event->text.text[0]) && event->text.text[0] != ' ' &&
            (SDL_GetModState() & KMOD_CTRL) == 0) {
            wg_press_key(display->viewer, event->text.text);
        }
        break;
    case SDL_DROPFILE:
    case SDL_DROPTEXT:
    case SDL_DROPCOMPLETE:
        on_drop(display, &event->drop);
        break;
    default:
        break;
    }
}

/* Sleeps until an event unless something moves. Returns the seconds for which it did. */
static double wait_for_change(Display *display, double frame_start) {
    const WgViewer *viewer = display->viewer;
    const bool is_playing = viewer->playing || viewer->is_page_moving;
    const bool moving = is_playing || wg_viewer_is_busy(viewer);
    const bool is_brief = is_playing || (!viewer->is_running && wg_tracking_progress(viewer) < 0);
    const double period_ms = is_brief ? PLAYING_FRAME_MS : LOADING_FRAME_MS;
    const double left_ms = period_ms - (wg_wall_seconds() - frame_start) * 1e3;
    SDL_WaitEventTimeout(NULL, moving ? (int)fmax(left_ms, 1) : -1);
    return moving ? wg_wall_seconds() - frame_start : 0;
}

static WgStatus run_loop(Display *display, const char *description, WgError *error) {
    double frame_start = wg_wall_seconds();
    while (!display->closed) {
        WG_TRY(show_frame(display, description, error));
        const double seconds = wait_for_change(display, frame_start);
        frame_start = wg_wall_seconds();
        wg_viewer_tick(display->viewer, seconds);
        for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
            on_event(display, &event);
        }
        wg_viewer_tick(display->viewer, 0);
    }
    return WG_OK;
}

WgStatus wg_display_run(WgScreen *screen, WgViewer *viewer, WgDisplayOptions options,
                        WgError *error) {
    Display display = {.screen = screen, .viewer = viewer};
    WgStatus status = open_window(&display, options, error);
    if (status == WG_OK) {
        status = run_loop(&display, options.description, error);
    }
    close_window(&display);
    return status;
}
