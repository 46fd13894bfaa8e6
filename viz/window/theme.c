#include "viz/window/theme.h"

#define INK_VALUES(id, dark, light) {(dark), (light)},
static const WgColour inks[WG_INK_COUNT][WG_THEME_COUNT] = {WG_INKS(INK_VALUES)};

enum { SHADE_STEP = 44, FAINTEST = 88 };

WgColour wg_ink(WgTheme theme, WgInk ink) {
    return inks[ink][theme];
}

WgColour wg_block_colour(WgTheme theme, uint32_t wave, uint32_t shade) {
    return wg_blend(inks[WG_INK_WAVE_1 + wave % WG_WAVE_HUES][theme], inks[WG_INK_SHADE][theme],
                    shade % WG_BLOCK_SHADES * SHADE_STEP);
}

WgColour wg_faded(WgTheme theme, WgColour colour, double strength) {
    const uint32_t opacity = FAINTEST + (uint32_t)(strength * (WG_OPAQUE - FAINTEST));
    return wg_blend(inks[WG_INK_WELL][theme], colour, opacity);
}
