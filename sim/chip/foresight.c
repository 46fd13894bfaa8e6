#include "sim/chip/foresight.h"

#include "sim/chip/locate.h"
#include "sim/isa/drift.h"
#include "sim/isa/mbarrier_word.h"
#include "sim/isa/opcodes.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_EFFORT = 1 << 14, FIRST_SPAN = 8 };

typedef struct {
    WgWarp state;
    WgRow rows[WG_DRIFT_PLACES];
    WgSideRows side;
} Copy;

struct WgForesight {
    uint64_t effort;
    const WgChip *chip;
    const WgSm *sm;
    const WgResidentWarp *warp;
    const WgGrid *grid;
    uint32_t registers;
    WgLoop loop;
    WgExecution run;
    Copy ahead, mark;
    uint32_t path_length; /* since the mark */
    uint32_t path[MOST_EFFORT];
};

WgForesight *wg_foresight_create(void) {
    return calloc(1, sizeof(WgForesight));
}

uint64_t wg_foresight_effort(const WgForesight *sight) {
    return sight->effort;
}

static void copy_warp(Copy *copy, const WgWarp *warp, uint32_t registers) {
    memcpy(&copy->state, warp, sizeof *warp);
    memcpy(copy->rows, warp->registers, registers * sizeof(WgRow));
    copy->state.registers = copy->rows;
    copy->state.side = copy->side[0];
    for (uint32_t row = 0; row < WG_SIDE_ROWS; row++) {
        memcpy(wg_side_row(&copy->state, row), wg_side_row(warp, row), sizeof(WgRow));
    }
}

static void note_poll(WgForesight *sight, WgPoll poll) {
    if (poll.polled >= sight->loop.poll.polled) {
        sight->loop.poll = poll;
    }
}

static void note_read(WgForesight *sight, WgPolled polled, uint8_t *const host[WG_LANES]) {
    const WgAccess *access = &sight->run.access;
    const uint32_t lane = wg_first_lane(access->lanes);
    WgPoll poll = {polled, (uint32_t)(access->instruction - sight->grid->code),
                   WG_MIN(access->bytes, sizeof poll.value), access->addresses[lane], 0};
    memcpy(&poll.value, host[lane], poll.bytes);
    note_poll(sight, poll);
}

/* A generic address says which space it lies in, and a shared one which block. */
static uint64_t region_of(const WgAccess *access, uint32_t lane, WgSpace *space) {
    const uint64_t window = access->addresses[lane] >> 32;
    *space = access->space != WG_SPACE_GENERIC ? access->space
             : window == WG_SHARED_WINDOW      ? WG_SPACE_SHARED
             : window == WG_LOCAL_WINDOW       ? WG_SPACE_LOCAL
                                               : WG_SPACE_GLOBAL;
    return (uint64_t)*space << 32 | (*space == WG_SPACE_SHARED ? wg_rank_of(access, lane) : 0);
}

static const WgResidentBlock *block_of_rank(const WgForesight *sight, uint32_t rank) {
    const WgResidentBlock *own = &sight->sm->blocks[sight->warp->block];
    const WgCluster *cluster = &sight->chip->clusters[own->cluster];
    if (rank == own->rank) {
        return own;
    }
    return rank < WG_MAX_CLUSTER_BLOCKS && (cluster->resident_ranks >> rank & 1) != 0
               ? &sight->chip->sms[cluster->sms[rank]].blocks[cluster->places[rank]]
               : NULL;
}

static bool locate(WgForesight *sight, WgSpace space, uint8_t *host[WG_LANES]) {
    const WgAccess *access = &sight->run.access;
    if (space == WG_SPACE_SHARED) {
        const uint32_t rank = wg_rank_of(access, wg_first_lane(access->lanes));
        return wg_locate_shared(sight->grid, block_of_rank(sight, rank), access, host) == 0;
    }
    if (space == WG_SPACE_LOCAL) {
        return access->kind != WG_ATOMIC &&
               wg_locate_local(sight->sm, sight->warp, access, host) == 0;
    }
    if (wg_locate_global(sight->sm->global, access, host) != 0) {
        return false;
    }
    WG_FOR_BITS_IN(lane, access->lanes) {
        sight->loop.backings |=
            1U << wg_space_nearest(sight->sm->global, access->addresses[lane])->backing;
    }
    return true;
}

/* Each lane works on a copy of its bytes. If none changes them alone, all together do not. */
static bool leaves_memory_alone(const WgAccess *access, uint8_t *const host[WG_LANES]) {
    uint64_t bytes[WG_LANES][WG_WIDEST_ACCESS / sizeof(uint64_t)];
    uint8_t *copies[WG_LANES] = {0};
    WG_FOR_BITS_IN(lane, access->lanes) {
        copies[lane] = memcpy(bytes[lane], host[lane], access->bytes);
    }
    wg_access_perform(access, copies);
    bool is_same = true;
    WG_FOR_BITS_IN(lane, access->lanes) {
        is_same &= memcmp(bytes[lane], host[lane], access->bytes) == 0;
    }
    return is_same;
}

static bool try_access(WgForesight *sight) {
    WgAccess *access = &sight->run.access;
    for (uint32_t rest = access->lanes; rest != 0; rest &= ~access->lanes) {
        WgSpace space, other;
        uint8_t *host[WG_LANES];
        const uint64_t region = region_of(access, wg_first_lane(rest), &space);
        access->lanes = 0;
        WG_FOR_BITS_IN(lane, rest) {
            access->lanes |= (uint32_t)(region_of(access, lane, &other) == region) << lane;
        }
        if (!locate(sight, space, host) || !leaves_memory_alone(access, host)) {
            return false;
        }
        if (access->kind != WG_STORE && space != WG_SPACE_LOCAL) {
            note_read(sight, space == WG_SPACE_SHARED ? WG_POLLS_SHARED : WG_POLLS_GLOBAL, host);
        }
    }
    return true;
}

