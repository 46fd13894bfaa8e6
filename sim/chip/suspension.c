#include "sim/chip/suspension.h"

#include "sim/chip/locate.h"
#include "sim/chip/warp_pool.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    WgResidentBlock block;
    WgResidentWarp warps[WG_MAX_BLOCK_WARPS];
    uint8_t bytes[]; /* its shared memory, and each warp's rows and stacks */
} Saved;

typedef struct Parent {
    struct Parent *next;
    WgContext *context;
    WgSm *sm;
    uint32_t place;
    uint32_t waiting, due; /* sets of its warps: that wait, and of those that need no longer */
    Saved *saved;          /* NULL while it is on its SM */
} Parent;

typedef struct {
    Parent *parent;
    uint32_t warp;
} Wait;

typedef struct WgSuspension {
    Parent *parents;
    struct {
        const WgLedger *ledger; /* NULL unless the level has its store */
        uint32_t row;
    } levels[WG_MAX_CDP1_DEPTH];
} Suspension;

static WgResidentWarp *warp_of(WgSm *sm, const WgResidentBlock *block, uint32_t number) {
    return &sm->warps[block->allotment.slots[number]];
}

static size_t stack_bytes(const WgGrid *grid) {
    return grid->local_memory != NULL ? (size_t)grid->environment.stack_bytes * WG_LANES : 0;
}

static uint8_t *exchange(uint8_t *store, void *live, size_t size, bool saves) {
    if (size != 0) {
        memcpy(saves ? store : live, saves ? live : store, size);
    }
    return store + size;
}

static void exchange_bytes(WgSm *sm, const WgResidentBlock *block, Saved *saved, bool saves) {
    const WgGrid *grid = block->tenant->grid;
    uint8_t *at = exchange(saved->bytes, block->shared, grid->shared_span, saves);
    for (uint32_t i = 0; i < grid->demand.warps; i++) {
        const WgResidentWarp *warp = warp_of(sm, block, i);
        at = exchange(at, warp->state.registers, grid->demand.rows_per_warp * sizeof(WgRow), saves);
        for (uint32_t row = 0; row < WG_SIDE_ROWS; row++) {
            at = exchange(at, wg_side_row(&warp->state, row), sizeof(WgRow), saves);
        }
        if (stack_bytes(grid) != 0) {
            at = exchange(at, grid->local_memory + wg_local_offset(sm, warp), stack_bytes(grid),
                          saves);
        }
    }
}

/* Nothing on its way may name one of the block's slots. */
static bool is_at_rest(const Parent *parent) {
    const WgResidentBlock *block = &parent->sm->blocks[parent->place];
    const WgGrid *grid = block->tenant->grid;
    bool is_quiet = block->events == 0 && grid->cluster_blocks == 1 && !grid->uses_cluster_barrier;
    for (uint32_t i = 0; is_quiet && i < grid->demand.warps; i++) {
        const WgResidentWarp *warp = warp_of(parent->sm, block, i);
        const uint32_t waits = parent->waiting >> i & 1;
        is_quiet = warp->boards.unanswered_set == waits << WG_FENCE_SCOREBOARD &&
                   (waits ? warp->awaiting == WG_AWAITS_ANSWER
                          : warp->awaiting == WG_AWAITS_NOTHING ||
                                warp->awaiting == WG_AWAITS_BLOCK_BARRIER);
    }
    return is_quiet;
}

/* If the host has no memory for it, the block stays where it is. */
static bool suspend(Parent *parent, uint64_t cycle) {
    WgSm *sm = parent->sm;
    WgResidentBlock *block = &sm->blocks[parent->place];
    const WgGrid *grid = block->tenant->grid;
    const size_t warp_bytes =
        (grid->demand.rows_per_warp + WG_SIDE_ROWS) * sizeof(WgRow) + stack_bytes(grid);
    const size_t bytes = sizeof(Saved) + grid->shared_span + grid->demand.warps * warp_bytes;
    parent->saved = aligned_alloc(_Alignof(Saved), wg_round_up(bytes, _Alignof(Saved)));
    if (parent->saved == NULL) {
        return false;
    }
    parent->saved->block = *block;
    exchange_bytes(sm, block, parent->saved, true);
    for (uint32_t i = 0; i < grid->demand.warps; i++) {
        parent->saved->warps[i] = *warp_of(sm, block, i);
        warp_of(sm, block, i)->awaiting = WG_AWAITS_NOTHING;
    }
    WgChip *chip = &parent->context->chip;
    chip->unused_clusters[chip->unused_count++] = block->cluster;
    block->ended_at = cycle;
    block->observed = NULL; /* to an observer, it goes on */
    wg_sm_retire_block(sm, parent->place);
    return true;
}

