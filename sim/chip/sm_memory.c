#include "sim/chip/sm_memory.h"

#include "sim/chip/diagnosis.h"
#include "sim/chip/locate.h"
#include "sim/chip/shared_atomic.h"
#include "sim/chip/warp_pool.h"
#include "sim/isa/opcodes.h"
#include "sim/memory/atomic_packets.h"

#include <string.h>

/* Where local memory lies, as far as the caches can tell. */
#define LOCAL_LINES (UINT64_C(1) << 37)

/* One memory instruction on its way through an SM. */
typedef struct {
    WgSm *sm;
    WgResidentWarp *warp;
    const WgInstruction *instruction;
    WgAccess *access;
    uint64_t now;
} Job;

uint64_t wg_sm_use_lsu(WgSm *sm, WgResidentWarp *warp, const WgInstruction *instruction,
                       uint32_t passes, uint64_t now) {
    return wg_pass_through_lsu(sm, warp, instruction, (WgLsuWork){.passes = passes}, now);
}

static uint64_t use_lsu(const Job *job, uint32_t passes) {
    return wg_sm_use_lsu(job->sm, job->warp, job->instruction, passes, job->now);
}

static uint64_t pass_through_l1(const Job *job, WgLsuWork work) {
    wg_counters_of(job->warp)->counts[WG_COUNTER_GLOBAL_WAVEFRONTS] +=
        WG_MAX(work.passes, work.lookups);
    wg_sm_await_l1(job->sm);
    work.sent = job->instruction->registers_sent;
    work.is_paced = true;
    return wg_pass_through_lsu(job->sm, job->warp, job->instruction, work, job->now);
}

/* Only what hits is gathered from several lookups into one pass. A store's conflicts take three
 * cycles each, for which only its sub-core's global loads wait. */
static uint64_t look_up(const Job *job, WgLsuWork work, const WgFootprint *footprint,
                        bool may_hit) {
    if (work.lookups > work.passes && !(may_hit && wg_l1_holds(&job->sm->l1, footprint))) {
        work.passes = work.lookups;
    }
    WgLsuQueue *queue = &job->sm->lsu.queues[wg_slot_of(job->sm, job->warp) % WG_SUBCORES];
    const uint64_t last_pass = pass_through_l1(job, work);
    if (wg_is_answered(job->instruction)) {
        return WG_MAX(last_pass, queue->stored_at + work.passes);
    }
    queue->stored_at = last_pass + 2 * (uint64_t)work.conflicts;
    return last_pass;
}

static void hold_result(const Job *job, WgStall reason, uint64_t until) {
    wg_scoreboard_hold(&job->warp->boards, job->instruction->control.write_scoreboard, reason,
                       until);
}

static void await_result(const Job *job) {
    wg_scoreboard_await(&job->warp->boards, job->instruction->control.write_scoreboard,
                        WG_STALL_LONG_SCOREBOARD);
}

static bool has_result(const Job *job) {
    return job->access->kind == WG_LOAD || job->access->result != NULL ||
           job->access->succeeded != NULL;
}

static uint16_t ticket_for_result(const Job *job) {
    return has_result(job) ? wg_ticket(wg_slot_of(job->sm, job->warp),
                                       job->instruction->control.write_scoreboard)
                           : WG_NO_TICKET;
}

static void await_delivery(const Job *job, WgMail *mail) {
    mail->ticket = ticket_for_result(job);
    if (has_result(job)) {
        await_result(job);
    }
}

bool wg_sm_faults(WgSm *sm, const WgResidentWarp *warp, uint64_t now, const WgAccess *access,
                  uint32_t bad_lanes) {
    if (bad_lanes != 0) {
        wg_sm_fail_access(sm, warp, warp->issued_pc, now, access, wg_first_lane(bad_lanes));
    }
    return bad_lanes != 0;
}

static bool faulted(const Job *job, uint32_t bad_lanes) {
    return wg_sm_faults(job->sm, job->warp, job->now, job->access, bad_lanes);
}

