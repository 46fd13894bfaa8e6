/* Puts the drop-in runtime in front of the real one, for the programs that this process starts.
 *
 * It is preloaded, since a program's RPATH would come before any search path. */
#ifndef WG_CLI_PRELOAD_H
#define WG_CLI_PRELOAD_H

#include "sim/api/status.h"

typedef struct {
    char *before; /* LD_PRELOAD as it was; NULL if it was not set */
    int library;  /* open, for a path that LD_PRELOAD cannot hold; else 0 */
} Preload;

/* Call end_preload only if this succeeds. */
WgStatus begin_preload(Preload *preload, const char *runtime_path, WgError *error);
void end_preload(Preload *preload);

#endif
