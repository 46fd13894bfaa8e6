#include "sim/chip/watch.h"

#include "sim/isa/opcodes.h"

#include <string.h>

enum { VARIABLES_BANK = 3 }; /* holds __constant__ variables */

static void note_access(WgAccessView *view, const WgAccess *access, uint32_t pc, uint64_t cycle) {
    const bool is_shared =
        access->space == WG_SPACE_SHARED ||
        access->addresses[wg_first_lane(access->lanes)] >> 32 == WG_SHARED_WINDOW;
    view->lanes = access->lanes;
    view->pc = pc;
    view->cycle = cycle;
    view->is_shared = is_shared;
    view->is_local = access->space == WG_SPACE_LOCAL ||
                     access->addresses[wg_first_lane(access->lanes)] >> 32 == WG_LOCAL_WINDOW;
    view->is_constant = false;
    view->is_atomic = access->kind == WG_ATOMIC;
    view->passes = 0;
    view->is_texture = access->instruction->effect == WG_EFFECT_TEXTURE;
    view->is_write = access->kind != WG_LOAD;
    view->bytes = access->bytes;
    for (uint32_t lane = 0; lane < WG_LANES; lane++) {
        const uint64_t address = (access->lanes >> lane & 1) != 0 ? access->addresses[lane] : 0;
        view->addresses[lane] = is_shared                        ? (uint32_t)address
                                : view->is_local && address != 0 ? wg_interleave_local(access, lane)
                                                                 : address;
    }
}

static void note_constant(WgAccessView *view, const WgExecution *run, uint32_t pc) {
    memset(view, 0, sizeof *view);
    view->lanes = run->lanes;
    view->pc = pc;
    view->cycle = run->cycle;
    view->is_constant = true;
    view->bytes = run->instruction->system.bytes;
    view->passes = WG_MAX(run->constant_turns, 1);
}

/* It takes the place of a note of the same mbarrier, or else of the oldest. */
static void note_mbarrier(WgWatch *watch, WgMbarrierNote made) {
    WgMbarrierNote *replaced = watch->mbarriers;
    for (WgMbarrierNote *it = watch->mbarriers; it < watch->mbarriers + WG_VIEW_MBARRIERS; it++) {
        if (it->block == made.block && it->address == made.address) {
            *it = made;
            return;
        }
        replaced = it->made_until < replaced->made_until ? it : replaced;
    }
    *replaced = made;
}

static bool initialises_mbarrier(const WgInstruction *in) {
    return in->opcode == WG_OP_SYNCS && in->source_count > 0 &&
           (in->system.async & (WG_ASYNC_CHECK | WG_ASYNC_ARRIVE)) == 0;
}

static void note_scoreboards(WgSlotNotes *notes, const WgResidentWarp *warp,
                             const WgInstruction *in, uint64_t now) {
    const uint8_t boards[] = {in->control.read_scoreboard, in->control.write_scoreboard};
    for (size_t i = 0; i < WG_COUNT(boards); i++) {
        if (boards[i] != WG_NO_SCOREBOARD) {
            if (!wg_scoreboard_is_set(&warp->boards, boards[i], now)) {
                memset(notes->guarded[boards[i]], 0, sizeof notes->guarded[0]);
            }
            notes->set_by[boards[i]] = warp->issued_pc;
        }
    }
}

static void note_results(WgSlotNotes *notes, const WgInstruction *in) {
    const uint8_t board = in->control.write_scoreboard;
    const bool is_load = in->effect == WG_EFFECT_ACCESS || in->effect == WG_EFFECT_MATRIX_ACCESS;
    const bool is_guarded = board != WG_NO_SCOREBOARD;
    if (in->destination.kind != WG_REGISTER || !(is_guarded || is_load)) {
        return;
    }
    uint64_t *pending = is_guarded ? notes->guarded[board] : notes->unguarded;
    const uint32_t end =
        WG_MIN(in->destination.index + wg_result_words(in), WG_MAX_THREAD_REGISTERS);
    for (uint32_t i = in->destination.index; i < end; i++) {
        pending[i / 64] |= UINT64_C(1) << i % 64;
    }
    for (size_t i = 0; is_guarded && in->pipe == WG_PIPE_MEMORY && i < WG_COUNT(notes->unguarded);
         i++) {
        pending[i] |= notes->unguarded[i];
        notes->unguarded[i] = 0;
    }
}

void wg_watch_issue(WgWatch *watch, const WgResidentWarp *warp, const WgExecution *run,
                    uint32_t active, uint32_t live) {
    if (warp->tenant != watch->tenant) {
        return;
    }
    WgSlotNotes *notes = &watch->slots[warp->place.slot];
    const bool is_first = notes->issued_until <= warp->boards.started_at;
    if (run->cycle >= watch->profile->counted_until) {
        WgInstructionCost *cost = &watch->profile->costs[warp->issued_pc];
        cost->issues++;
        cost->warp_cycles +=
            run->cycle + 1 - (is_first ? warp->boards.started_at : notes->issued_until);
    }
    if (is_first) {
        memset(notes->unguarded, 0, sizeof notes->unguarded);
    }
    if (watch->fault->status == WG_OK) {
        watch->latest_slot = warp->place.slot;
    }
    notes->previous_pc = is_first ? WG_ANY : notes->pc;
    notes->pc = warp->issued_pc;
    notes->issued_until = run->cycle + 1;
    notes->active = active;
    notes->live = live;
    const WgEffect effect = run->instruction->effect;
    /* These hold their scoreboards even if no lane runs them. */
    if (run->lanes != 0 || effect == WG_EFFECT_NONE || effect == WG_EFFECT_ACCESS ||
        effect == WG_EFFECT_CONSTANT) {
        note_scoreboards(notes, warp, run->instruction, run->cycle);
    }
    if (run->lanes != 0) {
        note_results(notes, run->instruction);
    }
    if ((effect == WG_EFFECT_ACCESS || effect == WG_EFFECT_TEXTURE ||
         effect == WG_EFFECT_MATRIX_ACCESS || run->instruction->opcode == WG_OP_LDGSTS) &&
        run->lanes != 0 && run->access.lanes != 0) {
        note_access(&notes->access, &run->access, warp->issued_pc, run->cycle);
    } else if (effect == WG_EFFECT_CONSTANT && run->lanes != 0 &&
               run->instruction->address.bank == VARIABLES_BANK) {
        note_constant(&notes->access, run, warp->issued_pc);
    } else if (run->lanes != 0 && initialises_mbarrier(run->instruction)) {
        WG_FOR_BITS_IN(lane, run->access.lanes) {
            note_mbarrier(watch, (WgMbarrierNote){run->cycle + 1, warp->block,
                                                  (uint32_t)run->access.addresses[lane]});
        }
    }
}
