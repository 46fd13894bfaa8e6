/* The constant banks. Bank 0 holds the launch's shape and arguments; the rest are the module's. */
#ifndef WG_ISA_CONSTANT_BANK_H
#define WG_ISA_CONSTANT_BANK_H

#include "sim/api/device.h"
#include "sim/isa/target.h"

enum {
    WG_LATEST_PARAMETERS = 0x1a80, /* no architecture's start later in bank 0 */
    WG_CONSTANT_WORDS = (WG_LATEST_PARAMETERS + WG_MAX_ARGUMENT_BYTES) / 4,
    WG_CONSTANT_BANKS = 5,
    WG_VARIABLE_BANK = 3, /* of __constant__ variables */
    WG_RESERVED_SHARED = 0x400,
};

typedef struct {
    const uint8_t *bytes;
    uint32_t size;
} WgModuleBank;

typedef struct {
    uint32_t words[WG_CONSTANT_WORDS];
    bool known[WG_LATEST_PARAMETERS / 4]; /* reading any other word before the parameters fails */
    WgModuleBank banks[WG_CONSTANT_BANKS];
} WgConstantBank;

/* What bank 0 holds beside the launch itself. */
typedef struct {
    uint32_t sm_count, shared_bytes;
    uint64_t grid_id;
    WgAddress parameters, variable_bank; /* as generic addresses */
    WgAddress workspace;                 /* of a cooperative launch */
} WgLaunchSetting;

/* The cluster's shape, which is one block where the launch asks for none. */
WgDim3 wg_cluster_shape(const WgLaunch *launch);

/* Leaves the module's banks as they are. */
void wg_constant_bank_fill(WgConstantBank *bank, const WgIsaTarget *target, const WgLaunch *launch,
                           const WgLaunchSetting *setting);

/* Reads `size` aligned bytes; false if that is an error. Past a bank's contents they are zeros,
 * since the compiler may read a constant before it has checked the index. */
bool wg_constant_read(const WgConstantBank *constants, uint32_t bank, uint32_t offset,
                      uint32_t size, void *value);

/* A block's shared memory as the hardware counts it, with the reserved bytes. */
static inline uint32_t wg_shared_extent(const WgIsaTarget *target, uint32_t shared_bytes) {
    return (uint32_t)wg_round_up(shared_bytes, 128) +
           (target->sm_version >= 80 ? WG_RESERVED_SHARED : 0);
}

#endif
