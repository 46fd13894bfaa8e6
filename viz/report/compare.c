#include "viz/report/compare.h"

#include "sim/api/partial.h"
#include "viz/report/placement.h"

#include <string.h>

static bool same_size(WgDim3 a, WgDim3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool same_launch(const WgKernelRecord *a, const WgKernelRecord *b) {
    const bool neither_clusters = wg_volume(a->cluster) <= 1 && wg_volume(b->cluster) <= 1;
    return strcmp(a->name, b->name) == 0 && same_size(a->grid, b->grid) &&
           same_size(a->block, b->block) && (neither_clusters || same_size(a->cluster, b->cluster));
}

static bool same_topology(const WgTopology *a, const WgTopology *b) {
    return a->sm_count == b->sm_count && memcmp(a->gpc_of_sm, b->gpc_of_sm, a->sm_count) == 0;
}

/* Operations name their kernels in rising order, so the search goes on from *unseen. */
static bool is_child(const WgRecord *record, size_t kernel, size_t *unseen) {
    for (; *unseen < record->operation_count; ++*unseen) {
        const WgOperation *operation = &record->operations[*unseen];
        if (operation->kernel != WG_NONE && operation->kernel >= kernel) {
            return operation->kernel == kernel && operation->parent != WG_NONE;
        }
    }
    return false;
}

bool wg_next_launch_pair(const WgRecord *first, const WgRecord *second, WgLaunchPair *pair) {
    const WgRecord *records[] = {first, second};
    /* A card's children come in another order from run to run, so timelines pair them. */
    const bool skips_children = first->kernel_count != second->kernel_count ||
                                first->source == WG_SOURCE_GPU || second->source == WG_SOURCE_GPU;
    for (size_t side = 0; side < WG_COUNT(records); side++) {
        do {
            pair->kernels[side] = pair->unseen_kernels[side]++;
        } while (skips_children &&
                 is_child(records[side], pair->kernels[side], &pair->unseen_operations[side]));
    }
    return pair->kernels[0] < first->kernel_count && pair->kernels[1] < second->kernel_count;
}

WgKernelComparison wg_compare_kernel(const WgRecord *first, const WgRecord *second, size_t index) {
    return wg_compare_pair(first, second, &(WgLaunchPair){.kernels = {index, index}});
}

WgKernelComparison wg_compare_pair(const WgRecord *first, const WgRecord *second,
                                   const WgLaunchPair *pair) {
    const WgKernelRecord *a = &first->kernels[pair->kernels[0]];
    const WgKernelRecord *b = &second->kernels[pair->kernels[1]];
    WgKernelComparison comparison = {.is_timed = a->duration_ns > 0 && b->duration_ns > 0 &&
                                                 !wg_is_partial_kernel(a) &&
                                                 !wg_is_partial_kernel(b),
                                     .same_code = a->code_hash == b->code_hash,
                                     .same_launch = same_launch(a, b)};
    if (comparison.is_timed) {
        comparison.error = (a->duration_ns - b->duration_ns) / b->duration_ns;
    }
    if (a->placed_blocks == 0 || b->placed_blocks == 0) {
        comparison.placement.note = "one side has no placement";
    } else if (!comparison.same_launch) {
        comparison.placement.note = "the launches differ";
    } else if (!same_topology(&first->topology, &second->topology)) {
        comparison.placement.note = "the two GPC maps differ";
    } else {
        comparison.placement = wg_placement_agreement(&first->topology, a, b, NULL);
    }
    return comparison;
}

const char *wg_compare_difference(const WgRecord *first, const WgRecord *second) {
    if (strcmp(first->workload, second->workload) != 0) {
        return "different workloads";
    }
    if (strcmp(first->parameters, second->parameters) != 0) {
        return "different parameters";
    }
    const char *difference = NULL;
    WgLaunchPair pair = {0};
    while (wg_next_launch_pair(first, second, &pair)) {
        const WgKernelRecord *a = &first->kernels[pair.kernels[0]],
                             *b = &second->kernels[pair.kernels[1]];
        if (difference == NULL && (!same_launch(a, b) || a->code_hash != b->code_hash)) {
            difference = same_launch(a, b) ? "different machine code" : "different launches";
        }
    }
    const bool has_more =
        pair.kernels[0] < first->kernel_count || pair.kernels[1] < second->kernel_count;
    return has_more ? "different numbers of kernels" : difference;
}
