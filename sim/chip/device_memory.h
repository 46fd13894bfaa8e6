/* The model's side of the device calls that concern memory, arrays and textures. */
#ifndef WG_CHIP_DEVICE_MEMORY_H
#define WG_CHIP_DEVICE_MEMORY_H

#include "sim/api/device.h"

WgStatus wg_model_allocate(WgDevice *base, uint64_t bytes, WgAddress *address, WgError *error);
WgStatus wg_model_allocate_host(WgDevice *base, WgHostMemory kind, uint64_t bytes,
                                WgAddress *address, WgError *error);
WgStatus wg_model_map_host(WgDevice *base, void *host, uint64_t bytes, WgAddress *address,
                           WgError *error);
WgStatus wg_model_allocate_array(WgDevice *base, const WgTexels *texels, WgAddress *array,
                                 WgError *error);
WgStatus wg_model_release(WgDevice *base, WgAddress address, WgError *error);
WgStatus wg_model_free_memory(WgDevice *base, uint64_t *bytes, WgError *error);

WgStatus wg_model_copy_to_device(WgDevice *base, WgAddress to, const void *from, uint64_t bytes,
                                 WgError *error);
WgStatus wg_model_copy_to_host(WgDevice *base, void *to, WgAddress from, uint64_t bytes,
                               WgError *error);
WgStatus wg_model_copy_box(WgDevice *base, const WgBoxCopy *copy, WgError *error);
WgStatus wg_model_fill(WgDevice *base, WgAddress to, uint8_t value, uint64_t bytes, WgError *error);
WgStatus wg_model_write_as_host(WgDevice *base, WgAddress to, const void *from, uint64_t bytes,
                                WgError *error);

WgStatus wg_model_create_texture(WgDevice *base, const WgTexture *texture, uint64_t *handle,
                                 WgError *error);
WgStatus wg_model_destroy_texture(WgDevice *base, uint64_t handle, bool is_surface, WgError *error);

#endif
