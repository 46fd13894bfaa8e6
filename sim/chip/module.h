/* A loaded module: its data in device memory, and its kernels, each decoded when first launched. */
#ifndef WG_CHIP_MODULE_H
#define WG_CHIP_MODULE_H

#include "sim/isa/constant_bank.h"
#include "sim/isa/decode.h"
#include "sim/memory/space.h"

typedef struct {
    WgLinkedCode code;
    uint64_t hash;
    bool uses_cluster_barrier, uses_reserved_shared, uses_stack, has_calls, has_services;
    bool lowers_clock; /* by its matrix instructions */
} WgKernelCode;

typedef struct {
    WgListing listing;
    const WgIsaTarget *target;
    WgAddress *section_addresses;
    WgKernelCode *kernels; /* one for each function of the listing */
    bool uses_heap;
    bool awaits_runtime; /* it uses the device runtime, which its first launch sets up */
} WgModule;

/* The caller frees the module whatever the status. Its data lasts as long as the space. */
WgStatus wg_module_place(WgModule *module, const char *listing, WgSpaceMap *space, WgError *error);
void wg_module_release(WgModule *module);

/* `kernel` is one of the module's own. */
WgStatus wg_module_decode(WgModule *module, const WgKernelListing *kernel, WgVectors vectors,
                          const WgKernelCode **decoded, WgError *error);

/* Gives a kernel its constant banks, and returns the address of the one with the variables. */
WgAddress wg_module_banks(const WgModule *module, const char *kernel, const WgSpaceMap *space,
                          WgModuleBank banks[WG_CONSTANT_BANKS]);

#endif
