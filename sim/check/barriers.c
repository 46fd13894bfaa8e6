#include "sim/check/barriers.h"

#include "sim/check/instructions.h"
#include "sim/check/order.h"
#include "sim/check/report.h"
#include "sim/isa/lanes.h"

static bool is_same_line(const WgObservedLaunch *launch, uint32_t a, uint32_t b) {
    const WgCodeLine *lines = launch->facts.code->joined.lines;
    return lines[a].line == lines[b].line;
}

/* Warps with roles of their own may meet at different barriers, so that is a mistake only within
 * a warp, or if the warps end with different counts. */
static void compare_barriers(WgCheckedWarp *warp, const WgExecution *run) {
    WgObservedBlock *block = warp->block;
    WgChecker *checker = block->launch->checker;
    const WgStamp here = wg_stamp(warp, wg_first_lane(run->lanes), wg_pc_of(run));
    const uint32_t earlier_lanes = run->warp->at_barrier & ~run->lanes;
    if (earlier_lanes != 0) {
        const uint32_t lane = wg_first_lane(earlier_lanes), pc = wg_parked_pc(run->warp, lane) - 1;
        if (pc == here.pc && run->warp->vote.threads == wg_count_lanes(run->lanes)) {
            wg_report_barrier(checker, wg_party_of(warp, here), (WgParty){0});
        } else if (!is_same_line(block->launch, pc, here.pc)) {
            wg_report_barrier(checker, wg_party_of(warp, wg_stamp(warp, lane, pc)),
                              wg_party_of(warp, here));
        }
    }
    warp->latest_barrier = wg_party_of(warp, here);
    if (block->first_waiter.stamp.tick == 0) {
        block->first_waiter = wg_party_of(warp, here);
    } else if (block->mismatch[0].stamp.tick == 0 &&
               !is_same_line(block->launch, block->first_waiter.stamp.pc, here.pc)) {
        block->mismatch[0] = block->first_waiter;
        block->mismatch[1] = wg_party_of(warp, here);
    }
}

void wg_check_arrival(WgCheckedWarp *warp, const WgExecution *run) {
    const WgBarrierVote *vote = &run->warp->vote;
    wg_release_into(warp, &warp->block->barriers[vote->id]);
    if (vote->id == 0 && vote->expected_threads == 0 &&
        (run->instruction->modifiers.flags & WG_FLAG_ARRIVE) == 0) {
        compare_barriers(warp, run);
    }
}

void wg_check_pass_barrier(WgObservedBlock *block, uint32_t number, uint32_t id) {
    WgCheckedWarp *warp = &block->warps[number];
    wg_acquire(warp, block->barriers[id]);
    wg_acquire(warp, block->exited);
    warp->has_just_fenced = false;
    if (id == 0) {
        warp->barriers++;
        block->first_waiter = (WgParty){0};
    }
}

/* A warp that returns early is no mistake. One that goes round a barrier, and on to the same later
 * access as those that waited, is. */
static bool went_round(const WgCheckedWarp *skipper, const WgCheckedWarp *waiter) {
    const WgCodeLine *lines = waiter->block->launch->facts.code->joined.lines;
    const uint32_t barrier = waiter->latest_barrier.stamp.pc, access = waiter->latest_access;
    return waiter->latest_barrier.stamp.tick != 0 && skipper->latest_access == access &&
           access > barrier && lines[access].line >= lines[barrier].line;
}

void wg_judge_barriers(const WgObservedBlock *block) {
    const WgObservedLaunch *launch = block->launch;
    const WgCheckedWarp *fewest = block->warps, *most = block->warps;
    for (const WgCheckedWarp *it = block->warps; it < block->warps + launch->block_warps; it++) {
        fewest = it->barriers < fewest->barriers ? it : fewest;
        most = it->barriers > most->barriers ? it : most;
    }
    if (fewest->barriers == most->barriers) {
        return;
    }
    if (block->mismatch[0].stamp.tick != 0) {
        wg_report_barrier(launch->checker, block->mismatch[0], block->mismatch[1]);
    } else if (went_round(fewest, most)) {
        wg_report_barrier(launch->checker, most->latest_barrier, (WgParty){0});
    }
}

bool wg_branches_on_mask(const WgInstruction *in) {
    return (in->modifiers.flags & WG_FLAG_IF_DIVERGED) != 0 && in->source_count > 0 &&
           in->sources[0].kind == WG_UNIFORM;
}

/* The compiler gives such a branch the line before. The WARPSYNC that it leads to has its own. */
static uint32_t pc_of_sync(const WgExecution *run) {
    const WgLinkedCode *code = run->environment->code;
    for (uint32_t pc = run->instruction->target;
         wg_branches_on_mask(run->instruction) && pc < code->joined.line_count &&
         code->instructions[pc].opcode != WG_OP_BRA;
         pc++) {
        if (code->instructions[pc].opcode == WG_OP_WARPSYNC) {
            return pc;
        }
    }
    return wg_pc_of(run);
}

/* A WARPSYNC's handler has left only the lanes that name one mask. */
void wg_check_mask(WgCheckedWarp *warp, const WgExecution *run) {
    WgRow scratch;
    const uint32_t *masks = run->instruction->opcode == WG_OP_WARPSYNC
                                ? wg_side_row(run->warp, WG_WARPSYNC_ROW)
                                : wg_read(run, 0, scratch);
    const uint32_t strays = run->lanes & ~masks[wg_first_lane(run->lanes)];
    if (strays != 0) {
        wg_report_stray_lane(
            warp->block->launch->checker,
            wg_party_of(warp, wg_stamp(warp, wg_first_lane(strays), pc_of_sync(run))));
    }
}
