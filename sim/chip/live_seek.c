/* Moving a live session: forwards by running, and backwards from a snapshot. */
#include "sim/chip/live_session.h"
#include "sim/chip/stages.h"

/* Work is roughly the host's effort, in warp instructions. Snapshots close up on the way to a
 * target, down to the least work apart, so that a step back from there replays little. */
enum { LEAST_WORK = 100000, MOST_WORK = 16 * LEAST_WORK, POLL_CYCLES = 32 };

static uint64_t work_done(const WgLive *live) {
    const WgCounters counters = wg_dispatch_counters(live->dispatch);
    const uint64_t sectors =
        counters.counts[WG_COUNTER_LOAD_SECTORS] + counters.counts[WG_COUNTER_STORE_SECTORS];
    const uint64_t cycles =
        WG_MAX(live->chip->cycle, live->dispatch->origin) - live->dispatch->origin;
    return counters.counts[WG_COUNTER_WARP_INSTRUCTIONS] + sectors / 4 + cycles / 8;
}

static bool wants_to_stop(WgLiveWatcher watcher, uint64_t cycle) {
    return watcher.keep_going != NULL && !watcher.keep_going(watcher.context, cycle);
}

static void restore(WgLive *live, const WgSnapshot *snapshot) {
    wg_history_restore(&live->history, snapshot);
    for (uint32_t id = 0; id < live->chip->sm_count; id++) {
        wg_mailbox_clear(&live->chip->sms[id].mailbox);
    }
    live->cycle = live->saved_cycle = snapshot->cycle;
    live->saved_work = work_done(live);
}

/* Goes back to `cycle` or before. Without a snapshot there, that is the capture's start. */
static WgStatus rewind_to(WgLive *live, uint64_t cycle, WgError *error) {
    const WgSnapshot *nearest = wg_history_before(&live->history, cycle);
    if (nearest != NULL) {
        restore(live, nearest);
        return WG_OK;
    }
    if (live->module.kernels == NULL) {
        WgModule *first = &live->device.modules[wg_running_kernel(live->dispatch)->module];
        live->module = *first;
        *first = (WgModule){0};
    }
    wg_live_stop(live);
    return wg_live_start(live, error);
}

/* Called between epochs, at `cycle`. Without a snapshot a rewind only takes longer. */
static void consider_snapshot(WgLive *live, uint64_t cycle, uint64_t target) {
    const uint64_t work = work_done(live), since = work - live->saved_work;
    const bool is_halfway = cycle - live->saved_cycle >= target - cycle;
    WgError ignored;
    if ((since >= MOST_WORK || (since >= LEAST_WORK && is_halfway)) &&
        wg_live_save(live, cycle, &ignored) == WG_OK) {
        live->saved_cycle = cycle;
        live->saved_work = work;
    }
}

static void run_through(WgLive *live, uint64_t cycle) {
    live->cycle = cycle;
    wg_run_sms(&live->context->run, wg_live_now(live) + 1);
    live->profile.counted_until = WG_MAX(live->profile.counted_until, wg_live_now(live) + 1);
}

/* A fault shows in its own cycle, and a deadlock at the end of the last epoch with work in it. */
static void note_failure(WgLive *live, WgStatus status, const WgError *error) {
    const WgChip *chip = live->chip;
    live->failure = (WgFault){.status = status, .error = *error};
    live->last_cycle = live->cycle;
    for (const WgSm *sm = chip->sms; sm < chip->sms + chip->sm_count; sm++) {
        if (sm->fault.status != WG_OK) {
            live->last_cycle = WG_MIN(live->last_cycle, sm->fault.cycle - live->dispatch->origin);
        }
    }
}

static bool has_fault(const WgChip *chip) {
    bool found = false;
    for (uint32_t id = 0; id < chip->sm_count; id++) {
        found = found || chip->sms[id].fault.status != WG_OK;
    }
    return found;
}

/* Runs forwards to `target`, the end, a cancel or a failure. False after a failure that was not
 * known, which leaves the state past it. */
