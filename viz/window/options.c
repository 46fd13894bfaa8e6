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

static WgStatus parse_number(uint32_t *number, const char *option, const char *text,
                             uint32_t lowest, uint32_t highest, WgError *error) {
    char *end = NULL;
    const int64_t value = strtoll(text, &end, 10);
    WG_REQUIRE(*end == '\0' && value >= lowest && value <= highest, error,
               "%s takes a number from %u to %u, not \"%s\"", option, lowest, highest, text);
    *number = (uint32_t)value;
    return WG_OK;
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

static WgStatus add_word(WgWords *program, char *word, WgError *error) {
    WG_REQUIRE(word != NULL, error, "--measure-word takes a word of the program's command line");
    WG_REQUIRE(program->count < WG_MOST_PROGRAM_WORDS, error,
               "the program's command line is too long; use at most %d words",
               WG_MOST_PROGRAM_WORDS);
    program->words[program->count++] = word;
    return WG_OK;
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
    if (strcmp(name, "--lesson") == 0) {
        return parse_path(&options->lesson, name, value, error);
    }
    if (strcmp(name, "--step") == 0) {
        return parse_number(&options->step, name, value, 1, UINT16_MAX, error);
    }
    if (strcmp(name, "--text") == 0) {
        return parse_number(&options->text_percent, name, value, WG_SMALLEST_TEXT, WG_LARGEST_TEXT,
                            error);
    }
    if (strcmp(name, "--view") == 0) {
        return wg_view_state_parse(&options->state, value, error);
    }
    if (wg_view_state_takes(name)) {
        return wg_view_state_set(&options->state, name, value, error);
    }
    if (strcmp(name, "--theme") == 0) {
        return parse_theme(&options->theme, value, error);
    }
    return WG_FAIL(error, WG_BAD_INPUT, "unknown option %s; " WG_WINDOW_USAGE, name);
}

WgStatus wg_window_options_parse(WgWindowOptions *options, int argc, char *const *argv,
                                 WgError *error) {
    *options = (WgWindowOptions){.step = 1, .text_percent = 100};
    wg_view_state_init(&options->state);
    size_t records = 0;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            options->help = true;
            return WG_OK;
        }
        if (strcmp(argv[i], "--reveal") == 0) {
            options->reveal = true;
        } else if (strcmp(argv[i], "--measure-word") == 0) {
            WG_TRY(add_word(&options->program, i + 1 < argc ? argv[i + 1] : NULL, error));
            i++;
        } else if (argv[i][0] == '-') {
            WG_TRY(parse_option(options, argv[i], i + 1 < argc ? argv[i + 1] : "", error));
            i++;
        } else if (records++ < WG_SIDES) {
            options->records[records - 1] = argv[i];
        }
    }
    WG_REQUIRE(records <= WG_SIDES, error, "give one record or two; " WG_WINDOW_USAGE);
    WG_REQUIRE(options->lesson != NULL || (options->step == 1 && !options->reveal), error,
               "--step and --reveal are for a lesson; add --lesson NAME");
    if (records == 0 && options->state.run.target[0] == '\0') {
        WG_REQUIRE(options->state.page == WG_PAGE_DIE || options->state.page == WG_PAGE_GALLERY,
                   error, "--page needs something to show; name a workload or a record");
        options->state.page = WG_PAGE_GALLERY;
    }
    return WG_OK;
}