static void access_shared(const Job *job) {
    WgSm *sm = job->sm;
    const WgAccess *access = job->access;
    uint8_t *host[WG_LANES];
    if (faulted(job, wg_locate_shared(wg_grid_of(sm, job->warp), &sm->blocks[job->warp->block],
                                      access, host))) {
        return;
    }
    wg_counters_of(job->warp)->counts[WG_COUNTER_SHARED_REQUESTS]++;
    const uint32_t banks = sm->machine->shared_banks;
    WgBankCost cost = {0};
    if (access->kind == WG_ATOMIC && wg_shared_atomic_takes_turns(job->instruction)) {
        cost = wg_shared_atomic_perform(job->access, host, banks);
    } else {
        wg_access_perform(access, host);
        if (sm->is_timed) {
            cost = wg_bank_cost(access->addresses, access->lanes, access->bytes, banks);
        }
    }
    if (sm->is_timed) {
        wg_sm_book_shared(sm, job->warp, job->instruction, cost, job->now);
    }
}

static void access_remote(const Job *job) {
    const uint64_t leaves = job->sm->is_timed ? use_lsu(job, 1) : job->now;
    WgMail *mail = wg_warp_post(job->sm, job->warp, WG_MAIL_REMOTE, leaves);
    if (mail != NULL) {
        memcpy(&mail->access, job->access, wg_access_size(job->access));
        await_delivery(job, mail);
    }
}

void wg_sm_access_remote(WgSm *sm, WgResidentWarp *warp, WgAccess *access, uint64_t now) {
    access_remote(&(Job){sm, warp, access->instruction, access, now});
}

/* Two parities of a line's bits, read from which pairs of lines an H100 looks up together. Beyond
 * the 15 bits that were tried, the pattern is taken to repeat. */
static uint32_t tag_bank(const WgMachine *machine, uint64_t line) {
    const uint32_t bits = (uint32_t)(line ^ line >> 15);
    const uint32_t low = (uint32_t)__builtin_parity(bits & 0x7ab5);
    const uint32_t high = (uint32_t)__builtin_parity(bits & 0x55da);
    return ((bits & ~3U) | high << 1 | low) % machine->l1_lines_per_cycle;
}

/* Each of L1's few tag banks looks up a line a cycle, and its data sits in the same banks as shared
 * memory. */
static WgLsuWork work_for(const WgMachine *machine, const WgFootprint *footprint, uint32_t bytes,
                          uint32_t bank_passes) {
    uint8_t lines_of_bank[WG_LANES] = {0};
    uint32_t lookups = 1;
    for (uint32_t i = 0; footprint->line_count > 1 && i < footprint->line_count; i++) {
        const uint32_t turn = ++lines_of_bank[tag_bank(machine, footprint->lines[i])];
        lookups = WG_MAX(lookups, turn);
    }
    /* Unlike shared memory, it takes a wide access in as many parts whatever the lanes share. */
    const uint32_t parts = (uint32_t)wg_divide_up(bytes, WG_LINE_BYTES);
    const uint32_t passes = WG_MAX(parts, bank_passes);
    return (WgLsuWork){.passes = passes, .lookups = lookups, .conflicts = passes - parts};
}

WgLsuWork wg_global_work(const WgMachine *machine, const WgAccess *access,
                         const WgFootprint *footprint) {
    if (wg_takes_one_pass(footprint, access->bytes)) {
        return (WgLsuWork){.passes = 1, .lookups = 1};
    }
    const WgBankCost cost =
        wg_bank_cost(access->addresses, access->lanes, access->bytes, machine->shared_banks);
    return work_for(machine, footprint, wg_count_lanes(access->lanes) * access->bytes, cost.passes);
}

static void load_through_l1(const Job *job, const WgFootprint *footprint, uint64_t cycle,
                            uint32_t gaps, WgCounters *counters) {
    const uint16_t ticket =
        wg_ticket(wg_slot_of(job->sm, job->warp), job->instruction->control.write_scoreboard);
    uint64_t ready;
    if (wg_l1_load(&job->sm->l1, footprint, cycle, ticket, &ready, counters)) {
        await_result(job);
    }
    hold_result(job, WG_STALL_LONG_SCOREBOARD, ready + gaps);
}

