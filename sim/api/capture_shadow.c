#include "sim/api/capture_shadow.h"

#include <stdlib.h>
#include <string.h>

enum { PAGE_BYTES = 4096 };

WgStatus wg_shadows_add(WgShadows *shadows, WgAddress address, const void *host, uint64_t bytes,
                        bool starts_zeroed, WgError *error) {
    WgShadow *all = wg_grow(shadows->all, shadows->count, sizeof *all);
    shadows->all = all != NULL ? all : shadows->all;
    uint8_t *copy = all != NULL ? calloc(bytes + 1, 1) : NULL;
    if (copy == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    memcpy(copy, host, starts_zeroed ? 0 : bytes);
    all[shadows->count++] = (WgShadow){address, host, {copy, bytes}};
    return WG_OK;
}

void wg_shadows_remove(WgShadows *shadows, WgAddress address) {
    for (size_t i = 0; i < shadows->count; i++) {
        if (shadows->all[i].address == address) {
            free(shadows->all[i].replayed.bytes);
            shadows->all[i] = shadows->all[--shadows->count];
            return;
        }
    }
}

void wg_shadows_free(WgShadows *shadows) {
    for (size_t i = 0; i < shadows->count; i++) {
        free(shadows->all[i].replayed.bytes);
    }
    free(shadows->all);
    *shadows = (WgShadows){0};
}

bool wg_shadows_hold(const WgShadows *shadows, WgAddress address) {
    for (size_t i = 0; i < shadows->count; i++) {
        if (address - shadows->all[i].address < shadows->all[i].replayed.size) {
            return true;
        }
    }
    return false;
}

/* The start of the first page from `offset` on that has changed, or that has not. */
static uint64_t next_page(const WgShadow *shadow, uint64_t offset, bool changed) {
    const uint64_t size = shadow->replayed.size;
    while (offset < size && (memcmp(shadow->host + offset, shadow->replayed.bytes + offset,
                                    WG_MIN(size - offset, PAGE_BYTES)) != 0) != changed) {
        offset += PAGE_BYTES;
    }
    return WG_MIN(offset, size);
}

WgStatus wg_shadows_note_writes(WgShadows *shadows, WgCapture *capture, WgError *error) {
    for (size_t i = 0; i < shadows->count; i++) {
        const WgShadow *shadow = &shadows->all[i];
        for (uint64_t first, end = 0;
             (first = next_page(shadow, end, true)) < shadow->replayed.size;) {
            end = WG_MAX(next_page(shadow, first, false), first + 1);
            WgCall call = {.kind = WG_CALL_HOST_WRITE, .address = shadow->address + first};
            WG_TRY(wg_capture_note(capture, &call,
                                   wg_blob_keep(&call.input, shadow->host + first, end - first),
                                   error));
        }
    }
    return WG_OK;
}

void wg_shadows_refresh(WgShadows *shadows) {
    for (size_t i = 0; i < shadows->count; i++) {
        memcpy(shadows->all[i].replayed.bytes, shadows->all[i].host, shadows->all[i].replayed.size);
    }
}
