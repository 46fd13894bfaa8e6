/* Rectangles in pixels. Layout cuts strips off the sides of what is left. */
#ifndef WG_WINDOW_GEOMETRY_H
#define WG_WINDOW_GEOMETRY_H

#include "sim/api/base.h"

#define WG_CLAMP(value, lowest, highest) WG_MAX((lowest), WG_MIN((value), (highest)))

typedef struct {
    int32_t x, y;
} WgPoint;

typedef struct {
    int32_t x, y, w, h;
} WgRect;

static inline bool wg_rect_is_empty(WgRect rect) {
    return rect.w <= 0 || rect.h <= 0;
}

static inline bool wg_rect_contains(WgRect rect, WgPoint point) {
    return point.x >= rect.x && point.x < rect.x + rect.w && point.y >= rect.y &&
           point.y < rect.y + rect.h;
}

static inline WgPoint wg_rect_centre(WgRect rect) {
    return (WgPoint){rect.x + rect.w / 2, rect.y + rect.h / 2};
}

/* Negative margins grow it. */
static inline WgRect wg_rect_inset(WgRect rect, int32_t across, int32_t down) {
    return (WgRect){rect.x + across, rect.y + down, rect.w - 2 * across, rect.h - 2 * down};
}

static inline WgRect wg_rect_centred(WgRect around, int32_t width, int32_t height) {
    return (WgRect){around.x + (around.w - width) / 2, around.y + (around.h - height) / 2, width,
                    height};
}

static inline WgRect wg_rect_overlap(WgRect a, WgRect b) {
    const int32_t x = WG_MAX(a.x, b.x);
    const int32_t y = WG_MAX(a.y, b.y);
    return (WgRect){x, y, WG_MIN(a.x + a.w, b.x + b.w) - x, WG_MIN(a.y + a.h, b.y + b.h) - y};
}

/* Each returns the strip, which is never more than there is, and leaves the rest in `rest`. */
static inline WgRect wg_cut_top(WgRect *rest, int32_t height) {
    const WgRect strip = {rest->x, rest->y, rest->w, WG_MIN(height, rest->h)};
    rest->y += strip.h;
    rest->h -= strip.h;
    return strip;
}

static inline WgRect wg_cut_bottom(WgRect *rest, int32_t height) {
    const int32_t taken = WG_MIN(height, rest->h);
    rest->h -= taken;
    return (WgRect){rest->x, rest->y + rest->h, rest->w, taken};
}

static inline WgRect wg_cut_left(WgRect *rest, int32_t width) {
    const WgRect strip = {rest->x, rest->y, WG_MIN(width, rest->w), rest->h};
    rest->x += strip.w;
    rest->w -= strip.w;
    return strip;
}

static inline WgRect wg_cut_right(WgRect *rest, int32_t width) {
    const int32_t taken = WG_MIN(width, rest->w);
    rest->w -= taken;
    return (WgRect){rest->x + rest->w, rest->y, taken, rest->h};
}

#endif
