/* Finds what the driver does not tell: the largest cluster, and which SM is in which GPC. */
#ifndef WG_DRIVER_SURVEY_H
#define WG_DRIVER_SURVEY_H

#include "gpu/driver/card.h"
#include "sim/api/topology.h"

/* Fills in the card's max_cluster_blocks. Without clusters, or if it may not launch kernels, every
 * SM's GPC is unknown. */
WgStatus wg_survey(WgCard *card, bool may_launch, WgTopology *topology, WgError *error);

#endif
