/* What a GPC gives the clusters within it: a barrier across SMs, and a network between their
 * shared memories. Which SMs a GPC has is the machine's topology. */
#ifndef WG_CHIP_GPC_H
#define WG_CHIP_GPC_H

#include "sim/chip/gigathread.h"
#include "sim/isa/access.h"
#include "sim/memory/link.h"

/* It counts warps. Each arrival of a warp belongs to the next phase. */
typedef struct {
    uint32_t live_warps, arrived;
    uint32_t completed_phases;
    uint64_t last_event; /* the cycle of the latest arrival or exit */
} WgClusterBarrier;

typedef struct {
    WgClusterBarrier barrier;
    uint32_t resident_ranks; /* a set; 0 once the cluster has left */
    uint16_t sms[WG_MAX_CLUSTER_BLOCKS];
    uint8_t places[WG_MAX_CLUSTER_BLOCKS]; /* of each block in its SM */
} WgCluster;

/* A warp arrives, or exits after that many arrivals. Returns whether a phase is now complete. */
bool wg_cluster_signal(WgClusterBarrier *barrier, bool exits, uint32_t arrivals, uint64_t cycle);

enum { WG_NETWORK_SWITCHES = 4 };

/* What a GPC's SMs share. A request's switch goes by its offset, whichever block it is for, so a
 * few hot lines get only a part of the bandwidth. */
typedef struct {
    WgLink whole, switches[WG_NETWORK_SWITCHES];
} WgGpcNetwork;

/* Every SM has a port for sending data and one for receiving it. */
typedef struct {
    const WgMachine *machine;
    WgLink senders[WG_MAX_SMS], receivers[WG_MAX_SMS];
    WgGpcNetwork gpcs[WG_MAX_GPCS];
    struct {
        uint32_t to;
        uint64_t returned;
    } latest[WG_MAX_SMS]; /* each SM's access with an answer */
} WgSmNetwork;

void wg_network_init(WgSmNetwork *network, const WgMachine *machine);

/* Books the ports at `booked`, which never goes back, for an access issued at `issued`, no sooner.
 * Returns when the access is complete. */
uint64_t wg_network_carry(WgSmNetwork *network, uint32_t from, uint32_t to, uint32_t bytes,
                          uint64_t booked, uint64_t issued);

typedef struct {
    uint64_t sent;    /* when the request has left its SM, or could have been taken at the other */
    uint64_t arrived; /* when it takes effect there */
    uint64_t answered;
} WgRemoteTimes;

/* The same for a warp's access to one other SM, which goes as a packet for each line that it
 * touches. Loads and atomics bring sectors back. */
WgRemoteTimes wg_network_access(WgSmNetwork *network, uint32_t from, uint32_t to,
                                const WgAccess *access, uint64_t booked, uint64_t issued);

#endif
