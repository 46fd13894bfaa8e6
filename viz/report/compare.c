#include "viz/report/compare.h"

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

WgKernelComparison wg_compare_kernel(const WgRecord *first, const WgRecord *second, size_t index) {
    const WgKernelRecord *a = &first->kernels[index];
    const WgKernelRecord *b = &second->kernels[index];
    WgKernelComparison comparison = {.is_timed = a->duration_ns > 0 && b->duration_ns > 0,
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
    if (first->kernel_count != second->kernel_count) {
        return "different numbers of kernels";
    }
    for (size_t i = 0; i < first->kernel_count; i++) {
        if (!same_launch(&first->kernels[i], &second->kernels[i])) {
            return "different launches";
        }
        if (first->kernels[i].code_hash != second->kernels[i].code_hash) {
            return "different machine code";
        }
    }
    return NULL;
}
