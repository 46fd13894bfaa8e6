#include "sim/chip/delivery.h"

#include "sim/chip/dependent_launch.h"
#include "sim/chip/diagnosis.h"
#include "sim/chip/locate.h"
#include "sim/chip/syncs.h"
#include "sim/chip/tma_delivery.h"
#include "sim/chip/warp_pool.h"
#include "sim/chip/watch.h"
#include "sim/isa/opcodes.h"

#include <string.h>

const WgResidentBlock *wg_living_block(const WgDelivery *delivery, uint32_t rank, uint64_t cycle) {
    const WgCluster *cluster = delivery->cluster;
    if (rank >= WG_MAX_CLUSTER_BLOCKS || (cluster->resident_ranks >> rank & 1) == 0) {
        return NULL;
    }
    const WgSm *sm = &delivery->chip->sms[cluster->sms[rank]];
    const WgResidentBlock *block = &sm->blocks[cluster->places[rank]];
    return sm->is_timed && block->unfinished_warps == 0 && block->ended_at < cycle ? NULL : block;
}

void wg_count_remote(const WgDelivery *delivery, const WgMail *mail, uint32_t other,
                     uint32_t bytes) {
    const WgSm *sender = delivery->sender;
    wg_counters_of(&sender->warps[mail->slot])->counts[WG_COUNTER_REMOTE_SHARED_BYTES] += bytes;
    if (sender->watch != NULL) {
        sender->watch->remote_bytes[other] += bytes;
    }
}

/* Performs the lanes of `mail` that go to one block, and returns when they are complete. */
static uint64_t access_rank(const WgDelivery *delivery, WgMail *mail, uint32_t rank) {
    WgSm *sender = delivery->sender;
    const WgAccess *access = &mail->access;
    const WgResidentWarp *warp = &sender->warps[mail->slot];
    const WgGrid *grid = wg_grid_of(sender, warp);
    const WgResidentBlock *block = wg_living_block(delivery, rank, mail->cycle);
    const bool only_arrives = access->instruction->opcode == WG_OP_SYNCS;
    if (block == NULL && only_arrives && !sender->is_timed && rank < grid->cluster_blocks) {
        return 0; /* A pipeline's last arrivals race the block's end, and here no clock decides. */
    }
    const uint32_t bad_lanes = wg_locate_shared(grid, block, access, mail->host);
    if (bad_lanes != 0) {
        wg_sm_fail_access(sender, warp, mail->pc, mail->cycle, access, wg_first_lane(bad_lanes));
        return 0;
    }
    if (!only_arrives) {
        wg_access_perform(access, mail->host);
    }
    const uint32_t bytes = wg_count_lanes(access->lanes) * access->bytes;
    const uint32_t owner = delivery->cluster->sms[rank];
    wg_count_remote(delivery, mail, owner, bytes);
    const WgRemoteTimes times = wg_network_access(&delivery->chip->network, sender->id, owner,
                                                  access, delivery->epoch_start, mail->cycle);
    if (mail->ticket == WG_NO_TICKET && sender->is_timed) {
        /* The network holds a round trip's packets. Beyond that, what no warp waits for backs up.
         */
        const uint64_t held = WG_MIN(times.sent, sender->machine->cluster_remote_latency);
        sender->lsu.path_free_at = WG_MAX(sender->lsu.path_free_at, times.sent - held);
    }
    if (access->instruction->effect == WG_EFFECT_MBARRIER) {
        wg_syncs_deliver(sender, mail, &delivery->chip->sms[owner], delivery->cluster->places[rank],
                         WG_MAX(times.arrived, delivery->epoch_end));
    }
    return times.answered;
}

static uint64_t access_remote(const WgDelivery *delivery, WgMail *mail) {
    WgAccess *access = &mail->access;
    uint64_t complete = 0;
    for (uint32_t rest = access->lanes; rest != 0; rest &= ~access->lanes) {
        const uint32_t rank = wg_rank_of(access, wg_first_lane(rest));
        access->lanes = 0;
        WG_FOR_BITS_IN(lane, rest) {
            access->lanes |= (uint32_t)(wg_rank_of(access, lane) == rank) << lane;
        }
        const uint64_t cycle = access_rank(delivery, mail, rank);
        complete = WG_MAX(complete, cycle);
    }
    return complete;
}

static void signal_barrier(const WgDelivery *delivery, const WgMail *mail) {
    WgCluster *cluster = delivery->cluster;
    const uint32_t arrivals = delivery->sender->warps[mail->slot].cluster_arrivals;
    const bool completed = wg_cluster_signal(&cluster->barrier, mail->kind == WG_MAIL_CLUSTER_EXIT,
                                             arrivals, mail->cycle);
    const uint64_t opens =
        cluster->barrier.last_event + delivery->chip->machine->cluster_barrier_latency;
    WG_FOR_BITS_IN(rank, completed ? cluster->resident_ranks : 0) {
        wg_block_cluster_release(&delivery->chip->sms[cluster->sms[rank]], cluster->places[rank],
                                 WG_MAX(opens, delivery->epoch_end));
    }
}

static void move_bytes(const WgMail *mail) {
    if (mail->kind == WG_MAIL_STRETCH) {
        memcpy(mail->stretch.host, mail->stretch.bytes, mail->highest + 1 - mail->lowest);
    } else {
        wg_access_perform(&mail->access, mail->host);
    }
}

static void deliver(const WgDelivery *delivery, WgMail *mail) {
    uint64_t complete = 0;
    if (mail->kind == WG_MAIL_GLOBAL) {
        move_bytes(mail);
    } else if (mail->kind == WG_MAIL_REMOTE) {
        complete = access_remote(delivery, mail);
    } else if (mail->kind == WG_MAIL_BULK) {
        wg_tma_deliver(delivery, mail);
    } else if (mail->kind == WG_MAIL_LET_GO) {
        WgSm *sm = delivery->sender;
        wg_block_let_go(&sm->blocks[sm->warps[mail->slot].block], mail->cycle);
    } else if (mail->kind == WG_MAIL_SERVICE) {
        complete = wg_services_run(delivery->chip->services, delivery->sender, mail);
    } else if (mail->kind != WG_MAIL_FENCE) {
        signal_barrier(delivery, mail);
    }
    if (complete != UINT64_MAX && mail->ticket != WG_NO_TICKET) {
        wg_warp_answer(delivery->sender, mail->ticket, WG_MAX(complete, delivery->epoch_end));
    }
}

void wg_deliver_mail(WgChip *chip, WgSm *sm, uint64_t epoch_end) {
    WG_FOR_MAIL_IN(mail, &sm->mailbox) {
        if (wg_mail_only_moves_bytes(mail)) {
            move_bytes(mail);
            continue;
        }
        const WgResidentBlock *block = &sm->blocks[sm->warps[mail->slot].block];
        deliver(&(WgDelivery){chip, sm, &chip->clusters[block->cluster], chip->cycle, epoch_end},
                mail);
    }
    wg_mailbox_clear(&sm->mailbox);
}
