#include "sim/chip/stages.h"

#include "sim/chip/delivery.h"
#include "sim/chip/warm_up.h"
#include "sim/chip/workbench.h"

typedef struct {
    const WgRun *run;
    WgChip *chip;
    uint64_t until;
} Stage;

static void share_sms(WgRun *run, WgStage name, uint64_t until, WgChore chore) {
    const Stage stage = {run, run->chip, until};
    chore.context = &stage;
    chore.item_count = run->chip->sm_count;
    wg_crew_do(run->chip->crew, &chore, &run->was_long[name]);
}

static bool has_work(const void *context, uint32_t id) {
    const Stage *stage = context;
    const WgSm *sm = &stage->chip->sms[id];
    const uint64_t next = wg_sm_next_cycle(sm);
    return stage->run->is_timed ? next < stage->until
                                : next != UINT64_MAX || sm->resident_blocks != 0;
}

/* A tenant with several blocks may come more than once. */
static uint32_t list_tenants(const WgSm *sm, WgTenant *tenants[WG_MAX_SM_BLOCKS]) {
    const uint32_t blocks = (uint32_t)__builtin_popcount(sm->resident_blocks);
    uint32_t count = 0;
    WG_FOR_BITS_IN(place, sm->resident_blocks) {
        WgTenant *tenant = tenants[count++] = sm->blocks[place].tenant;
        if ((uint32_t)__builtin_popcount(tenant->used_stacks) == blocks) {
            return count;
        }
    }
    return count;
}

static void run_timed(const Stage *stage, WgSm *sm, WgPiece piece) {
    if (!piece.was_next) {
        wg_warm_up_finish(&(WgWarmUp){.sm = sm, .until = stage->until});
    }
    WgWarmUp next = {.sm = piece.next != WG_NO_ITEM ? &stage->chip->sms[piece.next] : NULL,
                     .until = stage->until};
    stage->chip->loops->run(sm, stage->until, wg_run_epoch_end(stage->run), &next);
    wg_warm_up_finish(&next);
}

static void run_sm(const void *context, WgPiece piece) {
    const Stage *stage = context;
    WgSm *sm = &stage->chip->sms[piece.item];
    WgTenant *tenants[WG_MAX_SM_BLOCKS];
    const uint32_t count = list_tenants(sm, tenants);
    for (uint32_t i = 0; i < count; i++) {
        tenants[i]->tallies = wg_profiler_page(&tenants[i]->dispatch->profiler, piece.hand);
    }
    if (stage->run->is_timed) {
        run_timed(stage, sm, piece);
    } else {
        wg_run_round(sm, stage->chip->loops,
                     stage->chip->benches + piece.hand * wg_sm_warp_bytes(sm->machine),
                     WG_UNTIMED_ROUND);
    }
    for (uint32_t i = 0; i < count; i++) {
        wg_work_unpack(&tenants[i]->work, &tenants[i]->account.counters);
    }
}

void wg_run_sms(WgRun *run, uint64_t until) {
    share_sms(run, WG_STAGE_ISSUE, until, (WgChore){.is_needed = has_work, .work = run_sm});
}

static void finish_sm(const void *context, WgPiece piece) {
    const Stage *stage = context;
    run_sm(context, piece);
    wg_crossbar_release(&stage->chip->crossbar, piece.item, stage->until);
}

void wg_run_finish_sms(WgRun *run) {
    share_sms(run, WG_STAGE_ISSUE, wg_run_epoch_end(run),
              (WgChore){.is_needed = has_work, .work = finish_sm});
}

enum { SENDING, DELIVERING, EXCHANGE_PARTS };

static void exchange(const void *context, WgPiece piece) {
    const Stage *stage = context;
    WgChip *chip = stage->chip;
    if (piece.item == SENDING) {
        wg_crossbar_send(&chip->crossbar, stage->until);
    } else {
        wg_deliver_mail(chip, chip->clusters, chip->cycle, stage->until);
    }
}

/* Global accesses move only bytes, and the crossbar only times, so those two can overlap. */
void wg_run_exchange(WgRun *run) {
    WgChip *chip = run->chip;
    const Stage stage = {run, chip, wg_run_epoch_end(run)};
    bool has_mail = false, can_overlap = run->is_timed;
    for (const WgSm *sm = chip->sms; sm < chip->sms + chip->sm_count; sm++) {
        has_mail |= sm->mailbox.count > 0;
        can_overlap &= !sm->mailbox.has_other_than_global;
    }
    if (has_mail && can_overlap) {
        wg_crew_do(chip->crew, &(WgChore){NULL, exchange, &stage, EXCHANGE_PARTS},
                   &run->was_long[WG_STAGE_EXCHANGE]);
        return;
    }
    if (has_mail) {
        exchange(&stage, (WgPiece){.item = DELIVERING});
    }
    exchange(&stage, (WgPiece){.item = SENDING});
}

static bool has_sent(const void *context, uint32_t id) {
    return ((const Stage *)context)->chip->crossbar.ports[id].sent_count > 0;
}

static void answer_sm(const void *context, WgPiece piece) {
    const Stage *stage = context;
    WgChip *chip = stage->chip;
    if (!piece.was_next) {
        wg_warm_up_for_answers(&chip->sms[piece.item], chip->crossbar.ports[piece.item].sent_count);
    }
    if (piece.next != WG_NO_ITEM) {
        wg_warm_up_for_answers(&chip->sms[piece.next], chip->crossbar.ports[piece.next].sent_count);
    }
    wg_crossbar_answer(&chip->crossbar, piece.item, stage->until);
}

void wg_run_answer(WgRun *run) {
    share_sms(run, WG_STAGE_ANSWER, wg_run_epoch_end(run),
              (WgChore){.is_needed = has_sent, .work = answer_sm});
}

static bool has_new_blocks(const void *context, uint32_t id) {
    return ((const Stage *)context)->chip->sms[id].starting_count > 0;
}

static void start_warps(const void *context, WgPiece piece) {
    wg_sm_start_warps(&((const Stage *)context)->chip->sms[piece.item]);
}

void wg_run_start_warps(WgRun *run) {
    share_sms(run, WG_STAGE_START, 0, (WgChore){.is_needed = has_new_blocks, .work = start_warps});
}
