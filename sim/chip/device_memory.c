#include "sim/chip/device_memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define REFUSE(error, ...) WG_FAIL_AS((error), WG_BAD_INPUT, WG_CAUSE_INVALID_VALUE, __VA_ARGS__)

/* More than any GPU holds, and far from overflowing. */
#define LONGEST_SIDE (UINT64_C(1) << 40)

/* Pinned memory lies in the host, and managed memory wherever it is used, so neither takes any of
 * the device's. */
static void set_owner(WgModelDevice *device, bool is_pinned, bool has_row) {
    device->global.owner =
        (WgOwner){device->current->ledger.gpu, device->current->id,
                  has_row ? (uint32_t)device->record->holding_count + 1 : 0, is_pinned};
}

WgStatus wg_model_allocate(WgDevice *base, uint64_t bytes, WgAddress *address, WgError *error) {
    WgModelDevice *device = (WgModelDevice *)base;
    const WgLedger *ledger = &device->current->ledger;
    uint32_t row;
    WG_TRY(wg_model_device_health(device, error));
    WG_TRY(wg_ledger_check(ledger, bytes, error));
    set_owner(device, false, true);
    WG_TRY(wg_space_allocate(&device->global, WG_BACKING_DEVICE, bytes, address, error));
    WG_TELL(device->tasks.observer, allocate, *address, bytes);
    WG_TRY(wg_ledger_hold(ledger, "program", bytes, device->host.now_ns, &row, error));
    return wg_model_device_set_up(device, WG_GSP_ALLOCATE, error);
}

WgStatus wg_model_allocate_host(WgDevice *base, WgHostMemory kind, uint64_t bytes,
                                WgAddress *address, WgError *error) {
    WgModelDevice *device = (WgModelDevice *)base;
    const bool is_replay = *address != 0, is_managed = kind == WG_HOST_MANAGED;
    uint32_t row;
    WG_TRY(wg_model_device_health(device, error));
    set_owner(device, !is_managed, is_managed);
    WG_TRY(wg_space_allocate(&device->global, WG_BACKING_SHARED, bytes, address, error));
    if (is_managed) {
        WG_TRY(wg_ledger_note(&device->current->ledger, "managed", bytes, device->host.now_ns, &row,
                              error));
    }
    WG_TRY(wg_model_device_set_up(device, WG_GSP_ALLOCATE, error));
    return is_replay ? WG_OK : wg_model_device_check_reach(device, *address, error);
}

WgStatus wg_model_device_check_reach(const WgModelDevice *device, WgAddress address,
                                     WgError *error) {
    return (uintptr_t)wg_space_bytes(&device->global, address, 0) == address
               ? WG_OK
               : WG_FAIL(error, WG_UNAVAILABLE,
                         "this process has no room at 0x%" PRIx64
                         " for memory that it shares with the model; use one model at a time",
                         address);
}

WgStatus wg_model_map_host(WgDevice *base, void *host, uint64_t bytes, WgAddress *address,
                           WgError *error) {
    WgModelDevice *device = (WgModelDevice *)base;
    if (*address != 0) {
        return wg_model_allocate_host(base, WG_HOST_PINNED, bytes, address, error);
    }
    WG_TRY(wg_model_device_health(device, error));
    set_owner(device, true, false);
    WG_TRY(wg_space_borrow(&device->global, host, bytes, address, error));
    return wg_model_device_set_up(device, WG_GSP_ALLOCATE, error);
}

static WgStatus check_texels(const WgTexels *texels, WgError *error) {
    const uint32_t channels = texels->channels, size = texels->channel_bytes;
    const WgDim3 counts = wg_texel_counts(texels);
    if ((channels != 1 && channels != 2 && channels != 4) ||
        (size != 1 && size != 2 && size != 4) || (texels->kind == WG_CHANNEL_FLOAT && size == 1) ||
        counts.x == 0 || (double)counts.x * counts.y * counts.z > (double)LONGEST_SIDE) {
        return REFUSE(
            error, "a texture cannot have that shape; use 1, 2 or 4 channels of 1, 2 or 4 bytes");
    }
    return WG_OK;
}

