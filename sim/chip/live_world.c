/* What goes on around a live kernel: the host's calls, copies, and other kernels.
 *
 * Snapshots hold the kernel's chip and the memory, and none of the rest. So they are good only as
 * long as the rest leaves those two alone. After a disturbance they are dropped, and going back to
 * before it replays the capture from its start. */
#include "sim/chip/diagnosis.h"
#include "sim/chip/live_session.h"

#include <stdlib.h>

#define HISTORY_BYTES ((size_t)768 << 20)

typedef struct {
    void *bytes;
    size_t size;
} Region;

#define ARRAY(first, count) \
    { (first), (count) * sizeof *(first) }
#define TAGS(cache) ARRAY((cache).sets, (cache).most_sets), ARRAY((cache).orders, (cache).most_sets)

static WgStatus cover(WgLive *live, const Region *regions, size_t count, WgError *error) {
    for (size_t i = 0; i < count; i++) {
        WG_TRY(wg_history_cover(&live->history, regions[i].bytes, regions[i].size, error));
    }
    return WG_OK;
}

_Static_assert(sizeof(WgSm) - offsetof(WgSm, mailbox) - sizeof(WgMailbox) < _Alignof(WgSm),
               "nothing follows the mailbox");

static WgStatus cover_sm(WgLive *live, uint32_t id, WgError *error) {
    WgChip *chip = live->chip;
    WgSm *sm = &chip->sms[id];
    const Region regions[] = {
        /* Mailboxes are empty between epochs, and their storage may have moved since. */
        {sm, offsetof(WgSm, mailbox)},
        {sm->warps, wg_sm_warp_bytes(sm->machine)},
        {sm->annex, wg_sm_annex_bytes(sm->machine)},
        ARRAY(sm->l1.answer_times, sm->machine->l1_in_flight),
        TAGS(sm->l1.tags),
        {sm->constants.sets, wg_constant_table_bytes(sm->machine)},
        ARRAY(sm->watch, 1)};
    return cover(live, regions, WG_COUNT(regions), error);
}

/* Everything that the chip's epochs can change. */
static WgStatus cover_state(WgLive *live, WgError *error) {
    WgChip *chip = live->chip;
    const size_t clusters = wg_chip_capacity(chip);
    const Region regions[] = {ARRAY(chip, 1),
                              ARRAY(&live->context->run, 1),
                              ARRAY(chip->clusters, clusters),
                              ARRAY(chip->unused_clusters, clusters),
                              TAGS(chip->l2.partitions[0].tags),
                              TAGS(chip->l2.partitions[1].tags)};
    live->history.budget_bytes = HISTORY_BYTES;
    WG_TRY(cover(live, regions, WG_COUNT(regions), error));
    for (WgDispatch *at = live->context->run.grids; at != NULL; at = at->next) {
        const Region own[] = {ARRAY(at, 1),
                              ARRAY(at->tenants, chip->sm_count),
                              {at->grid->local_memory, at->grid->local_bytes}};
        WG_TRY(cover(live, own, WG_COUNT(own), error));
    }
    for (uint32_t id = 0; id < chip->sm_count; id++) {
        WG_TRY(cover_sm(live, id, error));
    }
    for (size_t i = 0; i < chip->global->count; i++) {
        const WgAllocation *allocation = &chip->global->allocations[i];
        WG_TRY(wg_history_cover(&live->history, allocation->bytes, allocation->size, error));
    }
    return WG_OK;
}

WgStatus wg_live_save(WgLive *live, uint64_t cycle, WgError *error) {
    WgStatus status = live->history.range_count == 0 ? cover_state(live, error) : WG_OK;
    if (status == WG_OK) {
        status = wg_history_save(&live->history, cycle, error);
    }
    if (live->history.snapshot_count == 0) {
        wg_history_free(&live->history);
    }
    return status;
}

/* Makes the host's calls that come before the device's next step. After its last, it only waits. */
static WgStatus make_calls(WgLive *live, WgStep *next, WgError *error) {
    *next = wg_engine_next(&live->device);
    while (!wg_replay_is_over(&live->replay) && wg_engine_is_hosts_turn(&live->device, next)) {
        WG_TRY(wg_replay_step(&live->replay, error));
        *next = wg_engine_next(&live->device);
    }
    return WG_OK;
}

