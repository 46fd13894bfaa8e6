/* Constant bank 0: the launch's shape and arguments, where sm_90 code expects them. */
#ifndef WG_ISA_CONSTANT_BANK_H
#define WG_ISA_CONSTANT_BANK_H

#include "sim/api/device.h"

enum {
    WG_PARAMETER_OFFSET = 0x210,
    WG_CONSTANT_WORDS = (WG_PARAMETER_OFFSET + WG_MAX_ARGUMENT_BYTES) / 4,
};

typedef struct {
    uint32_t words[WG_CONSTANT_WORDS];
    bool known[WG_CONSTANT_WORDS]; /* reading any other word is an error */
} WgConstantBank;

/* The cluster's shape, which is one block where the launch asks for none. */
WgDim3 wg_cluster_shape(const WgLaunch *launch);

void wg_constant_bank_fill(WgConstantBank *bank, const WgLaunch *launch, uint32_t sm_count);

static inline bool wg_constant_known(const WgConstantBank *bank, uint32_t offset) {
    return offset % 4 == 0 && offset / 4 < WG_CONSTANT_WORDS && bank->known[offset / 4];
}

#endif