WgStatus wg_model_allocate_array(WgDevice *base, const WgTexels *texels, WgAddress *array,
                                 WgError *error) {
    WgModelDevice *device = (WgModelDevice *)base;
    WG_TRY(check_texels(texels, error));
    WgArray *all = wg_grow(device->arrays, device->array_count, sizeof *all);
    if (all == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    device->arrays = all;
    WG_TRY(wg_model_allocate(base, wg_volume(wg_texel_counts(texels)) * wg_texel_bytes(texels),
                             array, error));
    all[device->array_count++] = (WgArray){*array, *texels};
    return WG_OK;
}

/* Has the host wait for all work, after which a task with these actions gets the word. */
static WgStatus once_idle(WgModelDevice *device, const WgTaskActions *actions, uint64_t word,
                          WgError *error) {
    uint64_t *job = malloc(sizeof *job);
    if (job == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    *job = word;
    WG_TRY(wg_host_drain(device, NULL, actions, job, error));
    return wg_engine_settle(device, error);
}

static uint64_t word_of(const WgModelDevice *device, WgTaskId id) {
    return *(const uint64_t *)wg_task(&device->tasks, id)->job;
}

static WgStatus release_now(WgModelDevice *device, WgTaskId id, WgError *error) {
    const WgAllocation gone = *wg_space_nearest(&device->global, word_of(device, id));
    const WgLedger *ledger = &device->contexts[gone.owner.context]->ledger;
    double end_ns = device->tasks.now_ns;
    device->disturbances++;
    WG_TRY(wg_space_release(&device->global, gone.base, error));
    if (!device->model->options.functional && gone.backing != WG_BACKING_BORROWED) {
        wg_l2_release(&device->contexts[gone.owner.context]->chip.l2, gone.base, gone.size);
    }
    WG_TELL(device->tasks.observer, release, gone.base, gone.size);
    WG_TRY(wg_call_gsp(device, WG_GSP_RELEASE, &end_ns, error));
    if (gone.owner.holding != 0) {
        (gone.backing == WG_BACKING_DEVICE ? wg_ledger_release : wg_ledger_end_note)(
            ledger, gone.owner.holding - 1, end_ns);
    }
    wg_task_finish_at(&device->tasks, id, end_ns);
    return WG_OK;
}

WgStatus wg_model_release(WgDevice *base, WgAddress address, WgError *error) {
    static const WgTaskActions actions = {.start = release_now};
    WgModelDevice *device = (WgModelDevice *)base;
    const WgAllocation *allocation = wg_space_nearest(&device->global, address);
    WG_TRY(wg_model_device_health(device, error));
    return allocation != NULL && allocation->base == address
               ? once_idle(device, &actions, address, error)
               : wg_space_release(&device->global, address, error);
}

/* The next kernel that needs a heap gets one of the new size. */
static WgStatus resize_heap_now(WgModelDevice *device, WgTaskId id, WgError *error) {
    (void)error;
    device->services.heap = 0;
    device->reserves[WG_RESERVE_HEAP] = word_of(device, id);
    return WG_OK;
}

WgStatus wg_model_set_reserve(WgDevice *base, WgReserve which, uint64_t bytes, WgError *error) {
    static const WgTaskActions actions = {.finish = resize_heap_now};
    WgModelDevice *device = (WgModelDevice *)base;
    if (which >= WG_RESERVE_COUNT || bytes > base->info.memory_bytes) {
        return REFUSE(error, "cannot reserve more than the device holds; ask for less");
    }
    if (which == WG_RESERVE_HEAP) {
        return once_idle(device, &actions, bytes, error);
    }
    device->reserves[which] = bytes;
    return WG_OK;
}

WgStatus wg_model_free_memory(WgDevice *base, uint64_t *bytes, WgError *error) {
    const WgModelDevice *device = (const WgModelDevice *)base;
    const WgBudget *budget = device->current->ledger.budget;
    *bytes = budget->capacity - budget->used;
    return wg_model_device_health(device, error);
}

static WgStatus find_bytes(const WgModelDevice *device, WgAddress address, uint64_t bytes,
                           uint8_t **found, WgError *error) {
    WG_TRY(wg_model_device_health(device, error));
    *found = wg_space_bytes(&device->global, address, bytes);
    return *found != NULL ? WG_OK
                          : REFUSE(error,
                                   "cannot copy %" PRIu64 " bytes at 0x%" PRIx64
                                   ": they do not lie within one allocation",
                                   bytes, address);
}

WgStatus wg_model_write_as_host(WgDevice *base, WgAddress to, const void *from, uint64_t bytes,
                                WgError *error) {
    uint8_t *found;
    WG_TRY(find_bytes((WgModelDevice *)base, to, bytes, &found, error));
    ((WgModelDevice *)base)->disturbances++;
    WG_TELL(((WgModelDevice *)base)->tasks.observer, define, to, bytes);
    if (bytes > 0) {
        memmove(found, from, bytes);
    }
    return WG_OK;
}

static WgStatus find_array(const WgModelDevice *device, WgAddress address, const WgTexels **texels,
                           WgError *error) {
    for (size_t i = device->array_count; i-- > 0;) {
        if (device->arrays[i].address == address) {
            *texels = &device->arrays[i].texels;
            return WG_OK;
        }
    }
    return REFUSE(error, "there is no array at 0x%" PRIx64 "; allocate it first", address);
}

/* Describes an array's end as one in plain memory. */
static WgStatus flatten(const WgModelDevice *device, const WgBoxCopy *copy, WgBoxEnd *end,
                        WgError *error) {
    const WgTexels *texels;
    WG_TRY(find_array(device, end->address, &texels, error));
    const WgDim3 counts = wg_texel_counts(texels);
    end->pitch = wg_row_bytes(texels);
    end->rows = counts.y;
    if (WG_MAX(end->x_bytes, WG_MAX(end->y, end->z)) > LONGEST_SIDE ||
        end->x_bytes + copy->width_bytes > end->pitch || end->y + copy->height > counts.y ||
        end->z + copy->depth > counts.z) {
        return REFUSE(error, "the copy reaches outside its array; check its offsets and sizes");
    }
    end->address += (end->z * end->rows + end->y) * end->pitch + end->x_bytes;
    return WG_OK;
}

WgStatus wg_model_resolve(const WgModelDevice *device, const WgBoxCopy *copy, WgBoxEnd *end,
                          uint64_t *span, WgError *error) {
    const double size = (double)copy->width_bytes * (double)copy->height * (double)copy->depth;
    if (copy->height == 0 || copy->depth == 0 || size > (double)LONGEST_SIDE ||
        (size == 0 && (copy->height | copy->depth) != 1)) {
        return REFUSE(error, "a box cannot have that size; make each side at least 1");
    }
    if (end->kind == WG_AT_ARRAY) {
        WG_TRY(flatten(device, copy, end, error));
    }
    const double rows = (double)(copy->depth - 1) * (double)end->rows + (double)(copy->height - 1);
    if (rows * (double)end->pitch > (double)LONGEST_SIDE) {
        return REFUSE(error, "the copy is larger than any memory; check its pitches and sizes");
    }
    *span = (uint64_t)rows * end->pitch + copy->width_bytes;
    uint8_t *found = end->host;
    if (end->kind != WG_AT_HOST) {
        WG_TRY(find_bytes(device, end->address, *span, &found, error));
    }
    end->host = found;
    return WG_OK;
}

WgStatus wg_model_create_texture(WgDevice *base, const WgTexture *texture, uint64_t *handle,
                                 WgError *error) {
    WgModelDevice *device = (WgModelDevice *)base;
    WgTexture about = *texture;
    uint8_t *texels;
    WG_TRY(check_texels(&about.texels, error));
    about.pitch = about.is_array || about.pitch == 0 ? wg_row_bytes(&about.texels) : about.pitch;
    if (about.pitch > UINT32_MAX ||
        (double)about.pitch * wg_texel_counts(&about.texels).y * wg_texel_counts(&about.texels).z >
            (double)LONGEST_SIDE ||
        find_bytes(device, about.address, wg_texture_bytes(&about), &texels, error) != WG_OK) {
        WG_TRY(wg_model_device_health(device, error));
        return REFUSE(error, "a texture must lie within one allocation; check its size and pitch");
    }
    size_t index = 0;
    while (index < device->texture_count && device->textures[index].about.address != 0) {
        index++;
    }
    if (index == device->texture_count) {
        WgBoundTexture *all = wg_grow(device->textures, device->texture_count, sizeof *all);
        if (all == NULL) {
            return WG_OUT_OF_MEMORY(error);
        }
        device->textures = all;
        device->texture_count++;
    }
    device->textures[index] = (WgBoundTexture){about, texels};
    device->disturbances++;
    wg_kernels_bind_textures(device);
    *handle = index + 1;
    return WG_OK;
}

static WgStatus destroy_texture_now(WgModelDevice *device, WgTaskId id, WgError *error) {
    (void)error;
    device->textures[word_of(device, id) - 1].about.address = 0;
    return WG_OK;
}

WgStatus wg_model_destroy_texture(WgDevice *base, uint64_t handle, bool is_surface,
                                  WgError *error) {
    static const WgTaskActions actions = {.finish = destroy_texture_now};
    WgModelDevice *device = (WgModelDevice *)base;
    const WgTexture *about =
        handle - 1 < device->texture_count ? &device->textures[handle - 1].about : NULL;
    if (about == NULL || about->address == 0 || about->is_surface != is_surface) {
        return REFUSE(error, "there is no such texture or surface; destroy each one once");
    }
    return once_idle(device, &actions, handle, error);
}
