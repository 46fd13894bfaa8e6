/* The whole chip: its SMs, what joins them, and its memory. */
#ifndef WG_CHIP_CHIP_H
#define WG_CHIP_CHIP_H

#include "sim/chip/claims.h"
#include "sim/chip/crew.h"
#include "sim/chip/gpc.h"
#include "sim/chip/services.h"
#include "sim/memory/crossbar.h"

/* In a crew of fewer hands, one serves the crossbar, and another delivers the mail. */
enum { WG_LARGE_CREW = 4 };

typedef struct {
    const WgMachine *machine;
    const WgSpaceMap *global;
    uint32_t sm_count;
    WgSm *sms;
    uint8_t *rooms, *annexes; /* of all SMs */
    uint8_t *benches;         /* one for each of the crew's hands */
    size_t bench_bytes;
    WgCrossbar crossbar;
    WgL2 l2;
    WgSmNetwork network;
    WgCluster *clusters; /* one for each block that it can hold */
    uint32_t *unused_clusters, unused_count;
    WgPlacement *wave; /* room to plan one */
    uint32_t
        first_gpc; /* of the next wave: the one after the last to take a block in another's room */
    WgServices *services;
    WgCrew *crew;
    WgClaims *claims; /* NULL unless the crew is large */
    const WgSmLoops *loops;
    uint64_t cycle; /* runs on from kernel to kernel */
    uint32_t clock_mhz;
    bool has_room_pages, has_l2_pages, was_vacated; /* see host_pages.h */
} WgChip;

/* `chip` must be zeroed but for its crew, stay where it is, and be freed whatever the status. */
WgStatus wg_chip_create(WgChip *chip, const WgMachine *machine, const WgSpaceMap *global,
                        WgError *error);
void wg_chip_free(WgChip *chip);

/* Sets an idle chip's clock for a kernel. Any that join that one run at its clock. */
void wg_chip_set_clock(WgChip *chip, const WgKernelCode *kernel);

static inline uint32_t wg_chip_capacity(const WgChip *chip) {
    return chip->sm_count * chip->machine->sm_max_blocks;
}

#endif
