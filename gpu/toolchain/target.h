/* Which architectures take which code. */
#ifndef WG_TOOLCHAIN_TARGET_H
#define WG_TOOLCHAIN_TARGET_H

#include "sim/api/base.h"

typedef struct {
    uint32_t version; /* 90 for sm_90a; 0 for what is no architecture's name */
    char suffix;      /* 'a' for that version alone, 'f' for its family, else 0 */
} WgTarget;

/* Reads a name such as "sm_90a" from the start of `text`. */
WgTarget wg_target_named(const char *text);

/* What the .target directive says. */
WgTarget wg_target_of_ptx(const char *ptx);

bool wg_target_runs_cubin(WgTarget chip, WgTarget cubin);
bool wg_target_takes_ptx(WgTarget chip, WgTarget ptx);

#endif
