#include "viz/window/options.h"

#include <stdlib.h>
#include <string.h>

static WgStatus parse_size(WgDisplayOptions *display, const char *text, WgError *error) {
    char *end = NULL;
    const int64_t width = strtoll(text, &end, 10);
    const int64_t height = *end == 'x' ? strtoll(end + 1, &end, 10) : 0;
    if (*end != '\0' || width < WG_LEAST_WIDTH || height < WG_LEAST_HEIGHT ||
        WG_MAX(width, height) > WG_LARGEST_SIDE) {
        return WG_FAIL(error, WG_BAD_INPUT, "--size takes WxH from %dx%d to %dx%d, not \"%s\"",
                       WG_LEAST_WIDTH, WG_LEAST_HEIGHT, WG_LARGEST_SIDE, WG_LARGEST_SIDE, text);
    }
    display->width = (int32_t)width;
    display->height = (int32_t)height;
    return WG_OK;
}

static WgStatus parse_fraction(double *fraction, const char *text, WgError *error) {
    char *end = NULL;
    *fraction = strtod(text, &end);
    if (end != text && *end == '\0' && *fraction >= 0 && *fraction <= 1) {
        return WG_OK;
    }
    return WG_FAIL(error, WG_BAD_INPUT, "--at takes a fraction from 0 to 1, not \"%s\"", text);
}

static WgStatus parse_theme(WgTheme *theme, const char *text, WgError *error) {
    if (strcmp(text, "dark") != 0 && strcmp(text, "light") != 0) {
        return WG_FAIL(error, WG_BAD_INPUT, "--theme takes dark or light, not \"%s\"", text);
    }
    *theme = strcmp(text, "dark") == 0 ? WG_THEME_DARK : WG_THEME_LIGHT;
    return WG_OK;
}

static WgStatus parse_path(const char **path, const char *option, const char *text,
                           WgError *error) {
    *path = text;
    return text[0] != '\0' ? WG_OK : WG_FAIL(error, WG_BAD_INPUT, "%s takes a file's name", option);
}

static WgStatus parse_option(WgWindowOptions *options, const char *name, const char *value,
                             WgError *error) {
    if (strcmp(name, "--screenshot") == 0) {
        return parse_path(&options->screenshot, name, value, error);
    }
    if (strcmp(name, "--describe") == 0) {
        return parse_path(&options->display.description, name, value, error);
    }
    if (strcmp(name, "--size") == 0) {
        return parse_size(&options->display, value, error);
    }
    if (strcmp(name, "--at") == 0) {
        return parse_fraction(&options->at, value, error);
    }
    if (strcmp(name, "--theme") == 0) {
        return parse_theme(&options->theme, value, error);
    }
    return WG_FAIL(error, WG_BAD_INPUT, "unknown option %s; " WG_WINDOW_USAGE, name);
}

WgStatus wg_window_options_parse(WgWindowOptions *options, int argc, char *const *argv,
                                 WgError *error) {
    *options = (WgWindowOptions){.at = -1};
    size_t records = 0;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            options->help = true;
            return WG_OK;
        }
        if (argv[i][0] == '-') {
            WG_TRY(parse_option(options, argv[i], i + 1 < argc ? argv[i + 1] : "", error));
            i++;
        } else if (records++ < WG_SIDES) {
            options->records[records - 1] = argv[i];
        }
    }
    if (records == 0 || records > WG_SIDES) {
        return WG_FAIL(error, WG_BAD_INPUT, "give one record or two; " WG_WINDOW_USAGE);
    }
    return WG_OK;
}
