#include "viz/window/fonts.h"

#include "sim/api/base.h"

#include <SDL_ttf.h>
#include <fontconfig/fontconfig.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CACHED_STRINGS = 16384 };

typedef enum { REGULAR, BOLD, MONO, FACE_COUNT } Face;

static const char *const patterns[FACE_COUNT] = {"DejaVu Sans,sans:scalable=true",
                                                 "DejaVu Sans,sans:scalable=true:bold",
                                                 "DejaVu Sans Mono,monospace:scalable=true"};

typedef struct {
    int32_t pixels;
    Face face;
} Style;

#define FONT_STYLE(id, pixels, face) {(pixels), (face)},
static const Style styles[WG_FONT_COUNT] = {WG_FONTS(FONT_STYLE)};

typedef struct {
    uint64_t key;
    int32_t width;
    SDL_Surface *image; /* rendered when first painted */
} CachedString;

struct WgFonts {
    char files[FACE_COUNT][PATH_MAX];
    double scale;
    TTF_Font *faces[WG_FONT_COUNT];
    CachedString cache[CACHED_STRINGS];
};

static bool find_font(FcConfig *config, const char *description, char *path) {
    FcPattern *wanted = FcNameParse((const FcChar8 *)description);
    if (wanted == NULL) {
        return false;
    }
    FcConfigSubstitute(config, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcResult result = FcResultNoMatch;
    FcPattern *match = FcFontMatch(config, wanted, &result);
    FcPatternDestroy(wanted);
    if (match == NULL) {
        return false;
    }
    FcChar8 *file = NULL;
    const bool found = FcPatternGetString(match, FC_FILE, 0, &file) == FcResultMatch;
    if (found) {
        wg_copy_text(path, PATH_MAX, (const char *)file);
    }
    FcPatternDestroy(match);
    return found;
}

static WgStatus find_fonts(WgFonts *fonts, WgError *error) {
    FcConfig *config = FcInitLoadConfigAndFonts();
    bool found = config != NULL;
    for (Face face = 0; found && face < FACE_COUNT; face++) {
        found = find_font(config, patterns[face], fonts->files[face]);
    }
    if (config != NULL) {
        FcConfigDestroy(config);
    }
    if (!found) {
        return WG_FAIL(error, WG_UNAVAILABLE,
                       "fontconfig found no font; install one, such as fonts-dejavu-core");
    }
    return WG_OK;
}

WgStatus wg_fonts_open(WgFonts **opened, WgError *error) {
    WgFonts *fonts = calloc(1, sizeof *fonts);
    if (fonts == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    if (TTF_Init() != 0) {
        free(fonts);
        return WG_FAIL(error, WG_UNAVAILABLE, "SDL2_ttf did not start: %s; reinstall it",
                       TTF_GetError());
    }
    const WgStatus status = find_fonts(fonts, error);
    if (status != WG_OK) {
        wg_fonts_close(fonts);
        return status;
    }
    *opened = fonts;
    return WG_OK;
}

static void drop_faces(WgFonts *fonts) {
    for (size_t i = 0; i < CACHED_STRINGS; i++) {
        SDL_FreeSurface(fonts->cache[i].image);
        fonts->cache[i] = (CachedString){0};
    }
    for (size_t i = 0; i < WG_FONT_COUNT; i++) {
        if (fonts->faces[i] != NULL) {
            TTF_CloseFont(fonts->faces[i]);
            fonts->faces[i] = NULL;
        }
    }
    fonts->scale = 0;
}

void wg_fonts_close(WgFonts *fonts) {
    if (fonts != NULL) {
        drop_faces(fonts);
        free(fonts);
        TTF_Quit();
    }
}

WgStatus wg_fonts_set_scale(WgFonts *fonts, double scale, WgError *error) {
    if (scale == fonts->scale) {
        return WG_OK;
    }
    drop_faces(fonts);
    for (size_t i = 0; i < WG_FONT_COUNT; i++) {
        const char *file = fonts->files[styles[i].face];
        /* Rounding down keeps text that fits at one scale fitting at all. */
        fonts->faces[i] = TTF_OpenFont(file, (int)floor(styles[i].pixels * scale));
        if (fonts->faces[i] == NULL) {
            return WG_FAIL(error, WG_UNAVAILABLE,
                           "cannot load the font %s: %s; install fonts-dejavu-core", file,
                           TTF_GetError());
        }
        TTF_SetFontHinting(fonts->faces[i], TTF_HINTING_LIGHT_SUBPIXEL);
    }
    fonts->scale = scale;
    return WG_OK;
}

int32_t wg_font_height(const WgFonts *fonts, WgFont font) {
    return TTF_FontHeight(fonts->faces[font]);
}

static CachedString *look_up(WgFonts *fonts, WgFont font, const char *text) {
    const uint64_t key = wg_hash(wg_hash(WG_HASH_SEED, &font, sizeof font), text, strlen(text));
    CachedString *entry = &fonts->cache[key % CACHED_STRINGS];
    if (entry->key != key) {
        SDL_FreeSurface(entry->image);
        *entry = (CachedString){.key = key};
        TTF_SizeUTF8(fonts->faces[font], text, &entry->width, NULL);
    }
    return entry;
}

int32_t wg_text_width(WgFonts *fonts, WgFont font, const char *text) {
    return look_up(fonts, font, text)->width;
}

const SDL_Surface *wg_text_image(WgFonts *fonts, WgFont font, const char *text) {
    CachedString *entry = look_up(fonts, font, text);
    if (entry->image == NULL) {
        const SDL_Color white = {UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX};
        entry->image = TTF_RenderUTF8_Blended(fonts->faces[font], text, white);
    }
    return entry->image;
}
