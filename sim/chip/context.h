/* A context: SMs to run on, a share of memory, channels, and a default stream.
 *
 * Each has a chip of its own, whose cycles pass only while it has kernels and its turn at the GPU.
 * Contexts on one GPU take turns of context.slice, and keep their caches meanwhile, which real ones
 * do not. A partition's chip is a smaller machine, and needs no turn. */
#ifndef WG_CHIP_CONTEXT_H
#define WG_CHIP_CONTEXT_H

#include "sim/chip/channel.h"
#include "sim/chip/copy_engine.h"
#include "sim/chip/ledger.h"
#include "sim/chip/partition.h"
#include "sim/chip/run.h"

typedef struct WgContext WgContext;

typedef struct {
    WgBudget budget;
    WgCopyEngine to_device, to_host, to_peer;
    WgPartitioning partitioning;
    WgContext *holder; /* whose turn it is or last was; NULL at first */
    double turn_start_ns;
    uint32_t slice; /* the record's row for this turn, or WG_NONE */
} WgGpu;

typedef struct {
    WgStreamSetup setup;
    bool is_destroyed;
    WgTaskId tail, last_in_channel;
    uint32_t channel;
} WgStream;

struct WgContext {
    WgContextId id;
    WgGpu *gpu;
    const WgMachine *machine;
    WgMigPartition *partition; /* NULL if it has the whole GPU */
    WgBudget own_budget;       /* of a partition */
    WgLedger ledger;
    WgStream default_stream;
    WgChannels channels;
    WgCopyEngine local_engine; /* for fills, and copies within its memory */
    WgTaskLine waiting_grids;  /* beyond launch.resident_grids */
    WgTaskLine late_grids;     /* that wait for its next turn */
    WgChip chip;
    WgRun run;

    /* One moment on both clocks. A chip that waits for its turn stands at that cycle. */
    double anchor_ns;
    uint64_t anchor_cycle;
};

/* Adds a context to the device. */
WgStatus wg_context_create(WgModelDevice *device, const WgContextSetup *setup, WgError *error);
void wg_context_free(WgContext *context);

double wg_context_ns(const WgContext *context, uint64_t cycle);
uint64_t wg_context_cycle(const WgContext *context, double ns);

/* Gives the context's chip a grid, now. */
WgStatus wg_context_admit(WgModelDevice *device, WgContext *context, WgDispatch *dispatch,
                          WgError *error);

/* When its open epoch ends; INFINITY if it has nothing to run, or must wait for its turn. */
double wg_context_next_ns(const WgContext *context);

/* Extends the record of its turn to the present. */
void wg_context_note_turn(WgModelDevice *device, const WgContext *context);

/* Whether it has the GPU while another context waits for that. */
bool wg_context_is_contested(const WgModelDevice *device, const WgContext *context);

/* When the GPU passes to this context; INFINITY unless it is the next that waits. */
double wg_context_turn_ns(const WgModelDevice *device, const WgContext *context);
WgStatus wg_context_take_turn(WgModelDevice *device, WgContext *context, WgError *error);

/* Before a kernel of `context` takes its pages: idle ones give theirs back. */
void wg_context_vacate_others(const WgModelDevice *device, const WgContext *context);

#endif
