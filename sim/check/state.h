/* All that the checker knows.
 *
 * Time is one count of ticks, which each release moves on. An access leaves a stamp with its tick
 * in a shadow of the memory. Each warp has a clock, which says up to which tick it comes after the
 * accesses of each other warp of its cluster, and of each kind of copy. order.h compares the two.
 */
#ifndef WG_CHECK_STATE_H
#define WG_CHECK_STATE_H

#include "sim/check/check.h"
#include "sim/check/shadow.h"

#include <string.h>

/* Chains of work, and a block's mbarriers, share entries beyond these, which can only hide a
 * mistake. */
enum { WG_CHAINS = 32, WG_MBARRIER_ENTRIES = 32 };

enum { WG_REMEMBERED_GROUPS = 16 };

/* What a warp waits for in groups: cp.async, and TMA's and wgmma's reads of shared memory. They
 * are in the order of WgManner. */
typedef enum { WG_OF_COPIES, WG_OF_BULK_READS, WG_OF_PRODUCTS, WG_GROUPED_KINDS } WgGrouped;

typedef enum { WG_SCOPE_NONE, WG_SCOPE_CLUSTER, WG_SCOPE_DEVICE } WgScope;

/* For each chain, the latest piece of work that something comes after, or is. */
typedef struct {
    WgTick begun[WG_CHAINS];
} WgWorkClock;

typedef struct {
    WgWorkMark mark;
    WgWorkClock after;
    WgWorkClock at_start; /* the same before any wait for prerequisites, and without itself */
    WgTick overlaps_from; /* when the first of those began; 0 if it has none */
} WgCheckedWork;

typedef struct {
    WgWorkMark mark;
    WgWorkClock after;
    WgTick previous; /* the piece before it in its chain */
    WgTick settled;  /* it comes after every access up to this */
} WgRunningWork;

/* What all launches of a kernel share. */
typedef struct WgCheckedCode {
    struct WgCheckedCode *next;
    const WgLinkedCode *code;
    bool has_async_work;
    uint32_t counter_count;
    uint32_t counters[]; /* for each instruction; 0 for one that means nothing to the checker */
} WgCheckedCode;

struct WgObservedLaunch {
    WgChecker *checker;
    WgObservedLaunch *earlier;
    WgLaunchFacts facts;
    const WgCheckedCode *checked;
    WgRunningWork work;
    uint32_t block_warps, cluster_warps, clock_size;
    struct WgCheckedCluster *filling; /* whose blocks are starting */
};

typedef struct {
    uint32_t count, board;
    bool is_open; /* some may not have been waited for */
    WgTick committed_at[WG_REMEMBERED_GROUPS];
} WgCommits;

/* A thread's access or wait, or with `transfer` a copy's or fill's. */
typedef struct {
    WgStamp stamp;
    uint32_t occurrence; /* as in WgMistakeSide */
    const WgTransfer *transfer;
} WgParty;

typedef struct {
    WgObservedBlock *block;
    uint32_t number, serial; /* in its cluster; among all warps of the run */
    WgTick *clock;
    WgTick acquired;        /* the latest flag of its own cluster that it has read */
    uint32_t *issues;       /* by WgCheckedCode's counters */
    uint8_t *written_stack; /* for each word and lane, a bit for each byte; NULL before the first */
    WgCommits commits[WG_GROUPED_KINDS];
    uint32_t cluster_arrivals, barriers;
    WgParty latest_barrier; /* that was a __syncthreads */
    uint32_t latest_access; /* its instruction */
    bool awaits_cluster, has_just_fenced, has_called_out;
} WgCheckedWarp;

typedef struct {
    WgTick *arrived, *completed; /* clocks; NULL before the first arrival */
} WgCheckedMbarrier;

/* An access that the model is about to fail. */
typedef struct {
    bool is_set, is_found, writes;
    uint32_t lane;
} WgMiss;

struct WgObservedBlock {
    WgObservedLaunch *launch;
    struct WgCheckedCluster *cluster;
    uint32_t rank, running_warps;
    WgCheckedWarp *warps;
    WgShadow shared;
    WgTick *exited, *barriers[WG_BLOCK_BARRIERS]; /* clocks; a barrier's is NULL until it is used */
    WgCheckedMbarrier mbarriers[WG_MBARRIER_ENTRIES];
    WgParty *visits;      /* the latest access from each warp of other blocks; NULL before any */
    WgParty first_waiter; /* at the __syncthreads that is filling */
    WgParty mismatch[2];  /* the first two warps that met at different ones */
    bool has_late_visit;
    WgMiss miss;
};

