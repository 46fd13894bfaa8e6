#include "viz/window/tracks.h"

#include <math.h>
#include <stdlib.h>

static double block_ns_through(const WgBar *bar) {
    return bar->block_ns_before + (bar->end_ns - bar->start_ns) * bar->resident;
}

double wg_mean_resident(const WgBar *first, const WgBar *last) {
    return (block_ns_through(last) - first->block_ns_before) / (last->end_ns - first->start_ns);
}

static bool append(WgTrack *track, WgBar bar) {
    WgBar *bars = wg_grow(track->bars, track->count, sizeof *bars);
    if (bars == NULL) {
        return false;
    }
    bar.block_ns_before = track->count == 0 ? 0 : block_ns_through(&bars[track->count - 1]);
    bars[track->count++] = bar;
    track->bars = bars;
    return true;
}

static int by_start(const void *left, const void *right) {
    const WgBar *a = left;
    const WgBar *b = right;
    if (a->start_ns != b->start_ns) {
        return a->start_ns < b->start_ns ? -1 : 1;
    }
    return (a->block > b->block) - (a->block < b->block);
}

static uint32_t first_free_lane(const WgSmTracks *sm, double time_ns) {
    uint32_t lane = 0;
    while (lane < WG_MAX_LANES && sm->lanes[lane].count > 0 &&
           sm->lanes[lane].bars[sm->lanes[lane].count - 1].end_ns > time_ns) {
        lane++;
    }
    return lane;
}

/* Blocks that no GPU could have placed, on a missing SM or past its lanes, get no bar. */
static bool fill_lanes(WgTracks *tracks, const WgKernelRecord *kernel) {
    WgBar *bars = malloc(kernel->placed_blocks * sizeof *bars);
    if (bars == NULL) {
        return false;
    }
    for (uint32_t i = 0; i < kernel->placed_blocks; i++) {
        const WgBlockSpan *span = &kernel->blocks[i];
        bars[i] = (WgBar){.start_ns = (double)span->start_ns,
                          .end_ns = wg_span_end(span->start_ns, span->end_ns),
                          .block = i,
                          .resident = 1};
    }
    qsort(bars, kernel->placed_blocks, sizeof *bars, by_start);
    bool stored = true;
    for (uint32_t i = 0; stored && i < kernel->placed_blocks; i++) {
        const uint32_t sm = kernel->blocks[bars[i].block].sm;
        const uint32_t lane = sm < tracks->sm_count && bars[i].end_ns > bars[i].start_ns
                                  ? first_free_lane(&tracks->sms[sm], bars[i].start_ns)
                                  : WG_MAX_LANES;
        if (lane < WG_MAX_LANES) {
            stored = append(&tracks->sms[sm].lanes[lane], bars[i]);
            tracks->lane_count = WG_MAX(tracks->lane_count, lane + 1);
            tracks->end_ns = fmax(tracks->end_ns, bars[i].end_ns);
        }
    }
    free(bars);
    return stored;
}

/* The stretch from `start_ns` to the SM's next change. `next` holds each lane's progress. */
static WgBar stretch_from(const WgSmTracks *sm, uint32_t lane_count, size_t *next,
                          double start_ns) {
    WgBar stretch = {.start_ns = start_ns, .end_ns = INFINITY};
    const WgBar *newest = NULL;
    for (uint32_t lane = 0; lane < lane_count; lane++) {
        const WgTrack *track = &sm->lanes[lane];
        next[lane] = wg_track_seek(track, next[lane], start_ns);
        if (track->bars == NULL || next[lane] == track->count) {
            continue;
        }
        const WgBar *bar = &track->bars[next[lane]];
        const bool resident = bar->start_ns <= start_ns;
        stretch.end_ns = fmin(stretch.end_ns, resident ? bar->end_ns : bar->start_ns);
        stretch.resident += resident ? 1 : 0;
        if (resident && (newest == NULL || by_start(bar, newest) > 0)) {
            newest = bar;
            stretch.block = bar->block;
        }
    }
    return stretch;
}

