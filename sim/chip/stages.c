#include "sim/chip/stages.h"

#include "sim/chip/turnover.h"
#include "sim/chip/warm_up.h"
#include "sim/chip/workbench.h"

typedef struct {
    WgRun *run;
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
    sm->hand = piece.hand;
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

/* Before a pause, it may have run to the epoch's end already. */
static bool is_unfinished(const void *context, uint32_t id) {
    const Stage *stage = context;
    const WgSm *sm = &stage->chip->sms[id];
    return has_work(context, id) || (stage->run->settles && sm->l1.length > 0) ||
           sm->mailbox.count > 0;
}

static void finish_sm(const void *context, WgPiece piece) {
    const Stage *stage = context;
    WgSm *sm = &stage->chip->sms[piece.item];
    if (has_work(context, piece.item)) {
        run_sm(context, piece);
    }
    if (!stage->run->is_timed) {
        return;
    }
    WG_FOR_BITS_IN(place, sm->ended_blocks) {
        if (sm->blocks[place].ended_at < stage->until) {
            wg_dispatch_record(sm, &sm->blocks[place]);
        }
    }
    wg_claims_stake(stage->chip->claims, piece.item, &sm->mailbox);
    if (stage->run->settles) {
        wg_crossbar_release(&stage->chip->crossbar, piece.item, stage->until);
    }
}

void wg_run_finish_sms(WgRun *run) {
    wg_claims_begin(run->chip->claims);
    share_sms(run, WG_STAGE_ISSUE, wg_run_epoch_end(run),
              (WgChore){.is_needed = is_unfinished, .work = finish_sm});
}

static bool has_new_blocks(const void *context, uint32_t id) {
    return ((const Stage *)context)->chip->sms[id].starting_count > 0;
}

static bool has_news(const void *context, uint32_t id) {
    const Stage *stage = context;
    return stage->chip->crossbar.ports[id].sent_count > 0 || stage->run->has_heirs[id] ||
           (stage->run->is_timed && has_new_blocks(context, id));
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
    wg_hand_down(stage->run, piece.item);
    wg_sm_start_warps(&chip->sms[piece.item]);
}

void wg_run_answer(WgRun *run) {
    share_sms(run, WG_STAGE_ANSWER, wg_run_epoch_end(run),
              (WgChore){.is_needed = has_news, .work = answer_sm});
}

static void start_warps(const void *context, WgPiece piece) {
    wg_sm_start_warps(&((const Stage *)context)->chip->sms[piece.item]);
}

void wg_run_start_warps(WgRun *run) {
    share_sms(run, WG_STAGE_START, 0, (WgChore){.is_needed = has_new_blocks, .work = start_warps});
}
