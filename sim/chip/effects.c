#include "sim/chip/effects.h"

#include "sim/chip/async_copy.h"
#include "sim/chip/dependent_launch.h"
#include "sim/chip/sm_l1.h"
#include "sim/chip/sm_matrix.h"
#include "sim/chip/sm_memory.h"
#include "sim/chip/syncs.h"
#include "sim/chip/warp_pool.h"
#include "sim/memory/constant_cache.h"

enum { LONGEST_SLEEP_NS = 1000000 };

WG_INLINE uint64_t fetch_constant(WgSm *sm, WgResidentWarp *warp, const WgExecution *run,
                                  uint32_t cache, uint32_t offset, uint64_t cycle) {
    const uint32_t address = run->instruction->address.bank * WG_BANK_BYTES + offset;
    return wg_constant_fetch(&sm->constants, (WgConstantRead){cache, address, run->cycle, cycle},
                             wg_counters_of(warp));
}

static void read_operand(WgSm *sm, WgResidentWarp *warp, const WgExecution *run) {
    const uint64_t cached_at = fetch_constant(sm, warp, run, run->place->slot % WG_SUBCORES,
                                              run->constant_offset, run->cycle);
    wg_charge(&warp->boards, WG_STALL_IMC_MISS, cached_at, wg_counters_of(warp));
    wg_hold_for_pipe(sm, warp, run->instruction, cached_at);
}

/* Each different address of a warp takes a turn of its own, and waits for the misses before it. */
static void load_constant(WgSm *sm, WgResidentWarp *warp, const WgExecution *run) {
    const WgInstruction *in = run->instruction;
    uint64_t cached_at = run->cycle;
    uint32_t latency = sm->machine->sm_special_latency;
    if (in->address.lane_base.kind == WG_REGISTER) {
        for (uint32_t turn = 0; turn + 1 < run->constant_turns; turn++) {
            cached_at = fetch_constant(sm, warp, run, WG_SHARED_CONSTANTS, run->turn_offsets[turn],
                                       cached_at);
        }
        wg_counters_of(warp)->counts[WG_COUNTER_CONSTANT_TURNS] += run->constant_turns;
        wg_link_book(&sm->address_unit, run->cycle, run->constant_turns - 1);
        wg_lsu_send_other(&sm->lsu, wg_slot_of(sm, warp) % WG_SUBCORES, run->cycle);
        latency = sm->machine->constant_latency;
    }
    cached_at = fetch_constant(sm, warp, run, WG_SHARED_CONSTANTS, run->constant_offset, cached_at);
    const uint64_t last_turn = wg_link_book(&sm->address_unit, run->cycle, 1);
    wg_hold_scoreboards(
        warp, in, run->cycle + sm->machine->lsu_subcore_interval + sm->machine->lsu_read_latency,
        WG_MAX(cached_at, last_turn) + latency);
}

/* What differs between lanes is kept beside shared memory, and takes two of its passes. */
static void read_special(WgSm *sm, WgResidentWarp *warp, const WgInstruction *in, uint64_t now) {
    const WgMachine *machine = sm->machine;
    uint64_t written_at;
    if (in->pipe == WG_PIPE_MEMORY) {
        written_at = wg_sm_use_lsu(sm, warp, in, 2, now) - 1 + machine->shared_latency;
    } else {
        written_at = wg_link_book(&sm->address_unit, now, 1) + machine->sm_special_latency +
                     (in->opcode == WG_OP_S2UR ? machine->sm_uniform_latency : 0);
    }
    wg_hold_scoreboards(warp, in, now, written_at);
}

void wg_hold_in_vain(WgSm *sm, WgResidentWarp *warp, const WgInstruction *in, uint64_t now) {
    if (in->effect == WG_EFFECT_CONSTANT) {
        wg_hold_scoreboards(warp, in, now,
                            wg_link_book(&sm->address_unit, now, 1) +
                                sm->machine->sm_special_latency);
    } else if (in->effect == WG_EFFECT_NONE) {
        wg_hold_for_pipe(sm, warp, in, now);
    }
}

uint64_t wg_resolve_flow(WgSm *sm, const WgExecution *run) {
    const WgMachine *machine = sm->machine;
    const WgInstruction *in = run->instruction;
    if (run->diverged || run->switched) {
        /* A change of lanes takes the next turn to issue as well. */
        wg_hold(&sm->readiness, wg_seat(run->place->slot % WG_SUBCORES, WG_DISPATCHER), run->cycle,
                run->cycle + 2);
    }
    const uint32_t search = run->searched ? machine->sm_search_latency : 0;
    if (in->opcode == WG_OP_BSYNC) {
        uint64_t *rejoined_at = &sm->rejoined_at[run->place->slot % WG_SUBCORES];
        *rejoined_at = WG_MAX(*rejoined_at, run->cycle) + machine->sm_rejoin_latency;
        return *rejoined_at - run->cycle + search;
    }
    const uint64_t jump =
        machine->sm_branch_latency + (run->switched ? machine->sm_switch_latency : 0) + search;
    if (run->jumped && in->sources[0].kind == WG_REGISTER && in->opcode != WG_OP_BRA) {
        /* Its target is looked up as an indexed constant is, a turn for each word. */
        return jump + wg_link_book(&sm->address_unit, run->cycle, 2) - run->cycle +
               machine->constant_latency;
    }
    return jump;
}