static void store_through_l1(const Job *job, const WgFootprint *footprint, uint64_t cycle,
                             const WgWriteForm *forms, bool is_kept) {
    WgSm *sm = job->sm;
    const bool is_narrow = job->instruction->system.bytes < 4;
    if (is_kept) {
        wg_l1_keep(&sm->l1, footprint, is_narrow ? forms : NULL);
    }
    const uint32_t subcore = wg_slot_of(sm, job->warp) % WG_SUBCORES;
    const WgWriter writer = {.subcore = subcore,
                             .rivals = wg_lsu_rivals(&sm->lsu, subcore, job->now),
                             .cycles =
                                 (footprint->line_count - 1) * sm->machine->lsu_subcore_interval,
                             .is_narrow = is_narrow};
    const uint64_t room_at = wg_l1_store(&sm->l1, writer, footprint, cycle, forms);
    sm->lsu.path_free_at = WG_MAX(sm->lsu.path_free_at, room_at);
}

void wg_sm_book_plain(WgSm *sm, WgResidentWarp *warp, const WgExecution *run, WgAccessKind kind,
                      const WgFootprint *footprint, uint32_t bank_passes) {
    const Job job = {sm, warp, run->instruction, NULL, run->cycle};
    const uint32_t bytes = wg_count_lanes(run->lanes) * run->instruction->system.bytes;
    WgCounters *counters = wg_counters_of(warp);
    sm->l1.account = &warp->tenant->account;
    counters->counts[kind == WG_LOAD ? WG_COUNTER_LOAD_BYTES : WG_COUNTER_STORE_BYTES] += bytes;
    const WgLsuWork work = work_for(sm->machine, footprint, bytes, bank_passes);
    const uint64_t cycle = look_up(&job, work, footprint, kind == WG_LOAD);
    if (kind == WG_LOAD) {
        load_through_l1(&job, footprint, cycle, wg_lsu_gaps(work), counters);
    } else {
        store_through_l1(&job, footprint, cycle, NULL, true);
    }
}

static void send_atomic(const Job *job, WgRequest request) {
    const WgInstruction *in = job->instruction;
    const WgAtomicKind kind = {.bytes = job->access->bytes,
                               .is_float = in->system.element != WG_ELEMENT_INTEGER,
                               .is_double = in->system.element == WG_ELEMENT_F64,
                               .compares = in->modifiers.function == WG_FUNCTION_COMPARE_SWAP,
                               .is_answered =
                                   in->opcode == WG_OP_ATOM || in->opcode == WG_OP_ATOMG};
    WgAtomicPackets packets;
    wg_pack_atomic(job->access->addresses, job->access->lanes, kind, &packets);
    request.kind = WG_REQUEST_ATOMIC;
    wg_l1_send_writes(&job->sm->l1, &packets.footprint, request, packets.forms);
}

static void time_global(const Job *job, const WgFootprint *footprint, bool is_mailed) {
    WgSm *sm = job->sm;
    const WgAccess *access = job->access;
    const bool is_cached = access->kind == WG_LOAD && !access->bypasses_l1 && !is_mailed;
    const WgLsuWork work = wg_global_work(sm->machine, access, footprint);
    const uint64_t cycle = look_up(job, work, footprint, is_cached);
    if (access->kind != WG_ATOMIC) {
        wg_counters_of(job->warp)
            ->counts[access->kind == WG_LOAD ? WG_COUNTER_LOAD_BYTES : WG_COUNTER_STORE_BYTES] +=
            (uint64_t)wg_count_lanes(access->lanes) * access->bytes;
    }
    if (is_cached) {
        load_through_l1(job, footprint, cycle, wg_lsu_gaps(work), wg_counters_of(job->warp));
        return;
    }
    WgRequest request = {.cycle = cycle,
                         .ticket = ticket_for_result(job),
                         .kind = WG_REQUEST_READ,
                         .is_volatile =
                             (job->instruction->modifiers.flags & WG_FLAG_SYSTEM_SCOPE) != 0};
    if (access->kind == WG_STORE) {
        WgWriteForm forms[WG_LANES] = {0};
        wg_find_partial(access->addresses, access->lanes, access->bytes, footprint, forms);
        store_through_l1(job, footprint, cycle, forms, !access->bypasses_l1);
        return;
    }
    if (access->kind == WG_ATOMIC) {
        send_atomic(job, request);
    } else {
        wg_l1_send(&sm->l1, footprint, request);
    }
    if (has_result(job)) {
        await_result(job);
    }
}

