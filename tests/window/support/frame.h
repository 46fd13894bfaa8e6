/* A frame's texts and regions, read back from what wg_canvas_describe wrote. */
#ifndef WG_TESTS_WINDOW_FRAME_H
#define WG_TESTS_WINDOW_FRAME_H

#include "viz/window/geometry.h"

enum { MOST_FRAME_ITEMS = 2048 };

typedef struct {
    bool is_text;
    WgRect rect;
    char words[WG_TEXT_SIZE];
} FrameItem;

typedef struct {
    size_t count;
    FrameItem items[MOST_FRAME_ITEMS];
} Frame;

/* A missing file is an empty frame. */
void frame_read(Frame *frame, const char *path);

/* The first text that holds these words, or the region of exactly this name; else NULL. */
const FrameItem *frame_text(const Frame *frame, const char *words);
const FrameItem *frame_find_region(const Frame *frame, const char *name);

/* The region must be there. */
WgRect frame_region(const Frame *frame, const char *name);

/* Fails if a text is cut short, sticks out or covers another. */
void assert_texts_are_whole(const Frame *frame, WgRect bounds);

static inline bool same_rect(WgRect a, WgRect b) {
    return a.x == b.x && a.y == b.y && a.w == b.w && a.h == b.h;
}

static inline bool encloses(WgRect outer, WgRect inner) {
    return same_rect(wg_rect_overlap(outer, inner), inner);
}

/* The point this far across and down a rectangle. */
static inline WgPoint point_in(WgRect rect, double across, double down) {
    return (WgPoint){rect.x + (int32_t)(across * rect.w), rect.y + (int32_t)(down * rect.h)};
}

#endif
