/* Finds what the host has written, between calls, to memory that it shares with the device. */
#ifndef WG_API_CAPTURE_SHADOW_H
#define WG_API_CAPTURE_SHADOW_H

#include "sim/api/capture.h"

typedef struct {
    WgAddress address;
    const uint8_t *host;
    WgBlob replayed; /* what a replay holds there at this point */
} WgShadow;

/* Zeroed, it is empty. */
typedef struct {
    size_t count;
    WgShadow *all;
} WgShadows;

/* A replay starts with zeros there, or else with what the host holds now. */
WgStatus wg_shadows_add(WgShadows *shadows, WgAddress address, const void *host, uint64_t bytes,
                        bool starts_zeroed, WgError *error);
void wg_shadows_remove(WgShadows *shadows, WgAddress address);
void wg_shadows_free(WgShadows *shadows);

bool wg_shadows_hold(const WgShadows *shadows, WgAddress address);

/* Notes the host's writes as calls. */
WgStatus wg_shadows_note_writes(WgShadows *shadows, WgCapture *capture, WgError *error);

/* After the device's own writes, which a replay makes too. */
void wg_shadows_refresh(WgShadows *shadows);

#endif
