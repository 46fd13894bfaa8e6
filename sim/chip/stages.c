#include "sim/chip/stages.h"

#include "sim/chip/delivery.h"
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

static bool has_work_or_requests(const void *context, uint32_t id) {
    return has_work(context, id) || ((const Stage *)context)->chip->sms[id].l1.length > 0;
}

static void finish_sm(const void *context, WgPiece piece) {
    const Stage *stage = context;
    if (has_work(context, piece.item)) {
        run_sm(context, piece);
    }
    wg_crossbar_release(&stage->chip->crossbar, piece.item, stage->until);
}

void wg_run_finish_sms(WgRun *run) {
    share_sms(run, WG_STAGE_ISSUE, wg_run_epoch_end(run),
              (WgChore){.is_needed = has_work_or_requests, .work = finish_sm});
}

/* With fewer, one hand serves the crossbar while the others do the rest. */
enum { HANDS_FOR_SHARDS = 4 };

enum { REPLACING, DELIVERING, SENDING };

typedef struct {
    Stage stage;
    bool replaces, delivers, is_in_parts;
} Exchange;

static bool is_part_of(const void *context, uint32_t item) {
    const Exchange *exchange = context;
    return item == REPLACING ? exchange->replaces : item != DELIVERING || exchange->delivers;
}

static void do_part(const void *context, WgPiece piece) {
    const Exchange *exchange = context;
    const Stage *stage = &exchange->stage;
    WgChip *chip = stage->chip;
    if (piece.item == REPLACING) {
        wg_replace_blocks(stage->run, stage->until);
    } else if (piece.item == DELIVERING) {
        wg_deliver_mail(chip, chip->clusters, chip->cycle, stage->until);
    } else if (exchange->is_in_parts) {
        wg_crossbar_serve_shard(&chip->crossbar, piece.item - SENDING);
    } else {
        wg_crossbar_send(&chip->crossbar, stage->until);
    }
}

static void serve_gpc(const void *context, WgPiece piece) {
    const Stage *stage = context;
    wg_crossbar_serve_gpc(&stage->chip->crossbar, piece.item, stage->until);
}

/* The crossbar only times, so it can overlap with any mail but a call out. Global accesses only
 * move bytes, so where there is no other mail, blocks can be replaced meanwhile too. */
void wg_run_exchange(WgRun *run) {
    const uint32_t accesses = 1U << WG_MAIL_GLOBAL | 1U << WG_MAIL_STRETCH;
    WgChip *chip = run->chip;
    uint32_t kinds = 0, ended = 0;
    bool is_sound = true;
    for (const WgSm *sm = chip->sms; sm < chip->sms + chip->sm_count; sm++) {
        kinds |= sm->mailbox.kinds;
        ended |= sm->ended_blocks;
        is_sound &= sm->fault.status == WG_OK;
    }
    const bool overlaps = run->is_timed && (kinds & 1U << WG_MAIL_SERVICE) == 0;
    const bool has_many = wg_crossbar_begin(&chip->crossbar);
    const Exchange exchange = {
        .stage = {run, chip, wg_run_epoch_end(run)},
        .replaces = run->is_timed && ended != 0 && is_sound && (kinds & ~accesses) == 0,
        .delivers = kinds != 0,
        .is_in_parts = overlaps && has_many && wg_crew_hands(chip->crew) >= HANDS_FOR_SHARDS};
    const uint32_t sendings = exchange.is_in_parts ? chip->l2.map.shards : 1;
    wg_crew_do(overlaps ? chip->crew : NULL,
               &(WgChore){is_part_of, do_part, &exchange, SENDING + sendings},
               &run->was_long[WG_STAGE_EXCHANGE]);
    if (exchange.is_in_parts) {
        wg_crew_do(chip->crew,
                   &(WgChore){NULL, serve_gpc, &exchange.stage, chip->crossbar.gpc_count},
                   &run->was_long[WG_STAGE_GPCS]);
    }
}

static bool has_new_blocks(const void *context, uint32_t id) {
    return ((const Stage *)context)->chip->sms[id].starting_count > 0;
}

static bool has_news(const void *context, uint32_t id) {
    const Stage *stage = context;
    return stage->chip->crossbar.ports[id].sent_count > 0 ||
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
