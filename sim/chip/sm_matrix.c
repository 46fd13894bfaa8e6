#include "sim/chip/sm_matrix.h"

#include "sim/chip/diagnosis.h"
#include "sim/chip/locate.h"
#include "sim/chip/sm_memory.h"
#include "sim/isa/matrix_decode.h"
#include "sim/isa/matrix_tiles.h"
#include "sim/memory/banks.h"

/* For its reads and its result's writes. An operand that is marked for reuse is read once for this
 * instruction and the next. */
static uint32_t bank_turns(const WgInstruction *in) {
    uint32_t count = wg_matrix_result_words(&in->matrix);
    for (uint32_t source = 0; source < in->source_count; source++) {
        count += in->sources[source].reuse ? 0 : wg_matrix_source_words(in, source);
    }
    return count;
}

void wg_sm_multiply(WgSm *sm, WgResidentWarp *warp, const WgInstruction *in, uint64_t now) {
    const WgMatrixForm *form = &in->matrix;
    WgCounters *counters = wg_counters_of(warp);
    counters->counts[WG_COUNTER_TENSOR_OPERATIONS] += UINT64_C(2) * form->m * form->n * form->k;
    if (!sm->is_timed) {
        return;
    }
    const uint32_t subcore = wg_slot_of(sm, warp) % WG_SUBCORES;
    const uint32_t arithmetic = wg_tensor_cycles(sm->machine, form);
    const uint32_t interval = wg_tensor_interval(sm->machine, form);
    const uint64_t start = WG_MAX(now, sm->tensor_queue.free_at);
    counters->counts[WG_COUNTER_TENSOR_CYCLES] += interval;
    wg_charge(&warp->boards, WG_STALL_MATH_PIPE_THROTTLE, start, counters);
    wg_hold(&sm->readiness, wg_seat(subcore, WG_PIPE_TENSOR), now, start + interval);
    wg_hold(&sm->readiness, wg_seat(subcore, WG_DISPATCHER), now,
            now + wg_tensor_dispatch(sm->machine, form));
    wg_register_file_borrow(&sm->register_files[subcore], bank_turns(in), now);
    if (in->control.read_scoreboard != WG_NO_SCOREBOARD) {
        wg_scoreboard_hold(&warp->boards, in->control.read_scoreboard, WG_STALL_SHORT_SCOREBOARD,
                           start + arithmetic);
    }
    if (in->control.write_scoreboard != WG_NO_SCOREBOARD) {
        wg_scoreboard_hold(&warp->boards, in->control.write_scoreboard, WG_STALL_SHORT_SCOREBOARD,
                           start + arithmetic + sm->machine->tensor_fp64_latency);
    }
}

/* Each tile takes passes of its own. */
static uint32_t tile_passes(const WgMachine *machine, const WgAccess *access) {
    uint32_t passes = 0;
    for (uint32_t tile = 0; tile < access->instruction->matrix.tiles; tile++) {
        const uint32_t lanes = ((1U << WG_TILE_ROWS) - 1) << tile * WG_TILE_ROWS;
        passes +=
            wg_bank_cost(access->addresses, lanes, access->bytes, machine->shared_banks).passes;
    }
    return passes;
}

/* A sub-core takes its own interval for each pass, and a store for its address and each tile. */
static void book_tiles(WgSm *sm, WgResidentWarp *warp, const WgAccess *access, uint64_t now) {
    const WgInstruction *in = access->instruction;
    const uint32_t passes = tile_passes(sm->machine, access), tiles = in->matrix.tiles;
    const uint32_t turns = access->kind == WG_STORE ? WG_MAX(passes, tiles + 1) : passes;
    const uint32_t interval = sm->machine->lsu_subcore_interval;
    WgCounters *counters = wg_counters_of(warp);
    counters->counts[WG_COUNTER_SHARED_WAVEFRONTS] += passes;
    counters->counts[WG_COUNTER_SHARED_CONFLICTS] += passes - tiles;
    const WgLsuWork work = {.passes = passes, .sent = turns};
    const uint64_t first_pass = wg_pass_through_lsu(sm, warp, in, work, now) + 1 - passes;
    wg_scoreboard_hold(&warp->boards, in->control.write_scoreboard, WG_STALL_SHORT_SCOREBOARD,
                       first_pass + (uint64_t)(passes - 1) * interval +
                           sm->machine->shared_latency);
}

void wg_sm_move_tiles(WgSm *sm, WgResidentWarp *warp, WgAccess *access, uint64_t now) {
    uint8_t *host[WG_LANES];
    const uint32_t bad_lanes =
        wg_locate_shared(wg_grid_of(sm, warp), &sm->blocks[warp->block], access, host);
    if (bad_lanes != 0) {
        wg_sm_fail_access(sm, warp, warp->issued_pc, now, access, wg_first_lane(bad_lanes));
        return;
    }
    wg_tiles_perform(access, host);
    wg_counters_of(warp)->counts[WG_COUNTER_SHARED_REQUESTS]++;
    if (sm->is_timed) {
        book_tiles(sm, warp, access, now);
    }
}
