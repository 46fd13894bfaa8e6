#include "sim/chip/standstill.h"

#include "sim/chip/device.h"
#include "sim/chip/diagnosis.h"
#include "sim/chip/standoff.h"
#include "sim/chip/stuck.h"

#include <math.h>
#include <stdlib.h>

/* Work is roughly in warp instructions. */
enum { EPOCHS_A_LOOK = 16, EPOCH_WORK = 32, LEAST_WORK = 100000, WORK_PER_EFFORT = 64 };

typedef struct {
    WgForesight *sight;
    WgStandoff standoff;
    uint32_t backings; /* of all loops */
} Proof;

static bool is_due(WgVigil *vigil, const WgRun *run) {
    if (++vigil->epochs % EPOCHS_A_LOOK != 0) {
        return false;
    }
    uint64_t instructions = 0;
    for (const WgDispatch *at = run->grids; at != NULL; at = at->next) {
        for (const WgTenant *it = at->tenants; it < at->tenants + run->chip->sm_count; it++) {
            instructions += it->account.counters.counts[WG_COUNTER_WARP_INSTRUCTIONS];
        }
    }
    vigil->work += instructions - WG_MIN(instructions, vigil->instructions_seen) +
                   (uint64_t)EPOCHS_A_LOOK * EPOCH_WORK;
    vigil->instructions_seen = instructions;
    return vigil->work >= LEAST_WORK + vigil->work_owed;
}

/* Whether only another warp of its block can move it on, or the end of an earlier grid. */
static bool is_parked(const WgResidentWarp *warp) {
    const WgTenant *tenant = warp->tenant;
    if (warp->awaiting == WG_AWAITS_ANSWER) {
        return (tenant->dependent_slots >> warp->place.slot & 1) != 0 &&
               tenant->dispatch->prerequisites_end == UINT64_MAX;
    }
    return warp->awaiting != WG_AWAITS_SCHEDULER;
}

/* A warp at a barrier counts as running once any loop arrives there. */
static bool prove_block(Proof *proof, const WgChip *chip, WgSm *sm, const WgResidentBlock *block) {
    uint64_t parked = 0;
    for (uint32_t number = 0; number < block->tenant->grid->demand.warps; number++) {
        const uint32_t slot = block->allotment.slots[number];
        parked |= (uint64_t)(sm->warps[slot].awaiting != WG_AWAITS_NOTHING) << slot;
    }
    uint32_t barriers = 0;
    for (uint64_t before = 0; before != parked;) {
        before = parked;
        WG_FOR_BITS_IN(slot, before) {
            const WgResidentWarp *warp = &sm->warps[slot];
            if (is_parked(warp) && (warp->awaiting != WG_AWAITS_BLOCK_BARRIER ||
                                    (barriers >> warp->state.vote.id & 1) == 0)) {
                continue;
            }
            WgLoop loop;
            if (!wg_foresee_loop(proof->sight, chip, sm, warp, &loop)) {
                return false;
            }
            parked &= ~(UINT64_C(1) << slot);
            barriers |= loop.barriers;
            proof->backings |= loop.backings;
            wg_standoff_add(&proof->standoff, sm, warp, &loop.poll);
        }
    }
    WG_FOR_BITS_IN(slot, parked) {
        wg_standoff_add(&proof->standoff, sm, &sm->warps[slot], NULL);
    }
    return true;
}

/* A suspended check's time-out is the one event that brings nothing. */
static bool prove_sm(Proof *proof, const WgChip *chip, WgSm *sm) {
    uint32_t events = 0;
    WG_FOR_BITS_IN(place, sm->resident_blocks) {
        events += sm->blocks[place].events;
    }
    if (sm->ended_blocks != 0 || sm->starting_count != 0 ||
        events > (uint32_t)__builtin_popcountll(sm->waits.suspended)) {
        return false;
    }
    WG_FOR_BITS_IN(place, sm->resident_blocks) {
        if (!prove_block(proof, chip, sm, &sm->blocks[place])) {
            return false;
        }
    }
    return true;
}

static bool prove_context(Proof *proof, const WgContext *context) {
    const WgChip *chip = &context->chip;
    bool holds = context->late_grids.first == 0;
    for (const WgDispatch *at = context->run.grids; at != NULL; at = at->next) {
        const WgGigaThread *engine = &at->engine;
        holds &= at->finished_blocks < wg_volume(at->grid->size);
        proof->standoff.waiting_blocks +=
            (engine->cluster_count - engine->next_cluster) * at->grid->cluster_blocks;
    }
    for (uint32_t id = 0; holds && id < chip->sm_count; id++) {
        holds = prove_sm(proof, chip, &chip->sms[id]);
    }
    return holds;
}

/* It reaches global memory alone. Memory that it registered may be another process's too. */
static bool can_host_help(const WgModelDevice *device, uint32_t backings) {
    const WgHostProbe may_act = device->model->options.may_host_act;
    return backings != 0 && (wg_task_has(&device->tasks, device->host.awaited, WG_ENDED) ||
                             (backings >> WG_BACKING_BORROWED & 1) != 0 ||
                             (may_act != NULL && may_act(wg_crew_started_threads(device->crew))));
}

static bool prove(Proof *proof, const WgModelDevice *device) {
    bool holds = true;
    for (size_t i = 0; holds && i < device->context_count; i++) {
        holds = prove_context(proof, device->contexts[i]);
    }
    return holds && proof->standoff.culprit != NULL && !can_host_help(device, proof->backings);
}

WgStatus wg_check_standstill(WgModelDevice *device, const WgContext *context, WgError *error) {
    WgVigil *vigil = &device->vigil;
    /* Parents that wait for their children come and go by rules of their own. */
    if (!is_due(vigil, &context->run) || !isinf(wg_tasks_next_ns(&device->tasks)) ||
        device->on_epoch_end != NULL) {
        return WG_OK;
    }
    Proof proof = {.sight = wg_foresight_create()};
    if (proof.sight == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    const bool holds = prove(&proof, device);
    vigil->work = 0;
    vigil->work_owed = WORK_PER_EFFORT * wg_foresight_effort(proof.sight);
    free(proof.sight);
    if (!holds) {
        return WG_OK;
    }
    if (proof.standoff.poll.polled == WG_POLLS_MBARRIER) {
        wg_fail_stuck_waits(context->chip.sms, context->chip.sm_count, true);
        return wg_first_fault(context->chip.sms, context->chip.sm_count, error);
    }
    return wg_standoff_fail(&proof.standoff, context->run.closed_until - 1, error);
}
