/* How far two placements of one launch agree, by the measure that compare.h describes. */
#ifndef WG_REPORT_PLACEMENT_H
#define WG_REPORT_PLACEMENT_H

#include "viz/report/compare.h"

/* Both kernels have placed blocks, on SMs of `topology`. */
WgPlacementAgreement wg_placement_agreement(const WgTopology *topology, const WgKernelRecord *first,
                                            const WgKernelRecord *second);

#endif
