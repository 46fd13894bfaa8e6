#include "sim/chip/turnover.h"

#include "sim/chip/warm_up.h"

#include <stdlib.h>

/* How many blocks before its turn the host fetches one that is to be retired. */
enum { RETIRED_AHEAD = 3 };

/* A cooperative grid that has begun must get all its blocks in, whatever comes after it. */
static WgDispatch *first_in_line(const WgRun *run) {
    WgDispatch *first = NULL;
    for (WgDispatch *dispatch = run->grids; dispatch != NULL; dispatch = dispatch->next) {
        const bool must_go_on = dispatch->grid->is_cooperative && dispatch->origin != UINT64_MAX;
        if (wg_dispatch_has_waiting_blocks(dispatch) && (first == NULL || must_go_on)) {
            first = dispatch;
        }
    }
    return first;
}

void wg_start_waves(WgRun *run, uint64_t cycle) {
    for (WgDispatch *first; (first = first_in_line(run)) != run->served;) {
        run->served = first;
        if (first != NULL) {
            wg_dispatch_wave(first, cycle);
        }
    }
}

static void replace_block(WgRun *run, WgBlockEnd end) {
    WgSm *sm = &run->chip->sms[end.sm];
    /* The engine hears of one block's end at a time, whether or not another is waiting. */
    const uint64_t heard = wg_link_book(&run->engine_port, end.cycle, 1);
    const uint64_t start = heard + sm->machine->gigathread_refill_latency;
    wg_dispatch_retire(sm->blocks[end.place].tenant->dispatch, sm, end.place, heard);
    if (run->served != NULL) {
        wg_dispatch_refill(run->served, end.sm, start);
        wg_start_waves(run, start);
    }
}

static int compare_ends(const void *left, const void *right) {
    const WgBlockEnd *a = left, *b = right;
    if (a->cycle != b->cycle) {
        return a->cycle < b->cycle ? -1 : 1;
    }
    return (int)(a->sm * WG_MAX_SM_BLOCKS + a->place) - (int)(b->sm * WG_MAX_SM_BLOCKS + b->place);
}

uint64_t wg_replace_blocks(WgRun *run, uint64_t until) {
    uint64_t next_end = UINT64_MAX;
    size_t count = 0;
    for (uint32_t id = 0; id < run->chip->sm_count; id++) {
        const WgSm *sm = &run->chip->sms[id];
        WG_FOR_BITS_IN(place, sm->ended_blocks) {
            const uint64_t cycle = sm->blocks[place].ended_at;
            if (cycle < until) {
                run->ends[count++] = (WgBlockEnd){cycle, id, place};
            } else {
                next_end = WG_MIN(next_end, cycle);
            }
        }
    }
    qsort(run->ends, count, sizeof *run->ends, compare_ends);
    for (size_t i = 0; i < count; i++) {
        if (run->is_timed && i + RETIRED_AHEAD < count) {
            const WgBlockEnd coming = run->ends[i + RETIRED_AHEAD];
            wg_warm_up_for_block(&run->chip->sms[coming.sm], coming.place);
        }
        replace_block(run, run->ends[i]);
    }
    return next_end;
}
