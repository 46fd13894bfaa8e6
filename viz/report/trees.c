#include "viz/report/trees.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    uint32_t parent, thread, operation;
} Child;

static int by_launch(const void *left, const void *right) {
    const Child *a = left, *b = right;
    if (a->parent != b->parent) {
        return a->parent < b->parent ? -1 : 1;
    }
    if (a->thread != b->thread) {
        return a->thread < b->thread ? -1 : 1;
    }
    return (a->operation > b->operation) - (a->operation < b->operation);
}

static bool is_child_grid(const WgOperation *operation) {
    return operation->parent != WG_NONE && operation->kind == WG_OPERATION_KERNEL;
}

typedef struct {
    size_t count;
    Child *children; /* by their launches */
} Brood;

static Brood list_children(const WgRecord *record) {
    Brood brood = {0, calloc(record->operation_count + 1, sizeof(Child))};
    for (uint32_t i = 0; brood.children != NULL && i < record->operation_count; i++) {
        const WgOperation *it = &record->operations[i];
        if (is_child_grid(it)) {
            brood.children[brood.count++] = (Child){it->parent, it->node, i};
        }
    }
    if (brood.count > 0) {
        qsort(brood.children, brood.count, sizeof(Child), by_launch);
    }
    return brood;
}

static size_t first_not_before(const Brood *brood, Child wanted) {
    size_t low = 0;
    for (size_t high = brood->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (by_launch(&brood->children[middle], &wanted) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void pair_hosts(const WgRecord *record, const WgRecord *other, uint32_t *partners) {
    uint32_t theirs = 0;
    for (size_t ours = 0; ours < record->operation_count; ours++) {
        partners[ours] = WG_NONE;
        while (theirs < other->operation_count && other->operations[theirs].parent != WG_NONE) {
            theirs++;
        }
        if (record->operations[ours].parent == WG_NONE && theirs < other->operation_count) {
            partners[ours] =
                record->operations[ours].kind == other->operations[theirs].kind ? theirs : WG_NONE;
            theirs++;
        }
    }
}

/* A parent comes before its children, so its partner is known by then. */
static void pair_children(const Brood *ours, const Brood *theirs, uint32_t *partners) {
    size_t at = 0;
    for (const Child *it = ours->children; it < ours->children + ours->count; it++) {
        const Child wanted = {partners[it->parent], it->thread, 0};
        const bool is_next =
            it > ours->children && it[-1].parent == it->parent && it[-1].thread == it->thread;
        at = is_next ? at + 1 : first_not_before(theirs, wanted);
        if (at < theirs->count && theirs->children[at].parent == wanted.parent &&
            theirs->children[at].thread == wanted.thread) {
            partners[it->operation] = theirs->children[at].operation;
        }
    }
}

uint32_t *wg_pair_operations(const WgRecord *record, const WgRecord *other) {
    const Brood ours = list_children(record), theirs = list_children(other);
    uint32_t *partners = ours.children != NULL && theirs.children != NULL
                             ? calloc(record->operation_count + 1, sizeof *partners)
                             : NULL;
    if (partners != NULL) {
        pair_hosts(record, other, partners);
        pair_children(&ours, &theirs, partners);
    }
    free(ours.children);
    free(theirs.children);
    return partners;
}

static bool is_same_grid(const WgRecord *first, uint32_t ours, const WgRecord *second,
                         uint32_t theirs) {
    ours = first->operations[ours].kernel;
    theirs = theirs != WG_NONE ? second->operations[theirs].kernel : WG_NONE;
    if (ours == WG_NONE || theirs == WG_NONE) {
        return false;
    }
    const WgKernelRecord *a = &first->kernels[ours], *b = &second->kernels[theirs];
    return strcmp(a->name, b->name) == 0 && memcmp(&a->grid, &b->grid, sizeof a->grid) == 0 &&
           memcmp(&a->block, &b->block, sizeof a->block) == 0;
}

typedef struct {
    uint32_t parent;
    double start_ns, end_ns;
} Span;

static int by_start(const void *left, const void *right) {
    const Span *a = left, *b = right;
    if (a->parent != b->parent) {
        return a->parent < b->parent ? -1 : 1;
    }
    return (a->start_ns > b->start_ns) - (a->start_ns < b->start_ns);
}

static void count_grids(const WgRecord *record, uint32_t *grids, uint32_t *overlaps) {
    Span *spans = calloc(record->operation_count + 1, sizeof *spans);
    if (spans == NULL) {
        return;
    }
    for (size_t i = 0; i < record->operation_count; i++) {
        const WgOperation *it = &record->operations[i];
        if (is_child_grid(it)) {
            spans[(*grids)++] = (Span){it->parent, it->start_ns, it->end_ns};
        }
    }
    qsort(spans, *grids, sizeof *spans, by_start);
    for (Span *it = spans + 1; it < spans + *grids; it++) {
        if (it->parent == it[-1].parent) {
            *overlaps += it->start_ns < it[-1].end_ns;
            it->end_ns = WG_MAX(it->end_ns, it[-1].end_ns);
        }
    }
    free(spans);
}

/* Threads race to put their launches into a stream that they share, so either may go first. A
 * tail's wait for its parent is one for that grid's start at least. */
static bool keeps_wait(const WgRecord *record, uint32_t before, uint32_t after) {
    const WgOperation *a = &record->operations[before], *b = &record->operations[after];
    if (b->parent == before) {
        return b->start_ns >= a->start_ns;
    }
    return a->end_ns <= b->start_ns || (a->node != b->node && b->end_ns <= a->start_ns);
}

WgTreeComparison wg_compare_trees(const WgRecord *first, const WgRecord *second) {
    WgTreeComparison both = {0};
    count_grids(first, &both.grids[0], &both.overlaps[0]);
    count_grids(second, &both.grids[1], &both.overlaps[1]);
    uint32_t *partners =
        both.grids[0] > 0 && both.grids[1] > 0 ? wg_pair_operations(first, second) : NULL;
    for (uint32_t i = 0; partners != NULL && i < first->operation_count; i++) {
        both.paired +=
            is_child_grid(&first->operations[i]) && is_same_grid(first, i, second, partners[i]);
    }
    for (size_t i = 0; partners != NULL && i < first->dependency_count; i++) {
        const WgDependency *it = &first->dependencies[i];
        if (is_child_grid(&first->operations[it->after]) && partners[it->before] != WG_NONE &&
            partners[it->after] != WG_NONE) {
            both.waits++;
            both.broken_waits += !keeps_wait(second, partners[it->before], partners[it->after]);
        }
    }
    free(partners);
    return both;
}
