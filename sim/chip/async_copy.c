#include "sim/chip/async_copy.h"

#include "sim/chip/diagnosis.h"
#include "sim/chip/locate.h"
#include "sim/chip/mbarrier.h"
#include "sim/chip/sm_l1.h"
#include "sim/chip/sm_memory.h"
#include "sim/chip/warp_pool.h"
#include "sim/isa/async.h"
#include "sim/isa/opcodes.h"
#include "sim/memory/banks.h"

#include <string.h>

enum { READ_BYTES_SHIFT = 24, OFFSET_MASK = (1 << READ_BYTES_SHIFT) - 1 };

typedef struct {
    const uint8_t *sources[WG_LANES];
    uint32_t targets[WG_LANES]; /* the bytes to read, above an offset into the block's memory */
    uint64_t issued_at;
    uint32_t lanes, bytes;
    uint32_t number; /* among its warp's copies */
    WgGroupMember group;
} Copy;

/* An ARRIVES, in a list of those that its warp's copies hold back. */
typedef struct {
    uint8_t *mbarrier;
    WgMbarrierSignal signal;
    bool is_ampere;
    uint32_t earlier_copies, unlanded; /* how many its warp had issued, and how many are left */
    WgEvent *next;
} Follower;

static void follow(WgSm *sm, const WgEvent *event) {
    const Follower *follower = WG_PAYLOAD(const Follower, event);
    if (follower->is_ampere) {
        wg_mbarrier_arrive_on_ampere(follower->mbarrier, (uint32_t)follower->signal.arrivals);
    } else {
        wg_mbarrier_signal(sm, follower->mbarrier, follower->signal, event->cycle);
    }
}

static void release_followers(WgSm *sm, WgCopyOrder *order, uint32_t number, uint64_t cycle) {
    for (WgEvent **link = &order->followers; *link != NULL;) {
        WgEvent *event = *link;
        Follower *follower = WG_PAYLOAD(Follower, event);
        follower->unlanded -= (int32_t)(follower->earlier_copies - number) > 0;
        if (follower->unlanded > 0) {
            link = &follower->next;
        } else {
            *link = follower->next;
            wg_agenda_schedule(sm, event, cycle);
        }
    }
}

static void land(WgSm *sm, const WgEvent *event) {
    const Copy *copy = WG_PAYLOAD(const Copy, event);
    WgResidentWarp *warp = &sm->warps[copy->group.slot];
    WG_FOR_BITS_IN(lane, copy->lanes) {
        uint8_t *target = sm->blocks[event->place].shared + (copy->targets[lane] & OFFSET_MASK);
        const uint32_t read = copy->targets[lane] >> READ_BYTES_SHIFT;
        if (read == WG_WIDEST_ACCESS) {
            memcpy(target, copy->sources[lane], WG_WIDEST_ACCESS);
            continue;
        }
        memset(target, 0, copy->bytes);
        if (read > 0) {
            memcpy(target, copy->sources[lane], read);
        }
    }
    const uint64_t bytes = (uint64_t)wg_count_lanes(copy->lanes) * copy->bytes;
    uint64_t *counts = wg_counters_of(warp)->counts;
    counts[WG_COUNTER_ASYNC_COPY_BYTES] += bytes;
    counts[WG_COUNTER_COPY_BYTE_CYCLES] +=
        sm->is_timed ? bytes * (event->cycle - copy->issued_at) : 0;
    warp->copies.unlanded--;
    release_followers(sm, &warp->copies, copy->number, event->cycle);
    wg_groups_finish(sm, copy->group, event->cycle);
}

/* Describes the copy's writes as `store`, and finds the bytes at both ends. */
static bool locate(WgSm *sm, WgResidentWarp *warp, const WgExecution *run, WgAccess *store,
                   Copy *copy) {
    const WgAccess *load = &run->access;
    const WgResidentBlock *block = &sm->blocks[warp->block];
    uint8_t *sources[WG_LANES] = {0}, *targets[WG_LANES];
    memcpy(store, load, offsetof(WgAccess, addresses));
    store->kind = WG_STORE;
    store->space = WG_SPACE_SHARED;
    store->lanes = run->lanes;
    for (uint32_t lane = 0; lane < WG_LANES; lane++) {
        store->addresses[lane] = load->data[WG_COPY_DESTINATION][lane];
    }
    if (wg_sm_faults(sm, warp, run->cycle, load, wg_locate_global(sm->global, load, sources)) ||
        wg_sm_faults(sm, warp, run->cycle, store,
                     wg_locate_shared(wg_grid_of(sm, warp), block, store, targets))) {
        return false;
    }
    for (uint32_t lane = 0; lane < WG_LANES; lane++) {
        copy->sources[lane] = sources[lane];
        copy->targets[lane] = load->data[WG_COPY_READ_BYTES][lane] << READ_BYTES_SHIFT |
                              (uint32_t)(targets[lane] - block->shared);
    }
    return true;
}

