/* Paints a canvas into memory, so the window and a screenshot show the very same pixels. */
#ifndef WG_WINDOW_PAINTER_H
#define WG_WINDOW_PAINTER_H

#include "viz/window/canvas.h"
#include "viz/window/fonts.h"

/* A zeroed picture is empty. */
typedef struct {
    int32_t width, height;
    WgColour *pixels; /* row by row from the top */
} WgPicture;

WgStatus wg_picture_resize(WgPicture *picture, int32_t width, int32_t height, WgError *error);
void wg_picture_free(WgPicture *picture);
WgStatus wg_picture_save(const WgPicture *picture, const char *png_path, WgError *error);

void wg_paint(WgPicture *picture, const WgCanvas *canvas, WgFonts *fonts);

#endif
