#include "viz/window/canvas.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void wg_canvas_clear(WgCanvas *canvas) {
    canvas->count = 0;
    canvas->string_bytes = 0;
    canvas->out_of_memory = false;
}

void wg_canvas_free(WgCanvas *canvas) {
    free(canvas->draws);
    free(canvas->strings);
    *canvas = (WgCanvas){0};
}

static bool reserve_draw(WgCanvas *canvas) {
    if (canvas->count < canvas->capacity) {
        return true;
    }
    const size_t capacity = 2 * (canvas->count + 1);
    WgDraw *draws = realloc(canvas->draws, capacity * sizeof *draws);
    if (draws == NULL) {
        return false;
    }
    canvas->draws = draws;
    canvas->capacity = capacity;
    return true;
}

static bool keep_text(WgCanvas *canvas, const char *text, uint32_t *start) {
    const size_t bytes = strlen(text) + 1;
    if (canvas->string_bytes + bytes > canvas->string_capacity) {
        const size_t capacity = 2 * (canvas->string_bytes + bytes);
        char *strings = realloc(canvas->strings, capacity);
        if (strings == NULL) {
            return false;
        }
        canvas->strings = strings;
        canvas->string_capacity = capacity;
    }
    *start = (uint32_t)canvas->string_bytes;
    memcpy(canvas->strings + canvas->string_bytes, text, bytes);
    canvas->string_bytes += bytes;
    return true;
}

void wg_canvas_add(WgCanvas *canvas, WgDraw draw, const char *text) {
    if (wg_rect_is_empty(draw.rect)) {
        return;
    }
    if (!reserve_draw(canvas) || (text != NULL && !keep_text(canvas, text, &draw.text))) {
        canvas->out_of_memory = true;
        return;
    }
    canvas->draws[canvas->count++] = draw;
}

static bool write_description(const WgCanvas *canvas, const char *path) {
    FILE *file = fopen(path, "w");
    if (file == NULL) {
        return false;
    }
    for (size_t i = 0; i < canvas->count; i++) {
        const WgDraw *draw = &canvas->draws[i];
        if (draw->kind == WG_DRAW_TEXT || draw->kind == WG_DRAW_REGION) {
            fprintf(file, "%s %d %d %d %d %s\n", draw->kind == WG_DRAW_TEXT ? "text" : "region",
                    draw->rect.x, draw->rect.y, draw->rect.w, draw->rect.h,
                    wg_canvas_text(canvas, draw));
        }
    }
    return fclose(file) == 0;
}

WgStatus wg_canvas_describe(const WgCanvas *canvas, const char *path, WgError *error) {
    char draft[PATH_MAX];
    snprintf(draft, sizeof draft, "%s.part", path);
    if (!write_description(canvas, draft) || rename(draft, path) != 0) {
        const int cause = errno;
        remove(draft);
        return WG_FAIL(error, WG_BAD_INPUT, "cannot write %s: %s; give --describe another path",
                       path, strerror(cause));
    }
    return WG_OK;
}