/* A copy that bypasses L1 has no stop at which to shift its bytes. So a request takes whole sectors
 * of one line to one line of shared memory, and a sector whose halves part is fetched twice. */
static void split_for_bypass(const WgAccess *load, const WgAccess *store, WgFootprint *requests) {
    uint64_t target_lines[WG_LANES], target_sectors[WG_LANES][WG_LINE_SECTORS];
    requests->line_count = requests->sector_count = 0;
    WG_FOR_BITS_IN(lane, load->lanes) {
        const uint64_t line = load->addresses[lane] / WG_LINE_BYTES;
        const uint64_t target = store->addresses[lane] / WG_SECTOR_BYTES;
        const uint32_t sector = load->addresses[lane] / WG_SECTOR_BYTES % WG_LINE_SECTORS;
        uint32_t i = 0;
        while (
            i < requests->line_count &&
            (requests->lines[i] != line || target_lines[i] != target / WG_LINE_SECTORS ||
             ((requests->sectors[i] >> sector & 1) != 0 && target_sectors[i][sector] != target))) {
            i++;
        }
        if (i == requests->line_count) {
            requests->lines[requests->line_count++] = line;
            requests->sectors[i] = 0;
            target_lines[i] = target / WG_LINE_SECTORS;
        }
        requests->sector_count += (requests->sectors[i] >> sector & 1) == 0;
        requests->sectors[i] |= (uint8_t)(1U << sector);
        target_sectors[i][sector] = target;
    }
}

/* A pass reads L1's banks and writes shared memory's, and one more takes the addresses. What comes
 * from L2 is written on its way in, which Nsight Compute does not count as a wavefront. */
static uint32_t count_passes(const WgMachine *machine, const WgAccess *load, const WgAccess *store,
                             const WgFootprint *footprint, uint64_t *counts) {
    if (load->bypasses_l1) {
        return 2;
    }
    const WgBankCost write =
        wg_bank_cost(store->addresses, store->lanes, store->bytes, machine->shared_banks);
    const WgLsuWork read = wg_global_work(machine, load, footprint);
    const uint32_t passes = WG_MAX(WG_MAX(read.passes, read.lookups), write.passes);
    counts[WG_COUNTER_SHARED_WAVEFRONTS] += passes;
    counts[WG_COUNTER_SHARED_CONFLICTS] += passes - (write.passes - write.conflicts);
    return passes + 1;
}

static void time_copy(WgSm *sm, WgResidentWarp *warp, const WgExecution *run, const WgAccess *store,
                      const WgFootprint *footprint, WgEvent *event) {
    const WgAccess *load = &run->access;
    WgCounters *counters = wg_counters_of(warp);
    const uint32_t passes = count_passes(sm->machine, load, store, footprint, counters->counts);
    wg_sm_await_l1(sm);
    const uint64_t cycle = wg_sm_use_lsu(sm, warp, run->instruction, passes, run->cycle);
    const uint16_t ticket = wg_agenda_ticket(sm, event);
    counters->counts[WG_COUNTER_LOAD_BYTES] += (uint64_t)wg_count_lanes(load->lanes) * load->bytes;
    if (load->lanes != 0 && (load->bypasses_l1 || wg_mailbox_writes(&sm->mailbox, load))) {
        /* L1 passes on one request a cycle, beside the data path. */
        const uint64_t first = WG_MAX(cycle, sm->lsu.bypass_free_at);
        sm->lsu.bypass_free_at = first + footprint->line_count;
        wg_l1_send(&sm->l1, footprint,
                   (WgRequest){.cycle = first, .ticket = ticket, .kind = WG_REQUEST_READ});
        return;
    }
    const WgLookup found = wg_l1_load(&sm->l1, footprint, cycle, ticket, counters);
    event->cycle = WG_MAX(cycle + sm->machine->l1_latency, found.expected_at);
    if (found.queued == NULL) {
        /* What hits is read out of L1, and only then written to shared memory. */
        wg_agenda_schedule(sm, event, event->cycle + sm->machine->shared_latency);
    }
}

