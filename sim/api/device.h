/* The device API: all that a program may ask of a GPU, modelled or real.
 *
 * Calls take effect in order. A launch may still be running when it returns, so a kernel's fault
 * can come from any later call. Closing a device releases all that it holds. */
#ifndef WG_API_DEVICE_H
#define WG_API_DEVICE_H

#include "sim/api/base.h"
#include "sim/api/module.h"
#include "sim/api/status.h"

typedef uint64_t WgAddress;
typedef uint32_t WgModuleId; /* counts from 0 in the order of loading */

enum { WG_MAX_ARGUMENT_BYTES = 4096 };

typedef struct {
    WgModuleId module;
    const char *kernel; /* its symbol */
    WgDim3 grid, block;
    WgDim3 cluster; /* in blocks; all 0 for none. Sizes past the portable one are opted in to. */
    uint32_t dynamic_shared_bytes; /* sizes past 48 KiB are opted in to */
    uint32_t argument_bytes;
    uint8_t arguments[WG_MAX_ARGUMENT_BYTES]; /* laid out as the kernel's parameters are */
} WgLaunch;

/* What the CUDA runtime's device properties would say. */
typedef struct {
    char name[WG_NAME_SIZE];
    char architecture[16]; /* such as "sm_90a" */
    uint32_t sm_count, clock_mhz;
    uint32_t max_warps_per_sm, max_blocks_per_sm, max_threads_per_block, registers_per_sm;
    uint32_t shared_bytes_per_sm, max_shared_bytes_per_block, reserved_shared_bytes_per_block;
    uint32_t max_cluster_blocks; /* 0 where there are no clusters */
    uint64_t l2_bytes, memory_bytes;
} WgDeviceInfo;

typedef struct WgDevice WgDevice;

/* Devices implement these; programs call the wg_ functions below. */
typedef struct {
    /* A non-zero *address asks for that address, as a replay does. Only the model can oblige. */
    WgStatus (*allocate)(WgDevice *device, uint64_t bytes, WgAddress *address, WgError *error);
    WgStatus (*release)(WgDevice *device, WgAddress address, WgError *error);
    WgStatus (*copy_to_device)(WgDevice *device, WgAddress to, const void *from, uint64_t bytes,
                               WgError *error);
    WgStatus (*copy_to_host)(WgDevice *device, void *to, WgAddress from, uint64_t bytes,
                             WgError *error);
    WgStatus (*load_module)(WgDevice *device, const WgModuleImage *image, WgModuleId *module,
                            WgError *error);
    WgStatus (*launch)(WgDevice *device, const WgLaunch *launch, WgError *error);
    WgStatus (*synchronize)(WgDevice *device, WgError *error);
} WgDeviceOps;

/* The first member of each device's own struct. */
struct WgDevice {
    const WgDeviceOps *ops;
    WgDeviceInfo info;
};

/* A whole run of something. A real GPU runs it many times, so it must make the same calls each
 * time. It returns WG_FAILED if it finds a wrong result. What it leaves allocated is released. */
typedef struct {
    WgStatus (*run)(WgDevice *device, void *context, WgError *error);
    void *context;
} WgProgram;

WgStatus wg_allocate(WgDevice *device, uint64_t bytes, WgAddress *address, WgError *error);
WgStatus wg_release(WgDevice *device, WgAddress address, WgError *error);
WgStatus wg_copy_to_device(WgDevice *device, WgAddress to, const void *from, uint64_t bytes,
                           WgError *error);
WgStatus wg_copy_to_host(WgDevice *device, void *to, WgAddress from, uint64_t bytes,
                         WgError *error);
WgStatus wg_load_module(WgDevice *device, const WgModuleImage *image, WgModuleId *module,
                        WgError *error);
WgStatus wg_launch(WgDevice *device, const WgLaunch *launch, WgError *error);
WgStatus wg_synchronize(WgDevice *device, WgError *error);

/* Allocates, then copies. */
WgStatus wg_upload(WgDevice *device, const void *from, uint64_t bytes, WgAddress *address,
                   WgError *error);

/* Append a kernel argument at its natural alignment. Too many make wg_launch fail. */
void wg_push_address(WgLaunch *launch, WgAddress value);
void wg_push_u32(WgLaunch *launch, uint32_t value);

#endif
