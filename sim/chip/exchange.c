#include "sim/chip/exchange.h"

#include "sim/chip/delivery.h"
#include "sim/chip/turnover.h"

/* The kinds of mail that only move global bytes, and fill their sender's registers. */
#define ACCESSES (1U << WG_MAIL_GLOBAL | 1U << WG_MAIL_STRETCH)

/* The items of the chore. After the crossbar's parts comes one for each SM's own accesses. */
enum { REPLACING, DELIVERING, SENDING };
_Static_assert(SENDING + WG_MAX_SHARDS + WG_MAX_SMS <= WG_MOST_ITEMS, "a crew has room for all");

typedef enum { NO_MAIL, IN_TURN, APART } Post;

typedef struct {
    WgRun *run;
    uint64_t until;
    bool replaces, delivers_in_turn, is_sharded;
    uint32_t first_sm;         /* its item */
    uint8_t posts[WG_MAX_SMS]; /* each a Post */
} Exchange;

static bool is_needed(const void *context, uint32_t item) {
    const Exchange *exchange = context;
    if (item >= exchange->first_sm) {
        return exchange->posts[item - exchange->first_sm] == APART;
    }
    return item == REPLACING ? exchange->replaces
                             : item != DELIVERING || exchange->delivers_in_turn;
}

static void do_part(const void *context, WgPiece piece) {
    const Exchange *exchange = context;
    WgChip *chip = exchange->run->chip;
    if (piece.item == REPLACING) {
        wg_replace_blocks(exchange->run, exchange->until);
    } else if (piece.item == DELIVERING) {
        for (uint32_t id = 0; id < chip->sm_count; id++) {
            if (exchange->posts[id] == IN_TURN) {
                wg_deliver_mail(chip, &chip->sms[id], exchange->until);
            }
        }
    } else if (piece.item >= exchange->first_sm) {
        wg_deliver_mail(chip, &chip->sms[piece.item - exchange->first_sm], exchange->until);
    } else if (exchange->is_sharded) {
        wg_crossbar_serve_shard(&chip->crossbar, piece.item - SENDING);
    } else {
        wg_crossbar_send(&chip->crossbar, exchange->until);
    }
}

static void serve_gpc(const void *context, WgPiece piece) {
    const Exchange *exchange = context;
    wg_crossbar_serve_gpc(&exchange->run->chip->crossbar, piece.item, exchange->until);
}

/* The crossbar only times, so it can overlap with any mail but a call out. Other mail than accesses
 * looks at blocks, which must then stay; so must they after a fault. */
void wg_run_exchange(WgRun *run) {
    WgChip *chip = run->chip;
    Exchange exchange = {.run = run, .until = wg_run_epoch_end(run)};
    const bool may_part = run->is_timed && !wg_claims_clash(chip->claims);
    uint32_t kinds = 0, ended = 0;
    bool is_sound = true;
    for (uint32_t id = 0; id < chip->sm_count; id++) {
        const WgSm *sm = &chip->sms[id];
        const bool is_apart = may_part && (sm->mailbox.kinds & ~ACCESSES) == 0;
        exchange.posts[id] = sm->mailbox.kinds == 0 ? NO_MAIL : is_apart ? APART : IN_TURN;
        exchange.delivers_in_turn |= exchange.posts[id] == IN_TURN;
        kinds |= sm->mailbox.kinds;
        ended |= sm->ended_blocks;
        is_sound &= sm->fault.status == WG_OK;
    }
    const bool overlaps = run->is_timed && (kinds & 1U << WG_MAIL_SERVICE) == 0;
    exchange.replaces = run->is_timed && ended != 0 && is_sound && (kinds & ~ACCESSES) == 0;
    exchange.is_sharded = wg_crossbar_begin(&chip->crossbar) && overlaps &&
                          wg_crew_hands(chip->crew) >= WG_LARGE_CREW;
    exchange.first_sm = SENDING + (exchange.is_sharded ? chip->l2.map.shards : 1);
    const uint32_t items = exchange.first_sm + (may_part && kinds != 0 ? chip->sm_count : 0);
    wg_crew_do(overlaps ? chip->crew : NULL, &(WgChore){is_needed, do_part, &exchange, items},
               &run->was_long[WG_STAGE_EXCHANGE]);
    if (exchange.is_sharded) {
        wg_crew_do(chip->crew, &(WgChore){NULL, serve_gpc, &exchange, chip->crossbar.gpc_count},
                   &run->was_long[WG_STAGE_GPCS]);
    }
}
