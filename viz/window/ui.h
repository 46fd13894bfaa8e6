/* Immediate-mode drawing and widgets on a canvas.
 *
 * The same layout code runs in two kinds of pass. A pass without a canvas takes the pointer's
 * input and changes state; a pass with one then draws that state, so no view lags behind another.
 * Lengths are written as they are at 1280x720, and wg_px scales them. */
#ifndef WG_WINDOW_UI_H
#define WG_WINDOW_UI_H

#include "viz/window/canvas.h"
#include "viz/window/fonts.h"

typedef struct {
    WgPoint at;    /* negative when outside the window */
    bool down;     /* the main button is held */
    WgPoint press; /* where it went down */
    /* What has just happened. Only one pass sees these. */
    bool clicked;
    int32_t wheel; /* notches away from the user */
    bool shift;
} WgPointer;

typedef struct {
    const char *key, *help;
} WgKeyHelp;

enum { WG_MOST_MARKS = 8 };

typedef struct {
    WgCanvas *canvas; /* NULL in an input pass */
    WgFonts *fonts;
    WgTheme theme;
    double scale;
    WgRect bounds;
    WgPointer pointer;
    char hint[2 * WG_TEXT_SIZE]; /* explains what is under the pointer */
    WgRect marks[WG_MOST_MARKS]; /* which a popup avoids */
    size_t mark_count;
} WgUi;

typedef enum { WG_ALIGN_LEFT, WG_ALIGN_CENTRE, WG_ALIGN_RIGHT } WgAlign;

typedef struct {
    WgFont font;
    WgInk ink;
    WgAlign align;
} WgTextStyle;

#define WG_STYLE(font, ink, align) ((WgTextStyle){WG_FONT_##font, WG_INK_##ink, WG_ALIGN_##align})
#define WG_PRINTF(string) __attribute__((format(printf, string, (string) + 1)))

int32_t wg_px(const WgUi *ui, double length);
int32_t wg_line_height(const WgUi *ui, WgFont font);

void wg_fill_colour(WgUi *ui, WgRect rect, WgColour colour);
void wg_fill(WgUi *ui, WgRect rect, WgInk ink);
void wg_shape(WgUi *ui, WgDrawKind kind, WgRect rect, WgInk ink);
void wg_veil(WgUi *ui, WgRect rect, WgInk ink, uint8_t opacity);
void wg_panel(WgUi *ui, WgRect rect, WgInk ink);
void wg_panel_colour(WgUi *ui, WgRect rect, WgColour colour);
void wg_stroke(WgUi *ui, WgPoint from, WgPoint to, WgColour colour, int32_t thickness);
void wg_outline(WgUi *ui, WgRect rect, WgInk ink, int32_t thickness);
/* Rings the rectangle to draw the eye to it. */
void wg_mark(WgUi *ui, WgRect rect);
void wg_region(WgUi *ui, WgRect rect, const char *format, ...) WG_PRINTF(3);

/* One line, centred in the box's height. What does not fit ends in an ellipsis, and hovering
 * shows all of it. Returns the width that it took. */
int32_t wg_label(WgUi *ui, WgRect box, WgTextStyle style, const char *format, ...) WG_PRINTF(4);

/* A label on a line that it cuts off the top of `rest`. */
void wg_line(WgUi *ui, WgRect *rest, WgTextStyle style, const char *format, ...) WG_PRINTF(4);

/* Wraps the text into lines that it cuts off the top of `rest`, as far as they fit. */
void wg_paragraph(WgUi *ui, WgRect *rest, WgTextStyle style, const char *text);
int32_t wg_paragraph_height(const WgUi *ui, int32_t width, WgFont font, const char *text);

/* A heading over a paragraph, in the upper middle of `area`. Returns the room under them. */
WgRect wg_message(WgUi *ui, WgRect area, const char *heading, const char *text);

bool wg_hovered(const WgUi *ui, WgRect rect);
bool wg_clicked(const WgUi *ui, WgRect rect);
/* The button went down in `rect` and is still down, wherever the pointer is now. */
bool wg_dragged(const WgUi *ui, WgRect rect);

/* Draws a button, and returns whether it was clicked. */
bool wg_push_button(WgUi *ui, WgRect rect, const char *label);

/* Sets the tooltip if the pointer is in `rect`. */
void wg_hint(WgUi *ui, WgRect rect, const char *format, ...) WG_PRINTF(3);

/* Veils the frame and draws a panel over its middle, as large as fits. Returns its inside. */
WgRect wg_sheet(WgUi *ui, int32_t width, int32_t height);

/* Moves a list's top row with the wheel and to show row `wanted`, unless that is negative. Draws a
 * thumb just right of `area` if not all rows have room. */
void wg_scroll_list(WgUi *ui, WgRect area, int32_t *top_row, int32_t rows, int32_t room,
                    int32_t wanted);

/* Draws a floating panel of this inner size beside the pointer, and returns its inside. */
WgRect wg_popup(WgUi *ui, int32_t width, int32_t height);

#endif