static bool try_mbarrier(WgForesight *sight) {
    const WgAccess *access = &sight->run.access;
    const WgInstruction *in = sight->run.instruction;
    uint8_t *host[WG_LANES];
    if (in->opcode != WG_OP_SYNCS || (in->system.async & WG_ASYNC_CHECK) == 0 ||
        wg_locate_shared(sight->grid, &sight->sm->blocks[sight->warp->block], access, host) != 0) {
        return false;
    }
    uint32_t passed = 0;
    WG_FOR_BITS_IN(lane, access->lanes) {
        const uint32_t parity = wg_mbarrier_parity(wg_mbarrier_load(host[lane]));
        passed |= (parity ^ access->data[0][lane] >> 31) << lane;
    }
    if (in->predicate_results[0] != WG_PT) {
        uint32_t *predicate = &sight->ahead.state.predicates[in->predicate_results[0]];
        *predicate = (*predicate & ~access->lanes) | passed;
    }
    if (passed != access->lanes) {
        note_read(sight, WG_POLLS_MBARRIER, host);
    }
    return true;
}

/* A clock moves on by itself, and a barrier's vote is up to other warps. */
static bool is_foreseeable(const WgInstruction *in) {
    return in->opcode != WG_OP_B2R && !wg_reads_clock(in);
}

static bool try_effect(WgForesight *sight) {
    const WgInstruction *in = sight->run.instruction;
    switch (in->effect) {
    case WG_EFFECT_NONE:
    case WG_EFFECT_SPECIAL:
        return is_foreseeable(in);
    case WG_EFFECT_CONSTANT:
    case WG_EFFECT_UNIFORM_CONSTANT:
        /* The host can write a __constant__ variable. */
        sight->loop.backings |= (uint32_t)(in->address.bank != 0) << WG_BACKING_DEVICE;
        return true;
    case WG_EFFECT_SHUFFLE:
    case WG_EFFECT_FLOW:
    case WG_EFFECT_SLEEP:
    case WG_EFFECT_FENCE:
    case WG_EFFECT_INVALIDATE_L1:
        return true;
    case WG_EFFECT_BARRIER:
        sight->loop.barriers |= 1U << sight->ahead.state.vote.id;
        return true;
    case WG_EFFECT_ACCESS:
        return try_access(sight);
    case WG_EFFECT_MBARRIER:
        return try_mbarrier(sight);
    default:
        return false;
    }
}

static bool take_step(WgForesight *sight) {
    WgWarp *state = &sight->ahead.state;
    WgExecution *run = &sight->run;
    if (wg_warp_state(state) == WG_WARP_AT_BARRIER) {
        wg_warp_pass_barrier(state);
    }
    if (wg_warp_state(state) != WG_WARP_RUNNING) {
        return false;
    }
    const uint32_t pc = state->pc;
    sight->effort++;
    sight->path[sight->path_length++] = pc;
    run->instruction = &sight->grid->code[pc];
    wg_execute(run);
    if (run->jumped && state->pc <= pc) {
        note_poll(sight, (WgPoll){.pc = pc});
    }
    return run->trap == WG_TRAP_NONE && (run->lanes == 0 || try_effect(sight));
}

/* Whether the path since the mark will be taken again and again. */
static bool repeats(WgForesight *sight) {
    if (!wg_is_same_flow(&sight->ahead.state, &sight->mark.state)) {
        return false;
    }
    WgDrift drift;
    wg_drift_between(&drift, &sight->ahead.state, &sight->mark.state, sight->registers);
    for (uint32_t known = 0; known != drift.count;) {
        known = drift.count;
        for (uint32_t i = 0; i < sight->path_length; i++) {
            sight->effort++;
            if (!wg_drift_spread(&drift, &sight->grid->code[sight->path[i]])) {
                return false;
            }
        }
    }
    return true;
}

/* The mark moves at doubling distances, until it lies within the loop and a whole turn fits. */
bool wg_foresee_loop(WgForesight *sight, const WgChip *chip, const WgSm *sm,
                     const WgResidentWarp *warp, WgLoop *loop) {
    sight->chip = chip;
    sight->sm = sm;
    sight->warp = warp;
    sight->grid = wg_grid_of(sm, warp);
    sight->registers = wg_most_registers(&sight->grid->decoded->code);
    sight->loop = (WgLoop){0};
    sight->run = (WgExecution){.warp = &sight->ahead.state,
                               .place = &warp->place,
                               .environment = &sight->grid->environment};
    copy_warp(&sight->ahead, &warp->state, sight->registers);
    const uint64_t most_effort = sight->effort + MOST_EFFORT;
    for (uint32_t span = FIRST_SPAN; sight->effort < most_effort; span *= 2) {
        copy_warp(&sight->mark, &sight->ahead.state, sight->registers);
        sight->loop.poll = (WgPoll){.pc = sight->ahead.state.pc};
        for (sight->path_length = 0; sight->path_length < span && sight->effort < most_effort;) {
            if (!take_step(sight)) {
                return false;
            }
            if (repeats(sight)) {
                *loop = sight->loop;
                return true;
            }
        }
    }
    return false;
}
