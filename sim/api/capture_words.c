#include "sim/api/capture_words.h"

#include <string.h>

/* The order of these lists is part of the record's format. */
// clang-format off
#define TEXTURE_FIELDS(X) \
    X(address, WgAddress) X(is_array, bool) X(texels.size.x, uint32_t) X(texels.size.y, uint32_t) \
    X(texels.size.z, uint32_t) X(texels.kind, WgChannelKind) X(texels.channels, uint32_t) \
    X(texels.channel_bytes, uint32_t) X(texels.layered, bool) X(texels.cube, bool) \
    X(pitch, uint64_t) X(is_surface, bool) X(edges[0], WgEdge) X(edges[1], WgEdge) \
    X(edges[2], WgEdge) X(linear_filter, bool) X(normalized_coordinates, bool) \
    X(normalized_values, bool)
#define END_FIELDS(X) \
    X(kind, uint32_t) X(address, WgAddress) X(pitch, uint64_t) X(rows, uint64_t) \
    X(x_bytes, uint64_t) X(y, uint64_t) X(z, uint64_t)
// clang-format on

#define WRITE(field, type) *words++ = (uint64_t)from->field;
#define READ(field, type) to.field = (type)*words++;

void wg_texture_to_words(const WgTexture *texture, uint64_t words[WG_TEXTURE_WORDS]) {
    const WgTexture *from = texture;
    TEXTURE_FIELDS(WRITE)
    for (size_t i = 0; i < WG_COUNT(texture->border); i++) {
        words[i] = 0;
        memcpy(&words[i], &texture->border[i], sizeof(float));
    }
}

WgTexture wg_texture_from_words(const uint64_t words[WG_TEXTURE_WORDS]) {
    WgTexture to = {0};
    TEXTURE_FIELDS(READ)
    for (size_t i = 0; i < WG_COUNT(to.border); i++) {
        memcpy(&to.border[i], &words[i], sizeof(float));
    }
    return to;
}

enum { SIZE_WORDS = 3, END_WORDS = 7 };

static void write_end(const WgBoxEnd *from, uint64_t *words) {
    END_FIELDS(WRITE)
}

static WgBoxEnd read_end(const WgBoxCopy *copy, const uint64_t *words) {
    WgBoxEnd to = {0};
    END_FIELDS(READ)
    if (to.kind == WG_AT_HOST) {
        to.pitch = copy->width_bytes;
        to.rows = copy->height;
    }
    return to;
}

void wg_box_to_words(const WgBoxCopy *copy, uint64_t words[WG_BOX_WORDS]) {
    words[0] = copy->width_bytes;
    words[1] = copy->height;
    words[2] = copy->depth;
    write_end(&copy->to, words + SIZE_WORDS);
    write_end(&copy->from, words + SIZE_WORDS + END_WORDS);
}

WgBoxCopy wg_box_from_words(const uint64_t words[WG_BOX_WORDS]) {
    WgBoxCopy copy = {.width_bytes = words[0], .height = words[1], .depth = words[2]};
    copy.to = read_end(&copy, words + SIZE_WORDS);
    copy.from = read_end(&copy, words + SIZE_WORDS + END_WORDS);
    return copy;
}