typedef struct WgCheckedCluster {
    struct WgCheckedCluster *next, **link;
    uint32_t first_serial, first_record;
    uint32_t started_blocks, ended_blocks;
    WgScope fence;     /* the widest that a warp has run */
    WgTick *phases[2]; /* clocks of the cluster barrier, by parity */
    WgTick *flagged;   /* a clock of all that its flags have released within it */
    WgTick *fenced;    /* one of all that has come before a fence of the device's scope */
    WgTick *clocks;    /* owns those, the warps' and the blocks' `exited` */
    uint32_t *issues;  /* owns the warps' */
    WgCheckedWarp *warps;
    WgObservedBlock blocks[];
} WgCheckedCluster;

/* What outlasts a block, since its stamps do. */
typedef struct {
    const WgObservedLaunch *launch;
    WgDim3 index;
    uint32_t first_serial, leader; /* the record of its cluster's first block */
} WgBlockRecord;

typedef struct {
    uint32_t block;   /* its record */
    WgTick published; /* how far its cluster's flags have released its accesses to the device */
} WgWarpRecord;

typedef struct {
    WgAddress address;
    uint64_t bytes;
} WgRange;

/* What makes two mistakes one. */
typedef struct {
    const WgLinkedCode *code;
    const char *file;
    uint32_t line;
} WgSite;

typedef struct {
    uint32_t count;
    bool has_news;
    bool is_given_up; /* the checker ran out of memory or of ticks, and saw no more */
    WgMistakeReport reports[WG_MAX_MISTAKES];
} WgVerdict;

struct WgChecker {
    WgObserver observer;
    WgTick now;
    WgPages global;
    WgObservedLaunch *launches; /* the latest first */
    WgCheckedCluster *clusters; /* that are resident */
    WgCheckedCode *codes;
    WgBlockRecord *blocks;
    WgWarpRecord *warps; /* by serial */
    WgCheckedWork *work;
    size_t block_count, warp_count, work_count;

    WgWorkClock latest;  /* to have begun */
    WgWorkClock host;    /* what the host knows to have ended */
    WgWorkClock flagged; /* what came before the kernels that have released flags */

    bool has_faulted;
    WgSite sites[WG_MAX_MISTAKES][2];
    WgVerdict verdict;
};

/* Passes on an allocation, and gives up if that failed. */
static inline void *wg_needed(WgChecker *checker, void *memory) {
    checker->verdict.is_given_up |= memory == NULL;
    return memory;
}

/* Returns the tick of all accesses so far; later ones get a later one. */
static inline WgTick wg_tick(WgChecker *checker) {
    checker->verdict.is_given_up |= checker->now == UINT32_MAX;
    return checker->now++;
}

static inline WgBlockRecord *wg_record_of(const WgChecker *checker, WgStamp stamp) {
    return &checker->blocks[checker->warps[stamp.thread / WG_LANES].block];
}

static inline WgStamp wg_stamp(const WgCheckedWarp *warp, uint32_t lane, uint32_t pc) {
    return (WgStamp){.thread = warp->serial * WG_LANES + lane,
                     .tick = warp->block->launch->checker->now,
                     .pc = pc & WG_STAMP_PC_MASK};
}

/* The same for lane 0, in the manner of a `pattern` that has no thread, tick or PC. It writes the
 * stamp in the parts in which it is then read. */
static inline void wg_stamp_like(WgStamp *stamp, const WgStamp *pattern, const WgCheckedWarp *warp,
                                 uint32_t pc) {
    WgStamp made = *pattern;
    uint32_t fields;
    made.pc = pc & WG_STAMP_PC_MASK;
    memcpy(&fields, (const uint8_t *)&made + sizeof made - sizeof fields, sizeof fields);
    const uint64_t rest = (uint64_t)fields << 32 | warp->block->launch->checker->now;
    stamp->thread = warp->serial * WG_LANES;
    memcpy((uint8_t *)stamp + offsetof(WgStamp, tick), &rest, sizeof rest);
}

/* For what the warp did when it last issued the stamp's instruction. */
static inline WgParty wg_party_of(const WgCheckedWarp *warp, WgStamp stamp) {
    return (WgParty){stamp, warp->issues[warp->block->launch->checked->counters[stamp.pc]], NULL};
}

#endif
