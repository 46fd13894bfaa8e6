/* What an SM does with a memory instruction.
 *
 * Shared memory and global loads take effect at issue. Global writes and remote accesses go by
 * mail, and so does a load of bytes that the mailbox is about to write, which keeps each thread's
 * accesses in order. Values never depend on the caches, which only decide when a warp may go on. */
#ifndef WG_CHIP_SM_MEMORY_H
#define WG_CHIP_SM_MEMORY_H

#include "sim/chip/warp_pool.h"
#include "sim/memory/banks.h"

void wg_sm_access(WgSm *sm, WgResidentWarp *warp, const WgInstruction *instruction,
                  WgAccess *access, uint64_t now);
void wg_sm_fence(WgSm *sm, WgResidentWarp *warp, const WgInstruction *instruction, uint64_t now);

/* Sends an instruction through the load/store unit, and returns the cycle of its last pass. */
uint64_t wg_sm_use_lsu(WgSm *sm, WgResidentWarp *warp, const WgInstruction *instruction,
                       uint32_t passes, uint64_t now);

/* The same as wg_sm_use_lsu, inline. */
WG_WIDE_INLINE uint64_t wg_pass_through_lsu(WgSm *sm, WgResidentWarp *warp,
                                            const WgInstruction *instruction, WgLsuWork work,
                                            uint64_t now) {
    const uint32_t subcore = wg_slot_of(sm, warp) % WG_SUBCORES;
    const WgLsuTimes times = wg_lsu_enqueue(&sm->lsu, subcore, work, now);
    const uint64_t read_latency =
        sm->machine->lsu_read_latency +
        (uint64_t)WG_MAX(instruction->registers_sent, 1) * sm->machine->lsu_subcore_interval;
    const uint64_t room_at = wg_lsu_room_at(&sm->lsu, subcore);
    if (room_at > now + 1) {
        wg_hold(&sm->readiness, wg_seat(subcore, WG_PIPE_MEMORY), now, room_at);
        wg_hold(&sm->readiness, wg_seat(subcore, WG_PIPE_GLOBAL), now, room_at);
        wg_schedulers_let_go(&sm->schedulers, subcore);
    }
    wg_scoreboard_hold(&warp->boards, instruction->control.read_scoreboard,
                       instruction->pipe == WG_PIPE_GLOBAL ? WG_STALL_LONG_SCOREBOARD
                                                           : WG_STALL_SHORT_SCOREBOARD,
                       times.left + read_latency);
    wg_scoreboard_hold(&warp->boards, WG_NO_SCOREBOARD, WG_STALL_DRAIN,
                       times.last_pass + read_latency);
    return times.last_pass;
}

WG_INLINE bool wg_is_answered(const WgInstruction *instruction) {
    return instruction->destination.kind == WG_REGISTER;
}

WG_INLINE bool wg_is_atomic(const WgInstruction *instruction) {
    return instruction->opcode >= WG_OP_ATOM && instruction->opcode <= WG_OP_ATOMS;
}

/* Times an access to the block's own shared memory. */
WG_WIDE_INLINE void wg_sm_book_shared(WgSm *sm, WgResidentWarp *warp,
                                      const WgInstruction *instruction, WgBankCost cost,
                                      uint64_t now) {
    wg_counters_of(warp)->counts[WG_COUNTER_SHARED_WAVEFRONTS] += cost.passes;
    wg_counters_of(warp)->counts[WG_COUNTER_SHARED_CONFLICTS] += cost.conflicts;
    const WgLsuWork work = {cost.passes, 0, cost.conflicts + cost.repeats,
                            instruction->registers_sent,
                            wg_is_answered(instruction) || wg_is_atomic(instruction)};
    wg_scoreboard_hold(&warp->boards, instruction->control.write_scoreboard,
                       WG_STALL_SHORT_SCOREBOARD,
                       wg_pass_through_lsu(sm, warp, instruction, work, now) + wg_lsu_gaps(work) +
                           sm->machine->shared_latency);
}

WG_INLINE void wg_count_global(uint64_t *counts, WgAccessKind kind, const WgFootprint *footprint) {
    if (kind == WG_ATOMIC) {
        counts[WG_COUNTER_ATOMIC_REQUESTS]++;
        return;
    }
    counts[kind == WG_LOAD ? WG_COUNTER_LOAD_REQUESTS : WG_COUNTER_STORE_REQUESTS]++;
    counts[kind == WG_LOAD ? WG_COUNTER_LOAD_SECTORS : WG_COUNTER_STORE_SECTORS] +=
        footprint->sector_count;
}

/* A shared load that no lane runs. The compiler pads with these, and each takes a pass. */
WG_WIDE_INLINE void wg_sm_pad(WgSm *sm, WgResidentWarp *warp, const WgInstruction *instruction,
                              uint64_t now) {
    const bool is_shared = instruction->pipe == WG_PIPE_MEMORY;
    wg_counters_of(warp)->counts[WG_COUNTER_SHARED_WAVEFRONTS] += is_shared;
    wg_scoreboard_hold(&warp->boards, instruction->control.write_scoreboard,
                       is_shared ? WG_STALL_SHORT_SCOREBOARD : WG_STALL_LONG_SCOREBOARD,
                       wg_pass_through_lsu(sm, warp, instruction, (WgLsuWork){.passes = 1}, now) +
                           (is_shared ? sm->machine->shared_latency : sm->machine->l1_latency));
}

/* Mails an access to the shared memory of the blocks that its addresses name. */
void wg_sm_access_remote(WgSm *sm, WgResidentWarp *warp, WgAccess *access, uint64_t now);

/* Whether there are bad lanes. If so, the warp's latest instruction has faulted. */
bool wg_sm_faults(WgSm *sm, const WgResidentWarp *warp, uint64_t now, const WgAccess *access,
                  uint32_t bad_lanes);

/* Holds the warp until the chip has run the driver's function that it calls. */
void wg_sm_call_service(WgSm *sm, WgResidentWarp *warp, const WgExecution *run);

#endif
