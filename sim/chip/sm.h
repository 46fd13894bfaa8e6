/* A streaming multiprocessor: resident blocks and warps, four sub-cores, and the load/store unit.
 *
 * While it runs, an SM changes nothing outside itself: what others may see goes into its mailbox
 * or its L1's queue. sm.c holds its life cycle, warp_pool.c the warps' waiting and waking, issue.h
 * and effects.c what an instruction costs, and sm_memory.c what a memory instruction does. */
#ifndef WG_CHIP_SM_H
#define WG_CHIP_SM_H

#include "sim/api/host.h"
#include "sim/chip/agenda.h"
#include "sim/chip/allocator.h"
#include "sim/chip/barrier.h"
#include "sim/chip/copy_groups.h"
#include "sim/chip/crew.h"
#include "sim/chip/fetch.h"
#include "sim/chip/gpc.h"
#include "sim/chip/grid.h"
#include "sim/chip/lsu.h"
#include "sim/chip/mailbox.h"
#include "sim/chip/mbarrier_waits.h"
#include "sim/chip/profiler.h"
#include "sim/chip/readiness.h"
#include "sim/chip/register_file.h"
#include "sim/chip/register_pool.h"
#include "sim/chip/scoreboard.h"
#include "sim/chip/tensor_core.h"
#include "sim/chip/tma.h"
#include "sim/isa/execution.h"
#include "sim/memory/constant_cache.h"
#include "sim/memory/l1.h"
#include "sim/memory/link.h"
#include "sim/memory/space.h"

/* Who will next move a warp on. */
typedef enum {
    WG_AWAITS_NOTHING, /* the slot is empty, or its warp has ended */
    WG_AWAITS_SCHEDULER,
    WG_AWAITS_ANSWER, /* a scoreboard whose time is not known yet */
    WG_AWAITS_BLOCK_BARRIER,
    WG_AWAITS_CLUSTER_BARRIER,
    WG_AWAITS_WARPGROUP, /* at a wgmma */
    WG_AWAITS_REGISTERS, /* that another warp is to give up */
    WG_AWAITS_OWN_LANES, /* which nothing can end */
} WgAwaiting;

typedef struct WgDispatch WgDispatch;

/* A grid, as one SM knows it. */
typedef struct {
    const WgGrid *grid;
    WgDispatch *dispatch;
    WgTally *tallies; /* of the thread that runs the SM; NULL unless the grid is profiled */
    uint64_t code_hash;
    WgPackedWork work; /* that its counters lack, while the SM runs */
    bool has_begun;
    bool outlasts_rounds;     /* one of its warps here has, in a functional run */
    uint32_t used_stacks;     /* a set, with a member for each of its blocks here */
    uint64_t dependent_slots; /* of warps that have waited for its prerequisites */
    uint64_t counted_active_until;
    WgAccount account;
} WgTenant;

/* What each issue uses lies together, from the end of `boards` to the start of `state`. */
typedef struct {
    _Alignas(WG_HOST_LINE_BYTES) WgWarpPlace place;
    uint32_t cluster_arrivals;
    uint8_t rest_of_line[28];
    WgScoreboards boards; /* once it has ended, charged_until is its end */
    WgTenant *tenant;
    const WgInstruction *code; /* its grid's */
    uint64_t issued_until;
    WgAwaiting awaiting;
    uint32_t block;        /* its place in the SM */
    uint32_t issued_pc;    /* of its latest instruction */
    uint32_t fetched_line; /* counted from its code's first */
    WgWarp state;
    WgCopyGroups groups[WG_GROUP_KINDS];
    WgProductGroups products;
    WgCopyOrder copies;
} WgResidentWarp;

typedef struct {
    WgTenant *tenant;
    uint32_t stack; /* which of its tenant's it has */
    WgDim3 index;
    uint32_t cluster, rank; /* the cluster's number among the resident ones */
    WgAllotment allotment;
    uint8_t *shared;
    uint32_t shared_start, shared_span; /* the addresses of that, with its rank */
    uint32_t unfinished_warps, events;  /* it ends when both are 0 */
    uint64_t started_at, ended_at;
    uint32_t cluster_phases; /* that it has heard complete */
    uint64_t cluster_released_at;
    WgClusterBarrier lone_barrier; /* in place of its cluster's, if it is all of that */
    bool has_let_go;               /* its grid's programmatic dependents */
    bool is_recorded;
    WgBlockBarriers barriers;
    WgRegisterPool register_pool;
    WgObservedBlock *observed; /* NULL unless an observer looks on */
} WgResidentBlock;

typedef struct {
    WgStatus status; /* anything but WG_OK stops the SM */
    uint64_t cycle;
    WgError error;
} WgFault;

typedef struct WgWatch WgWatch;
typedef struct WgWarmUp WgWarmUp;

