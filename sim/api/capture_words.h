/* How a captured call keeps arguments that have no field of their own: as 64-bit words at the
 * start of its input. Each function writes a struct into the words, or reads it from them. */
#ifndef WG_API_CAPTURE_WORDS_H
#define WG_API_CAPTURE_WORDS_H

#include "sim/api/device.h"

enum { WG_TEXTURE_WORDS = 22, WG_BOX_WORDS = 17 };

void wg_texture_to_words(const WgTexture *texture, uint64_t words[WG_TEXTURE_WORDS]);
WgTexture wg_texture_from_words(const uint64_t words[WG_TEXTURE_WORDS]);

/* A host's end comes back with no room between its rows, and without its pointer. */
void wg_box_to_words(const WgBoxCopy *copy, uint64_t words[WG_BOX_WORDS]);
WgBoxCopy wg_box_from_words(const uint64_t words[WG_BOX_WORDS]);

#endif
