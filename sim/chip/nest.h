/* Work that kernels give the device, and its order.
 *
 * A grid that has called the device runtime, or was launched by it, has a family: the work that it
 * gave, and its streams and events. Its task ends only once all of that has, tail launches last.
 * A parent hears of a child's end nested.report later, and later still while other such reports are
 * under way: by the square root of their number, up to nested.backlog. */
#ifndef WG_CHIP_NEST_H
#define WG_CHIP_NEST_H

#include "sim/chip/device.h"

/* What the device runtime returns, by CUDA's codes. */
typedef enum {
    WG_NEST_OK = 0,
    WG_NEST_INVALID_VALUE = 1,
    WG_NEST_NO_MEMORY = 2,
    WG_NEST_BAD_SHAPE = 9,
    WG_NEST_BAD_DIRECTION = 21,
    WG_NEST_TOO_DEEP = 65,
    WG_NEST_WAIT_TOO_DEEP = 68,
    WG_NEST_TOO_MANY_PENDING = 69,
    WG_NEST_NO_KERNEL = 98,
    WG_NEST_NO_DEVICE = 101,
    WG_NEST_BAD_HANDLE = 400,
} WgNestCode;

enum { WG_MAX_CDP1_DEPTH = 24, WG_MOST_CROWDED_REPORTS = 32 };

/* As CUDA has them until a program sets them. */
static inline uint64_t wg_nest_limit(const WgModelDevice *device, WgReserve which) {
    const uint64_t presets[WG_RESERVE_COUNT] = {
        [WG_RESERVE_SYNC_DEPTH] = 2, [WG_RESERVE_PENDING_LAUNCHES] = 2048};
    return device->reserves[which] != 0 ? device->reserves[which] : presets[which];
}

/* The handles that CUDA gives a meaning; those of a kernel's own making come after. */
enum { WG_THREADS_STREAM = 2, WG_TAIL_STREAM, WG_FIRE_AND_FORGET, WG_FIRST_NESTED_HANDLE };

typedef enum {
    WG_NOTE_BLOCKS_STREAM,
    WG_NOTE_THREADS_STREAM,
    WG_NOTE_STREAM,
    WG_NOTE_EVENT,
    WG_NOTE_LAST_ERROR,
} WgNoteKind;

/* Something that a family knows by a handle, or of a block or a thread. */
typedef struct {
    WgNoteKind kind;
    uint64_t key;
    WgTaskId task;               /* that a stream's next work follows, or an event stands for */
    uint32_t operation, awaited; /* of that work, and of the event that was last waited for */
    WgNestCode error;
    uint32_t length; /* of a stream: the work that it has been given */
    uint32_t family; /* of its latest, if that is a kernel */
} WgNote;

typedef struct {
    uint64_t block;
    WgTaskId task;
} WgChild;

/* The device runtime prepares a description for each pending launch of a kernel, and keeps it for
 * the next. */
typedef struct {
    const WgKernelListing *kernel;
    uint32_t spare;
} WgDescriptions;

typedef struct {
    WgTaskId task;
    WgTaskId brood;     /* ends after the grid's own blocks and all its work but tail launches */
    WgTaskId successor; /* in its stream, or 0 */
    double own_end_ns;
    double heard_ns;       /* of the latest of its children to be reported */
    uint32_t parent;       /* the family that it reports to; 0 for a tail launch and the host's */
    uint32_t depth;        /* 0 for the host's launch */
    uint32_t descriptions; /* of a child's kernel: their place in the nest */
    WgNote tail;
    void *notes; /* a search tree; these three last while the grid runs */
    size_t child_count;
    WgChild *children;
} WgFamily;

struct WgNest {
    size_t family_count, buffer_count, kernel_count;
    WgDescriptions *kernels;
    WgFamily **families;
    struct WgArgumentBuffer *buffers;
    uint64_t last_handle;
    uint64_t pending;    /* launches from the taking of their buffers to their ends */
    double port_free_ns; /* when the device can take the next */
    double reports_end_ns[WG_MOST_CROWDED_REPORTS - 1]; /* of those that end last */
    uint32_t pool;       /* the ledger's row for pending launches, or WG_NONE */
    uint32_t open_trees; /* of the host's launches */
    struct WgSuspension *suspension;
};

/* One thread's call of the device runtime. */
typedef struct {
    WgServiceCall *service;
    WgModelDevice *device;
    WgContext *context;
    const WgRunningKernel *kernel;
    WgFamily *family;
    uint64_t block, thread; /* by their numbers in the grid */
} WgNestCall;

/* Keeps a kernel's task from ending before its family has. *number counts from 1. */
WgStatus wg_nest_found_family(WgModelDevice *device, WgTaskId task, uint32_t depth,
                              uint32_t *number, WgError *error);

/* A stream goes on at once from a leaf, but only after a report from its first work or from a
 * parent. */
static inline double wg_nest_slow_gap_ns(const WgMachine *machine) {
    return machine->launch_front_end + machine->nested_report;
}

/* False once the model itself has failed, which stops the call's SM. */
bool wg_nest_enter(WgServiceCall *service, WgNestCall *call);

/* Stops the call's SM unless the status is WG_OK; its fault must hold the error. */
static inline bool wg_nest_survives(const WgNestCall *call, WgStatus status) {
    if (status != WG_OK) {
        call->service->sm->fault.status = status;
        call->service->sm->fault.cycle = call->service->cycle;
    }
    return status == WG_OK;
}

static inline WgError *wg_nest_error(const WgNestCall *call) {
    return &call->service->sm->fault.error;
}

/* NULL if there is none and it is not to be added. */
WgNote *wg_nest_note(const WgNestCall *call, WgNoteKind kind, uint64_t key, bool adds);
void wg_nest_forget(const WgNestCall *call, WgNote *note);

/* What a handle means to the caller; NULL for a bad one. Fire-and-forget work gets `scratch`. */
WgNote *wg_nest_stream(const WgNestCall *call, uint64_t handle, WgNote *scratch);

void wg_nest_wait_for_event(const WgNestCall *call, WgNote *stream, const WgNote *event);

#endif