static void shuffle(WgSm *sm, WgResidentWarp *warp, const WgExecution *run) {
    const WgInstruction *in = run->instruction;
    const WgMachine *machine = sm->machine;
    const uint32_t turns = in->opcode == WG_OP_MATCH ? run->different_values : 1;
    const bool is_plain = in->opcode != WG_OP_MATCH && in->opcode != WG_OP_REDUX;
    const uint32_t interval =
        is_plain ? machine->lsu_shuffle_interval : machine->lsu_reduce_interval;
    const uint64_t last_turn =
        wg_sm_use_lsu(sm, warp, in, turns * interval, run->cycle) + 1 - interval;
    wg_scoreboard_hold(&warp->boards, in->control.write_scoreboard, WG_STALL_SHORT_SCOREBOARD,
                       last_turn + machine->lsu_shuffle_latency);
}

static void put_to_sleep(const WgSm *sm, WgResidentWarp *warp, const WgExecution *run) {
    const uint64_t cycles =
        (uint64_t)WG_MIN(run->sleep_ns, LONGEST_SLEEP_NS) * sm->machine->chip_clock / 1000;
    wg_charge(&warp->boards, WG_STALL_SLEEPING, run->cycle + cycles, wg_counters_of(warp));
}

void wg_apply_effect(WgSm *sm, WgResidentWarp *warp, WgExecution *run) {
    const WgInstruction *in = run->instruction;
    const uint64_t now = run->cycle;
    sm->l1.account = &warp->tenant->account;
    switch (in->effect) {
    case WG_EFFECT_SPECIAL:
        read_special(sm, warp, in, now);
        break;
    case WG_EFFECT_CONSTANT:
        load_constant(sm, warp, run);
        break;
    case WG_EFFECT_UNIFORM_CONSTANT:
        read_operand(sm, warp, run);
        break;
    case WG_EFFECT_SHUFFLE:
        shuffle(sm, warp, run);
        break;
    case WG_EFFECT_ACCESS:
        if (run->access.lanes != 0) {
            wg_sm_access(sm, warp, in, &run->access, now);
        }
        break;
    case WG_EFFECT_TEXTURE:
        wg_sm_texture(sm, warp, &run->access, now);
        break;
    case WG_EFFECT_MATRIX:
        wg_sm_multiply(sm, warp, in, now);
        break;
    case WG_EFFECT_MATRIX_ACCESS:
        wg_sm_move_tiles(sm, warp, &run->access, now);
        break;
    case WG_EFFECT_GROUP_WAIT:
        wg_warp_await_products(warp, in);
        break;
    case WG_EFFECT_SERVICE:
        wg_sm_call_service(sm, warp, run);
        break;
    case WG_EFFECT_SLEEP:
        put_to_sleep(sm, warp, run);
        break;
    case WG_EFFECT_FENCE:
        wg_sm_fence(sm, warp, in, now);
        break;
    case WG_EFFECT_AWAIT_GROUPS:
        wg_groups_wait(sm, wg_slot_of(sm, warp), in->sources[0].value, in->sources[1].value);
        break;
    case WG_EFFECT_COPY:
        wg_sm_copy(sm, warp, run);
        break;
    case WG_EFFECT_MBARRIER:
        wg_sm_syncs(sm, warp, run);
        break;
    case WG_EFFECT_LET_GO:
        wg_warp_post(sm, warp, WG_MAIL_LET_GO, now);
        break;
    case WG_EFFECT_AWAIT_GRIDS:
        wg_warp_await_prerequisites(warp);
        break;
    case WG_EFFECT_INVALIDATE_L1:
        wg_l1_invalidate(&sm->l1);
        break;
    case WG_EFFECT_BULK_COPY:
        wg_tma_issue(sm, wg_slot_of(sm, warp), run);
        break;
    case WG_EFFECT_BULK_CONTROL:
        wg_tma_control(sm, wg_slot_of(sm, warp), run);
        break;
    case WG_EFFECT_CLUSTER_ARRIVE:
        wg_warp_cluster_arrive(sm, warp, now);
        break;
    case WG_EFFECT_BARRIER:
        if ((in->modifiers.flags & WG_FLAG_ARRIVE) != 0) {
            wg_warp_arrive(sm, warp, false, now);
        }
        break;
    default:
        wg_hold_for_pipe(sm, warp, in, now);
    }
}

void wg_await_others(WgSm *sm, WgResidentWarp *warp, const WgExecution *run) {
    switch (wg_warp_state(&warp->state)) {
    case WG_WARP_RUNNING:
        if (run->instruction->effect == WG_EFFECT_CLUSTER_WAIT) {
            wg_warp_cluster_wait(sm, warp);
        } else if (run->instruction->effect == WG_EFFECT_REGISTER_POOL) {
            wg_register_pool_trade(sm, wg_slot_of(sm, warp), run);
        } else {
            wg_warp_join_group(sm, warp, run->instruction, run->cycle);
        }
        break;
    case WG_WARP_AT_BARRIER: {
        /* The last lanes may have exited, so the barrier need not be this instruction. */
        const uint32_t after = wg_parked_pc(&warp->state, wg_first_lane(warp->state.at_barrier));
        warp->issued_pc = after - 1;
        wg_warp_arrive(sm, warp, true, run->cycle);
        break;
    }
    case WG_WARP_EXITED:
        wg_warp_exit(sm, warp, run->cycle);
        break;
    default:
        warp->awaiting = WG_AWAITS_OWN_LANES;
    }
}
