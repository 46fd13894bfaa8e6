/* The GSP: the processor that serves set-up calls, one at a time, in the order that they come.
 * Launches do not pass through it unless launch.path asks for that simplification. */
#ifndef WG_CHIP_GSP_H
#define WG_CHIP_GSP_H

#include "sim/api/machine.h"

/* Each call costs the figure of its name in the machine's [gsp] section. */
// clang-format off
#define WG_GSP_CALLS(X) \
    X(CONTEXT, context) \
    X(CHANNEL, channel) \
    X(ALLOCATE, allocate) \
    X(RELEASE, release) \
    X(MODULE, module) \
    X(LAUNCH, launch)
// clang-format on

#define WG_GSP_CALL_ID(id, name) WG_GSP_##id,
typedef enum { WG_GSP_CALLS(WG_GSP_CALL_ID) } WgGspCall;
#undef WG_GSP_CALL_ID

typedef struct {
    double start_ns, end_ns;
} WgInterval;

typedef struct {
    const WgMachine *machine;
    double free_at_ns;
} WgGsp;

const char *wg_gsp_call_name(WgGspCall call);

/* Queues a call behind those already there, and returns when it is served. */
WgInterval wg_gsp_submit(WgGsp *gsp, WgGspCall call, double now_ns);

#endif