static bool fill_whole(WgSmTracks *sm, uint32_t lane_count) {
    size_t next[WG_MAX_LANES] = {0};
    for (WgBar stretch = stretch_from(sm, lane_count, next, 0); isfinite(stretch.end_ns);
         stretch = stretch_from(sm, lane_count, next, stretch.end_ns)) {
        if (stretch.resident > 0 && !append(&sm->whole, stretch)) {
            return false;
        }
    }
    return true;
}

WgStatus wg_tracks_build(WgTracks *tracks, const WgKernelRecord *kernel, uint32_t sm_count,
                         WgError *error) {
    wg_tracks_free(tracks);
    if (kernel == NULL || kernel->placed_blocks == 0 || sm_count == 0) {
        return WG_OK;
    }
    tracks->sms = calloc(sm_count, sizeof *tracks->sms);
    if (tracks->sms == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    tracks->sm_count = sm_count;
    bool built = fill_lanes(tracks, kernel);
    for (uint32_t sm = 0; built && sm < sm_count; sm++) {
        built = fill_whole(&tracks->sms[sm], tracks->lane_count);
    }
    if (!built || tracks->lane_count == 0) {
        wg_tracks_free(tracks);
    }
    return built ? WG_OK : WG_OUT_OF_MEMORY(error);
}

void wg_tracks_free(WgTracks *tracks) {
    for (uint32_t sm = 0; sm < tracks->sm_count; sm++) {
        for (uint32_t lane = 0; lane < WG_MAX_LANES; lane++) {
            free(tracks->sms[sm].lanes[lane].bars);
        }
        free(tracks->sms[sm].whole.bars);
    }
    free(tracks->sms);
    *tracks = (WgTracks){0};
}

size_t wg_track_seek(const WgTrack *track, size_t first, double time_ns) {
    /* Gallop before bisecting, since drawing asks for bars just ahead of the last. */
    size_t last = first;
    for (size_t stride = 1; last < track->count && track->bars[last].end_ns <= time_ns;
         stride *= 2) {
        first = last + 1;
        last = WG_MIN(last + stride, track->count);
    }
    while (first < last) {
        const size_t middle = (first + last) / 2;
        if (track->bars[middle].end_ns <= time_ns) {
            first = middle + 1;
        } else {
            last = middle;
        }
    }
    return first;
}

const WgBar *wg_track_at(const WgTrack *track, double time_ns) {
    const size_t index = wg_track_seek(track, 0, time_ns);
    const bool inside = index < track->count && track->bars[index].start_ns <= time_ns;
    return inside ? &track->bars[index] : NULL;
}

double wg_tracks_next_event(const WgTracks *tracks, double time_ns, double fallback) {
    double nearest = fallback;
    for (uint32_t sm = 0; sm < tracks->sm_count; sm++) {
        const WgTrack *track = &tracks->sms[sm].whole;
        const size_t index = wg_track_seek(track, 0, time_ns);
        if (index < track->count) {
            const WgBar *bar = &track->bars[index];
            nearest = fmin(nearest, bar->start_ns > time_ns ? bar->start_ns : bar->end_ns);
        }
    }
    return nearest;
}

double wg_tracks_previous_event(const WgTracks *tracks, double time_ns, double fallback) {
    double nearest = fallback;
    for (uint32_t sm = 0; sm < tracks->sm_count; sm++) {
        const WgTrack *track = &tracks->sms[sm].whole;
        const size_t index = wg_track_seek(track, 0, nextafter(time_ns, -1));
        if (index < track->count && track->bars[index].start_ns < time_ns) {
            nearest = fmax(nearest, track->bars[index].start_ns);
        } else if (index > 0) {
            nearest = fmax(nearest, track->bars[index - 1].end_ns);
        }
    }
    return nearest;
}
