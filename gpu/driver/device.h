/* The device API on the card, for one program that is run many times.
 *
 * The first pass compiles and loads the modules, and writes the kernels and the host's time for
 * each call into the record. Later passes reuse the modules, and must make the same launches. */
#ifndef WG_DRIVER_DEVICE_H
#define WG_DRIVER_DEVICE_H

#include "gpu/driver/probe.h"
#include "gpu/driver/timer.h"

typedef struct {
    WgGpuModule code;
    uint64_t source_hash;
} WgLoadedModule;

typedef struct {
    WgDevice base;
    const WgCard *card;
    WgRecord *record;
    double origin_seconds; /* where the activities' clock starts */

    const WgTimer *timer; /* set before the second pass */
    const WgProbe *probe; /* set for a probed pass */

    uint32_t finished_passes;
    size_t module_count, allocation_count;
    WgLoadedModule *modules;
    WgAddress *allocations;

    size_t loads, launches, finished_launches; /* in this pass */
} WgGpuDevice;

/* Opens the card, and describes it in the record. Close the device only if this succeeds. */
WgStatus wg_gpu_device_open(WgGpuDevice *gpu, WgCard *card, bool map_gpcs, WgRecord *record,
                            WgError *error);

/* Runs the program to its last kernel's end, and releases what it left allocated. */
WgStatus wg_gpu_device_pass(WgGpuDevice *gpu, WgProgram program, WgError *error);

/* Returns `status` if that is a failure already. */
WgStatus wg_gpu_device_close(WgGpuDevice *gpu, WgStatus status, WgError *error);

#endif
