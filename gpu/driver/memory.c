#include "gpu/driver/operations.h"

static WgStatus prepare(WgGpuDevice *gpu, uint64_t bytes, WgAddress wanted, WgError *error) {
    if (bytes == 0) {
        return WG_FAIL_AS(error, WG_BAD_INPUT, WG_CAUSE_INVALID_VALUE,
                          "cannot allocate 0 bytes; ask for at least 1");
    }
    return wg_gpu_prepare_to_hold(gpu, wanted, error);
}

static WgStatus hold(WgGpuDevice *gpu, WgHeld held, double start_seconds, WgError *error) {
    gpu->held[gpu->held_count++] = held;
    return wg_gpu_note_call(gpu, "gsp", "allocate", start_seconds, error);
}

WgStatus wg_gpu_allocate(WgDevice *device, uint64_t bytes, WgAddress *address, WgError *error) {
    WgGpuDevice *gpu = (WgGpuDevice *)device;
    WG_TRY(prepare(gpu, bytes, *address, error));
    const double start = wg_wall_seconds();
    WG_TRY(WG_CUDA(gpu->card->cuda, cuMemAlloc(address, bytes), error));
    return hold(gpu, (WgHeld){WG_HELD_MEMORY, *address, NULL}, start, error);
}

WgStatus wg_gpu_allocate_host(WgDevice *device, WgHostMemory kind, uint64_t bytes,
                              WgAddress *address, WgError *error) {
    WgGpuDevice *gpu = (WgGpuDevice *)device;
    const WgCuda *cuda = gpu->card->cuda;
    WG_TRY(prepare(gpu, bytes, *address, error));
    const double start = wg_wall_seconds();
    if (kind == WG_HOST_MANAGED) {
        WG_TRY(WG_CUDA(cuda, cuMemAllocManaged(address, bytes, WG_CU_MEM_ATTACH_GLOBAL), error));
        return hold(gpu, (WgHeld){WG_HELD_MEMORY, *address, NULL}, start, error);
    }
    void *host = NULL;
    WG_TRY(WG_CUDA(cuda, cuMemHostAlloc(&host, bytes, WG_CU_MEMHOSTALLOC_DEVICEMAP), error));
    *address = (uintptr_t)host;
    return hold(gpu, (WgHeld){WG_HELD_PINNED, *address, NULL}, start, error);
}

WgStatus wg_gpu_map_host(WgDevice *device, void *host, uint64_t bytes, WgAddress *address,
                         WgError *error) {
    WgGpuDevice *gpu = (WgGpuDevice *)device;
    const WgCuda *cuda = gpu->card->cuda;
    WG_TRY(prepare(gpu, bytes, *address, error));
    const double start = wg_wall_seconds();
    WG_TRY(WG_CUDA(cuda, cuMemHostRegister(host, bytes, WG_CU_MEMHOSTREGISTER_DEVICEMAP), error));
    const WgStatus status = WG_CUDA(cuda, cuMemHostGetDevicePointer(address, host, 0), error);
    if (status != WG_OK) {
        return WG_CUDA_AFTER(status, cuda, cuMemHostUnregister(host), error);
    }
    return hold(gpu, (WgHeld){WG_HELD_MAPPED, *address, host}, start, error);
}

WgStatus wg_gpu_copy_to_device(WgDevice *device, WgAddress to, const void *from, uint64_t bytes,
                               WgError *error) {
    WgGpuDevice *gpu = (WgGpuDevice *)device;
    WG_TRY(wg_gpu_enter(gpu, error));
    const double start = wg_wall_seconds();
    WG_TRY(WG_CUDA(gpu->card->cuda, cuMemcpyHtoD(to, from, bytes), error));
    return wg_gpu_note_call(gpu, "copy_engine", "to_device", start, error);
}

/* Waiting first keeps the kernels' time and faults apart from the copy's. */
WgStatus wg_gpu_copy_to_host(WgDevice *device, void *to, WgAddress from, uint64_t bytes,
                             WgError *error) {
    WgGpuDevice *gpu = (WgGpuDevice *)device;
    WG_TRY(wg_gpu_synchronize(device, error));
    const double start = wg_wall_seconds();
    WG_TRY(WG_CUDA(gpu->card->cuda, cuMemcpyDtoH(to, from, bytes), error));
    return wg_gpu_note_call(gpu, "copy_engine", "to_host", start, error);
}

static WgCuCopyEnd describe_end(const WgBoxEnd *end, const WgBoxCopy *copy) {
    if (end->kind == WG_AT_ARRAY) {
        return (WgCuCopyEnd){.x_bytes = end->x_bytes,
                             .y = end->y,
                             .z = end->z,
                             .memory_type = WG_CU_MEMORYTYPE_ARRAY,
                             .array = (WgCuHandle)end->address};
    }
    /* An address on the device may be that of pinned or managed memory. */
    const bool is_host = end->kind == WG_AT_HOST;
    return (WgCuCopyEnd){.memory_type = is_host ? WG_CU_MEMORYTYPE_HOST : WG_CU_MEMORYTYPE_UNIFIED,
                         .host = is_host ? end->host : NULL,
                         .device = is_host ? 0 : end->address,
                         .pitch = WG_MAX(end->pitch, copy->width_bytes),
                         .height = WG_MAX(end->rows, copy->height)};
}

static WgAddress address_of(const WgBoxEnd *end) {
    return end->kind == WG_AT_HOST ? (uintptr_t)end->host : end->address;
}

/* One row goes as a plain copy, since it may be longer than any pitch. */
static WgStatus submit_box(const WgCuda *cuda, const WgBoxCopy *copy, WgError *error) {
    if (copy->height * copy->depth == 1 && copy->to.kind != WG_AT_ARRAY &&
        copy->from.kind != WG_AT_ARRAY) {
        return WG_CUDA(cuda,
                       cuMemcpy(address_of(&copy->to), address_of(&copy->from), copy->width_bytes),
                       error);
    }
    const WgCuCopy described = {describe_end(&copy->from, copy), describe_end(&copy->to, copy),
                                copy->width_bytes, copy->height, copy->depth};
    return WG_CUDA(cuda, cuMemcpy3D(&described), error);
}

WgStatus wg_gpu_copy_box(WgDevice *device, const WgBoxCopy *copy, WgError *error) {
    WgGpuDevice *gpu = (WgGpuDevice *)device;
    const bool to_host = copy->to.kind == WG_AT_HOST;
    WG_TRY(to_host ? wg_gpu_synchronize(device, error) : wg_gpu_enter(gpu, error));
    const double start = wg_wall_seconds();
    WG_TRY(submit_box(gpu->card->cuda, copy, error));
    const char *from = copy->from.kind == WG_AT_HOST ? "to_device" : "on_device";
    return wg_gpu_note_call(gpu, "copy_engine", to_host ? "to_host" : from, start, error);
}

WgStatus wg_gpu_fill(WgDevice *device, WgAddress to, uint8_t value, uint64_t bytes,
                     WgError *error) {
    WgGpuDevice *gpu = (WgGpuDevice *)device;
    WG_TRY(wg_gpu_enter(gpu, error));
    const double start = wg_wall_seconds();
    WG_TRY(WG_CUDA(gpu->card->cuda, cuMemsetD8(to, value, bytes), error));
    return wg_gpu_note_call(gpu, "copy_engine", "fill", start, error);
}