static void access_global(const Job *job) {
    WgSm *sm = job->sm;
    const WgAccess *access = job->access;
    uint8_t *host[WG_LANES];
    if (faulted(job, wg_locate_global(sm->global, access, host))) {
        return;
    }
    WgFootprint footprint;
    wg_coalesce(access->addresses, access->lanes, &footprint);
    for (uint32_t i = 0; sm->is_timed && access->kind != WG_ATOMIC && i < footprint.line_count;
         i++) {
        wg_cache_prefetch(&sm->l1.tags, footprint.lines[i]);
    }
    WgMail *mail = NULL;
    if ((access->kind != WG_LOAD || !wg_mailbox_load(&sm->mailbox, access, host)) &&
        (mail = wg_warp_post(sm, job->warp, WG_MAIL_GLOBAL, job->now)) != NULL) {
        wg_mailbox_enclose(&sm->mailbox, mail, access, host);
    }
    wg_count_global(wg_counters_of(job->warp)->counts, access->kind, &footprint);
    if (sm->is_timed) {
        time_global(job, &footprint, mail != NULL);
    } else if (mail != NULL) {
        await_delivery(job, mail);
    }
}

/* A read through L1 that is not a global load, and so stays out of their counters. */
static void read_through_l1(const Job *job, const WgFootprint *footprint, uint64_t cycle,
                            uint32_t delay) {
    WgCounters uncounted = {0};
    load_through_l1(job, footprint, cycle + delay, 0, &uncounted);
}

static void access_local(const Job *job) {
    WgSm *sm = job->sm;
    const WgAccess *access = job->access;
    uint8_t *host[WG_LANES];
    if (access->kind == WG_ATOMIC) {
        wg_sm_fail(
            sm, job->warp, job->warp->issued_pc, job->now, WG_CAUSE_ADDRESS_SPACE,
            "there are no atomics on local memory; put the variable in shared or global memory");
        return;
    }
    if (faulted(job, wg_locate_local(sm, job->warp, access, host))) {
        return;
    }
    wg_access_perform(access, host);
    wg_counters_of(job->warp)->counts[WG_COUNTER_LOCAL_REQUESTS]++;
    if (!sm->is_timed) {
        return;
    }
    const uint64_t width = WG_MAX(access->bytes, 4),
                   first = LOCAL_LINES + wg_local_offset(sm, job->warp);
    uint64_t addresses[WG_LANES];
    for (uint32_t lane = 0; lane < WG_LANES; lane++) {
        addresses[lane] = first + wg_interleave_local(access, lane);
    }
    WgFootprint footprint;
    wg_coalesce(addresses, access->lanes, &footprint);
    const uint32_t passes = (uint32_t)WG_MAX(
        width / 4, wg_divide_up(footprint.line_count, sm->machine->l1_lines_per_cycle));
    const uint64_t cycle = pass_through_l1(job, (WgLsuWork){.passes = passes});
    if (access->kind == WG_STORE) {
        WgWriteForm forms[WG_LANES] = {0};
        wg_find_partial(addresses, access->lanes, access->bytes, &footprint, forms);
        store_through_l1(job, &footprint, cycle, forms, true);
    } else {
        read_through_l1(job, &footprint, cycle, 0);
    }
}

void wg_sm_texture(WgSm *sm, WgResidentWarp *warp, WgAccess *access, uint64_t now) {
    const Job job = {sm, warp, access->instruction, access, now};
    wg_counters_of(warp)->counts[WG_COUNTER_TEXTURE_REQUESTS]++;
    if (sm->is_timed) {
        WgFootprint footprint;
        wg_coalesce(access->addresses, access->lanes, &footprint);
        read_through_l1(&job, &footprint,
                        pass_through_l1(&job, (WgLsuWork){.passes = sm->machine->texture_interval}),
                        sm->machine->texture_latency);
    }
}

