/* Which operations of two runs are the same, and how far their trees of nested launches agree.
 *
 * The host's operations pair off in order. Two children are the same if their parents are, and the
 * same thread launched each as its nth. */
#ifndef WG_REPORT_TREES_H
#define WG_REPORT_TREES_H

#include "sim/api/record.h"

typedef struct {
    uint32_t grids[2]; /* that kernels launched, on each side */
    uint32_t paired;   /* with the same name and shape */
    /* Where the first side has a child wait for a stream or a tail, and of those, where the second
     * started it before all the grids that it waits for had ended. */
    uint32_t waits, broken_waits;
    uint32_t overlaps[2]; /* children that started while a sibling was under way */
} WgTreeComparison;

/* For each of `record`'s operations, the same in `other` or WG_NONE. The caller frees the list,
 * which is NULL if out of memory. */
uint32_t *wg_pair_operations(const WgRecord *record, const WgRecord *other);

WgTreeComparison wg_compare_trees(const WgRecord *first, const WgRecord *second);

#endif
