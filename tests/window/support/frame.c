#include "tests/window/support/frame.h"

#include "tests/support/suite.h"

#include <stdio.h>
#include <stdlib.h>

static int32_t next_number(char **cursor) {
    return (int32_t)strtol(*cursor, cursor, 10);
}

void frame_read(Frame *frame, const char *path) {
    frame->count = 0;
    FILE *file = fopen(path, "r");
    if (file == NULL) {
        return;
    }
    char line[8 * WG_TEXT_SIZE];
    while (frame->count < MOST_FRAME_ITEMS && fgets(line, sizeof line, file) != NULL) {
        FrameItem *item = &frame->items[frame->count++];
        char *cursor = line + strcspn(line, " ");
        line[strcspn(line, "\n")] = '\0';
        item->is_text = line[0] == 't';
        item->rect.x = next_number(&cursor);
        item->rect.y = next_number(&cursor);
        item->rect.w = next_number(&cursor);
        item->rect.h = next_number(&cursor);
        wg_copy_text(item->words, sizeof item->words, cursor + 1);
    }
    fclose(file);
    ck_assert_uint_lt(frame->count, MOST_FRAME_ITEMS);
}

const FrameItem *frame_text(const Frame *frame, const char *words) {
    for (size_t i = 0; i < frame->count; i++) {
        if (frame->items[i].is_text && strstr(frame->items[i].words, words) != NULL) {
            return &frame->items[i];
        }
    }
    return NULL;
}

const FrameItem *frame_find_region(const Frame *frame, const char *name) {
    for (size_t i = 0; i < frame->count; i++) {
        if (!frame->items[i].is_text && strcmp(frame->items[i].words, name) == 0) {
            return &frame->items[i];
        }
    }
    return NULL;
}

WgRect frame_region(const Frame *frame, const char *name) {
    const FrameItem *item = frame_find_region(frame, name);
    ck_assert_msg(item != NULL, "the frame has no region \"%s\"", name);
    return item->rect;
}

/* A popup may cover what came before it, so each layer is checked by itself. */
void assert_texts_are_whole(const Frame *frame, WgRect bounds) {
    size_t layer = 0;
    for (size_t i = 0; i < frame->count; i++) {
        const FrameItem *item = &frame->items[i];
        ck_assert_msg(encloses(bounds, item->rect), "\"%s\" sticks out", item->words);
        ck_assert_msg(strstr(item->words, "…") == NULL, "\"%s\" is cut short", item->words);
        if (strcmp(item->words, "popup") == 0) {
            layer = i;
            bounds = item->rect;
        }
        const bool is_solid = item->is_text || strncmp(item->words, "sm ", 3) == 0;
        for (const FrameItem *other = &frame->items[layer]; is_solid && other < item; other++) {
            if ((other->is_text || strncmp(other->words, "sm ", 3) == 0) &&
                !wg_rect_is_empty(wg_rect_overlap(item->rect, other->rect))) {
                ck_abort_msg("\"%s\" covers \"%s\"", item->words, other->words);
            }
        }
    }
}
