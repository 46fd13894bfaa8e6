/* How far two placements of one launch agree, by the measure that compare.h describes. */
#ifndef WG_REPORT_PLACEMENT_H
#define WG_REPORT_PLACEMENT_H

#include "viz/report/compare.h"

/* No chip holds more blocks at once. */
enum { WG_MAX_WAVE = 32 * WG_MAX_SMS };

typedef enum { WG_PLACE_OTHER_GPC, WG_PLACE_SAME_GPC, WG_PLACE_SAME_SM } WgPlaceMatch;

/* Both kernels have placed blocks, on SMs of `topology`. Unless it is NULL, `places` gets a
 * WgPlaceMatch for each block that was compared. */
WgPlacementAgreement wg_placement_agreement(const WgTopology *topology, const WgKernelRecord *first,
                                            const WgKernelRecord *second,
                                            uint8_t places[WG_MAX_WAVE]);

#endif
