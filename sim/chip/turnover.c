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

/* The engine hears of one block's end at a time, whether or not another is waiting. */
static uint64_t hear_of(WgRun *run, const WgBlockEnd *end) {
    return wg_link_book(&run->engine_port, end->cycle, 1);
}

static void replace_block(WgRun *run, WgBlockEnd end) {
    WgSm *sm = &run->chip->sms[end.sm];
    const uint64_t heard = hear_of(run, &end);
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

static uint64_t list_ends(WgRun *run, uint64_t until) {
    uint64_t next_end = UINT64_MAX;
    run->end_count = 0;
    for (uint32_t id = 0; id < run->chip->sm_count; id++) {
        const WgSm *sm = &run->chip->sms[id];
        WG_FOR_BITS_IN(place, sm->ended_blocks) {
            const uint64_t cycle = sm->blocks[place].ended_at;
            if (cycle < until) {
                run->ends[run->end_count++] =
                    (WgBlockEnd){.cycle = cycle, .sm = id, .place = place};
            } else {
                next_end = WG_MIN(next_end, cycle);
            }
        }
    }
    qsort(run->ends, run->end_count, sizeof *run->ends, compare_ends);
    return next_end;
}

static void replace_listed(WgRun *run) {
    for (size_t i = 0; i < run->end_count; i++) {
        if (run->is_timed && i + RETIRED_AHEAD < run->end_count) {
            const WgBlockEnd *coming = &run->ends[i + RETIRED_AHEAD];
            wg_warm_up_for_block(&run->chip->sms[coming->sm], coming->place);
        }
        replace_block(run, run->ends[i]);
    }
}

uint64_t wg_replace_blocks(WgRun *run, uint64_t until) {
    const uint64_t next_end = list_ends(run, until);
    replace_listed(run);
    return next_end;
}

/* The grid's last block is left out, since another grid may be served once that has started. */
static bool is_steady(const WgRun *run) {
    const WgDispatch *only = run->served;
    bool is = only != NULL && only == run->grids && only->next == NULL &&
              only->engine.cluster_count - only->engine.next_cluster > run->end_count;
    for (size_t i = 0; is && i < run->end_count; i++) {
        is = wg_dispatch_fills(only, run->ends[i].sm);
    }
    return is;
}

void wg_begin_replacing_blocks(WgRun *run, uint64_t until) {
    list_ends(run, until);
    if (!is_steady(run)) {
        replace_listed(run);
        return;
    }
    for (WgBlockEnd *end = run->ends; end < run->ends + run->end_count; end++) {
        const uint64_t heard = hear_of(run, end);
        end->heir = wg_dispatch_name_heir(run->served, &run->chip->sms[end->sm], end->place, heard);
        end->heir_start = heard + run->chip->machine->gigathread_refill_latency;
        run->has_heirs[end->sm] = true;
    }
}

void wg_hand_down(WgRun *run, uint32_t sm) {
    if (!run->has_heirs[sm]) {
        return;
    }
    run->has_heirs[sm] = false;
    for (const WgBlockEnd *end = run->ends; end < run->ends + run->end_count; end++) {
        if (end->sm == sm) {
            wg_dispatch_hand_down(run->served, &run->chip->sms[sm], end->place, end->heir,
                                  end->heir_start);
        }
    }
}
