#include "sim/chip/exchange.h"

#include "sim/chip/delivery.h"
#include "sim/chip/turnover.h"

/* The kinds of mail that only move global bytes, and fill their sender's registers. */
#define ACCESSES (1U << WG_MAIL_GLOBAL | 1U << WG_MAIL_STRETCH)

/* The kinds that may make room on an SM's agenda, and so have any of its events happen at once, or
 * that call out. Nothing can be done beside them. */
#define UNBOUNDED (1U << WG_MAIL_REMOTE | 1U << WG_MAIL_BULK | 1U << WG_MAIL_SERVICE)

/* The long parts come first among the items, and after them each SM's own accesses. */
enum { REPLACING, DELIVERING, SENDING };
_Static_assert(SENDING + WG_MAX_SHARDS <= WG_MOST_LONG_ITEMS, "a crew has room");

typedef enum { NO_MAIL, IN_TURN, APART } Post;

typedef struct {
    WgRun *run;
    uint64_t until;
    bool replaces, delivers_in_turn, is_sharded;
    uint32_t parts;
    uint8_t posts[WG_MAX_SMS]; /* each a Post */
} Exchange;

static bool is_needed(const void *context, uint32_t item) {
    const Exchange *exchange = context;
    if (item >= exchange->parts) {
        return exchange->posts[item - exchange->parts] == APART;
    }
    return item == REPLACING ? exchange->replaces
                             : item != DELIVERING || exchange->delivers_in_turn;
}

static void do_item(const void *context, WgPiece piece) {
    const Exchange *exchange = context;
    WgChip *chip = exchange->run->chip;
    const uint32_t part = piece.item;
    if (part >= exchange->parts) {
        wg_deliver_mail(chip, &chip->sms[part - exchange->parts], exchange->until);
    } else if (part == REPLACING) {
        wg_begin_replacing_blocks(exchange->run, exchange->until);
    } else if (part == DELIVERING) {
        for (uint32_t id = 0; id < chip->sm_count; id++) {
            if (exchange->posts[id] == IN_TURN) {
                wg_deliver_mail(chip, &chip->sms[id], exchange->until);
            }
        }
    } else if (exchange->is_sharded) {
        wg_crossbar_serve_shard(&chip->crossbar, part - SENDING);
    } else {
        wg_crossbar_send(&chip->crossbar, exchange->until);
    }
}

static void serve_gpc(const void *context, WgPiece piece) {
    const Exchange *exchange = context;
    wg_crossbar_serve_gpc(&exchange->run->chip->crossbar, piece.item, exchange->until);
}

static uint32_t kinds_of_mail(const WgChip *chip) {
    uint32_t kinds = 0;
    for (const WgSm *sm = chip->sms; sm < chip->sms + chip->sm_count; sm++) {
        kinds |= sm->mailbox.kinds;
    }
    return kinds;
}

/* Other mail than accesses looks at blocks, which must then stay; so must they after a fault. */
static bool can_replace_blocks(const WgChip *chip, uint32_t kinds) {
    uint32_t ended = 0;
    bool is_sound = true;
    for (const WgSm *sm = chip->sms; sm < chip->sms + chip->sm_count; sm++) {
        ended |= sm->ended_blocks;
        is_sound &= sm->fault.status == WG_OK;
    }
    return ended != 0 && is_sound && (kinds & ~ACCESSES) == 0;
}

/* Returns whether any may be delivered apart. */
static bool sort_mail(Exchange *exchange) {
    const WgChip *chip = exchange->run->chip;
    const bool may_part = !wg_claims_clash(chip->claims);
    for (uint32_t id = 0; id < chip->sm_count; id++) {
        const uint32_t kinds = chip->sms[id].mailbox.kinds;
        const bool is_apart = may_part && (kinds & ~ACCESSES) == 0;
        exchange->posts[id] = kinds == 0 ? NO_MAIL : is_apart ? APART : IN_TURN;
        exchange->delivers_in_turn |= exchange->posts[id] == IN_TURN;
    }
    return may_part;
}

static void deliver_all(WgChip *chip, uint64_t until) {
    for (WgSm *sm = chip->sms; sm < chip->sms + chip->sm_count; sm++) {
        wg_deliver_mail(chip, sm, until);
    }
}

void wg_run_exchange(WgRun *run) {
    WgChip *chip = run->chip;
    if (!run->is_timed) {
        deliver_all(chip, wg_run_epoch_end(run));
        return;
    }
    const uint32_t kinds = kinds_of_mail(chip);
    Exchange exchange = {.run = run,
                         .until = wg_run_epoch_end(run),
                         .replaces = can_replace_blocks(chip, kinds),
                         .is_sharded = run->settles && wg_crossbar_begin(&chip->crossbar) &&
                                       wg_crew_hands(chip->crew) >= WG_LARGE_CREW};
    exchange.parts = SENDING + (exchange.is_sharded ? chip->l2.map.shards : run->settles);
    WgChore chore = {is_needed, do_item, &exchange, exchange.parts, exchange.parts};
    if ((kinds & UNBOUNDED) != 0) {
        deliver_all(chip, exchange.until);
    } else if (kinds != 0 && sort_mail(&exchange)) {
        chore.item_count += chip->sm_count;
    }
    wg_crew_do(chip->crew, &chore, &run->was_long[WG_STAGE_EXCHANGE]);
    if (exchange.is_sharded) {
        wg_crew_do(chip->crew, &(WgChore){NULL, serve_gpc, &exchange, chip->crossbar.gpc_count, 0},
                   &run->was_long[WG_STAGE_GPCS]);
    }
}