static bool advance(WgLive *live, uint64_t target, WgLiveWatcher watcher) {
    WgRun *run = &live->context->run;
    const uint64_t origin = live->dispatch->origin;
    while (!wg_dispatch_is_over(live->dispatch)) {
        const uint64_t epoch_end = wg_run_epoch_end(run) - origin;
        run_through(live, WG_MIN(target, epoch_end - 1));
        const bool is_new_fault = live->failure.status == WG_OK && has_fault(run->chip);
        if (is_new_fault || wg_live_finished_blocks(live) == wg_volume(live->grid->size)) {
            target = WG_THE_END;
            run_through(live, epoch_end - 1);
        } else if (target < epoch_end || wants_to_stop(watcher, live->cycle)) {
            return true;
        }
        WgError error;
        const WgStatus status = wg_live_close_epoch(live, &error);
        if (status != WG_OK) {
            note_failure(live, status, &error);
            return false;
        }
        if (live->dispatch->finished_blocks < wg_volume(live->grid->size)) {
            consider_snapshot(live, epoch_end, WG_MIN(target, live->last_cycle));
        }
    }
    live->cycle = live->last_cycle = live->dispatch->last_end - origin;
    return true;
}

WgStatus wg_live_seek(WgLive *live, uint64_t cycle, WgLiveWatcher watcher, WgError *error) {
    const uint64_t target = WG_MIN(cycle, live->last_cycle);
    const WgSnapshot *nearest = wg_history_before(&live->history, target);
    if (target < live->cycle ||
        (nearest != NULL && nearest->cycle > live->cycle + live->context->run.epoch_cycles)) {
        WG_TRY(rewind_to(live, target, error));
    }
    if (!advance(live, target, watcher)) {
        WG_TRY(rewind_to(live, live->last_cycle, error));
        advance(live, live->last_cycle, (WgLiveWatcher){0});
    }
    if (live->cycle == live->last_cycle && live->failure.status != WG_OK) {
        *error = live->failure.error;
        return live->failure.status;
    }
    return WG_OK;
}

static bool is_event(const WgLive *live, const WgLiveEvent *event, const WgResidentWarp *warp,
                     const WgSlotNotes *notes) {
    if (event->kind == WG_EVENT_SITE) {
        return notes->pc == event->site.pc &&
               warp->place.first_thread / WG_LANES == event->site.warp &&
               wg_linear_index(live->grid->size, warp->place.block_index) == event->site.block;
    }
    const WgEffect effect = live->grid->code[notes->pc].effect;
    if (event->kind == WG_EVENT_BARRIER) {
        return effect == WG_EFFECT_BARRIER || effect == WG_EFFECT_CLUSTER_ARRIVE;
    }
    return event->kind == WG_EVENT_INSTRUCTION ||
           (live->instructions[notes->pc].source_line == event->line &&
            (notes->previous_pc == WG_ANY ||
             live->instructions[notes->previous_pc].source_line != event->line));
}

/* The slot in which the event happens on this SM in the present cycle, or WG_ANY. */
static uint32_t find_event(const WgLive *live, const WgSm *sm, const WgLiveEvent *event) {
    const uint64_t now = wg_live_now(live);
    if (event->kind == WG_EVENT_DISPATCH) {
        WG_FOR_BITS_IN(place, sm->resident_blocks) {
            if (wg_is_watched(sm, place) && sm->blocks[place].started_at == now) {
                return sm->blocks[place].allotment.slots[0];
            }
        }
        return WG_ANY;
    }
    for (uint32_t subcore = 0; subcore < WG_SUBCORES; subcore++) {
        const uint32_t slot = wg_schedulers_last_slot(&sm->schedulers, subcore);
        if (slot < WG_MAX_SM_WARPS && (event->slot == WG_ANY || event->slot == slot) &&
            sm->watch->slots[slot].issued_until == now + 1 &&
            is_event(live, event, &sm->warps[slot], &sm->watch->slots[slot])) {
            return slot;
        }
    }
    return WG_ANY;
}

WgStatus wg_live_run_to(WgLive *live, WgLiveEvent *event, WgLiveWatcher watcher, bool *found,
                        WgError *error) {
    *found = false;
    while (live->cycle < live->last_cycle &&
           (live->cycle % POLL_CYCLES != POLL_CYCLES - 1 || !wants_to_stop(watcher, live->cycle))) {
        WG_TRY(wg_live_seek(live, live->cycle + 1, (WgLiveWatcher){0}, error));
        const WgChip *chip = live->chip;
        for (const WgSm *sm = chip->sms; sm < chip->sms + chip->sm_count; sm++) {
            const bool is_asked = event->sm == WG_ANY || event->sm == sm->id;
            const uint32_t slot = is_asked ? find_event(live, sm, event) : WG_ANY;
            if (slot != WG_ANY) {
                event->sm = sm->id;
                event->slot = slot;
                *found = true;
                return WG_OK;
            }
        }
    }
    return WG_OK;
}
