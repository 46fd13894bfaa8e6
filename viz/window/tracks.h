/* One kernel's placement, indexed once so that a frame costs what it shows, not what there is. */
#ifndef WG_WINDOW_TRACKS_H
#define WG_WINDOW_TRACKS_H

#include "sim/api/record.h"

/* Twice the blocks that an SM holds, which leaves room for overlaps from a coarse timer. */
enum { WG_MAX_LANES = 64 };

typedef struct {
    double start_ns, end_ns;
    double block_ns_before; /* block-nanoseconds in the track's earlier bars */
    uint32_t block;         /* the one that started last, if there are several */
    uint32_t resident;
} WgBar;

/* Bars in time order, none overlapping. */
typedef struct {
    WgBar *bars;
    size_t count;
} WgTrack;

typedef struct {
    WgTrack lanes[WG_MAX_LANES]; /* a bar for each block; concurrent blocks take different lanes */
    WgTrack whole;               /* a bar for each stretch with one set of resident blocks */
} WgSmTracks;

/* Zeroed tracks are empty. */
typedef struct {
    WgSmTracks *sms; /* by SM id; NULL with no placement */
    uint32_t sm_count;
    uint32_t lane_count; /* of the busiest SM */
    double end_ns;
} WgTracks;

WgStatus wg_tracks_build(WgTracks *tracks, const WgKernelRecord *kernel, uint32_t sm_count,
                         WgError *error);
void wg_tracks_free(WgTracks *tracks);

/* A span is never empty, though a real GPU's timer may give its start and end the same tick. */
static inline double wg_span_end(uint64_t start_ns, uint64_t end_ns) {
    return (double)WG_MAX(end_ns, start_ns + 1);
}

/* The first bar from `first` on that ends after the time; the track's count if none does. */
size_t wg_track_seek(const WgTrack *track, size_t first, double time_ns);

/* The mean number of blocks from one bar's start to the end of a later one of its track. */
double wg_mean_resident(const WgBar *first, const WgBar *last);

/* NULL in a gap. */
const WgBar *wg_track_at(const WgTrack *track, double time_ns);

/* The nearest start or end of a block strictly after or before the time; else `fallback`. */
double wg_tracks_next_event(const WgTracks *tracks, double time_ns, double fallback);
double wg_tracks_previous_event(const WgTracks *tracks, double time_ns, double fallback);

#endif