/* An SM's loops, as compiled for one width of the host's vectors. */
typedef struct {
    /* Runs the cycles before `until`, which is no later than the end of the epoch, and steps
     * through another SM's warm-up meanwhile. */
    void (*run)(WgSm *sm, uint64_t until, uint64_t epoch_end, WgWarmUp *next);
    /* Runs each warp that can run for up to `instructions`, ignoring time. They are cold if the
     * host's cache is unlikely to hold them. */
    void (*run_untimed)(WgSm *sm, uint32_t instructions, bool is_cold);
} WgSmLoops;

extern const WgSmLoops wg_sm_portable, wg_sm_avx2, wg_sm_avx512;

/* What is large, and of which most kernels touch little. */
typedef struct {
    _Alignas(WG_HOST_LINE_BYTES) WgSideRows side;
    WgAppointment appointments[WG_AGENDA_EVENTS];
    WgEvent events[WG_AGENDA_EVENTS];
    WgTmaCopy copies[WG_TMA_RING];
    _Alignas(WG_HOST_LINE_BYTES) uint8_t shared_memory[]; /* and after it L1's queue */
} WgSmAnnex;

struct WgSm {
    uint32_t id;
    const WgMachine *machine;
    const WgSpaceMap *global;
    WgResidentWarp *warps; /* by slot */
    WgWatch *watch;        /* NULL unless a live session looks on */
    WgObserver *observer;
    WgCrew *crew; /* and the hand of it that runs the SM */
    uint32_t hand;
    bool is_timed;
    uint32_t pipe_intervals[WG_PIPE_COUNT];
    uint32_t pipe_holds[WG_PIPE_COUNT][2]; /* by `is_slow`; 0 where that is a single cycle */

    uint64_t next_issue;     /* no warp issues sooner; UINT64_MAX if none is offered */
    uint64_t runnable_slots; /* in a functional run, which has no scheduler */
    uint32_t resident_blocks, ended_blocks; /* sets of places */
    uint32_t starting_count;
    uint8_t starting[WG_MAX_SM_BLOCKS]; /* places whose warps are yet to be set up, in order */
    uint64_t next_warp_start;
    uint64_t rejoined_at[WG_SUBCORES]; /* each takes one BSYNC at a time */
    WgAllocator allocator;
    WgReadiness readiness;
    WgSchedulers schedulers;
    WgRegisterFile register_files[WG_SUBCORES];
    WgLsu lsu;
    WgTensorQueue tensor_queue;
    WgL1 l1;
    WgConstantCaches constants;
    /* It serves constant loads, the special registers that a warp's lanes share, returns and
     * barriers. */
    WgLink address_unit;
    uint8_t *shared_memory;
    uint64_t carve_out; /* the bytes that L1 leaves to shared memory */
    WgFault fault;
    WgAgenda agenda;
    WgSmAnnex *annex;
    WgResidentBlock blocks[WG_MAX_SM_BLOCKS];
    WgMbarrierWaits waits;
    WgTma tma;
    WgFetch fetch;
    WgMailbox mailbox;
};

/* The room that an SM's warps and their registers take. */
size_t wg_sm_warp_bytes(const WgMachine *machine);

/* The same with the tables of its caches. */
size_t wg_sm_room_bytes(const WgMachine *machine);

size_t wg_sm_annex_bytes(const WgMachine *machine);

/* `sm` must be zeroed. It borrows that much zeroed memory. */
void wg_sm_init(WgSm *sm, uint32_t id, const WgMachine *machine, const WgSpaceMap *global,
                uint8_t *room, WgSmAnnex *annex);
void wg_sm_free(WgSm *sm);

/* The registers of a block's warp, by its number in the block. */
WgRow *wg_sm_rows(const WgSm *sm, const WgAllotment *allotment, uint32_t warp);

/* How many more of the tenant's blocks fit. */
uint32_t wg_sm_room(const WgSm *sm, const WgTenant *tenant);

/* Starts a block no sooner than `cycle`, and returns its place. The SM must have room. */
uint32_t wg_sm_start_block(WgSm *sm, WgTenant *tenant, WgDim3 index, uint32_t cluster,
                           uint32_t rank, uint64_t cycle);

/* Sets up the warps of the blocks that have been started, which must precede any other use. It is
 * a step of its own since SMs can take it side by side. */
void wg_sm_start_warps(WgSm *sm);

/* Frees an ended block's resources. Blocks leave in the order of their ends. */
void wg_sm_retire_block(WgSm *sm, uint32_t place);

static inline const WgGrid *wg_grid_of(const WgSm *sm, const WgResidentWarp *warp) {
    (void)sm;
    return warp->tenant->grid;
}

static inline WgCounters *wg_counters_of(const WgResidentWarp *warp) {
    return &warp->tenant->account.counters;
}

static inline uint64_t wg_sm_next_cycle(const WgSm *sm) {
    return WG_MIN(sm->next_issue, sm->agenda.next_cycle);
}

#endif
