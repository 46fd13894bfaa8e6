#include "sim/chip/sm_l1.h"

#include "sim/chip/locate.h"
#include "sim/chip/sm_memory.h"
#include "sim/memory/atomic_packets.h"

/* Where local memory lies, as far as the caches can tell. */
#define LOCAL_LINES (UINT64_C(1) << 37)

static uint32_t subcore_of(const WgMemoryJob *job) {
    return wg_slot_of(job->sm, job->warp) % WG_SUBCORES;
}

/* Counts an access that is about to enter L1, and has it wait for room. */
WG_INLINE void approach_l1(const WgMemoryJob *job, WgLsuWork work) {
    wg_counters_of(job->warp)->counts[WG_COUNTER_GLOBAL_WAVEFRONTS] +=
        WG_MAX(work.passes, work.lookups);
    wg_sm_await_l1(job->sm);
}

WG_INLINE uint64_t pass_through_l1(const WgMemoryJob *job, WgLsuWork work) {
    work.sent = job->instruction->registers_sent;
    work.is_paced = true;
    return wg_pass_through_lsu(job->sm, job->warp, job->instruction, work, job->now);
}

/* Only what hits is gathered from several lookups into one pass. */
static uint32_t ungathered_passes(WgLsuWork work) {
    return WG_MAX(work.passes, work.lookups);
}

/* A store's conflicts take three cycles each, for which only its sub-core's global loads wait. */
static uint64_t write_through_l1(const WgMemoryJob *job, WgLsuWork work) {
    approach_l1(job, work);
    work.passes = ungathered_passes(work);
    WgLsuQueue *queue = &job->sm->lsu.queues[subcore_of(job)];
    const uint64_t last_pass = pass_through_l1(job, work);
    if (wg_is_answered(job->instruction)) {
        return WG_MAX(last_pass, queue->stored_at + work.passes);
    }
    queue->stored_at = last_pass + 2 * (uint64_t)work.conflicts;
    return last_pass;
}

/* When a load is through with L1's tags. */
WG_INLINE uint64_t look_up(const WgMemoryJob *job, WgLsuWork work) {
    approach_l1(job, work);
    WgLsu *lsu = &job->sm->lsu;
    const uint64_t turn = wg_lsu_lookup_at(lsu, subcore_of(job), work.lookups, job->now);
    return WG_MAX(turn, lsu->queues[subcore_of(job)].stored_at + 1);
}