static void restore_warp(WgSm *sm, WgResidentBlock *block, const Saved *saved, uint32_t number) {
    const uint32_t slot = block->allotment.slots[number];
    WgResidentWarp *warp = &sm->warps[slot];
    *warp = saved->warps[number];
    warp->block = block->allotment.place;
    warp->place.slot = slot;
    warp->state.registers = wg_sm_rows(sm, &block->allotment, number);
    warp->state.side = &sm->annex->side[0][slot];
    wg_schedulers_admit(&sm->schedulers, wg_seat_of_slot(slot), warp->block);
    for (uint32_t id = 0; id < WG_BLOCK_BARRIERS; id++) {
        const uint64_t was_waiting =
            saved->block.barriers.barriers[id].waiting >> saved->warps[number].place.slot & 1;
        block->barriers.barriers[id].waiting |= was_waiting << slot;
    }
}

static bool resume(Parent *parent) {
    WgSm *sm = parent->sm;
    WgChip *chip = &parent->context->chip;
    WgTenant *tenant = parent->saved->block.tenant;
    if (wg_sm_room(sm, tenant) == 0) {
        return false;
    }
    const WgAllotment allotment = wg_allocator_take(&sm->allocator, &tenant->grid->demand);
    WgResidentBlock *block = &sm->blocks[allotment.place];
    *block = parent->saved->block;
    block->allotment = allotment;
    block->shared = sm->shared_memory + allotment.shared_offset;
    block->stack = (uint32_t)__builtin_ctz(~tenant->used_stacks);
    block->cluster = chip->unused_clusters[--chip->unused_count];
    chip->clusters[block->cluster] = (WgCluster){
        .resident_ranks = 1, .sms = {(uint16_t)sm->id}, .places = {(uint8_t)allotment.place}};
    tenant->used_stacks |= 1U << block->stack;
    sm->resident_blocks |= 1U << allotment.place;
    for (uint32_t id = 0; id < WG_BLOCK_BARRIERS; id++) {
        block->barriers.barriers[id].waiting = 0;
    }
    for (uint32_t i = 0; i < tenant->grid->demand.warps; i++) {
        restore_warp(sm, block, parent->saved, i);
    }
    exchange_bytes(sm, block, parent->saved, false);
    free(parent->saved);
    parent->saved = NULL;
    parent->place = allotment.place;
    return true;
}

static bool wake(Parent *parent, uint64_t cycle) {
    if (parent->saved != NULL && !resume(parent)) {
        return false;
    }
    WG_FOR_BITS_IN(number, parent->due) {
        const uint32_t slot = parent->sm->blocks[parent->place].allotment.slots[number];
        wg_warp_answer(parent->sm, wg_ticket(slot, WG_FENCE_SCOREBOARD), cycle);
    }
    parent->waiting &= ~parent->due;
    parent->due = 0;
    return true;
}

static void tend_parents(WgModelDevice *device, WgContext *context, bool may_suspend) {
    const uint64_t cycle =
        WG_MAX(wg_context_cycle(context, device->tasks.now_ns), context->run.closed_until);
    bool has_changed = false;
    for (Parent **link = &device->nest->suspension->parents; *link != NULL;) {
        Parent *parent = *link;
        if (parent->context == context && parent->due != 0) {
            has_changed |= wake(parent, cycle);
        } else if (parent->context == context && may_suspend && parent->saved == NULL &&
                   is_at_rest(parent)) {
            has_changed |= suspend(parent, cycle);
        }
        if (parent->waiting == 0) {
            *link = parent->next;
            free(parent);
        } else {
            link = &parent->next;
        }
    }
    if (has_changed) {
        device->disturbances++;
        wg_run_rouse(&context->run, cycle);
    }
}

