/* Small pieces that the System, GPC, SM and Warp pages are built from. */
#ifndef WG_WINDOW_VIEWS_PARTS_H
#define WG_WINDOW_VIEWS_PARTS_H

#include "viz/window/ui.h"
#include "viz/window/wording.h"

enum { WG_CARD_GAP = 6 };

/* Draws a panel, names it as a region, and returns its inside. */
WgRect wg_card(WgUi *ui, WgRect area, const char *name);

/* Cuts a title off the top of `rest`, and returns the room to its right. */
WgRect wg_heading(WgUi *ui, WgRect *rest, const char *title, const char *hint);

/* Cuts a strip and the gap after it. `length` is in pixels. */
WgRect wg_take_top(const WgUi *ui, WgRect *rest, int32_t length);
WgRect wg_take_bottom(const WgUi *ui, WgRect *rest, int32_t length);
WgRect wg_take_left(const WgUi *ui, WgRect *rest, int32_t length);
WgRect wg_take_right(const WgUi *ui, WgRect *rest, int32_t length);

/* Cell `index` of a grid that fills the area, row by row, with `gap` pixels after each cell that
 * has room for them. */
WgRect wg_cell(WgRect area, uint32_t columns, uint32_t rows, uint32_t index, int32_t gap);

/* The width for any text like this one, since digits differ by a pixel. */
int32_t wg_room_for(const WgUi *ui, WgFont font, const char *sample);

/* Shows the first wording that fits, or none. `brief` may be NULL. */
void wg_fitting(WgUi *ui, WgRect box, WgTextStyle style, const char *full, const char *brief);

/* A patch of colour with the first wording that fits on it. */
void wg_chip(WgUi *ui, WgRect rect, WgColour colour, const char *full, const char *brief);

/* A bar that is filled from the left. */
void wg_meter(WgUi *ui, WgRect rect, uint64_t part, uint64_t whole, WgColour colour);

/* A button among several of which one is chosen. Returns whether it was clicked. */
bool wg_tab(WgUi *ui, WgRect rect, bool is_chosen, const char *full, const char *brief);

/* Cuts a swatch and its meaning off the left of `rest`, if there is room. Returns where it is. */
WgRect wg_key(WgUi *ui, WgRect *rest, WgColour colour, const char *mark, const char *meaning);

/* Small print, cut off the top of `rest`. If not all of it fits, it is left to the tooltip. */
void wg_note(WgUi *ui, WgRect *rest, const char *text);

/* "1 warp", "2,048 warps". */
WgText wg_say_many(uint64_t count, const char *noun);

/* A set of lanes, such as "0-15, 20". */
WgText wg_say_lanes(uint32_t lanes);

/* An instruction's place as a disassembly gives it, such as "01a0". */
WgText wg_say_offset(uint32_t pc);

static inline uint32_t wg_count_bits(uint32_t bits) {
    return (uint32_t)__builtin_popcount(bits);
}

static inline bool wg_has_bit(uint64_t bits, uint32_t bit) {
    return (bits >> bit & 1) != 0;
}

static inline WgColour wg_cost_colour(const WgUi *ui) {
    return wg_ink(ui->theme, WG_INK_WAVE_2);
}

#endif