static void hold_result(const WgMemoryJob *job, WgStall reason, uint64_t until) {
    wg_scoreboard_hold(&job->warp->boards, job->instruction->control.write_scoreboard, reason,
                       until);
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

/* Returns the cycle of the last pass. */
static uint64_t return_to(WgSm *sm, WgResidentWarp *warp, WgAnswer answer, uint64_t now) {
    const uint64_t start = WG_MAX(answer.first, warp->boards.returned_at + 1);
    const uint64_t last_pass = wg_returns_book(&sm->lsu.returns, now, start, answer.passes);
    return WG_MAX(last_pass, answer.last);
}

void wg_sm_receive(WgSm *sm, WgAnswer answer, uint64_t now) {
    if (answer.passes > 0) {
        WgResidentWarp *warp = &sm->warps[wg_ticket_slot(answer.ticket)];
        answer.last = warp->boards.returned_at = return_to(sm, warp, answer, now);
    }
    wg_warp_answer(sm, answer.ticket, answer.last);
}

/* Each lookup with a late line leaves its share of the passes for later. */
static void load_through_l1(const WgMemoryJob *job, const WgFootprint *footprint, WgLsuWork work,
                            WgCounters *counters) {
    WgSm *sm = job->sm;
    const WgLookup found =
        wg_l1_load(&sm->l1, footprint, look_up(job, work), wg_job_ticket(job), counters);
    if (found.late_lines == 0) {
        const uint64_t last_pass = pass_through_l1(job, work);
        const uint64_t past_stores = sm->lsu.queues[subcore_of(job)].stored_at + work.passes;
        hold_result(job, WG_STALL_LONG_SCOREBOARD,
                    WG_MAX(last_pass, past_stores) + sm->machine->l1_latency + wg_lsu_gaps(work));
        return;
    }
    const uint32_t passes = ungathered_passes(work);
    const uint8_t late = (uint8_t)wg_divide_up(
        (uint64_t)passes * WG_MIN(found.late_lines, work.lookups), work.lookups);
    work.passes = passes - late;
    uint64_t ready = pass_through_l1(job, work) + sm->machine->l1_latency;
    ready = WG_MAX(ready, found.expected_at);
    if (found.queued != NULL) {
        found.queued->passes = late;
        wg_await_result(job);
    } else {
        const WgAnswer answer = {.first = found.expected_at, .last = ready, .passes = late};
        ready = return_to(sm, job->warp, answer, job->now);
    }
    hold_result(job, WG_STALL_LONG_SCOREBOARD, ready);
}

static void store_through_l1(const WgMemoryJob *job, const WgFootprint *footprint, uint64_t cycle,
                             const WgWriteForm *forms, bool is_kept) {
    WgSm *sm = job->sm;
    const bool is_narrow = job->instruction->system.bytes < 4;
    if (is_kept) {
        wg_l1_keep(&sm->l1, footprint, is_narrow ? forms : NULL);
    }
    const uint32_t subcore = subcore_of(job);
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
    const WgMemoryJob job = {sm, warp, run->instruction, NULL, run->cycle};
    const uint32_t bytes = wg_count_lanes(run->lanes) * run->instruction->system.bytes;
    WgCounters *counters = wg_counters_of(warp);
    sm->l1.account = &warp->tenant->account;
    counters->counts[kind == WG_LOAD ? WG_COUNTER_LOAD_BYTES : WG_COUNTER_STORE_BYTES] += bytes;
    const WgLsuWork work = work_for(sm->machine, footprint, bytes, bank_passes);
    if (kind == WG_LOAD) {
        load_through_l1(&job, footprint, work, counters);
    } else {
        store_through_l1(&job, footprint, write_through_l1(&job, work), NULL, true);
    }
}

static void send_atomic(const WgMemoryJob *job, uint64_t cycle) {
    const WgInstruction *in = job->instruction;
    const WgAtomicKind kind = {.bytes = job->access->bytes,
                               .is_float = in->system.element != WG_ELEMENT_INTEGER,
                               .is_double = in->system.element == WG_ELEMENT_F64,
                               .compares = in->modifiers.function == WG_FUNCTION_COMPARE_SWAP,
                               .is_answered =
                                   in->opcode == WG_OP_ATOM || in->opcode == WG_OP_ATOMG};
    WgAtomicPackets packets;
    wg_pack_atomic(job->access->addresses, job->access->lanes, kind, &packets);
    const WgRequest request = {
        .cycle = cycle, .ticket = wg_ticket_for_result(job), .kind = WG_REQUEST_ATOMIC};
    wg_l1_send_writes(&job->sm->l1, &packets.footprint, request, packets.forms);
    if (wg_has_result(job)) {
        wg_await_result(job);
    }
}

static void read_past_l1(const WgMemoryJob *job, const WgFootprint *footprint, WgLsuWork work) {
    const WgRequest request = {.cycle = look_up(job, work),
                               .ticket = wg_job_ticket(job),
                               .kind = WG_REQUEST_READ,
                               .passes = (uint8_t)ungathered_passes(work),
                               .is_volatile =
                                   (job->instruction->modifiers.flags & WG_FLAG_SYSTEM_SCOPE) != 0};
    pass_through_l1(job, (WgLsuWork){.lookups = work.lookups});
    wg_l1_send(&job->sm->l1, footprint, request);
    wg_await_result(job);
}

void wg_time_global(const WgMemoryJob *job, const WgFootprint *footprint, bool is_mailed) {
    const WgAccess *access = job->access;
    const WgLsuWork work = wg_global_work(job->sm->machine, access, footprint);
    if (access->kind == WG_ATOMIC) {
        send_atomic(job, write_through_l1(job, work));
        return;
    }
    WgCounters *counters = wg_counters_of(job->warp);
    counters->counts[access->kind == WG_LOAD ? WG_COUNTER_LOAD_BYTES : WG_COUNTER_STORE_BYTES] +=
        (uint64_t)wg_count_lanes(access->lanes) * access->bytes;
    if (access->kind == WG_STORE) {
        WgWriteForm forms[WG_LANES] = {0};
        wg_find_partial(access->addresses, access->lanes, access->bytes, footprint, forms);
        store_through_l1(job, footprint, write_through_l1(job, work), forms, !access->bypasses_l1);
    } else if (access->bypasses_l1 || is_mailed) {
        read_past_l1(job, footprint, work);
    } else {
        load_through_l1(job, footprint, work, counters);
    }
}

void wg_time_local(const WgMemoryJob *job) {
    WgSm *sm = job->sm;
    const WgAccess *access = job->access;
    const uint64_t width = WG_MAX(access->bytes, 4),
                   first = LOCAL_LINES + wg_local_offset(sm, job->warp);
    uint64_t addresses[WG_LANES];
    for (uint32_t lane = 0; lane < WG_LANES; lane++) {
        addresses[lane] = first + wg_interleave_local(access, lane);
    }
    WgFootprint footprint;
    wg_coalesce(addresses, access->lanes, &footprint);
    const uint32_t lookups =
        (uint32_t)wg_divide_up(footprint.line_count, sm->machine->l1_lines_per_cycle);
    const WgLsuWork work = {.passes = WG_MAX((uint32_t)width / 4, lookups), .lookups = lookups};
    if (access->kind == WG_STORE) {
        WgWriteForm forms[WG_LANES] = {0};
        wg_find_partial(addresses, access->lanes, access->bytes, &footprint, forms);
        store_through_l1(job, &footprint, write_through_l1(job, work), forms, true);
    } else {
        load_through_l1(job, &footprint, work, &(WgCounters){0});
    }
}

void wg_sm_texture(WgSm *sm, WgResidentWarp *warp, WgAccess *access, uint64_t now) {
    const WgMemoryJob job = {sm, warp, access->instruction, access, now};
    wg_counters_of(warp)->counts[WG_COUNTER_TEXTURE_REQUESTS]++;
    if (!sm->is_timed) {
        return;
    }
    const WgLsuWork work = {.passes = sm->machine->texture_interval};
    WgFootprint footprint;
    wg_coalesce(access->addresses, access->lanes, &footprint);
    approach_l1(&job, work);
    const uint64_t cycle = pass_through_l1(&job, work) + sm->machine->texture_latency;
    const WgLookup found =
        wg_l1_load(&sm->l1, &footprint, cycle, wg_job_ticket(&job), &(WgCounters){0});
    if (found.queued != NULL) {
        wg_await_result(&job);
    }
    hold_result(&job, WG_STALL_LONG_SCOREBOARD,
                WG_MAX(cycle + sm->machine->l1_latency, found.expected_at));
}
