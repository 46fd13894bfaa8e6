/* The first CUDA device: what it is, and a context on it. */
#ifndef WG_DRIVER_CARD_H
#define WG_DRIVER_CARD_H

#include "gpu/driver/cuda.h"
#include "sim/api/device.h"

typedef struct {
    const WgCuda *cuda;
    int32_t device;
    WgCuHandle context; /* once it is open */
    bool has_clusters;
    WgDeviceInfo info; /* max_cluster_blocks takes a kernel to find, so the survey fills it in */
} WgCard;

/* Such as "580.178.04, CUDA 13.0". */
WgStatus wg_driver_version(const WgCuda *cuda, char text[WG_NAME_SIZE], WgError *error);

/* Needs no context. Refuses a card older than sm_75. */
WgStatus wg_card_query(WgCard *card, const WgCuda *cuda, WgError *error);

/* Makes the card's primary context current. */
WgStatus wg_card_open(WgCard *card, WgError *error);

/* Returns `status` if that is a failure already. */
WgStatus wg_card_close(const WgCard *card, WgStatus status, WgError *error);

#endif
