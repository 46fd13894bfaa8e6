#include "viz/report/timeline.h"

#include "viz/report/names.h"

#include <math.h>
#include <stdlib.h>

#define TELLING_OVERLAP 0.25

static bool is_errand(const WgOperation *operation) {
    return operation->stream == 0 && operation->graph == 0 && operation->parent == WG_NONE &&
           operation->kind != WG_OPERATION_KERNEL && operation->kind != WG_OPERATION_COPY_TO_PEER;
}

/* An operation starts or ends. */
typedef struct {
    double ns;
    int32_t kernels, copies, all;
} Change;

static int by_time(const void *a, const void *b) {
    const double first = ((const Change *)a)->ns, second = ((const Change *)b)->ns;
    return (first > second) - (first < second);
}

static int by_value(const void *a, const void *b) {
    const uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static void add_up_times(WgStretch *stretch, const WgOperation *operations, Change *changes) {
    size_t count = 0;
    stretch->start_ns = INFINITY;
    for (const WgOperation *it = &operations[stretch->first]; it < &operations[stretch->end];
         it++) {
        if (!wg_stretch_counts(stretch, operations, (size_t)(it - operations))) {
            continue;
        }
        const int32_t kernel = it->kind == WG_OPERATION_KERNEL;
        const int32_t copy = !kernel && it->kind != WG_OPERATION_HOST_CALL;
        changes[count++] = (Change){it->start_ns, kernel, copy, 1};
        changes[count++] = (Change){it->end_ns, -kernel, -copy, -1};
        stretch->start_ns = fmin(stretch->start_ns, fmin(it->issued_ns, it->start_ns));
    }
    qsort(changes, count, sizeof *changes, by_time);
    Change running = {.ns = stretch->start_ns};
    for (const Change *change = changes; change < changes + count; change++) {
        const double passed = change->ns - running.ns;
        stretch->kernel_ns += running.kernels > 0 ? passed : 0;
        stretch->copy_ns += running.copies > 0 ? passed : 0;
        stretch->busy_ns += running.all > 0 ? passed : 0;
        stretch->overlapped_ns += running.all > 1 ? passed : 0;
        running = (Change){change->ns, running.kernels + change->kernels,
                           running.copies + change->copies, running.all + change->all};
    }
    stretch->length_ns = running.ns - stretch->start_ns;
}

/* `scratch` has room for a number for each operation. */
static void count_kin(WgStretch *stretch, const WgOperation *operations, uint32_t *scratch) {
    for (size_t i = 0; i < stretch->end; i++) {
        scratch[i] = operations[i].parent == WG_NONE ? 0 : scratch[operations[i].parent] + 1;
        stretch->children += scratch[i] > 0;
        stretch->depth = WG_MAX(stretch->depth, scratch[i]);
    }
    size_t count = 0;
    for (size_t i = stretch->first; i < stretch->host_end; i++) {
        if (operations[i].parent == WG_NONE) {
            scratch[count++] = operations[i].stream;
        }
    }
    qsort(scratch, count, sizeof *scratch, by_value);
    for (size_t i = 0; i < count; i++) {
        stretch->streams += i == 0 || scratch[i] != scratch[i - 1];
    }
}

WgStretch wg_stretch(const WgRecord *record) {
    const WgOperation *operations = record->operations;
    WgStretch stretch = {.end = wg_has_timeline(record) ? record->operation_count : 0};
    while (stretch.first < stretch.end && is_errand(&operations[stretch.first])) {
        stretch.first++;
    }
    while (stretch.first < stretch.end && is_errand(&operations[stretch.end - 1])) {
        stretch.end--;
    }
    stretch.host_end = stretch.end;
    while (stretch.first < stretch.host_end &&
           (is_errand(&operations[stretch.host_end - 1]) ||
            operations[stretch.host_end - 1].parent != WG_NONE)) {
        stretch.host_end--;
    }
    Change *changes = stretch.first < stretch.end ? calloc(2 * stretch.end, sizeof *changes) : NULL;
    uint32_t *scratch = changes != NULL ? calloc(stretch.end, sizeof *scratch) : NULL;
    if (scratch != NULL) {
        add_up_times(&stretch, operations, changes);
        count_kin(&stretch, operations, scratch);
    } else {
        stretch = (WgStretch){0};
    }
    free(changes);
    free(scratch);
    return stretch;
}

bool wg_stretch_is_telling(const WgRecord *record, const WgStretch *stretch) {
    bool is_plain = true;
    for (size_t i = stretch->first; i < stretch->end; i++) {
        const WgOperation *it = &record->operations[i];
        is_plain = is_plain && it->stream == 0 && it->graph == 0 && it->parent == WG_NONE &&
                   it->context == 0 && it->kind != WG_OPERATION_COPY_TO_PEER;
    }
    return !is_plain && stretch->busy_ns > 0;
}

/* The first operation from `index` on that the host asked for; the count if there is none. */
static size_t next_of_host(const WgRecord *record, size_t index) {
    while (index < record->operation_count && record->operations[index].parent != WG_NONE) {
        index++;
    }
    return index;
}

uint32_t wg_paired_operation(const WgRecord *record, size_t index, const WgRecord *other) {
    uint32_t *partners = index < record->operation_count ? wg_pair_operations(record, other) : NULL;
    const uint32_t partner = partners != NULL ? partners[index] : WG_NONE;
    free(partners);
    return partner;
}

/* Negative for two that lie apart. */
static double shared_ns(const WgOperation *a, const WgOperation *b) {
    return fmin(a->end_ns, b->end_ns) - fmax(a->start_ns, b->start_ns);
}

static bool clearly_overlap(const WgOperation *a, const WgOperation *b) {
    return shared_ns(a, b) >
           TELLING_OVERLAP * fmin(a->end_ns - a->start_ns, b->end_ns - b->start_ns);
}

typedef struct {
    const WgOperation *ours, *theirs;
} Twins;

static void compare_pair(WgTimelineComparison *comparison, Twins a, Twins b) {
    const bool apart_here = shared_ns(a.ours, b.ours) <= 0;
    const bool apart_there = shared_ns(a.theirs, b.theirs) <= 0;
    comparison->pairs++;
    comparison->reversed +=
        apart_here && apart_there &&
        (a.ours->end_ns <= b.ours->start_ns) != (a.theirs->end_ns <= b.theirs->start_ns);
    comparison->overlap_on_one_side += (apart_here && clearly_overlap(a.theirs, b.theirs)) ||
                                       (apart_there && clearly_overlap(a.ours, b.ours));
}

WgTimelineComparison wg_compare_timelines(const WgRecord *first, const WgRecord *second) {
    WgTimelineComparison comparison = {.sides = {wg_stretch(first), wg_stretch(second)}};
    const WgStretch *sides = comparison.sides;
    if (sides[0].busy_ns <= 0 || sides[1].busy_ns <= 0) {
        comparison.note = "one side has no timeline";
        return comparison;
    }
    Twins twins[WG_MOST_COMPARED_OPERATIONS];
    size_t count = 0;
    size_t ours = next_of_host(first, sides[0].first),
           theirs = next_of_host(second, sides[1].first);
    for (; ours < sides[0].host_end && theirs < sides[1].host_end &&
           first->operations[ours].kind == second->operations[theirs].kind;
         ours = next_of_host(first, ours + 1), theirs = next_of_host(second, theirs + 1)) {
        if (count < WG_COUNT(twins)) {
            twins[count++] = (Twins){&first->operations[ours], &second->operations[theirs]};
        }
    }
    if (ours < sides[0].host_end || theirs < sides[1].host_end) {
        comparison.note = "the two sides ran different operations";
        return comparison;
    }
    comparison.trees = wg_compare_trees(first, second);
    comparison.error = sides[0].length_ns / sides[1].length_ns - 1;
    for (size_t later = 1; later < count; later++) {
        for (size_t earlier = 0; earlier < later; earlier++) {
            compare_pair(&comparison, twins[earlier], twins[later]);
        }
    }
    return comparison;
}

WgText wg_operation_label(const WgRecord *record, size_t index) {
    const WgOperation *operation = &record->operations[index];
    if (operation->kernel != WG_NONE) {
        return wg_kernel_title(record->kernels[operation->kernel].name);
    }
    const WgText kind = wg_format_words(wg_operation_names[operation->kind]);
    return operation->bytes == 0
               ? kind
               : wg_format("%.64s, %.64s", kind.text, wg_format_bytes(operation->bytes).text);
}
