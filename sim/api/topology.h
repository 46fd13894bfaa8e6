/* Which SM sits in which GPC. */
#ifndef WG_API_TOPOLOGY_H
#define WG_API_TOPOLOGY_H

#include <stdint.h>

/* WG_GPC_UNKNOWN marks an SM whose GPC cannot be told: a lone pair that takes no cluster larger
 * than itself, or any SM of a card without clusters. */
enum { WG_MAX_SMS = 512, WG_MAX_GPCS = 32, WG_GPC_UNKNOWN = 255 };

typedef struct {
    uint32_t sm_count;
    uint32_t gpc_count;            /* known GPCs, numbered by their lowest SM id */
    uint8_t gpc_of_sm[WG_MAX_SMS]; /* by %smid */
} WgTopology;

/* Its SMs. Of WG_GPC_UNKNOWN, those of all lone pairs. */
static inline uint32_t wg_gpc_size(const WgTopology *topology, uint32_t gpc) {
    uint32_t count = 0;
    for (uint32_t sm = 0; sm < topology->sm_count; sm++) {
        count += topology->gpc_of_sm[sm] == gpc;
    }
    return count;
}

#endif
