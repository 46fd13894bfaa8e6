/* What a run's timeline of operations adds up to, and how far two timelines agree. */
#ifndef WG_REPORT_TIMELINE_H
#define WG_REPORT_TIMELINE_H

#include "viz/report/format.h"
#include "viz/report/trees.h"

/* Operations `first` to `end - 1`: all but the default stream's copies and fills at either end,
 * which only bring the input and fetch the result. */
typedef struct {
    size_t first, end;
    size_t host_end; /* the host's operations from here on only fetch the result, among later
                        children */
    uint32_t streams, children, depth; /* kernels that kernels launched, and how many levels */
    double start_ns;                   /* when the first was asked for */
    double length_ns;                  /* until the last ended: the end-to-end time */
    double kernel_ns, copy_ns;         /* with at least one of that kind running */
    double busy_ns, overlapped_ns;     /* with at least one, and at least two, running */
} WgStretch;

static inline bool wg_stretch_counts(const WgStretch *stretch, const WgOperation *operations,
                                     size_t index) {
    return index < stretch->host_end || operations[index].parent != WG_NONE;
}

/* Without operations, a timer or memory, it is all zeros. */
WgStretch wg_stretch(const WgRecord *record);

/* Whether the stretch holds more than the kernels' own entries say. */
bool wg_stretch_is_telling(const WgRecord *record, const WgStretch *stretch);

/* Over all pairs of operations that the host asked for, among the stretch's first ones. */
enum { WG_MOST_COMPARED_OPERATIONS = 2048 };

typedef struct {
    const char *note; /* why the timelines cannot be compared; NULL if they can */
    WgStretch sides[2];
    double error; /* of the first's end-to-end time, against the second's */
    uint64_t pairs;
    uint64_t reversed; /* each side ran the one wholly before the other, but not the same one */
    /* One side ran them together for over a quarter of the shorter, and the other not at all. */
    uint64_t overlap_on_one_side;
    WgTreeComparison trees;
} WgTimelineComparison;

WgTimelineComparison wg_compare_timelines(const WgRecord *first, const WgRecord *second);

/* The same operation in the other record, or WG_NONE. It takes time in proportion to their lengths.
 */
uint32_t wg_paired_operation(const WgRecord *record, size_t index, const WgRecord *other);

/* A kernel's name, or such as "copy to device, 4 MiB". */
WgText wg_operation_label(const WgRecord *record, size_t index);

#endif
