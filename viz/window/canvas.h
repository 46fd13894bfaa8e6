/* A frame as a list of drawing commands. Layout writes it, painter.c paints it, tests read it. */
#ifndef WG_WINDOW_CANVAS_H
#define WG_WINDOW_CANVAS_H

#include "sim/api/status.h"
#include "viz/window/geometry.h"
#include "viz/window/theme.h"

typedef enum {
    WG_DRAW_FILL,
    WG_DRAW_OUTLINE,
    WG_DRAW_ARROW_LEFT, /* a triangle that fills the rectangle */
    WG_DRAW_ARROW_RIGHT,
    WG_DRAW_FALLING_LINE, /* from corner to corner, `thickness` inside the rectangle */
    WG_DRAW_RISING_LINE,
    WG_DRAW_VEIL, /* a fill that lets what is under it show through */
    WG_DRAW_TEXT,
    WG_DRAW_REGION, /* paints nothing: gives a name to a part of the frame */
} WgDrawKind;

typedef struct {
    WgRect rect;
    WgColour colour;
    uint32_t text; /* of a text or region: where it starts in the canvas's strings */
    uint8_t kind;  /* a WgDrawKind */
    uint8_t font;  /* a WgFont */
    uint8_t radius, thickness;
    uint8_t opacity; /* of a veil, out of WG_OPAQUE */
} WgDraw;

/* A zeroed canvas is empty. */
typedef struct {
    WgDraw *draws;
    size_t count, capacity;
    char *strings;
    size_t string_bytes, string_capacity;
    bool out_of_memory; /* some commands were dropped */
} WgCanvas;

/* Keeps the memory for the next frame. */
void wg_canvas_clear(WgCanvas *canvas);
void wg_canvas_free(WgCanvas *canvas);

/* `text` is copied, and is NULL for a shape. An empty rectangle adds nothing. */
void wg_canvas_add(WgCanvas *canvas, WgDraw draw, const char *text);

static inline const char *wg_canvas_text(const WgCanvas *canvas, const WgDraw *draw) {
    return canvas->strings + draw->text;
}

/* Replaces the file in one step with a line for each text and region: "KIND X Y W H WORDS". */
WgStatus wg_canvas_describe(const WgCanvas *canvas, const char *path, WgError *error);

#endif