static void access_part(const Job *job, uint32_t lanes, WgSpace space, void (*route)(const Job *)) {
    if (lanes != 0) {
        job->access->lanes = lanes;
        job->access->space = space;
        route(job);
    }
}

/* The lanes of one generic access may lie in global, local, own shared and remote shared memory. */
static void access_generic(const Job *job) {
    const uint32_t lanes = job->access->lanes, rank = job->warp->place.cluster_rank;
    uint32_t shared = 0, own = 0, local = 0;
    WG_FOR_BITS_IN(lane, lanes) {
        const uint64_t address = job->access->addresses[lane];
        shared |= (uint32_t)(address >> 32 == WG_SHARED_WINDOW) << lane;
        local |= (uint32_t)(address >> 32 == WG_LOCAL_WINDOW) << lane;
        own |= (uint32_t)((uint32_t)address >> WG_SHARED_RANK_SHIFT == rank) << lane;
    }
    access_part(job, local, WG_SPACE_LOCAL, access_local);
    access_part(job, lanes & ~shared & ~local, WG_SPACE_GLOBAL, access_global);
    access_part(job, shared & own, WG_SPACE_SHARED, access_shared);
    access_part(job, shared & ~own, WG_SPACE_SHARED, access_remote);
}

void wg_sm_access(WgSm *sm, WgResidentWarp *warp, const WgInstruction *instruction,
                  WgAccess *access, uint64_t now) {
    const Job job = {sm, warp, instruction, access, now};
    if (access->space == WG_SPACE_GLOBAL) {
        access_global(&job);
    } else if (access->space == WG_SPACE_SHARED) {
        access_shared(&job);
    } else if (access->space == WG_SPACE_LOCAL) {
        access_local(&job);
    } else {
        access_generic(&job);
    }
}

/* Mail is delivered in order, so a fence only has to hold the warp until the epoch is over: a load
 * after it then cannot overtake an atomic before it. */
static void device_fence(WgSm *sm, WgResidentWarp *warp, WgRequestKind kind, uint64_t cycle) {
    const uint16_t ticket = wg_ticket(warp->place.slot, WG_FENCE_SCOREBOARD);
    WgMail *mail = NULL;
    if (sm->is_timed) {
        wg_l1_send(&sm->l1, &(WgFootprint){.line_count = 1},
                   (WgRequest){.cycle = cycle, .kind = (uint8_t)kind, .ticket = ticket});
    } else if ((mail = wg_warp_post(sm, warp, WG_MAIL_FENCE, cycle)) != NULL) {
        mail->ticket = ticket;
    }
    wg_scoreboard_await(&warp->boards, WG_FENCE_SCOREBOARD, WG_STALL_MEMBAR);
}

void wg_sm_call_service(WgSm *sm, WgResidentWarp *warp, const WgExecution *run) {
    WgMail *mail = wg_warp_post(sm, warp, WG_MAIL_SERVICE, run->cycle);
    if (mail != NULL) {
        mail->access.lanes = run->lanes;
        mail->ticket = wg_ticket(warp->place.slot, WG_FENCE_SCOREBOARD);
        wg_scoreboard_await(&warp->boards, WG_FENCE_SCOREBOARD, WG_STALL_LONG_SCOREBOARD);
    }
}

void wg_sm_fence(WgSm *sm, WgResidentWarp *warp, const WgInstruction *instruction, uint64_t now) {
    const uint32_t passes = sm->machine->lsu_fence_interval;
    const uint64_t cycle = wg_sm_use_lsu(sm, warp, instruction, passes, now) + 1 - passes;
    if ((instruction->modifiers.flags & WG_FLAG_DEVICE_SCOPE) != 0) {
        const bool is_system = (instruction->modifiers.flags & WG_FLAG_SYSTEM_SCOPE) != 0;
        device_fence(sm, warp, is_system ? WG_REQUEST_SYSTEM_FENCE : WG_REQUEST_FENCE, cycle);
    } else {
        wg_scoreboard_hold(&warp->boards, WG_FENCE_SCOREBOARD, WG_STALL_MEMBAR,
                           cycle + sm->machine->lsu_block_fence);
    }
}
