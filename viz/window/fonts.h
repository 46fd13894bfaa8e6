/* Finds the fonts, and measures and renders text at the frame's scale. Needs no display. */
#ifndef WG_WINDOW_FONTS_H
#define WG_WINDOW_FONTS_H

#include "sim/api/status.h"
#include "viz/window/theme.h"

typedef struct WgFonts WgFonts;
struct SDL_Surface;

WgStatus wg_fonts_open(WgFonts **opened, WgError *error);
void wg_fonts_close(WgFonts *fonts);

/* Glyphs are rendered anew at each scale, never stretched. */
WgStatus wg_fonts_set_scale(WgFonts *fonts, double scale, WgError *error);

int32_t wg_font_height(const WgFonts *fonts, WgFont font);
int32_t wg_text_width(WgFonts *fonts, WgFont font, const char *text);

/* White ARGB text, or NULL if there is nothing to show. Valid until the next call on `fonts`. */
const struct SDL_Surface *wg_text_image(WgFonts *fonts, WgFont font, const char *text);

#endif