static void after_epoch(WgModelDevice *device, WgContext *context) {
    tend_parents(device, context, true);
}

static WgStatus end_wait(WgModelDevice *device, WgTaskId id, WgError *error) {
    (void)error;
    const Wait *wait = wg_task(&device->tasks, id)->job;
    wait->parent->due |= 1U << wait->warp;
    tend_parents(device, wait->parent->context, false);
    return WG_OK;
}

/* NULL if the host has no memory. */
static Parent *parent_of(const WgNestCall *call) {
    Parent **link = &call->device->nest->suspension->parents;
    const uint32_t place = call->service->thread.warp->block;
    while (*link != NULL && ((*link)->sm != call->service->sm || (*link)->place != place ||
                             (*link)->saved != NULL)) {
        link = &(*link)->next;
    }
    if (*link == NULL && (*link = malloc(sizeof **link)) != NULL) {
        **link = (Parent){.context = call->context, .sm = call->service->sm, .place = place};
    }
    return *link;
}

/* The lanes of a warp share one wait. */
static WgStatus begin_wait(const WgNestCall *call, WgError *error) {
    static const WgTaskActions actions = {.finish = end_wait};
    const uint32_t warp = call->service->thread.warp->place.first_thread / WG_LANES;
    Parent *parent = parent_of(call);
    call->service->done_at = UINT64_MAX;
    if (parent != NULL && (parent->waiting >> warp & 1) != 0) {
        return WG_OK;
    }
    Wait *wait = parent != NULL ? malloc(sizeof *wait) : NULL;
    if (wait == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    *wait = (Wait){parent, warp};
    parent->waiting |= 1U << warp;
    WgTasks *tasks = &call->device->tasks;
    const WgTask task = {.actions = &actions,
                         .job = wait,
                         .context = call->context->id,
                         .gap_ns = call->context->machine->nested_report};
    WgTaskId id;
    WG_TRY(wg_task_add(tasks, &task, &id, error));
    for (size_t i = 0; i < call->family->child_count; i++) {
        if (call->family->children[i].block == call->block) {
            wg_task_follow(tasks, id, call->family->children[i].task, WG_ENDED);
        }
    }
    wg_task_release(tasks, id, 0);
    return WG_OK;
}

WgNestCode wg_suspension_wait(const WgNestCall *call) {
    WgModelDevice *device = call->device;
    const uint32_t depth = call->family->depth;
    if (depth >= WG_MIN(wg_nest_limit(device, WG_RESERVE_SYNC_DEPTH), WG_MAX_CDP1_DEPTH)) {
        return WG_NEST_WAIT_TOO_DEEP;
    }
    if (device->nest->suspension == NULL &&
        (device->nest->suspension = calloc(1, sizeof(Suspension))) == NULL) {
        return WG_NEST_NO_MEMORY;
    }
    device->on_epoch_end = after_epoch;
    Suspension *suspension = device->nest->suspension;
    const WgLedger *ledger = &call->context->ledger;
    const uint64_t bytes = (uint64_t)call->context->machine->nested_backing_store * 1000000;
    WgError full;
    if (suspension->levels[depth].ledger == NULL) {
        if (wg_ledger_hold(ledger, "backing_store", bytes, device->tasks.now_ns,
                           &suspension->levels[depth].row, &full) != WG_OK) {
            return WG_NEST_NO_MEMORY;
        }
        suspension->levels[depth].ledger = ledger;
    }
    wg_nest_survives(call, begin_wait(call, wg_nest_error(call)));
    return WG_NEST_OK;
}

void wg_suspension_release_store(WgModelDevice *device) {
    Suspension *suspension = device->nest->suspension;
    for (uint32_t depth = 0; suspension != NULL && depth < WG_MAX_CDP1_DEPTH; depth++) {
        if (suspension->levels[depth].ledger != NULL) {
            wg_ledger_release(suspension->levels[depth].ledger, suspension->levels[depth].row,
                              device->tasks.now_ns);
            suspension->levels[depth].ledger = NULL;
        }
    }
}

void wg_suspension_free(Suspension *suspension) {
    while (suspension != NULL && suspension->parents != NULL) {
        Parent *parent = suspension->parents;
        suspension->parents = parent->next;
        free(parent->saved);
        free(parent);
    }
    free(suspension);
}
