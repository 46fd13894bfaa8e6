/* What an SM does once an instruction's handler has run. */
#ifndef WG_CHIP_EFFECTS_H
#define WG_CHIP_EFFECTS_H

#include "sim/chip/sm.h"

WG_INLINE void wg_hold_scoreboards(WgResidentWarp *warp, const WgInstruction *in, uint64_t read_at,
                                   uint64_t written_at) {
    if (in->control.read_scoreboard != WG_NO_SCOREBOARD) {
        wg_scoreboard_hold(&warp->boards, in->control.read_scoreboard, WG_STALL_SHORT_SCOREBOARD,
                           read_at);
    }
    if (in->control.write_scoreboard != WG_NO_SCOREBOARD) {
        wg_scoreboard_hold(&warp->boards, in->control.write_scoreboard, WG_STALL_SHORT_SCOREBOARD,
                           written_at);
    }
}

/* An instruction of variable latency holds its scoreboards for its turn in the pipe and beyond. */
WG_INLINE void wg_hold_for_pipe(const WgSm *sm, WgResidentWarp *warp, const WgInstruction *in,
                                uint64_t now) {
    if ((in->control.read_scoreboard & in->control.write_scoreboard) == WG_NO_SCOREBOARD) {
        return;
    }
    const uint32_t turn = sm->pipe_intervals[in->pipe];
    wg_hold_scoreboards(warp, in, now + turn,
                        now + sm->machine->pipes_sfu_latency +
                            (in->pipe == WG_PIPE_FP64 ? turn : 0));
}

/* A special function or a constant load that no lane runs still goes through its unit. */
void wg_hold_in_vain(WgSm *sm, WgResidentWarp *warp, const WgInstruction *in, uint64_t now);

/* What a BSYNC, or an instruction that sent any lane elsewhere, adds to its stall count. */
uint64_t wg_resolve_flow(WgSm *sm, const WgExecution *run);

/* Books the units that an instruction uses beyond its pipe, and the scoreboards that it sets. */
void wg_apply_effect(WgSm *sm, WgResidentWarp *warp, WgExecution *run);

/* Whether the warp has only its next instruction's scoreboards to wait for. */
WG_INLINE bool wg_simply_goes_on(const WgResidentWarp *warp, const WgExecution *run) {
    const uint32_t meetings =
        1U << WG_EFFECT_CLUSTER_WAIT | 1U << WG_EFFECT_REGISTER_POOL | 1U << WG_EFFECT_GROUP_MATRIX;
    return warp->state.active != 0 &&
           ((meetings >> run->instruction->effect & 1) == 0 || run->lanes == 0);
}

/* For a warp that has more to wait for. */
void wg_await_others(WgSm *sm, WgResidentWarp *warp, const WgExecution *run);

#endif
