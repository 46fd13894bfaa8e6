/* A record: what one run left behind, on either device. docs/record.md gives its file's schema.
 *
 * A zeroed WgRecord is empty. It owns all that it points to. */
#ifndef WG_API_RECORD_H
#define WG_API_RECORD_H

#include "sim/api/counters.h"
#include "sim/api/device.h"
#include "sim/api/mistake.h"
#include "sim/api/profile.h"
#include "sim/api/timeline.h"
#include "sim/api/topology.h"

/* A run keeps the placement of its first blocks, up to this many warps over all kernels. */
enum { WG_MAX_RECORDED_WARPS = 1 << 21 };

typedef enum { WG_SOURCE_MODEL, WG_SOURCE_GPU } WgSource;

/* Span times count from the start of the kernel's earliest warp. */
typedef struct {
    uint64_t start_ns, end_ns;
    uint32_t slot; /* %warpid */
} WgWarpSpan;

typedef struct {
    uint64_t start_ns, end_ns; /* its first warp's start and its last warp's end */
    uint32_t sm;
} WgBlockSpan;

typedef struct {
    char name[WG_SYMBOL_SIZE];
    uint64_t code_hash; /* wg_hash of the kernel's .text section: the machine code that ran */
    WgDim3 grid, block, cluster;
    uint32_t registers;    /* of each thread */
    uint32_t shared_bytes; /* of each block: static and dynamic, without the reserved part */
    uint32_t blocks_per_sm;
    char limited_by[32]; /* a wg_limit_name; empty on a real GPU, which does not say */

    double duration_ns;            /* CUPTI's kernel duration; on a real GPU, the median */
    double fastest_ns, slowest_ns; /* over a real GPU's repeats */
    double spread_ns;              /* the repeats' interquartile range */
    double probed_duration_ns;     /* of the run that gave the placement; 0 on the model */
    uint64_t cycles;               /* the duration on the SM clock */

    bool has_counters; /* only the model counts */
    WgCounters counters;

    /* Blocks are indexed by x + grid.x * (y + grid.y * z); block b's warps start at
     * warps[b * warps_per_block]. */
    uint32_t placed_blocks, warps_per_block;
    WgBlockSpan *blocks;
    WgWarpSpan *warps;
    char placement_note[WG_TEXT_SIZE]; /* why placement is missing or cut short; else empty */
} WgKernelRecord;

/* One step of the work around the kernels: on the model's clock, or for a real GPU the host's time
 * in that call during the run that gave the timeline. */
typedef struct {
    char unit[16]; /* "gsp", "host", "pcie", "front_end", "copy_engine" or "gigathread" */
    char name[32]; /* such as "context", "pushbuffer" or "kernel" */
    double start_ns, end_ns;
} WgActivity;

typedef struct WgCapture WgCapture;

/* The lists that are stored as they are, a table each. */
#define WG_RECORD_LISTS(X) WG_TIMELINE_LISTS(X) WG_PROFILE_LISTS(X) WG_MISTAKE_LISTS(X)

typedef struct {
    /* Whoever starts the run fills these in. */
    char workload[WG_TEXT_SIZE];
    char parameters[WG_TEXT_SIZE]; /* every "name=value", in the workload's order, with spaces */
    char date[32];                 /* UTC, ISO 8601 */
    char failure[sizeof(WgError)]; /* empty if the program ran and found its result right */
    WgCapture *capture;            /* NULL unless one was asked for */

    /* The device fills these in. */
    WgSource source;
    char device[WG_NAME_SIZE];
    char architecture[16];
    char driver[WG_NAME_SIZE]; /* driver and CUDA versions; empty on the model */
    char timer[32];            /* "model", "cupti", "events", or "none" for a functional run */
    uint32_t repeats;
    uint32_t clock_mhz, max_warps_per_sm;
    WgTopology topology;
    char *machine; /* the model's whole machine file; NULL on a real GPU */
    double simulation_seconds;

    /* From here on, all is of its lists. */
    size_t kernel_count, activity_count;
    uint64_t reserved_warps; /* by wg_record_reserve_placement; not stored */
    WgKernelRecord *kernels; /* in launch order */
    WgActivity *activities;

#define WG_LIST_MEMBERS(list, count, Element, name) \
    Element *list;                                  \
    size_t count;
    WG_RECORD_LISTS(WG_LIST_MEMBERS) // NOLINT(bugprone-macro-parentheses): it declares
#undef WG_LIST_MEMBERS
} WgRecord;

/* A device, as a way to run a whole program. `record` must be empty, and the caller frees it
 * whatever the status: after WG_FAILED it holds the kernels that finished. */
typedef struct {
    WgStatus (*run)(void *context, WgProgram program, WgRecord *record, WgError *error);
    void *context;
} WgRunner;

/* Append a zeroed entry, which stays put until the next one is added. NULL if out of memory. */
WgKernelRecord *wg_record_add_kernel(WgRecord *record);
WgActivity *wg_record_add_activity(WgRecord *record);
#define WG_LIST_ADDER(list, count, Element, name) Element *wg_record_add_##name(WgRecord *record);
WG_RECORD_LISTS(WG_LIST_ADDER) // NOLINT(bugprone-macro-parentheses): it declares
#undef WG_LIST_ADDER

WgStatus wg_record_note_dependency(WgRecord *record, WgDependency dependency, WgError *error);

/* Fills in the launch's name and shape. */
void wg_kernel_describe(WgKernelRecord *kernel, const WgLaunch *launch);

/* Allocates zeroed spans for as many blocks of the record's kernel `index` as the bound allows,
 * and leaves a note if that is not all. */
WgStatus wg_record_reserve_placement(WgRecord *record, size_t index, WgError *error);

/* The clock of a kernel's cycles, which on the model is lower if it has matrix instructions. */
static inline uint32_t wg_kernel_clock_mhz(const WgRecord *record, const WgKernelRecord *kernel) {
    const bool is_own =
        record->source == WG_SOURCE_MODEL && kernel != NULL && kernel->duration_ns > 0;
    return is_own ? (uint32_t)((double)kernel->cycles * 1000 / kernel->duration_ns + 0.5)
                  : record->clock_mhz;
}

/* A run has none unless all of it was timed. */
bool wg_has_timeline(const WgRecord *record);

/* Leaves the record empty. */
void wg_record_free(WgRecord *record);

/* Writes under a temporary name, then renames, so a failure never damages an existing file. */
WgStatus wg_record_write(const WgRecord *record, const char *path, WgError *error);
WgStatus wg_record_read(WgRecord *record, const char *path, WgError *error);

#endif
