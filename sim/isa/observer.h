/* What the model tells one that looks on, such as sim/check. An observer changes nothing.
 *
 * Only a functional run may be observed, and on one host thread: there, no access or signal takes
 * effect before it is told. Shared addresses are offsets from the first byte that a block may
 * touch. */
#ifndef WG_ISA_OBSERVER_H
#define WG_ISA_OBSERVER_H

#include "sim/api/device.h"
#include "sim/isa/bulk.h"
#include "sim/isa/execution.h"

/* The observer's own. A block's lasts from start_block to end_block. */
typedef struct WgObserver WgObserver;
typedef struct WgObservedLaunch WgObservedLaunch;
typedef struct WgObservedBlock WgObservedBlock;

/* A kernel, a copy, or anything else that waits and is waited for. It counts from 1. */
typedef uint32_t WgWorkId;

/* No allocation has another within this many bytes on either side. */
enum { WG_ALLOCATION_MARGIN = 16 };

typedef struct {
    const WgLinkedCode *code;
    uint32_t number; /* in launch order */
    WgWorkId work;
    WgDim3 grid_size;
    WgDim3 block_size;
    uint32_t cluster_blocks, stack_bytes;
    uint32_t shared_first, shared_span; /* the addresses that a block may touch */
    uint32_t shared_data_offset;        /* where its variables start */
} WgLaunchFacts;

/* A TMA copy that was found to be in bounds. Its addresses lack a rank. */
typedef struct {
    WgBulkRoute route;
    uint32_t pc, source, target, mbarrier, receivers;
    uint32_t bytes, extent; /* that it moves, and from its first shared byte to its last */
    bool reduces;
} WgBulkFacts;

/* A warp is its number in its block. The blocks of a cluster start one after another. */
typedef struct {
    /* Of the device's memory, by the host or by a kernel's malloc. */
    void (*allocate)(WgObserver *observer, WgAddress address, uint64_t bytes);
    void (*release)(WgObserver *observer, WgAddress address, uint64_t bytes);
    /* The bytes got values from something other than an instruction. */
    void (*define)(WgObserver *observer, WgAddress address, uint64_t bytes);
    /* A copy or fill has just read or written all of them. */
    void (*transfer)(WgObserver *observer, WgWorkId work, WgAccessKind kind, WgAddress address,
                     uint64_t bytes);

    /* Work is added in the order of its ids. */
    void (*add_work)(WgObserver *observer, WgStreamId stream);
    void (*follow)(WgObserver *observer, WgWorkId work, WgWorkId earlier);
    /* As a programmatic dependent, which comes after it only once it has waited. */
    void (*follow_early)(WgObserver *observer, WgWorkId work, WgWorkId earlier);
    void (*adopt)(WgObserver *observer, WgWorkId child, WgWorkId parent);
    /* The host has found that the work, which may be 0 for none, has ended. */
    void (*inform_host)(WgObserver *observer, WgWorkId ended);

    /* Both give NULL if the observer has given up. */
    WgObservedLaunch *(*start_launch)(WgObserver *observer, const WgLaunchFacts *facts);
    WgObservedBlock *(*start_block)(WgObservedLaunch *launch, WgDim3 index, uint32_t rank);
    void (*end_block)(WgObservedBlock *block);

    /* The handler has run, and the chip has yet to carry out its effect. An instruction that
     * is `unobserved` may go untold. */
    void (*execute)(WgObservedBlock *block, const WgExecution *run);
    void (*copy_in_bulk)(WgObservedBlock *block, uint32_t warp, const WgBulkFacts *copy);
    /* For each run of global memory of the copy before. */
    void (*copy_run)(WgObservedBlock *block, uint32_t warp, const WgBulkFacts *copy,
                     WgAddress address, uint32_t bytes);
    void (*pass_barrier)(WgObservedBlock *block, uint32_t warp, uint32_t id);
    void (*end_phase)(WgObservedBlock *block, uint32_t mbarrier);
    void (*pass_mbarrier)(WgObservedBlock *block, uint32_t warp, uint32_t mbarrier);

    /* Comes before the `fail` that it leads to. */
    void (*miss)(WgObservedBlock *block, const WgAccess *access, uint32_t lane);
    void (*fail)(WgObservedBlock *block, uint32_t warp, uint32_t pc, const char *message);
} WgObserverOps;

/* The first member of each observer's own struct. */
struct WgObserver {
    const WgObserverOps *ops;
};

/* Tells an observer that may be NULL. */
#define WG_TELL(observer, event, ...) \
    ((observer) != NULL ? (observer)->ops->event((observer), __VA_ARGS__) : (void)0)

#endif
