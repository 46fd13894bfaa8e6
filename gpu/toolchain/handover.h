/* What passes between `warpglass run` and the drop-in runtime inside the program that it starts.
 *
 * The request travels in environment variables. The answers are files in the request's folder. */
#ifndef WG_TOOLCHAIN_HANDOVER_H
#define WG_TOOLCHAIN_HANDOVER_H

#include "gpu/toolchain/bytes.h"

/* The first process to open a device makes this file, and answers. Any other makes the second. */
#define WG_HANDOVER_OPENED "opened"
#define WG_HANDOVER_OTHERS "others"

/* Zeroed, it asks for the H100 model and no answer. */
typedef struct {
    const char *folder;
    const char *machine;   /* a name or an absolute path */
    const char *time_only; /* as the model takes it */
    uint64_t max_cycles;
    uint64_t threads; /* 0 for one on each core */
    uint64_t
        progress_ms; /* between lines on standard error that show the model at work; 0 for none */
    bool on_gpu, functional, capture, check;
    bool probed; /* on a GPU: run the probed twin of each kernel */
} WgRequest;

/* Sets this process's environment, for a child to inherit. */
WgStatus wg_request_export(const WgRequest *request, WgError *error);

/* Its texts point into the environment. */
WgStatus wg_request_import(WgRequest *request, WgError *error);

/* How the device was closed. Success is written last, so it vouches for the record. */
WgStatus wg_outcome_write(const char *folder, WgStatus status, const char *message, WgError *error);

/* False if there is none. */
bool wg_outcome_read(const char *folder, WgStatus *status, WgError *message);

#endif
