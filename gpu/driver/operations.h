/* The card's side of each device operation, and what those share. */
#ifndef WG_DRIVER_OPERATIONS_H
#define WG_DRIVER_OPERATIONS_H

#include "gpu/driver/device.h"

/* A context is current on one thread only, so each operation starts by taking it. */
WgStatus wg_gpu_enter(const WgGpuDevice *gpu, WgError *error);

/* Notes a call of the first pass that began at `start_seconds` and has just returned. */
WgStatus wg_gpu_note_call(WgGpuDevice *gpu, const char *unit, const char *name,
                          double start_seconds, WgError *error);

WgStatus wg_gpu_refuse_change(WgError *error);

/* kernels.c */
WgStatus wg_gpu_load_module(WgDevice *device, const WgModuleImage *image, WgModuleId *module,
                            WgError *error);
WgStatus wg_gpu_find_variable(WgDevice *device, WgModuleId module, const char *symbol,
                              WgVariable *variable, WgError *error);
WgStatus wg_gpu_occupancy(WgDevice *device, const WgLaunch *launch, uint32_t *blocks_per_sm,
                          WgError *error);
WgStatus wg_gpu_cluster_occupancy(WgDevice *device, const WgLaunch *launch, uint32_t *clusters,
                                  WgError *error);
WgStatus wg_gpu_launch(WgDevice *device, const WgLaunch *launch, WgError *error);
WgStatus wg_gpu_synchronize(WgDevice *device, WgError *error);

/* held.c. Enters, refuses an address that the caller has chosen, and makes room for one entry. */
WgStatus wg_gpu_prepare_to_hold(WgGpuDevice *gpu, WgAddress wanted, WgError *error);
WgStatus wg_gpu_release(WgDevice *device, WgAddress address, WgError *error);
WgStatus wg_gpu_destroy_texture(WgDevice *device, uint64_t handle, bool is_surface, WgError *error);
WgStatus wg_gpu_release_all(WgGpuDevice *gpu, WgStatus status, WgError *error);

/* memory.c */
WgStatus wg_gpu_allocate(WgDevice *device, uint64_t bytes, WgAddress *address, WgError *error);
WgStatus wg_gpu_allocate_host(WgDevice *device, WgHostMemory kind, uint64_t bytes,
                              WgAddress *address, WgError *error);
WgStatus wg_gpu_map_host(WgDevice *device, void *host, uint64_t bytes, WgAddress *address,
                         WgError *error);
WgStatus wg_gpu_copy_to_device(WgDevice *device, WgAddress to, const void *from, uint64_t bytes,
                               WgError *error);
WgStatus wg_gpu_copy_to_host(WgDevice *device, void *to, WgAddress from, uint64_t bytes,
                             WgError *error);
WgStatus wg_gpu_copy_box(WgDevice *device, const WgBoxCopy *copy, WgError *error);
WgStatus wg_gpu_fill(WgDevice *device, WgAddress to, uint8_t value, uint64_t bytes, WgError *error);

/* texture.c */
WgStatus wg_gpu_allocate_array(WgDevice *device, const WgTexels *texels, WgAddress *array,
                               WgError *error);
WgStatus wg_gpu_create_texture(WgDevice *device, const WgTexture *texture, uint64_t *handle,
                               WgError *error);

#endif
