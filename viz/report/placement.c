#include "viz/report/placement.h"

typedef struct {
    uint32_t count;
    uint16_t sm[WG_MAX_WAVE]; /* by block */
} Wave;

/* Consecutive blocks that went to one GPC, or to the lone pairs. */
typedef struct {
    uint32_t first, end, gpc;
} Turn;

static void find_first_wave(const WgKernelRecord *kernel, Wave *wave) {
    uint64_t first_end = UINT64_MAX;
    const uint32_t most = WG_MIN(kernel->placed_blocks, (uint32_t)WG_MAX_WAVE);
    for (wave->count = 0; wave->count < most; wave->count++) {
        const WgBlockSpan *block = &kernel->blocks[wave->count];
        if (block->start_ns >= first_end) {
            break;
        }
        first_end = WG_MIN(first_end, block->end_ns);
        wave->sm[wave->count] = (uint16_t)block->sm;
    }
}

static Turn turn_from(const WgTopology *topology, const Wave *wave, uint32_t first) {
    Turn turn = {first, first, topology->gpc_of_sm[wave->sm[first]]};
    while (turn.end < wave->count && topology->gpc_of_sm[wave->sm[turn.end]] == turn.gpc) {
        turn.end++;
    }
    return turn;
}

static uint32_t starting_gpc(const WgTopology *topology, const Wave *wave) {
    for (uint32_t block = 0; block < wave->count; block++) {
        if (topology->gpc_of_sm[wave->sm[block]] != WG_GPC_UNKNOWN) {
            return topology->gpc_of_sm[wave->sm[block]];
        }
    }
    return 0;
}

/* Finds each GPC's turn in the round that begins at block `first`, and returns where it ends: at
 * the first turn that is no further from the starting GPC than the turn before it. */
static uint32_t find_round(const WgTopology *topology, const Wave *wave, uint32_t start,
                           uint32_t first, Turn turn_of_gpc[WG_MAX_GPCS]) {
    uint32_t least_distance = 0;
    while (first < wave->count) {
        const Turn turn = turn_from(topology, wave, first);
        if (turn.gpc != WG_GPC_UNKNOWN) {
            const uint32_t distance =
                (turn.gpc + topology->gpc_count - start) % topology->gpc_count;
            if (distance < least_distance) {
                break;
            }
            least_distance = distance + 1;
            turn_of_gpc[turn.gpc] = turn;
        }
        first = turn.end;
    }
    return first;
}

/* Whole turns move, since GPCs differ in size. The lone pairs' turns keep their place in line. */
static void restart_rounds(const WgTopology *topology, const Wave *wave, uint32_t new_start,
                           Wave *restarted) {
    const uint32_t old_start = starting_gpc(topology, wave);
    restarted->count = 0;
    for (uint32_t block = 0; block < wave->count;) {
        Turn turn_of_gpc[WG_MAX_GPCS] = {0};
        const uint32_t round_end = find_round(topology, wave, old_start, block, turn_of_gpc);
        uint32_t next_gpc = new_start;
        while (block < round_end) {
            Turn turn = turn_from(topology, wave, block);
            block = turn.end;
            if (turn.gpc != WG_GPC_UNKNOWN) {
                do {
                    turn = turn_of_gpc[next_gpc++ % topology->gpc_count];
                } while (turn.end == 0);
            }
            for (uint32_t moved = turn.first; moved < turn.end; moved++) {
                restarted->sm[restarted->count++] = wave->sm[moved];
            }
        }
    }
}

/* Gives the lone pairs new ids past any real SM's, in the order of their first use. */
static void rename_lone_pairs(const WgTopology *topology, Wave *wave) {
    uint16_t name_of_pair[WG_MAX_SMS / 2] = {0};
    uint16_t next_name = WG_MAX_SMS;
    for (uint32_t block = 0; block < wave->count; block++) {
        const uint32_t sm = wave->sm[block];
        if (topology->gpc_of_sm[sm] == WG_GPC_UNKNOWN) {
            if (name_of_pair[sm / 2] == 0) {
                name_of_pair[sm / 2] = next_name;
                next_name += 2;
            }
            wave->sm[block] = (uint16_t)(name_of_pair[sm / 2] + sm % 2);
        }
    }
}

static uint32_t group_of(const WgTopology *topology, uint32_t sm) {
    return sm >= WG_MAX_SMS ? sm / 2 : topology->gpc_of_sm[sm];
}

static WgPlaceMatch match_of(const WgTopology *topology, uint32_t a, uint32_t b) {
    if (a == b) {
        return WG_PLACE_SAME_SM;
    }
    return group_of(topology, a) == group_of(topology, b) ? WG_PLACE_SAME_GPC : WG_PLACE_OTHER_GPC;
}

WgPlacementAgreement wg_placement_agreement(const WgTopology *topology, const WgKernelRecord *first,
                                            const WgKernelRecord *second,
                                            uint8_t places[WG_MAX_WAVE]) {
    Wave ours = {0};
    Wave theirs = {0};
    find_first_wave(first, &ours);
    find_first_wave(second, &theirs);
    WgPlacementAgreement agreement = {.blocks = WG_MIN(ours.count, theirs.count),
                                      .has_gpcs = topology->gpc_count > 0,
                                      .note = ""};
    for (uint32_t block = 0; block < agreement.blocks; block++) {
        agreement.same_sm_unaligned += ours.sm[block] == theirs.sm[block] ? 1 : 0;
    }
    Wave aligned = ours;
    if (agreement.has_gpcs) {
        restart_rounds(topology, &ours, starting_gpc(topology, &theirs), &aligned);
        rename_lone_pairs(topology, &aligned);
        rename_lone_pairs(topology, &theirs);
    }
    for (uint32_t block = 0; block < agreement.blocks; block++) {
        const WgPlaceMatch match = match_of(topology, aligned.sm[block], theirs.sm[block]);
        agreement.same_sm += match == WG_PLACE_SAME_SM ? 1 : 0;
        agreement.same_gpc += agreement.has_gpcs && match != WG_PLACE_OTHER_GPC ? 1 : 0;
        if (places != NULL) {
            places[block] = (uint8_t)match;
        }
    }
    return agreement;
}