static bool find_kernel(WgLive *live, WgContext *context) {
    for (WgDispatch *at = context->run.grids; at != NULL; at = at->next) {
        if (at->kernel_number == live->kernel_number &&
            at->origin < wg_run_epoch_end(&context->run)) {
            live->context = context;
            live->chip = &context->chip;
            live->dispatch = at;
            live->grid = at->grid;
            return true;
        }
    }
    return false;
}

/* Runs up to the epoch in which the kernel's first block starts. */
static WgStatus reach_kernel(WgLive *live, WgError *error) {
    for (;;) {
        WgStep next;
        WG_TRY(make_calls(live, &next, error));
        if (next.kind == WG_STEP_EPOCH && find_kernel(live, next.context)) {
            return WG_OK;
        }
        WG_REQUIRE(next.kind != WG_STEP_NONE || live->record.kernel_count > live->kernel_number ||
                       !wg_replay_is_over(&live->replay),
                   error, "the capture has no kernel %u; they count from 0", live->kernel_number);
        WG_TRY(wg_engine_step(&live->device, &next, error));
    }
}

WgStatus wg_live_start(WgLive *live, WgError *error) {
    live->replay = (WgReplay){.capture = live->capture, .device = &live->device.base};
    WG_TRY(wg_model_device_open(&live->device, &live->model, &live->record, error));
    live->device.is_stepped = true;
    WG_TRY(reach_kernel(live, error));
    live->watches = calloc(live->chip->sm_count, sizeof *live->watches);
    if (live->watches == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    for (uint32_t id = 0; id < live->chip->sm_count; id++) {
        WgSm *sm = &live->chip->sms[id];
        sm->watch = &live->watches[id];
        sm->watch->profile = &live->profile;
        sm->watch->tenant = &live->dispatch->tenants[id];
        sm->watch->fault = &sm->fault;
    }
    live->cycle = live->saved_cycle = live->saved_work = 0;
    live->world_cycle = live->context->run.closed_until;
    live->disturbances = live->device.disturbances;
    return wg_live_save(live, 0, error);
}

void wg_live_stop(WgLive *live) {
    wg_history_free(&live->history);
    wg_model_device_close(&live->device);
    wg_replay_free(&live->replay);
    wg_record_free(&live->record);
    free(live->watches);
    live->watches = NULL;
    live->device = (WgModelDevice){0};
}

/* Moves the world on until the next thing to happen is the chip's open epoch. */
static WgStatus catch_up(WgLive *live, WgError *error) {
    for (;;) {
        WgStep next;
        WG_TRY(make_calls(live, &next, error));
        if (next.kind == WG_STEP_EPOCH && next.context == live->context) {
            return WG_OK;
        }
        WG_TRY(wg_engine_step(&live->device, &next, error));
    }
}

static WgStatus close_epoch(WgLive *live, WgError *error) {
    WgRun *run = &live->context->run;
    const double end_ns = wg_context_ns(live->context, wg_run_epoch_end(run));
    WG_TRY(wg_run_close_epoch(run, error));
    /* The world never sees the kernel's last epoch, which would take the kernel off the chip. */
    if (wg_dispatch_is_over(live->dispatch)) {
        return WG_OK;
    }
    /* It has seen this one already if the chip was taken back. */
    if (run->closed_until <= live->world_cycle) {
        return run->next_event != UINT64_MAX
                   ? WG_OK
                   : wg_fail_deadlock(live->chip->sms, live->chip->sm_count, error);
    }
    live->world_cycle = run->closed_until;
    WG_TRY(wg_engine_after_epoch(&live->device, live->context, end_ns, WG_OK, error));
    return catch_up(live, error);
}

WgStatus wg_live_close_epoch(WgLive *live, WgError *error) {
    const WgStatus status = close_epoch(live, error);
    if (live->disturbances != live->device.disturbances) {
        live->disturbances = live->device.disturbances;
        wg_history_free(&live->history);
    }
    return status;
}