/* It may not land before the SM's own earlier writes to its source have. */
static void send_untimed(WgSm *sm, WgResidentWarp *warp, const WgExecution *run, WgEvent *event) {
    WgMail *mail;
    if (run->access.lanes == 0 || !wg_mailbox_writes(&sm->mailbox, &run->access)) {
        wg_agenda_schedule(sm, event, run->cycle);
    } else if ((mail = wg_warp_post(sm, warp, WG_MAIL_FENCE, run->cycle)) != NULL) {
        mail->ticket = wg_agenda_ticket(sm, event);
    }
}

static void start_copy(WgSm *sm, WgResidentWarp *warp, const WgExecution *run) {
    const WgAccess *load = &run->access;
    WgEvent *event = wg_agenda_add(sm, warp->block, land);
    WgAccess store;
    if (event == NULL || !locate(sm, warp, run, &store, WG_PAYLOAD(Copy, event))) {
        return;
    }
    Copy *copy = WG_PAYLOAD(Copy, event);
    copy->issued_at = run->cycle;
    copy->lanes = run->lanes;
    copy->bytes = load->bytes;
    copy->number = warp->copies.issued++;
    copy->group = wg_groups_join(sm, warp->place.slot, WG_GROUPS_ASYNC);
    warp->copies.unlanded++;

    WgFootprint footprint;
    wg_coalesce(load->addresses, load->lanes, &footprint);
    wg_counters_of(warp)->counts[WG_COUNTER_LOAD_REQUESTS]++;
    wg_counters_of(warp)->counts[WG_COUNTER_LOAD_SECTORS] += footprint.sector_count;
    if (load->bypasses_l1) {
        split_for_bypass(load, &store, &footprint);
    }
    if (sm->is_timed) {
        time_copy(sm, warp, run, &store, &footprint, event);
    } else {
        send_untimed(sm, warp, run, event);
    }
}

/* Its address is uniform. */
static void arrive_after_copies(WgSm *sm, WgResidentWarp *warp, const WgExecution *run,
                                uint64_t cycle) {
    const WgAccess *access = &run->access;
    uint8_t *host[WG_LANES];
    const uint32_t bad_lanes =
        wg_locate_shared(wg_grid_of(sm, warp), &sm->blocks[warp->block], access, host);
    WgEvent *event = wg_sm_faults(sm, warp, run->cycle, access, bad_lanes)
                         ? NULL
                         : wg_agenda_add(sm, warp->block, follow);
    if (event == NULL) {
        return;
    }
    WgCopyOrder *order = &warp->copies;
    *WG_PAYLOAD(Follower, event) = (Follower){.mbarrier = host[wg_first_lane(access->lanes)],
                                              .signal = wg_joint_signal(access, access->lanes),
                                              .is_ampere = run->instruction->system.async == 0,
                                              .earlier_copies = order->issued,
                                              .unlanded = order->unlanded,
                                              .next = order->followers};
    event->cycle = cycle + sm->machine->l1_latency;
    if (order->unlanded > 0) {
        order->followers = event;
    } else {
        wg_agenda_schedule(sm, event, event->cycle);
    }
}

void wg_sm_copy(WgSm *sm, WgResidentWarp *warp, const WgExecution *run) {
    const WgInstruction *in = run->instruction;
    if (in->opcode == WG_OP_LDGSTS) {
        start_copy(sm, warp, run);
        return;
    }
    const uint64_t cycle = sm->is_timed ? wg_sm_use_lsu(sm, warp, in, 1, run->cycle) : run->cycle;
    if (in->opcode == WG_OP_ARRIVES) {
        arrive_after_copies(sm, warp, run, cycle);
    } else {
        wg_groups_commit(sm, warp->place.slot, WG_GROUPS_ASYNC, in->control.write_scoreboard);
    }
}
